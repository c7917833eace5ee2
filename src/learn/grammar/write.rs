//! Writing an induced grammar as a spec.

use toml_writer::ToTomlKey;

use super::WrittenRule;
use crate::data::{SOURCE, TARGET};
use crate::learn::InducedGrammar;
use crate::learn::lexicon::write::{list, quoted};
use crate::lexicon::spec::VERSION;
use crate::semantics::grammar::INDUCED;

/// The most characters of a text in a comment.
const SHOWN: usize = 80;

impl InducedGrammar {
    /// The grammar as a spec, which [`Procedure::parse`](crate::Procedure::parse) reads. If no rule
    /// or word was learned, the spec has no grammar.
    pub fn to_toml(&self) -> String {
        let outline = &self.outline;
        let mut lines = vec![
            format!("{INDUCED} Edit it, and pass it to `lexsym generate`,"),
            "# or to `lexsym verify --composition`.".to_owned(),
            format!("version = {VERSION}"),
            format!("words_in = {}", quoted(SOURCE)),
            format!("meanings_in = {}", quoted(TARGET)),
            "\n[fields]".to_owned(),
        ];
        for (field, split) in [SOURCE, TARGET].iter().zip(outline.splits) {
            lines.push(format!("{field}.split = {}", quoted(split.name())));
        }
        if !outline.nonterminals.is_empty() {
            lines.push("\n[grammar]\ninduced = true".to_owned());
            lines.extend(outline.has_capitals.then(|| "capital = true".to_owned()));
            lines.push(
                "\n# Above each rule is an example, and how often the training rows use the rule."
                    .to_owned(),
            );
            lines.push("[grammar.rules]".to_owned());
        }
        for (name, rules) in &outline.nonterminals {
            let rules: String = rules.iter().map(rule).collect();
            lines.push(format!("{} = [\n{rules}]", name.to_toml_key()));
        }
        lines.push("\n[types]".to_owned());
        for (name, words) in &outline.types {
            lines.push(format!("{} = {}", name.to_toml_key(), list(words)));
        }
        lines.push("\n[meanings]".to_owned());
        for (word, meaning) in &outline.meanings {
            lines.push(format!("{} = {}", word.to_toml_key(), quoted(meaning)));
        }
        lines.join("\n") + "\n"
    }
}

fn rule(rule: &WrittenRule) -> String {
    let comment = rule.example.as_ref().map_or(String::new(), |([source, target], uses)| {
        format!("  # {}  =>  {}  ({uses} uses)\n", shown(source), shown(target))
    });
    let source = quoted(&rule.source);
    match &rule.target {
        Some(target) => {
            format!("{comment}  {{ source = {source}, target = {} }},\n", quoted(target))
        }
        None => format!("{comment}  {source},\n"),
    }
}

/// A comment cannot hold control characters.
fn shown(text: &str) -> String {
    let letters =
        text.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    letters.take(SHOWN).chain(text.chars().nth(SHOWN).map(|_| '…')).collect()
}
