//! Undirected graphs in the DIMACS format, with the vertex colours that bliss adds to it.
//!
//! Published graphs list each edge either once or twice, so the `p` line may count either way.

use std::fmt::Write;
use std::ops::Range;

use crate::InputError;
use crate::lexicon::spec::node::Checked;
use crate::lexicon::spec::{Source, syntax};
use crate::lexicon::{Builder, Stated, Symbol};
use crate::wording::counted;

/// A limit is needed, since one short line can declare any number.
const MAX_VERTICES: u64 = 10_000_000;
const EDGE: &str = "edge";

pub(in crate::lexicon::spec) fn is_graph(source: Source<'_>) -> bool {
    let states_problem = |line: Line<'_>| line.kind == b'p' && line.numbers.is_some();
    lines(source).next().is_some_and(states_problem)
        || ["dimacs", "col", "clq"].contains(&syntax::extension(source.name).as_str())
}

/// The symbols are the vertices' numbers, `edge` holds both ways, and each colour is a type.
pub(super) fn read(source: Source<'_>) -> Checked<Builder> {
    let mut lines = lines(source);
    let empty =
        || InputError::in_file(source.name, "the graph has no line `p edge VERTICES EDGES`");
    let problem = lines.next().ok_or_else(empty)?;
    let [vertices, edges] = problem.sizes()?;
    let mut builder = numbered(vertices);
    let room = 2 * (source.text.len() / "e 1 2".len()).min(edges.try_into().unwrap_or(usize::MAX));
    let (mut members, mut offsets) = (Vec::with_capacity(2 * room), Vec::with_capacity(room));
    let (mut found, mut colours) = (0, vec![None; vertices as usize]);
    for line in lines {
        let vertex =
            |number: u64| match (1..=vertices).contains(&number) {
                true => Ok(Symbol(number as u32 - 1)),
                false => Err(line
                    .fault(format!("the vertices are from 1 to {vertices}, and {number} is none"))),
            };
        match (line.kind, line.numbers) {
            (b'e', Some([from, to])) => {
                let (from, to) = (vertex(from)?, vertex(to)?);
                members.extend([from, to, to, from]);
                offsets.extend([line.span.start; 2]);
                found += 1;
            }
            (b'n', Some([number, colour])) => {
                let symbol = vertex(number)?;
                if let Some(old) =
                    colours[symbol.index()].replace(colour).filter(|&old| old != colour)
                {
                    return Err(line.fault(format!("vertex {number} has the colour {old} already")));
                }
                // For bliss, 0 is the colour of a vertex that is given none.
                if colour != 0 {
                    builder.relate(&format!("colour {colour}"), 1, &[symbol], &[line.span.start]);
                }
            }
            _ => {
                let cause = "expected `e VERTEX VERTEX`, `n VERTEX COLOUR` or `c COMMENT`";
                return Err(line.fault(cause));
            }
        }
    }
    // Published graphs count or list each edge once or twice.
    if ![found, 2 * found].contains(&edges) && edges.checked_mul(2) != Some(found) {
        let cause = format!("this declares {}, but the file has {found}", counted(edges, "edge"));
        return Err(problem.fault(cause).with_help("is the file whole?".to_owned()));
    }
    builder.add_relation(EDGE, 2, members, Stated::Apart(offsets));
    Ok(builder)
}

fn numbered(vertices: u64) -> Builder {
    let (mut builder, mut name) = (Builder::default(), String::new());
    builder.reserve(vertices as usize);
    for vertex in 1..=vertices {
        name.clear();
        _ = write!(name, "{vertex}");
        builder.intern(&name);
    }
    builder
}

struct Line<'a> {
    source: Source<'a>,
    span: Range<usize>,
    /// The letter that stands alone at its start, in lower case, or else 0.
    kind: u8,
    /// What follows that letter, and in the problem line the format, if it is two whole numbers.
    numbers: Option<[u64; 2]>,
}

/// Those that are neither blank nor comments.
fn lines(source: Source<'_>) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = source.text.as_bytes().get(start..)?;
            let (length, content) = match plain_edge(rest) {
                Some((length, ends)) => (length, Some((b'e', Some(ends)))),
                None => {
                    let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                    (length, content(&source.text[start..][..length]))
                }
            };
            let span = start..start + length;
            start = span.end + 1;
            if let Some((kind, numbers)) = content {
                return Some(Line { source, span, kind, numbers });
            }
        }
    })
}

/// The length and the numbers of a first line such as `e 1 2`. Nearly all are, so they take one pass.
fn plain_edge(text: &[u8]) -> Option<(usize, [u64; 2])> {
    let (from, rest) = digits_before(b' ', text.strip_prefix(b"e ")?)?;
    let (to, rest) = digits_before(b'\n', rest)?;
    Some((text.len() - rest.len() - 1, [from, to]))
}

/// A short number, and what follows the byte that ends it.
fn digits_before(end: u8, text: &[u8]) -> Option<(u64, &[u8])> {
    let mut number = 0;
    for (at, &byte) in text.first_chunk::<10>()?.iter().enumerate() {
        if !byte.is_ascii_digit() {
            return (byte == end && at > 0).then(|| (number, &text[at + 1..]));
        }
        number = 10 * number + u64::from(byte - b'0');
    }
    None
}

/// The kind and the numbers of any line that has some content.
fn content(line: &str) -> Option<(u8, Option<[u64; 2]>)> {
    let mut words = line.split_ascii_whitespace();
    let kind = match words.next()?.as_bytes() {
        [b'c' | b'C', next, ..] if next.is_ascii_alphabetic() => 0,
        [b'c' | b'C' | b'#' | b'%', ..] => return None,
        [letter] => letter.to_ascii_lowercase(),
        _ => 0,
    };
    let mut numbers = words.skip(usize::from(kind == b'p')).map(|word| word.parse().ok());
    Some(match [(); 3].map(|()| numbers.next()) {
        [Some(Some(first)), Some(Some(second)), None] => (kind, Some([first, second])),
        _ => (kind, None),
    })
}

impl Line<'_> {
    fn fault(&self, cause: impl Into<String>) -> InputError {
        self.source.fault(self.span.clone(), cause)
    }

    /// The numbers of vertices and of edges that the problem line declares.
    fn sizes(&self) -> Checked<[u64; 2]> {
        let mut words = self.source.text[self.span.clone()].split_ascii_whitespace();
        let format = words.nth(1).unwrap_or_default().to_ascii_lowercase();
        let is_graph = self.kind == b'p' && matches!(&format[..], "edge" | "edges" | "col");
        match self.numbers.filter(|_| is_graph) {
            None => Err(self.fault("a graph starts with the line `p edge VERTICES EDGES`")),
            Some([vertices, _]) if vertices > MAX_VERTICES => {
                let limit = indicatif::HumanCount(MAX_VERTICES);
                Err(self.fault(format!("a graph has at most {limit} vertices")))
            }
            Some(sizes) => Ok(sizes),
        }
    }
}
