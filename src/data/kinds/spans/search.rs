//! Finding spans by what they hold, whatever their keys are.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::labels::Labels;
use super::super::thresholds::{TRIED, nearly_all_of};
use super::super::tokenisation::Tokenisation;
use super::super::{Anchor, Kind, Survey};
use super::leaves::{Leaf, Leaves, Path};
use super::offset::{Side, Unit};
use super::{Extent, Offsets, Role, SpanGroup, Spans};
use crate::data::{Example, is_unspaced};

/// Columns further apart than this are not of one span, and no span has more paths.
const NEAR: usize = 16;
const MOST_PATHS: usize = 64;

type Rows<'a> = [(Example<'a>, Leaves<'a>)];

pub(in crate::data::kinds) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    Some(Box::new(spans_in(survey, column)?))
}

/// The spans that start in a column, and all the columns that they take.
pub(in crate::data::kinds) fn offsets_in(
    survey: &Survey<'_>,
    column: usize,
) -> Option<(Vec<Offsets>, Vec<usize>)> {
    let Spans { groups, columns, .. } = spans_in(survey, column)?;
    Some((groups.iter().map(SpanGroup::offsets).collect(), columns))
}

fn spans_in(survey: &Survey<'_>, column: usize) -> Option<Spans> {
    survey
        .some_cells(column)
        .any(|(_, cell)| cell.text.contains(|c: char| c.is_ascii_digit()))
        .then_some(())?;
    let object = |at: usize| survey.examples.columns()[at].name.rsplit_once('.').map(|it| it.0);
    let near = column.saturating_sub(NEAR)..survey.taken.len().min(column + NEAR);
    let columns =
        Vec::from_iter(near.filter(|&at| !survey.taken[at] && object(at) == object(column)));
    // Only other letters than ASCII's tell the units apart.
    let wide = survey
        .cells(column)
        .filter(|(row, _)| !row.example.texts().all(str::is_ascii))
        .take(TRIED / 4);
    let rows = survey
        .some_cells(column)
        .chain(wide)
        .map(|(row, _)| (row.example, Leaves::of(row.example, &columns)));
    let rows = Vec::from_iter(rows);
    let mut free = IndexSet::<Path>::from_iter(rows.iter().flat_map(|row| row.1.0.keys()).cloned());
    free.truncate(MOST_PATHS);
    let is_numbers = |path: &Path| {
        let leaves = rows.iter().map(|row| row.1.at(path)).filter(|it| !it.is_empty());
        let leaves = Vec::from_iter(leaves);
        mostly(leaves.iter().map(|it| it.iter().all(|leaf| leaf.text.parse::<f64>().is_ok())))
    };
    let starts =
        Vec::from_iter(free.iter().filter(|path| path.0 == column && is_numbers(path)).cloned());
    let tokenisations =
        if starts.is_empty() { Vec::new() } else { Tokenisation::all(survey, column) };

    let mut groups = Vec::new();
    for start in starts {
        let may_count_tokens = may_count_tokens(survey, &start);
        let found = free
            .contains(&start)
            .then(|| primary(&rows, (&start, may_count_tokens), &free, &tokenisations));
        let Some(mut group) = found.flatten() else { continue };
        let spans = Vec::from_iter(
            rows.iter().map(|(row, leaves)| group.spans(*row, leaves).unwrap_or_default()),
        );
        free.retain(|path| {
            let role =
                role(&rows, &spans, &group, (path, &last_name(survey, path)), &tokenisations);
            let is_free = role.is_none();
            group.parts.extend(role.map(|role| (path.clone(), role)));
            is_free
        });
        groups.push(group);
    }
    let mut columns =
        Vec::from_iter(groups.iter().flat_map(|it| &it.parts).map(|(path, _)| path.0));
    // Where the starts are a list of their own, so are the labels.
    let is_listed = |path: &Path| {
        path.1.is_empty()
            && rows
                .iter()
                .any(|(row, _)| row.cell(path.0).is_some_and(|it| it.text.starts_with('[')))
    };
    if let [group] = &groups[..]
        && is_listed(&group.start)
    {
        let is_parallel = |path: &Path| {
            rows.iter().all(|row| row.1.at(path).len() == row.1.at(&group.start).len())
        };
        let labels =
            free.iter().filter(|it| is_listed(it) && is_label_name(&last_name(survey, it)));
        columns.extend(labels.filter(|it| is_parallel(it)).map(|it| it.0));
    }
    columns.sort_unstable();
    columns.dedup();
    free.retain(|path| columns.contains(&path.0));
    // These numbers count no tokens.
    let is_named = |path: &Path| {
        let name = last_name(survey, path);
        is_label_name(&name)
            || ["id", "score", "confidence", "user", "hash"].iter().any(|it| name.ends_with(it))
    };
    // Among the many numbers of a parse, some two will look like offsets.
    let count = |path: &Path| rows.iter().map(|row| row.1.at(path).len()).sum::<usize>();
    let known: usize = groups.iter().flat_map(|it| &it.parts).map(|it| count(&it.0)).sum();
    let others = rows
        .iter()
        .flat_map(|row| &row.1.0)
        .filter(|(path, _)| columns.contains(&path.0) && !is_named(path));
    let numbers = others.flat_map(|it| it.1).filter(|leaf| leaf.number().is_some()).count();
    let has_values = groups.iter().any(|it| matches!(it.extent, Extent::Value(_)));
    (has_values || 2 * known >= numbers).then_some(())?;
    let has_unknown_numbers = free.iter().any(|path| {
        is_numbers(path)
            && !is_named(path)
            && groups.iter().any(|it| parent(&it.start) == parent(path))
    });
    let is_label = |path: &&Path| {
        let name = last_name(survey, path);
        name != "id" && (!is_numbers(path) || is_label_name(&name))
    };
    for group in &mut groups {
        // What is in a list beside the spans is not said of them.
        let start = group.start.clone();
        let is_above = |path: &&Path| parent(&start).starts_with(parent(path));
        add_labels(survey, &columns, group, free.iter().filter(is_label).filter(is_above));
    }
    let moves_slots = survey.annotation.is_some();
    (!groups.is_empty()).then_some(Spans { columns, groups, has_unknown_numbers, moves_slots })
}

/// The keys of the object or the tuple that a leaf is in.
fn parent((_, keys): &Path) -> &str {
    &keys[..keys.rfind(['.', '#']).unwrap_or(0)]
}

/// Whether the name allows these numbers to count tokens. The two ends of a relation look like such
/// numbers, but count spans.
fn may_count_tokens(survey: &Survey<'_>, start: &Path) -> bool {
    let (name, whole) = (last_name(survey, start), format!("{}{}", survey.name(start.0), start.1));
    (name.contains('#') || ["start", "begin", "first", "offset"].iter().any(|it| name.contains(it)))
        && !whole.to_lowercase().contains("rel")
}

fn last_name(survey: &Survey<'_>, (column, keys): &Path) -> String {
    let key = keys.rsplit('.').next().filter(|it| !it.is_empty());
    key.map_or_else(|| survey.name(*column), str::to_lowercase)
}

fn is_label_name(name: &str) -> bool {
    ["label", "labels", "type", "entity", "tag", "slot", "class", "category"]
        .iter()
        .any(|it| name.ends_with(it))
}

fn units(anchor: Anchor, tokenisations: &[Tokenisation]) -> impl Iterator<Item = Unit> {
    let tokens = tokenisations
        .iter()
        .filter(move |tokenisation| tokenisation.anchor == anchor)
        .cloned()
        .map(Unit::Tokens);
    [Unit::Characters, Unit::Utf16, Unit::Bytes].into_iter().chain(tokens)
}

/// The spans that start at these numbers. They spell a value beside them, or else whole words.
fn primary(
    rows: &Rows<'_>,
    (start, may_count_tokens): (&Path, bool),
    free: &IndexSet<Path>,
    tokenisations: &[Tokenisation],
) -> Option<SpanGroup> {
    let rows = Vec::from_iter(rows.iter().filter(|row| !row.1.at(start).is_empty()));
    let is_parallel = |path: &&Path| {
        *path != start
            && nearly_all_of(rows.iter().map(|it| it.1.at(path).len() == it.1.at(start).len()))
    };
    let values = free.iter().filter(is_parallel).map(|path| Extent::Value(path.clone()));
    let sides = [Side::End, Side::Last, Side::Length];
    let ends = free
        .iter()
        .filter(is_parallel)
        .flat_map(|path| sides.map(|side| Extent::Offset(path.clone(), side)));
    let mut anchors = Vec::from_iter(tokenisations.iter().map(|tokenisation| tokenisation.anchor));
    anchors.dedup();
    let in_letters = values.chain(ends.clone()).map(|it| (it, false));
    for (extent, in_tokens) in
        in_letters.chain(ends.map(|it| (it, true)).filter(|_| may_count_tokens))
    {
        for &anchor in &anchors {
            let holds = |group: &SpanGroup, (row, leaves): &(Example<'_>, Leaves<'_>)| {
                let text = anchor.text(*row);
                let is_sure = |span: &Range<usize>| {
                    matches!(extent, Extent::Value(_)) || is_words(text, span)
                };
                group.spans(*row, leaves).is_some_and(|spans| spans.iter().all(is_sure))
            };
            // Any two small numbers would count whole tokens, so those need a word beside them.
            let counts_tokens = |unit: &Unit| match &extent {
                Extent::Offset(end, side) if matches!(unit, Unit::Tokens(_)) => {
                    let numbers =
                        |path| rows.iter().flat_map(move |row| row.1.at(path)).map(Leaf::number);
                    let is_word = |path: &Path| {
                        rows.iter().flat_map(|row| row.1.at(path)).all(|it| it.number().is_none())
                    };
                    let has_single =
                        numbers(start).zip(numbers(end)).any(|(first, last)| first == last);
                    free.iter().filter(is_parallel).any(|path| path.0 == start.0 && is_word(path))
                        && *side == if has_single { Side::Last } else { Side::End }
                }
                _ => false,
            };
            let units = units(anchor, tokenisations).filter(|unit| match (unit, &extent) {
                (Unit::Tokens(_), Extent::Offset(..)) => in_tokens && counts_tokens(unit),
                _ => !in_tokens,
            });
            let groups = units.map(|unit| SpanGroup {
                anchor,
                start: start.clone(),
                unit,
                extent: extent.clone(),
                parts: Vec::new(),
            });
            let fitting = groups.filter(|group| mostly(rows.iter().map(|row| holds(group, row))));
            let best =
                fitting.min_by_key(|group| rows.iter().filter(|row| !holds(group, row)).count());
            if best.is_some() {
                return best;
            }
        }
    }
    None
}

/// Nearly all, or in a small file all but one, which is then a bad row.
fn mostly(tests: impl ExactSizeIterator<Item = bool> + Clone) -> bool {
    const SMALL: Range<usize> = 5..10;
    match SMALL.contains(&tests.len()) {
        true => tests.filter(|passed| !passed).nth(1).is_none(),
        false => nearly_all_of(tests),
    }
}

/// Whether a span starts and ends where words do.
pub(crate) fn is_words(text: &str, span: &Range<usize>) -> bool {
    let is_inside_word = |at: usize| {
        let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter)
    };
    let words = &text[span.clone()];
    !is_inside_word(span.start) && !is_inside_word(span.end) && words.trim() == words
}

/// What the leaves at `path` say of the group's `spans`, if they can be worked out from them.
fn role(
    rows: &Rows<'_>,
    spans: &[Vec<Range<usize>>],
    group: &SpanGroup,
    (path, name): (&Path, &str),
    tokenisations: &[Tokenisation],
) -> Option<Role> {
    let rows = Vec::from_iter(rows.iter().zip(spans).filter(|(_, spans)| !spans.is_empty()));
    let holds =
        |role: &Role, ((row, leaves), spans): &(&(Example<'_>, Leaves<'_>), &Vec<Range<usize>>)| {
            role.holds(group.anchor, *row, spans, leaves.at(path))
        };
    // In a span of one token, the first is also the last.
    let counts_start =
        |it: &(Path, Role)| matches!(it.1, Role::Offset(Unit::Tokens(_), Side::Start));
    let has = |words: &[&str]| words.iter().any(|it| name.contains(it));
    let is_end = !has(&["start", "begin", "first"])
        && (has(&["end", "last", "stop"]) || group.parts.iter().any(counts_start));
    let mut sides = [Side::Start, Side::End, Side::Last, Side::Length];
    sides.rotate_left(usize::from(is_end));
    let offsets = units(group.anchor, tokenisations)
        .flat_map(|unit| sides.map(|side| Role::Offset(unit.clone(), side)));
    let fitting = [Role::Value]
        .into_iter()
        .chain(offsets)
        .filter(|role| mostly(rows.iter().map(|row| holds(role, row))));
    fitting.min_by_key(|role| rows.iter().filter(|row| !holds(role, row)).count())
}

/// A string beside each span is its label if other words have it too, and else says which word it is.
fn add_labels<'p>(
    survey: &Survey<'_>,
    columns: &[usize],
    group: &mut SpanGroup,
    paths: impl Iterator<Item = &'p Path>,
) {
    let mut found =
        Vec::from_iter(paths.map(|path| {
            (path, Labels::default(), FxHashMap::<String, FxHashSet<&str>>::default())
        }));
    for (row, _) in survey.cells(group.start.0) {
        let (leaves, text) = (Leaves::of(row.example, columns), group.anchor.text(row.example));
        let spans = group.spans(row.example, &leaves).unwrap_or_default();
        for (path, labels, words) in
            found.iter_mut().filter(|it| leaves.at(it.0).len() == spans.len())
        {
            for (leaf, span) in leaves.at(path).iter().zip(&spans) {
                labels.record(&text[span.clone()], &leaf.text);
                words.entry(leaf.text.to_string()).or_default().insert(&text[span.clone()]);
            }
        }
    }
    found.retain(|it| !it.2.is_empty());
    let is_normalised = |words: &FxHashMap<String, FxHashSet<&str>>| {
        let is_own = |(label, words): &(&String, &FxHashSet<&str>)| {
            words.iter().any(|word| word.to_lowercase() == label.to_lowercase())
        };
        2 * words.iter().filter(is_own).count() > words.values().map(FxHashSet::len).sum()
    };
    // A name settles it, and otherwise a slot's label is what several words share, but not all.
    let slot = found.iter().filter(|it| !is_normalised(&it.2)).filter_map(|(path, _, words)| {
        let (is_named, is_shared) =
            (is_label_name(&last_name(survey, path)), words.values().any(|it| it.len() > 1));
        (is_named || is_shared)
            .then_some(((!is_named, words.len() == 1, !is_shared, words.len()), *path))
    });
    let slot = slot.min_by_key(|it| it.0).map(|it| it.1);
    for (path, labels, words) in found {
        let general = words.iter().filter(|(_, words)| words.len() > 1).map(|it| it.0.clone());
        let role = match slot == Some(path) {
            true => Role::Slot(labels, general.collect()),
            false if is_normalised(&words) => Role::Normalised(labels),
            false => Role::Label(labels, general.collect()),
        };
        group.parts.push((path.clone(), role));
    }
}
