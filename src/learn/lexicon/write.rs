//! Writing learned entries as a spec.

use std::path::Path;

use toml_writer::ToTomlKey;

use super::Induction;
use crate::Result;
use crate::data::files::{OutputFile, is_named_json};
use crate::learn::toml_values::{list, quoted};
use crate::lexicon::Entries;
use crate::lexicon::spec::VERSION;

impl Induction {
    /// The lexicon as a TOML spec, which a person can read and edit.
    pub fn to_toml(&self) -> String {
        spec(&self.entries)
    }

    /// Writes the lexicon: as JSON if the name ends in `.json`, and otherwise as a TOML spec.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let is_json = is_named_json(path.as_ref());
        let text = if is_json { self.lexicon().to_json() } else { self.to_toml() };
        OutputFile::write_whole(Some(path.as_ref()), &text)
    }
}

fn spec(entries: &Entries) -> String {
    let mut lines = vec![
        "# Learned by `lexsym induce`. Edit it, and pass it to `lexsym augment --lexicon`."
            .to_owned(),
        format!("version = {VERSION}"),
    ];
    lines.extend(entries.words_in.iter().map(|field| format!("words_in = {}", quoted(field))));
    lines
        .extend(entries.meanings_in.iter().map(|field| format!("meanings_in = {}", quoted(field))));
    if entries.settings.paired {
        lines.push(
            "\n# A word moves only in examples that hold its meaning too.\npaired = true"
                .to_owned(),
        );
    }
    if entries.settings.annotated {
        let comment =
            "# A word moves only where it is the whole value of a slot that `after` lists.";
        lines.push(format!("\n{comment}\nannotated = true"));
    }
    if entries.settings.as_written {
        let comment = "# Every swap is made, also where the data speaks against it.";
        lines.push(format!("\n{comment}\nas_written = true"));
    }
    if let Some(column) = &entries.settings.scope {
        let comment = "# A row has only the words that are listed within its value in this column.";
        lines.push(format!("\n{comment}\nscope = {}", quoted(column)));
    }
    if !entries.fixed.is_empty() {
        let comment = "# These have a meaning but no peer. Move one to a type to have it swapped.";
        lines.push(format!("\n{comment}\nfixed = {}", list(&entries.fixed)));
    }

    lines.push("\n[fields]".to_owned());
    for (name, field) in &entries.settings.fields {
        lines.extend(
            field
                .split
                .map(|split| format!("{}.split = {}", name.to_toml_key(), quoted(split.name()))),
        );
        lines.extend(
            field.syntax.map(|it| format!("{}.syntax = {}", name.to_toml_key(), quoted(it.name()))),
        );
    }
    lines.push("\n# The words of one type are swapped with each other.".to_owned());
    let has_senses = entries.domains().flat_map(|it| &it.1.types).any(|it| !it.after.is_empty());
    if has_senses && !entries.settings.annotated {
        lines.push(
            "# With `after`, that is so only where the meaning follows one of those words."
                .to_owned(),
        );
    }
    if entries.within.is_empty() {
        push_words(entries, "", &mut lines);
    }
    for (domain, entries) in &entries.within {
        let table = format!("within.{}", domain.to_toml_key());
        lines.push(format!("\n[{table}]"));
        lines.extend(
            (!entries.fixed.is_empty()).then(|| format!("fixed = {}", list(&entries.fixed))),
        );
        push_words(entries, &format!("{table}."), &mut lines);
    }
    lines.join("\n") + "\n"
}

fn push_words(entries: &Entries, table: &str, lines: &mut Vec<String>) {
    lines.push(format!("[{table}types]"));
    for word_type in &entries.types {
        let (name, words) = (word_type.name.to_toml_key(), list(&word_type.words));
        lines.push(match word_type.after.is_empty() {
            true => format!("{name} = {words}"),
            false => format!("{name}.after = {}\n{name}.words = {words}", list(&word_type.after)),
        });
    }
    lines.push(format!("\n[{table}meanings]"));
    for (word, meanings) in &entries.meanings {
        let value = if let [only] = &meanings[..] { quoted(only) } else { list(meanings) };
        lines.push(format!("{} = {value}", word.to_toml_key()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::{Lexicon, WordType};

    #[test]
    fn any_text_survives() {
        let odd = ["\"", "'''", "\\", "<&>", "]]>", "a\nb", "a\rb", "\0", "\x1b\x7f", "#", "a.b"];
        let texts = |prefix: &str| odd.map(|text| format!("{prefix}{text}")).to_vec();
        let word_type = |name: String| WordType { name, words: texts(""), after: texts("after") };
        let entries = Entries {
            types: texts("type").into_iter().map(word_type).collect(),
            meanings: texts("")
                .into_iter()
                .zip(texts("m").into_iter().map(|it| vec![it]))
                .collect(),
            fixed: texts("fixed"),
            ..Entries::default()
        };
        let json = entries.to_lexicon().to_json();
        for text in [spec(&entries), json.clone()] {
            assert_eq!(Lexicon::parse(&text, "written").unwrap().to_json(), json);
        }
    }
}
