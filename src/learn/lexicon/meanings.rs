//! Which target symbol each source word brings with it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::bitext::{Bitext, Side, Unit, normalised};
use crate::data::bare;
use crate::learn::thresholds::lexicon::{
    COPIED, EXPLAINED, MOST_CANDIDATES, ROWS_TO_DISPLACE_A_COPY, SYNTAX,
};
use crate::learn::thresholds::swaps::{STEM, nearly_all};

#[derive(Debug, Clone, Copy)]
pub(super) struct Meaning {
    pub(super) symbol: Unit,
    /// The symbol is the word itself, up to case and punctuation.
    pub(super) is_copy: bool,
    /// The word is several, and so no inflected form of another.
    pub(super) is_phrase: bool,
    /// The word all but never comes without the symbol, so a row where it does is suspect.
    pub(super) is_reliable: bool,
}

/// A word that may account for a symbol.
#[derive(Clone, Copy)]
struct Candidate {
    word: Unit,
    meaning: Meaning,
    shared_rows: usize,
    shared_letters: usize,
}

impl Candidate {
    /// Of a word's candidates, the highest wins.
    fn rank(&self, symbol_rows: &[Vec<u32>]) -> impl Ord + use<> {
        let rarity = Reverse(symbol_rows[self.meaning.symbol as usize].len());
        (self.meaning.is_copy, rarity, self.shared_letters)
    }
}

/// The meaning of each source unit: the rarest symbol that is in nearly all of its rows, provided
/// that words account for nearly all of that symbol's rows. A copied word means its copy.
pub(super) fn find_meanings(corpus: &Bitext) -> Vec<Option<Meaning>> {
    let (word_rows, symbol_rows) =
        rayon::join(|| corpus.source.postings(), || corpus.target.postings());
    let mut candidates = candidates_by_symbol(corpus, &word_rows, &symbol_rows);
    let mut coverage = Coverage { marks: vec![0; corpus.len()], mark: 0 };
    let rows_of = |candidate: &Candidate| word_rows[candidate.word as usize].as_slice();

    // Each round drops the symbols that their words fail to account for, which frees those words.
    loop {
        let mut best: Vec<Option<Candidate>> = vec![None; corpus.source.size()];
        for rivals in &candidates {
            coverage.reset();
            for candidate in rivals.iter().filter(|candidate| {
                coverage.add_if_needed(rows_of(candidate), candidate.meaning.is_copy)
            }) {
                let held = &mut best[candidate.word as usize];
                if held.is_none_or(|held| candidate.rank(&symbol_rows) > held.rank(&symbol_rows)) {
                    *held = Some(*candidate);
                }
            }
        }

        let mut settled = true;
        for (rivals, rows) in candidates.iter_mut().zip(&symbol_rows) {
            let is_chosen = |candidate: &&Candidate| {
                best[candidate.word as usize]
                    .is_some_and(|held| held.meaning.symbol == candidate.meaning.symbol)
            };
            coverage.reset();
            let chosen = rivals
                .iter()
                .filter(is_chosen)
                .filter(|candidate| coverage.add_if_needed(rows_of(candidate), true));
            let has_guess = chosen.filter(|candidate| !candidate.meaning.is_copy).count() > 0;
            let covered = coverage.count(rows);
            let with_affixes = || {
                let words = rivals.iter().filter(is_chosen).map(|it| it.word);
                let others = rows.iter().filter(|&row| coverage.count(&[*row]) == 0);
                if 2 * covered < rows.len() {
                    0
                } else {
                    count_affixed(&corpus.source, words, others)
                }
            };
            if has_guess
                && !nearly_all(covered, rows.len())
                && !nearly_all(covered + with_affixes(), rows.len())
            {
                rivals.retain(|candidate| candidate.meaning.is_copy);
                settled = false;
            }
        }
        if settled {
            return best
                .into_iter()
                .map(|candidate| candidate.map(|candidate| candidate.meaning))
                .collect();
        }
    }
}

/// The rows that have one of the words inside a longer one, as with a clitic, or in other capitals.
fn count_affixed<'a>(
    source: &Side,
    words: impl Iterator<Item = Unit>,
    rows: impl Iterator<Item = &'a u32>,
) -> usize {
    let words = words.map(|word| bare(source.text(word))).filter(|it| it.len() >= STEM);
    let words = Vec::from_iter(words.take(MOST_CANDIDATES));
    let holds = |&unit: &Unit| {
        let text = bare(source.text(unit));
        words.iter().any(|word| text.contains(&**word) && text.len() <= 2 * word.len())
    };
    rows.filter(|&&row| source.row(row as usize).iter().any(holds)).count()
}

/// For each symbol, the words that may mean it, the likeliest first.
fn candidates_by_symbol(
    corpus: &Bitext,
    word_rows: &[Vec<u32>],
    symbol_rows: &[Vec<u32>],
) -> Vec<Vec<Candidate>> {
    let Bitext { source, target, .. } = corpus;
    let is_syntax = |rows: &[u32]| SYNTAX.reached(rows.len(), corpus.len());
    let mut symbols_in = vec![smallvec::SmallVec::<[Unit; 14]>::new(); corpus.len()];
    for (symbol, rows) in (0..).zip(symbol_rows).filter(|(_, rows)| !is_syntax(rows)) {
        rows.iter().for_each(|&row| symbols_in[row as usize].push(symbol));
    }
    let spellings: Vec<String> =
        target.all_units().map(|symbol| normalised(target.text(symbol))).collect();

    let candidates_of = |counts: &mut Vec<usize>, word: Unit| {
        let (rows, letters) = (&word_rows[word as usize], normalised(source.text(word)));
        let mut met = Vec::new();
        for &symbol in rows.iter().flat_map(|&row| &symbols_in[row as usize]) {
            if counts[symbol as usize] == 0 {
                met.push(symbol);
            }
            counts[symbol as usize] += 1;
        }
        let candidate = |symbol: Unit| {
            let shared_rows = std::mem::take(&mut counts[symbol as usize]);
            let spelled = &spellings[symbol as usize];
            // A word may be copied only now and then, but most of the symbol's uses must be copies.
            let is_copy = !letters.is_empty()
                && target.may_be_copy(symbol)
                && *spelled == letters
                && COPIED.reached(shared_rows, symbol_rows[symbol as usize].len());
            let is_reliable = nearly_all(shared_rows, rows.len());
            let shared_letters =
                letters.chars().zip(spelled.chars()).take_while(|(a, b)| a == b).count();
            let meaning = Meaning {
                symbol,
                is_copy,
                is_phrase: source.text(word).contains(' '),
                is_reliable,
            };
            (is_copy || is_reliable).then_some(Candidate {
                word,
                meaning,
                shared_rows,
                shared_letters,
            })
        };
        let mut candidates: Vec<Candidate> = met.into_iter().filter_map(candidate).collect();
        if candidates.len() > MOST_CANDIDATES {
            candidates.select_nth_unstable_by_key(MOST_CANDIDATES, |candidate| {
                Reverse((candidate.rank(symbol_rows), candidate.meaning.symbol))
            });
            candidates = candidates[..MOST_CANDIDATES].to_vec();
        }
        candidates
    };
    let found: Vec<Vec<Candidate>> = source
        .all_units()
        .into_par_iter()
        .map_init(|| vec![0; target.size()], candidates_of)
        .collect();

    let mut candidates = vec![Vec::new(); target.size()];
    for candidate in found.into_iter().flatten() {
        candidates[candidate.meaning.symbol as usize].push(candidate);
    }
    for rivals in &mut candidates {
        // `San` is no copy of `SAN` if it is `Diego` that comes and goes with it.
        let sure = rivals
            .iter()
            .filter(|candidate: &&Candidate| candidate.meaning.is_reliable)
            .map(|candidate| candidate.shared_rows)
            .max();
        rivals.retain(|candidate| {
            candidate.meaning.is_reliable
                || sure.is_none_or(|rows| rows < candidate.shared_rows.max(ROWS_TO_DISPLACE_A_COPY))
        });
        rivals.sort_by_key(|candidate: &Candidate| {
            Reverse((candidate.meaning.is_copy, candidate.shared_rows, candidate.shared_letters))
        });
    }
    candidates
}

/// The rows in which some word accounts for the symbol at hand.
struct Coverage {
    marks: Vec<u32>,
    mark: u32,
}

impl Coverage {
    fn reset(&mut self) {
        self.mark += 1;
    }

    fn count(&self, rows: &[u32]) -> usize {
        rows.iter().filter(|&&row| self.marks[row as usize] == self.mark).count()
    }

    /// Adds a word's rows, unless other words have accounted for most of them.
    fn add_if_needed(&mut self, rows: &[u32], always: bool) -> bool {
        let needed = always || !EXPLAINED.reached(self.count(rows), rows.len());
        if needed {
            rows.iter().for_each(|&row| self.marks[row as usize] = self.mark);
        }
        needed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(rows: &[&str], word: &str) -> Option<String> {
        let corpus = Bitext::tiny(rows);
        let meaning = find_meanings(&corpus)[corpus.source.unit(word) as usize]?;
        Some(corpus.target.text(meaning.symbol).to_owned())
    }

    #[test]
    fn a_word_means_the_rarest_symbol_that_comes_with_it() {
        let rows = ["cat => PET FELIS", "a cat => PET FELIS", "dog => PET CANIS", "a hill => MONS"];
        assert_eq!(meaning(&rows, "cat").unwrap(), "FELIS");
        assert_eq!(meaning(&rows, "a"), None);
    }

    #[test]
    fn a_word_that_only_goes_with_another_means_nothing() {
        let rows = ["please go => MOVE", "go => MOVE", "stop => HALT"];
        assert_eq!(meaning(&rows, "go").unwrap(), "MOVE");
        assert_eq!(meaning(&rows, "please"), None);
    }

    #[test]
    fn a_symbol_that_is_in_every_row_is_no_meaning() {
        assert_eq!(meaning(&["do it => RUN", "do so => RUN"], "do"), None);
    }

    #[test]
    fn one_wrong_row_is_forgiven_in_five_but_not_in_four() {
        let rows =
            ["cat => F", "cat cat => F", "cat ! => F", "cat ? => F", "cat . => X", "dog => X"];
        assert_eq!(meaning(&rows, "cat").unwrap(), "F");
        assert_eq!(meaning(&rows[1..], "cat"), None);
    }

    #[test]
    fn a_word_means_its_occasional_copy_unless_that_mostly_comes_without_it() {
        let rows =
            ["call ann => f(ann)", "ann is in => g", "ann left => h", "x => ann", "y => ann"];
        assert_eq!(meaning(&rows[..3], "ann").unwrap(), "ann");
        assert_eq!(meaning(&rows, "ann"), None);
    }
}
