//! Rows that are sequences of states, each of which must follow from the last by one action.
//!
//! Start at [`Transitions::check`]. `spec` reads the section, and `run_pattern` matches one part of a
//! state. Transitions can refute a row, but cannot show that its steps are those that its
//! instruction asks for.

mod run_pattern;
pub(super) mod spec;

use super::{Finding, Judgement};
use crate::data::tree::MAX_BYTES;
use crate::data::{Example, Split, composed, tokens};
use run_pattern::{Bindings, Matcher, OutOfSteps, Piece, Variable, fill_in};

/// The legal changes of a state. White space cuts a state into parts, and `split` those into tokens.
#[derive(Debug, Clone)]
pub(crate) struct Transitions {
    /// The fields that hold states.
    pub(crate) fields: Vec<String>,
    pub(crate) split: Split,
    pub(crate) variables: Vec<Variable>,
    /// Each part of a state must match one of these, unless there are none.
    pub(crate) shapes: Vec<Vec<Piece>>,
    pub(crate) actions: Vec<Action>,
}

/// Rewrites some parts, which may stand in any order, and leaves the others as they are.
#[derive(Debug, Clone)]
pub(crate) struct Action {
    pub(crate) from: Vec<Vec<Piece>>,
    pub(crate) to: Vec<Vec<Piece>>,
}

struct Part<'a> {
    text: &'a str,
    tokens: Vec<&'a str>,
}

impl Transitions {
    /// `Ok` if the example has states, and every step between them is legal.
    pub(crate) fn check(&self, fields: &[String], example: Example<'_>) -> Result<(), Judgement> {
        let mut matcher = Matcher::new(&self.variables);
        let texts = Vec::from_iter(example.texts().map(composed));
        let mut before: Option<Vec<Part<'_>>> = None;
        let texts = texts.iter().zip(fields).enumerate();
        for (position, (text, _)) in texts.filter(|(_, (_, field))| self.fields.contains(field)) {
            let here = |finding| Finding { text: Some(position), ..finding };
            if text.len() > MAX_BYTES {
                let detail = format!("more than {MAX_BYTES} bytes");
                return Err(Judgement::Unknown(here(Finding::new("too long").with_detail(detail))));
            }
            let part =
                |text| Part { text, tokens: tokens(text, self.split).map(|t| t.text).collect() };
            let state: Vec<Part<'_>> = text.split_whitespace().map(part).collect();
            match self.fault(&mut matcher, before.as_deref(), &state) {
                Ok(None) => before = Some(state),
                Ok(Some(finding)) => return Err(Judgement::Invalid(here(finding))),
                Err(OutOfSteps) => {
                    return Err(Judgement::Unknown(here(Finding::new("budget spent"))));
                }
            }
        }
        let missing = || Finding::new("missing field").with_detail(self.fields.join(", "));
        before.map(drop).ok_or_else(|| Judgement::Unknown(missing()))
    }

    fn fault(
        &self,
        matcher: &mut Matcher<'_>,
        before: Option<&[Part<'_>]>,
        after: &[Part<'_>],
    ) -> Result<Option<Finding>, OutOfSteps> {
        for part in after {
            if !self.has_a_shape(matcher, part)? {
                let detail = format!("`{}` has none of the allowed shapes", part.text);
                return Ok(Some(Finding::new("illegal state").with_detail(detail)));
            }
        }
        let Some(before) = before else { return Ok(None) };
        let illegal = |detail: String| Ok(Some(Finding::new("illegal step").with_detail(detail)));
        if before.len() != after.len() {
            return illegal(format!("{} parts became {}", before.len(), after.len()));
        }
        let changed: Vec<usize> =
            (0..after.len()).filter(|&at| before[at].tokens != after[at].tokens).collect();
        for action in &self.actions {
            if action.explains(matcher, before, after, &changed)? {
                return Ok(None);
            }
        }
        if changed.is_empty() {
            return illegal("nothing changed".to_owned());
        }
        let [old, new] = [before, after]
            .map(|state| Vec::from_iter(changed.iter().map(|&at| state[at].text)).join(" "));
        illegal(format!("no action turns `{old}` into `{new}`"))
    }

    fn has_a_shape(&self, matcher: &mut Matcher<'_>, part: &Part<'_>) -> Result<bool, OutOfSteps> {
        for shape in &self.shapes {
            if !matcher.matches(shape, &part.tokens, &Bindings::new())?.is_empty() {
                return Ok(true);
            }
        }
        Ok(self.shapes.is_empty())
    }
}

impl Action {
    fn explains(
        &self,
        matcher: &mut Matcher<'_>,
        before: &[Part<'_>],
        after: &[Part<'_>],
        changed: &[usize],
    ) -> Result<bool, OutOfSteps> {
        // The parts chosen for the first few patterns, with what they bound.
        let mut pending = vec![(Vec::<usize>::new(), Bindings::new())];
        while let Some((chosen, bindings)) = pending.pop() {
            let unexplained =
                changed.len() - chosen.iter().filter(|at| changed.contains(at)).count();
            let patterns_left = self.from.len() - chosen.len();
            if unexplained > patterns_left {
                continue;
            }
            let Some(pattern) = self.from.get(chosen.len()) else {
                let mut results = self.to.iter().zip(&chosen);
                if results.all(|(to, &at)| fill_in(to, &bindings) == after[at].tokens) {
                    return Ok(true);
                }
                continue;
            };
            // With a pattern to spare, an action may also look at a part that it leaves alone.
            let candidates = if unexplained == patterns_left {
                changed.to_vec()
            } else {
                (0..before.len()).collect()
            };
            for at in candidates.into_iter().filter(|at| !chosen.contains(at)) {
                let found = matcher.matches(pattern, &before[at].tokens, &bindings)?;
                pending.extend(found.into_iter().map(|more| ([&chosen[..], &[at]].concat(), more)));
            }
        }
        Ok(false)
    }
}
