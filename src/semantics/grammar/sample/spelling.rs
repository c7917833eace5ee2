//! Spaces and capitals, which a grammar does not judge. Samples follow the training rows in them,
//! and the spec where those do not tell.

use super::super::{Element, Grammar, Rule};
use super::language::Language;
use super::tree::{Label, Tree};
use crate::data::{Case, Casing, Detokeniser, Examples, composed, tokens};

pub(super) struct Spelling {
    /// For each rule, whether the spec has a space before each of its elements.
    spaces: Vec<Vec<bool>>,
    detokenisers: [Detokeniser; 2],
    /// Whether a source of one token, and one of several, starts with a capital.
    capitals: [bool; 2],
}

impl Spelling {
    pub(super) fn learn(
        language: &Language,
        examples: &Examples,
        parsed: &[(usize, Tree)],
    ) -> Self {
        let grammar = &language.grammar;
        let detokenisers = [0, 1].map(|field| {
            let texts = Vec::from_iter(examples.iter().filter_map(|row| row.texts().nth(field)));
            Detokeniser::learn(&texts, grammar.fields[field].1)
        });
        let mut votes = [0_isize; 2];
        for (row, tree) in parsed {
            if first_word(language, tree).starts_with(char::is_lowercase) {
                let is_capital =
                    examples.at(*row).text(0).trim_start().starts_with(char::is_uppercase);
                votes[usize::from(tree.tokens() > 1)] += if is_capital { 1 } else { -1 };
            }
        }
        let capitals = [votes[0] > 0, votes[1] > 0 || votes[1] == 0 && grammar.capitalises];
        Self {
            spaces: grammar.rules.iter().map(|rule| spaces(grammar, rule)).collect(),
            detokenisers,
            capitals,
        }
    }

    pub(super) fn source(&self, language: &Language, tree: &Tree) -> String {
        let split = language.grammar.fields[0].1;
        let mut text = self.as_in_spec(language, tree, false);
        // Holes that touch in the spec may have run two words into one.
        if tokens(&text, split).count() != tree.tokens() {
            text = self.as_in_spec(language, tree, true);
        }
        let text = self.detokenisers[0].respace(&text);
        if !self.capitals[usize::from(tree.tokens() > 1)] {
            return text;
        }
        let first = tokens(&text, split).next().map_or(0, |token| token.end());
        let capitalised = Casing::Common.write(Case::Capitalised, &text[..first]).into_owned();
        // The capital of `ß` is not read back as `ß`.
        match capitalised.to_lowercase() == text[..first] {
            true => capitalised + &text[first..],
            false => text,
        }
    }

    pub(super) fn target(&self, meaning: &str) -> String {
        self.detokenisers[1].respace(meaning)
    }

    fn as_in_spec(&self, language: &Language, tree: &Tree, is_all_spaced: bool) -> String {
        let (grammar, mut text) = (&language.grammar, String::new());
        // Each open node, with its next element and its next hole.
        let mut open = vec![(0, 0, 0)];
        while let Some((at, element, hole)) = open.pop() {
            let node = &tree.nodes[at];
            match node.label {
                Label::Word(entry) => text.push_str(&language.entry(entry).text),
                Label::Rule(rule) => {
                    let Some(&next) = grammar.rules[rule].pattern.get(element) else { continue };
                    if element > 0 && (is_all_spaced || self.spaces[rule][element]) {
                        text.push(' ');
                    }
                    open.push((
                        at,
                        element + 1,
                        hole + usize::from(matches!(next, Element::Hole(_))),
                    ));
                    match next {
                        Element::Token(token) => text.push_str(grammar.listed.tokens.text(token)),
                        Element::Hole(_) => open.push((node.children[hole] as usize, 0, 0)),
                    }
                }
            }
        }
        text
    }
}

fn first_word<'a>(language: &'a Language, tree: &Tree) -> &'a str {
    let mut node = &tree.nodes[0];
    loop {
        match node.label {
            Label::Word(entry) => return &language.entry(entry).text,
            Label::Rule(rule) => match language.grammar.rules[rule].pattern[0] {
                Element::Token(token) => return language.grammar.listed.tokens.text(token),
                Element::Hole(_) => node = &tree.nodes[node.children[0] as usize],
            },
        }
    }
}

fn spaces(grammar: &Grammar, rule: &Rule) -> Vec<bool> {
    let written = composed(&rule.written);
    let mut rest = &*written;
    let is_spaced = |element: &Element| {
        let is_spaced = rest.starts_with(char::is_whitespace);
        let last = match *element {
            Element::Token(token) => {
                grammar.listed.tokens.text(token).replace('{', "{{").replace('}', "}}")
            }
            Element::Hole(_) => "}".to_owned(),
        };
        rest = rest.split_once(&last).map_or("", |(_, after)| after);
        is_spaced
    };
    rule.pattern.iter().map(is_spaced).collect()
}
