//! Near swaps, each as two symbols with the facts that they share and those that only one has.

use indicatif::HumanCount;

use super::paint::{Painter, label, shortened};
use super::{heading, left_out};
use crate::check::page::escaped;
use crate::lexicon::{Fact, NearSwap, NearSwaps};
use crate::wording::counted;

const SHOWN_SWAPS: usize = 20;
const SHOWN_BROKEN: usize = 8;
const SHOWN_SHARED: usize = 2;

const WIDTH: f64 = 880.0;
const ROW: f64 = 20.0;
const LETTER_WIDTH: f64 = 7.0;
const FACT_LETTERS: usize = 52;
const NAME_LETTERS: usize = 23;
/// From each edge to its symbol's dot, and to where the lines turn level.
const TO_DOT: f64 = 185.0;
const TO_FACTS: f64 = 250.0;

pub(super) fn section(painter: &Painter<'_>, near: &NearSwaps) -> String {
    let mut html = heading(
        "Near misses",
        "Two symbols that could be swapped but for the red facts. A dotted line leads from the symbol \
        that lacks one. Grey facts are some that both have.",
    );
    html += &format!("<p>{}</p>\n", escaped(&near.summary()));
    html.extend(near.listed.iter().take(SHOWN_SWAPS).map(|&swap| figure(painter, swap)));
    html + &left_out(near.count(), near.listed.len().min(SHOWN_SWAPS), "near misses")
}

fn figure(painter: &Painter<'_>, swap: NearSwap) -> String {
    let (lexicon, structure) = (painter.lexicon, painter.lexicon.structure());
    let facts = |wanted| swap.facts(structure).filter(move |&(_, is_broken)| is_broken == wanted);
    // A kept fact of the second symbol is the image of one of the first.
    let shared = facts(false).filter(|it| structure.tuple(it.0).contains(&swap.symbols[0]));
    let rows = Vec::from_iter(facts(true).take(SHOWN_BROKEN).chain(shared.take(SHOWN_SHARED)));
    let height = ROW * rows.len() as f64;
    let ends = [(TO_DOT, TO_FACTS, -1.0, "end"), (WIDTH - TO_DOT, WIDTH - TO_FACTS, 1.0, "start")];

    let mut drawing = String::new();
    for (nth, &(fact, is_broken)) in rows.iter().enumerate() {
        let y = ROW * (nth as f64 + 0.5);
        let text = context(painter, swap, fact);
        let half_width = 8.0 + LETTER_WIDTH * text.chars().count().min(FACT_LETTERS) as f64 / 2.0;
        for (symbol, (from, to, side, _)) in swap.symbols.iter().zip(ends) {
            let class = match (is_broken, structure.tuple(fact).contains(symbol)) {
                (false, _) => "link",
                (true, true) => "link broken",
                (true, false) => "link broken absent",
            };
            let (middle, end) = (height / 2.0, WIDTH / 2.0 + side * half_width);
            drawing +=
                &format!("<path class=\"{class}\" d=\"M{from} {middle}L{to} {y}H{end:.1}\"/>");
        }
        let class = if is_broken { "middle broken" } else { "middle" };
        drawing += &label(&text, FACT_LETTERS, (WIDTH / 2.0, y), class);
    }
    for (&symbol, (x, _, side, anchor)) in swap.symbols.iter().zip(ends) {
        drawing += &painter.dot(symbol, (x, height / 2.0));
        let at = (x + 10.0 * side, height / 2.0);
        drawing += &label(lexicon.name(symbol), NAME_LETTERS, at, &format!("name {anchor}"));
    }

    let broken = swap.broken_facts(lexicon);
    let items = broken.iter().take(SHOWN_BROKEN);
    let items =
        items.map(|fact| format!("<li>{}</li>", escaped(&shortened(&fact.to_string(), 400))));
    format!(
        "<figure class=\"swap whole\">\n<figcaption>{}breaks {} and keeps {}</figcaption>\n\
        <svg viewBox=\"0 0 {WIDTH} {height}\">{drawing}</svg>\n<ul class=\"note\">{}</ul>\n{}</figure>\n",
        painter.chips(&swap.symbols, 2),
        counted(swap.broken, "fact"),
        HumanCount(swap.kept as u64),
        String::from_iter(items),
        left_out(swap.broken, SHOWN_BROKEN, "broken facts"),
    )
}

/// `isa(•, pet)`. A fact that holds both symbols is spelled out.
fn context(painter: &Painter<'_>, swap: NearSwap, fact: Fact) -> String {
    let structure = painter.lexicon.structure();
    let tuple = structure.tuple(fact);
    let has_both = swap.symbols.iter().all(|symbol| tuple.contains(symbol));
    let names = tuple.iter().map(|symbol| match swap.symbols.contains(symbol) && !has_both {
        true => "•",
        false => painter.lexicon.name(*symbol),
    });
    format!("{}({})", structure.relation(fact).name, Vec::from_iter(names).join(", "))
}
