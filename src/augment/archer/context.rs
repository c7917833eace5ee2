//! A penalty for bigrams outside their usual context, farther back than the sequence model sees.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::augment::archer::automaton::END;

const MOST_ROWS: usize = 5000;
/// The risk of a bigram that is surely out of its context.
const RISK: f32 = 5.0;

type Bigram = (u32, u32);

/// `ohio has` never comes after `what is`, though both are common: the sentence has its verb already.
/// And `have` at the end nearly always comes after `does`.
pub(super) struct ContextPenalty {
    rows: f32,
    /// The rows with each second unit, if it has no symbol. It tells the kind of sentence.
    openers: FxHashMap<u32, usize>,
    bigrams: FxHashMap<Bigram, Contexts>,
}

#[derive(Default)]
struct Contexts {
    rows: usize,
    openers: BTreeSet<u32>,
    /// Units that are rare in general, yet come earlier in most of its rows.
    triggers: Vec<u32>,
}

impl ContextPenalty {
    /// Only units that are `is_plain`, having no symbol, count as context, so structure stays free.
    pub(super) fn new(sequences: &[Vec<u32>], is_plain: &[bool]) -> Self {
        let rows = BTreeSet::from_iter(sequences.iter().take(MOST_ROWS));
        let mut penalty = Self {
            rows: rows.len() as f32,
            openers: FxHashMap::default(),
            bigrams: FxHashMap::default(),
        };
        let plain = |units: &[u32]| {
            BTreeSet::from_iter(units.iter().copied().filter(|&it| is_plain[it as usize]))
        };
        let (mut rows_with, mut together) =
            (vec![0; is_plain.len()], FxHashMap::<_, usize>::default());
        for sequence in &rows {
            let opener = sequence.get(1).copied().filter(|&unit| is_plain[unit as usize]);
            opener.inspect(|&opener| *penalty.openers.entry(opener).or_default() += 1);
            plain(sequence).into_iter().for_each(|unit| rows_with[unit as usize] += 1);
            for (at, bigram) in later_bigrams(sequence) {
                let seen = penalty.bigrams.entry(bigram).or_default();
                seen.rows += 1;
                seen.openers.extend(opener);
                plain(&sequence[..at])
                    .into_iter()
                    .for_each(|unit| *together.entry((bigram, unit)).or_default() += 1);
            }
        }
        for ((bigram, unit), count) in together {
            let is_rare = 5 * rows_with[unit as usize] <= rows.len();
            let seen = penalty
                .bigrams
                .get_mut(&bigram)
                .filter(|it| is_rare && count > 1 && 4 * count >= 3 * it.rows);
            seen.into_iter().for_each(|seen| seen.triggers.push(unit));
        }
        penalty
    }

    pub(super) fn risk(&self, sequence: &[u32]) -> f32 {
        let opener = sequence.get(1).and_then(|unit| self.openers.get_key_value(unit));
        let risk = |(at, bigram)| {
            let seen = self.bigrams.get(&bigram)?;
            if !seen.triggers.is_empty()
                && !sequence[..at].iter().any(|it| seen.triggers.contains(it))
            {
                return Some(RISK);
            }
            let (_, &rows) = opener.filter(|(opener, _)| !seen.openers.contains(opener))?;
            // The chance that they would have met by now.
            Some(RISK * (1.0 - (1.0 - rows as f32 / self.rows).powi(seen.rows as i32)))
        };
        later_bigrams(sequence).filter_map(risk).sum()
    }
}

/// Each bigram that starts after the second unit, and where. The last has the end.
fn later_bigrams(sequence: &[u32]) -> impl Iterator<Item = (usize, Bigram)> {
    (2..sequence.len())
        .map(|at| (at, (sequence[at], sequence.get(at + 1).map_or(END, |&next| next))))
}
