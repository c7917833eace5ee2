//! Numbers and dates keep their order, since one may be a minimum and the other a maximum.

use std::cmp::Ordering;

use super::Guard;
use crate::data::kinds::Refusal;
use crate::data::tree::{AND, Syntax, placed_values};
use crate::data::{Edit, Example, Examples};
use crate::lexicon::Lexicon;

#[derive(Debug)]
struct Order {
    /// The position of the tree.
    at: usize,
    syntax: Syntax,
}

pub(super) fn learn(examples: &Examples, lexicon: &Lexicon) -> Option<Box<dyn Guard>> {
    let mut syntaxes = examples.fields().iter().map(|field| lexicon.syntax_of(field)).enumerate();
    let (at, syntax) =
        syntaxes.find_map(|(at, syntax)| Some((at, syntax.filter(|it| it.names_places())?)))?;
    Some(Box::new(Order { at, syntax }))
}

fn is_ordered(value: &str) -> bool {
    value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
}

/// The runs of digits in a number, a date or a time, which sort as it does.
fn magnitude(value: &str) -> Vec<f64> {
    let parts = || {
        value.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
    };
    value.parse().map_or_else(|_| parts(), |number| vec![number])
}

impl Guard for Order {
    fn check(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        new: Example<'_>,
    ) -> Result<(), Refusal> {
        if !edits.iter().any(|edit| is_ordered(&edit.new)) {
            return Ok(());
        }
        let [old, new] = [parent, new].map(|row| self.syntax.parts(row.text(self.at)));
        let mut values = Vec::new();
        for ((places, old), (_, new)) in
            placed_values(&old).zip(placed_values(&new)).filter(|it| is_ordered(&it.0.1.text))
        {
            // SQL bounds one column twice. Elsewhere the two ends have different keys.
            let places = if self.syntax == Syntax::Sql { places } else { "" };
            let (old, new) = (magnitude(&old.text), magnitude(&new.text));
            values.extend(
                places.split(AND).map(|place| ((place, old.len() > 1), old.clone(), new.clone())),
            );
        }
        values.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.partial_cmp(&b.1).unwrap_or(Ordering::Equal)));
        let is_reversed = |pair: &[(_, Vec<f64>, Vec<f64>)]| {
            pair[0].0 == pair[1].0 && pair[0].1 < pair[1].1 && pair[0].2 >= pair[1].2
        };
        if values.windows(2).any(is_reversed) {
            Err("two numbers that would change their order")
        } else {
            Ok(())
        }
    }
}
