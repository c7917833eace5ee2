//! A few values that many rows share: an intent, a class, a difficulty.

use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::{Row, Seen};
use super::text::Text;
use super::thresholds::{CHANCE, GENERAL, at_least, nearly_all};
use super::{Draft, Fate, Kind, Refusal, Survey};
use crate::data::Cell;

#[derive(Debug)]
struct Category {
    column: usize,
    /// The values that are seen beside different words. Any other may be about its row's.
    general: FxHashSet<String>,
    /// The type whose words decide the value, as `on` and `off` decide an intent.
    deciding: Option<Deciding>,
    /// Types whose words change the value in a way that is not known.
    bearing: Vec<usize>,
}

#[derive(Debug)]
struct Deciding {
    word_type: usize,
    values: FxHashMap<String, String>,
    /// Whether minimal pairs show that the value changes with the word. Without those, the words may
    /// only have been seen with different intents.
    is_shown: bool,
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let rows = survey.cells_beside_words(column);
    let mut seen = FxHashMap::<Cell<'_>, (u64, bool, usize)>::default();
    for (row, cell) in &rows {
        let (words, is_general, count) = seen.entry(*cell).or_insert((row.words, false, 0));
        (*is_general, *count) = (*is_general || *words != row.words, *count + 1);
    }
    let chance: f64 = seen.values().map(|it| (it.2 as f64 / rows.len() as f64).powi(2)).sum();
    let is_unlikely = |agreements: usize| chance.powf(agreements as f64) < CHANCE;
    let agree = |[a, b]: &[Seen<'_, '_>; 2]| a.1 == b.1;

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
    let mut bearing =
        Vec::from_iter(by_type.iter().filter(|(_, it)| !nearly_all(it.1, it.0)).map(|it| *it.0));
    let deciding = deciding(&rows, &bearing, is_unlikely);
    if deciding.as_ref().is_some_and(|it| it.is_shown) {
        // The other types only seemed to bear on it, by changing beside that one.
        bearing.clear();
    } else {
        let general = rows.iter().filter(|(_, cell)| seen[cell].1).count();
        at_least(GENERAL, general, rows.len()).then_some(())?;
        // A count or a `yes` is as likely to be an answer, so it must be seen to stay.
        let is_answer = |cell: &Cell<'_>| {
            cell.is_json && !cell.text.contains(['"', '\''])
                || cell.text.parse::<f64>().is_ok()
                || ["yes", "no", "true", "false"].contains(&&*cell.text.to_lowercase())
        };
        let stays = |pairs: &[[Seen<'_, '_>; 2]]| {
            let agreeing = pairs.iter().filter(|pair| agree(pair)).count();
            nearly_all(agreeing, pairs.len()) && (is_unlikely(agreeing) || seen.len() == 1)
        };
        let is_suspect = survey.is_named_as_result(column) || seen.keys().all(is_answer);
        (!is_suspect || stays(&pairs) || stays(&survey.pairs_by_target(column))).then_some(())?;
        (bearing.is_empty() || bearing.len() < by_type.len()).then_some(())?;
    }
    let general =
        seen.iter().filter(|(_, it)| it.1).map(|(cell, _)| cell.text.to_owned()).collect();
    Some(Box::new(Category { column, general, deciding, bearing }))
}

/// The one word of this type that a row has.
fn only_word<'a>(row: &Row<'a>, word_type: usize) -> Option<&'a str> {
    let mut words =
        row.mentions.iter().filter(|it| it.word_type == Some(word_type)).map(|it| it.word);
    words.next().filter(|first| words.all(|word| word == *first))
}

/// The type each of whose words always has one value, too often for chance.
fn deciding(
    rows: &[Seen<'_, '_>],
    bearing: &[usize],
    is_unlikely: impl Fn(usize) -> bool,
) -> Option<Deciding> {
    #[derive(Default)]
    struct Evidence<'a> {
        values: FxHashMap<&'a str, &'a str>,
        repeats: usize,
        is_refuted: bool,
    }
    let (mut by_type, mut distinct) =
        (std::collections::BTreeMap::<usize, Evidence<'_>>::new(), FxHashSet::default());
    for (row, cell) in rows
        .iter()
        .filter(|(row, cell)| distinct.insert((row.example.texts().next_back(), cell.text)))
    {
        for word_type in FxHashSet::from_iter(row.mentions.iter().filter_map(|it| it.word_type)) {
            let Some(word) = only_word(row, word_type) else { continue };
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
    let (word_type, evidence) = by_type
        .into_iter()
        .filter(|it| decides(&it.1))
        .max_by_key(|it| (bearing.contains(&it.0), it.1.repeats))?;
    let values = evidence
        .values
        .into_iter()
        .map(|(word, value)| (word.to_owned(), value.to_owned()))
        .collect();
    Some(Deciding { word_type, values, is_shown: bearing.contains(&word_type) })
}

impl Kind for Category {
    fn fate(&self) -> Fate {
        if self.deciding.as_ref().is_some_and(|it| it.is_shown) {
            Fate::Follows
        } else {
            Fate::Kept
        }
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        const UNSUITED: Refusal = "a label that the new word has not been seen with";
        let Some(cell) = draft.cell(self.column) else { return Ok(()) };
        if let Some(Deciding { word_type, values, is_shown }) = &self.deciding {
            let mut moved = draft.replacements().filter(|it| it.word_type == Some(*word_type));
            if let Some(first) = moved.next() {
                let [old, new] = [first.old, first.new].map(|word| values.get(word));
                let new = new.filter(|_| {
                    old.is_some_and(|it| it == cell.text) && moved.all(|it| it == first)
                });
                let new = new.filter(|new| *is_shown || *new == cell.text).ok_or(UNSUITED)?;
                draft.replace(self.column, new.clone());
                return Ok(());
            }
        }
        if draft.replacements().any(|it| it.word_type.is_some_and(|it| self.bearing.contains(&it)))
        {
            draft.set(self.column, None);
        } else if !self.general.contains(cell.text) && !cell.is_json {
            Text::prose(self.column).follow(draft)?;
        }
        Ok(())
    }
}
