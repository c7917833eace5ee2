//! The figures as tables with a column for each set, for the text and the page alike.

use indexmap::IndexSet;
use indicatif::HumanCount;

use super::figures::{Coverage, Distribution, Field, Figures, Set, Share, Types, Variety};

/// Of each verdict and output. The JSON has them all.
const SHOWN_CAUSES: usize = 8;

pub(super) struct Table {
    pub(super) title: String,
    /// What the page says under the title.
    pub(super) note: &'static str,
    pub(super) lines: Vec<Line>,
}

pub(super) struct Line {
    pub(super) label: String,
    /// Whether it details the line above.
    pub(super) is_detail: bool,
    pub(super) cells: Vec<Option<Cell>>,
}

pub(super) struct Cell {
    pub(super) text: String,
    /// From 0 to 1.
    pub(super) bar: Option<f64>,
}

pub(super) fn human(count: usize) -> String {
    HumanCount(count as u64).to_string()
}

/// Only none is 0% and only all is 100%.
pub(super) fn percent(share: Share) -> Option<String> {
    let is_part = 0 < share.count && share.count < share.of;
    Some(match share.percent? {
        percent if is_part && percent < 0.05 => "<0.1%".to_owned(),
        percent if is_part && percent >= 99.95 => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    })
}

fn count(count: usize) -> Option<Cell> {
    Some(Cell { text: human(count), bar: None })
}

fn share(share: Share) -> Option<Cell> {
    let text = format!("{} ({})", human(share.count), percent(share)?);
    Some(Cell { text, bar: share.percent.map(|percent| percent / 100.0) })
}

fn fraction(fraction: f64) -> Cell {
    Cell { text: format!("{fraction:.3}"), bar: Some(fraction) }
}

struct Builder<'a> {
    figures: &'a Figures,
    table: Table,
}

impl<'a> Builder<'a> {
    fn new(figures: &'a Figures, title: impl Into<String>, note: &'static str) -> Self {
        Self { figures, table: Table { title: title.into(), note, lines: Vec::new() } }
    }

    fn line(&mut self, label: &str, cell: impl Fn(&Set) -> Option<Cell>) {
        self.push(label, false, cell);
    }

    fn detail(&mut self, label: &str, cell: impl Fn(&Set) -> Option<Cell>) {
        self.push(label, true, cell);
    }

    /// The share that each set covers, if there is anything to cover.
    fn covered(&mut self, label: &str, is_detail: bool, part: impl Fn(&Set) -> Option<Share>) {
        let all = part(&self.figures.train).map_or(0, |share| share.of);
        self.push(&format!("{label} ({})", human(all)), is_detail, |set| share(part(set)?));
    }

    fn push(&mut self, label: &str, is_detail: bool, cell: impl Fn(&Set) -> Option<Cell>) {
        let cells: Vec<Option<Cell>> = self.figures.sets().map(cell).collect();
        if cells.iter().any(Option::is_some) {
            self.table.lines.push(Line { label: label.to_owned(), is_detail, cells });
        }
    }
}

pub(super) fn rows(figures: &Figures) -> Table {
    let note = "The other tables describe the measured rows: those that are novel, and that no composition refutes.";
    let mut table = Builder::new(figures, "Rows", note);
    table.line("all", |set| count(set.rows));
    table.line("duplicates", |set| share(set.duplicates));
    table.line("in training", |set| share(set.in_training?));
    table.line("novel", |set| share(set.novel?));
    table.line("measured below", |set| count(set.measured));
    table.table
}

pub(super) fn correctness(figures: &Figures) -> Table {
    let note = "What the composition says of the novel rows. Unknown is neither right nor wrong.";
    let mut table = Builder::new(figures, "Correctness", note);
    for (nth, verdict) in ["valid", "invalid", "unknown"].into_iter().enumerate() {
        table.line(verdict, |set| {
            share(set.correctness.as_ref().map(|it| [it.valid, it.invalid, it.unknown][nth])?)
        });
        let judged = figures.sets().filter_map(|set| set.correctness.as_ref());
        let shown = judged.flat_map(|it| {
            it.causes.iter().filter(|cause| cause.verdict == verdict).take(SHOWN_CAUSES)
        });
        for name in shown.map(|cause| &cause.cause).collect::<IndexSet<_>>() {
            table.detail(name, |set| {
                let mut causes = set.correctness.as_ref()?.causes.iter();
                let found = causes.find(|it| it.verdict == verdict && it.cause == *name);
                count(found.map_or(0, |cause| cause.rows))
            });
        }
    }
    table.table
}

pub(super) fn invariants(figures: &Figures) -> Table {
    let note = "What holds of the training rows for a reason. A row that breaks one is wrong.";
    let mut table = Builder::new(figures, "Invariants", note);
    table.line("checked", |set| count(set.invariants.as_ref()?.checked));
    table.line("rows that break one", |set| share(set.invariants.as_ref()?.invalid));
    let broken = figures.sets().flat_map(|set| &set.invariants).flat_map(|it| &it.broken);
    for name in broken.map(|it| &it.invariant).collect::<IndexSet<_>>() {
        table.detail(name, |set| {
            let mut broken = set.invariants.as_ref()?.broken.iter();
            count(broken.find(|it| it.invariant == *name).map_or(0, |it| it.rows))
        });
    }
    table.table
}

type Part<T> = fn(&Field) -> &T;

pub(super) const DISTRIBUTIONS: [(&str, Part<Option<Distribution>>); 2] =
    [("length", |field| &field.length), ("depth", |field| &field.depth)];

const VARIETIES: [(&str, Part<Variety>); 4] = [
    ("tokens", |field| &field.tokens),
    ("words in slots", |field| &field.words_in_slots),
    ("templates", |field| &field.templates),
    ("chains", |field| &field.chains),
];

pub(super) fn field(figures: &Figures, at: usize) -> Table {
    let note = "A template has types in place of words. A chain is a parent, child and grandchild \
        of a template, or three tokens in a row. Diversity is 1 less the mean of each sampled \
        row's highest BLEU: against training (inter), or against the other rows (intra).";
    let mut table = Builder::new(figures, format!("Field {}", figures.train.fields[at].name), note);
    for (name, part) in DISTRIBUTIONS {
        table.line(&format!("mean {name}"), |set| {
            Some(Cell { text: format!("{:.1}", part(&set.fields[at]).as_ref()?.mean), bar: None })
        });
        table.detail("greatest", |set| count(part(&set.fields[at]).as_ref()?.max));
        table.detail("rows beyond training", |set| {
            share(part(&set.fields[at]).as_ref()?.above_training?)
        });
    }
    table.line("rows that are no tree", |set| share(set.fields[at].not_trees?));
    for (name, part) in VARIETIES {
        table.line(&format!("distinct {name}"), |set| count(part(&set.fields[at]).distinct));
        table.detail("new", |set| count(part(&set.fields[at]).new?));
        table.detail("rows with a new one", |set| share(part(&set.fields[at]).rows_with_new?));
    }
    table.line("inter-diversity", |set| set.fields[at].diversity.inter.map(fraction));
    table.line("intra-diversity", |set| set.fields[at].diversity.intra.map(fraction));
    let sampled = format!("rows sampled, seed {}", figures.seed);
    table.detail(&sampled, |set| count(set.fields[at].diversity.rows));
    table.table
}

pub(super) fn coverage(figures: &Figures) -> Table {
    let note = "How many of the test set's distinct rows, templates and chains each set has.";
    let mut table = Builder::new(figures, "Test coverage", note);
    table.covered("rows", false, |set| Some(set.coverage.as_ref()?.rows));
    for (at, Field { name, .. }) in figures.train.fields.iter().enumerate() {
        let field = |set: &Set| Some(set.coverage.as_ref()?.fields[at].clone());
        table.covered(&format!("{name} templates"), false, |set| Some(field(set)?.templates));
        table.covered("unseen in training", true, |set| Some(field(set)?.unseen_templates));
        table.covered(&format!("{name} chains"), false, |set| Some(field(set)?.chains));
        table.covered("unseen in training", true, |set| Some(field(set)?.unseen_chains));
    }
    table.table
}

type Covered = fn(&Coverage) -> Option<Share>;

/// What is shown of each category. Templates and chains are the last field's.
pub(super) const BY_CATEGORY: [(&str, Covered); 3] = [
    ("rows", |coverage| Some(coverage.rows)),
    ("unseen templates", |coverage| Some(coverage.fields.last()?.unseen_templates)),
    ("unseen chains", |coverage| Some(coverage.fields.last()?.unseen_chains)),
];

pub(super) fn categories(figures: &Figures) -> Table {
    let note = "The rows of each category, and the templates and chains of its last field that \
        training lacks.";
    let mut table = Builder::new(figures, "Test coverage by category", note);
    for (at, category) in figures.train.categories.iter().enumerate() {
        for (nth, (name, part)) in BY_CATEGORY.into_iter().enumerate() {
            let label = if nth == 0 { &category.name } else { name };
            table.covered(label, nth > 0, |set| part(&set.categories[at].coverage));
        }
    }
    table.table
}

pub(super) fn types_title(lexicon: &Types) -> String {
    let origin = if lexicon.induced { "learned from the training set" } else { "as given" };
    format!("Word types, {origin}: {}", human(lexicon.types.len()))
}
