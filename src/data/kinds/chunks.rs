//! Tags that mark runs of tokens: by prefixes, as in `B-room I-room`, or by numbers whose names are lost.
//!
//! Among numbers, the commonest is taken for `O`, and one that only ever follows another for its
//! `I-`.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::thresholds::at_least;

/// The tag of tokens in no chunk has this share of all. No part of speech does.
const BACKGROUND: f64 = 0.35;
/// A tag that goes on with a chunk may open one by a slip, but no more often than this.
const SLIPS: f64 = 0.02;
/// A tag that follows itself in this share of its uses needs no other to go on with its chunks.
const RUNS: f64 = 0.2;
/// A tag must be seen so often to show that it opens no chunk.
const CONTINUATIONS: usize = 3;

pub(super) type Tags<'a> = [Cow<'a, str>];

#[derive(Debug, Clone)]
pub(super) enum Chunks {
    /// IOB1, IOB2, BILOU, BIOES or BMES. The last three have `ends`: prefixes for a last token and a lone one.
    Prefixed {
        inside: char,
        ends: Option<[char; 2]>,
    },
    Inferred(Inferred),
}

#[derive(Debug, Clone)]
pub(super) struct Inferred {
    outside: String,
    /// The tags that only ever go on with a chunk.
    continuing: FxHashSet<String>,
    /// Those that they follow. Any other tag goes on with its own chunk.
    opening: FxHashSet<String>,
    /// For a first tag, the one that all further tokens of its chunks have.
    further: FxHashMap<String, Option<String>>,
    /// Those that are too rare to show whether they open a chunk.
    too_rare: FxHashSet<String>,
}

/// The prefix and the rest of a tag.
pub(crate) fn prefixed(tag: &str) -> Option<(char, &str)> {
    let mut letters = tag.chars();
    let prefix = letters.next().filter(|it| "BIOLUESM".contains(*it))?;
    let is_tag =
        letters.next().map_or("BIO".contains(prefix), |next| "-_".contains(next) && prefix != 'O');
    is_tag.then_some((prefix, letters.as_str()))
}

pub(crate) fn is_chunk_tag(tag: &str) -> bool {
    prefixed(tag).is_some()
}

/// As [`Chunks::read`], for tags with prefixes of any scheme.
pub(crate) fn chunks_of<'t>(tags: &'t [Cow<'_, str>]) -> Option<Vec<(Range<usize>, &'t str)>> {
    Chunks::Prefixed { inside: 'I', ends: None }.read(tags)
}

impl Chunks {
    /// For lists of which nearly all have only such tags.
    pub(super) fn prefixed<'a>(lists: impl Iterator<Item = Vec<Cow<'a, str>>>) -> Self {
        let prefixes =
            FxHashSet::from_iter(lists.flatten().filter_map(|it| Some(prefixed(&it)?.0)));
        let mut ends = [['L', 'U'], ['E', 'S']].into_iter();
        Self::Prefixed {
            inside: if prefixes.contains(&'M') { 'M' } else { 'I' },
            ends: ends.find(|ends| ends.iter().any(|it| prefixes.contains(it))),
        }
    }

    /// What the order of other tags shows, if one of them is the background.
    pub(super) fn infer(lists: &[Vec<Cow<'_, str>>]) -> Option<Self> {
        let mut counts = FxHashMap::<&str, usize>::default();
        lists.iter().flatten().for_each(|tag| *counts.entry(tag).or_default() += 1);
        let (&outside, &most) = counts.iter().max_by_key(|it| (it.1, it.0))?;
        (counts.len() > 1 && at_least(BACKGROUND, most, counts.values().sum())).then_some(())?;
        // How often each tag follows each other. A sentence starts and ends outside.
        let mut before = FxHashMap::<&str, FxHashMap<&str, usize>>::default();
        for list in lists {
            let tags = || list.iter().map(|tag| &**tag);
            for (first, second) in [outside].into_iter().chain(tags()).zip(tags().chain([outside]))
            {
                *before.entry(second).or_default().entry(first).or_default() += 1;
            }
        }
        let usual = |tag: &str| {
            let others =
                before[tag].iter().filter(|it| *it.0 != tag && at_least(SLIPS, *it.1, counts[tag]));
            Vec::from_iter(others.map(|it| *it.0))
        };
        let closes = |tag: &str| {
            tag == outside
                || before[outside].get(tag).is_some_and(|&it| at_least(SLIPS, it, counts[tag]))
        };
        // A state may only ever follow a city, but it follows the city's last tag, whichever that is.
        let continues = |tag: &&&str| match &usual(tag)[..] {
            [first] => {
                *first != outside
                    && !at_least(
                        RUNS,
                        before[first].get(first).copied().unwrap_or(0),
                        counts[first],
                    )
            }
            others => !others.iter().any(|it| closes(it)),
        };
        let continuing =
            Vec::from_iter(counts.keys().filter(|it| **it != outside).filter(continues));
        // The number of an `I-` is mostly the next after its `B-`.
        let is_next = |tag: &str| matches!(usual(tag)[..], [first] if first.parse::<u32>().ok().map(|it| it + 1) == tag.parse().ok());
        let too_rare = continuing.iter().filter(|it| counts[**it] < CONTINUATIONS && !is_next(it));
        let too_rare = too_rare.map(|it| it.to_string()).collect();
        let mut chunks = Inferred {
            too_rare: FxHashSet::default(),
            outside: outside.to_owned(),
            opening: continuing.iter().flat_map(|it| usual(it)).map(str::to_owned).collect(),
            continuing: continuing.into_iter().map(|it| it.to_string()).collect(),
            further: FxHashMap::default(),
        };
        let so_far = Self::Inferred(chunks.clone());
        for list in lists {
            for (run, first) in so_far.read(list)? {
                for tag in &list[run][1..] {
                    let known =
                        chunks.further.entry(first.to_owned()).or_insert(Some(tag.to_string()));
                    known.take_if(|known| known != tag);
                }
            }
        }
        Some(Self::Inferred(Inferred { too_rare, ..chunks }))
    }

    pub(super) fn outside(&self) -> &str {
        if let Self::Inferred(chunks) = self { &chunks.outside } else { "O" }
    }

    /// The tokens and the label of each chunk. `None` if a tag is of another scheme, or doubtful.
    pub(super) fn read<'t>(&self, tags: &'t Tags<'_>) -> Option<Vec<(Range<usize>, &'t str)>> {
        let mut chunks = Vec::<(Range<usize>, &str)>::new();
        for (at, tag) in tags.iter().enumerate().filter(|it| it.1 != self.outside()) {
            let open = chunks.last_mut().filter(|it| it.0.end == at);
            let (label, goes_on) = match self {
                Self::Prefixed { .. } => {
                    let (prefix, label) = prefixed(tag)?;
                    let is_open = open.as_ref().is_some_and(|it| {
                        it.1 == label && !tags[at - 1].starts_with(['L', 'U', 'E', 'S'])
                    });
                    (label, is_open && !"BUS".contains(prefix))
                }
                Self::Inferred(Inferred { continuing, opening, too_rare, .. }) => {
                    (!too_rare.contains(&**tag)).then_some(())?;
                    let repeats = at > 0 && tags[at - 1] == *tag && !opening.contains(&**tag);
                    (&**tag, continuing.contains(&**tag) || repeats)
                }
            };
            match open.filter(|_| goes_on) {
                Some((run, _)) => run.end += 1,
                None => chunks.push((at..at + 1, label)),
            }
        }
        Some(chunks)
    }

    /// Whether these tags are what [`Self::resize`] gives for a chunk of their length.
    pub(super) fn is_regular(&self, tags: &Tags<'_>) -> bool {
        self.resize(tags, tags.len()).is_some_and(|it| it == tags)
    }

    /// The tags of `count` tokens in place of some that are in one chunk, or in none.
    pub(super) fn resize(&self, old: &Tags<'_>, count: usize) -> Option<Vec<String>> {
        let first = old.first()?;
        if old.iter().all(|tag| tag == self.outside()) {
            return Some(vec![first.to_string(); count]);
        }
        self.read(old).filter(|it| matches!(&it[..], [(run, _)] if run.len() == old.len()))?;
        match self {
            Self::Prefixed { inside, ends } => {
                let opens = first.starts_with(['B', 'U', 'S']);
                let ends = ends.filter(|_| old[old.len() - 1].starts_with(['L', 'U', 'E', 'S']));
                let prefix = |at: usize| match (opens && at == 0, ends.filter(|_| at + 1 == count))
                {
                    (true, Some([_, lone])) => lone,
                    (false, Some([last, _])) => last,
                    (true, None) => 'B',
                    (false, None) => *inside,
                };
                Some((0..count).map(|at| format!("{}{}", prefix(at), &first[1..])).collect())
            }
            Self::Inferred(Inferred { further, .. }) => {
                let tag = |at| {
                    if at == 0 { Some(first.to_string()) } else { further.get(&**first)?.clone() }
                };
                (0..count).map(tag).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(text: &str) -> Vec<Cow<'_, str>> {
        text.split(' ').map(Cow::from).collect()
    }

    #[test]
    fn each_scheme_is_read_and_resized() {
        for (list, first, longer) in [
            ("O B-a I-a B-a O", 1..3, "B-a I-a I-a"),
            ("O I-a I-a B-a O", 1..3, "I-a I-a I-a"),
            ("O U-a B-a L-a O", 1..2, "B-a I-a L-a"),
            ("O S-a B-a M-a E-a", 1..2, "B-a M-a E-a"),
        ] {
            let (chunks, list) = (Chunks::prefixed([tags(list)].into_iter()), tags(list));
            let read = chunks.read(&list).unwrap();
            assert_eq!((read.len(), &read[0]), (2, &(first.clone(), "a")));
            assert_eq!(chunks.resize(&list[first], 3).unwrap().join(" "), longer);
        }
    }

    #[test]
    fn numbers_show_their_chunks_by_their_order() {
        let lists = ["9 1 5 5 9 9", "2 9 9 1 9 1 5 9", "9 2 3 9 4 9", "9 4 7"].map(tags);
        let chunks = Chunks::infer(&lists).unwrap();
        assert_eq!(chunks.read(&lists[1]).unwrap(), [(0..1, "2"), (3..4, "1"), (5..7, "1")]);
        assert_eq!(chunks.resize(&tags("2"), 3).unwrap(), ["2", "3", "3"]);
        assert_eq!(chunks.read(&lists[3]), None);
    }
}
