//! The sections of a spec that give its words: fields, types, features and meanings.
//!
//! Start at [`read`]. `paradigms` reads the types that are written as tables of inflected forms,
//! and `typos` looks for misspelt words. Each entry keeps its offset in the file, so that a message
//! can cite its line.

mod paradigms;
mod typos;

use indexmap::IndexMap;
use indicatif::HumanCount;

use super::node::{Checked, Entry, Node};
use crate::data::tree::Syntax;
use crate::data::{SOURCE, Split, TARGET};
use crate::lexicon::{Builder, Column, Entries, EntryOffsets, Field, MEANS, Settings, WordType};
use paradigms::{Features, Form};

/// The most numbers that all ranges of a spec may span.
const MAX_NUMBERS: u64 = 1_000_000;

pub(super) fn read(root: Node<'_>) -> Checked<Builder> {
    let fields = root
        .section("fields")?
        .iter()
        .map(|entry| Ok((entry.key.to_owned(), field(entry.value)?)))
        .collect::<Checked<Vec<_>>>()?;
    let mut names: Vec<&str> = fields.iter().map(|(name, _)| name.as_str()).collect();
    names.extend(
        [SOURCE, TARGET].into_iter().filter(|usual| fields.iter().all(|(name, _)| name != usual)),
    );
    let field_name =
        |key| root.optional(key, |node| Ok(names[node.choice("field", &names)?].to_owned()));
    let mut numbers_left = MAX_NUMBERS;
    let (mut features, mut paradigms) = (Features::read(root)?, Vec::new());
    for entry in root.section("types")? {
        paradigms.extend(entry.value.optional("forms", |it| features.paradigm(it))?);
    }
    let (words, mut offsets) = read_words(root, &paradigms, &mut numbers_left)?;
    typos::check(root, &words)?;
    let stray = typos::stray_meaning(root, &words);
    let (scope, mut within) = (root.optional("scope", Node::word)?, IndexMap::new());
    for domain in root.section("within")? {
        if scope.is_none() {
            return Err(domain
                .fault("no column says which rows these words are for")
                .with_help("name it at the top of the file: scope = \"db_id\"".to_owned()));
        }
        let node = domain.value.with_keys(&["types", "meanings", "fixed"])?;
        let (entries, starts) = read_words(node, &[], &mut numbers_left)?;
        typos::check(node, &entries)?;
        within.insert(domain.key.to_owned(), entries);
        offsets.within.push(starts);
    }
    let entries = Entries {
        words_in: field_name("words_in")?,
        meanings_in: field_name("meanings_in")?,
        within,
        settings: Settings {
            ambiguous: root.optional("ambiguous", Node::words)?.unwrap_or_default(),
            paired: root.optional("paired", Node::boolean)?.unwrap_or(false),
            annotated: root.optional("annotated", Node::boolean)?.unwrap_or(false),
            as_written: root.optional("as_written", Node::boolean)?.unwrap_or(false),
            fields,
            scope,
        },
        ..words
    };
    let mut builder = entries.to_builder(&offsets);
    builder.notes.extend(stray);
    features.add(&mut builder, &paradigms);
    Ok(builder)
}

/// `paradigms` are those of the types that have one, in their order.
fn read_words(
    root: Node<'_>,
    paradigms: &[Vec<Form<'_>>],
    numbers_left: &mut u64,
) -> Checked<(Entries, EntryOffsets)> {
    let mut offsets = EntryOffsets::default();
    let (mut types, mut unread) = (Vec::new(), paradigms.iter());
    for entry in root.section("types")? {
        let forms = entry.value.get("forms").and_then(|_| unread.next());
        let (word_type, starts) = word_type(&entry, forms, numbers_left)?;
        types.push(word_type);
        offsets.types.push(starts);
    }
    let mut meanings = IndexMap::new();
    for entry in root.section("meanings")? {
        let word = entry.key.trim();
        if meanings.insert(word.to_owned(), entry.value.words()?).is_some() {
            return Err(entry.fault(format!("`{word}` has its meanings already")));
        }
        offsets.meanings.push(entry.key_span.start);
    }
    for form in paradigms.iter().flatten() {
        let Some(meaning) = form.meaning.map(str::to_owned) else { continue };
        let own = meanings.entry(form.word.clone()).or_insert_with(|| {
            offsets.meanings.push(form.start);
            Vec::new()
        });
        own.extend((!own.contains(&meaning)).then_some(meaning));
    }
    offsets
        .fixed
        .extend(root.get("fixed").into_iter().flat_map(Node::one_or_more).map(Node::start));
    let fixed = root.optional("fixed", Node::words)?.unwrap_or_default();
    Ok((Entries { types, meanings, fixed, ..Entries::default() }, offsets))
}

fn field(node: Node<'_>) -> Checked<Field> {
    let column = |node: Node<'_>| match node.is_integer() {
        true => usize::try_from(node.integer()?)
            .ok()
            .filter(|&number| number > 0)
            .map(Column::Number)
            .ok_or_else(|| node.fault("columns count from 1")),
        false => node.word().map(Column::Name),
    };
    let node = node.with_keys(&["columns", "split", "syntax"])?;
    Ok(Field {
        columns: node
            .get("columns")
            .into_iter()
            .flat_map(Node::one_or_more)
            .map(column)
            .collect::<Checked<_>>()?,
        syntax: node.optional("syntax", |it| {
            Ok(Syntax::ALL[it.choice("syntax named", &Syntax::ALL.map(Syntax::name))?])
        })?,
        split: node.optional("split", |split| {
            Ok(Split::ALL[split.choice("way to split named", &Split::ALL.map(Split::name))?])
        })?,
    })
}

/// A type, and the byte at which each of its words is given.
fn word_type(
    entry: &Entry<'_>,
    forms: Option<&Vec<Form<'_>>>,
    numbers_left: &mut u64,
) -> Checked<(WordType, Vec<usize>)> {
    if entry.key == MEANS {
        return Err(entry.fault(format!(
            "`{MEANS}` is the relation that [meanings] makes, and cannot name a type"
        )));
    }
    let (name, node) = (entry.key.to_owned(), entry.value);
    if !node.is_table() {
        let (words, starts) = word_list(node)?;
        return Ok((WordType { name, words, after: Vec::new() }, starts));
    }
    if let Some(forms) = forms {
        node.with_keys(&["forms"])?;
        let words =
            IndexMap::<_, _>::from_iter(forms.iter().map(|it| (it.word.as_str(), it.start)));
        let (words, starts) = words.into_iter().map(|(word, at)| (word.to_owned(), at)).unzip();
        return Ok((WordType { name, words, after: Vec::new() }, starts));
    }
    if let Some(forms) = node.get("forms") {
        return Err(forms.fault("a paradigm holds in all rows, and cannot stand within a scope"));
    }
    let node = node.with_keys(&["words", "from", "to", "after", "forms"])?;
    let (mut words, mut starts) = node.optional("words", word_list)?.unwrap_or_default();
    if node.get("words").is_none() && node.get("from").is_none() {
        return Err(
            entry.fault(format!("the type `{name}` needs `words`, `forms`, or `from` and `to`"))
        );
    }
    if node.get("from").is_some() || node.get("to").is_some() {
        let (from, to) = (node.require("from")?.integer()?, node.require("to")?.integer()?);
        if from > to {
            return Err(node.require("to")?.fault("a range counts up, but this is below `from`"));
        }
        if from.abs_diff(to) >= *numbers_left {
            let limit = HumanCount(MAX_NUMBERS);
            let cause = format!("a spec's ranges span at most {limit} numbers in all");
            return Err(node.require("to")?.fault(cause));
        }
        *numbers_left -= from.abs_diff(to) + 1;
        words.extend((from..=to).map(|number| number.to_string()));
        starts.resize(words.len(), node.require("from")?.start());
    }
    let after = node.optional("after", Node::words)?.unwrap_or_default();
    Ok((WordType { name, words, after }, starts))
}

/// A list, because `"red, blue"` would quietly be one phrase.
fn word_list(node: Node<'_>) -> Checked<(Vec<String>, Vec<usize>)> {
    node.items()?.into_iter().map(|item| Ok((item.word()?, item.start()))).collect()
}
