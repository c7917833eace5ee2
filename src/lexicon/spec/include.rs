//! The other files that a spec names: those that it includes, and those that it takes a relation from.

use std::collections::hash_map::Entry as Slot;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use indicatif::HumanCount;
use rustc_hash::FxHashMap;

use super::condition::Budget;
use super::node::{Checked, Node, choices};
use super::relation_file::{self, Format};
use super::relations::is_from_file;
use super::{Source, bundled, syntax};
use crate::data::Encoding;
use crate::data::files::{is_named_json, read_text};
use crate::lexicon::Builder;
use crate::{Error, InputError};

const MAX_DEPTH: usize = 16;
/// A file counts as often as it is read.
const MAX_FILES: usize = 256;
/// The symbols and the members of tuples that are copied out of other files.
const MAX_WEIGHT: usize = 100_000_000;

/// A file as a spec names it: `"facts.tsv"`, or a table that also says how to read it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Reference {
    /// From where the user is, so that messages can name it.
    path: PathBuf,
    bundled: Option<&'static str>,
    format: Option<Format>,
    encoding: Option<String>,
}

impl Reference {
    fn read(node: Node<'_>) -> Checked<Self> {
        let given =
            PathBuf::from(if node.is_table() { node.require("file")? } else { node }.word()?);
        let path = Path::new(node.source.name).parent().unwrap_or(Path::new("")).join(&given);
        let bundled = bundled::find(&given).filter(|_| !path.is_file());
        let format = |name: Node<'_>| Ok(Format::ALL[name.choice("format", &Format::NAMES)?]);
        Ok(Self {
            path: if bundled.is_some() { given } else { path },
            bundled,
            format: node.optional("format", format)?,
            encoding: node.optional("encoding", Node::word)?,
        })
    }

    /// What keeps the file from being opened is a fault of the spec at `node`.
    fn text(&self, node: Node<'_>) -> Checked<String> {
        if let Some(text) = self.bundled {
            return Ok(text.to_owned());
        }
        // A device or a pipe could keep us waiting for ever.
        if !self.path.is_file() {
            let fault = node.fault(format!("there is no file `{}`", self.path.display()));
            return Err(fault.with_help("a path is relative to the spec's folder".to_owned()));
        }
        let encoding = self.encoding.as_deref().map_or(Ok(Encoding::default()), str::parse);
        encoding.and_then(|encoding| read_text(&self.path, encoding)).map_err(|error| match error {
            Error::Input(fault) if fault.help.as_ref().is_some_and(|it| it.contains("--encoding")) => {
                let help = r#"say in the spec how it is encoded: { file = "…", encoding = "windows-1252" }"#;
                fault.with_help(help.to_owned())
            }
            Error::Input(fault) => *fault,
            other => node.fault(other.to_string()),
        })
    }
}

/// The state of reading one spec with all the files under it, which share their limits.
pub(super) struct Includes {
    /// The specs that are being read, from the outermost.
    open: Vec<PathBuf>,
    files: usize,
    weight: usize,
    pub(super) budget: Budget,
}

impl Includes {
    pub(super) fn of(source: Source<'_>) -> Self {
        Self { open: vec![source.name.into()], files: 0, weight: 0, budget: Budget::default() }
    }

    /// Adds what the spec with this top table takes from other files.
    pub(super) fn add_all(&mut self, builder: &mut Builder, root: Node<'_>) -> Checked<()> {
        for node in included(root) {
            node.is_table().then(|| node.with_keys(&["file", "format", "encoding"])).transpose()?;
            let other = self.load(&Reference::read(node)?, node)?;
            self.charge(other.weight(), node)?;
            builder.include(&other).map_err(|cause| node.fault(cause))?;
        }
        // Many relations may come from one large file.
        let mut loaded = FxHashMap::default();
        for entry in root.section("relations")?.into_iter().filter(is_from_file) {
            let node = entry.value.with_keys(&["file", "relation", "format", "encoding"])?;
            let reference = Reference::read(node)?;
            let other = match loaded.entry(reference.clone()) {
                Slot::Occupied(slot) => slot.into_mut(),
                Slot::Vacant(slot) => slot.insert(self.load(&reference, node.require("file")?)?),
            };
            let wanted = node.optional("relation", Node::word)?.unwrap_or(entry.key.to_owned());
            let names = Vec::from_iter(other.relations().iter().map(|it| it.name.as_str()));
            let nth = names.iter().position(|name| *name == wanted).ok_or_else(|| {
                let cause = format!("{} has no relation `{wanted}`", reference.path.display());
                let span = node.get("relation").map_or(entry.key_span.clone(), Node::span);
                root.source.fault(span, cause).with_help(choices(&wanted, &names))
            })?;
            self.charge(other.relations()[nth].members.len(), node)?;
            builder.include_relation(entry.key, other, nth).map_err(|cause| entry.fault(cause))?;
        }
        Ok(())
    }

    fn load(&mut self, reference: &Reference, node: Node<'_>) -> Checked<Builder> {
        self.admit(reference, node)?;
        let (name, text) = (reference.path.display().to_string(), reference.text(node)?);
        let source = Source::new(&name, &text);
        if reference.format.is_some() {
            return relation_file::read(source, reference.format);
        }
        self.open.push(reference.path.clone());
        let builder = source.builder(self);
        self.open.pop();
        builder
    }

    fn admit(&mut self, reference: &Reference, node: Node<'_>) -> Checked<()> {
        let path = &reference.path;
        // Opening a pipe to compare it could block.
        let is_same = |open: &PathBuf| {
            open.is_file() && path.is_file() && same_file::is_same_file(open, path).unwrap_or(false)
        };
        self.files += 1;
        let cause = if let Some(start) = self.open.iter().position(is_same) {
            let chain = self.open[start..].iter().chain([path]).map(|it| it.display().to_string());
            format!("a spec cannot include itself: {}", Vec::from_iter(chain).join(" -> "))
        } else if self.open.len() > MAX_DEPTH {
            format!("specs include each other at most {MAX_DEPTH} deep")
        } else if self.files > MAX_FILES {
            format!("a spec reads at most {MAX_FILES} other files in all")
        } else {
            return Ok(());
        };
        Err(node.fault(cause))
    }

    fn charge(&mut self, weight: usize, node: Node<'_>) -> Result<(), InputError> {
        self.weight += weight;
        if self.weight <= MAX_WEIGHT {
            return Ok(());
        }
        Err(node.fault(format!(
            "a spec takes at most {} symbols and members of tuples from other files",
            HumanCount(MAX_WEIGHT as u64)
        )))
    }
}

fn included(root: Node<'_>) -> Vec<Node<'_>> {
    root.get("include").map(Node::one_or_more).unwrap_or_default()
}

/// The files that a text names, if it is a spec, whatever mistakes it has besides.
fn references(source: Source<'_>) -> Vec<Reference> {
    let may_name_one = ["include", "file"].iter().any(|key| source.text.contains(key));
    let is_spec = may_name_one && !source.is_json() && syntax::is_toml(source);
    let Some(Ok(root)) = is_spec.then(|| syntax::parse(source)) else { return Vec::new() };
    let root = Node::new(source, &root);
    let relations = root.section("relations").unwrap_or_default().into_iter().filter(is_from_file);
    let nodes = included(root).into_iter().chain(relations.map(|entry| entry.value));
    nodes.filter_map(|node| Reference::read(node).ok()).collect()
}

pub(super) fn names_files(text: &str) -> bool {
    references(Source::new("", text)).iter().any(|reference| reference.bundled.is_none())
}

/// The files under the spec at `path`, at any depth. They are known before it is read and even if
/// it cannot be, so that no output is written over one.
pub(crate) fn included_by(path: &Path) -> Vec<PathBuf> {
    let (mut found, mut next) = (IndexSet::from([path.to_owned()]), 0);
    while let Some(path) = found.get_index(next).filter(|_| next <= MAX_FILES).cloned() {
        next += 1;
        if path.is_file() && !is_named_json(&path) {
            // Any bytes are Latin-1, which keeps the paths of a spec in another encoding.
            let text = "latin1".parse().and_then(|encoding| read_text(&path, encoding));
            let (name, text) = (path.to_string_lossy(), text.unwrap_or_default());
            let files = references(Source::new(&name, &text)).into_iter();
            found.extend(files.filter(|it| it.bundled.is_none()).map(|it| it.path));
        }
    }
    found.into_iter().skip(1).collect()
}
