//! The numbers and strings of a row's columns, by the path that leads to them.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::data::Example;
use crate::data::tree::Quoting;
use crate::data::tree::json::{Json, Step};

/// A column, and the keys in it. Lists are passed through, but for tuples such as `[8, 12, "room"]`.
pub(crate) type Path = (usize, String);

pub(crate) struct Leaf<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) bytes: Range<usize>,
    pub(super) quoting: Quoting,
}

impl Leaf<'_> {
    /// pandas writes whole numbers as `8.0` beside a missing one.
    pub(crate) fn number(&self) -> Option<usize> {
        self.text.strip_suffix(".0").unwrap_or(&self.text).parse().ok()
    }
}

#[derive(Default)]
pub(crate) struct Leaves<'a>(pub(super) IndexMap<Path, Vec<Leaf<'a>>, FxBuildHasher>);

impl<'a> Leaves<'a> {
    pub(crate) fn of(row: Example<'a>, columns: &[usize]) -> Self {
        let mut leaves = Self::default();
        for (column, cell) in
            columns.iter().filter_map(|&it| Some((it, row.cell(it)?))).filter(|it| !it.1.is_blank())
        {
            let mut add = |path: String, bytes: Range<usize>, quoting: Quoting| {
                let text = quoting.read(&cell.text[bytes.clone()]);
                leaves.0.entry((column, path)).or_default().push(Leaf { text, bytes, quoting });
            };
            if let Some(fields) = offsets_in_text(cell.text).filter(|_| !cell.is_json) {
                fields
                    .into_iter()
                    .for_each(|(nth, bytes)| add(format!("#{nth}"), bytes, Quoting::Plain));
                continue;
            }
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
                let Some((_, quoting)) = leaf.leaf() else { return };
                let Some((depth, key)) = value_as_key(row.text(0), cell.text, steps) else {
                    return add(path(name, steps), leaf.bytes.clone(), quoting);
                };
                let rest = [&steps[..depth], &steps[depth + 1..]].concat();
                add(path(name, &rest), leaf.bytes.clone(), quoting);
                if let [.., Step::Item(0, _)] = steps {
                    add(format!("{}#key", path(name, &steps[..depth])), key, Quoting::Escaped('"'));
                }
            });
        }
        leaves
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn at(&self, path: &Path) -> &[Leaf<'a>] {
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

/// The depth and the bytes of a key that is the text of the spans under it: `{"Oslo": [[7, 10]]}`.
fn value_as_key(text: &str, cell: &str, steps: &[Step<'_>]) -> Option<(usize, Range<usize>)> {
    let (key, first, span) = match steps {
        [.., Step::Key(key), Step::Item(_, spans), Step::Item(_, span)] => (key, &spans[0], span),
        _ => return None,
    };
    let start = text.char_indices().nth(span.first()?.leaf()?.0.parse().ok()?)?.0;
    (span.len() == 2 && !key.is_empty() && text[start..].starts_with(key)).then_some(())?;
    let end = cell[..first.bytes.start].rfind('"')?;
    let bytes = cell[..end].rfind('"')? + 1..end;
    (Quoting::Escaped('"').read(&cell[bytes.clone()]) == *key).then_some((steps.len() - 3, bytes))
}

/// What names spans that have no labels, given their column and path: `city` in `slots city.start`.
pub(super) fn name_above(path: &str) -> &str {
    let keys = path.split('#').next().unwrap_or_default();
    let mut names = keys.rsplit([' ', '.']).filter(|it| !it.is_empty());
    let is_offset = |name: &str| {
        ["start", "begin", "from", "offset", "offsets", "span", "spans"].contains(&name)
    };
    names.find(|it| !is_offset(it)).unwrap_or(keys)
}

/// The position and the bytes of each field of `5:8:room,9:18:time`.
fn offsets_in_text(text: &str) -> Option<Vec<(usize, Range<usize>)>> {
    text.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    let mut fields = Vec::new();
    for item in text.split([',', ';', '|']).map(str::trim).filter(|it| !it.is_empty()) {
        let parts = Vec::from_iter(item.splitn(3, [':', '-', ' ']));
        let [start, end, label] = parts[..] else { return None };
        (start.parse::<u32>().ok()? <= end.parse().ok()? && label.contains(char::is_alphabetic))
            .then_some(())?;
        let at = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
        fields.extend(parts.into_iter().map(|part| at(part)..at(part) + part.len()).enumerate());
    }
    Some(fields)
}
