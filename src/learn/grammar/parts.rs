//! A rule whose target is a tree of `variables`, in the terms of a spec: each variable is named after
//! the position of a word, and conjuncts go to gathered parts.

use super::model::Model;
use super::pattern::{Pattern, Token, is_variable, number_of};
use super::ruleset::Filler;
use super::variables::{Mark, Variables};

/// How the conjuncts of one section follow each other.
#[derive(Clone, Copy)]
pub(super) enum Order {
    /// As the words of their first variables do.
    Words,
    /// Each variable's, and then those of the variables that they mention.
    Mentions,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Term<'a> {
    /// A literal, or a slot's target.
    Token(Token),
    /// These letters, and the position of the element of the source that has this index.
    Position(&'a str, usize),
    /// One section of what fills the rule's slot with this number.
    Section(usize, usize),
}

pub(super) struct Parts<'a> {
    /// In a list of conjuncts it is the phrase's head: the variable that other conjuncts mention.
    pub(super) target: Vec<Term<'a>>,
    pub(super) sections: Vec<Vec<Vec<Term<'a>>>>,
    /// The elements of the source that variables are named after.
    pub(super) anchors: Vec<usize>,
}

struct Node<'a> {
    tokens: &'a [Token],
    anchor: usize,
    name: Vec<Term<'a>>,
}

impl<'a> Parts<'a> {
    /// `None` if the rule has too few words to name its variables, or lacks one that it mentions.
    pub(super) fn of(
        model: &'a Model<'_>,
        variables: &'a Variables,
        rule: u32,
        order: Order,
    ) -> Option<Self> {
        let pattern = &model.rules.patterns[rule as usize];
        let is_list = variables.is_list();
        // Each item has its place in both orders, and its section.
        let mut items = Vec::new();
        let (mut nodes, mut path) = (Vec::<Node<'a>>::new(), Vec::<(usize, usize)>::new());
        let mut texts = vec![Vec::new()];
        for (at, &token) in pattern.target.iter().enumerate() {
            match variables.marks.get(&token) {
                None => texts.last_mut()?.push(Term::Token(token)),
                Some(Mark::Open { tokens: before, letters, .. }) => {
                    let (tokens, own) = node(variables, &pattern.target[at..]);
                    let has_word = tokens.iter().any(|&it| is_variable(it));
                    let copied =
                        nodes.iter().position(|it| is_list && has_word && it.tokens == tokens);
                    if copied.is_none() {
                        let anchor = anchor(model, variables, rule, &own, &nodes)?;
                        let name = before.iter().map(|&it| Term::Token(it));
                        let name = name.chain([Term::Position(letters, anchor)]).collect();
                        nodes.push(Node { tokens, anchor, name });
                    }
                    path.push((
                        copied.unwrap_or(nodes.len() - 1),
                        copied.map_or(at, |_| usize::MAX),
                    ));
                    if is_list {
                        texts.last_mut()?.extend(&nodes[path.last()?.0].name);
                        texts.push(Vec::new());
                    }
                }
                Some(Mark::Close) => {
                    path.pop()?;
                    texts.pop_if(|_| is_list);
                }
                Some(&Mark::Mention(up)) => {
                    texts.last_mut()?.extend(&nodes[path.iter().rev().nth(up)?.0].name);
                }
                Some(&Mark::End(section)) => {
                    let (mut text, &(node, start)) =
                        (std::mem::take(texts.last_mut()?), path.last()?);
                    if variables.is_terminated || section + 1 < variables.joiners.len() {
                        text.extend(variables.joiners[section].iter().map(|&it| Term::Token(it)));
                    }
                    items.extend((start < usize::MAX).then_some((
                        [nodes[node].anchor, start],
                        section,
                        text,
                    )));
                }
            }
        }
        for (at, token) in pattern.source.iter().enumerate() {
            let Some(nth) = number_of(*token).filter(|&nth| model.takes_phrases(rule, nth)) else {
                continue;
            };
            let places = [at, pattern.target.iter().position(|it| it == token)?];
            let sections = 0..variables.joiners.len();
            items.extend(sections.map(|it| (places, it, vec![Term::Section(nth, it)])));
        }
        items.sort_by_key(|(places, ..)| places[order as usize]);
        let mut sections = vec![Vec::new(); variables.joiners.len()];
        items.into_iter().for_each(|(_, section, text)| sections[section].push(text));
        let anchors = nodes.iter().map(|it| it.anchor).collect();
        Some(Self { target: texts.pop().filter(|_| path.is_empty())?, sections, anchors })
    }
}

/// The node that the tokens start with, and those of its tokens that no inner node has.
fn node<'a>(variables: &Variables, tokens: &'a [Token]) -> (&'a [Token], Vec<Token>) {
    let (mut depth, mut own) = (0, Vec::new());
    let end = tokens.iter().position(|token| {
        match variables.marks.get(token) {
            Some(Mark::Open { .. }) => depth += 1,
            Some(Mark::Close) => depth -= 1,
            _ => own.extend((depth == 1).then_some(*token)),
        }
        depth == 0
    });
    (&tokens[..end.unwrap_or(tokens.len())], own)
}

/// The word of the source that a node is named after: one that the rows number, if there is one,
/// and of those the first that the node says, or else the literal that goes with it in most rules.
fn anchor(
    model: &Model<'_>,
    variables: &Variables,
    rule: u32,
    own: &[Token],
    others: &[Node<'_>],
) -> Option<usize> {
    let source = &model.rules.patterns[rule as usize].source;
    let rank = |at: usize| {
        let is_numbered = |word: &Token| variables.numbered.contains(word);
        let Some(nth) = number_of(source[at]) else {
            let lacks = |rule: &Pattern| {
                own.iter().any(|it| !is_variable(*it) && !rule.target.contains(it))
            };
            let apart = model
                .rules
                .patterns
                .iter()
                .filter(|it| it.source.contains(&source[at]) && lacks(it));
            return Some((!is_numbered(&source[at]), own.len() + apart.count(), at));
        };
        let uses = &model.slots[model.rules.slots(rule).start + nth];
        let numbered =
            uses.keys().filter(|it| matches!(it, Filler::Word(word) if is_numbered(word)));
        let said = own.iter().position(|&it| it == source[at]).unwrap_or(usize::MAX);
        (!model.takes_phrases(rule, nth)).then(|| (numbered.count() * 2 <= uses.len(), said, at))
    };
    let free = (0..source.len()).filter(|&at| others.iter().all(|it| it.anchor != at));
    free.filter_map(rank).min().map(|it| it.2)
}
