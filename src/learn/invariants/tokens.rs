//! Lists of tokens, and lists with an item for each token.

use serde::{Deserialize, Serialize};

use super::kind::{Basis, Breach, Invariant, Test, outcome_of};
use super::sentence::Sentence;
use super::table::{Cut, Evidence, Measure, Table, Unbound, display_name};
use crate::data::Example;
use crate::data::kinds::{Anchor, Position, Side, Tokenisation};
use crate::wording::counted;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Spelling {
    tokens: String,
    text: String,
}

/// The tokens that the text has, if the row numbers them as CoNLL-U does: `1-2` stands in the text
/// for the words `1` and `2`, and `8.1` is in no text.
fn surface_tokens(row: Example<'_>, tokens: usize) -> Option<Vec<usize>> {
    row.cells().find_map(|(column, _)| {
        let numbers = Anchor::Cell(column).items(None, row).filter(|it| it.len() == tokens)?;
        let (mut surface, mut covered) = (Vec::new(), 0);
        for (nth, number) in numbers.iter().enumerate().filter(|it| !it.1.contains('.')) {
            let last = number.rsplit('-').next()?.parse().ok()?;
            if last > covered {
                surface.push(nth);
                covered = last;
            }
        }
        let has_others = numbers.iter().any(|it| it.contains(['-', '.']));
        (has_others && numbers.iter().filter(|it| !it.contains(['-', '.'])).count() == covered)
            .then_some(surface)
    })
}

impl Invariant for Spelling {
    const NAME: &str = "tokens-spell-text";
    const FAULT: &str = "tokens that do not spell their text";
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        let cuts = evidence.layers().tokens.iter().map(|it| Cut::new(evidence, it));
        // Where few words inflect, lemmas spell most texts by chance.
        let lists = cuts.filter_map(|cut| Some(Self { tokens: cut.listed_in?, text: cut.of }));
        lists.filter(|it| !it.tokens.to_lowercase().contains("lemma")).collect()
    }

    fn statement(&self) -> String {
        format!("{} spells {}", display_name(&self.tokens), display_name(&self.text))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let ((at, key), text) = (table.inside(&self.tokens)?, table.anchor(&self.text)?);
        Ok(Box::new(move |row| {
            let tokens = at.items(key.as_deref(), row)?;
            let whole = text.cell(row)?.text;
            let Err(mut fault) = Tokenisation::spell_out(whole, &tokens) else {
                return Some(Ok(()));
            };
            let mut letters = tokens.concat();
            if let Some(surface) = surface_tokens(row, tokens.len()) {
                let spoken = Vec::from_iter(surface.iter().map(|&nth| tokens[nth].clone()));
                let Err((nth, rest)) = Tokenisation::spell_out(whole, &spoken) else {
                    return Some(Ok(()));
                };
                fault = (surface.get(nth).copied().unwrap_or(tokens.len()), rest);
                letters = spoken.concat();
            }
            let (spelled, rest) = fault;
            // A tokeniser may respell signs, or join two words.
            if Sentence::key(&letters) == Sentence::key(whole) {
                return None;
            }
            let word = rest.split_whitespace().next();
            Some(Err(match (at.locate(key.as_deref(), row, spelled), word) {
                (Some(bytes), Some(word)) => {
                    let (number, token) = (spelled + 1, &tokens[spelled]);
                    let detail =
                        format!("token {number} is `{token}`, where the text has `{word}`");
                    let next = tokens.get(spelled + 1).and_then(|it| word.strip_suffix(&**it));
                    Breach::new(at, row, bytes, detail)
                        .expecting(next.filter(|it| !it.is_empty()).or(Some(word)))
                }
                (Some(bytes), None) => Breach::new(
                    at,
                    row,
                    bytes,
                    format!("the text ends before token {}", spelled + 1),
                ),
                (None, _) => {
                    let bytes = whole.len() - rest.len()..whole.len();
                    Breach::new(text, row, bytes, "the tokens end before the text does".into())
                }
            }))
        }))
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OnePerToken {
    list: String,
    tokens: Cut,
}

impl Invariant for OnePerToken {
    const NAME: &str = "one-per-token";
    const FAULT: &str = "not as many tags as tokens";
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        // The objects of one list are as many under any key.
        let lists = evidence
            .layers()
            .lists
            .iter()
            .filter(|it| it.tokenisation.column.map(Anchor::Cell) != Some(it.at));
        let mut lists = Vec::from_iter(lists);
        lists.dedup_by_key(|it| it.at);
        let each = lists.into_iter().map(|it| Self {
            list: evidence.name_inside(it.at, it.key.as_deref()),
            tokens: Cut::new(evidence, &it.tokenisation),
        });
        each.collect()
    }

    fn statement(&self) -> String {
        format!("{} has one item for each token", display_name(&self.list))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let ((at, key), tokenisation) =
            (table.inside(&self.list)?, self.tokens.tokenisation(table)?);
        Ok(Box::new(move |row| {
            let (items, tokens) = (at.items(key.as_deref(), row)?.len(), tokenisation.count(row)?);
            outcome_of((items != tokens).then(|| {
                let detail =
                    format!("{}, but {}", counted(tokens, "token"), counted(items, "item"));
                Breach::new(at, row, 0..usize::MAX, detail)
            }))
        }))
    }
}

/// Without an `offset`, the items count the tokens up `from` a number.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Positions {
    list: String,
    tokens: Cut,
    from: Option<u32>,
    offset: Option<(Side, Measure)>,
}

impl Invariant for Positions {
    const NAME: &str = "token-positions";
    const FAULT: &str = "a wrong number or offset of a token";
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        let each = evidence.layers().lists.iter().filter_map(|it| {
            let (from, offset) = match it.position.as_ref()? {
                Position::Number(first) => (u32::try_from(*first).ok(), None),
                Position::Offset(unit, side) => (None, Some((*side, Measure::new(evidence, unit)))),
            };
            let list = evidence.name_inside(it.at, it.key.as_deref());
            Some(Self { list, tokens: Cut::new(evidence, &it.tokenisation), from, offset })
        });
        each.collect()
    }

    fn statement(&self) -> String {
        match self.offset {
            Some(_) => format!("{} gives the offset of each token", display_name(&self.list)),
            None => {
                format!(
                    "{} counts the tokens from {}",
                    display_name(&self.list),
                    self.from.unwrap_or(0)
                )
            }
        }
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let ((at, key), tokenisation) =
            (table.inside(&self.list)?, self.tokens.tokenisation(table)?);
        let offset = self.offset.as_ref().map(|(side, measure)| Ok((*side, measure.unit(table)?)));
        let (offset, first) = (offset.transpose()?, self.from.unwrap_or(0) as usize);
        Ok(Box::new(move |row| {
            let items = at.items(key.as_deref(), row)?;
            let wanted: Vec<usize> = match &offset {
                Some((side, unit)) => {
                    let ruler = unit.ruler(tokenisation.anchor.text(row), |_| None)?;
                    tokenisation.cut(row)?.iter().map(|token| ruler.measure(token, *side)).collect()
                }
                None => (first..first + items.len()).collect(),
            };
            let wrong = items.iter().zip(&wanted).position(|(item, it)| item.parse() != Ok(*it));
            outcome_of(wrong.map(|nth| {
                let bytes = at.locate(key.as_deref(), row, nth).unwrap_or_default();
                let detail = format!("token {} has {}", nth + 1, items[nth]);
                // CoNLL-U numbers some tokens `1-2` or `8.1`.
                let is_number = items[nth].parse::<i64>().is_ok();
                // A token of spaces may be any of those in its gap.
                let is_gap = tokenisation
                    .listed(row)
                    .is_some_and(|all| all.get(nth).is_some_and(|it| it.trim().is_empty()));
                Breach::new(at, row, bytes, detail)
                    .expecting(Some(wanted[nth].to_string()))
                    .certain_if(is_number && !is_gap)
            }))
        }))
    }
}
