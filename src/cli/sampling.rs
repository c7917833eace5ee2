//! The arguments that shape samples, for `augment` and `generate`.

use std::path::Path;
use std::time::Duration;

use super::composition::Judge;
use super::fitting::only_for;
use super::help::PAPERS_SAMPLER;
use super::program::CommandLine;
use crate::Result;
use crate::augment::{AugmentOptions, Lengthening, Method, SequenceKind, Setting};

#[derive(clap::Args)]
pub(super) struct SamplingArguments {
    /// Join K rows into each sample, with `</s>` between them [default: 1]
    #[arg(long, value_name = "K")]
    concatenate: Option<usize>,

    /// The greatest depth of a sample
    #[arg(long, value_name = "D")]
    max_depth: Option<usize>,

    /// Write one in N good samples, those that add most at the least risk [default: 4, less with much data]
    #[arg(long, value_name = "N")]
    spread: Option<f32>,

    #[command(flatten)]
    archer: ArcherArguments,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = PAPERS_SAMPLER)]
struct ArcherArguments {
    /// The model of bi-symbols (words with their symbol): automaton, ngram or mixture. Any flag in this group selects this sampler, which does not test itself [default: mixture]
    #[arg(long, value_name = "KIND")]
    sequences: Option<SequenceKind>,

    /// A program to be that model instead, which speaks JSON Lines
    #[arg(long, value_name = "COMMAND", conflicts_with = "sequences")]
    sequences_program: Option<CommandLine>,

    /// A program to put the symbols in order, which speaks JSON Lines
    #[arg(long, value_name = "COMMAND")]
    reorderer_program: Option<CommandLine>,

    /// Draw each bi-symbol from the K likeliest [default: 50]
    #[arg(long, value_name = "K")]
    top_k: Option<usize>,

    /// Above 1, draw rare bi-symbols more often [default: 1.3, less with much data]
    #[arg(long, value_name = "T")]
    temperature: Option<f32>,

    /// Use only runs of N bi-symbols that training has; 1 allows any [default: 2]
    #[arg(long, value_name = "N")]
    window: Option<usize>,

    /// The fewest bi-symbols in a sample [default: the lower quartile in training]
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,

    /// The most bi-symbols in a sample [default: twice the most in training]
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,

    /// How to reach that: steer, reject, or suppress the end as the paper does [default: steer]
    #[arg(long, value_name = "WAY")]
    lengthen: Option<Lengthening>,

    /// Drop this share of samples, those with the least probable bi-symbols [default: 0]
    #[arg(long, value_name = "SHARE")]
    drop_joint: Option<f32>,

    /// The same for the least probable sentences [default: 0]
    #[arg(long, value_name = "SHARE")]
    drop_sentence: Option<f32>,

    /// The same for the least probable symbols [default: 0]
    #[arg(long, value_name = "SHARE")]
    drop_meaning: Option<f32>,

    /// How many symbols a reorderer program may add or leave out [default: 0]
    #[arg(long, value_name = "N", requires = "reorderer_program")]
    max_deviation: Option<usize>,

    /// Allow targets that are not well typed
    #[arg(long)]
    no_types: bool,

    /// Allow words to join symbols in ways that training does not show
    #[arg(long)]
    any_word_order: bool,
}

impl SamplingArguments {
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        let ArcherArguments { sequences_program, reorderer_program, .. } = &self.archer;
        sequences_program.iter().chain(reorderer_program).flat_map(CommandLine::files)
    }

    pub(super) fn check(&self, method: Method) -> Result<()> {
        only_for(Setting::Concatenate, method, [("--concatenate", self.concatenate.is_some())])?;
        let tunes_archer = self.spread.is_some() || self.archer != ArcherArguments::default();
        only_for(Setting::Archer, method, [("a flag under \"Method archer\"", tunes_archer)])?;
        only_for(Setting::MaxDepth, method, [("--max-depth", self.max_depth.is_some())])
    }

    pub(super) fn fill(
        &self,
        options: &mut AugmentOptions,
        judge: Option<&Judge>,
        timeout: Duration,
    ) -> Result<()> {
        options.concatenate = self.concatenate;
        options.max_depth = self.max_depth;
        options.procedure = judge.and_then(Judge::procedure).cloned();
        let (given, archer) = (&self.archer, &mut options.archer);
        if let Some(line) = &given.sequences_program {
            archer.sequence_model = Some(Box::new(line.start(timeout)?));
        }
        if let Some(line) = &given.reorderer_program {
            archer.reorderer = Some(Box::new(line.start(timeout)?));
        }
        let is_plain = *given == ArcherArguments::default();
        let implied = if is_plain { archer.sequences } else { SequenceKind::Mixture };
        archer.sequences = given.sequences.unwrap_or(implied);
        archer.top_k = given.top_k.unwrap_or(archer.top_k);
        archer.temperature = given.temperature;
        archer.window = given.window.unwrap_or(archer.window);
        (archer.min_length, archer.max_length) = (given.min_length, given.max_length);
        archer.lengthening = given.lengthen.unwrap_or(archer.lengthening);
        archer.drop_joint = given.drop_joint.unwrap_or(archer.drop_joint);
        archer.drop_sentence = given.drop_sentence.unwrap_or(archer.drop_sentence);
        archer.drop_meaning = given.drop_meaning.unwrap_or(archer.drop_meaning);
        archer.spread = self.spread;
        archer.max_deviation = given.max_deviation.unwrap_or(archer.max_deviation);
        (archer.types, archer.word_order) = (!given.no_types, !given.any_word_order);
        Ok(())
    }
}
