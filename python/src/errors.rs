//! The library's errors as Python's exceptions.

use lexsym::Error;
use pyo3::exceptions::PyOSError;
use pyo3::{PyErr, import_exception};

import_exception!(lexsym.errors, DeclinedError);
import_exception!(lexsym.errors, InputError);
import_exception!(lexsym.errors, LexsymError);
import_exception!(lexsym.errors, UsageError);

/// The library's advice names the command's flags. The first entry that fits is used.
const KEYWORDS: &[(&str, &str)] = &[
    ("--aligner hmm", "aligner=\"hmm\""),
    ("--against TRAIN", "against="),
    ("--all", "count=\"all\""),
    ("--any-word-order", "word_order=False"),
    ("--carry COLUMN", "carry="),
    ("--carry", "carry="),
    ("--composition C", "composition="),
    ("--concatenate", "concatenate="),
    ("--count", "count"),
    ("--database PATH", "database="),
    ("--database", "database="),
    ("--encoding windows-1252", "encoding=\"windows-1252\""),
    ("--exclude file", "excluded rows"),
    ("--format", "format="),
    ("--header", "header=True"),
    ("--images", "images="),
    ("--invariants", "invariants="),
    ("--keep", "keep="),
    ("or --lexicon L", "or lexicon= and"),
    ("--lexicon", "lexicon="),
    ("--max-depth", "max_depth"),
    ("--method archer", "method=\"archer\""),
    ("--method auto", "method=\"auto\""),
    ("--method grammar", "method=\"grammar\""),
    ("--method local", "method=\"local\""),
    ("--method swap", "method=\"swap\""),
    ("--method", "method"),
    ("--no-header", "header=False"),
    ("--no-target", "target=()"),
    ("--rank", "rank"),
    ("--sequences mixture", "sequences=\"mixture\""),
    ("--skip-bad", "skip_bad=True"),
    ("--source and --target choose", "lexsym.read(…, source=, target=) chooses"),
    ("--source", "source="),
    ("--targets", "targets="),
    ("--target", "target="),
    ("--values", "values="),
];

/// The message, with keywords in place of flags. A part of a word, as of a file's name, is no flag.
pub(crate) fn in_keywords(message: &str) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || "-_/".contains(c);
    let (mut said, mut rest) = (String::new(), message);
    while let Some(first) = rest.chars().next() {
        let own = &rest[..first.len_utf8()];
        let is_here = |(flag, _): &(&str, &str)| {
            let after = rest.strip_prefix(flag).filter(|_| !said.ends_with(is_in_word));
            after.is_some_and(|after| !after.starts_with(is_in_word))
        };
        let (old, new) = KEYWORDS.iter().copied().find(is_here).unwrap_or((own, own));
        said.push_str(new);
        rest = &rest[old.len()..];
    }
    said
}

pub(crate) fn raise(error: Error) -> PyErr {
    let message = in_keywords(&error.to_string());
    match error {
        Error::Caller(own) => {
            own.downcast::<PyErr>().map_or_else(|_| LexsymError::new_err(message), |own| *own)
        }
        // Python picks the subclass, such as `FileNotFoundError`, by the number.
        Error::Io { file, source, .. } => match source.raw_os_error() {
            Some(number) => {
                let cause = source.to_string().replace(&format!(" (os error {number})"), "");
                PyOSError::new_err((number, cause, file))
            }
            None => std::io::Error::new(source.kind(), message).into(),
        },
        Error::Input(input) => InputError::new_err((message, input.file, input.line)),
        Error::Usage(_) => UsageError::new_err(message),
        Error::Declined(_) => DeclinedError::new_err(message),
        _ => LexsymError::new_err(message),
    }
}
