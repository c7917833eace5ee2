//! A value that decides which numbers a call has keeps to those: a circle has no width.

use rustc_hash::FxHashSet;

use super::Change;
use crate::data::chat::{Argument, Call};
use crate::data::kinds::Refusal;
use crate::data::{fingerprint, mix};

/// The hashes of a tool's key with a value, alone and with the numbers that it was seen beside.
#[derive(Debug, Default)]
pub(super) struct Variants(FxHashSet<u64>);

fn value_in(call: &Call, argument: &Argument) -> u64 {
    fingerprint([&*call.name, argument.key(), &argument.value].into_iter())
}

/// A hash of the keys of the call's numbers, if it has any.
fn numbers_of(call: &Call) -> Option<u64> {
    let numbers = call.arguments.iter().filter(|it| !it.is_string && it.number().is_some());
    numbers.map(|it| fingerprint([it.key()].into_iter())).reduce(u64::wrapping_add)
}

impl Variants {
    pub(super) fn observe(&mut self, call: &Call) {
        let Some(numbers) = numbers_of(call) else { return };
        for value in call.arguments.iter().filter(|it| it.is_string).map(|it| value_in(call, it)) {
            self.0.extend([value, mix(value, numbers)]);
        }
    }

    pub(super) fn check(&self, change: &Change<'_>) -> Result<(), Refusal> {
        let value = value_in(change.call, change.new);
        // A name chooses no variant of a tool, and is often seen with few of its options.
        let is_known = change.new.value.starts_with(char::is_lowercase) && self.0.contains(&value);
        match numbers_of(change.call).filter(|_| is_known) {
            Some(numbers) if !self.0.contains(&mix(value, numbers)) => {
                Err("a value that was seen only with other arguments")
            }
            _ => Ok(()),
        }
    }
}
