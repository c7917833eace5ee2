//! The arguments that say what to learn, for `augment` and `fit`.

use std::path::Path;
use std::time::Duration;

use super::aligner::{AlignerArguments, skip_bad_links};
use super::encoding::EncodingArgument;
use super::help::WORDS;
use super::print::{counted, note, tell};
use super::spec_path::SpecPath;
use super::values::ValueArguments;
use crate::Result;
use crate::augment::{ArcherOptions, AugmentOptions, Augmenter, Method, Setting};
use crate::data::Dataset;

#[derive(clap::Args)]
pub(super) struct FittingArguments {
    /// swap exchanges words; grammar and archer build new shapes; auto mixes those that pass their test; group and local suit a lexicon with relations; substitute, geca, subs and scfg are baselines
    #[arg(long, value_name = "M", default_value = "swap")]
    method: Method,

    /// A lexicon file, or the name of a bundled one [default: learn one from DATA]
    #[arg(long, value_name = "L", help_heading = WORDS)]
    lexicon: Option<SpecPath>,

    /// A word or phrase that must never change; may be repeated
    #[arg(long, value_name = "TEXT")]
    keep: Vec<String>,

    #[command(flatten)]
    pub(super) values: ValueArguments,

    /// The same seed gives the same output
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// The automaton's number of states [default: the best on held-out rows]
    #[arg(long, value_name = "R")]
    rank: Option<usize>,

    #[command(flatten)]
    aligner: AlignerArguments,
}

impl FittingArguments {
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        let lexicon = self.lexicon.iter().flat_map(SpecPath::files);
        lexicon.chain(self.aligner.files()).chain(self.values.files())
    }

    /// The lexicon's file, unless values are added to what it says.
    pub(super) fn whole_lexicon(&self) -> Option<&Path> {
        self.lexicon.as_deref().filter(|_| self.values.files().next().is_none())
    }

    /// The options that do not depend on the data.
    pub(super) fn options(
        &self,
        encoding: EncodingArgument,
        timeout: Duration,
    ) -> Result<AugmentOptions> {
        only_for(
            Setting::Lexicon,
            self.method,
            [("--lexicon", self.lexicon.is_some()), ("--keep", !self.keep.is_empty())],
        )?;
        only_for(Setting::Archer, self.method, [("--rank", self.rank.is_some())])?;
        let aligner = self.aligner.open(self.seed, timeout)?;
        let flags =
            [("an aligner", aligner.is_some()), ("--links", self.aligner.links_file().is_some())];
        only_for(Setting::Links, self.method, flags)?;
        Ok(AugmentOptions {
            aligner,
            archer: ArcherOptions { rank: self.rank, ..ArcherOptions::default() },
            method: self.method,
            seed: self.seed,
            lexicon: encoding.lexicon(self.lexicon.as_deref())?,
            keep: self.keep.clone(),
            ..AugmentOptions::default()
        })
    }

    pub(super) fn skip_bad_links(&self, data: &mut Dataset) -> Result<()> {
        match Setting::Links.methods().contains(&self.method) && self.aligner.may_use_column() {
            true => skip_bad_links(data),
            false => Ok(()),
        }
    }

    pub(super) fn fit(&self, data: &Dataset, mut options: AugmentOptions) -> Result<Augmenter> {
        if Setting::Links.methods().contains(&self.method) {
            options.links = self.aligner.links(data)?;
        }
        let augmenter = Augmenter::fit(data.examples(), options)?;
        tell(&augmenter.notes());
        tell_unexplained(augmenter.unexplained(), data);
        Ok(augmenter)
    }
}

fn tell_unexplained(rows: &[usize], data: &Dataset) {
    const SHOWN: usize = 10;
    if !rows.is_empty() {
        let all = if rows.len() > SHOWN {
            "; `verify` with the fitted grammar lists them all"
        } else {
            ""
        };
        note(format_args!(
            "note: the grammar cannot explain {}, which may be wrong{all}:",
            counted(rows.len(), "row")
        ));
    }
    for &row in rows.iter().take(SHOWN) {
        let texts = Vec::from_iter(data.examples().at(row).texts()).join(" => ");
        let shown = String::from_iter(texts.chars().filter(|c| !c.is_control()).take(160));
        note(format_args!("  {}: line {}: {shown}", data.name(), data.line(row)));
    }
}

/// Refuses a flag that was given to a method that would ignore it.
pub(super) fn only_for<'a>(
    setting: Setting,
    method: Method,
    flags: impl IntoIterator<Item = (&'a str, bool)>,
) -> Result<()> {
    let mut given = flags.into_iter().filter(|&(_, is_given)| is_given);
    given.try_for_each(|(flag, _)| setting.check(flag, method))
}
