//! `lexsym._lexsym`: the library's types and calls, which the modules in `python/lexsym/` wrap.
//!
//! Start at `augmenter`. It, `checks`, `probe` and `lexicons` each bind some of the library's jobs, and
//! `data` and `files` bind their examples. `options`, `plugins` and `errors` convert keywords, Python
//! objects and errors. `threads` runs a job without the GIL.
//!
//! The bindings only convert values, and use only the library's public API. `_lexsym.pyi` must list
//! what they export.

mod augmenter;
mod checks;
mod data;
mod errors;
mod files;
mod lexicons;
mod options;
mod plugins;
mod probe;
mod threads;

#[pyo3::pymodule]
mod _lexsym {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::augmenter::{Augmenter, Run};
    #[pymodule_export]
    use crate::checks::{invariant_columns, report, verify};
    #[pymodule_export]
    use crate::data::Rows;
    #[pymodule_export]
    use crate::files::File;
    #[pymodule_export]
    use crate::lexicons::{Group, Induction, Lexicon, Procedure, text_of};
    #[pymodule_export]
    use crate::options::uses_links;
    #[pymodule_export]
    use crate::probe::probe;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| lexsym::run_command(arguments))
    }
}
