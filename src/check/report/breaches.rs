//! The rows of a set that break an invariant, as `verify` finds them.

use indexmap::IndexMap;
use serde::Serialize;

use super::ReportOptions;
use super::figures::Share;
use crate::Result;
use crate::check::VerifyOptions;
use crate::check::page::escaped;
use crate::check::verify::Audit;
use crate::check::verify::findings::{abridged, around};
use crate::data::Examples;
use crate::learn::Invariants;
use crate::semantics::Judgement;
use crate::wording::counted;

#[derive(Debug, Clone, Serialize)]
pub(super) struct Breaches {
    /// The invariants that apply to any row.
    pub(super) checked: usize,
    pub(super) invalid: Share,
    /// The commonest first.
    pub(super) broken: Vec<Broken>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Broken {
    pub(super) invariant: String,
    support: Option<String>,
    pub(super) rows: usize,
    samples: Vec<Failure>,
}

#[derive(Debug, Clone, Serialize)]
struct Failure {
    line: usize,
    source: String,
    column: String,
    /// Before the place, the place, and after it.
    found: [String; 3],
    detail: Option<String>,
    expected: Option<String>,
}

impl Breaches {
    /// `None` if no invariant applies.
    pub(super) fn of(
        rows: &Examples,
        lines: &[usize],
        invariants: &Invariants,
        options: &ReportOptions<'_>,
    ) -> Result<Option<Self>> {
        let with = VerifyOptions {
            database: options.database,
            lexicon: options.lexicon,
            ..VerifyOptions::default()
        };
        let (audit, mut broken) = (Audit::new(rows, Some(invariants), &with)?, IndexMap::new());
        for row in rows.iter() {
            let Some((Judgement::Invalid(finding), check)) =
                audit.judgement(row).zip(audit.broken(row.index()))
            else {
                continue;
            };
            let group = broken.entry(finding.cause).or_insert_with(|| Broken {
                invariant: check.statement(),
                support: check.support_in_words(),
                rows: 0,
                samples: Vec::new(),
            });
            group.rows += 1;
            let place = finding.place.filter(|_| group.rows <= options.samples);
            group.samples.extend(place.map(|place| Failure {
                line: lines.get(row.index()).copied().unwrap_or(row.index() + 1),
                source: abridged(row.text(0)),
                found: around(&place),
                column: place.column,
                detail: finding.detail.as_deref().map(abridged),
                expected: place.replacement.as_deref().map(abridged),
            }));
        }
        let mut broken = Vec::from_iter(broken.into_values());
        broken.sort_by_key(|it| std::cmp::Reverse(it.rows));
        let (checked, invalid) = (audit.checks().count(), broken.iter().map(|it| it.rows).sum());
        Ok((checked > 0).then(|| Self {
            checked,
            invalid: Share::new(invalid, rows.len()),
            broken,
        }))
    }

    /// A section of the page, if any row is invalid.
    pub(super) fn html(&self, name: &str) -> Option<String> {
        let mut html = format!("<section>\n<h2>Invalid rows of {}</h2>\n", escaped(name));
        for Broken { invariant, support, rows, samples } in &self.broken {
            let note = [counted(*rows, "row")].into_iter().chain(support.clone());
            let (invariant, note) = (escaped(invariant), Vec::from_iter(note).join("; "));
            html += &format!("<h3>Broken: {invariant} <span class=\"note\">{note}</span></h3>\n");
            for failure in samples {
                let [before, place, after] = failure.found.each_ref().map(|it| escaped(it));
                let line = |name: &str, text: String| {
                    format!("<tr><th>{}</th><td dir=\"auto\">{text}</td></tr>\n", escaped(name))
                };
                html += &format!(
                    "<table class=\"texts sample invalid\">\n<caption>line {}: {}</caption>\n",
                    failure.line,
                    escaped(&failure.source)
                );
                html += &line(&failure.column, format!("{before}<del>{place}</del>{after}"));
                html.extend(failure.expected.iter().map(|it| {
                    line("expected", format!("{before}<ins>{}</ins>{after}", escaped(it)))
                }));
                html.extend(failure.detail.iter().map(|it| line("why", escaped(it))));
                html += "</table>\n";
            }
        }
        (!self.broken.is_empty()).then(|| html + "</section>\n")
    }
}
