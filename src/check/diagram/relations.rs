//! Each relation, drawn whole if it is small, and in part if it is not.

use std::f64::consts::TAU;

use indexmap::IndexSet;

use super::paint::{Painter, Point, label};
use super::{heading, left_out};
use crate::check::page::escaped;
use crate::lexicon::{Relation, Symbol};
use crate::wording::counted;

const SHOWN_TYPES: usize = 60;
const SHOWN_MEMBERS: usize = 30;
const SHOWN_RELATIONS: usize = 48;
const SHOWN_TUPLES: usize = 24;
/// With more, names run into each other.
const DRAWN_SYMBOLS: usize = 20;
/// A part of a dense relation stops growing at about so many lines.
const DRAWN_PAIRS: usize = 30;
const POLYGON_SYMBOLS: usize = 8;

const WIDTH: f64 = 440.0;
const ROW: f64 = 17.0;
const LETTERS: usize = 20;

pub(super) fn section(painter: &Painter<'_>) -> String {
    let all = (0..).zip(painter.lexicon.structure().relations());
    let (types, others): (Vec<_>, Vec<_>) = all.partition(|(_, relation)| relation.arity == 1);
    let mut html = String::new();
    if !types.is_empty() {
        html += &heading("Types", "A symmetry keeps each symbol in its types.");
        html += "<table class=\"texts\">\n";
        for (_, Relation { name, members, .. }) in types.iter().take(SHOWN_TYPES) {
            let chips = painter.chips(&painter.by_orbit(members.iter().copied()), SHOWN_MEMBERS);
            html += &format!("<tr><th><bdi>{}</bdi></th><td>{chips}</td></tr>\n", escaped(name));
        }
        html += &format!("</table>\n{}", left_out(types.len(), SHOWN_TYPES, "types"));
    }
    if !others.is_empty() {
        html += &heading(
            "Relations",
            "An arrow leads from the first member of a pair to the second. A line with no arrow holds both ways.",
        );
        let figures =
            others.iter().take(SHOWN_RELATIONS).map(|&(nth, it)| figure(painter, nth, it));
        html += &format!("{ARROW}<div class=\"plots\">\n{}</div>\n", String::from_iter(figures));
        html += &left_out(others.len(), SHOWN_RELATIONS, "relations");
    }
    html
}

const ARROW: &str = "<svg class=\"definitions\"><marker id=\"arrow\" viewBox=\"0 0 8 6\" refX=\"14\" \
    refY=\"3\" markerWidth=\"8\" markerHeight=\"6\" markerUnits=\"userSpaceOnUse\" orient=\"auto\">\
    <path d=\"M0 0L8 3L0 6z\"/></marker></svg>\n";

fn figure(painter: &Painter<'_>, nth: u32, relation: &Relation) -> String {
    let (content, shown) = if relation.arity == 2 {
        graph(painter, nth, relation)
    } else {
        let tuples = relation.tuples().take(SHOWN_TUPLES);
        let lines = tuples.clone().map(|tuple| {
            format!("<span class=\"tuple\">{}</span>\n", painter.chips(tuple, tuple.len()))
        });
        (String::from_iter(lines), tuples.len())
    };
    let count = relation.tuples().len();
    let part = if shown < count { format!("{shown} of ") } else { String::new() };
    format!(
        "<figure class=\"half\">\n<h3><bdi>{}</bdi> <span class=\"note\">{part}{}</span></h3>\n{content}\n</figure>\n",
        escaped(&relation.name),
        counted(count, "fact"),
    )
}

/// A drawing of a binary relation, and the number of pairs in it.
fn graph(painter: &Painter<'_>, nth: u32, relation: &Relation) -> (String, usize) {
    let structure = painter.lexicon.structure();
    let symbols = neighbourhood(painter, nth, relation);
    let pairs = symbols.iter().flat_map(|&from| symbols.iter().map(move |&to| [from, to]));
    let pairs = Vec::from_iter(pairs.filter(|pair| structure.holds(nth, pair)));
    let side = |at: usize| IndexSet::<Symbol>::from_iter(pairs.iter().map(|pair| pair[at]));
    let (firsts, seconds) = (side(0), side(1));
    let layout =
        if firsts.is_disjoint(&seconds) { columns([firsts, seconds]) } else { ring(&symbols) };

    let mut drawing = String::new();
    let point =
        |symbol| layout.nodes.iter().find(|it| it.symbol == symbol).map_or((0.0, 0.0), |it| it.at);
    for &[from, to] in &pairs {
        let ((x, y), (to_x, to_y)) = (point(from), point(to));
        let is_mutual = structure.holds(nth, &[to, from]);
        if from == to {
            drawing += &format!("<circle class=\"link\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"8\"/>");
        } else if from < to || !is_mutual {
            let class = if is_mutual { "link" } else { "link arrow" };
            let toward_centre = |a: f64, b: f64, centre: f64| {
                (a + b) / 2.0 * (1.0 - layout.bend) + centre * layout.bend
            };
            let via =
                (toward_centre(x, to_x, WIDTH / 2.0), toward_centre(y, to_y, layout.height / 2.0));
            let curve = format!("M{x:.1} {y:.1}Q{:.1} {:.1} {to_x:.1} {to_y:.1}", via.0, via.1);
            drawing += &format!("<path class=\"{class}\" d=\"{curve}\"/>");
        }
    }
    for Node { symbol, at, outward } in layout.nodes {
        let class = match outward.0 {
            ..-0.05 => "name end",
            0.05.. => "name start",
            _ => "name middle",
        };
        let beside = (at.0 + 12.0 * outward.0, at.1 + 14.0 * outward.1);
        drawing += &painter.dot(symbol, at);
        drawing += &label(painter.lexicon.name(symbol), LETTERS, beside, class);
    }
    (format!("<svg viewBox=\"0 0 {WIDTH} {}\">{drawing}</svg>", layout.height), pairs.len())
}

/// The symbols to draw, which start from those that move. Their order is depth-first, so that a cycle
/// or a path goes round the ring.
fn neighbourhood(painter: &Painter<'_>, nth: u32, relation: &Relation) -> IndexSet<Symbol> {
    let structure = painter.lexicon.structure();
    let mut stack = painter.by_orbit(relation.members.iter().copied());
    let most_pairs = if stack.len() <= DRAWN_SYMBOLS { usize::MAX } else { DRAWN_PAIRS };
    stack.reverse();
    let (mut found, mut pairs) = (IndexSet::new(), 0);
    while let Some(symbol) =
        stack.pop().filter(|_| found.len() < DRAWN_SYMBOLS && pairs < most_pairs)
    {
        if found.insert(symbol) {
            let is_linked = |&&other: &&Symbol| {
                structure.holds(nth, &[symbol, other]) || structure.holds(nth, &[other, symbol])
            };
            pairs += found.iter().filter(is_linked).count();
            let start = stack.len();
            let facts = structure.facts_in(nth, symbol).iter().rev();
            stack.extend(facts.flat_map(|&fact| structure.tuple(fact)));
            stack[start..].sort_by_key(|&neighbour| painter.moves(neighbour));
        }
    }
    found
}

struct Layout {
    nodes: Vec<Node>,
    height: f64,
    /// How far lines curve toward the centre, from 0 to 1, to stay clear of the dots between their ends.
    bend: f64,
}

struct Node {
    symbol: Symbol,
    at: Point,
    /// The direction in which its name stands.
    outward: Point,
}

fn ring(symbols: &IndexSet<Symbol>) -> Layout {
    let (count, half) = (symbols.len() as f64, symbols.len().div_ceil(2));
    let radius = (30.0 + 8.0 * count).min(80.0);
    let tall = radius.max(6.0 * count);
    let node = |(nth, &symbol): (usize, &Symbol)| {
        let (across, down, outward) = if symbols.len() <= POLYGON_SYMBOLS {
            let (sine, cosine) = (TAU * nth as f64 / count).sin_cos();
            (sine, -cosine, (sine, -cosine))
        } else {
            // Equal steps in height keep the names apart, where equal angles would crowd the poles.
            let (side, step) = if nth < half { (1.0, nth) } else { (-1.0, nth - half) };
            let down = side * ((2 * step + 1) as f64 / half as f64 - 1.0);
            (side * (1.0 - down * down).sqrt(), down, (side, 0.0))
        };
        let at = (WIDTH / 2.0 + radius * across, 1.5 * ROW + tall * (1.0 + down));
        Node { symbol, at, outward }
    };
    let bend = if symbols.len() <= POLYGON_SYMBOLS { 0.0 } else { 0.6 };
    Layout {
        nodes: symbols.iter().enumerate().map(node).collect(),
        height: 2.0 * tall + 3.0 * ROW,
        bend,
    }
}

/// For a relation between two sets that have no symbol in common.
fn columns(sides: [IndexSet<Symbol>; 2]) -> Layout {
    let height = ROW * (1 + sides[0].len().max(sides[1].len())) as f64;
    let mut nodes = Vec::new();
    for (side, direction) in sides.iter().zip([-1.0, 1.0]) {
        nodes.extend(side.iter().enumerate().map(|(nth, &symbol)| {
            let y = height * (1 + nth) as f64 / (1 + side.len()) as f64;
            Node { symbol, at: (WIDTH / 2.0 + 70.0 * direction, y), outward: (direction, 0.0) }
        }));
    }
    Layout { nodes, height, bend: 0.0 }
}
