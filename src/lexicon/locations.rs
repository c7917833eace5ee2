//! Where a lexicon's files state each fact.
//!
//! The lexicon's own file and those that it includes are laid end to end, so that one offset names
//! both a file and a byte of it.

use std::sync::{Arc, OnceLock};

use super::Symbol;

/// The offset of a tuple that no line states.
const NOWHERE: usize = usize::MAX;

/// Where a text's lines end, for those who ask for the line of many offsets.
#[derive(Debug, Clone, Default)]
pub(crate) struct Lines(Arc<Vec<usize>>);

impl Lines {
    pub(crate) fn of(text: &str) -> Self {
        Self(Arc::new(memchr::memchr_iter(b'\n', text.as_bytes()).collect()))
    }

    /// The line, from 1, that holds this byte.
    pub(crate) fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&newline| newline < offset)
    }
}

/// The byte offsets at which one relation's tuples are stated.
#[derive(Debug, Clone)]
pub(crate) enum Stated {
    /// All in one place, as by a condition.
    Together(usize),
    /// One offset for each tuple, or none at all if there is no file.
    Apart(Vec<usize>),
}

impl Stated {
    /// One offset for each of the relation's `count` tuples.
    pub(super) fn into_offsets(self, count: usize) -> Vec<usize> {
        match self {
            Self::Together(offset) => vec![offset; count],
            Self::Apart(offsets) if offsets.len() == count => offsets,
            Self::Apart(_) => vec![NOWHERE; count],
        }
    }

    /// The same offsets, once their files stand `shift` bytes later.
    pub(super) fn shifted(&self, shift: usize) -> Self {
        let moved = |offset: &usize| offset.saturating_add(shift);
        match self {
            Self::Together(offset) => Self::Together(moved(offset)),
            Self::Apart(offsets) => Self::Apart(offsets.iter().map(moved).collect()),
        }
    }
}

#[derive(Debug, Clone)]
struct File {
    name: String,
    start: usize,
    end: usize,
    lines: Lines,
}

/// Offsets become lines only on request, which keeps loading cheap.
#[derive(Debug, Clone, Default)]
pub(super) struct Locations {
    /// The lexicon's own, and then those that it includes.
    files: Vec<File>,
    /// One for each relation.
    pub(super) stated: Vec<Stated>,
    /// For each relation that is stated apart, its tuples in the order of their offsets.
    pub(super) as_written: Vec<Written>,
}

#[derive(Debug, Clone)]
pub(super) struct Written {
    members: Vec<Symbol>,
    arity: usize,
    sorted: OnceLock<Vec<usize>>,
}

impl Written {
    pub(super) fn new(members: Vec<Symbol>, arity: usize) -> Self {
        Self { members, arity, sorted: OnceLock::new() }
    }

    fn tuple(&self, number: usize) -> &[Symbol] {
        &self.members[number * self.arity..][..self.arity]
    }

    /// The numbers of the tuples, sorted by tuple and then by number.
    fn sorted(&self) -> &[usize] {
        self.sorted.get_or_init(|| {
            let mut numbers = Vec::from_iter(0..self.members.len() / self.arity);
            numbers.sort_by_key(|&number| self.tuple(number));
            numbers
        })
    }

    fn position(&self, tuple: &[Symbol]) -> Option<usize> {
        let first = self.sorted().partition_point(|&number| self.tuple(number) < tuple);
        self.sorted().get(first).copied().filter(|&number| self.tuple(number) == tuple)
    }
}

impl Locations {
    /// Names the file whose bytes the offsets so far are, unless that is done.
    pub(super) fn set_own_file(&mut self, name: &str, text: &str) {
        if self.files.is_empty() {
            let (name, lines) = (name.to_owned(), Lines::of(text));
            self.files.push(File { name, start: 0, end: text.len(), lines });
        }
    }

    /// Puts the files of `other` after these, and says how far its offsets have moved.
    pub(super) fn append_files(&mut self, other: &Self) -> usize {
        let shift = self.files.last().map_or(0, |file| file.end);
        let moved =
            |file: &File| File { start: file.start + shift, end: file.end + shift, ..file.clone() };
        self.files.extend(other.files.iter().map(moved));
        shift
    }

    pub(super) fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    /// The file and the line of a fact. One that is stated twice has its first.
    pub(super) fn of(&self, relation: usize, tuple: &[Symbol]) -> Option<(&str, usize)> {
        self.locate(match self.stated.get(relation)? {
            Stated::Together(offset) => *offset,
            Stated::Apart(offsets) => {
                *offsets.get(self.as_written.get(relation)?.position(tuple)?)?
            }
        })
    }

    /// The tuples that one file states again, each with its earlier offset and its later one.
    /// `distinct` is the relation's size, which shows at once when there are none.
    pub(super) fn repeats(&self, relation: usize, distinct: usize) -> Vec<(&[Symbol], [usize; 2])> {
        let written = &self.as_written[relation];
        let Stated::Apart(offsets) = &self.stated[relation] else { return Vec::new() };
        if written.members.len() <= distinct * written.arity {
            return Vec::new();
        }
        let start_of_file = |offset| self.file_at(offset).map(|file| file.start);
        let repeat = |numbers: &[usize]| {
            let (tuple, at) = (written.tuple(numbers[0]), [0, 1].map(|nth| offsets[numbers[nth]]));
            let is_repeat = tuple == written.tuple(numbers[1])
                && at[0] != at[1]
                && start_of_file(at[0]) == start_of_file(at[1]);
            is_repeat.then_some((tuple, at))
        };
        written.sorted().windows(2).filter_map(repeat).collect()
    }

    pub(super) fn locate(&self, offset: usize) -> Option<(&str, usize)> {
        self.file_at(offset).map(|file| (file.name.as_str(), file.lines.at(offset - file.start)))
    }

    fn file_at(&self, offset: usize) -> Option<&File> {
        self.files.get(self.files.partition_point(|file| file.end <= offset))
    }
}

#[cfg(test)]
mod tests {
    use crate::lexicon::Lexicon;

    fn line(lexicon: &Lexicon, relation: &str, tuple: &[&str]) -> Option<usize> {
        let relations = lexicon.structure().relations();
        let relation = relations.iter().position(|other| other.name == relation).unwrap();
        let tuple: Vec<_> = tuple.iter().map(|name| lexicon.symbol(name).unwrap()).collect();
        lexicon.location_of(relation as u32, &tuple).map(|it| it.1)
    }

    #[test]
    fn each_fact_of_a_spec_has_its_line() {
        let text = "fixed = ['and']\n[types]\nhue = ['red',\n'blue']\nn = { from = 1, to = 2 }\n\
            [meanings]\nblue = 'B'\nred = 'R'\n[relations]\nr = [[2, 1],\n[1, 2],\n[2, 1]]";
        let lexicon = Lexicon::parse(text, "l.toml").unwrap();
        assert_eq!(lexicon.source_name(), Some("l.toml"));
        assert_eq!(line(&lexicon, "fixed and", &["and"]), Some(1));
        assert_eq!(line(&lexicon, "hue", &["blue"]), Some(4));
        assert_eq!(line(&lexicon, "n", &["2"]), Some(5));
        assert_eq!(line(&lexicon, "means", &["red", "R"]), Some(8));
        assert_eq!(line(&lexicon, "r", &["2", "1"]), Some(10));
        assert_eq!(line(&lexicon, "r", &["1", "2"]), Some(11));
        assert_eq!(line(&lexicon, "r", &["1", "1"]), None);
    }

    #[test]
    fn a_row_of_a_paradigm_may_be_part_of_the_one_before() {
        let text = "types.noun.forms = '''\nword\nword\ncats\ncat'''";
        let lexicon = Lexicon::parse(text, "l.toml").unwrap();
        assert_eq!(
            ["word", "cats", "cat"].map(|it| line(&lexicon, "noun", &[it])),
            [3, 4, 5].map(Some)
        );
    }

    #[test]
    fn each_fact_of_a_json_lexicon_has_its_line() {
        let text = "{\"symbols\": [\"a\", \"b\"], \"relations\": {\"r\": {\"tuples\": [\n\
            [\"b\"],\n[\"a\"]]}}}";
        let lexicon = Lexicon::parse(text, "l.json").unwrap();
        assert_eq!([line(&lexicon, "r", &["a"]), line(&lexicon, "r", &["b"])], [Some(3), Some(2)]);
    }
}
