//! Verdicts as text and as JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Verdicts, findings};
use crate::semantics::Finding;
use crate::wording::counted;

/// A verdict with a cause, and the rows that have them.
type Cause<'a> = ((&'a str, &'a str), Vec<(usize, &'a Finding)>);

impl Verdicts<'_> {
    fn line(&self, row: usize) -> usize {
        self.options.lines.get(row).copied().unwrap_or(row + 1)
    }

    fn parent_line(&self, parent: usize) -> usize {
        self.options.against_lines.get(parent).copied().unwrap_or(parent + 1)
    }

    fn texts(&self, row: usize) -> Vec<&str> {
        self.rows.at(row).texts().collect()
    }

    /// The rows for each verdict and cause: invalid ones first, then the commonest.
    fn causes(&self) -> Vec<Cause<'_>> {
        let mut causes: BTreeMap<(&str, &str), Vec<_>> = BTreeMap::new();
        for (row, judgement) in self.judgements.iter().enumerate() {
            if let Some(finding) = judgement.finding() {
                causes
                    .entry((judgement.verdict(), &finding.cause))
                    .or_default()
                    .push((row, finding));
            }
        }
        let mut causes = Vec::from_iter(causes);
        causes.sort_by_key(|((verdict, _), rows)| (*verdict, std::cmp::Reverse(rows.len())));
        causes
    }

    /// The counts, and `show` rows for each cause.
    pub fn to_text(&self, show: usize) -> String {
        let [valid, invalid, unknown] =
            self.counts().map(|count| indicatif::HumanCount(count as u64));
        let mut lines = vec![format!(
            "{}: {valid} valid, {invalid} invalid, {unknown} unknown",
            counted(self.judgements.len(), "row")
        )];
        let heading = |row: usize| {
            format!("  line {}: {}", self.line(row), findings::abridged(self.texts(row)[0]))
        };
        let more = |all: usize| {
            (all > show)
                .then(|| format!("  and {} more", indicatif::HumanCount((all - show) as u64)))
        };
        for ((verdict, cause), rows) in self.causes() {
            lines.push(format!(
                "{}, {}: {}",
                verdict,
                findings::abridged(cause),
                counted(rows.len(), "row")
            ));
            for &(row, finding) in rows.iter().take(show) {
                lines.push(heading(row));
                lines.extend(
                    findings::lines(finding, &self.texts(row))
                        .iter()
                        .map(|line| format!("    {line}")),
                );
            }
            lines.extend(more(rows.len()));
        }
        lines.extend(
            (!self.witnesses.is_empty()).then(|| {
                format!("images of trusted rows: {}", counted(self.witnesses.len(), "row"))
            }),
        );
        for (row, parent, map) in self.witnesses.iter().take(show) {
            let moves: Vec<String> =
                map.iter().map(|(from, to)| format!(", {from} -> {to}")).collect();
            lines.push(format!(
                "{}\n    from line {}{}",
                heading(*row),
                self.parent_line(*parent),
                moves.concat()
            ));
        }
        lines.extend(more(self.witnesses.len()));
        lines.extend(
            (!self.steps.is_empty())
                .then(|| format!("valid by rewriting: {}", counted(self.steps.len(), "row"))),
        );
        lines.extend(
            self.steps
                .iter()
                .take(show)
                .map(|(row, steps)| format!("{}\n    {}", heading(*row), steps.join("\n    "))),
        );
        lines.extend(more(self.steps.len()));
        lines.join("\n")
    }

    /// The counts, and every failure and witness, as one JSON object.
    pub fn to_json(&self) -> String {
        let [valid, invalid, unknown] = self.counts();
        let causes = self.causes().into_iter().map(|((verdict, cause), rows)| {
            json!({"verdict": verdict, "cause": cause, "count": rows.len()})
        });
        let failures = self.judgements.iter().enumerate().filter_map(|(row, judgement)| {
            let finding = judgement.finding()?;
            Some(json!({
                "row": row, "line": self.line(row), "verdict": judgement.verdict(),
                "cause": finding.cause, "detail": finding.detail, "expected": finding.expected,
                "found": findings::found(finding, &self.texts(row)),
            }))
        });
        let witnesses = self.witnesses.iter().map(|(row, parent, map)| {
            json!({
                "row": row, "line": self.line(*row), "parent_line": self.parent_line(*parent),
                "map": Value::from_iter(map.iter().cloned()),
            })
        });
        let rewritings = self
            .steps
            .iter()
            .map(|(row, steps)| json!({"row": row, "line": self.line(*row), "steps": steps}));
        json!({
            "rows": self.judgements.len(), "valid": valid, "invalid": invalid, "unknown": unknown,
            "causes": Value::from_iter(causes), "failures": Value::from_iter(failures),
            "witnesses": Value::from_iter(witnesses), "rewritings": Value::from_iter(rewritings),
        })
        .to_string()
    }
}
