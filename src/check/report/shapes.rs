//! A row's templates, chains and words in slots, each as a hash.
//!
//! A field holds trees if four in five of its training texts are written as `f(a, key=b)`, `(f a
//! b)` or `[f a b ]`. There `key=` is a node, and a text that is no tree has only a length and
//! tokens. A constant is a call such as `stateid(texas)`, whose operator hardly takes anything but
//! leaves in training, and a template reduces it to that operator. A word's slot is its parent and
//! its place among the arguments, or in a flat text its two neighbours. A field's several texts add
//! their lengths and make one template.

use std::ops::Range;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::rows::Layout;
use super::types;
use crate::data::tree::{Node, Notation};
use crate::data::{Example, Examples, Split, composed, mix, tokens};
use crate::lexicon::{Lexicon, Reader, Symbol, Words};

/// The label of what is above a root, or beyond either end of a text.
const EDGE: u64 = 0;
/// Keeps the leaf `state(all)` apart from the operator `state`.
const FUSED: u64 = 1;

/// One field of one row.
#[derive(Default)]
pub(super) struct Shape {
    /// `None` if the field holds trees and this is none.
    pub(super) template: Option<u64>,
    pub(super) chains: Vec<u64>,
    pub(super) words_in_slots: Vec<u64>,
    pub(super) depth: Option<usize>,
}

/// A token, a typed phrase or a node.
#[derive(Clone, Copy)]
struct Unit {
    /// How a template shows it.
    label: u64,
    /// What the label hides, if anything.
    word: Option<u64>,
}

/// Where a text names a symbol that has a type.
struct Typed {
    bytes: Range<usize>,
    unit: Unit,
}

pub(super) struct Shaper<'a> {
    pub(super) layouts: &'a [Layout],
    lexicon: &'a Lexicon,
    words: &'a Words,
    reader: Reader,
    type_of: Vec<Option<usize>>,
}

impl<'a> Shaper<'a> {
    pub(super) fn new(
        train: &Examples,
        layouts: &'a [Layout],
        lexicon: &'a Lexicon,
        words: &'a Words,
    ) -> Self {
        let (reader, type_of) =
            (Reader::new(lexicon, train, &[]), types::of_symbols(lexicon, words));
        Self { layouts, lexicon, words, reader, type_of }
    }

    /// One for each field.
    pub(super) fn shapes(&self, example: Example<'_>) -> Vec<Shape> {
        let reading = self.reader.read(self.lexicon, self.words, example);
        let shape = |layout: &Layout| {
            let mut shape = Shape { template: Some(0), ..Shape::default() };
            for &at in &layout.texts {
                let typed = reading.mentions_in(at).filter_map(|found| self.typed(found)).collect();
                let text = Text { text: example.text(at), split: layout.split, typed };
                if layout.notation.is_flat() {
                    shape.add_sequence(&text.units(0..text.text.len()));
                } else if let Some(nodes) = layout.notation.tree(text.text) {
                    shape.add_tree(&nodes, |node| text.node_unit(node, &layout.notation));
                } else {
                    return Shape::default();
                }
            }
            shape
        };
        self.layouts.iter().map(shape).collect()
    }

    fn typed(&self, (bytes, symbol): (Range<usize>, Symbol)) -> Option<Typed> {
        // `mix` would confuse small numbers, so each kind of them is spread out first.
        let spread = |number: usize, kind| xxh3_64_with_seed(&(number as u64).to_le_bytes(), kind);
        let label = spread(self.type_of[symbol.index()]?, 1);
        Some(Typed { bytes, unit: Unit { label, word: Some(spread(symbol.index(), 2)) } })
    }
}

struct Text<'a> {
    text: &'a str,
    split: Split,
    /// In the order of the text.
    typed: Vec<Typed>,
}

impl Text<'_> {
    fn units(&self, span: Range<usize>) -> Vec<Unit> {
        let first = self.typed.partition_point(|typed| typed.bytes.start < span.start);
        let inside = self.typed[first..].iter().take_while(|typed| typed.bytes.end <= span.end);
        let plain = |label| Unit { label, word: None };
        let (mut units, mut done) = (Vec::new(), span.start);
        for typed in inside {
            units.extend(self.hashes(done..typed.bytes.start.max(done)).map(plain));
            units.push(typed.unit);
            done = typed.bytes.end;
        }
        units.extend(self.hashes(done..span.end).map(plain));
        units
    }

    fn hashes(&self, span: Range<usize>) -> impl Iterator<Item = u64> {
        tokens(&self.text[span], self.split).map(|token| xxh3_64(composed(token.text).as_bytes()))
    }

    fn node_unit(&self, node: &Node, notation: &Notation) -> Unit {
        let Range { start, end } = node.span;
        let name = &self.text[start..end];
        let is_fused = matches!(notation, Notation::Calls { .. }) && name.ends_with(')');
        let bracket = name.find('(').filter(|_| is_fused);
        let units = self.units(start..bracket.map_or(end, |at| start + at));
        let label = units.iter().map(|unit| unit.label).fold(EDGE, mix);
        match bracket {
            Some(_) => {
                Unit { label: mix(label, FUSED), word: Some(self.hashes(start..end).fold(0, mix)) }
            }
            None => Unit { label, word: units.iter().filter_map(|unit| unit.word).reduce(mix) },
        }
    }
}

impl Shape {
    fn add_sequence(&mut self, units: &[Unit]) {
        self.extend_template(units.iter().map(|unit| unit.label));
        self.chains.extend(units.windows(3).map(|run| hash([0, 1, 2].map(|at| run[at].label))));
        let label = |at: usize| units.get(at).map_or(EDGE, |unit| unit.label);
        for (at, unit) in units.iter().enumerate() {
            let in_slot = |word| hash([word, label(at.wrapping_sub(1)), label(at + 1)]);
            self.words_in_slots.extend(unit.word.map(in_slot));
        }
    }

    fn add_tree(&mut self, nodes: &[Node], unit_of: impl Fn(&Node) -> Unit) {
        struct Ancestor {
            label: u64,
            arity: usize,
            begun: usize,
        }
        let mut path: Vec<Ancestor> = Vec::new();
        for node in nodes {
            while path.last().is_some_and(|parent| parent.begun == parent.arity) {
                path.pop();
            }
            let Unit { label, word } = unit_of(node);
            self.extend_template([label, node.arity as u64]);
            if let [.., grandparent, parent] = &path[..] {
                self.chains.push(hash([grandparent.label, parent.label, label]));
            }
            let (above, place) = path.last_mut().map_or((EDGE, 0), |parent| {
                parent.begun += 1;
                (parent.label, parent.begun as u64)
            });
            self.words_in_slots.extend(word.map(|word| hash([word, above, place])));
            path.push(Ancestor { label, arity: node.arity, begun: 0 });
            self.depth = self.depth.max(Some(path.len()));
        }
    }

    fn extend_template(&mut self, items: impl IntoIterator<Item = u64>) {
        self.template = self.template.map(|before| items.into_iter().fold(mix(before, EDGE), mix));
    }
}

fn hash(items: [u64; 3]) -> u64 {
    items.into_iter().fold(0, mix)
}
