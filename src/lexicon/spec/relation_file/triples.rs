//! Triples, as knowledge graphs are published: `paris  capital_of  france`.

use rustc_hash::FxHashSet;

use super::rows::{Row, Rows};
use super::{near_duplicates, not_a_lexicon};
use crate::data::files::folded;
use crate::lexicon::Builder;
use crate::lexicon::spec::node::Checked;
use crate::wording::counted;

/// What headers call the head, the relation and the tail.
const NAMES: [&str; 3] = [
    "head h subject subj s source src from entity1 e1 node1 headentity headid word1",
    "relation r predicate pred p rel relationship relationtype relationid property edge link type label",
    "tail t object obj o target tgt dst to entity2 e2 node2 tailentity tailid word2",
];
const HEADER_HELP: &str =
    "if these are triples, name their columns in a first row, with `head`, `relation` and `tail`";
/// Fewer rows say little about how often a column's values recur.
const ENOUGH_ROWS: usize = 20;

/// The columns of the head, the relation and the tail.
type Order = [usize; 3];
pub(super) const USUAL: Order = [0, 1, 2];
/// Some knowledge graphs, such as WN18, are published in this order.
const RELATION_LAST: Order = [0, 2, 1];

/// `order` holds unless a header says otherwise.
pub(super) fn read(rows: Rows<'_>, order: Order) -> Checked<Builder> {
    let (file, named) = (rows.file(), header(&rows));
    let [head, relation, tail] = named.unwrap_or(order);
    let width = if named.is_some() { rows.sample[0].cells.len() } else { 3 };
    let mut builder = rows.builder(named.is_some())?;
    if order == RELATION_LAST {
        builder.notes.push(format!("{file}: read with the relation in the last column"));
    } else if named.is_none() && has_odd_first_row(&rows.sample) {
        let remark = "read as a fact; a header would say `head`, `relation` and `tail`";
        builder.notes.push(rows.sample[0].note(remark));
    }
    for row in rows.body(named.is_some()) {
        let row = row?;
        row.refuse_wider(width)?;
        let (head, name) = (row.require(head, "head")?, row.require(relation, "relation")?);
        let pair = [builder.intern(head), builder.intern(row.require(tail, "tail")?)];
        builder.relate(name, 2, &pair, &[row.start()]);
    }
    near_duplicates::note(&mut builder, file);
    Ok(builder)
}

/// The columns of the head, the relation and the tail, if the first row names them.
fn header(rows: &Rows<'_>) -> Option<Order> {
    let (first, others) = rows.sample.split_first()?;
    let names = Vec::from_iter(first.cells.iter().map(|cell| folded(cell)));
    let column =
        |known: &str| known.split(' ').find_map(|it| names.iter().position(|name| name == it));
    let columns = [column(NAMES[0])?, column(NAMES[1])?, column(NAMES[2])?];
    // `s r t` may be a fact of a small example, and `source target label` heads training data.
    let name = &names[columns[1]];
    let is_fact = name.len() == 1 && values(others, columns[1]).contains(&*first.cells[columns[1]]);
    let is_data =
        names[columns[0]] == "source" && columns[1] > columns[2] && !name.starts_with("rel");
    (!is_fact && !is_data).then_some(columns)
}

/// Whether the first row shares no name with the others, although they share their relations.
fn has_odd_first_row(rows: &[Row<'_>]) -> bool {
    let [first, others @ ..] = rows else { return false };
    let recurs = |name| others.iter().any(|row| row.cells.contains(name));
    let is_named_like_header = first.cells.iter().all(|name| name.starts_with(char::is_alphabetic));
    values(others, 1).len() < others.len()
        && is_named_like_header
        && !first.cells.iter().any(recurs)
}

/// The order of the columns. It refuses a table that has no header of triples and does not look like them.
pub(super) fn recognise(rows: &Rows<'_>) -> Checked<Order> {
    if header(rows).is_some() {
        return Ok(USUAL);
    }
    let (sample, first) = (&rows.sample[..], &rows.sample[0]);
    let most = |test: &dyn Fn(&Row<'_>) -> bool| {
        2 * sample.iter().filter(|row| test(row)).count() > sample.len()
    };
    if most(&|row| row.cells.len() != 3) {
        let odd = sample.iter().find(|row| row.cells.len() != 3).unwrap_or(first);
        let columns = counted(odd.cells.len(), "column");
        return Err(not_a_lexicon(odd.fault(format!("the row has {columns}, and a triple has 3"))));
    }
    let [heads, middles, tails] = [0, 1, 2].map(|column| values(sample, column));
    let has_enough_rows = sample.len() >= ENOUGH_ROWS;
    // Pairs of sentences with a label have the same shape.
    if is_relation_last(&heads, &middles, &tails) && !most(&|row| row.cells[0].contains(' ')) {
        return Ok(RELATION_LAST);
    }
    let words =
        |row: &Row<'_>, at: usize| row.cells.get(at).map_or(0, |it| it.split_whitespace().count());
    let has_texts = |row: &Row<'_>| {
        words(row, 1) > 2 || words(row, 1) > 1 && words(row, 0).max(words(row, 2)) > 1
    };
    let is_varied = 4 * middles.len() > 3 * sample.len();
    let cause = if first.cells.iter().filter(|name| is_name_in_data(name)).count() > 1 {
        "this is the header of training data"
    } else if most(&|row| words(row, 0) > 3) || is_varied && most(&has_texts) {
        "these rows hold sentences, as training data does"
    } else if is_varied && has_enough_rows {
        "the second column seldom repeats a value, as it would if it named relations"
    } else {
        return Ok(USUAL);
    };
    let mut fault = not_a_lexicon(first.fault(cause));
    fault.help = fault.help.map(|help| format!("{help}\n  help: {HEADER_HELP}"));
    Err(fault)
}

/// Entities are many and stand at both ends of facts. Relations are few and stand at neither.
fn is_relation_last(heads: &Values<'_>, middles: &Values<'_>, lasts: &Values<'_>) -> bool {
    2 * lasts.len() < middles.len()
        && !middles.is_disjoint(heads)
        && lasts.is_disjoint(heads)
        && lasts.is_disjoint(middles)
}

fn is_name_in_data(name: &str) -> bool {
    const IN_DATA: &str = "id source target input output sentence text question answer utterance \
        premise hypothesis label intent prompt completion";
    let name = folded(name);
    IN_DATA.split(' ').any(|usual| usual == name)
}

type Values<'a> = FxHashSet<&'a str>;

fn values<'a>(rows: &'a [Row<'_>], column: usize) -> Values<'a> {
    rows.iter().filter_map(|row| Some(row.cells.get(column)?.as_ref())).collect()
}
