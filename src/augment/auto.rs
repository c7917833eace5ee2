//! `auto`: every method that passes its own test on the data, for an equal share of the rows.

use super::generator::draw_for_each;
use super::prepare::fit_engine;
use super::{Amount, AugmentOptions, Engine, Learned, Method, RunOptions, random};
use crate::data::Examples;
use crate::{Error, Result};

/// The samples that show whether a method can make any row.
const TRIAL: u64 = 8;

/// The method that was chosen, which is `auto` if several were, and the engine.
pub(super) fn choose(
    examples: &Examples,
    learned: &mut Learned,
    mut options: AugmentOptions,
) -> Result<(Method, Engine)> {
    let (seed, mut lexicon) = (options.seed, options.lexicon.take());
    // A composition only judges here, so that the swaps do not escape it.
    let mut procedure = options.procedure.take();
    procedure.iter_mut().for_each(|it| it.grammar = None);
    let with = |method| AugmentOptions {
        method,
        seed,
        procedure: procedure.clone(),
        ..AugmentOptions::default()
    };
    let mut engine = Engine::default();
    if !learned.chosen.is_empty() {
        for method in learned.chosen.clone() {
            let options = AugmentOptions { lexicon: lexicon.take(), ..with(method) };
            engine.add(fit_engine(examples, learned, options)?);
        }
        return Ok((Method::Auto, engine));
    }

    let mut reasons = Vec::new();
    for method in [Method::Swap, Method::Grammar, Method::Archer] {
        let mut own = Learned::default();
        let said = match attempt(examples, &mut own, with(method)) {
            Ok(fitted) => {
                engine.add(fitted);
                learned.absorb(method, own);
                match method {
                    Method::Swap => "finds words to exchange".to_owned(),
                    _ => "passes its test on held-out rows".to_owned(),
                }
            }
            // Its help would name the methods that are tried here.
            Err(Error::Declined(why) | Error::Usage(why)) => {
                format!("is left out: {}", why.split("\n  help").next().unwrap_or_default())
            }
            Err(error) => return Err(error),
        };
        reasons.push(format!("`{}` {said}", method.name()));
    }
    let reasons = reasons.join("\n  ");
    let names = Vec::from_iter(learned.chosen.iter().map(|it| format!("`{}`", it.name())));
    let (method, share) = match learned.chosen[..] {
        [] => return Err(Error::Declined(format!("no method suits this data\n  {reasons}"))),
        [method] => (method, " alone"),
        _ => (Method::Auto, ", for an equal share of the rows"),
    };
    learned.notes.insert(0, format!("chose {}{share}:\n  {reasons}", names.join(" and ")));
    Ok((method, engine))
}

/// Fits one method, which must also give a row: a sampler's texts may all fail to become whole rows.
fn attempt(examples: &Examples, learned: &mut Learned, options: AugmentOptions) -> Result<Engine> {
    let engine = fit_engine(examples, learned, options)?;
    let one = RunOptions { amount: Amount::Count(1), ..RunOptions::default() };
    let swaps =
        engine.mapper.as_ref().map(|it| it.run(examples, one, |_, _| Ok(()))).transpose()?;
    if swaps.is_some_and(|summary| summary.made == 0) {
        return Err(Error::Declined("it finds no swap that gives a new row".to_owned()));
    }
    for sampler in &engine.samplers {
        let streams = (0..TRIAL).map(|index| random(0, 0, index)).collect();
        if draw_for_each(sampler, examples, streams)?.iter().all(Option::is_none) {
            return Err(Error::Declined("none of its samples makes a whole row".to_owned()));
        }
    }
    Ok(engine)
}

impl Learned {
    /// Takes over what a chosen method learned.
    fn absorb(&mut self, method: Method, other: Self) {
        self.chosen.push(method);
        self.notes.extend(other.notes);
        self.unexplained.extend(other.unexplained);
        self.links = self.links.take().or(other.links);
        self.grammar = self.grammar.take().or(other.grammar);
        self.sampled_spec = self.sampled_spec.or(other.sampled_spec);
    }
}
