//! Symbols in the colours of their orbits.

use std::cmp::Reverse;

use indicatif::HumanCount;

use crate::check::page::{COLOURS, escaped};
use crate::lexicon::{Group, Lexicon, Symbol};

const CHIP_LETTERS: usize = 60;

pub(super) struct Painter<'a> {
    pub(super) lexicon: &'a Lexicon,
    /// The orbits of several symbols, from the largest.
    pub(super) moving: Vec<&'a [Symbol]>,
    /// For each symbol that moves, its orbit's place among those.
    places: Vec<Option<usize>>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(lexicon: &'a Lexicon, group: &'a Group) -> Self {
        let orbits = group.orbits().iter().map(Vec::as_slice);
        let mut moving = Vec::from_iter(orbits.filter(|orbit| orbit.len() > 1));
        moving.sort_by_key(|orbit| Reverse(orbit.len()));
        let mut places = vec![None; group.orbits().iter().map(Vec::len).sum()];
        for (place, orbit) in moving.iter().enumerate() {
            orbit.iter().for_each(|symbol| places[symbol.index()] = Some(place));
        }
        Self { lexicon, moving, places }
    }

    fn place(&self, symbol: Symbol) -> Option<usize> {
        *self.places.get(symbol.index())?
    }

    pub(super) fn moves(&self, symbol: Symbol) -> bool {
        self.place(symbol).is_some()
    }

    /// The class that gives a symbol its colour.
    pub(super) fn colour(&self, symbol: Symbol) -> String {
        format!("set{}", self.place(symbol).map_or(0, |place| 1 + place % COLOURS))
    }

    /// The distinct symbols among these, orbit by orbit, with the fixed ones last.
    pub(super) fn by_orbit(&self, symbols: impl Iterator<Item = Symbol>) -> Vec<Symbol> {
        let mut symbols = Vec::from_iter(symbols);
        symbols.sort_unstable_by_key(|&symbol| (self.place(symbol).unwrap_or(usize::MAX), symbol));
        symbols.dedup();
        symbols
    }

    pub(super) fn chips(&self, symbols: &[Symbol], most: usize) -> String {
        let chip = |&symbol: &Symbol| {
            let name = escaped(&shortened(self.lexicon.name(symbol), CHIP_LETTERS));
            format!("<bdi class=\"chip {}\">{name}</bdi> ", self.colour(symbol))
        };
        let mut html = String::from_iter(symbols.iter().take(most).map(chip));
        if symbols.len() > most {
            let more = HumanCount((symbols.len() - most) as u64);
            html += &format!("<span class=\"note more\">and {more} more</span>");
        }
        html
    }

    /// A dot for a symbol in a drawing.
    pub(super) fn dot(&self, symbol: Symbol, (x, y): Point) -> String {
        format!("<circle class=\"{}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"5\"/>", self.colour(symbol))
    }
}

pub(super) type Point = (f64, f64);

/// A text in a drawing, cut to so many letters. Pointing at it shows more.
pub(super) fn label(text: &str, letters: usize, (x, y): Point, class: &str) -> String {
    let (shown, whole) =
        (escaped(&shortened(text, letters)), escaped(&shortened(text, 10 * CHIP_LETTERS)));
    let title = if shown == whole { String::new() } else { format!("<title>{whole}</title>") };
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{shown}{title}</text>")
}

pub(super) fn shortened(text: &str, letters: usize) -> String {
    match text.chars().nth(letters) {
        Some(_) => text.chars().take(letters - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
