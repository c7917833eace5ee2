//! A spec with its expectations.

use std::path::Path;

use super::expect_tables::read;
use super::runner::test;
use super::{Expectation, TestOutcome};
use crate::Result;
use crate::data::Encoding;
use crate::data::files::input_name;
use crate::learn::Invariants;
use crate::lexicon::Lexicon;
use crate::lexicon::spec::{Source, file_or_bundled};
use crate::semantics::{Procedure, has_procedure, read_procedure};

/// A lexicon, and what its file expects of it.
///
/// ```
/// use lexsym::{Group, Spec, TestVerdict};
///
/// let text = "types.side = ['left', 'right']\nexpect = [{ order = 2 }]";
/// let outcomes = Spec::parse(text, "sides.toml")?.test(Group::DEFAULT_BUDGET);
/// assert_eq!(outcomes[0].verdict, TestVerdict::Passed);
/// # Ok::<(), lexsym::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Spec {
    lexicon: Lexicon,
    procedure: Option<Procedure>,
    expectations: Vec<Expectation>,
}

impl Spec {
    /// Reads whatever [`Lexicon::read`] does. Only a TOML spec can hold expectations. Its
    /// composition procedure, if it has one, is checked for mistakes too.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has a mistake, or passes a limit.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&file_or_bundled(path, Encoding::default())?, &input_name(path))
    }

    /// As [`Self::read`], from text. Errors call the text `name`.
    ///
    /// # Errors
    ///
    /// If the text has a mistake, or passes a limit.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let source = Source::new(name, text);
        if source.is_json() {
            return Ok(Self {
                lexicon: source.lexicon()?,
                procedure: None,
                expectations: Vec::new(),
            });
        }
        Ok(source.read_toml(|root, builder| {
            let expectations = read(root, &builder)?;
            Invariants::of_spec(root)?;
            let lexicon = source.finish(builder);
            let procedure =
                has_procedure(root).then(|| read_procedure(root, lexicon.clone())).transpose()?;
            Ok(Self { lexicon, procedure, expectations })
        })?)
    }

    /// The text of the file, or else of the bundled spec with this name.
    ///
    /// # Errors
    ///
    /// If there is neither, or the file cannot be read.
    pub fn text_of(path: impl AsRef<Path>) -> Result<String> {
        Self::text_in(path, Encoding::default())
    }

    /// As [`Self::text_of`], for a file that may not be UTF-8.
    ///
    /// # Errors
    ///
    /// Also if the file is in neither that encoding nor UTF-8.
    pub fn text_in(path: impl AsRef<Path>, encoding: Encoding) -> Result<String> {
        Ok(file_or_bundled(path.as_ref(), encoding)?.into_owned())
    }

    /// The lexicon that the spec describes.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// Checks each expectation, in the file's order. Each search gets `budget` steps.
    pub fn test(&self, budget: u64) -> Vec<TestOutcome> {
        test(&self.lexicon, self.procedure.as_ref(), &self.expectations, budget)
    }
}
