//! Generating rows from a grammar. `docs/how/new-shapes.md` describes what is drawn.
//!
//! Start at [`Sampler`]. `language` knows what the rules can derive. Each `training` row is parsed into
//! a `tree`. Those show the `slots` that rules and `words` were seen in, and the `spelling`. New trees
//! come from `draw` at random, or from `list`, which an `odometer` takes through all of them. A row's
//! target is built from its tree by the same code as when a row is judged.

mod draw;
mod language;
mod list;
mod odometer;
mod slots;
mod spelling;
mod training;
mod tree;
mod words;

use std::ops::ControlFlow;

use rand::RngExt;
use rand_pcg::Pcg64Mcg as Random;

use super::Grammar;
use crate::data::Examples;
use crate::lexicon::Lexicon;
use crate::{Error, Result};
use language::Language;
pub(crate) use odometer::Odometer;
use slots::Slots;
use spelling::Spelling;
use tree::{TOO_LONG, Tree};
use words::Preferences;

/// By default, samples are at most this much deeper than the deepest training row.
const EXTRA_DEPTH: usize = 10;
/// By default, they are at most this many times as long as the longest. Rules that copy would
/// otherwise turn a little more depth into pages of text.
const EXTRA_LENGTH: usize = 10;

/// The texts of a row, or why the try gave none.
pub(crate) type Sample = Result<Vec<String>, &'static str>;

pub(crate) struct Sampler {
    language: Language,
    slots: Slots,
    preferences: Preferences,
    spelling: Spelling,
    with_targets: bool,
    /// Whether a row of one field must come from a rule with no target.
    only_statements: bool,
    max_depth: Option<usize>,
    max_bytes: usize,
    training: Training,
}

/// What the grammar makes of the training rows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Training {
    pub(crate) read: usize,
    pub(crate) parsed: usize,
    pub(crate) depth: Option<usize>,
}

impl Sampler {
    /// Samples have the fields of `examples`, which may have no rows.
    pub(crate) fn new(
        grammar: &Grammar,
        lexicon: &Lexicon,
        examples: &Examples,
        max_depth: Option<usize>,
    ) -> Result<Self> {
        let fail = |cause: String| Err(Error::Usage(cause));
        let language = Language::new(grammar, lexicon)?;
        let (has_pairs, has_statements) = grammar.kinds_of_row();
        let with_targets = match examples.fields().len() {
            1 => false,
            2 if has_pairs => true,
            2 => return fail("the rows have targets, and the grammar's rules give none".into()),
            more => {
                return fail(format!(
                    "a grammar makes one source and one target, not {more} texts"
                ));
            }
        };
        let least = language.least_depth[grammar.start];
        if let Some(depth) = max_depth.filter(|&depth| depth < least) {
            return fail(format!("the grammar has no row of depth {depth}: the least is {least}"));
        }
        let (read, parsed) = training::parse(&language, examples);
        let trees: Vec<&Tree> = parsed.iter().map(|(_, tree)| tree).collect();
        let depth = trees.iter().map(|tree| tree.depth(grammar)).max();
        let slots = Slots::learn(&language, &trees);
        let longest = examples.iter().map(|row| row.texts().map(str::len).sum::<usize>()).max();
        let is_open_ended = max_depth.is_none() && language.is_infinite() && depth.is_some();
        Ok(Self {
            preferences: Preferences::learn(&language, &slots, &trees),
            spelling: Spelling::learn(&language, examples, &parsed),
            training: Training { read, parsed: parsed.len(), depth },
            max_bytes: longest.filter(|_| is_open_ended).map_or(usize::MAX, |n| n * EXTRA_LENGTH),
            only_statements: !with_targets && has_statements,
            language,
            slots,
            with_targets,
            max_depth,
        })
    }

    pub(crate) fn training(&self) -> Training {
        self.training
    }

    /// The depth that no drawn row exceeds. `None` if the grammar's own limit is the only one.
    pub(crate) fn depth_limit(&self) -> Option<usize> {
        self.max_depth.or(self.language.is_infinite().then(|| self.usual_depth() + EXTRA_DEPTH))
    }

    /// The number of derivations that [`Self::each`] visits. `None` if there is no end to them.
    pub(crate) fn derivations(&self) -> Option<f64> {
        (self.max_depth.is_some() || !self.language.is_infinite())
            .then(|| self.language.derivations(self.max_depth)[self.language.grammar.start])
    }

    pub(crate) fn draw(&self, random: &mut Random) -> Sample {
        let tree = draw::tree(self, random)?;
        let texts = self.write(&tree, &mut |options| random.random_range(0..options))?;
        match texts.iter().map(String::len).sum::<usize>() > self.max_bytes {
            true => Err(TOO_LONG),
            false => Ok(texts),
        }
    }

    /// Visits the row of each derivation. Ask for their number first.
    pub(crate) fn each(
        &self,
        visit: &mut dyn FnMut(Vec<String>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut odometer = Odometer::default();
        loop {
            let pick = &mut |options| odometer.pick(options);
            let tree = list::tree(&self.language, self.max_depth, pick);
            if let Ok(texts) = tree.and_then(|tree| self.write(&tree, pick)) {
                visit(texts)?;
            }
            if !odometer.advance() {
                return ControlFlow::Continue(());
            }
        }
    }

    /// The depth beyond which a row counts as deep.
    fn usual_depth(&self) -> usize {
        let language = &self.language;
        let least = language.least_depth[language.grammar.start];
        self.training.depth.unwrap_or_else(|| least.max(language.deepest_rule() + 1))
    }

    fn write(&self, tree: &Tree, pick: &mut impl FnMut(usize) -> usize) -> Sample {
        let meaning = tree.meaning(&self.language, pick)?;
        let source = self.spelling.source(&self.language, tree);
        match meaning.target() {
            Some(target) if self.with_targets => match self.spelling.target(target) {
                target if target.is_empty() => Err("empty target"),
                target => Ok(vec![source, target]),
            },
            None if self.with_targets => Err("its rule has no target"),
            Some(_) if self.only_statements => Err("its rule has a target"),
            _ => Ok(vec![source]),
        }
    }
}
