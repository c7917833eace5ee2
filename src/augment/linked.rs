//! Examples as words, a tree of symbols, and links between the two.

use std::ops::Range;

use super::limits::Limits;
use super::{AugmentOptions, Learned};
use crate::data::tree::{Node, Notation};
use crate::data::{Examples, Links, SpanLinks, Token, TokenKind, tokens};
use crate::learn::Hmm;
use crate::learn::align::align_all;
use crate::{Error, Result};

/// The longest row that is aligned.
pub(super) const ALIGNED: Limits = Limits { words: 500, symbols: 500 };

pub(super) struct Linked<'a> {
    /// The example's index.
    pub(super) row: usize,
    pub(super) source: &'a str,
    pub(super) words: Vec<Token<'a>>,
    pub(super) target: &'a str,
    pub(super) nodes: Vec<Node>,
    /// From words to nodes, sorted.
    pub(super) links: Links,
}

impl<'a> Linked<'a> {
    pub(super) fn symbol(&self, node: usize) -> &'a str {
        &self.target[self.nodes[node].span.clone()]
    }

    /// A link between byte ranges, as one between the first word and the first symbol in them.
    fn locate(&self, (source, target): &(Range<usize>, Range<usize>)) -> Option<(usize, usize)> {
        let first = self.words.partition_point(|word| word.end() <= source.start);
        let inside = (first..self.words.len()).take_while(|&at| self.words[at].start < source.end);
        let word = inside.min_by_key(|&at| self.words[at].kind != TokenKind::Word)?;
        let node = self.nodes.partition_point(|node| node.span.end <= target.start);
        (self.nodes.get(node)?.span.start < target.end).then_some((word, node))
    }

    fn span_links(&self) -> SpanLinks {
        let spans = |&(word, node): &(usize, usize)| {
            (self.words[word].start..self.words[word].end(), self.nodes[node].span.clone())
        };
        self.links.iter().map(spans).collect()
    }
}

/// The examples whose target is written in the usual way, and that are within the `limits`. Their
/// links are those that were learned before, or else the given ones, or else the aligner's.
pub(super) fn link<'a>(
    examples: &'a Examples,
    learned: &mut Learned,
    options: &AugmentOptions,
    limits: Limits,
) -> Result<(Notation, Vec<Linked<'a>>)> {
    let method = options.method.name();
    let split = match examples.fields() {
        [source, target] if source != target => examples.split_of(source),
        _ => return Err(Error::Usage(format!("`{method}` needs one source and one target"))),
    };
    let short = (0..examples.len()).filter(|&row| Limits::may_admit(examples.at(row)));
    let texts = |row: usize| [0, 1].map(|at| examples.at(row).text(at));
    let notation = Notation::of_pairs(short.clone().map(texts));
    let read = |row| {
        let [source, target] = texts(row);
        let (words, nodes) = (tokens(source, split).collect(), notation.tree(target)?);
        Some(Linked { row, source, words, target, nodes, links: Links::new() })
    };
    let mut rows: Vec<Linked<'a>> = short.clone().filter_map(read).collect();
    let (broken, all) = (short.count() - rows.len(), examples.len());
    if broken > 0 {
        learned.notes.push(format!(
            "{broken} of {all} targets are not trees, or nest too deeply, and are not used"
        ));
    }
    let is_within =
        |limits: Limits| move |row: &Linked<'_>| limits.admit(row.words.len(), row.nodes.len());
    let kept = rows.iter().filter(|row| is_within(limits)(row)).count();
    learned.notes.extend(limits.note(options.method, all - broken - kept, kept)?);

    // Rows that are too long to build from still teach the aligner.
    rows.retain(is_within(ALIGNED));
    let mut stored = vec![SpanLinks::new(); all];
    let found = find_links(&rows, learned.links.as_deref(), options, all)?;
    for (row, mut links) in rows.iter_mut().zip(found) {
        links.sort_unstable();
        links.dedup();
        row.links = links;
        stored[row.row] = row.span_links();
    }
    learned.links = Some(stored);
    rows.retain(is_within(limits));
    Ok((notation, rows))
}

fn find_links(
    rows: &[Linked<'_>],
    stored: Option<&[SpanLinks]>,
    options: &AugmentOptions,
    examples: usize,
) -> Result<Vec<Links>> {
    let Some(known) = stored.or(options.links.as_deref()) else { return align(rows, options) };
    if known.len() != examples {
        let count = known.len();
        return Err(Error::Usage(format!("there are links for {count} examples, of {examples}")));
    }
    if stored.is_none() {
        check_granularity(rows, known)?;
    }
    let located =
        |row: &Linked<'_>| known[row.row].iter().filter_map(|it| row.locate(it)).collect();
    Ok(rows.iter().map(located).collect())
}

/// Links that count whitespace tokens cannot say which symbol of `f(g(x))` they mean.
fn check_granularity(rows: &[Linked<'_>], given: &[SpanLinks]) -> Result<()> {
    let is_coarse = |row: &&Linked<'_>| {
        let covered = |span: &Range<usize>| {
            let before = |byte: usize| row.nodes.partition_point(|it| it.span.start < byte);
            before(span.end).saturating_sub(before(span.start))
        };
        given[row.row].iter().any(|(_, target)| covered(target) > 2)
    };
    match 2 * rows.iter().filter(is_coarse).count() > rows.len() {
        false => Ok(()),
        true => Err(Error::Usage(
            "the links point at whole terms, and not at their symbols\n  help: `lexsym align --tokens` writes links to symbols; --aligner hmm finds them here".to_owned(),
        )),
    }
}

fn align(rows: &[Linked<'_>], options: &AugmentOptions) -> Result<Vec<Links>> {
    let sides = rows.iter().map(|row| {
        let words = Vec::from_iter(row.words.iter().map(|word| word.text));
        (words, Vec::from_iter((0..row.nodes.len()).map(|node| row.symbol(node))))
    });
    let sides = Vec::from_iter(sides);
    let pairs = Vec::from_iter(sides.iter().map(|(words, symbols)| (&words[..], &symbols[..])));
    align_all(options.aligner.as_deref().unwrap_or(&Hmm::new(options.seed)), &pairs)
}
