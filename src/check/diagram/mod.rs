//! A lexicon's symmetries as one HTML page. Start at [`Group::to_html`].
//!
//! This file draws the overview and the orbits, `near` the swaps that nearly hold, and `relations`
//! the types and facts. `paint` gives each symbol the colour of its orbit. Every text that came from
//! a user goes through [`escaped`], and every part has a largest size.

mod near;
mod paint;
mod relations;

use indicatif::HumanCount;

use super::page::{document, escaped};
use crate::lexicon::{Group, Lexicon, NearSwaps, Symbol};
use crate::wording::counted;
use paint::Painter;

const OWN_STYLE: &str = include_str!("page.css");
const SHOWN_ORBITS: usize = 21;
const SHOWN_MEMBERS: usize = 16;
/// The structure of a large group is a product of thousands of factors.
const SHOWN_LETTERS: usize = 200;

impl Group {
    /// A page that draws the orbits, the relations and these near swaps. It has no script, and loads
    /// no other file.
    pub fn to_html(&self, lexicon: &Lexicon, near: &NearSwaps) -> String {
        let painter = Painter::new(lexicon, self);
        let title = format!("Symmetries of {}", lexicon.source_name().unwrap_or("a lexicon"));
        let body = [
            overview(lexicon, self),
            orbits(&painter, self),
            near::section(&painter, near),
            relations::section(&painter),
        ];
        document(&title, OWN_STYLE, &body.concat())
    }
}

fn overview(lexicon: &Lexicon, group: &Group) -> String {
    let relations = lexicon.structure().relations();
    let facts: usize = relations.iter().map(|relation| relation.tuples().len()).sum();
    let size = [(lexicon.len(), "symbol"), (relations.len(), "relation"), (facts, "fact")];
    let rows = [
        ("Lexicon", size.map(|(count, noun)| counted(count, noun)).join(", ")),
        ("Symmetries", group.order().to_string()),
        ("Structure", paint::shortened(&group.structure(), SHOWN_LETTERS)),
    ];
    let rows =
        rows.map(|(name, value)| format!("<tr><th>{name}</th><td>{}</td></tr>\n", escaped(&value)));
    let unfinished = "the budget ran out, so there may be more symmetries and larger orbits";
    let warnings =
        (!group.is_complete()).then(|| unfinished.to_owned()).into_iter().chain(lexicon.notes());
    let warnings = warnings.map(|text| format!("<p class=\"warning\">{}</p>\n", escaped(&text)));
    format!("{}<table class=\"texts\">\n{}</table>\n", String::from_iter(warnings), rows.concat())
}

fn orbits(painter: &Painter<'_>, group: &Group) -> String {
    let mut html = heading(
        "Orbits",
        "The symbols of one orbit can become each other. They keep its colour all through the page, and fixed symbols are grey.",
    );
    html += "<div class=\"orbits\">\n";
    for orbit in painter.moving.iter().take(SHOWN_ORBITS) {
        let (colour, chips) = (painter.colour(orbit[0]), painter.chips(orbit, SHOWN_MEMBERS));
        html += &format!("<div class=\"orbit {colour}\">{chips}</div>\n");
    }
    html += "</div>\n";
    html += &match painter.moving.len() {
        0 => "<p>No symbol moves.</p>\n".to_owned(),
        count => left_out(count, SHOWN_ORBITS, "moving orbits"),
    };
    let fixed: Vec<Symbol> = group.fixed().collect();
    if !fixed.is_empty() {
        let (count, chips) =
            (counted(fixed.len(), "fixed symbol"), painter.chips(&fixed, SHOWN_MEMBERS));
        html += &format!("<h3>{count}</h3>\n<p>{chips}</p>\n");
    }
    html
}

fn heading(title: &str, note: &str) -> String {
    format!("<h2>{title}</h2>\n<p class=\"note\">{note}</p>\n")
}

/// A remark, if there are more `things` than are shown.
fn left_out(count: impl TryInto<u64>, shown: usize, things: &str) -> String {
    match count.try_into() {
        Ok(count) if count > shown as u64 => {
            format!(
                "<p class=\"note\">These are the first {shown} of {} {things}.</p>\n",
                HumanCount(count)
            )
        }
        _ => String::new(),
    }
}
