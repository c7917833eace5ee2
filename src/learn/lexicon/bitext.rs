//! The distinct examples as two sides, each a [`Corpus`] with a vocabulary of its own and the role of
//! each unit. Units are tokens at first, and multiwords once those are known.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::sample::sample;
use crate::data::tree::{Role, Syntax};
use crate::data::{
    Casing, Corpus, Examples, Split, Token, TokenKind, Vocabulary, composed, fingerprint, fold,
    starts_sentence, tokens,
};
use crate::learn::thresholds::lexicon::MOST_DISTINCT;
use crate::wording::counted;

/// A token or multiword of one [`Side`].
pub(super) type Unit = u32;

/// Ends the unit of a key or a label.
const PLACE: char = '=';

/// The distinct examples, with the first field as the source and all others as the target.
pub(super) struct Bitext {
    pub(super) source: Side,
    pub(super) target: Side,
    /// The index in the input of each row.
    pub(super) origins: Vec<usize>,
    /// Which rows were too long, if any were.
    pub(super) note: Option<String>,
}

impl Bitext {
    /// The target is read as a tree if it has a `syntax`.
    pub(super) fn of(
        sides: &Sides<'_>,
        rows: &[usize],
        syntax: Option<Syntax>,
        most_tokens: usize,
    ) -> Self {
        let Sides { sources, targets } = sides;
        let examples = sources.examples;
        let mut seen = FxHashSet::default();
        let prints: Vec<u64> =
            rows.par_iter().map(|&at| fingerprint(examples.at(at).texts())).collect();
        let firsts = rows.iter().zip(prints).filter(|&(_, print)| seen.insert(print));
        let mut origins = Vec::from_iter(firsts.map(|(&row, _)| row));
        origins.retain(|&row| {
            let sizes = [sources, targets].map(|texts| texts.size_unless_short(row, most_tokens));
            sizes.iter().flatten().all(|&(all, _)| all <= most_tokens)
                && sizes.iter().any(|size| size.is_none_or(|(_, kinds)| kinds <= MOST_DISTINCT))
        });
        let note = (origins.len() < seen.len()).then(|| {
            let (rows, most) =
                (counted(seen.len() - origins.len(), "row"), counted(most_tokens, "token"));
            let varied = format!(", or {} on both", counted(MOST_DISTINCT, "different token"));
            let varied = if most_tokens > MOST_DISTINCT { &*varied } else { "" };
            format!("the lexicon is not learned from {rows} of over {most} on one side{varied}")
        });
        let origins = sample(examples, sources.split, origins);
        let (source, target) = rayon::join(
            || Side::of(sources, None, &origins),
            || Side::of(targets, syntax, &origins),
        );
        Self { source, target, origins, note }
    }

    pub(super) fn len(&self) -> usize {
        self.origins.len()
    }
}

/// Which texts make each side, and how they are cut. All of a table decides that, once for its scopes.
pub(super) struct Sides<'a> {
    sources: Texts<'a>,
    targets: Texts<'a>,
}

impl<'a> Sides<'a> {
    pub(super) fn of(examples: &'a Examples) -> Self {
        let fields = examples.fields();
        let (sources, targets) = (0..fields.len()).partition(|&at| fields[at] == fields[0]);
        Self { sources: Texts::at(examples, sources), targets: Texts::at(examples, targets) }
    }
}

/// The texts that make one side.
struct Texts<'a> {
    examples: &'a Examples,
    positions: Vec<usize>,
    split: Split,
}

impl<'a> Texts<'a> {
    fn at(examples: &'a Examples, positions: Vec<usize>) -> Self {
        let split = positions.first().map(|&at| examples.split_of(&examples.fields()[at]));
        Self { examples, positions, split: split.unwrap_or_default() }
    }

    fn of(&self, row: usize) -> impl Iterator<Item = &'a str> {
        self.positions.iter().map(move |&position| self.examples.at(row).text(position))
    }

    /// The tokens of a row and the distinct ones, unless its bytes show that it is within the limits.
    fn size_unless_short(&self, row: usize, most_tokens: usize) -> Option<(usize, usize)> {
        // One token parts each text from the next.
        let boundaries = self.positions.len().saturating_sub(1);
        let bytes = self.of(row).map(str::len).sum::<usize>() + boundaries;
        (bytes > most_tokens.min(MOST_DISTINCT)).then(|| {
            let all = self.of(row).flat_map(|text| tokens(text, self.split)).map(|it| it.text);
            let all = Vec::from_iter(all.take(most_tokens + 1));
            (all.len() + boundaries, FxHashSet::from_iter(all).len())
        })
    }
}

pub(super) struct Side {
    pub(super) split: Split,
    pub(super) syntax: Option<Syntax>,
    vocabulary: Vocabulary,
    kinds: Vec<TokenKind>,
    /// A unit that is ever a value is one.
    roles: Vec<Role>,
    /// Whether each unit was seen anywhere but at the start of a sentence.
    seen_inside: Vec<bool>,
    /// One text for each row.
    corpus: Corpus,
}

impl Side {
    fn of(texts: &Texts<'_>, syntax: Option<Syntax>, rows: &[usize]) -> Self {
        let split = texts.split;
        let mut side = Self {
            split,
            syntax,
            vocabulary: Vocabulary::default(),
            kinds: Vec::new(),
            roles: Vec::new(),
            seen_inside: Vec::new(),
            corpus: Corpus::new(1),
        };
        // Most tokens of a logical form are one byte long.
        let mut single_bytes = [None; 256];
        let mut add = |side: &mut Self,
                       token: Token<'_>,
                       role: Role,
                       is_inside: &dyn Fn() -> bool| {
            let unit = match *token.text.as_bytes() {
                // The sign keeps a place apart from a value that is spelled like it.
                _ if role == Role::Place => {
                    side.intern_as(&format!("{}{PLACE}", composed(token.text)), token.kind, role)
                }
                [byte] => *single_bytes[usize::from(byte)]
                    .get_or_insert_with(|| side.intern_as(token.text, token.kind, role)),
                _ => side.intern_as(&composed(token.text), token.kind, role),
            } as usize;
            if role == Role::Value {
                side.roles[unit] = role;
            }
            side.seen_inside[unit] = side.seen_inside[unit] || is_inside();
            unit as Unit
        };
        let mut units = Vec::new();
        for &row in rows {
            for (nth, text) in texts.of(row).enumerate() {
                if nth > 0 {
                    units.push(side.intern(";", TokenKind::Punctuation));
                }
                let Some(syntax) = syntax else {
                    tokens(text, split).for_each(|it| {
                        units.push(add(&mut side, it, Role::Value, &|| {
                            !starts_sentence(text, it.start)
                        }))
                    });
                    continue;
                };
                for part in syntax.parts(text) {
                    let opens =
                        || part.role != Role::Place && starts_sentence(text, part.bytes.start);
                    part.tokens(split).for_each(|it| {
                        units.push(add(&mut side, it, part.role, &|| it.start > 0 || !opens()))
                    });
                }
            }
            side.corpus.push_text(units.drain(..));
        }
        side
    }

    /// Reads `The` as `the`, where the data has both and the capital only ever starts a sentence.
    pub(super) fn fold_sentence_capitals(&mut self) {
        let fold = |unit: Unit| {
            let lower =
                |casing: Casing| self.vocabulary.find(&casing.lower_first(self.text(unit))?);
            let casings = [Casing::Common, Casing::Turkic].into_iter();
            casings.filter(|_| !self.is_seen_inside(unit)).find_map(lower).unwrap_or(unit)
        };
        let folded: Vec<Unit> = self.all_units().map(fold).collect();
        if !folded.iter().copied().eq(self.all_units()) {
            let mut corpus = Corpus::new(1);
            for row in self.rows() {
                corpus.push_text(row.iter().map(|&unit| folded[unit as usize]));
            }
            self.corpus = corpus;
        }
    }

    pub(super) fn intern(&mut self, text: &str, kind: TokenKind) -> Unit {
        self.intern_as(text, kind, Role::Value)
    }

    fn intern_as(&mut self, text: &str, kind: TokenKind, role: Role) -> Unit {
        let unit = self.vocabulary.intern(text);
        if unit as usize == self.kinds.len() {
            self.kinds.push(kind);
            self.roles.push(role);
            self.seen_inside.push(false);
        }
        unit
    }

    /// Replaces runs of units: `multiword_at` gives the length and the unit of one that starts a slice.
    pub(super) fn merge(&mut self, multiword_at: impl Fn(&[Unit]) -> Option<(usize, Unit)>) {
        let mut merged = Corpus::new(1);
        for mut rest in self.corpus.rows() {
            merged.push_text(std::iter::from_fn(|| {
                let &first = rest.first()?;
                let (length, unit) = multiword_at(rest).unwrap_or((1, first));
                self.seen_inside[unit as usize] |= self.seen_inside[first as usize];
                rest = &rest[length..];
                Some(unit)
            }));
        }
        self.corpus = merged;
    }

    pub(super) fn row(&self, row: usize) -> &[Unit] {
        self.corpus.row(row)
    }

    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = &[Unit]> {
        self.corpus.rows()
    }

    /// The number of distinct units.
    pub(super) fn size(&self) -> usize {
        self.kinds.len()
    }

    pub(super) fn all_units(&self) -> std::ops::Range<Unit> {
        0..self.size() as Unit
    }

    pub(super) fn find(&self, text: &str) -> Option<Unit> {
        self.vocabulary.find(text)
    }

    pub(super) fn text(&self, unit: Unit) -> &str {
        self.vocabulary.text(unit)
    }

    pub(super) fn kind(&self, unit: Unit) -> TokenKind {
        self.kinds[unit as usize]
    }

    pub(super) fn is_word(&self, unit: Unit) -> bool {
        self.kind(unit) == TokenKind::Word && self.roles[unit as usize] != Role::Place
    }

    /// An operator may be what a word means, but it is no copy of it however it is spelled.
    pub(super) fn may_be_copy(&self, unit: Unit) -> bool {
        self.roles[unit as usize] == Role::Value
    }

    /// The name of a key or a label, if the unit is one.
    pub(super) fn place(&self, unit: Unit) -> Option<&str> {
        self.text(unit).strip_suffix(PLACE).filter(|_| self.roles[unit as usize] == Role::Place)
    }

    pub(super) fn is_seen_inside(&self, unit: Unit) -> bool {
        self.seen_inside[unit as usize]
    }

    /// For each word, the rows that hold it, in order.
    pub(super) fn postings(&self) -> Vec<Vec<u32>> {
        let mut postings = vec![Vec::new(); self.size()];
        for (row, units) in (0..).zip(self.rows()) {
            for &unit in units.iter().filter(|&&unit| self.is_word(unit)) {
                let rows: &mut Vec<u32> = &mut postings[unit as usize];
                if rows.last() != Some(&row) {
                    rows.push(row);
                }
            }
        }
        postings
    }
}

/// What is left of a text that is copied with changes of case and punctuation: `St. Paul`, `st_paul`.
pub(super) fn normalised(text: &str) -> String {
    fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_row_counts_once() {
        assert_eq!(Bitext::tiny(&["a => A", "a => A", "a => B"]).origins, [0, 2]);
    }

    #[test]
    fn a_capital_is_folded_only_if_it_never_stands_inside_a_sentence() {
        let Bitext { mut source, .. } = Bitext::tiny(&["The bill => A", "Bill saw the Bill => B"]);
        source.fold_sentence_capitals();
        let rows = Vec::from_iter(source.rows().map(|row| source.spelled(row, " ")));
        assert_eq!(rows, ["the bill", "Bill saw the Bill"]);
    }
}
