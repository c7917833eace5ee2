//! One rule of a grammar.

use indexmap::{IndexMap, IndexSet};

use super::conditions::Conditions;
use super::text::{Chunk, MAX_LENGTH, chunks};
use crate::lexicon::Lexicon;
use crate::lexicon::spec::excerpt::Excerpt;
use crate::lexicon::spec::node::{Checked, Node};
use crate::semantics::grammar::{
    Category, Dictionary, Element, Kind, Piece, Rule, TARGET_PART, Template,
};

/// The keys of a rule that are not parts of its meaning.
pub(super) const RULE_KEYS: [&str; 2] = ["source", "where"];
/// What a template asks of a hole to get the number of its first token.
pub(super) const POSITION: &str = "position";

/// What all rules of a grammar share.
pub(super) struct RuleReader<'a> {
    pub(super) lexicon: &'a Lexicon,
    pub(super) categories: &'a [Category],
    pub(super) category_names: IndexSet<&'a str>,
    /// Each part, with its joiner if it is gathered.
    pub(super) parts: IndexMap<&'a str, Option<&'a str>>,
    pub(super) dictionary: Dictionary,
    /// Each place where a template takes a part of a category.
    pub(super) taken: Vec<(Excerpt<'a>, usize, usize)>,
}

/// A rule's variables, each with its category. Those that only a condition names have none.
pub(super) type Variables<'a> = Vec<(&'a str, Option<usize>)>;

impl<'a> RuleReader<'a> {
    pub(super) fn read(&mut self, category: usize, node: Node<'a>, line: usize) -> Checked<Rule> {
        let source = if node.is_table() { node.require("source")? } else { node };
        let mut variables = Variables::new();
        let pattern = self.pattern(source, &mut variables)?;
        let mut conditions = Conditions::new(self.lexicon, self.categories);
        for condition in node.get("where").into_iter().flat_map(Node::one_or_more) {
            conditions.read(condition, &mut variables)?;
        }
        let mut parts = Vec::new();
        for part in 0..self.parts.len() {
            parts.push(match self.parts.get_index(part).and_then(|(name, _)| node.get(name)) {
                Some(stated) => Some(
                    (stated.one_or_more().into_iter())
                        .map(|template| self.template(template, &variables))
                        .collect::<Checked<_>>()?,
                ),
                None => self.inherited(part, &pattern, &variables),
            });
        }
        let conditions = conditions.finish(&variables, &parts)?;
        let written = source.text()?.to_owned();
        Ok(Rule { category, pattern, parts, conditions, variables: variables.len(), written, line })
    }

    fn pattern(&mut self, node: Node<'a>, variables: &mut Variables<'a>) -> Checked<Vec<Element>> {
        let mut pattern = Vec::new();
        for chunk in chunks(node)? {
            match chunk {
                Chunk::Literal(text) => {
                    pattern.extend(self.dictionary.intern(&text).into_iter().map(Element::Token));
                }
                Chunk::Hole(hole) => {
                    let (name, category) = hole.head(":");
                    let category = self.category(category.unwrap_or(name))?;
                    variables.push((name.text, Some(category)));
                    pattern.push(Element::Hole(category));
                }
            }
        }
        match pattern.len() {
            0 => Err(node.fault("a rule's source cannot be empty").with_help(
                "for something optional, write one rule with it and one without".to_owned(),
            )),
            1..=MAX_LENGTH => Ok(pattern),
            _ => Err(node.fault(format!("a source has at most {MAX_LENGTH} tokens and holes"))),
        }
    }

    fn category(&self, name: Excerpt<'_>) -> Checked<usize> {
        let names = &self.category_names;
        let unknown = || name.choice("type or phrase", &Vec::from_iter(names.iter().copied()));
        names.get_index_of(name.text).map_or_else(unknown, Ok)
    }

    fn template(&mut self, node: Node<'a>, variables: &Variables<'a>) -> Checked<Template> {
        let piece = |chunk| match chunk {
            Chunk::Literal(text) => Ok(Piece::Text(text)),
            Chunk::Hole(hole) => self.reference(hole, variables),
        };
        chunks(node)?.into_iter().map(piece).collect()
    }

    fn reference(&mut self, reference: Excerpt<'a>, variables: &Variables<'a>) -> Checked<Piece> {
        let (name, part) = reference.head(".");
        let hole = variable(name, variables)?;
        let Some(category) = variables[hole].1 else {
            return match part {
                Some(part) => Err(part.fault(format!("`{}` is not in the source", name.text))),
                None => Ok(Piece::Solved { variable: hole }),
            };
        };
        let mut known: Vec<&str> = self.parts.keys().copied().collect();
        if self.categories[category].kind != Kind::Phrase {
            known.truncate(TARGET_PART + 1);
        }
        known.push(POSITION);
        let part = part.map_or(Ok(TARGET_PART), |part| part.choice("part", &known))?;
        if known[part] == POSITION {
            return Ok(Piece::Position { hole });
        }
        self.taken.push((reference, category, part));
        Ok(Piece::Part { hole, part })
    }

    /// A part that the rule does not state comes from all its phrases if it is gathered, and
    /// otherwise from a phrase that is the whole source.
    fn inherited(
        &self,
        part: usize,
        pattern: &[Element],
        variables: &Variables<'_>,
    ) -> Option<Vec<Template>> {
        let is_phrase = |hole: &usize| {
            variables[*hole].1.is_some_and(|at| self.categories[at].kind == Kind::Phrase)
        };
        let phrases = (0..variables.len()).filter(is_phrase);
        let templates: Vec<Template> =
            phrases.map(|hole| vec![Piece::Part { hole, part }]).collect();
        (self.parts[part].is_some() || pattern.len() == 1 && templates.len() == 1)
            .then_some(templates)
    }
}

pub(super) fn variable(name: Excerpt<'_>, variables: &Variables<'_>) -> Checked<usize> {
    let names: Vec<&str> = variables.iter().map(|(name, _)| *name).collect();
    let number = name.choice("hole in this rule named", &names)?;
    if names[number + 1..].contains(&name.text) {
        return Err(name
            .fault(format!("the source has more than one `{}`", name.text))
            .with_help(format!("name them apart: {{a:{0}}} and {{b:{0}}}", name.text)));
    }
    Ok(number)
}
