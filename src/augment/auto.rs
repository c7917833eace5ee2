//! `auto`: swaps, mixed with new shapes from a method that passes its own test on the data.

use super::fit::fit_engine;
use super::{Amount, AugmentOptions, Engine, Learned, Method, RunOptions};
use crate::data::Examples;
use crate::{Error, Result};

/// The method that was chosen, which is `auto` if two were, and its engine.
pub(super) fn choose(
    examples: &Examples,
    learned: &mut Learned,
    mut options: AugmentOptions,
) -> Result<(Method, Engine)> {
    let (seed, lexicon) = (options.seed, options.lexicon.take());
    // A composition only judges here, so that the swaps do not escape it.
    let mut procedure = options.procedure.take();
    procedure.iter_mut().for_each(|it| it.grammar = None);
    let with = |method| AugmentOptions {
        method,
        seed,
        procedure: procedure.clone(),
        ..AugmentOptions::default()
    };
    if let Some(method) = learned.beside_swaps {
        let swaps =
            fit_engine(examples, learned, AugmentOptions { lexicon, ..with(Method::Swap) })?;
        let shapes = fit_engine(
            examples,
            learned,
            AugmentOptions { archer: options.archer, ..with(method) },
        )?;
        return Ok((Method::Auto, mix(swaps, shapes)));
    }

    let mut reasons = Vec::new();
    let swaps = attempt(Method::Swap, &mut reasons, || {
        let engine = fit_engine(examples, learned, with(Method::Swap))?;
        let one = RunOptions { amount: Amount::Count(1), ..RunOptions::default() };
        match engine.mapper().map(|it| it.run(examples, one, |_, _| Ok(()))).transpose()? {
            Some(summary) if summary.made > 0 => Ok(engine),
            _ => Err(Error::Declined("it finds no swap that gives a new row".to_owned())),
        }
    })?;
    let mut shapes = None;
    for method in [Method::Grammar, Method::Archer] {
        if shapes.is_some() {
            reasons.push(format!(
                "`{}` is not needed, since the grammar's rows are safer",
                method.name()
            ));
            break;
        }
        let mut own = Learned::default();
        shapes = attempt(method, &mut reasons, || fit_engine(examples, &mut own, with(method)))?
            .map(|it| (method, it));
        if shapes.is_some() {
            own.notes.splice(..0, learned.notes.drain(..));
            *learned = own;
        }
    }
    let (chosen, said) = match (swaps, shapes) {
        (Some(swaps), Some((method, shapes))) => {
            learned.beside_swaps = Some(method);
            (
                (Method::Auto, mix(swaps, shapes)),
                format!("`swap` and `{}`, for half of the rows each", method.name()),
            )
        }
        (Some(swaps), None) => ((Method::Swap, swaps), "`swap` alone".to_owned()),
        (None, Some((method, shapes))) => ((method, shapes), format!("`{}` alone", method.name())),
        (None, None) => {
            return Err(Error::Declined(format!(
                "no method suits this data\n  {}",
                reasons.join("\n  ")
            )));
        }
    };
    learned.notes.insert(0, format!("chose {said}:\n  {}", reasons.join("\n  ")));
    Ok(chosen)
}

/// Fits one method, and adds to the `reasons` what became of it.
fn attempt(
    method: Method,
    reasons: &mut Vec<String>,
    fit: impl FnOnce() -> Result<Engine>,
) -> Result<Option<Engine>> {
    let (said, engine) = match fit() {
        Ok(engine) if method == Method::Swap => {
            ("finds words to exchange".to_owned(), Some(engine))
        }
        Ok(engine) => ("passes its test on held-out rows".to_owned(), Some(engine)),
        // Its help would name the methods that are tried here.
        Err(Error::Declined(why) | Error::Usage(why)) => (
            format!(
                "is left out: {}",
                why.split("\n  help").flat_map(|it| it.split("; use `")).next().unwrap_or_default()
            ),
            None,
        ),
        Err(error) => return Err(error),
    };
    reasons.push(format!("`{}` {said}", method.name()));
    Ok(engine)
}

fn mix(swaps: Engine, shapes: Engine) -> Engine {
    match (swaps, shapes) {
        (Engine::Maps(mapper), Engine::Generates(generator, pipeline)) => {
            Engine::Mixes(mapper, generator, pipeline)
        }
        (swaps, _) => swaps,
    }
}
