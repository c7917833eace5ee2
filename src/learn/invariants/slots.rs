//! A marked text is its sentence, and two annotations of one sentence agree.

use serde::{Deserialize, Serialize};

use super::kind::{Basis, Breach, Invariant, Test, outcome_of};
use super::markup::Markup;
use super::table::{Evidence, Table, Unbound, display_name};
use crate::data::kinds::{Anchor, Slot};
use crate::data::tree::Marked;
use crate::learn::thresholds::invariants::nearly_all;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SameWords {
    parse: String,
}

impl Invariant for SameWords {
    const NAME: &str = "parse-has-words";
    const FAULT: &str = "marks that do not fit their sentence";
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        let whole = evidence.layers().marks.iter().filter(|it| it.1);
        whole.map(|it| Self { parse: evidence.name(it.0) }).collect()
    }

    fn statement(&self) -> String {
        format!("{} has the words of the source", display_name(&self.parse))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let at = table.anchor(&self.parse)?;
        Ok(Box::new(move |row| {
            let (sentence, text) = (row.text(0), at.cell(row)?.text);
            let (marked, is_visible) =
                (Marked::parse(text)?, |it: &(usize, char)| !it.1.is_whitespace());
            let (mut own, mut others) =
                (marked.letters().filter(is_visible), sentence.char_indices().filter(is_visible));
            let (here, there) = loop {
                match (own.next(), others.next()) {
                    (None, None) => return Some(Ok(())),
                    (Some(a), Some(b))
                        if a.1 == b.1 || a.1.to_lowercase().eq(b.1.to_lowercase()) => {}
                    (a, b) => {
                        break (
                            a.map(|it| word_at(text, it.0)),
                            b.map(|it| word_at(sentence, it.0)),
                        );
                    }
                }
            };
            let said = there.clone().map(|it| &sentence[it]);
            outcome_of(Some(match (here, said) {
                (Some(bytes), Some(said)) => {
                    let detail =
                        format!("it has `{}` where the source has `{said}`", &text[bytes.clone()]);
                    Breach::new(at, row, bytes, detail).expecting(Some(said))
                }
                (Some(bytes), None) => {
                    Breach::new(at, row, bytes, "the source ends before this".into())
                }
                (None, _) => {
                    Breach::new(Anchor::Text(0), row, there?, "the parse ends before this".into())
                }
            }))
        }))
    }
}

/// The bytes of the word that has this one.
fn word_at(text: &str, at: usize) -> std::ops::Range<usize> {
    let is_inside = |c: char| !c.is_whitespace() && !"[]".contains(c);
    let first = text[at..].chars().next().map_or(0, char::len_utf8);
    text[..at].trim_end_matches(is_inside).len()
        ..text.len() - text[at + first..].trim_start_matches(is_inside).len()
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SameSlots {
    one: Markup,
    other: Markup,
    /// Whether the labels are the same too.
    #[serde(default)]
    labels: bool,
}

impl Invariant for SameSlots {
    const NAME: &str = "same-slots";
    const FAULT: &str = "annotations that disagree";
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        // Each two are tried with each other.
        const MOST: usize = 8;
        let (all, mut found) = (Markup::all(evidence), Vec::new());
        for (nth, other) in all.iter().enumerate().take(MOST) {
            let pairs = all[..nth].iter().flat_map(|one| {
                [true, false].map(|labels| Self { one: one.clone(), other: other.clone(), labels })
            });
            found.extend({ pairs }.find(|pair| {
                let Ok(test) = pair.test(evidence) else { return false };
                let outcomes = Vec::from_iter(evidence.some_rows().filter_map(test));
                nearly_all(outcomes.iter().filter(|it| it.is_ok()).count(), outcomes.len())
            }));
        }
        found
    }

    fn statement(&self) -> String {
        let [one, other] = [&self.one, &self.other].map(|it| display_name(it.name()));
        format!("{one} and {other} mark the same {}", if self.labels { "slots" } else { "words" })
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let (readers, labels) = ([self.one.reader(table)?, self.other.reader(table)?], self.labels);
        let names = [&self.one, &self.other].map(|it| display_name(it.name()));
        Ok(Box::new(move |row| {
            let both = [readers[0](row)?, readers[1](row)?];
            both.iter().any(|it| !it.is_empty()).then_some(())?;
            // One may count the comma after a word as a part of its token.
            let bare = |slot: &Slot| {
                let words = row.text(0)[slot.bytes.clone()]
                    .trim_matches(|c: char| c.is_ascii_punctuation());
                (words.as_ptr(), words.len())
            };
            let is_same =
                |a: &Slot, b: &Slot| bare(a) == bare(b) && (!labels || a.label == b.label);
            let first = both[0].iter().zip(&both[1]).take_while(|(a, b)| is_same(a, b)).count();
            let slots = both.each_ref().map(|it| it.get(first));
            outcome_of(slots[0].or(slots[1]).map(|slot| {
                let [one, other] = slots.map(|it| match it {
                    Some(it) => format!("`{}` as {}", &row.text(0)[it.bytes.clone()], it.label),
                    None => "no more".to_owned(),
                });
                let detail = format!("{} marks {one}, but {} marks {other}", names[0], names[1]);
                Breach::new(Anchor::Text(0), row, slot.bytes.clone(), detail)
            }))
        }))
    }
}
