//! Where a lexicon's file states each fact.

use std::sync::OnceLock;

use super::Symbol;

/// Where a text's lines end, for those who ask for the line of many offsets.
#[derive(Debug, Clone, Default)]
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub(crate) fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    /// The line, from 1, that holds this byte.
    pub(crate) fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&newline| newline < offset)
    }
}

/// The bytes of the file at which one relation's tuples are stated.
#[derive(Debug, Clone)]
pub(crate) enum Stated {
    /// All in one place, as by a condition.
    Together(usize),
    /// One place for each tuple, or none at all if there is no file.
    Apart(Vec<usize>),
}

/// Offsets become lines only on request, which keeps loading cheap.
#[derive(Debug, Clone, Default)]
pub(super) struct Places {
    pub(super) file: Option<String>,
    pub(super) lines: Lines,
    /// One for each relation.
    pub(super) stated: Vec<Stated>,
    /// For each relation that is stated apart, its tuples in the order of their places.
    pub(super) as_written: Vec<Written>,
}

#[derive(Debug, Clone)]
pub(super) struct Written {
    members: Vec<Symbol>,
    /// The numbers of the tuples, sorted by tuple and then by number.
    sorted: OnceLock<Vec<usize>>,
}

impl Written {
    pub(super) fn new(members: Vec<Symbol>) -> Self {
        Self { members, sorted: OnceLock::new() }
    }

    /// `tuple` has the relation's arity.
    fn position(&self, tuple: &[Symbol]) -> Option<usize> {
        let nth = |&at: &usize| &self.members[at * tuple.len()..][..tuple.len()];
        let sorted = self.sorted.get_or_init(|| {
            let mut numbers = Vec::from_iter(0..self.members.len() / tuple.len());
            numbers.sort_by_key(nth);
            numbers
        });
        sorted
            .get(sorted.partition_point(|at| nth(at) < tuple))
            .copied()
            .filter(|at| nth(at) == tuple)
    }
}

impl Places {
    /// The line of a fact. One that is stated twice has its first.
    pub(super) fn line(&self, relation: usize, tuple: &[Symbol]) -> Option<usize> {
        let offset = match self.stated.get(relation)? {
            Stated::Together(offset) => *offset,
            Stated::Apart(offsets) => {
                *offsets.get(self.as_written.get(relation)?.position(tuple)?)?
            }
        };
        Some(self.lines.at(offset))
    }
}

#[cfg(test)]
mod tests {
    use crate::lexicon::Lexicon;

    fn line(lexicon: &Lexicon, relation: &str, tuple: &[&str]) -> Option<usize> {
        let relations = lexicon.structure().relations();
        let relation = relations.iter().position(|other| other.name == relation).unwrap();
        let tuple: Vec<_> = tuple.iter().map(|name| lexicon.symbol(name).unwrap()).collect();
        lexicon.line_of(relation as u32, &tuple)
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
    fn each_fact_of_a_json_lexicon_has_its_line() {
        let text = "{\"symbols\": [\"a\", \"b\"], \"relations\": {\"r\": {\"tuples\": [\n\
            [\"b\"],\n[\"a\"]]}}}";
        let lexicon = Lexicon::parse(text, "l.json").unwrap();
        assert_eq!([line(&lexicon, "r", &["a"]), line(&lexicon, "r", &["b"])], [Some(3), Some(2)]);
    }
}
