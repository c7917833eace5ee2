//! What each row shows of the words in it.

use std::sync::Mutex;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::bitext::{Bitext, Unit};
use super::meanings::Meaning;
use crate::data::{governor, mix};
use crate::learn::thresholds::lexicon::{MOST_MENTIONS, NEIGHBOUR_REACH};

/// The target word that introduces a meaning (see [`governor`]), unless it is a number or a meaning.
pub(super) type Head = Option<Unit>;

/// One word, with its meaning, in one row.
pub(super) struct Use {
    pub(super) word: Unit,
    pub(super) heads: SmallVec<[Head; 2]>,
    /// The source with all its words masked, and this word's place in it.
    pub(super) sentence: u64,
    /// The row with all its words masked, and this word's place in it.
    pub(super) frame: u64,
    /// The source with only this word masked. Two uses that share it are a minimal pair.
    pub(super) context: u64,
    /// The target with all meanings masked.
    pub(super) outcome: u64,
    /// Which of the row's words it is.
    pub(super) nth: u32,
    /// If the meaning takes no arguments, the token that follows it.
    pub(super) closed_by: Option<u64>,
    /// Absent when the row has the word twice, which blurs what stands around it.
    pub(super) slots: Option<LocalContext>,
}

/// What stands around a use, with words and numbers masked.
pub(super) struct LocalContext {
    /// The source token before the word, together with `after`.
    pub(super) joint: u64,
    /// The pairs of target tokens after the meaning, and the first token of each of its arguments.
    pub(super) after: u64,
    /// The heads of the meaning.
    pub(super) before: u64,
    /// Other meanings nearby, and whether each comes first.
    pub(super) neighbours: SmallVec<[(Unit, bool); 2]>,
}

// What stands in a pattern, besides units.
const EDGE: u64 = 1 << 32;
const NUMBER: u64 = 2 << 32;
const ITSELF: u64 = 3 << 32;
const OTHER_WORD: u64 = 4 << 32;
const VARIABLE: u64 = 5 << 32;

pub(super) fn find_uses(corpus: &Bitext, meanings: &[Option<Meaning>]) -> Vec<Use> {
    let target = &corpus.target;
    let mut is_meaning = vec![false; target.size()];
    meanings.iter().flatten().for_each(|meaning| is_meaning[meaning.symbol as usize] = true);
    let is_number: Vec<bool> =
        target.all_units().map(|unit| target.text(unit).chars().all(char::is_numeric)).collect();
    let observer = Observer { corpus, meanings, is_meaning, is_number };

    // In waves, so that the uses are not held twice.
    const ROWS_PER_JOB: usize = 256;
    const ROWS_PER_WAVE: usize = 16 * ROWS_PER_JOB;
    // Scratch space is as large as the vocabulary, so jobs pass it on.
    let scratch = Mutex::new(Vec::new());
    let words = corpus.source.rows().flatten().filter(|&&it| meanings[it as usize].is_some());
    let mut all = Vec::with_capacity(words.count());
    for first in (0..corpus.len()).step_by(ROWS_PER_WAVE) {
        let starts =
            (first..corpus.len().min(first + ROWS_PER_WAVE)).into_par_iter().step_by(ROWS_PER_JOB);
        let jobs = starts.map(|start| {
            let mut uses = Vec::with_capacity(4 * ROWS_PER_JOB);
            let mut row =
                scratch.lock().ok().and_then(|mut it| it.pop()).unwrap_or_else(|| Row::new(corpus));
            (start..corpus.len())
                .take(ROWS_PER_JOB)
                .for_each(|it| observer.observe(it, &mut row, &mut uses));
            scratch.lock().map(|mut it| it.push(row)).ok();
            uses
        });
        jobs.collect::<Vec<_>>().into_iter().for_each(|mut uses| all.append(&mut uses));
    }
    all
}

struct Observer<'a> {
    corpus: &'a Bitext,
    meanings: &'a [Option<Meaning>],
    is_meaning: Vec<bool>,
    is_number: Vec<bool>,
}

/// A word of the row at hand whose meaning is there too.
struct Variable {
    word: Unit,
    symbol: Unit,
    in_source: SmallVec<[usize; 2]>,
    in_target: SmallVec<[usize; 6]>,
}

/// Scratch space for one row.
struct Row {
    variables: Vec<Variable>,
    /// For each target unit, its index in `variables`.
    variable_of: Vec<Option<u32>>,
    /// For each target unit, the last row that held it.
    last_row: Vec<usize>,
}

impl Row {
    fn new(corpus: &Bitext) -> Self {
        let size = corpus.target.size();
        Self {
            variables: Vec::new(),
            variable_of: vec![None; size],
            last_row: vec![usize::MAX; size],
        }
    }
}

impl Observer<'_> {
    fn observe(&self, index: usize, row: &mut Row, uses: &mut Vec<Use>) {
        let (sentence, meaning) = (self.corpus.source.row(index), self.corpus.target.row(index));
        row.variables
            .drain(..)
            .for_each(|variable| row.variable_of[variable.symbol as usize] = None);
        meaning.iter().for_each(|&unit| row.last_row[unit as usize] = index);
        let Some(template) = self.bind_words(index, sentence, row) else { return };

        let mut outcome = 0;
        for (at, &unit) in meaning.iter().enumerate() {
            let variable = row.variable_of[unit as usize];
            variable.inspect(|&variable| row.variables[variable as usize].in_target.push(at));
            outcome = mix(
                outcome,
                variable.map_or(unit.into(), |variable| VARIABLE + u64::from(variable)),
            );
        }
        let filling = |nth: u64, variable: &Variable| mix(mix(0, nth), variable.word);
        let all_fillings =
            (0..).zip(&row.variables).fold(0, |all, (nth, variable)| all ^ filling(nth, variable));
        for (nth, variable) in (0..).zip(&row.variables) {
            let mut heads = SmallVec::new();
            variable
                .in_target
                .iter()
                .for_each(|&at| push_new(&mut heads, self.head(&meaning[..at])));
            let place = mix(template, nth);
            let next = meaning.get(variable.in_target[0] + 1);
            let takes_arguments = next.is_some_and(|&unit| self.corpus.target.text(unit) == "(");
            uses.push(Use {
                word: variable.word,
                sentence: place,
                frame: mix(place, outcome),
                context: mix(place, all_fillings ^ filling(nth, variable)),
                outcome,
                nth: nth as u32,
                closed_by: (!takes_arguments).then(|| self.mask(next, variable, row)),
                slots: (variable.in_source.len() == 1)
                    .then(|| self.slots(sentence, meaning, variable, &heads, row)),
                heads,
            });
        }
    }

    /// Fills `row.variables`, and hashes the source with them masked. `None` for a row that is no
    /// evidence: a meaning is missing, or two words claim one.
    fn bind_words(&self, index: usize, sentence: &[Unit], row: &mut Row) -> Option<u64> {
        let mut template = 0;
        for (at, &word) in sentence.iter().enumerate() {
            let item = match self.meanings[word as usize] {
                Some(Meaning { symbol, .. }) if row.last_row[symbol as usize] == index => {
                    let nth = *row.variable_of[symbol as usize].get_or_insert_with(|| {
                        row.variables.push(Variable {
                            word,
                            symbol,
                            in_source: SmallVec::new(),
                            in_target: SmallVec::new(),
                        });
                        row.variables.len() as u32 - 1
                    });
                    let variable = Some(&mut row.variables[nth as usize])
                        .filter(|variable| variable.word == word)?;
                    variable.in_source.push(at);
                    VARIABLE + u64::from(nth)
                }
                Some(Meaning { is_reliable: true, .. }) => return None,
                _ => word.into(),
            };
            template = mix(template, item);
        }
        Some(template)
    }

    fn head(&self, before: &[Unit]) -> Head {
        let target = &self.corpus.target;
        let distance =
            governor(before.iter().rev().map(|&unit| (target.text(unit), target.kind(unit))))?;
        let is_head =
            |&unit: &Unit| !self.is_meaning[unit as usize] && !self.is_number[unit as usize];
        let (outside, head) = before.split_at(before.len() - distance);
        // In `on = the(table)`, the key is the table's too.
        let key =
            || outside.iter().rev().nth(1).copied().filter(|&unit| target.place(unit).is_some());
        Some(head[0]).filter(is_head).or_else(key)
    }

    fn mask(&self, unit: Option<&Unit>, variable: &Variable, row: &Row) -> u64 {
        match unit {
            None => EDGE,
            Some(&unit) if unit == variable.symbol => ITSELF,
            Some(&unit) if row.variable_of[unit as usize].is_some() => OTHER_WORD,
            Some(&unit) if self.is_number[unit as usize] => NUMBER,
            Some(&unit) => unit.into(),
        }
    }

    /// If `rest` opens a bracket, where each argument in it starts, but for the first.
    fn argument_starts<'a>(&'a self, rest: &'a [Unit]) -> impl Iterator<Item = usize> + 'a {
        let mut depth = 0;
        let inside = rest.iter().map_while(move |&unit| {
            let text = self.corpus.target.text(unit);
            depth += i32::from(matches!(text, "(" | "[" | "{"))
                - i32::from(matches!(text, ")" | "]" | "}"));
            (depth > 0).then_some(depth == 1 && text == ",")
        });
        (1..).zip(inside).filter(|&(_, is_comma)| is_comma).map(|(start, _)| start)
    }

    fn slots(
        &self,
        sentence: &[Unit],
        meaning: &[Unit],
        variable: &Variable,
        heads: &[Head],
        row: &Row,
    ) -> LocalContext {
        let (mut windows, mut neighbours) = (SmallVec::<[u64; 6]>::new(), SmallVec::new());
        for &at in variable.in_target.iter().take(MOST_MENTIONS) {
            let mask = |offset: usize| self.mask(meaning.get(at + offset), variable, row);
            let arguments = self.argument_starts(&meaning[at + 1..]).map(|start| mask(start + 1));
            push_new(&mut windows, arguments.fold(mix(mix(0, mask(1)), mask(2)), mix));
            for near in
                at.saturating_sub(NEIGHBOUR_REACH)..meaning.len().min(at + NEIGHBOUR_REACH + 1)
            {
                if self.mask(meaning.get(near), variable, row) == OTHER_WORD {
                    push_new(&mut neighbours, (meaning[near], near < at));
                }
            }
        }
        let previous = match variable.in_source[0].checked_sub(1).map(|at| sentence[at]) {
            None => EDGE,
            Some(word) if self.meanings[word as usize].is_some() => OTHER_WORD,
            Some(word) => word.into(),
        };
        let after = windows.into_iter().fold(0, mix);
        LocalContext {
            joint: mix(after, previous),
            after,
            before: heads.iter().flatten().copied().fold(0, mix),
            neighbours,
        }
    }
}

fn push_new<A: smallvec::Array<Item: PartialEq>>(items: &mut SmallVec<A>, item: A::Item) {
    if !items.contains(&item) {
        items.push(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minimal_pair_shares_a_context_and_rows_of_one_shape_a_frame() {
        let rows =
            ["ann saw bob => f(ann, bob)", "cy saw bob => f(cy, bob)", "cy met bob => f(cy, bob)"];
        let uses = Bitext::tiny(&rows).uses();
        let [ann, bob, cy, bob_again, cy_again, _] = &uses[..] else { panic!() };
        assert!(ann.context == cy.context && ann.outcome == cy.outcome);
        assert!(bob.frame == bob_again.frame && bob.context != bob_again.context);
        assert!(ann.frame != bob.frame && cy.frame != cy_again.frame);
    }

    #[test]
    fn a_use_has_the_head_and_the_neighbours_of_its_meaning() {
        let corpus = Bitext::tiny(&["ann bob ohio => f(ann, bob, river(ohio))"]);
        let (uses, unit) = (corpus.uses(), |text| corpus.target.unit(text));
        let heads = Vec::from_iter(uses.iter().map(|it| it.heads[0]));
        assert_eq!(heads, [Some(unit("f")), None, Some(unit("river"))]);
        assert_eq!(uses[1].slots.as_ref().unwrap().neighbours[..], [(unit("ann"), true)]);
    }

    #[test]
    fn a_row_that_lacks_a_meaning_is_no_evidence_and_a_repeated_word_has_no_slots() {
        let uses = Bitext::tiny(&["ann bob => f(ann)", "bob or bob => f(bob)"]).uses();
        assert!(matches!(uses[..], [Use { slots: None, .. }]));
    }
}
