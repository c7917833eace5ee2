//! Names that are not copied and share a part, such as `New York` (`NYC`) and `New Orleans` (`MSY`).
//! The part that tells them apart has the meaning, and is grown over what always stands beside it.

use super::corpus::{Side, Unit};
use super::meanings::Meaning;
use super::phrases::{LONGEST, Phrases};

/// With fewer uses, whole sentences recur by chance.
const FEWEST_USES: usize = 3;

/// What all uses of a word have around them.
#[derive(Clone, Copy, Default)]
struct Constant<'a> {
    uses: usize,
    row: usize,
    /// The first use's sentence, and the word's place in it.
    sentence: &'a [Unit],
    at: usize,
    before: usize,
    after: usize,
}

impl<'a> Constant<'a> {
    fn run(&self) -> &'a [Unit] {
        &self.sentence[self.at - self.before..=self.at + self.after]
    }

    /// Keeps the neighbours that pass `test`, given their distance, up to the first that fails.
    fn narrow(&mut self, test: impl Fn(Unit, isize) -> bool) {
        let reach = |most: usize, side: isize| {
            let offsets = (1..=most as isize).map(|distance| side * distance);
            offsets
                .take_while(|&offset| {
                    test(self.sentence[self.at.wrapping_add_signed(offset)], offset)
                })
                .count()
        };
        (self.before, self.after) = (reach(self.before, -1), reach(self.after, 1));
    }
}

pub(super) fn grow_names(source: &Side, meanings: &[Option<Meaning>]) -> Phrases {
    let is_core = |unit: Unit| {
        meanings[unit as usize].is_some_and(|meaning| meaning.is_reliable && !meaning.is_copy)
    };
    let (mut constants, mut counts) =
        (vec![Constant::default(); source.size()], vec![0; source.size()]);
    for (row, sentence) in source.rows().enumerate() {
        for (at, &unit) in sentence.iter().enumerate() {
            counts[unit as usize] += 1;
            let constant = &mut constants[unit as usize];
            if is_core(unit) {
                if constant.uses == 0 {
                    let (before, after) =
                        (at.min(LONGEST / 2), (sentence.len() - 1 - at).min(LONGEST / 2));
                    *constant = Constant { uses: 0, row, sentence, at, before, after };
                }
                constant.uses += 1;
                constant.narrow(|neighbour, offset| {
                    sentence.get(at.wrapping_add_signed(offset)) == Some(&neighbour)
                });
            }
        }
    }
    constants.retain(|constant| constant.uses >= FEWEST_USES);

    let (mut in_names, mut nearest) = (vec![0; source.size()], vec![isize::MAX; source.size()]);
    for constant in &constants {
        for (at, &unit) in constant.run().iter().enumerate() {
            in_names[unit as usize] += constant.uses;
            let offset = at as isize - constant.before as isize;
            nearest[unit as usize] =
                std::cmp::min_by_key(nearest[unit as usize], offset, |offset| offset.abs());
        }
    }
    // A part of a name is seldom seen outside names. What most names have beside them is syntax.
    // What stands between two names always goes to one side: that where it comes nearest.
    let all_uses: usize = constants.iter().map(|constant| constant.uses).sum();
    let is_part = |unit: Unit, offset: isize| {
        let (inside, all) = (in_names[unit as usize], counts[unit as usize]);
        let is_mine = inside <= all || offset.signum() == nearest[unit as usize].signum();
        source.is_word(unit)
            && !is_core(unit)
            && is_mine
            && 10 * inside >= 9 * all
            && 4 * inside <= 3 * all_uses
    };
    constants.iter_mut().for_each(|constant| constant.narrow(is_part));
    constants
        .iter()
        .filter(|constant| constant.run().len() > 1)
        .map(|constant| (constant.run().to_vec(), constant.row))
        .collect()
}
