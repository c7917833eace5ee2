//! What the rows say together, and the probabilities that follow from it.

use rustc_hash::FxHashMap;

use super::chain::Jumps;
use super::fertility::Fertility;
use super::pieces::Piece;
use super::row::Row;
use super::spelling::Spelling;
use crate::learn::align::numbered::Numbered;

/// Pseudo-counts that each token spreads over its translations.
const TRANSLATION_PRIOR: f32 = 0.3;
/// Pseudo-counts for a link between tokens that are spelled the same.
const SPELLING_PRIOR: f32 = 1.0;
/// How many times likelier such a link is.
const SPELLING_FACTOR: f32 = 10.0;
/// Pseudo-counts that are spread over the tokens with no producer.
const UNLINKED_PRIOR: f32 = 100.0;
/// Pseudo-counts for a token's having 0, 1, 2 and more links.
const FERTILITY_PRIOR: Fertility = [2.0, 2.0, 0.2, 0.02];
/// Most tokens have one link at most, and two tokens that merely come together should not share one.
const FERTILITY_BIAS: Fertility = [1.0, 1.0, 0.1, 0.01];
const JUMP_PRIOR: f32 = 2.0;

/// Expected counts. Both directions share those of links, which is what makes them agree.
pub(super) struct Counts {
    /// For each source token and target token that meet in a row.
    entries: Vec<Entry>,
    pub(super) sides: [SideCounts; 2],
}

struct Entry {
    links: f64,
    likeness: f32,
}

pub(super) struct SideCounts {
    tokens: Vec<TokenCounts>,
    unlinked: f64,
    /// Of jumps along this side: those taken, and those that chance would take.
    jumps: [Vec<f64>; 2],
    pub(super) jump_weights: Jumps,
}

#[derive(Clone, Default)]
struct TokenCounts {
    /// Its share of its side's tokens.
    frequency: f32,
    links: f64,
    unlinked: f64,
    fertility: [f64; 4],
}

impl Counts {
    /// Rows that know only which tokens meet, and their counts.
    pub(super) fn start<'a>(pieces: &[Piece<'a>], numbered: &Numbered) -> (Self, Vec<Row<'a>>) {
        let spellings =
            [0, 1].map(|side| numbered.texts(side).map(Spelling::of).collect::<Vec<_>>());
        let (mut entries, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut entry = |source: u32, target: u32| {
            *numbers.entry((source, target)).or_insert_with(|| {
                let likeness =
                    spellings[0][source as usize].likeness(&spellings[1][target as usize]);
                entries.push(Entry { links: 0.0, likeness });
                entries.len() as u32 - 1
            })
        };
        let rows: Vec<Row<'a>> = pieces.iter().map(|&piece| Row::new(piece, &mut entry)).collect();
        let sides = [0, 1].map(|side| {
            SideCounts::new(spellings[side].len(), pieces.iter().map(|piece| piece[side]))
        });
        let mut counts = Self { entries, sides };
        counts.add(&rows, 1.0);
        (counts, rows)
    }

    /// Adds what the rows believe, or with a `sign` of -1 takes it away.
    pub(super) fn add(&mut self, rows: &[Row<'_>], sign: f64) {
        for row in rows {
            for (&entry, &link) in
                row.entries.iter().zip(&row.agreed).filter(|&(_, &link)| link > 0.0)
            {
                self.entries[entry as usize].links += sign * f64::from(link);
            }
            for (counts, side) in self.sides.iter_mut().zip(&row.sides) {
                for (&token, belief) in side.tokens.iter().zip(&side.beliefs) {
                    let token = &mut counts.tokens[token as usize];
                    token.links += sign * f64::from(belief.links);
                    token.unlinked += sign * f64::from(belief.unlinked);
                    counts.unlinked += sign * f64::from(belief.unlinked);
                    add_all(&mut token.fertility, sign, &belief.fertility);
                }
                for (sums, jumps) in counts.jumps.iter_mut().zip(&side.jumps) {
                    add_all(sums, sign, jumps);
                }
            }
        }
        self.sides.iter_mut().for_each(SideCounts::weigh_jumps);
    }

    /// The links that an entry has had, with those that its spelling is worth, and its spelling's factor.
    pub(super) fn evidence(&self, entry: u32) -> (f32, f32) {
        let Entry { links, likeness } = self.entries[entry as usize];
        let links = (links as f32).max(0.0);
        (links + SPELLING_PRIOR * likeness, 1.0 + SPELLING_FACTOR * likeness)
    }
}

impl SideCounts {
    fn new<'a>(size: usize, rows: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut seen = vec![0_usize; size];
        rows.flatten().for_each(|&token| seen[token as usize] += 1);
        let total: usize = seen.iter().sum();
        let token = |&seen: &usize| TokenCounts {
            frequency: seen as f32 / total as f32,
            ..TokenCounts::default()
        };
        let jump_weights = Jumps::default().map(|_| 1.0);
        let jumps = [0, 1].map(|_| vec![0.0; jump_weights.len()]);
        Self { tokens: seen.iter().map(token).collect(), unlinked: 0.0, jumps, jump_weights }
    }

    /// A width's weight is how often it was taken over how often chance would take it. Where word
    /// order says little, the weights come out flat.
    fn weigh_jumps(&mut self) {
        let [taken, offered] = &self.jumps;
        for ((weight, &taken), &offered) in self.jump_weights.iter_mut().zip(taken).zip(offered) {
            *weight = (taken.max(0.0) as f32 + JUMP_PRIOR) / (offered.max(0.0) as f32 + JUMP_PRIOR);
        }
    }

    /// The pseudo-counts of any link that produces this token.
    pub(super) fn prior(&self, token: u32) -> f32 {
        TRANSLATION_PRIOR * self.tokens[token as usize].frequency
    }

    /// What turns the counts of this token's links into probabilities.
    pub(super) fn scale(&self, token: u32) -> f32 {
        1.0 / (self.tokens[token as usize].links.max(0.0) as f32 + TRANSLATION_PRIOR)
    }

    /// The weight of this token's having no producer.
    pub(super) fn unlinked(&self, token: u32) -> f32 {
        let count = self.tokens[token as usize].unlinked.max(0.0) as f32;
        let prior = UNLINKED_PRIOR * self.tokens[token as usize].frequency;
        (count + prior) / (self.unlinked.max(0.0) as f32 + UNLINKED_PRIOR)
    }

    pub(super) fn fertility(&self, token: u32) -> Fertility {
        let counts = self.tokens[token as usize].fertility;
        std::array::from_fn(|links| {
            (counts[links].max(0.0) as f32 + FERTILITY_PRIOR[links]) * FERTILITY_BIAS[links]
        })
    }
}

fn add_all(sums: &mut [f64], sign: f64, terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += sign * f64::from(term));
}
