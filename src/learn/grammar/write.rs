//! Writing an induced grammar as a spec.

use toml_writer::ToTomlKey;

use super::WrittenRule;
use crate::data::{SOURCE, TARGET};
use crate::learn::InducedGrammar;
use crate::learn::toml_values::{list, quoted};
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
            if !outline.gathered.is_empty() {
                let part =
                    |(name, joiner): &(String, String)| format!("{name} = {}", quoted(joiner));
                let parts = Vec::from_iter(outline.gathered.iter().map(part)).join(", ");
                lines.push("# The `target` of a phrase is its variable, and its conjuncts rise in these parts.".to_owned());
                lines.push(format!("gather = {{ {parts} }}"));
            }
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
    let comment = rule.example.as_ref().map_or(String::new(), |(texts, uses)| {
        let texts = Vec::from_iter(texts.iter().map(|text| shown(text)));
        format!("  # {}  ({uses} uses)\n", texts.join("  =>  "))
    });
    let part = |(name, items): &(String, Vec<String>)| match &items[..] {
        [item] => format!(", {name} = {}", quoted(item)),
        _ => {
            let items = String::from_iter(items.iter().map(|it| format!("    {},\n", quoted(it))));
            format!(", {name} = [\n{items}  ]")
        }
    };
    let parts: String = rule.parts.iter().map(part).collect();
    let source = quoted(&rule.source);
    match &rule.target {
        Some(target) => {
            format!("{comment}  {{ source = {source}, target = {}{parts} }},\n", quoted(target))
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
