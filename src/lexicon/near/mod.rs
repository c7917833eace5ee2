//! Near symmetries: the swaps of two symbols that break only a few facts.
//!
//! A *context* of a symbol is one of its facts with holes in its place. If two symbols are in no
//! fact together, their swap breaks one fact for each context that only one of them has. So
//! `search`, which is the place to start, is a similarity join on sets of `contexts`, and a
//! `ranking` keeps the best of what it finds. Unless the budget runs out, the counts are exact,
//! however few swaps are listed.

mod contexts;
mod ranking;
mod search;

use std::fmt;

use indicatif::HumanCount;
use serde::Serialize;
use smallvec::SmallVec;

use super::{Fact, Group, Lexicon, Structure, Symbol};
use crate::wording::counted;

/// What [`Lexicon::near_swaps`] looks for.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NearOptions {
    /// The most facts that a swap may break.
    pub most_broken: usize,
    /// The most swaps to list. All are counted.
    pub most_listed: usize,
    /// The steps that the search may take.
    pub budget: u64,
}

impl Default for NearOptions {
    fn default() -> Self {
        Self { most_broken: 1, most_listed: 100_000, budget: Group::DEFAULT_BUDGET }
    }
}

/// The swaps that are nearly symmetries of a lexicon.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NearSwaps {
    /// Those that break fewest facts come first, and among them those that keep most.
    pub listed: Vec<NearSwap>,
    /// How many swaps break no fact, how many break one, and so on.
    pub counts: Vec<u64>,
    /// If not, the budget ran out, and there may be more.
    pub is_complete: bool,
}

/// A swap of two symbols that leaves all others in place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct NearSwap {
    /// In the order of their declaration.
    pub symbols: [Symbol; 2],
    /// The number of facts whose image is no fact.
    pub broken: usize,
    /// The number of the two symbols' other facts.
    pub kept: usize,
}

/// A fact that a swap sends to no fact.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BrokenFact<'a> {
    /// The name of the relation, or of the type.
    pub relation: &'a str,
    /// The members' names.
    pub tuple: Vec<&'a str>,
    /// The tuple that the relation lacks.
    pub image: Vec<&'a str>,
    /// The file that states the fact.
    pub file: Option<&'a str>,
    /// Its line there, from 1.
    pub line: Option<usize>,
}

impl Lexicon {
    /// The swaps of two symbols that break at least one fact, and at most a few. The counts are exact.
    ///
    /// ```
    /// use lexsym::{Lexicon, NearOptions};
    ///
    /// let pets = Lexicon::parse("cat,isa,pet\ndog,isa,pet\ncat,has,fur", "pets.csv")?;
    /// let best = pets.near_swaps(&NearOptions::default()).listed[0];
    /// assert_eq!(best.symbols.map(|symbol| pets.name(symbol)), ["cat", "dog"]);
    /// assert_eq!(best.broken_facts(&pets)[0].image, ["dog", "fur"]);
    /// # Ok::<(), lexsym::Error>(())
    /// ```
    pub fn near_swaps(&self, options: &NearOptions) -> NearSwaps {
        search::search(&self.structure, options)
    }
}

impl NearSwap {
    /// The facts whose image is no fact.
    ///
    /// # Panics
    ///
    /// It may, on another lexicon than the swap's.
    pub fn broken_facts<'a>(&self, lexicon: &'a Lexicon) -> Vec<BrokenFact<'a>> {
        let structure = lexicon.structure();
        let names = |tuple: &[Symbol]| tuple.iter().map(|&symbol| lexicon.name(symbol)).collect();
        let describe = |fact: Fact| {
            let place = lexicon.location_of(fact.relation, structure.tuple(fact));
            BrokenFact {
                relation: &structure.relation(fact).name,
                tuple: names(structure.tuple(fact)),
                image: names(&image(structure, fact, self.symbols)),
                file: place.map(|(file, _)| file),
                line: place.map(|(_, line)| line),
            }
        };
        self.facts(structure).filter(|&(_, is_broken)| is_broken).map(|it| describe(it.0)).collect()
    }

    /// Each fact of either symbol once, and whether the swap breaks it.
    pub(crate) fn facts(self, structure: &Structure) -> impl Iterator<Item = (Fact, bool)> {
        let [a, b] = self.symbols;
        let of_b_alone =
            structure.facts_of(b).iter().filter(move |&&it| !structure.tuple(it).contains(&a));
        let facts = structure.facts_of(a).iter().chain(of_b_alone);
        facts.map(move |&fact| (fact, breaks(structure, fact, self.symbols)))
    }
}

fn image(structure: &Structure, fact: Fact, [a, b]: [Symbol; 2]) -> SmallVec<[Symbol; 4]> {
    let swapped = |&symbol: &Symbol| match symbol {
        _ if symbol == a => b,
        _ if symbol == b => a,
        _ => symbol,
    };
    structure.tuple(fact).iter().map(swapped).collect()
}

fn breaks(structure: &Structure, fact: Fact, swap: [Symbol; 2]) -> bool {
    !structure.holds(fact.relation, &image(structure, fact, swap))
}

impl NearSwaps {
    /// The number of swaps that break at least one fact, listed or not.
    pub fn count(&self) -> u64 {
        self.counts.iter().skip(1).sum()
    }

    /// The counts, and the listed swaps with their broken facts.
    pub fn to_text(&self, lexicon: &Lexicon) -> String {
        let mut lines = vec![self.summary()];
        for swap in &self.listed {
            let [a, b] = swap.symbols.map(|symbol| lexicon.name(symbol));
            let (broken, kept) = (counted(swap.broken, "fact"), HumanCount(swap.kept as u64));
            lines.push(format!("  {a} <-> {b} breaks {broken} and keeps {kept}"));
            lines.extend(swap.broken_facts(lexicon).iter().map(|fact| format!("    {fact}")));
        }
        lines.join("\n")
    }

    /// `swaps: 2 exact, 14 that break 1 fact, 12 that break 2 facts`.
    pub(crate) fn summary(&self) -> String {
        let mut parts = vec![format!("{} exact", HumanCount(self.counts[0]))];
        for (broken, &count) in self.counts.iter().enumerate().skip(1).filter(|(_, n)| **n > 0) {
            let verb = if count == 1 { "breaks" } else { "break" };
            parts.push(format!("{} that {verb} {}", HumanCount(count), counted(broken, "fact")));
        }
        if self.count() == 0 {
            parts.push(format!(
                "no other that breaks at most {}",
                counted(self.counts.len() - 1, "fact")
            ));
        }
        format!("swaps{}: {}", if self.is_complete { "" } else { " so far" }, parts.join(", "))
    }
}

/// `pets.tsv:3: has(cat, fur), but not has(dog, fur)`.
impl fmt::Display for BrokenFact<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { relation, tuple, image, file, line } = self;
        if let Some((file, line)) = file.zip(*line) {
            write!(f, "{file}:{line}: ")?;
        }
        write!(f, "{relation}({}), but not {relation}({})", tuple.join(", "), image.join(", "))
    }
}
