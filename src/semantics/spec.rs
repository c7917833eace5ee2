//! The sections of a spec that make a composition procedure.

use std::path::Path;

use super::{equations, grammar, signatures, transitions};
use crate::data::Encoding;
use crate::data::files::input_name;
use crate::lexicon::Lexicon;
use crate::lexicon::spec::node::{Checked, Node};
use crate::lexicon::spec::{Source, file_or_bundled};
use crate::semantics::{Procedure, Refuters};
use crate::{InputError, Result};

/// A spec needs one of these to judge anything.
pub(crate) const SECTIONS: &[&str] = &["grammar", "signatures", "transitions"];

impl Procedure {
    /// Reads the procedure of a TOML spec. If there is no such file, `path` may name a bundled one.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has a mistake, or describes no procedure.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&file_or_bundled(path, Encoding::default())?, &input_name(path))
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
        Ok(source.read_toml(|root, builder| read_procedure(root, source.finish(builder)))?)
    }
}

pub(crate) fn has_procedure(root: Node<'_>) -> bool {
    SECTIONS.iter().any(|section| root.get(section).is_some())
}

pub(crate) fn read_procedure(root: Node<'_>, lexicon: Lexicon) -> Checked<Procedure> {
    if !has_procedure(root) {
        return Err(no_procedure(root.source.name));
    }
    let grammar = root.optional("grammar", |node| grammar::spec::read(node, &lexicon))?;
    let refuters = Refuters {
        signatures: root.optional("signatures", |node| signatures::spec::read(node, &lexicon))?,
        transitions: root
            .optional("transitions", |node| transitions::spec::read(node, &lexicon))?,
    };
    let equations = root.optional("equations", |node| equations::spec::read(node, root))?;
    // What a spec takes from other files is all in its lexicon.
    let included = (!lexicon.included_files().is_empty()).then(|| lexicon.to_json());
    let content = [root.source.text, &included.unwrap_or_default()].concat();
    let fingerprint = xxhash_rust::xxh3::xxh3_64(content.as_bytes());
    Ok(Procedure { lexicon, grammar, refuters, equations, fingerprint })
}

fn no_procedure(file: &str) -> InputError {
    let sections: Vec<String> = SECTIONS.iter().map(|name| format!("[{name}]")).collect();
    InputError::in_file(file, "this is a lexicon, with no composition procedure")
        .with_help(format!("a procedure is a TOML spec with {}", sections.join(" or ")))
}
