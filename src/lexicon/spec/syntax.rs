//! From the text of a spec to TOML values.

use std::borrow::Cow;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Source;
use super::node::Checked;
use super::relation_file::dimacs;
use crate::InputError;
use crate::data::composed;

/// Parsed, TOML takes many times its size.
pub(crate) const MAX_BYTES: usize = 100_000_000;

/// Whether a text that is not JSON is meant as a spec, with or without mistakes.
pub(super) fn is_toml(source: Source<'_>) -> bool {
    let mut lines = source.text.lines().map(str::trim);
    let Some(first) = lines.find(|line| !line.is_empty() && !line.starts_with('#')) else {
        return true;
    };
    let is_key = |text: &str| {
        text.trim_end().chars().take_while(|c| !"\"'".contains(*c)).all(|c| !"\t,;".contains(c))
    };
    let opens_as_toml =
        first.starts_with('[') || first.split_once('=').is_some_and(|it| is_key(it.0));
    match extension(source.name).as_str() {
        "toml" => true,
        "tsv" | "csv" => opens_as_toml && parse(source).is_ok(),
        // A graph's opening comment may hold any sign.
        _ => opens_as_toml && !dimacs::is_graph(source),
    }
}

/// In lower case, and looking through `.gz`.
pub(super) fn extension(name: &str) -> String {
    let name = name.to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}

/// The top table of a file that has none.
pub(super) fn empty() -> Spanned<DeValue<'static>> {
    Spanned::new(0..0, DeValue::Table(DeTable::new()))
}

/// The top table, with all accents composed, so that a name is the same however it was typed.
pub(super) fn parse(source: Source<'_>) -> Checked<Spanned<DeValue<'_>>> {
    if source.text.len() > MAX_BYTES {
        let cause = format!("the spec is over the limit of {} MB", MAX_BYTES / 1_000_000);
        let help = "a JSON lexicon may be larger".to_owned();
        return Err(InputError::in_file(source.name, cause).with_help(help));
    }
    let table = DeTable::parse(source.text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let help = advice(source, span.start).map(str::to_owned);
        source.fault(span, error.message()).with_help(help)
    })?;
    let mut root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    compose_accents(source, root.get_mut())?;
    Ok(root)
}

/// Help for two common mistakes: curly quotes, and a key that needs quotes.
fn advice(source: Source<'_>, at: usize) -> Option<&'static str> {
    let (before, rest) = source.text.split_at_checked(at)?;
    let (before, rest) = (before.rsplit('\n').next()?, rest.lines().next()?);
    if rest.starts_with(['“', '”', '„', '‘', '’', '«']) {
        return Some("quotes must be straight: \"like these\"");
    }
    let is_in_key = !before.trim().is_empty() && !before.contains(['=', '"', '\'', '[', '{']);
    (is_in_key && rest.contains('='))
        .then_some("a key goes in quotes unless it has only A to Z, a to z, digits, `-` and `_`")
}

/// The parser bounds the depth of this recursion.
fn compose_accents(source: Source<'_>, value: &mut DeValue<'_>) -> Checked<()> {
    match value {
        DeValue::String(text) => compose(text),
        DeValue::Array(items) => {
            items.iter_mut().try_for_each(|item| compose_accents(source, item.get_mut()))?;
        }
        DeValue::Table(table) => {
            for (mut key, mut value) in std::mem::take(table) {
                compose(key.get_mut());
                compose_accents(source, value.get_mut())?;
                let span = key.span();
                if table.insert(key, value).is_some() {
                    return Err(source.fault(span, "duplicate key"));
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn compose(text: &mut Cow<'_, str>) {
    if let Cow::Owned(changed) = composed(text) {
        *text = changed.into();
    }
}
