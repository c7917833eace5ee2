//! One item for each token: chunk tags such as `B-room`, or else parts of speech, lemmas or numbers.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::grain::Grain;
use super::labels::Labels;
use super::list::List;
use super::mentions::holds;
use super::survey::Seen;
use super::thresholds::{MENTIONING, at_least, nearly_all, nearly_all_of};
use super::{Anchor, Draft, Fate, Kind, Refusal, Survey};
use crate::data::Example;

#[derive(Debug)]
struct Tags {
    column: usize,
    grain: Grain,
    scheme: Scheme,
}

#[derive(Debug)]
enum Scheme {
    /// IOB1, IOB2, BILOU or BIOES. The last two have prefixes for a last token and for a lone one.
    Chunks { ends: Option<[char; 2]>, labels: Labels },
    /// A word brings the tags that it was seen with.
    Seen { tags: FxHashMap<String, Vec<Vec<String>>>, is_by_word: bool, has_background: bool },
}

/// The prefix and the label of a chunk tag.
fn chunk(tag: &str) -> Option<(char, &str)> {
    let mut letters = tag.chars();
    let prefix = letters.next().filter(|it| "BIOLUES".contains(*it))?;
    let is_tag =
        letters.next().map_or("BIO".contains(prefix), |next| "-_".contains(next) && prefix != 'O');
    is_tag.then_some((prefix, letters.as_str()))
}

pub(super) fn marks_chunks(survey: &Survey<'_>, column: usize) -> bool {
    let is_chunks = |list: List<'_>| list.items.iter().all(|tag| chunk(tag).is_some());
    nearly_all_of(
        survey.some_cells(column).map(|(_, cell)| List::read(cell).is_some_and(is_chunks)),
    ) && survey.some_cells(column).any(|(_, cell)| cell.text.contains('O') && cell.text.len() > 1)
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let lists = survey
        .some_cells(column)
        .map(|(row, cell)| Some((row.example, List::read(cell)?.items.len())));
    let lists: Vec<_> = lists.collect::<Option<_>>()?;
    (2 * lists.iter().filter(|it| it.1 > 1).count() > lists.len()).then_some(())?;
    let counts = |grain: &Grain| {
        nearly_all_of(
            lists.iter().map(|&(row, tags)| grain.cut(row).is_some_and(|it| it.len() == tags)),
        )
    };
    let grain = Grain::all(survey, column).into_iter().find(counts)?;
    let scheme = if marks_chunks(survey, column) {
        chunks(survey, column, &grain)
    } else {
        // Where all texts have one length, any phrase may have it too.
        let is_phrase = |(_, cell): Seen<'_, '_>| {
            cell.text.contains(char::is_lowercase)
                && List::read(cell).is_some_and(|it| it.is_words())
        };
        let is_chance =
            lists.iter().all(|it| it.1 == lists[0].1) && survey.some_cells(column).all(is_phrase);
        (!is_chance).then(|| seen(survey, column, &grain))??
    };
    Some(Box::new(Tags { column, grain, scheme }))
}

/// Visits each word that may move, in every row, with its tags.
fn each_word(
    survey: &Survey<'_>,
    column: usize,
    grain: &Grain,
    mut visit: impl FnMut(&str, &[Cow<'_, str>]),
) {
    for (row, sighting) in survey.all_rows() {
        let Some((list, tokens)) = row.cell(column).and_then(List::read).zip(grain.cut(row)) else {
            continue;
        };
        for mention in sighting.mentions.iter().filter(|it| Anchor::Text(it.text) == grain.anchor) {
            let first = tokens.partition_point(|it| it.end <= mention.bytes.start);
            let run = first..tokens.partition_point(|it| it.start < mention.bytes.end);
            list.items
                .get(run)
                .filter(|it| !it.is_empty())
                .inspect(|tags| visit(mention.word, tags));
        }
    }
}

fn chunks(survey: &Survey<'_>, column: usize, grain: &Grain) -> Scheme {
    let mut labels = Labels::default();
    each_word(survey, column, grain, |word, tags| {
        labels.record(word, chunk(&tags[0]).map_or("", |it| it.1))
    });
    let lists = survey.cells(column).filter_map(|(_, cell)| List::read(cell));
    let prefixes = FxHashSet::from_iter(
        lists.flat_map(|list| list.items).filter_map(|tag| Some(chunk(&tag)?.0)),
    );
    let ends = [['L', 'U'], ['E', 'S']]
        .into_iter()
        .find(|ends| ends.iter().any(|it| prefixes.contains(it)));
    Scheme::Chunks { ends, labels }
}

/// `None` for a sentence that happens to have as many words.
fn seen(survey: &Survey<'_>, column: usize, grain: &Grain) -> Option<Scheme> {
    // `O`, as a number, is the tag of most tokens. No position in a sentence is.
    const BACKGROUND: f64 = 0.4;
    // Words bring their tags only from the example's own texts.
    matches!(grain.anchor, Anchor::Text(_)).then_some(())?;
    let rows = survey.cells_beside_words(column);
    (!at_least(MENTIONING, rows.iter().filter(|seen| is_sentence(seen)).count(), rows.len()))
        .then_some(())?;
    let (mut first_tags, mut counts) =
        (FxHashMap::default(), FxHashMap::<String, usize>::default());
    let (mut repeats, mut agreeing) = (0, 0);
    for (row, cell) in survey.cells(column) {
        let (list, text) = (List::read(cell)?, grain.anchor.text(row.example));
        for (tag, token) in list.items.iter().zip(grain.cut(row.example).unwrap_or_default()) {
            *counts.entry(tag.to_string()).or_default() += 1;
            if let Some(before) = first_tags.insert(&text[token], tag.to_string()) {
                (repeats, agreeing) = (repeats + 1, agreeing + usize::from(before == *tag));
            }
        }
    }
    let has_background = at_least(BACKGROUND, *counts.values().max()?, counts.values().sum());
    let mut tags = FxHashMap::<String, Vec<Vec<String>>>::default();
    each_word(survey, column, grain, |word, seen| {
        const MOST: usize = 16;
        let known = tags.entry(word.to_owned()).or_default();
        if known.len() < MOST && !known.iter().any(|it| it == seen) {
            known.push(seen.iter().map(|tag| tag.to_string()).collect());
        }
    });
    Some(Scheme::Seen { tags, is_by_word: nearly_all(agreeing, repeats), has_background })
}

/// Whether a cell is words between spaces, one of which may move.
fn is_sentence((row, cell): &Seen<'_, '_>) -> bool {
    let mut words = row.mentions.iter().filter(|it| it.word.contains(char::is_alphabetic));
    List::read(*cell).is_some_and(|list| list.is_words())
        && words.any(|it| holds(cell.text, it.word))
}

impl Scheme {
    /// The tags of `count` tokens that spell `word` in place of the `old` ones.
    fn retag(
        &self,
        all: &[Cow<'_, str>],
        old: &Range<usize>,
        word: &str,
        count: usize,
    ) -> Option<Vec<String>> {
        let tags = &all[old.clone()];
        match self {
            Self::Chunks { ends, labels } => {
                let parts: Vec<(char, &str)> =
                    tags.iter().map(|tag| chunk(tag)).collect::<Option<_>>()?;
                let ((first, label), (last, _)) = (parts[0], *parts.last()?);
                let goes_on = |&(prefix, other): &(char, &str)| {
                    other == label && !"BUS".contains(prefix) && (prefix == 'O') == (first == 'O')
                };
                (parts[1..].iter().all(goes_on) && labels.allows(word, label)).then_some(())?;
                let (opens, closes) = ("BUS".contains(first), "LUES".contains(last));
                let prefix = |at: usize| match (
                    opens && at == 0,
                    ends.filter(|_| closes && at + 1 == count),
                ) {
                    _ if first == 'O' => 'O',
                    (true, Some([_, lone])) => lone,
                    (false, Some([last, _])) => last,
                    (true, None) => 'B',
                    (false, None) => 'I',
                };
                Some((0..count).map(|at| format!("{}{}", prefix(at), &tags[0][1..])).collect())
            }
            Self::Seen { tags: seen, is_by_word, has_background } => {
                let fitting =
                    || seen.get(word).into_iter().flatten().filter(|it| it.len() == count);
                let same = fitting().find(|it| *it == tags);
                let alike =
                    || fitting().find(|it| (*is_by_word || *has_background) && it[0] == tags[0]);
                let own = || fitting().next().filter(|_| *is_by_word && seen[word].len() == 1);
                same.or_else(alike).or_else(own).cloned()
            }
        }
    }
}

impl Kind for Tags {
    fn fate(&self) -> Fate {
        Fate::Follows
    }

    fn fits(&self, row: Example<'_>) -> bool {
        let counts = |cell| {
            List::read(cell)
                .zip(self.grain.cut(row))
                .is_some_and(|(list, cut)| list.items.len() == cut.len())
        };
        row.cell(self.column).is_none_or(|cell| cell.is_blank() || counts(cell))
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        let Some(cell) = draft.cell(self.column) else { return Ok(()) };
        let Some(edits) = draft.edits_of(self.grain.anchor) else {
            draft.set(self.column, None);
            return Ok(());
        };
        let read = List::read(cell)
            .zip(self.grain.recut(draft))
            .filter(|(list, cut)| list.items.len() == cut.old.len());
        let (list, recut) = read.ok_or("not as many tags as tokens")?;
        let retag = |[old, new]: &[Range<usize>; 2]| {
            let edit =
                &edits[edits.partition_point(|it| it.bytes.end <= recut.old[old.start].start)];
            let word = edit.word.map_or(&*edit.new, |word| word.new);
            list.edit(old, &self.scheme.retag(&list.items, old, word, new.len())?)
        };
        let edits = recut
            .runs
            .iter()
            .map(retag)
            .collect::<Option<_>>()
            .ok_or("tags that do not suit the new word")?;
        draft.set(self.column, Some(edits));
        Ok(())
    }
}
