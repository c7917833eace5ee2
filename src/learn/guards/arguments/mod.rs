//! The guard for the arguments of tool calls.
//!
//! Start at `Arguments::check`, which makes a `Change` of each argument that differs. The new value must
//! be within its `schema`, the user's `wording` must still give it, it must keep to its `units`, and
//! neither its `siblings` nor the `variants` of its tool may depend on it.
//!
//! These rules know no facts, and those about keys, articles, number words and times know only
//! English. Two values that some call has together are always allowed together.

mod schema;
mod siblings;
mod units;
mod variants;
mod wording;

use std::ops::Range;

use super::Guard;
use crate::data::chat::{Argument, Call, Tool, Toolbox};
use crate::data::kinds::Refusal;
use crate::data::{Edit, Example, Examples, Shifts, TARGET, composed, edits_in};
use crate::lexicon::Lexicon;
use siblings::Siblings;
use units::Units;
use variants::Variants;

/// Each is checked against the whole row, so more would make a long row's work quadratic.
const MOST_CHANGES: usize = 64;

#[derive(Debug)]
struct Arguments {
    target: usize,
    toolbox: Toolbox,
    /// Only for a paired lexicon, as a learned one is. A written one is taken at its word.
    learned: Option<(Siblings, Units, Variants)>,
}

/// One argument that changes, in the new row.
struct Change<'a> {
    old: &'a Argument,
    new: &'a Argument,
    call: &'a Call,
    tool: Option<&'a Tool>,
    sentence: &'a str,
    /// Where the sentence has the new value.
    mentions: Vec<Range<usize>>,
}

pub(super) fn learn(examples: &Examples, lexicon: &Lexicon) -> Option<Box<dyn Guard>> {
    const SAMPLE: usize = 2000;
    let target = examples.position_of(TARGET)?;
    examples.sample(SAMPLE).any(|row| row.text(target).starts_with(['[', '{'])).then_some(())?;
    let names_places = lexicon.syntax_of(TARGET).is_some_and(|it| it.names_places());
    let learned = (lexicon.settings().paired && names_places).then(|| {
        let (mut siblings, mut units, mut variants) = <(Siblings, Units, Variants)>::default();
        for row in examples.iter() {
            let calls = Call::all_in(row.text(target));
            calls.iter().for_each(|call| siblings.observe(call));
            calls.iter().for_each(|call| variants.observe(call));
            units.observe(row.text(0), &calls);
        }
        (siblings, units, variants)
    });
    Some(Box::new(Arguments { target, toolbox: Toolbox::of(examples), learned }))
}

impl Guard for Arguments {
    fn check(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        new: Example<'_>,
    ) -> Result<(), Refusal> {
        let (tools, targets) =
            (self.toolbox.tools(parent), [parent, new].map(|it| it.text(self.target)));
        let [before, after] = targets.map(Call::all_in);
        if let (true, Some(tools)) = (before.is_empty(), &tools) {
            return schema::check_bare(tools, targets);
        }
        // A conversation may have been cut, so there may be fewer calls than before.
        let changed = before.iter().zip(&after).filter(|(a, b)| a.arguments != b.arguments);
        let mut changes = Vec::new();
        for (old, call) in changed {
            let tool = tools.as_ref().map(|tools| schema::check(tools, old, call)).transpose()?;
            let pairs = old.arguments.iter().zip(&call.arguments).filter(|(a, b)| a != b);
            changes.extend(pairs.map(|(old, value)| Change {
                old,
                new: value,
                call,
                tool,
                sentence: new.text(0),
                mentions: Vec::new(),
            }));
        }
        if changes.len() > MOST_CHANGES {
            return Err("too many arguments that change at once");
        }
        let Some((siblings, units, variants)) = &self.learned else { return Ok(()) };
        for change in &mut changes {
            change.locate(edits, self.target)?;
        }
        changes.iter().try_for_each(|change| {
            schema::check_description(change)?;
            wording::check(change, &changes, &after)?;
            units.check(change)?;
            variants.check(change)?;
            siblings.check(change)
        })
    }
}

impl Change<'_> {
    /// Finds its mentions. A part of a value does not move: `Paris, TX` would become `Rome, TX`.
    fn locate(&mut self, edits: &[Edit<'_>], target: usize) -> Result<(), Refusal> {
        let old = composed(&self.old.value);
        let is_own = |edit: &&Edit<'_>| edit.word.is_some_and(|it| it.old == old);
        edits_in(edits, target)
            .iter()
            .find(is_own)
            .ok_or("a value that is only a part of an argument")?;
        let said = edits_in(edits, 0);
        let words = Vec::from_iter(
            said.iter().filter(|it| it.word.is_some_and(|it| it.word_type.is_some())),
        );
        let is_copy = |edit: &&Edit<'_>| {
            edit.word.is_some_and(|it| it.old.to_lowercase() == old.to_lowercase())
        };
        // Where the sentence has another word for it, that is the word that moves.
        let has_copy = words.iter().any(is_copy);
        let shifts = Shifts::of(said);
        let mentions = words.iter().filter(|it| !has_copy || is_copy(it));
        let mentions = mentions.filter_map(|edit| shifts.range(&edit.bytes));
        self.mentions = mentions.filter(|it| self.sentence.get(it.clone()).is_some()).collect();
        if self.mentions.is_empty() { Err("a value that the user does not give") } else { Ok(()) }
    }

    /// The sentence before and after each mention.
    fn contexts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.mentions.iter().map(|it| (&self.sentence[..it.start], &self.sentence[it.end..]))
    }

    /// The other arguments of its call, but for the other items of its list.
    fn siblings(&self) -> impl Iterator<Item = &Argument> {
        self.call.arguments.iter().filter(|it| it.keys != self.new.keys)
    }
}
