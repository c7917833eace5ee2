//! Verdicts as text and as JSON.

use std::collections::BTreeMap;

use indicatif::HumanCount;
use serde_json::{Value, json};

use super::remarks::Other;
use super::trace::{COPY, Image};
use super::verdicts::{UNCHECKED, consistent_with};
use super::{Verdicts, findings};
use crate::semantics::{Finding, Judgement};
use crate::wording::{counted, some_of};

/// A verdict with a cause, and the rows that have them.
type Cause<'a> = ((&'a str, &'a str), Vec<(usize, &'a Finding)>);

impl Verdicts<'_> {
    fn line(&self, row: usize) -> usize {
        self.options.lines.get(row).copied().unwrap_or(row + 1)
    }

    /// The row's line, and its number too if rows share that line, as in a JSON list.
    fn location(&self, row: usize) -> String {
        let mut others =
            [row.wrapping_sub(1), row + 1].into_iter().filter(|&it| it < self.rows.len());
        match others.any(|it| self.line(it) == self.line(row)) {
            true => format!("line {}, row {}", self.line(row), row + 1),
            false => format!("line {}", self.line(row)),
        }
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
        causes.sort_by_key(|((verdict, _), rows)| {
            (
                *verdict,
                rows[0].1.place.is_none() && *verdict == "unknown",
                std::cmp::Reverse(rows.len()),
            )
        });
        causes
    }

    /// Of the unknown rows, those that keep to the invariants, and those of which nothing is known.
    fn unknown_rows(&self) -> [usize; 2] {
        let unknown = || {
            (0..self.rows.len())
                .filter(|&row| matches!(self.judgements[row], Judgement::Unknown(_)))
        };
        let status =
            |wanted| unknown().filter(move |&row| self.audit.is_consistent(row) == Some(wanted));
        [status(true).count(), status(false).filter(|&row| self.image(row).is_none()).count()]
    }

    fn summary(&self) -> Vec<String> {
        let [valid, invalid, unknown] = self.counts().map(|count| HumanCount(count as u64));
        let rows = counted(self.judgements.len(), "row");
        let mut lines =
            vec![format!("{rows}: {valid} valid, {invalid} invalid, {unknown} unknown")];
        let causes = [consistent_with(self.audit.checks().count()), UNCHECKED.to_owned()];
        let known = causes
            .iter()
            .zip(self.unknown_rows())
            .filter(|it| it.1 > 0 && self.options.composition.is_none());
        lines.extend(
            known.map(|(cause, rows)| format!("{cause}: {}", counted(rows, "unknown row"))),
        );
        if !self.audit.missing.is_empty() {
            let names = findings::abridged(&some_of(self.audit.missing.iter(), 10));
            lines.push(format!("not checked, since the rows have no such column: {names}"));
        }
        lines
    }

    /// The counts, and `show` rows for each cause.
    pub fn to_text(&self, show: usize) -> String {
        let mut lines = self.summary();
        let mut group =
            |heading: String, rows: &mut dyn ExactSizeIterator<Item = (usize, Vec<String>)>| {
                let all = rows.len();
                lines.extend((all > 0).then_some(heading));
                for (row, details) in rows.take(show) {
                    lines.push(format!(
                        "  {}: {}",
                        self.location(row),
                        findings::abridged(self.texts(row)[0])
                    ));
                    lines.extend(details.iter().map(|line| format!("    {line}")));
                }
                lines.extend(
                    (show > 0 && all > show)
                        .then(|| format!("  and {} more", HumanCount((all - show) as u64))),
                );
            };
        let heading = |what: &str, rows: usize| format!("{what}: {}", counted(rows, "row"));
        let witness = |image: &Image| {
            let (parent, map) = (image.parent, image.map());
            let moves = String::from_iter(map.iter().map(|(from, to)| format!(", {from} -> {to}")));
            findings::abridged(&format!("from line {}{moves}", self.parent_line(parent)))
        };
        let told_elsewhere =
            [&*consistent_with(self.audit.checks().count()), UNCHECKED, COPY].map(str::to_owned);
        for ((verdict, cause), rows) in self
            .causes()
            .into_iter()
            .filter(|it| !told_elsewhere.iter().any(|cause| cause == it.0.1))
        {
            let broken = rows[0].1.place.as_ref().and(self.audit.broken(rows[0].0));
            let support = broken
                .and_then(|it| it.support_in_words())
                .map_or(String::new(), |it| format!(" ({it})"));
            let mut details = rows.iter().map(|&(row, finding)| {
                let mut lines = findings::lines(finding, &self.texts(row));
                lines.extend(self.image(row).map(witness));
                (row, lines)
            });
            group(
                heading(&format!("{verdict}, {}{support}", findings::abridged(cause)), rows.len()),
                &mut details,
            );
        }
        let valid = Vec::from_iter(
            self.images.iter().filter(|it| self.judgements[it.row] == Judgement::Valid),
        );
        group(
            heading("valid images of trusted rows", valid.len()),
            &mut valid.iter().map(|it| (it.row, vec![witness(it)])),
        );
        group(heading("valid by rewriting", self.steps.len()), &mut self.steps.iter().cloned());
        for remark in &self.remarks {
            let mut rows = remark.rows.iter().map(|&(row, other)| match other {
                Other::Own(other) => (row, vec![format!("see line {}", self.line(other))]),
                Other::Trusted(other) => {
                    (row, vec![format!("see line {} of the trusted rows", self.parent_line(other))])
                }
                Other::HeldOut => (row, Vec::new()),
            });
            group(heading(&format!("note, {}", remark.heading), rows.len()), &mut rows);
        }
        let checked =
            Vec::from_iter(self.audit.checks().map(|it| format!("\n  {}", it.described())));
        let is_listed = !checked.is_empty() && self.options.composition.is_none();
        lines.extend(is_listed.then(|| format!("checked:{}", checked.concat())));
        lines.join("\n")
    }

    fn failure(&self, row: usize, judgement: &Judgement) -> Option<Value> {
        let finding = judgement.finding()?;
        let mut failure = json!({
            "row": row, "line": self.line(row), "verdict": judgement.verdict(),
            "cause": finding.cause, "detail": finding.detail, "expected": finding.expected,
            "found": findings::found(finding, &self.texts(row)),
        });
        if let Some((place, check)) = finding.place.as_ref().zip(self.audit.broken(row)) {
            let [start, end] =
                [place.bytes.start, place.bytes.end].map(|at| place.text[..at].chars().count());
            failure["invariant"] = check.to_json();
            failure["place"] = json!({
                "column": place.column, "start": start, "end": end,
                "found": place.text[place.bytes.clone()], "expected": place.replacement,
            });
        }
        Some(failure)
    }

    /// The counts, and every failure and witness, as one JSON object.
    pub fn to_json(&self) -> String {
        let ([valid, invalid, unknown], [consistent, unchecked]) =
            (self.counts(), self.unknown_rows());
        let causes = self.causes().into_iter().map(|((verdict, cause), rows)| {
            json!({"verdict": verdict, "cause": cause, "count": rows.len()})
        });
        let failures =
            self.judgements.iter().enumerate().filter_map(|(row, it)| self.failure(row, it));
        let witnesses = self.images.iter().map(|image @ Image { row, parent, .. }| {
            json!({
                "row": row, "line": self.line(*row), "parent_line": self.parent_line(*parent),
                "map": Value::from_iter(image.map().iter().cloned()),
            })
        });
        let rewritings = self
            .steps
            .iter()
            .map(|(row, steps)| json!({"row": row, "line": self.line(*row), "steps": steps}));
        let remarked = |&(row, other): &(usize, Other)| match other {
            Other::Own(other) => {
                json!({"row": row, "line": self.line(row), "other_line": self.line(other)})
            }
            Other::Trusted(other) => {
                json!({"row": row, "line": self.line(row), "trusted_line": self.parent_line(other)})
            }
            Other::HeldOut => json!({"row": row, "line": self.line(row)}),
        };
        let mut all = json!({
            "rows": self.judgements.len(), "valid": valid, "invalid": invalid, "unknown": unknown,
            "consistent": consistent, "unchecked": unchecked, "missing_columns": self.audit.missing,
        });
        all["invariants"] = self.audit.checks().map(|it| it.to_json()).collect();
        (all["causes"], all["failures"]) = (causes.collect(), failures.collect());
        (all["witnesses"], all["rewritings"]) = (witnesses.collect(), rewritings.collect());
        self.remarks.iter().for_each(|it| all[it.name] = it.rows.iter().map(remarked).collect());
        all.to_string()
    }
}
