//! The library's errors as Python's exceptions.

use lexsym::Error;
use pyo3::exceptions::PyOSError;
use pyo3::{PyErr, import_exception};

import_exception!(lexsym.errors, DeclinedError);
import_exception!(lexsym.errors, InputError);
import_exception!(lexsym.errors, LexsymError);
import_exception!(lexsym.errors, UsageError);

/// The library's advice names the command's flags. A longer one comes before its own beginning.
const KEYWORDS: [(&str, &str); 24] = [
    ("--aligner hmm", "aligner=\"hmm\""),
    ("--against TRAIN", "against="),
    ("--all", "count=\"all\""),
    ("--any-word-order", "word_order=False"),
    ("--composition C", "composition="),
    ("--count", "count"),
    ("--exclude file", "excluded rows"),
    ("--format", "format="),
    ("--header", "header=True"),
    ("--keep", "keep="),
    ("or --lexicon L", "or lexicon= and"),
    ("--lexicon", "lexicon="),
    ("--max-depth", "max_depth"),
    ("--method archer", "method=\"archer\""),
    ("--method grammar", "method=\"grammar\""),
    ("--method swap", "method=\"swap\""),
    ("--method", "method"),
    ("--no-header", "header=False"),
    ("--no-target", "target=()"),
    ("--skip-bad", "skip_bad=True"),
    ("--source", "source="),
    ("--targets", "targets="),
    ("--target ", "target= "),
    ("--concatenate", "concatenate="),
];

/// The message, with keywords in place of flags.
pub(crate) fn in_keywords(message: &str) -> String {
    let (mut said, mut rest) = (String::new(), message);
    while let Some(first) = rest.chars().next() {
        let own = &rest[..first.len_utf8()];
        let known = KEYWORDS.into_iter().find(|(flag, _)| rest.starts_with(flag));
        let (old, new) = known.unwrap_or((own, own));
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
