//! Tags such as `B-room` follow each other as their scheme says.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::kind::{Basis, Breach, Invariant, Test, outcome_of};
use super::table::{Evidence, Table, Unbound, display_name};
use crate::data::kinds::{chunks_of, prefixed};

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WellFormed {
    tags: String,
    scheme: Scheme,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Scheme {
    /// A chunk may start with `I`.
    Iob1,
    Iob2,
    Bilou,
    Bioes,
    Bmes,
}

impl Scheme {
    /// The prefix inside a chunk, and those of its last token and of a lone one.
    fn prefixes(self) -> (char, Option<[char; 2]>) {
        match self {
            Self::Iob1 | Self::Iob2 => ('I', None),
            Self::Bilou => ('I', Some(['L', 'U'])),
            Self::Bioes => ('I', Some(['E', 'S'])),
            Self::Bmes => ('M', Some(['E', 'S'])),
        }
    }

    /// The one that most chunks are in.
    fn of(lists: &[Vec<Cow<'_, str>>]) -> Self {
        let chunks = lists.iter().flat_map(|tags| {
            chunks_of(tags)
                .into_iter()
                .flatten()
                .map(|(run, _)| [&tags[run.start], &tags[run.end - 1]])
        });
        let chunks = Vec::from_iter(chunks);
        let mostly = |side: usize, prefixes: &[char]| {
            2 * chunks.iter().filter(|it| it[side].starts_with(prefixes)).count() > chunks.len()
        };
        let count =
            |prefix: char| lists.iter().flatten().filter(|it| it.starts_with(prefix)).count();
        match () {
            () if mostly(1, &['L', 'U']) => Self::Bilou,
            () if mostly(1, &['E', 'S']) && count('M') > count('I') => Self::Bmes,
            () if mostly(1, &['E', 'S']) => Self::Bioes,
            () if mostly(0, &['I']) => Self::Iob1,
            () => Self::Iob2,
        }
    }

    /// The first tag that is wrong, why, and the prefix that it should have.
    fn fault(self, tags: &[Cow<'_, str>]) -> Option<(usize, &'static str, Option<char>)> {
        let (inside, ends) = self.prefixes();
        let has_end = |side: usize, prefix| ends.is_some_and(|ends| ends[side] == prefix);
        let read = |at: usize| tags.get(at).and_then(|tag| prefixed(tag));
        let is_open = |prefix| prefix == 'B' || prefix == inside;
        let goes_on = |prefix| prefix == inside || has_end(0, prefix);
        let is_joined = |at: usize| {
            let pair = read(at.wrapping_sub(1)).zip(read(at));
            pair.is_some_and(|(a, b)| is_open(a.0) && goes_on(b.0) && a.1 == b.1)
        };
        (0..tags.len()).find_map(|at| match read(at).map(|it| it.0) {
            Some('O') => None,
            Some(prefix) if goes_on(prefix) && !is_joined(at) && self != Self::Iob1 => {
                let first = ends.filter(|_| !is_joined(at + 1)).map_or('B', |it| it[1]);
                Some((at, "goes on with no chunk of its label", Some(first)))
            }
            Some(prefix) if is_open(prefix) => {
                ends.filter(|_| !is_joined(at + 1)).map(|[last, lone]| {
                    (at, "leaves its chunk open", Some(if prefix == 'B' { lone } else { last }))
                })
            }
            Some(prefix) if has_end(0, prefix) || has_end(1, prefix) => None,
            _ => Some((at, "is no tag of the scheme", None)),
        })
    }
}

impl Invariant for WellFormed {
    const NAME: &str = "well-formed-tags";
    const FAULT: &str = "tags that are not well formed";
    const BASIS: Basis = Basis::None;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        let each = evidence.layers().lists.iter().filter(|it| it.are_chunks).map(|it| {
            let lists = evidence.some_rows().filter_map(|row| it.at.items(it.key.as_deref(), row));
            let tags = evidence.name_inside(it.at, it.key.as_deref());
            Self { tags, scheme: Scheme::of(&Vec::from_iter(lists)) }
        });
        each.collect()
    }

    fn statement(&self) -> String {
        let scheme = format!("{:?}", self.scheme).to_uppercase();
        format!("{} is well-formed {scheme}", display_name(&self.tags))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let ((at, key), scheme) = (table.inside(&self.tags)?, self.scheme);
        Ok(Box::new(move |row| {
            let tags = at.items(key.as_deref(), row)?;
            outcome_of(scheme.fault(&tags).map(|(nth, cause, prefix)| {
                let bytes = at.locate(key.as_deref(), row, nth).unwrap_or_default();
                Breach::new(at, row, bytes, format!("tag {}, `{}`, {cause}", nth + 1, tags[nth]))
                    .expecting(prefix.map(|prefix| format!("{prefix}{}", &tags[nth][1..])))
            }))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scheme_is_found_and_has_its_own_faults() {
        let tags = |text: &'static str| Vec::from_iter(text.split(' ').map(Cow::from));
        for (scheme, right, wrong, fault) in [
            (Scheme::Iob2, "B-a I-a O B-b B-b", "B-a I-b", (1, Some('B'))),
            (Scheme::Iob1, "I-a I-a B-a O I-b", "I-a L-a", (1, None)),
            (Scheme::Bilou, "U-a B-a I-a L-a O", "B-a I-a O", (1, Some('L'))),
            (Scheme::Bioes, "S-a B-b E-b", "O E-a", (1, Some('S'))),
            (Scheme::Bmes, "B-a M-a E-a S-a", "B-a S-a", (0, Some('S'))),
        ] {
            assert_eq!((Scheme::of(&[tags(right)]), scheme.fault(&tags(right))), (scheme, None));
            assert_eq!(scheme.fault(&tags(wrong)).map(|it| (it.0, it.2)), Some(fault), "{wrong}");
        }
    }
}
