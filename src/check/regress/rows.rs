//! Rows that a spec's own composition procedure must find valid, or invalid.

use super::TestVerdict;
use super::assertion::non_empty;
use super::counterexample::more_like_it;
use crate::check::verify::findings;
use crate::data::{Examples, SOURCE, TARGET};
use crate::lexicon::spec::node::{Checked, Entry, Node};
use crate::lexicon::{Builder, Lines};
use crate::semantics::{Composition, Finding, Judgement, Procedure};
use crate::wording::counted;

#[derive(Debug, Clone)]
pub(crate) struct Rows {
    /// `valid` or `invalid`, as a judgement spells it.
    verdict: String,
    rows: Vec<Row>,
}

#[derive(Debug, Clone)]
struct Row {
    /// Each text, after its field.
    texts: Vec<(String, String)>,
    /// `specs/a.toml:7`.
    place: String,
}

impl Rows {
    pub(super) fn read(entry: &Entry<'_>, builder: &Builder, lines: &Lines) -> Checked<Self> {
        let mut fields = Vec::from_iter(builder.settings.fields.iter().map(|it| it.0.as_str()));
        if fields.iter().all(|field| [SOURCE, TARGET].contains(field)) {
            fields = vec![SOURCE, TARGET];
        }
        let row = |node: Node<'_>| {
            let place = format!("{}:{}", node.source.name, lines.at(node.start()));
            Ok(Row { texts: texts(node, &fields)?, place })
        };
        let rows = non_empty(entry.value)?.into_iter().map(row).collect::<Checked<_>>()?;
        Ok(Self { verdict: entry.key.to_owned(), rows })
    }

    pub(super) fn describe(&self) -> String {
        match &self.rows[..] {
            [row] => format!("{}: {}", self.verdict, row.spelled()),
            rows => format!("{}: {}", self.verdict, counted(rows.len(), "row")),
        }
    }

    /// The shortest row with the wrong verdict is shown, or else the shortest that is unknown.
    pub(super) fn judge(&self, procedure: &Procedure) -> TestVerdict {
        if procedure.needs_examples() {
            return TestVerdict::Undecided(
                "the grammar takes its words from trusted examples, as `verify --against` gives"
                    .to_owned(),
            );
        }
        let judged = self.rows.iter().map(|row| (row, row.judge(procedure)));
        let (unknown, wrong): (Vec<_>, Vec<_>) = judged
            .filter(|(_, judgement)| judgement.verdict() != self.verdict)
            .partition(|(_, judgement)| matches!(judgement, Judgement::Unknown(_)));
        let shortest = |rows: &[(&Row, Judgement)]| {
            let (row, judgement) = rows.iter().min_by_key(|(row, _)| row.spelled().len())?;
            Some(row.report(judgement) + &more_like_it(rows.len() - 1))
        };
        let failed = shortest(&wrong).map(TestVerdict::Failed);
        failed.or(shortest(&unknown).map(TestVerdict::Undecided)).unwrap_or(TestVerdict::Passed)
    }
}

/// One text, a list with a text for each field in turn, or a table of fields.
fn texts(row: Node<'_>, fields: &[&str]) -> Checked<Vec<(String, String)>> {
    let mut placed = Vec::new();
    if row.is_table() {
        row.with_keys(fields)?;
        for (field, node) in fields.iter().filter_map(|field| Some((field, row.get(field)?))) {
            placed.extend(non_empty(node)?.into_iter().map(|text| (field, text)));
        }
    } else {
        let items = non_empty(row)?;
        if let Some(extra) = items.get(fields.len()) {
            let fields = fields.join(", ");
            return Err(extra
                .fault(format!("this text has no field, as a row has only these: {fields}"))
                .with_help("a table can give a field a list of texts".to_owned()));
        }
        placed.extend(fields.iter().zip(items));
    }
    if placed.is_empty() {
        return Err(row.fault("this row is empty"));
    }
    placed.iter().map(|(field, node)| Ok((field.to_string(), node.word()?))).collect()
}

impl Row {
    fn texts(&self) -> Vec<&str> {
        self.texts.iter().map(|(_, text)| text.as_str()).collect()
    }

    fn spelled(&self) -> String {
        findings::abridged(&self.texts().join(" => "))
    }

    fn judge(&self, procedure: &Procedure) -> Judgement {
        let mut examples = Examples::new(self.texts.iter().map(|(field, _)| field));
        self.texts.iter().for_each(|(_, text)| examples.push_text(text));
        match procedure.judge(&examples) {
            Ok(mut judgements) => judgements.remove(0),
            Err(error) => Judgement::Unknown(Finding::new(error.to_string())),
        }
    }

    fn report(&self, judgement: &Judgement) -> String {
        let verdict = format!("`{}` at {} is {}", self.spelled(), self.place, judgement.verdict());
        let Some(finding) = judgement.finding() else { return verdict };
        let mut lines = findings::lines(finding, &self.texts());
        lines.insert(0, format!("{verdict}: {}", finding.cause));
        lines.join("\n")
    }
}
