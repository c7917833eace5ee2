//! A group, as a few lines.

use super::{Count, Group, cycles};
use crate::wording::{counted, some_of};
use crate::{Hom, Lexicon, Symbol};

impl Group {
    /// The symbols that no symmetry moves.
    pub fn fixed(&self) -> impl Iterator<Item = Symbol> {
        self.orbits().iter().filter(|orbit| orbit.len() == 1).map(|orbit| orbit[0])
    }

    /// The order, structure, orbits and generators, abridged, with the count of homomorphisms.
    pub fn to_text(&self, lexicon: &Lexicon, homomorphisms: Option<&Count>) -> String {
        const SHOWN: usize = 12;
        const MOST_LETTERS: usize = 200;
        let names = |symbols: &[Symbol]| {
            some_of(symbols.iter().map(|&symbol| lexicon.name(symbol)), 2 * SHOWN)
        };
        let section = |title: &str, count: usize, lines: &mut dyn Iterator<Item = String>| {
            let more = count
                .checked_sub(SHOWN)
                .filter(|&more| more > 0)
                .map(|more| format!("and {more} more; --json lists all"));
            lines
                .take(SHOWN)
                .chain(more)
                .fold(counted(count, title), |text, line| format!("{text}\n  {line}"))
        };
        let abridged = |generator: &Hom| match cycles(lexicon, generator) {
            text if text.chars().count() <= MOST_LETTERS => text,
            text => format!(
                "{} … (moves {})",
                String::from_iter(text.chars().take(MOST_LETTERS)),
                counted(generator.moves().len(), "symbol")
            ),
        };
        let (moving, fixed): (Vec<_>, Vec<_>) = (
            self.orbits().iter().filter(|orbit| orbit.len() > 1).collect(),
            self.fixed().collect(),
        );
        let (at_least, so_far) =
            if self.is_complete() { ("", "") } else { ("at least ", " so far") };
        [
            format!("order: {at_least}{}", self.order()),
            format!("structure{so_far}: {}", self.structure()),
            format!(
                "homomorphisms: {}",
                homomorphisms.map_or("unknown (too hard to count)".to_owned(), Count::to_string)
            ),
            format!(
                "fixed{so_far}: {}",
                if fixed.is_empty() { "none".to_owned() } else { names(&fixed) }
            ),
            section("moving orbit", moving.len(), &mut moving.iter().map(|orbit| names(orbit))),
            section(
                "generator",
                self.generators().len(),
                &mut self.generators().iter().map(abridged),
            ),
        ]
        .join("\n")
    }
}
