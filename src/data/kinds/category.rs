//! A few values that many rows share: an intent, a class, a difficulty.
//!
//! A column of numbers, of yes and no, or with a name like `result` is kept only if rows with
//! different words agree in it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::{Row, SurveyedCell};
use super::text::Text;
use super::thresholds::{CHANCE, GENERAL, at_least, nearly_all};
use super::{Draft, Fate, Kind, Refusal, Stage, Survey};
use crate::data::Cell;

#[derive(Debug)]
struct Category {
    column: usize,
    /// The values that are seen beside different words. Any other may be about its row's.
    general: FxHashSet<String>,
    /// The types whose words decide the value, as `on` and `off` decide an intent. Each scope has its own.
    deciding: FxHashMap<usize, Deciding>,
    influence: Influence,
}

/// The other types whose words may change the value, in a way that is not known.
#[derive(Debug)]
enum Influence {
    These(Vec<usize>),
    /// Where some words are seen to decide it, so may any but those that stand beside them.
    AllBut(FxHashSet<usize>),
}

#[derive(Debug)]
struct Deciding {
    values: FxHashMap<String, String>,
    /// Whether minimal pairs show that the value changes with the word. Without those, the words may
    /// only have been seen with different intents.
    is_shown: bool,
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    (!survey.is_sparse(column) || !survey.is_filled_by_word(column)).then_some(())?;
    let rows = survey.cells_beside_words(column);
    // An offset that is not known as one may stay in like rows by chance.
    let is_offset =
        ["start", "begin", "end", "offset"].iter().any(|it| survey.name(column).ends_with(it));
    (!is_offset || rows.iter().any(|(_, cell)| cell.text.parse::<usize>().is_err()))
        .then_some(())?;
    let mut seen = FxHashMap::<Cell<'_>, (u64, bool, usize)>::default();
    for (row, cell) in &rows {
        let (words, is_general, count) = seen.entry(*cell).or_insert((row.words, false, 0));
        (*is_general, *count) = (*is_general || *words != row.words, *count + 1);
    }
    let chance: f64 = seen.values().map(|it| (it.2 as f64 / rows.len() as f64).powi(2)).sum();
    let is_unlikely = |agreements: usize| chance.powf(agreements as f64) < CHANCE;
    let agree = |[a, b]: &[SurveyedCell<'_, '_>; 2]| a.1 == b.1;

    // For each type: the minimal pairs that differ in it, and those of them that agree.
    let (pairs, mut by_type) =
        (survey.minimal_pairs(column), FxHashMap::<usize, (usize, usize)>::default());
    for pair in &pairs {
        let differing =
            pair[0].0.mentions.iter().zip(&pair[1].0.mentions).filter(|(a, b)| a.word != b.word);
        for word_type in
            FxHashSet::from_iter(differing.filter_map(|(mention, _)| mention.word_type))
        {
            let (all, agreeing) = by_type.entry(word_type).or_default();
            (*all, *agreeing) = (*all + 1, *agreeing + usize::from(agree(pair)));
        }
    }
    let influence =
        Vec::from_iter(by_type.iter().filter(|(_, it)| !nearly_all(it.1, it.0)).map(|it| *it.0));
    let deciding = deciding(&rows, &influence, is_unlikely);
    let influence = if deciding.values().any(|it| it.is_shown) {
        let types =
            |row: &Row<'_>| Vec::from_iter(row.mentions.iter().filter_map(|it| it.word_type));
        let is_shown = |word_type: &usize| deciding.get(word_type).is_some_and(|it| it.is_shown);
        let decided = rows.iter().map(|(row, _)| types(row)).filter(|it| it.iter().any(is_shown));
        Influence::AllBut(decided.flatten().collect())
    } else {
        let general = rows.iter().filter(|(_, cell)| seen[cell].1).count();
        at_least(GENERAL, general, rows.len()).then_some(())?;
        // A count or a `yes` is as likely to be an answer, so it must be seen to stay.
        let is_answer = |cell: &Cell<'_>| {
            cell.is_json && !cell.text.contains(['"', '\''])
                || cell.text.parse::<f64>().is_ok()
                || ["yes", "no", "true", "false"].contains(&&*cell.text.to_lowercase())
        };
        let stays = |pairs: &[[SurveyedCell<'_, '_>; 2]]| {
            let agreeing = pairs.iter().filter(|pair| agree(pair)).count();
            nearly_all(agreeing, pairs.len())
                && (is_unlikely(agreeing) || seen.len() == 1 && !survey.may_be_result(column))
        };
        let is_suspect = survey.is_named_as_result(column) || seen.keys().all(is_answer);
        (!is_suspect || stays(&pairs) || stays(&survey.pairs_by_target(column))).then_some(())?;
        (influence.is_empty() || influence.len() < by_type.len()).then_some(())?;
        Influence::These(influence)
    };
    let general =
        seen.iter().filter(|(_, it)| it.1).map(|(cell, _)| cell.text.to_owned()).collect();
    Some(Box::new(Category { column, general, deciding, influence }))
}

/// The types each of whose words always has one value, too often for chance.
fn deciding(
    rows: &[SurveyedCell<'_, '_>],
    influence: &[usize],
    is_unlikely: impl Fn(usize) -> bool,
) -> FxHashMap<usize, Deciding> {
    #[derive(Default)]
    struct Evidence<'a> {
        values: FxHashMap<&'a str, &'a str>,
        repeats: usize,
        is_refuted: bool,
    }
    let (mut by_type, mut distinct) =
        (FxHashMap::<usize, Evidence<'_>>::default(), FxHashSet::default());
    for (row, cell) in rows
        .iter()
        .filter(|(row, cell)| distinct.insert((row.example.texts().next_back(), cell.text)))
    {
        for (word_type, word) in row.lone_words() {
            let evidence = by_type.entry(word_type).or_default();
            if let Some(before) = evidence.values.insert(word, cell.text) {
                evidence.repeats += 1;
                evidence.is_refuted |= before != cell.text;
            }
        }
    }
    let decides = |it: &Evidence<'_>| {
        !it.is_refuted
            && is_unlikely(it.repeats)
            && FxHashSet::from_iter(it.values.values()).len() > 1
    };
    let deciding = |(word_type, evidence): (usize, Evidence<'_>)| {
        let values =
            evidence.values.iter().map(|(word, value)| (word.to_string(), value.to_string()));
        (word_type, Deciding { values: values.collect(), is_shown: influence.contains(&word_type) })
    };
    by_type.into_iter().filter(|it| decides(&it.1)).map(deciding).collect()
}

impl Kind for Category {
    fn fate(&self) -> Fate {
        if self.deciding.values().any(|it| it.is_shown) { Fate::Follows } else { Fate::Kept }
    }

    fn stage(&self) -> Stage {
        Stage::First
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        const UNSUITED: Refusal = "a label that the new word has not been seen with";
        let Some(cell) = draft.cell(self.column) else { return Ok(()) };
        let mut decided = None;
        for word in draft.replacements() {
            let Some(deciding) = word.word_type.and_then(|it| self.deciding.get(&it)) else {
                continue;
            };
            let [old, new] = [word.old, word.new].map(|word| deciding.values.get(word));
            let is_sure = |new: &&String| {
                old.is_some_and(|old| old == cell.text)
                    && (deciding.is_shown || *new == cell.text)
                    && decided.is_none_or(|other| other == *new)
            };
            decided = Some(new.filter(is_sure).ok_or(UNSUITED)?);
        }
        let influences = |word_type: usize| match &self.influence {
            Influence::These(types) => types.contains(&word_type),
            Influence::AllBut(types) => !types.contains(&word_type),
        };
        if let Some(value) = decided {
            draft.replace(self.column, value.clone());
        } else if draft.replacements().any(|it| it.word_type.is_some_and(influences)) {
            draft.set(self.column, None);
        } else if !self.general.contains(cell.text) && !cell.is_json {
            Text::prose(self.column).follow(draft)?;
        }
        Ok(())
    }
}
