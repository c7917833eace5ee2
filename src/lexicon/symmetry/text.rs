//! A group, as a few lines.

use super::{Count, Group, short_cycles};
use crate::lexicon::{Lexicon, Symbol};
use crate::wording::{counted, some_of};

impl Group {
    /// The order, structure, orbits and generators, abridged, with the count of homomorphisms.
    pub fn to_text(&self, lexicon: &Lexicon, homomorphisms: Option<&Count>) -> String {
        const SHOWN: usize = 12;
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
                &mut self.generators().iter().map(|generator| short_cycles(lexicon, generator)),
            ),
        ]
        .join("\n")
    }
}
