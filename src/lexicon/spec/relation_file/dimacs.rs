//! Undirected graphs in the DIMACS format, with the vertex colours that bliss adds to it.

use std::fmt::Write;
use std::ops::Range;

use crate::InputError;
use crate::lexicon::spec::node::Checked;
use crate::lexicon::spec::{Source, syntax};
use crate::lexicon::{Builder, Stated, Symbol};
use crate::wording::counted;

/// One short line can declare them all.
const MAX_VERTICES: u64 = 10_000_000;
const EDGE: &str = "edge";

pub(in crate::lexicon::spec) fn is_graph(source: Source<'_>) -> bool {
    let states_problem =
        |mut line: Line<'_>| line.kind == b'p' && line.word().is_some() && line.numbers().is_some();
    lines(source).next().is_some_and(states_problem)
        || ["dimacs", "col", "clq"].contains(&syntax::extension(source.name).as_str())
}

/// The symbols are the vertices' numbers, `edge` holds both ways, and each colour is a type.
pub(super) fn read(source: Source<'_>) -> Checked<Builder> {
    let mut lines = lines(source);
    let empty =
        || InputError::in_file(source.name, "the graph has no line `p edge VERTICES EDGES`");
    let mut problem = lines.next().ok_or_else(empty)?;
    let [vertices, edges] = problem.sizes()?;
    let mut builder = numbered(vertices);
    let room = 2 * (source.text.len() / "e 1 2".len()).min(edges.try_into().unwrap_or(usize::MAX));
    let (mut members, mut offsets) = (Vec::with_capacity(2 * room), Vec::with_capacity(room));
    let (mut found, mut colours) = (0, vec![None; vertices as usize]);
    for mut line in lines {
        let numbers = line.numbers();
        let vertex =
            |number: u64| match (1..=vertices).contains(&number) {
                true => Ok(Symbol(number as u32 - 1)),
                false => Err(line
                    .fault(format!("the vertices are from 1 to {vertices}, and {number} is none"))),
            };
        match (line.kind, numbers) {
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
    /// What has not been read of it.
    rest: &'a [u8],
}

/// Those that are neither blank nor comments.
fn lines(source: Source<'_>) -> impl Iterator<Item = Line<'_>> {
    let bytes = source.text.as_bytes();
    let (ends, mut next) = (memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]), 0);
    ends.filter_map(move |end| {
        let span = std::mem::replace(&mut next, end + 1)..end;
        let mut line = Line { source, rest: &bytes[span.clone()], span, kind: 0 };
        match line.word()? {
            [b'c' | b'C', next, ..] if next.is_ascii_alphabetic() => {}
            [b'c' | b'C' | b'#' | b'%', ..] => return None,
            [letter] => line.kind = letter.to_ascii_lowercase(),
            _ => {}
        }
        Some(line)
    })
}

impl<'a> Line<'a> {
    fn fault(&self, cause: impl Into<String>) -> InputError {
        self.source.fault(self.span.clone(), cause)
    }

    fn word(&mut self) -> Option<&'a [u8]> {
        let text = self.rest.trim_ascii_start();
        let length = text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len());
        self.rest = &text[length..];
        (length > 0).then(|| &text[..length])
    }

    /// The rest of the line, if that is two whole numbers.
    fn numbers(&mut self) -> Option<[u64; 2]> {
        let mut numbers = [0u64; 2];
        for number in &mut numbers {
            for &byte in self.word()? {
                let digit = char::from(byte).to_digit(10)?;
                *number = number.checked_mul(10)?.checked_add(digit.into())?;
            }
        }
        self.word().is_none().then_some(numbers)
    }

    /// The numbers of vertices and of edges that the problem line declares.
    fn sizes(&mut self) -> Checked<[u64; 2]> {
        let format = self.word().unwrap_or_default().to_ascii_lowercase();
        let is_graph = self.kind == b'p' && matches!(&format[..], b"edge" | b"edges" | b"col");
        match self.numbers().filter(|_| is_graph) {
            None => Err(self.fault("a graph starts with the line `p edge VERTICES EDGES`")),
            Some([vertices, _]) if vertices > MAX_VERTICES => {
                let limit = indicatif::HumanCount(MAX_VERTICES);
                Err(self.fault(format!("a graph has at most {limit} vertices")))
            }
            Some(sizes) => Ok(sizes),
        }
    }
}
