//! The sections of a spec that make a composition procedure.

use std::path::Path;

use super::node::{Checked, Node};
use super::spec_file::{self, Parts};
use super::{Source, bundled, equations, grammar, signatures, transitions};
use crate::compose::Refuters;
use crate::formats::input_name;
use crate::{InputError, Lexicon, Procedure, Result};

/// A spec needs one of these to judge anything.
pub(super) const SECTIONS: &[&str] = &["grammar", "signatures", "transitions"];

impl Procedure {
    /// Reads the procedure of a TOML spec. If there is no such file, `path` may name a bundled one.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has a mistake, or describes no procedure.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&bundled::file_or_bundled(path)?, &input_name(path))
    }

    /// As [`Self::read`], from text. Errors call the text `name`.
    ///
    /// # Errors
    ///
    /// If the text has a mistake, or describes no procedure.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let source = Source::new(name, text);
        if source.is_json() {
            let is_model = serde_json::from_str::<serde_json::Value>(source.text)
                .is_ok_and(|it| it["learned"].is_object());
            let model = InputError::in_file(name, "this is a model, and not a spec")
                .with_help("`lexsym fit --method grammar -o FILE.toml` writes a spec".to_owned());
            return Err(if is_model { model } else { no_procedure(name) }.into());
        }
        Ok(spec_file::read_then(source, Parts::Lexicon, |root, spec| read(root, spec.lexicon))?)
    }
}

pub(super) fn is_in(root: Node<'_>) -> bool {
    SECTIONS.iter().any(|section| root.get(section).is_some())
}

pub(super) fn read(root: Node<'_>, lexicon: Lexicon) -> Checked<Procedure> {
    if !is_in(root) {
        return Err(no_procedure(root.source.name));
    }
    let grammar = root.optional("grammar", |node| grammar::read(node, &lexicon))?;
    let refuters = Refuters {
        signatures: root.optional("signatures", |node| signatures::read(node, &lexicon))?,
        transitions: root.optional("transitions", |node| transitions::read(node, &lexicon))?,
    };
    let equations = root.optional("equations", equations::read)?;
    let fingerprint = xxhash_rust::xxh3::xxh3_64(root.source.text.as_bytes());
    Ok(Procedure { lexicon, grammar, refuters, equations, fingerprint })
}

fn no_procedure(file: &str) -> InputError {
    let sections: Vec<String> = SECTIONS.iter().map(|name| format!("[{name}]")).collect();
    InputError::in_file(file, "this is a lexicon, with no composition procedure")
        .with_help(format!("a procedure is a TOML spec with {}", sections.join(" or ")))
}
