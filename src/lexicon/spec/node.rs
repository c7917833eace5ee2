//! TOML values that know where they are, so that every mistake can be pointed at.

use std::ops::Range;

use rustc_hash::FxHashMap;
use toml::Spanned;
use toml::de::DeValue;

use super::Source;
use super::excerpt::is_name_letter;
use crate::InputError;
use crate::error::suggest;
use crate::wording::some_of;

pub(crate) type Checked<T> = Result<T, InputError>;

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(crate) source: Source<'a>,
    value: &'a Spanned<DeValue<'a>>,
}

/// A key of a table, with its value.
pub(crate) struct Entry<'a> {
    pub(crate) key: &'a str,
    pub(crate) key_span: Range<usize>,
    pub(crate) value: Node<'a>,
}

impl Entry<'_> {
    pub(crate) fn fault(&self, cause: impl Into<String>) -> InputError {
        self.value.source.fault(self.key_span.clone(), cause)
    }
}

impl<'a> Node<'a> {
    pub(crate) fn new(source: Source<'a>, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { source, value }
    }

    pub(crate) fn span(self) -> Range<usize> {
        self.value.span()
    }

    pub(crate) fn start(self) -> usize {
        self.span().start
    }

    pub(crate) fn fault(self, cause: impl Into<String>) -> InputError {
        self.source.fault(self.span(), cause)
    }

    fn mismatch(self, wanted: &str) -> InputError {
        let found = match self.value.get_ref() {
            DeValue::String(_) => "a text",
            DeValue::Integer(_) => "a whole number",
            DeValue::Float(_) => "a decimal number",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        self.fault(format!("expected {wanted}, but this is {found}"))
    }

    pub(crate) fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub(crate) fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.value.get_ref().as_table()?.get(key).map(|value| Self { value, ..self })
    }

    pub(crate) fn require(self, key: &str) -> Checked<Self> {
        self.get(key).ok_or_else(|| self.fault(format!("`{key}` is missing here")))
    }

    /// The value of `key` as `read` sees it, if there is one.
    pub(crate) fn optional<T>(
        self,
        key: &str,
        read: impl FnOnce(Self) -> Checked<T>,
    ) -> Checked<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub(crate) fn entries(self) -> Checked<Vec<Entry<'a>>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.mismatch("a table"))?;
        Ok(table
            .iter()
            .map(|(key, value)| Entry {
                key: key.get_ref(),
                key_span: key.span(),
                value: Self { value, ..self },
            })
            .collect())
    }

    /// The entries of the table under `key`, if there is one.
    pub(crate) fn section(self, key: &str) -> Checked<Vec<Entry<'a>>> {
        Ok(self.optional(key, Self::entries)?.unwrap_or_default())
    }

    /// Checks that this is a table with no keys but `known`.
    pub(crate) fn with_keys(self, known: &[&str]) -> Checked<Self> {
        match self.entries()?.iter().find(|entry| !known.contains(&entry.key)) {
            Some(entry) => Err(entry
                .fault(format!("unknown key `{}`", entry.key))
                .with_help(choices(entry.key, known))),
            None => Ok(self),
        }
    }

    pub(crate) fn items(self) -> Checked<Vec<Self>> {
        let items = self
            .value
            .get_ref()
            .as_array()
            .ok_or_else(|| self.mismatch("a list in square brackets"))?;
        Ok(items.iter().map(|value| Self { value, ..self }).collect())
    }

    /// The items of a list, or else the value itself.
    pub(crate) fn one_or_more(self) -> Vec<Self> {
        // An error is costly to make, since it counts lines.
        if self.is_list() { self.items().unwrap_or_default() } else { vec![self] }
    }

    /// A text that is not blank. A whole number needs no quotes.
    pub(crate) fn word(self) -> Checked<String> {
        match self.value.get_ref() {
            DeValue::String(text) if text.trim().is_empty() => {
                Err(self.fault("this text is empty"))
            }
            DeValue::String(text) => Ok(text.trim().to_owned()),
            DeValue::Integer(_) => Ok(self.source.text[self.span()].to_owned()),
            _ => Err(self.mismatch("a text in quotes")),
        }
    }

    /// A text exactly as it is written.
    pub(crate) fn text(self) -> Checked<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.mismatch("a text in quotes"))
    }

    /// Where byte `offset` of [`Self::text`] is in the file, which adds quotes and escapes.
    pub(crate) fn locate(self, offset: usize) -> usize {
        let written = &self.source.text[self.span()];
        let has_escapes = written.starts_with('"');
        let mut rest = match written.strip_prefix("\"\"\"").or(written.strip_prefix("'''")) {
            Some(block) => block.strip_prefix('\n').unwrap_or(block),
            None => written.get(1..).unwrap_or_default(),
        };
        for (at, letter) in self.text().unwrap_or_default().char_indices() {
            while has_escapes
                && matches!(rest.as_bytes(), [b'\\', b' ' | b'\t' | b'\r' | b'\n', ..])
            {
                rest = rest[1..].trim_ascii_start();
            }
            if at >= offset {
                break;
            }
            let width = match rest.as_bytes() {
                [b'\\', b'x', ..] if has_escapes => 4,
                [b'\\', b'u', ..] if has_escapes => 6,
                [b'\\', b'U', ..] if has_escapes => 10,
                [b'\\', ..] if has_escapes => 2,
                _ => letter.len_utf8(),
            };
            rest = rest.get(width..).unwrap_or_default();
        }
        self.span().end - rest.len()
    }

    pub(crate) fn words(self) -> Checked<Vec<String>> {
        self.one_or_more().into_iter().map(Self::word).collect()
    }

    /// A text that is one of `known`, as its index there.
    pub(crate) fn choice(self, what: &str, known: &[&str]) -> Checked<usize> {
        let word = self.word()?;
        let unknown =
            || self.fault(format!("there is no {what} `{word}`")).with_help(choices(&word, known));
        known.iter().position(|name| *name == word).ok_or_else(unknown)
    }

    pub(crate) fn integer(self) -> Checked<i64> {
        let integer =
            self.value.get_ref().as_integer().ok_or_else(|| self.mismatch("a whole number"))?;
        i64::from_str_radix(integer.as_str(), integer.radix())
            .map_err(|_| self.fault("this number is too large"))
    }

    pub(crate) fn is_integer(self) -> bool {
        self.value.get_ref().is_integer()
    }

    pub(crate) fn is_boolean(self) -> bool {
        self.value.get_ref().is_bool()
    }

    pub(crate) fn boolean(self) -> Checked<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.mismatch("true or false"))
    }

    /// Each key and each text in this value, at any depth.
    pub(crate) fn texts(self) -> Vec<&'a str> {
        let (mut texts, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            if node.is_table() {
                for entry in node.entries().unwrap_or_default() {
                    texts.push(entry.key);
                    pending.push(entry.value);
                }
            } else if node.is_list() {
                pending.extend(node.one_or_more());
            } else if !node.is_integer() && !node.is_boolean() {
                texts.extend(node.text());
            }
        }
        texts
    }

    /// How often each name stands in [`Self::texts`].
    pub(crate) fn uses(self) -> FxHashMap<&'a str, usize> {
        let mut uses = FxHashMap::default();
        let names = self.texts().into_iter().flat_map(|text| text.split(|c| !is_name_letter(c)));
        names.for_each(|name| *uses.entry(name).or_default() += 1);
        uses
    }
}

pub(crate) fn choices(given: &str, known: &[&str]) -> Option<String> {
    const SHOWN: usize = 20;
    let listed = || format!("expected one of: {}", some_of(known.iter(), SHOWN));
    suggest(given, known.iter().copied()).or_else(|| (!known.is_empty()).then(listed))
}
