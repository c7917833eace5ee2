//! Where a lexicon's file states each fact.

use super::Symbol;
use super::structure::Relation;

/// The bytes of the file at which one relation's tuples are stated.
#[derive(Debug, Clone)]
pub(crate) enum Stated {
    /// All in one place, as by a condition.
    Together(usize),
    /// One place for each tuple, or none at all if there is no file.
    Apart(Vec<usize>),
}

impl Stated {
    /// Sorts the tuples as the structure will, and their places with them. A repeated tuple keeps
    /// its first place.
    pub(super) fn sort_with(&mut self, relation: &mut Relation) {
        let Self::Apart(offsets) = self else { return };
        if offsets.len() != relation.tuples().len() {
            return offsets.clear();
        }
        let mut rows: Vec<(&[Symbol], usize)> =
            relation.tuples().zip(offsets.iter().copied()).collect();
        rows.sort_unstable();
        rows.dedup_by_key(|(tuple, _)| *tuple);
        *offsets = rows.iter().map(|&(_, offset)| offset).collect();
        relation.members = rows.iter().flat_map(|&(tuple, _)| tuple).copied().collect();
    }
}

/// Offsets become lines only on request, which keeps loading cheap.
#[derive(Debug, Clone, Default)]
pub(super) struct Places {
    pub(super) file: Option<String>,
    pub(super) newlines: Vec<usize>,
    /// One for each relation.
    pub(super) stated: Vec<Stated>,
}

impl Places {
    pub(super) fn line(&self, relation: usize, row: usize) -> Option<usize> {
        let offset = match self.stated.get(relation)? {
            Stated::Together(offset) => *offset,
            Stated::Apart(offsets) => *offsets.get(row)?,
        };
        Some(1 + self.newlines.partition_point(|&newline| newline < offset))
    }
}

/// The number of a tuple in a sorted relation.
pub(super) fn row_of(relation: &Relation, tuple: &[Symbol]) -> Option<usize> {
    let row = |row: usize| relation.tuples().nth(row);
    let (mut low, mut high) = (0, relation.tuples().len());
    while low < high {
        let middle = low.midpoint(high);
        if row(middle) < Some(tuple) { low = middle + 1 } else { high = middle }
    }
    (row(low) == Some(tuple)).then_some(low)
}

#[cfg(test)]
mod tests {
    use crate::Lexicon;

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
