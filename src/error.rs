//! The one error type, and positions in users' files.

use std::fmt;
use std::io;
use std::ops::Range;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done. The message is written for the end user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be opened, read or written.
    #[error("{file}: {source}")]
    #[non_exhaustive]
    Io {
        /// The file, as the user named it.
        file: String,
        /// What the system reported.
        source: io::Error,
    },
    /// A file's content is wrong.
    #[error(transparent)]
    Input(#[from] Box<InputError>),
    /// Another program failed, so none of its answers to that call count.
    #[error("the program `{command}` {cause}")]
    #[non_exhaustive]
    Program {
        /// Its command line.
        command: String,
        /// What it did.
        cause: String,
    },
    /// The arguments or options contradict each other or the data.
    #[error("{0}")]
    Usage(String),
    /// The method does not suit the data, and would make wrong examples or none.
    #[error("{0}")]
    Declined(String),
    /// One of lexsym's searches proposed something that its checker refused. No result counts.
    #[error(
        "internal error: {0}\n  help: this is a fault in lexsym, and not in the input; please report it"
    )]
    Internal(String),
    /// A fault in the caller's own code: an implementation of one of the traits, or a callback.
    #[error(transparent)]
    Caller(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    pub(crate) fn io(file: impl fmt::Display, source: io::Error) -> Self {
        let file = file.to_string();
        Self::Io { file, source }
    }

    /// Whether the reader of our output went away, which is no fault.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// A fault in a file: where it is, its cause, and how to mend it.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub struct InputError {
    /// The file, as the user named it.
    pub file: String,
    /// The line, from 1, unless the fault is in the file as a whole.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// What to try.
    pub help: Option<String>,
    excerpt: Option<String>,
}

impl InputError {
    pub(crate) fn in_file(file: impl fmt::Display, cause: impl Into<String>) -> Self {
        Self { file: file.to_string(), line: None, cause: cause.into(), help: None, excerpt: None }
    }

    pub(crate) fn at_line(file: impl fmt::Display, line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::in_file(file, cause) }
    }

    /// A fault at the bytes `span` of `text`, shown with a pointer under them.
    pub(crate) fn at_span(
        file: impl fmt::Display,
        text: &str,
        span: Range<usize>,
        cause: impl Into<String>,
    ) -> Self {
        let start = floor_boundary(text, span.start);
        let end = floor_boundary(text, span.end).max(start);
        Self {
            excerpt: Some(excerpt(text, start..end)),
            ..Self::at_line(file, line_of(text, start), cause)
        }
    }

    /// Makes this the refusal of something that a later release stored.
    pub(crate) fn newer(
        self,
        what: &str,
        version: impl fmt::Display,
        known: impl fmt::Display,
    ) -> Self {
        let cause =
            format!("the {what} has version {version}, and this lexsym reads up to {known}");
        Self { cause, help: Some("upgrade lexsym".to_owned()), ..self }
    }

    pub(crate) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self::Input(Box::new(error))
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}: line {line}: {}", self.file, self.cause)?,
            None => write!(f, "{}: {}", self.file, self.cause)?,
        }
        if let Some(excerpt) = &self.excerpt {
            write!(f, "\n{excerpt}")?;
        }
        match &self.help {
            Some(help) => write!(f, "\n  help: {help}"),
            None => Ok(()),
        }
    }
}

/// The line, from 1, that holds byte `offset`.
pub(crate) fn line_of(text: impl AsRef<[u8]>, offset: usize) -> usize {
    let bytes = text.as_ref();
    1 + memchr::memchr_iter(b'\n', &bytes[..offset.min(bytes.len())]).count()
}

/// "did you mean …?", when one of `known` is spelled nearly like `given`.
pub(crate) fn suggest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    // The distance takes quadratic time.
    const LONGEST_NAME: usize = 200;
    let folded = (given.len() <= LONGEST_NAME).then(|| given.to_lowercase())?;
    let allowed = folded.chars().count().div_ceil(3).min(3);
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(given.len()) <= 4 * allowed)
        .map(|name| (strsim::osa_distance(&folded, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| format!("did you mean `{name}`?"))
}

/// Whether one name may be a slip from another: in its case, by two letters that changed places, or,
/// if both have `least` letters, by any one letter. Digits tell names apart on purpose.
pub(crate) fn is_typo(given: &str, known: &str, least: usize) -> bool {
    let digits = |name: &str| String::from_iter(name.chars().filter(|c| c.is_numeric()));
    if given == known || given.len().abs_diff(known.len()) > 4 || given.len() > 200 {
        return false;
    }
    let [given, known] = [given, known].map(str::to_lowercase);
    let shortest = given.chars().count().min(known.chars().count());
    let is_turned = || shortest > 2 && strsim::levenshtein(&given, &known) == 2;
    strsim::osa_distance(&given, &known) <= 1
        && digits(&given) == digits(&known)
        && (given == known || shortest >= least || is_turned())
}

fn floor_boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

fn excerpt(text: &str, span: Range<usize>) -> String {
    // A machine-written file may be one enormous line.
    const CONTEXT: usize = 60;
    let in_line = |c: &char| !matches!(c, '\n' | '\r');
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    let before = text[..span.start].chars().rev().take_while(in_line);
    let before: Vec<char> = before.take(CONTEXT).map(printable).collect();
    let rest = text[span.start..].chars().take_while(in_line);
    let rest: String = rest.take(CONTEXT).map(printable).collect();
    let marked = text[span].chars().take_while(in_line).take(CONTEXT).count();
    format!(
        "  | {}{rest}\n  | {}{}",
        before.iter().rev().collect::<String>(),
        " ".repeat(before.len()),
        "^".repeat(marked.max(1))
    )
}
