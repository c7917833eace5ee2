//! Checking a spec's expectations.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::counterexample::{Subject, judge_universal};
use super::facts::located;
use super::{Claim, Expectation, abridged};
use crate::lexicon::symmetry::short_cycles;
use crate::lexicon::{Group, Lexicon, Symbol, Words};
use crate::semantics::Procedure;

/// What became of one expectation.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestOutcome {
    /// The expectation's name, or else what it claims.
    pub name: String,
    /// Its line in the spec, from 1.
    pub line: usize,
    /// Whether it is met.
    pub verdict: TestVerdict,
}

/// Whether an expectation is met.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum TestVerdict {
    /// It is.
    Passed,
    /// It is not, and this shows why, in one or more lines.
    Failed(String),
    /// The budget ran out before that was settled.
    Unknown,
    /// No budget would settle it, for this reason: a row is neither valid nor invalid, say.
    Undecided(String),
}

struct Runner<'a> {
    lexicon: &'a Lexicon,
    procedure: Option<&'a Procedure>,
    budget: u64,
    /// It is searched for only if a claim is about it.
    group: OnceCell<Group>,
    words: OnceCell<Words>,
}

pub(crate) fn test(
    lexicon: &Lexicon,
    procedure: Option<&Procedure>,
    expectations: &[Expectation],
    budget: u64,
) -> Vec<TestOutcome> {
    let runner =
        Runner { lexicon, procedure, budget, group: OnceCell::new(), words: OnceCell::new() };
    let outcome = |Expectation { name, line, claim }: &Expectation| TestOutcome {
        name: name.clone().unwrap_or_else(|| claim.describe(lexicon)),
        line: *line,
        verdict: match (runner.judge(claim), runner.group.get().map(Group::confirm)) {
            (TestVerdict::Unknown, Some(Err(fault))) => TestVerdict::Undecided(fault.to_string()),
            (verdict, _) => verdict,
        },
    };
    expectations.iter().map(outcome).collect()
}

impl Runner<'_> {
    fn group(&self) -> &Group {
        self.group.get_or_init(|| Group::within(self.lexicon, self.budget))
    }

    fn judge(&self, claim: &Claim) -> TestVerdict {
        match claim {
            Claim::Order(order) => self.order(order),
            Claim::Homomorphisms(expected) => {
                match self.group().count_homomorphisms(self.lexicon, self.budget) {
                    Some(count) if count.decimal().as_ref() == Some(expected) => {
                        TestVerdict::Passed
                    }
                    Some(count) => {
                        TestVerdict::Failed(format!("there are {count}, not {expected}"))
                    }
                    None => TestVerdict::Unknown,
                }
            }
            Claim::Orbit(symbols) => self.orbit(symbols),
            Claim::Symmetric(symbols) => self.symmetric(symbols),
            Claim::NotSymmetric(symbols) => self.not_symmetric(symbols),
            Claim::Holds(moves) => {
                self.obstacle(moves).map_or(TestVerdict::Passed, TestVerdict::Failed)
            }
            Claim::DoesNotHold(moves) => match self.obstacle(moves) {
                Some(_) => TestVerdict::Passed,
                None => TestVerdict::Failed("the map preserves every relation".to_owned()),
            },
            &Claim::Relation(number, ref assertion) => {
                Subject { lexicon: self.lexicon, number }.judge(assertion, self.budget)
            }
            Claim::ForAll(_, claim) => judge_universal(self.lexicon, claim, self.budget),
            // The reader refuses rows in a spec that has no procedure.
            Claim::Rows(rows) => self.procedure.map_or(TestVerdict::Unknown, |it| rows.judge(it)),
        }
    }

    /// A verdict that rests on there being no more symmetries than were found.
    fn if_complete(&self, verdict: TestVerdict) -> TestVerdict {
        if self.group().is_complete() { verdict } else { TestVerdict::Unknown }
    }

    fn order(&self, expected: &str) -> TestVerdict {
        let (group, order) = (self.group(), self.group().order());
        let found = order.decimal();
        if found.as_deref() == Some(expected) {
            return self.if_complete(TestVerdict::Passed);
        }
        if !group.is_complete() {
            let is_larger =
                found.is_none_or(|found| (found.len(), &*found) > (expected.len(), expected));
            let failure = format!("the order is at least {order}, not {expected}");
            return if is_larger { TestVerdict::Failed(failure) } else { TestVerdict::Unknown };
        }
        let moving = Vec::from_iter(group.orbits().iter().filter(|orbit| orbit.len() > 1));
        let orbits = moving.iter().map(|orbit| {
            format!("{{{}}}", abridged(orbit.iter().map(|&symbol| self.lexicon.name(symbol))))
        });
        TestVerdict::Failed(match moving.is_empty() {
            true => format!("the order is 1, not {expected}: every symbol is fixed"),
            false => format!(
                "the order is {order} ({}), not {expected}\norbits: {}",
                group.structure(),
                abridged(orbits)
            ),
        })
    }

    fn orbit(&self, symbols: &[Symbol]) -> TestVerdict {
        let listed: FxHashSet<&Symbol> = symbols.iter().collect();
        let Some(&first) = symbols.first() else { return TestVerdict::Passed };
        if let Some(&extra) = self.group().orbit(first).iter().find(|other| !listed.contains(other))
        {
            return self.can_become(first, extra);
        }
        self.if_complete(self.symmetric(symbols))
    }

    fn symmetric(&self, symbols: &[Symbol]) -> TestVerdict {
        let is_apart =
            |pair: &&[Symbol]| self.group().orbit(pair[0]).binary_search(&pair[1]).is_err();
        let Some(&[from, to]) = symbols.windows(2).find(is_apart) else {
            return TestVerdict::Passed;
        };
        let (name, other) = (self.lexicon.name(from), self.lexicon.name(to));
        let mut failure = format!("no symmetry takes {name} to {other}");
        failure.extend(
            self.obstacle(&[(from, to), (to, from)])
                .map(|obstacle| format!("\nswapping them fails: {obstacle}")),
        );
        self.if_complete(TestVerdict::Failed(failure))
    }

    fn not_symmetric(&self, symbols: &[Symbol]) -> TestVerdict {
        let mut by_orbit = FxHashMap::default();
        for &symbol in symbols {
            if let Some(earlier) = by_orbit.insert(self.group().orbit(symbol).first(), symbol) {
                return self.can_become(earlier, symbol);
            }
        }
        self.if_complete(TestVerdict::Passed)
    }

    fn can_become(&self, from: Symbol, to: Symbol) -> TestVerdict {
        let lexicon = self.lexicon;
        let mut failure = format!("{} can become {}", lexicon.name(from), lexicon.name(to));
        let witness = self.group().taking(lexicon, from, to);
        failure.extend(witness.map(|map| format!(", by {}", short_cycles(lexicon, &map))));
        TestVerdict::Failed(failure)
    }

    /// Why the map is no homomorphism, if it is none.
    fn obstacle(&self, moves: &[(Symbol, Symbol)]) -> Option<String> {
        let violation = self.lexicon.check(&self.with_meanings(moves)).err()?;
        Some(located(self.lexicon, &violation))
    }

    /// Meanings that the map does not name follow their words, in order. Without that, a map that is
    /// expected not to hold would pass merely because its author left them out.
    fn with_meanings(&self, moves: &[(Symbol, Symbol)]) -> Vec<(Symbol, Symbol)> {
        let mut named: FxHashSet<Symbol> = moves.iter().map(|&(from, _)| from).collect();
        let (mut whole, words) =
            (moves.to_vec(), self.words.get_or_init(|| Words::of(self.lexicon)));
        for &(from, to) in moves {
            let (meanings, images) = (words.meanings(from), words.meanings(to));
            // A meaning that both words have can stay.
            let [old, new] = [meanings, images].map(FxHashSet::from_iter);
            let leaving = meanings.iter().filter(|meaning| !new.contains(meaning));
            let arriving = images.iter().filter(|image| !old.contains(image));
            if meanings.len() == images.len() {
                whole.extend(
                    leaving
                        .copied()
                        .zip(arriving.copied())
                        .filter(|&(meaning, _)| named.insert(meaning)),
                );
            }
        }
        whole
    }
}
