//! How a data set writes its targets, so that one can be read as a tree and a tree spelled like one.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Term;
use super::calls::keyword;
use super::fusion::{fuse, fused_operators, has_own_words};
use crate::data::{Detokeniser, Split, tokens};

/// The targets that are looked at.
const SAMPLE: usize = 20_000;

/// The way in which targets are written.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Notation {
    /// `f(a, key=b)`.
    Calls {
        open: String,
        comma: String,
        close: String,
        /// Operators that make one symbol with arguments that are leaves: `city(new york)`.
        fused: BTreeSet<String>,
    },
    /// `(f a b)` or `[f a b ]`.
    Lists { open: String, close: String },
    /// No tree. Each token is taken as the parent of the next.
    Flat { spaced: bool },
}

/// A symbol of a tree. A tree is its nodes in the order of the text, each before its arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) span: Range<usize>,
    pub(crate) arity: usize,
}

impl Notation {
    /// Trees if four in five of the targets that have several tokens are written as one kind of tree.
    pub(crate) fn learn<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let is_compound = |text: &&str| tokens(text, Split::Unspaced).nth(1).is_some();
        let texts: Vec<&str> = texts.filter(is_compound).take(SAMPLE).collect();
        let is_common = |trees: usize| trees > 0 && 5 * trees >= 4 * texts.len();
        let calls = texts.iter().filter_map(|&text| Some((text, read_calls(text)?)));
        let calls: Vec<_> = calls.filter(|(text, _)| text.ends_with(')')).collect();
        if is_common(calls.len()) {
            let usual = |sign| usual_spacing(&texts, sign);
            let fused = fused_operators(&calls);
            return Self::Calls { open: usual('('), comma: usual(','), close: usual(')'), fused };
        }
        for brackets in [('(', ')'), ('[', ']')] {
            let is_list =
                |text: &&&str| text.starts_with(brackets.0) && read_lists(text, brackets).is_some();
            if is_common(texts.iter().filter(is_list).count()) {
                let open = usual_spacing(&texts, brackets.0).trim_start().to_owned();
                return Self::Lists { open, close: usual_spacing(&texts, brackets.1) };
            }
        }
        Self::Flat { spaced: Split::detect(texts.into_iter()) != Some(Split::Unspaced) }
    }

    /// As [`Self::learn`], but an operator that the sources have a word for stays a symbol of its own.
    pub(crate) fn of_pairs<'a>(pairs: impl Iterator<Item = [&'a str; 2]> + Clone) -> Self {
        const MOST_CHECKED: usize = 200;
        let mut notation = Self::learn(pairs.clone().map(|[_, target]| target));
        let symbols = |[source, target]: [&'a str; 2]| {
            (source, Vec::from_iter(notation.symbols(target).into_iter().map(|it| &target[it])))
        };
        let rows = Vec::from_iter(pairs.take(SAMPLE / 4).map(symbols));
        if let Self::Calls { fused, .. } = &mut notation
            && fused.len() <= MOST_CHECKED
        {
            fused.retain(|operator| !has_own_words(operator, &rows));
        }
        notation
    }

    pub(crate) fn is_flat(&self) -> bool {
        matches!(self, Self::Flat { .. })
    }

    /// `None` if the text is not written in this notation.
    pub(crate) fn tree(&self, text: &str) -> Option<Vec<Node>> {
        self.tree_with(text, |operator, _| self.fuses(operator))
    }

    /// As [`Self::tree`]. `is_whole` is given an operator whose arguments are leaves, alone and with
    /// them, and says if they are one symbol.
    pub(crate) fn tree_with(
        &self,
        text: &str,
        is_whole: impl Fn(&str, &str) -> bool,
    ) -> Option<Vec<Node>> {
        match self {
            Self::Calls { .. } => Some(fuse(text, &read_calls(text)?, is_whole)),
            Self::Lists { open, .. } if open.starts_with('[') => read_lists(text, ('[', ']')),
            Self::Lists { .. } => read_lists(text, ('(', ')')),
            Self::Flat { spaced } => {
                let split = if *spaced { Split::Spaces } else { Split::Unspaced };
                let node = |span| Node { span, arity: 1 };
                let mut nodes: Vec<Node> =
                    tokens(text, split).map(|token| node(token.start..token.end())).collect();
                nodes.last_mut()?.arity = 0;
                Some(nodes)
            }
        }
    }

    /// Where the symbols are. A text that is no tree is cut at its brackets, commas and spaces.
    pub(crate) fn symbols(&self, text: &str) -> Vec<Range<usize>> {
        match self.tree(text) {
            Some(nodes) => nodes.into_iter().map(|node| node.span).collect(),
            None => pieces(text, &['(', ')', '[', ']', ',']).filter_map(Result::ok).collect(),
        }
    }

    /// Spells the tree that has these symbols and arities, each before its arguments.
    pub(crate) fn write<'a>(&self, nodes: impl IntoIterator<Item = (&'a str, usize)>) -> String {
        let mut text = String::new();
        // For each open node, the arguments that are still to end, and whether it has a bracket.
        let mut open_nodes: Vec<(usize, bool)> = Vec::new();
        for (symbol, arity) in nodes {
            let (before, after) = match self {
                _ if arity == 0 => ("", ""),
                Self::Calls { .. } if symbol.ends_with(" =") => ("", " "),
                Self::Calls { .. } if symbol.ends_with('=') => ("", ""),
                Self::Calls { open, .. } => ("", open.as_str()),
                Self::Lists { open, .. } => (open.as_str(), " "),
                Self::Flat { spaced } => ("", if *spaced { " " } else { "" }),
            };
            push_spaced(&mut text, before);
            text.extend([symbol, after]);
            if arity > 0 {
                open_nodes.push((arity, before.trim() != "" || after.trim() != ""));
                continue;
            }
            while let Some((left, has_bracket)) = open_nodes.pop() {
                let (comma, close) = match self {
                    Self::Calls { comma, close, .. } => (comma.as_str(), close.as_str()),
                    Self::Lists { close, .. } => (" ", close.as_str()),
                    Self::Flat { .. } => (" ", ""),
                };
                if left > 1 {
                    push_spaced(&mut text, comma);
                    open_nodes.push((left - 1, has_bracket));
                    break;
                }
                text.push_str(if has_bracket { close.trim_end() } else { "" });
            }
        }
        text
    }

    fn fuses(&self, operator: &str) -> bool {
        matches!(self, Self::Calls { fused, .. } if fused.contains(operator))
    }
}

/// For each node, the index that follows the last one of its subtree.
pub(crate) fn subtree_ends(nodes: &[Node]) -> Vec<usize> {
    let mut ends = vec![0; nodes.len()];
    for (at, node) in nodes.iter().enumerate().rev() {
        ends[at] = (0..node.arity).fold(at + 1, |child, _| ends[child]);
    }
    ends
}

/// For each node, its parent and which argument of that it is.
pub(crate) fn parents(arities: impl Iterator<Item = usize>) -> Vec<Option<(usize, usize)>> {
    let mut open: Vec<(usize, usize)> = Vec::new();
    let place = |(at, arity): (usize, usize)| {
        let parent = open.pop();
        open.extend((0..arity).rev().map(|argument| (at, argument)));
        parent
    };
    arities.enumerate().map(place).collect()
}

fn push_spaced(text: &mut String, piece: &str) {
    text.push_str(if text.ends_with(' ') { piece.trim_start() } else { piece });
}

/// The sign with the spaces that it most often has. What follows a closing bracket has its own.
fn usual_spacing(texts: &[&str], sign: char) -> String {
    let texts = Vec::from_iter(texts.iter().copied().filter(|text| text.contains(sign)));
    let spaces = Detokeniser::learn(&texts, Split::Words).spaces_around(sign);
    let [before, after] = spaces.unwrap_or([false, sign == ',']);
    let space = |is_spaced| if is_spaced { " " } else { "" };
    format!("{}{sign}{}", space(before), space(after && !matches!(sign, ')' | ']')))
}

/// The key of `key=value` becomes an operator of its own.
fn read_calls(text: &str) -> Option<Vec<Node>> {
    let term = Term::parse(text).ok()?;
    let mut nodes = Vec::with_capacity(term.nodes().len());
    for node in term.nodes() {
        let mut span = node.span();
        if let Some((key, value)) = keyword(node.name) {
            nodes.push(Node { span: span.start..span.start + key.len() + 1, arity: 1 });
            span.start = span.end - value.len();
        }
        nodes.push(Node { span, arity: node.arity });
    }
    nodes.sort_unstable_by_key(|node| node.span.start);
    Some(nodes)
}

/// Runs of visible characters, and between them the signs, with where they are.
fn pieces<'a>(
    text: &'a str,
    signs: &'a [char],
) -> impl Iterator<Item = Result<Range<usize>, (char, usize)>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = text.len() - text[at..].trim_start().len();
        let first = text[start..].chars().next()?;
        if signs.contains(&first) {
            at = start + 1;
            return Some(Err((first, start)));
        }
        let length = text[start..].find(|c: char| c.is_whitespace() || signs.contains(&c));
        at = length.map_or(text.len(), |length| start + length);
        Some(Ok(start..at))
    })
}

fn read_lists(text: &str, (open, close): (char, char)) -> Option<Vec<Node>> {
    let signs = [open, close];
    let mut pieces = pieces(text, &signs);
    let mut nodes: Vec<Node> = Vec::new();
    // Each open list's node, and where its bracket is.
    let mut lists: Vec<(usize, usize)> = Vec::new();
    while let Some(piece) = pieces.next() {
        let parent = lists.last().map(|&(node, _)| node);
        let span = match piece {
            Err((sign, at)) if sign == close => {
                let (node, start) = lists.pop()?;
                if nodes[node].arity == 0 {
                    nodes[node].span = start..at + 1;
                }
                continue;
            }
            _ if parent.is_none() && !nodes.is_empty() => return None,
            Err((_, at)) => {
                lists.push((nodes.len(), at));
                pieces.next()?.ok()?
            }
            Ok(span) => span,
        };
        parent.inspect(|&parent| nodes[parent].arity += 1);
        nodes.push(Node { span, arity: 0 });
    }
    (lists.is_empty() && !nodes.is_empty()).then_some(nodes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The symbols of the first text, after checking that all are written back as they were.
    fn symbols(texts: &[&str]) -> String {
        let notation = Notation::learn(texts.iter().copied());
        for text in texts {
            let nodes = notation.tree(text).unwrap();
            let written =
                notation.write(nodes.iter().map(|node| (&text[node.span.clone()], node.arity)));
            assert_eq!(written, *text);
        }
        let spans = notation.symbols(texts[0]);
        spans.into_iter().map(|span| &texts[0][span]).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn each_notation_is_read_and_written_back() {
        let calls = ["ask(and(in(id(new york, _)), not(a)))", "ask(not(b))", "ask(not(not(a)))"];
        assert_eq!(symbols(&calls), "ask|and|in|id(new york, _)|not|a");
        let spaced = "eat ( agent = * cat , theme = cake ( on = bed ) )";
        assert_eq!(symbols(&[spaced]), "eat|agent =|* cat|theme =|cake|on =|bed");
        assert_eq!(symbols(&["set(room=hall,at=now())", "stop"]), "set|room=|hall|at=|now()");
        assert_eq!(symbols(&["(and (in x y) (now) z)"]), "and|in|x|y|(now)|z");
        assert_eq!(symbols(&["[IN:GET [SL:AT new york ] ]"]), "IN:GET|SL:AT|new|york");
        assert_eq!(symbols(&["TURN f(x), WALK"]), "TURN|f(x),|WALK");
        assert_eq!(symbols(&["这两个国家"]), "这|两|个|国|家");
    }

    #[test]
    fn an_operator_with_a_word_of_its_own_is_not_fused() {
        let mut pairs = Vec::new();
        for (word, colour) in [("crimson", "red"), ("red", "red"), ("blue", "blue")] {
            for (shape, city) in [("ball", "rome"), ("box", "oslo"), ("cone", "rome")] {
                pairs.push([format!("the {word} {shape}"), format!("get({colour}({shape}))")]);
                pairs.push([format!("the {city} {shape}"), format!("get({shape}, id({city}))")]);
            }
        }
        let notation = Notation::of_pairs(pairs.iter().map(|[a, b]| [a.as_str(), b.as_str()]));
        assert_eq!(["red", "blue", "id"].map(|it| notation.fuses(it)), [false, false, true]);
    }

    #[test]
    fn a_broken_tree_still_has_symbols() {
        let notation = Notation::learn(["f(g(a), b)"].into_iter());
        assert_eq!(notation.tree("f(g(a), b))"), None);
        assert_eq!(notation.symbols("f(g(a), b))"), [0..1, 2..3, 4..5, 8..9]);
    }
}
