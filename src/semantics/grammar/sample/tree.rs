//! One derivation, and its meaning.

use smallvec::SmallVec;

use super::super::limits::MAX_TOKENS;
use super::super::meaning::{Composer, Filler, Meaning};
use super::super::{Element, Grammar};
use super::language::Language;

pub(super) const TOO_LONG: &str = "too long";

/// The root is first, and every node comes before its children, so no walk needs recursion.
#[derive(Default)]
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    /// A lower bound on its tokens less one, which is exact once all holes are filled.
    growth: usize,
}

pub(super) struct Node {
    pub(super) label: Label,
    /// One for each hole.
    pub(super) children: SmallVec<[u32; 4]>,
}

#[derive(Clone, Copy)]
pub(super) enum Label {
    /// An entry of the dictionary.
    Word(usize),
    Rule(usize),
}

/// A node and one of its holes. The root has no place.
pub(super) type Place = Option<(usize, usize)>;

impl Tree {
    pub(super) fn add(
        &mut self,
        language: &Language,
        place: Place,
        label: Label,
    ) -> Result<usize, &'static str> {
        let (width, holes) = match label {
            Label::Word(entry) => (language.entry(entry).tokens.len(), 0),
            Label::Rule(rule) => {
                (language.grammar.rules[rule].pattern.len(), language.holes[rule].len())
            }
        };
        self.growth += width - 1;
        if self.growth >= MAX_TOKENS {
            return Err(TOO_LONG);
        }
        let node = self.nodes.len();
        if let Some((parent, hole)) = place {
            self.nodes[parent].children[hole] = node as u32;
        }
        self.nodes.push(Node { label, children: SmallVec::from_elem(0, holes) });
        Ok(node)
    }

    pub(super) fn tokens(&self) -> usize {
        self.growth + 1
    }

    pub(super) fn depth(&self, grammar: &Grammar) -> usize {
        let mut depths = vec![0; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            let below = node.children.iter().map(|&child| depths[child as usize]).max();
            let nests = matches!(node.label, Label::Rule(rule) if grammar.rules[rule].nests());
            depths[at] = below.unwrap_or(0) + usize::from(nests);
        }
        depths[0]
    }

    /// Where conditions allow a rule several meanings, `pick` is given their number.
    pub(super) fn meaning(
        &self,
        language: &Language,
        pick: &mut impl FnMut(usize) -> usize,
    ) -> Result<Meaning, &'static str> {
        let starts = self.starts(language);
        let mut composer = Composer::new(&language.grammar, &language.lexicon);
        let mut meanings = vec![Meaning::default(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            meanings[at] = match node.label {
                Label::Word(entry) => Meaning::of_entry(language.entry(entry)),
                Label::Rule(rule) => {
                    let children = node.children.iter().map(|&child| child as usize);
                    let fillers: SmallVec<[Filler<'_>; 4]> =
                        children.map(|child| (&meanings[child], starts[child])).collect();
                    let meaning = composer.one(&language.grammar.rules[rule], &fillers, pick);
                    meaning.map_err(|_| TOO_LONG)?.ok_or("false condition")?
                }
            };
        }
        Ok(meanings.swap_remove(0))
    }

    /// The number of each node's first token.
    pub(super) fn starts(&self, language: &Language) -> Vec<usize> {
        let mut widths = vec![0; self.nodes.len()];
        let mut starts = vec![0; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            widths[at] = match node.label {
                Label::Word(entry) => language.entry(entry).tokens.len(),
                Label::Rule(rule) => {
                    let mut children = node.children.iter().map(|&child| child as usize);
                    language.grammar.rules[rule].pattern.iter().fold(0, |width, element| {
                        let child = matches!(element, Element::Hole(_)).then(|| children.next());
                        let Some(child) = child.flatten() else { return width + 1 };
                        starts[child] = width;
                        width + widths[child]
                    })
                }
            };
        }
        // So far each start is counted from its parent's.
        for (at, node) in self.nodes.iter().enumerate() {
            node.children.iter().for_each(|&child| starts[child as usize] += starts[at]);
        }
        starts
    }
}
