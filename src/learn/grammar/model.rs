//! A typed grammar: rules, and what may fill each of their slots.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::derivations;
use super::forest::{Constraints, Parses};
use super::pairs::Pairs;
use super::pattern::{Pattern, Token};
use super::rules::UntypedRules;
use super::ruleset::{Filler, Rules, START, Slot};
use super::words::{Meanings, Templates};
use super::{backoff, classes, rules, slots, splitting};
use crate::learn::thresholds::grammar::{
    COMMON, DISPUTED, HOPELESS, LEAST_ROWS, LITERAL_USES, OUTVOTED, PLENTIFUL, WIDENING_STEPS,
};

/// The rows that use a filler in a slot, shortest first. There are none if it was inferred.
pub(super) type Uses = IndexMap<Filler, Vec<usize>, FxBuildHasher>;

pub(super) struct Model<'a> {
    pub(super) meanings: Meanings,
    pub(super) rules: Rules,
    pub(super) slots: Vec<Uses>,
    pub(super) rows: Vec<&'a Pattern>,
}

impl<'a> Model<'a> {
    /// Each of its `rows` has a derivation.
    pub(super) fn fit(pairs: &Pairs, mut rows: Vec<&'a Pattern>) -> Self {
        rows.retain(|row| !row.source.is_empty() && !row.target.is_empty() && !row.is_long());
        rows.sort_by_key(|row| row.source.len());
        let mut meanings = Meanings::learn(pairs, &rows);
        if rows.len() / COMMON > LEAST_ROWS {
            let (templates, least_rows) = (meanings.templates(&rows), rows.len() / COMMON);
            let found =
                rules::learn(undisputed(meanings.usable(&templates)), &pairs.roles, least_rows);
            rows = Self::observe(pairs, found, &templates, meanings.clone(), rows)
                .uncontradicted_rows();
        }
        let learn = |meanings: &Meanings, rows: &[&'a Pattern]| {
            let templates = meanings.templates(rows);
            let found = rules::learn(meanings.usable(&templates), &pairs.roles, LEAST_ROWS);
            let mut model =
                Self::observe(pairs, found, &templates, meanings.clone(), rows.to_vec());
            let (wrong, literals) = (model.outvoted_rows(), model.literal_words());
            model.forget(&wrong);
            (model, wrong, literals)
        };
        let (mut model, wrong, literals) = learn(&meanings, &rows);
        let is_hopeless = total(&model.slots[START]) * HOPELESS < rows.len();
        if !(wrong.is_empty() && literals.is_empty() || is_hopeless) {
            literals.into_iter().for_each(|word| meanings.forget(word));
            let right = rows.into_iter().enumerate().filter(|(at, _)| !wrong.contains(at));
            model = learn(&meanings, &Vec::from_iter(right.map(|(_, row)| row))).0;
        }
        model.forget_single_uses();
        classes::merge(&mut model);
        slots::widen(&mut model, &pairs.roles);
        backoff::guess(&mut model);
        model
    }

    /// The grammar that allows in each slot just what the rows have there.
    pub(super) fn observe(
        pairs: &Pairs,
        found: UntypedRules,
        templates: &Templates,
        meanings: Meanings,
        rows: Vec<&'a Pattern>,
    ) -> Self {
        let rules = Rules::new(found.rules);
        let mut nodes =
            derivations::choose(&rules, found.constituents, templates, &rows, pairs.roles.len());
        let rules = splitting::split(rules.patterns, &mut nodes);
        let mut slots = vec![Uses::default(); rules.slot_count()];
        for node in &nodes {
            slots[node.slot(&nodes, &rules)].entry(node.filler).or_default().push(node.row);
        }
        Self { meanings, rules, slots, rows }
    }

    /// The frequent words that have each of their slots to themselves. They are literals after all.
    fn literal_words(&self) -> Vec<Token> {
        let mut counts = BTreeMap::<Token, Option<usize>>::new();
        for uses in &self.slots {
            for (filler, rows) in uses {
                if let Filler::Word(word) = *filler {
                    let count = counts.entry(word).or_insert(Some(0));
                    *count = count.filter(|_| uses.len() == 1).map(|count| count + rows.len());
                }
            }
        }
        counts
            .into_iter()
            .filter(|(_, count)| *count >= Some(LITERAL_USES))
            .map(|it| it.0)
            .collect()
    }

    /// All but the rows whose source it parses to other meanings only.
    fn uncontradicted_rows(self) -> Vec<&'a Pattern> {
        let mut is_derived = vec![false; self.rows.len()];
        self.slots[START].values().flatten().for_each(|&row| is_derived[row] = true);
        let rows = self.rows.iter().zip(is_derived);
        rows.filter(|(row, is_derived)| *is_derived || self.readings(row) != Some((false, true)))
            .map(|it| *it.0)
            .collect()
    }

    /// The rows whose source has a far likelier meaning than their target.
    ///
    /// A filler that only wrong rows have in a slot shows in the first of them, so most rows need
    /// not be parsed.
    fn outvoted_rows(&self) -> FxHashSet<usize> {
        let totals: Vec<f64> = self.slots.iter().map(|uses| total(uses) as f64).collect();
        let is_outvoted = |row: &Pattern| {
            let Some(parses) = Parses::parse(&self.rules, self, &row.source) else { return false };
            let weight = |slot: Slot, item: usize| {
                self.slots[slot][&parses.items[item].filler].len() as f64 / totals[slot]
            };
            let best = parses.best(&self.rules, weight);
            let most = |is_own: bool| {
                let roots =
                    parses.roots.iter().filter(|&&it| (parses.meaning(it) == row.target) == is_own);
                roots.map(|&it| weight(START, it) * best[it].0).fold(0.0, f64::max)
            };
            most(false) > OUTVOTED * most(true)
        };
        let mut verdicts = vec![None; self.rows.len()];
        let mut judge =
            |row: usize| *verdicts[row].get_or_insert_with(|| is_outvoted(self.rows[row]));
        let mut wrong = FxHashSet::default();
        for rows in self.slots.iter().flat_map(Uses::values) {
            let (mut bad, mut good) = (0, 0);
            for &row in rows {
                *(if judge(row) { &mut bad } else { &mut good }) += 1;
                wrong.extend(judge(row).then_some(row));
                if good > bad + 1 {
                    break;
                }
            }
        }
        wrong
    }

    fn forget(&mut self, rows: &FxHashSet<usize>) {
        for uses in &mut self.slots {
            uses.values_mut().for_each(|users| users.retain(|row| !rows.contains(row)));
            uses.retain(|_, users| !users.is_empty());
        }
    }

    /// Forgets the rows that need a rule of their own.
    fn forget_single_uses(&mut self) {
        loop {
            let mut users = vec![Vec::new(); self.rules.patterns.len()];
            for (filler, rows) in self.slots.iter().flatten() {
                if let Filler::Rule(rule) = *filler {
                    users[rule as usize].extend(rows.first().into_iter().chain(rows.last()));
                }
            }
            let single =
                |rows: &Vec<usize>| rows.first().copied().filter(|a| rows.iter().all(|b| a == b));
            let rows: FxHashSet<usize> = users.iter().filter_map(single).collect();
            if rows.is_empty() {
                return;
            }
            self.forget(&rows);
        }
    }

    /// Takes out the rules that fail a test, which also gets their rows, and all that need those rules.
    pub(super) fn retain_rules(&mut self, passes: impl Fn(&Self, u32, &[usize]) -> bool) {
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            for rule in 0..self.rules.patterns.len() as u32 {
                let users =
                    Vec::from_iter(self.slots.iter().filter_map(|it| it.get(&Filler::Rule(rule))));
                let (rows, own) = (
                    Vec::from_iter(users.iter().copied().flatten().copied()),
                    self.rules.slots(rule),
                );
                let is_whole =
                    !users.is_empty() && own.clone().all(|it| !self.slots[it].is_empty());
                if !(is_whole && passes(self, rule, &rows)) {
                    has_shrunk |=
                        !users.is_empty() || own.clone().any(|it| !self.slots[it].is_empty());
                    self.slots
                        .iter_mut()
                        .for_each(|uses| _ = uses.shift_remove(&Filler::Rule(rule)));
                    self.slots[own].fill(Uses::default());
                }
            }
        }
    }

    /// Whether the row's target is derived, and whether another is. `None` if the steps run out.
    pub(super) fn readings(&self, row: &Pattern) -> Option<(bool, bool)> {
        let parses = Parses::parse(&self.rules, self, &row.source)?;
        let own = parses.roots.iter().filter(|&&root| parses.meaning(root) == row.target).count();
        Some((own > 0, own < parses.roots.len()))
    }

    /// Allows more fillers, unless that gives one of these rows a second meaning.
    pub(super) fn allow_unless_refuted(&mut self, more: &[(Slot, Filler)], rows: &[usize]) -> bool {
        if self.rules.spent.get() > WIDENING_STEPS {
            return false;
        }
        let sizes: Vec<usize> = self.slots.iter().map(Uses::len).collect();
        let mut rest = rows.iter();
        let is_clear =
            |model: &Self, row: usize| model.readings(model.rows[row]) == Some((true, false));
        // A row that had two meanings before refutes nothing.
        loop {
            more.iter().for_each(|&(slot, filler)| self.allow(slot, filler));
            let Some(&row) = rest.find(|&&row| !is_clear(self, row)) else { return true };
            self.slots.iter_mut().zip(&sizes).for_each(|(uses, &size)| uses.truncate(size));
            if is_clear(self, row) {
                return false;
            }
        }
    }

    pub(super) fn allow(&mut self, slot: Slot, filler: Filler) {
        self.slots[slot].entry(filler).or_default();
    }

    pub(super) fn takes_phrases(&self, rule: u32, nth: usize) -> bool {
        let uses = &self.slots[self.rules.slots(rule).start + nth];
        uses.keys().any(|filler| matches!(filler, Filler::Rule(_)))
    }

    /// The rows that the grammar was read from.
    pub(super) fn derived_rows(&self) -> impl Iterator<Item = &'a Pattern> {
        self.slots[START].values().flatten().map(|&row| self.rows[row])
    }
}

/// Without the templates that wrong rows tend to make: those whose source mostly has another target,
/// and those of one row, if the data is so plentiful that few rows have a template of their own.
fn undisputed(mut templates: Vec<(Pattern, usize)>) -> Vec<(Pattern, usize)> {
    let mut most = FxHashMap::<Vec<Token>, usize>::default();
    for (template, rows) in &templates {
        most.entry(template.source.clone()).and_modify(|it| *it = *rows.max(it)).or_insert(*rows);
    }
    let alone = templates.iter().filter(|(_, rows)| *rows == 1).count();
    let is_plentiful = alone * PLENTIFUL < templates.iter().map(|(_, rows)| rows).sum();
    templates
        .retain(|(it, rows)| rows * DISPUTED > most[&it.source] && (*rows > 1 || !is_plentiful));
    templates
}

pub(super) fn total(uses: &Uses) -> usize {
    uses.values().map(Vec::len).sum()
}

impl Constraints for Model<'_> {
    fn meaning(&self, word: Token) -> Option<Token> {
        self.meanings.of(word)
    }

    fn fits(&self, slot: Slot, filler: Filler) -> bool {
        self.slots[slot].contains_key(&filler)
    }

    fn may_mean(&self, _: &[Token]) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_outvoted_by_a_far_likelier_meaning_of_its_source() {
        let outvoted = |right_rows: usize| {
            let mut rows = vec!["a twice => A A"; right_rows];
            rows.push("a twice => A");
            let pairs = Pairs::tiny(&rows);
            Vec::from_iter(pairs.observed(&["$0 twice => $0 $0", "$0 twice => $0"]).outvoted_rows())
        };
        assert_eq!([outvoted(12), outvoted(4)], [vec![12], vec![]]);
    }

    #[test]
    fn a_rule_that_one_row_needs_is_forgotten() {
        let pairs = Pairs::tiny(&["a twice => A A", "b twice => B B", "a thrice => A A A"]);
        let mut model = pairs.observed(&["$0 twice => $0 $0", "$0 thrice => $0 $0 $0"]);
        model.forget_single_uses();
        assert_eq!(Vec::from_iter(model.derived_rows()), pairs.rows()[..2]);
    }

    #[test]
    fn a_filler_that_gives_a_row_a_second_meaning_is_refused() {
        let pairs = Pairs::tiny(&["go a => A", "go b => B B", "c => C"]);
        let mut model = pairs.observed(&["go $0 => $0", "go $0 => $0 $0"]);
        let slot = model.rules.slots(0).start;
        let mut allow =
            |word| model.allow_unless_refuted(&[(slot, Filler::Word(pairs.token(word)))], &[0, 1]);
        assert_eq!([allow("b"), allow("c")], [false, true]);
        assert!(pairs.is_derived(&model, "go b => B B") && pairs.is_derived(&model, "go c => C"));
    }
}
