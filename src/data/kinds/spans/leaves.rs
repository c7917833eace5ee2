//! The numbers and strings of a row's columns, by the path that leads to them.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::data::Example;
use crate::data::tree::Quoting;
use crate::data::tree::json::{Json, Step};

/// A column, and the keys in it. Lists are passed through, but for tuples such as `[8, 12, "room"]`.
pub(super) type Path = (usize, String);

pub(super) struct Leaf<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) bytes: Range<usize>,
    pub(super) quoting: Quoting,
}

impl Leaf<'_> {
    /// pandas writes whole numbers as `8.0` beside a missing one.
    pub(super) fn number(&self) -> Option<usize> {
        self.text.strip_suffix(".0").unwrap_or(&self.text).parse().ok()
    }
}

#[derive(Default)]
pub(super) struct Leaves<'a>(pub(super) IndexMap<Path, Vec<Leaf<'a>>, FxBuildHasher>);

impl<'a> Leaves<'a> {
    pub(super) fn of(row: Example<'a>, columns: &[usize]) -> Self {
        let mut leaves = Self::default();
        for (column, cell) in
            columns.iter().filter_map(|&it| Some((it, row.cell(it)?))).filter(|it| !it.1.is_blank())
        {
            let mut add = |path: String, bytes: Range<usize>, quoting: Quoting| {
                let text = quoting.read(&cell.text[bytes.clone()]);
                leaves.0.entry((column, path)).or_default().push(Leaf { text, bytes, quoting });
            };
            let Some(json) = Json::parse_nested(cell.text) else {
                add(
                    String::new(),
                    0..cell.text.len(),
                    if cell.is_json { Quoting::Scalar } else { Quoting::Plain },
                );
                continue;
            };
            json.each_leaf(&mut |steps, leaf| {
                let name = &row.columns()[column].name;
                leaf.leaf()
                    .inspect(|&(_, quoting)| add(path(name, steps), leaf.bytes.clone(), quoting));
            });
        }
        leaves
    }

    pub(super) fn at(&self, path: &Path) -> &[Leaf<'a>] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }
}

fn path(column: &str, steps: &[Step<'_>]) -> String {
    let keys =
        steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(*key) } else { None });
    let path = Vec::from_iter(keys).join(".");
    let [before @ .., Step::Item(at, items)] = steps else { return path };
    let number =
        |item: &Json<'_>| item.leaf().filter(|it| it.1 == Quoting::Scalar)?.0.parse::<usize>().ok();
    let is_tuple = match (before, items) {
        (_, [_] | [_, _, _, _, _, _, ..]) => false,
        ([.., Step::Item(..)], _) => true,
        (_, _) if items.iter().any(|it| number(it).is_none()) => {
            items.iter().any(|it| number(it).is_some())
        }
        // `answer_start` lists the starts of several spans.
        (_, [start, end]) => {
            let name = if path.is_empty() { column } else { &path }.to_lowercase();
            number(start) < number(end)
                && !["start", "begin", "end"].iter().any(|it| name.contains(it))
        }
        _ => false,
    };
    if is_tuple { format!("{path}#{at}") } else { path }
}
