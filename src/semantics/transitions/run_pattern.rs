//! Patterns over a list of tokens, whose variables stand for runs of them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The steps that one row may take. Adjacent variables can divide a long run in very many ways.
const MAX_STEPS: usize = 1_000_000;

/// The runs that a variable may stand for.
#[derive(Debug, Clone)]
pub(crate) struct Variable {
    /// The tokens that it may hold. `None` allows all.
    pub(crate) tokens: Option<BTreeSet<String>>,
    pub(crate) length: RangeInclusive<usize>,
    /// How many different tokens it must hold.
    pub(crate) distinct: usize,
}

impl Variable {
    fn allows(&self, token: &str) -> bool {
        self.tokens.as_ref().is_none_or(|tokens| tokens.contains(token))
    }

    fn is_varied_enough(&self, run: &[&str]) -> bool {
        self.distinct == 0 || BTreeSet::from_iter(run).len() >= self.distinct
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Piece {
    Token(String),
    /// A variable, by its index.
    Run(usize, Form),
}

/// How a run is written out. A pattern that is matched has only plain ones.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Form {
    Plain,
    Reversed,
    /// This token, once for each of the run's.
    Filled(String),
}

/// Variables with their runs.
pub(super) type Bindings<'a> = Vec<(usize, &'a [&'a str])>;

pub(super) struct OutOfSteps;

pub(super) struct Matcher<'v> {
    variables: &'v [Variable],
    steps_left: usize,
}

impl<'v> Matcher<'v> {
    pub(super) fn new(variables: &'v [Variable]) -> Self {
        Self { variables, steps_left: MAX_STEPS }
    }

    fn spend(&mut self, steps: usize) -> Result<(), OutOfSteps> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(OutOfSteps)?;
        Ok(())
    }

    /// Every way to extend `given` so that the pattern spells all of `tokens`.
    pub(super) fn matches<'a>(
        &mut self,
        pattern: &[Piece],
        tokens: &'a [&'a str],
        given: &Bindings<'a>,
    ) -> Result<Vec<Bindings<'a>>, OutOfSteps> {
        let mut found = Vec::new();
        let mut pending = vec![(pattern, tokens, given.clone())];
        while let Some((pattern, rest, bindings)) = pending.pop() {
            self.spend(1 + bindings.len())?;
            match pattern {
                [] if rest.is_empty() => found.push(bindings),
                [] => {}
                [Piece::Token(token), later @ ..] => {
                    let rest = rest.split_first().filter(|(first, _)| *first == token);
                    pending.extend(rest.map(|(_, rest)| (later, rest, bindings)));
                }
                [Piece::Run(index, _), later @ ..] => {
                    if let Some(run) = run_of(&bindings, *index) {
                        self.spend(run.len())?;
                        pending.extend(rest.strip_prefix(run).map(|rest| (later, rest, bindings)));
                        continue;
                    }
                    for length in self.lengths(*index, rest, later.is_empty())? {
                        let (run, rest) = rest.split_at(length);
                        pending.push((later, rest, [&bindings[..], &[(*index, run)]].concat()));
                    }
                }
            }
        }
        Ok(found)
    }

    /// How many of the first tokens of `rest` the variable can take.
    fn lengths(
        &mut self,
        index: usize,
        rest: &[&str],
        is_last: bool,
    ) -> Result<Vec<usize>, OutOfSteps> {
        let variable = &self.variables[index];
        let allowed = rest.iter().take(*variable.length.end());
        let longest = allowed.take_while(|token| variable.allows(token)).count();
        let shortest = (*variable.length.start()).max(if is_last { rest.len() } else { 0 });
        let mut lengths = Vec::new();
        self.spend(longest)?;
        for length in shortest..=longest {
            self.spend(length)?;
            lengths.extend(variable.is_varied_enough(&rest[..length]).then_some(length));
        }
        Ok(lengths)
    }
}

fn run_of<'a>(bindings: &Bindings<'a>, index: usize) -> Option<&'a [&'a str]> {
    bindings.iter().find(|(variable, _)| *variable == index).map(|&(_, run)| run)
}

/// The tokens that the pattern spells.
pub(super) fn fill_in<'a>(pattern: &'a [Piece], bindings: &Bindings<'a>) -> Vec<&'a str> {
    let mut tokens = Vec::new();
    for piece in pattern {
        match piece {
            Piece::Token(token) => tokens.push(token.as_str()),
            Piece::Run(index, form) => {
                let run = run_of(bindings, *index).unwrap_or_default().iter();
                match form {
                    Form::Plain => tokens.extend(run),
                    Form::Reversed => tokens.extend(run.rev()),
                    Form::Filled(token) => tokens.extend(run.map(|_| token.as_str())),
                }
            }
        }
    }
    tokens
}
