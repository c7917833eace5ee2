//! The fewest facts that refute an assertion.

use super::assertion::{Assertion, Property};
use super::cycle::shortest_cycle;
use super::facts::spelled;
use super::{NamedFact, TestVerdict};
use crate::lexicon::spec::condition::{Counterexample, Objection, Universal};
use crate::lexicon::{Lexicon, Relation, Symbol};
use crate::wording::counted;

/// The most facts that a failure lists.
const SHOWN: usize = 12;

/// A relation that something is asserted of. Its tuples are sorted, and none is repeated.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) lexicon: &'a Lexicon,
    pub(super) number: u32,
}

impl<'a> Subject<'a> {
    pub(super) fn judge(self, assertion: &Assertion, budget: u64) -> TestVerdict {
        let failure = match assertion {
            Assertion::Has(tuples) => self.missing(tuples),
            Assertion::Lacks(tuples) => {
                let present = Vec::from_iter(tuples.iter().filter(|tuple| self.holds(tuple)));
                let lines = present.iter().map(|tuple| format!("{} holds", self.fact(tuple)));
                (!present.is_empty()).then(|| listed(lines))
            }
            Assertion::Count(range) => {
                let count = self.relation().tuples().len();
                let name = &self.relation().name;
                (!range.contains(&count)).then(|| format!("{name} has {}", counted(count, "fact")))
            }
            Assertion::Is(Property::Functional) => self.two_values(),
            Assertion::Is(Property::Symmetric) => self.without_converse(self),
            Assertion::Is(Property::Transitive) => self.missing_shortcut(),
            Assertion::Is(Property::Acyclic) => self.cycle(budget),
            &Assertion::InverseOf(number) => {
                let other = Self { number, ..self };
                self.without_converse(other).or_else(|| other.without_converse(self))
            }
        };
        failure.map_or(TestVerdict::Passed, TestVerdict::Failed)
    }

    fn relation(self) -> &'a Relation {
        &self.lexicon.structure().relations()[self.number as usize]
    }

    fn holds(self, tuple: &[Symbol]) -> bool {
        self.lexicon.structure().holds(self.number, tuple)
    }

    fn fact(self, tuple: &[Symbol]) -> NamedFact {
        NamedFact::of(self.lexicon, self.number, tuple)
    }

    fn absent(self, tuple: &[Symbol]) -> String {
        spelled(self.lexicon, self.number, tuple)
    }

    fn pairs(self) -> &'a [[Symbol; 2]] {
        self.relation().members.as_chunks().0
    }

    /// Each with a fact that differs in its last member alone, which may be what replaced it.
    fn missing(self, tuples: &[Vec<Symbol>]) -> Option<String> {
        let structure = self.lexicon.structure();
        let missing = Vec::from_iter(tuples.iter().filter(|tuple| !self.holds(tuple)));
        let line = |tuple: &&Vec<Symbol>| {
            let start = &tuple[..tuple.len() - 1];
            let facts = start.first().map(|&first| structure.facts_in(self.number, first));
            let mut others = facts.into_iter().flatten().map(|&fact| structure.tuple(fact));
            let near = others.find(|other| other.starts_with(start));
            let instead = near.map(|other| format!(", but {} does", self.fact(other)));
            format!("{} does not hold{}", self.absent(tuple), instead.unwrap_or_default())
        };
        (!missing.is_empty()).then(|| listed(missing.iter().map(line)))
    }

    fn two_values(self) -> Option<String> {
        let tuples = Vec::from_iter(self.relation().tuples());
        let last = self.relation().arity - 1;
        let mut clashes = tuples.chunk_by(|a, b| a[..last] == b[..last]).filter(|it| it.len() > 1);
        let clash = clashes.next()?;
        let [first, second] = [clash[0], clash[1]].map(|tuple| self.fact(tuple));
        Some(format!("{first} holds,\nand so does {second}{}", more_like_it(clashes.count())))
    }

    /// A pair of this relation whose converse the other lacks.
    fn without_converse(self, other: Self) -> Option<String> {
        let mut alone = self.pairs().iter().filter(|&&[a, b]| !other.holds(&[b, a]));
        let &[a, b] = alone.next()?;
        let (fact, converse) = (self.fact(&[a, b]), other.absent(&[b, a]));
        Some(format!("{fact} holds, but {converse} does not{}", more_like_it(alone.count())))
    }

    /// Pairs `(a, b)` and `(b, c)` without `(a, c)`. Every step before that closes a triangle, so
    /// m pairs take at most about m^1.5 steps.
    fn missing_shortcut(self) -> Option<String> {
        let mut pairs_from: Vec<&[[Symbol; 2]]> = vec![&[]; self.lexicon.len()];
        let runs = || self.pairs().chunk_by(|a, b| a[0] == b[0]);
        runs().for_each(|run| pairs_from[run[0][0].index()] = run);
        let mut reached_from = vec![None; self.lexicon.len()];
        let [a, b, c] = runs().find_map(|run| {
            run.iter().for_each(|&[a, b]| reached_from[b.index()] = Some(a));
            run.iter().find_map(|&[a, b]| {
                let mut onward = pairs_from[b.index()].iter();
                onward.find(|[_, c]| reached_from[c.index()] != Some(a)).map(|&[_, c]| [a, b, c])
            })
        })?;
        let (first, second) = (self.fact(&[a, b]), self.fact(&[b, c]));
        Some(format!(
            "{first} holds,\nand so does {second},\nbut {} does not",
            self.absent(&[a, c])
        ))
    }

    fn cycle(self, budget: u64) -> Option<String> {
        let cycle = shortest_cycle(self.lexicon.len(), self.pairs(), budget)?;
        let symbols = &cycle.symbols;
        let step = |at: usize| self.fact(&[symbols[at], symbols[(at + 1) % symbols.len()]]);
        let doubt = if cycle.is_shortest { "" } else { "\nthe budget ran out: one may be shorter" };
        let facts = listed((0..symbols.len()).map(step));
        Some(format!("there is a cycle of {}:\n{facts}{doubt}", counted(symbols.len(), "fact")))
    }
}

pub(super) fn judge_universal(lexicon: &Lexicon, claim: &Universal, budget: u64) -> TestVerdict {
    match claim.check(lexicon, budget) {
        Ok(()) => TestVerdict::Passed,
        Err(Objection::OutOfSteps) => TestVerdict::Unknown,
        Err(Objection::Undefined(why)) => TestVerdict::Undecided(why),
        Err(Objection::NoCase) => TestVerdict::Undecided(
            "`for_all` is true in no case, so nothing was tested\n\
            if there should be none, put what must be false under `not` in `then`"
                .to_owned(),
        ),
        Err(Objection::Counterexample(Counterexample { case, facts, missing })) => {
            let mut lines = indexmap::IndexSet::new();
            lines.extend((!case.is_empty()).then(|| format!("it is false when {case}")));
            let facts = facts.iter().map(|(number, tuple)| NamedFact::of(lexicon, *number, tuple));
            lines.extend(facts.map(|fact| format!("{fact} holds")));
            lines.extend(missing.iter().map(|fact| format!("{fact} does not hold")));
            lines.extend(lines.is_empty().then(|| "it is false".to_owned()));
            TestVerdict::Failed(Vec::from_iter(lines).join("\n"))
        }
    }
}

fn listed(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
    let more = items.len().saturating_sub(SHOWN);
    let mut lines = Vec::from_iter(items.take(SHOWN).map(|item| item.to_string()));
    lines.extend((more > 0).then(|| format!("and {}", counted(more, "other"))));
    lines.join("\n")
}

pub(super) fn more_like_it(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!("\nand {} like it", counted(count, "other case")),
    }
}
