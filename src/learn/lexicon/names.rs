//! Names that are not copied and share a part, such as `New York` (`NYC`) and `New Orleans` (`MSY`).
//! The part that tells them apart has the meaning, and is grown over what always stands beside it.

use super::bitext::{Side, Unit};
use super::meanings::Meaning;
use super::multiwords::Multiwords;
use crate::learn::thresholds::lexicon::{BESIDE_MOST_NAMES, INSIDE_NAMES, NAME_REACH, NAME_USES};

/// What all uses of a word have around them.
#[derive(Clone, Copy, Default)]
struct SharedContext<'a> {
    uses: usize,
    row: usize,
    /// The first use's sentence, and the word's place in it.
    sentence: &'a [Unit],
    at: usize,
    before: usize,
    after: usize,
}

impl<'a> SharedContext<'a> {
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

pub(super) fn grow_names(source: &Side, meanings: &[Option<Meaning>]) -> Multiwords {
    let is_core = |unit: Unit| {
        meanings[unit as usize].is_some_and(|meaning| meaning.is_reliable && !meaning.is_copy)
    };
    let (mut contexts, mut counts) =
        (vec![SharedContext::default(); source.size()], vec![0; source.size()]);
    for (row, sentence) in source.rows().enumerate() {
        for (at, &unit) in sentence.iter().enumerate() {
            counts[unit as usize] += 1;
            let context = &mut contexts[unit as usize];
            if is_core(unit) {
                if context.uses == 0 {
                    let (before, after) =
                        (at.min(NAME_REACH), (sentence.len() - 1 - at).min(NAME_REACH));
                    *context = SharedContext { uses: 0, row, sentence, at, before, after };
                }
                context.uses += 1;
                context.narrow(|neighbour, offset| {
                    sentence.get(at.wrapping_add_signed(offset)) == Some(&neighbour)
                });
            }
        }
    }
    contexts.retain(|context| context.uses >= NAME_USES);

    let (mut in_names, mut nearest) = (vec![0; source.size()], vec![isize::MAX; source.size()]);
    for context in &contexts {
        for (at, &unit) in context.run().iter().enumerate() {
            in_names[unit as usize] += context.uses;
            let offset = at as isize - context.before as isize;
            nearest[unit as usize] =
                std::cmp::min_by_key(nearest[unit as usize], offset, |offset| offset.abs());
        }
    }
    // What stands between two names always goes to one side: that where it comes nearest.
    let all_uses: usize = contexts.iter().map(|context| context.uses).sum();
    let is_part = |unit: Unit, offset: isize| {
        let (inside, all) = (in_names[unit as usize], counts[unit as usize]);
        let is_mine = inside <= all || offset.signum() == nearest[unit as usize].signum();
        source.is_word(unit)
            && !is_core(unit)
            && is_mine
            && INSIDE_NAMES.reached(inside, all)
            && !BESIDE_MOST_NAMES.exceeded(inside, all_uses)
    };
    contexts.iter_mut().for_each(|context| context.narrow(is_part));
    contexts
        .iter()
        .filter(|context| context.run().len() > 1)
        .map(|context| (context.run().to_vec(), context.row))
        .chain(longer_names(source, meanings))
        .collect()
}

/// Names with a part that may be left out, and that is seen nowhere else: `new york city`.
fn longer_names(source: &Side, meanings: &[Option<Meaning>]) -> Vec<(Vec<Unit>, usize)> {
    // For each unit: its uses, its first row, and the neighbour that it has always had on each side.
    let mut seen = vec![(0, 0, [None; 2]); source.size()];
    for (row, sentence) in source.rows().enumerate() {
        for (at, &unit) in sentence.iter().enumerate() {
            let here = [at.wrapping_sub(1), at + 1].map(|near| sentence.get(near).copied());
            let (uses, first_row, always) = &mut seen[unit as usize];
            if *uses == 0 {
                (*first_row, *always) = (row, here);
            }
            *always = [0, 1].map(|side| here[side].filter(|_| here[side] == always[side]));
            *uses += 1;
        }
    }
    // A word that is in most rows has such neighbours by chance.
    let is_name = |name: &Unit| {
        meanings[*name as usize].is_some() && 2 * seen[*name as usize].0 < source.rows().len()
    };
    let longer = |part: Unit| {
        let (uses, row, [before, after]) = seen[part as usize];
        (uses >= NAME_USES && source.is_word(part) && meanings[part as usize].is_none())
            .then_some(())?;
        let run = before.filter(is_name).map(|name| vec![name, part]);
        Some((run.or_else(|| after.filter(is_name).map(|name| vec![part, name]))?, row))
    };
    source.all_units().filter_map(longer).collect()
}

#[cfg(test)]
mod tests {
    use crate::learn::lexicon::bitext::Bitext;
    use crate::learn::lexicon::fixtures::with_each;

    /// The names that grow, where each verb is seen with four towns.
    fn names(verbs: &str, more: &[&str]) -> Vec<String> {
        let towns = [
            "@ to new york => YORK",
            "@ to new bern => BERN",
            "@ to reno => RENO",
            "@ to oslo => OSLO",
        ];
        let mut rows = with_each(verbs, &towns);
        rows.extend(more.iter().map(ToString::to_string));
        let corpus = Bitext::tiny(&rows);
        let names = super::grow_names(&corpus.source, &corpus.given_meanings());
        names.keys().map(|units| corpus.source.spelled(units, " ")).collect()
    }

    #[test]
    fn a_name_grows_over_its_shared_part_but_not_over_syntax() {
        assert_eq!(names("fly drive walk", &[]), ["new york", "new bern"]);
    }

    #[test]
    fn it_does_not_on_two_uses_or_over_an_ordinary_word() {
        assert_eq!(names("fly drive", &[]), [""; 0]);
        assert_eq!(names("fly drive walk", &["a new day => X"]), [""; 0]);
    }
}
