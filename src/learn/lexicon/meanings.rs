//! Which target symbol each source word brings with it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::corpus::{Corpus, Unit, skeleton};

#[derive(Debug, Clone, Copy)]
pub(super) struct Meaning {
    pub(super) symbol: Unit,
    /// The symbol is the word itself, up to case and punctuation.
    pub(super) is_copy: bool,
    /// The word all but never comes without the symbol, so a row where it does is suspect.
    pub(super) is_reliable: bool,
}

/// A word that may account for a symbol.
#[derive(Clone, Copy)]
struct Claim {
    word: Unit,
    meaning: Meaning,
    shared_rows: usize,
    shared_letters: usize,
}

impl Claim {
    /// Of a word's claims, the highest wins.
    fn rank(&self, symbol_rows: &[Vec<u32>]) -> impl Ord + use<> {
        let rarity = Reverse(symbol_rows[self.meaning.symbol as usize].len());
        (self.meaning.is_copy, rarity, self.shared_letters)
    }
}

/// A rare word in a very long row could claim all of its symbols.
const CLAIMS_PER_WORD: usize = 32;

/// Whether `part` is all of `whole` but for a few wrong rows.
fn nearly_all(part: usize, whole: usize) -> bool {
    whole - part <= (whole / 10).max(usize::from(whole >= 5))
}

/// The meaning of each source unit: the rarest symbol that is in nearly all of its rows, provided
/// that words account for nearly all of that symbol's rows. A copied word means its copy.
pub(super) fn find_meanings(corpus: &Corpus) -> Vec<Option<Meaning>> {
    let (word_rows, symbol_rows) =
        rayon::join(|| corpus.source.postings(), || corpus.target.postings());
    let mut claims = claims_by_symbol(corpus, &word_rows, &symbol_rows);
    let mut accounted = Accounted { marks: vec![0; corpus.len()], mark: 0 };
    let rows_of = |claim: &Claim| word_rows[claim.word as usize].as_slice();

    // Each round drops the symbols that their words fail to account for, which frees those words.
    loop {
        let mut best: Vec<Option<Claim>> = vec![None; corpus.source.size()];
        for rivals in &claims {
            accounted.reset();
            for claim in rivals
                .iter()
                .filter(|claim| accounted.add_if_needed(rows_of(claim), claim.meaning.is_copy))
            {
                let held = &mut best[claim.word as usize];
                if held.is_none_or(|held| claim.rank(&symbol_rows) > held.rank(&symbol_rows)) {
                    *held = Some(*claim);
                }
            }
        }

        let mut settled = true;
        for (rivals, rows) in claims.iter_mut().zip(&symbol_rows) {
            let is_chosen = |claim: &&Claim| {
                best[claim.word as usize]
                    .is_some_and(|held| held.meaning.symbol == claim.meaning.symbol)
            };
            accounted.reset();
            let chosen = rivals
                .iter()
                .filter(is_chosen)
                .filter(|claim| accounted.add_if_needed(rows_of(claim), true));
            let has_guess = chosen.filter(|claim| !claim.meaning.is_copy).count() > 0;
            if has_guess && !nearly_all(accounted.count(rows), rows.len()) {
                rivals.retain(|claim| claim.meaning.is_copy);
                settled = false;
            }
        }
        if settled {
            return best.into_iter().map(|claim| claim.map(|claim| claim.meaning)).collect();
        }
    }
}

/// For each symbol, the words that may mean it, the likeliest first.
fn claims_by_symbol(
    corpus: &Corpus,
    word_rows: &[Vec<u32>],
    symbol_rows: &[Vec<u32>],
) -> Vec<Vec<Claim>> {
    let Corpus { source, target, .. } = corpus;
    // A symbol that is almost everywhere is syntax.
    let is_syntax = |rows: &[u32]| 10 * rows.len() >= 9 * corpus.len();
    let mut symbols_in = vec![smallvec::SmallVec::<[Unit; 14]>::new(); corpus.len()];
    for (symbol, rows) in (0..).zip(symbol_rows).filter(|(_, rows)| !is_syntax(rows)) {
        rows.iter().for_each(|&row| symbols_in[row as usize].push(symbol));
    }
    let skeletons: Vec<String> =
        target.all_units().map(|symbol| skeleton(target.text(symbol))).collect();

    let claims_of = |counts: &mut Vec<usize>, word: Unit| {
        let (rows, letters) = (&word_rows[word as usize], skeleton(source.text(word)));
        let mut met = Vec::new();
        for &symbol in rows.iter().flat_map(|&row| &symbols_in[row as usize]) {
            if counts[symbol as usize] == 0 {
                met.push(symbol);
            }
            counts[symbol as usize] += 1;
        }
        let claim = |symbol: Unit| {
            let shared_rows = std::mem::take(&mut counts[symbol as usize]);
            let spelled = &skeletons[symbol as usize];
            // A word may be copied only now and then, but most of the symbol's uses must be copies.
            let is_copy = !letters.is_empty()
                && target.may_be_copy(symbol)
                && *spelled == letters
                && 2 * shared_rows >= symbol_rows[symbol as usize].len();
            let is_reliable = nearly_all(shared_rows, rows.len());
            let shared_letters =
                letters.chars().zip(spelled.chars()).take_while(|(a, b)| a == b).count();
            let meaning = Meaning { symbol, is_copy, is_reliable };
            (is_copy || is_reliable).then_some(Claim { word, meaning, shared_rows, shared_letters })
        };
        let mut claims: Vec<Claim> = met.into_iter().filter_map(claim).collect();
        if claims.len() > CLAIMS_PER_WORD {
            claims.select_nth_unstable_by_key(CLAIMS_PER_WORD, |claim| {
                Reverse((claim.rank(symbol_rows), claim.meaning.symbol))
            });
            claims = claims[..CLAIMS_PER_WORD].to_vec();
        }
        claims
    };
    let found: Vec<Vec<Claim>> =
        source.all_units().into_par_iter().map_init(|| vec![0; target.size()], claims_of).collect();

    let mut claims = vec![Vec::new(); target.size()];
    for claim in found.into_iter().flatten() {
        claims[claim.meaning.symbol as usize].push(claim);
    }
    for rivals in &mut claims {
        // `San` is no copy of `SAN` if it is `Diego` that comes and goes with it.
        let sure = rivals
            .iter()
            .filter(|claim: &&Claim| claim.meaning.is_reliable)
            .map(|claim| claim.shared_rows)
            .max();
        rivals.retain(|claim| {
            claim.meaning.is_reliable || sure.is_none_or(|rows| rows < claim.shared_rows.max(3))
        });
        rivals.sort_by_key(|claim: &Claim| {
            Reverse((claim.meaning.is_copy, claim.shared_rows, claim.shared_letters))
        });
    }
    claims
}

/// The rows in which some word accounts for the symbol at hand.
struct Accounted {
    marks: Vec<u32>,
    mark: u32,
}

impl Accounted {
    fn reset(&mut self) {
        self.mark += 1;
    }

    fn count(&self, rows: &[u32]) -> usize {
        rows.iter().filter(|&&row| self.marks[row as usize] == self.mark).count()
    }

    /// Adds a word's rows, unless other words have accounted for most of them.
    fn add_if_needed(&mut self, rows: &[u32], always: bool) -> bool {
        let needed = always || 2 * self.count(rows) < rows.len();
        if needed {
            rows.iter().for_each(|&row| self.marks[row as usize] = self.mark);
        }
        needed
    }
}
