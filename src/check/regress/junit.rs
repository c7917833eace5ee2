//! Test results as JUnit XML, which CI services display.

use super::{TestOutcome, TestVerdict};
use crate::Result;

/// A spec's name, and its outcomes unless it is broken.
pub(crate) struct FileResult {
    pub(crate) file: String,
    pub(crate) outcomes: Result<Vec<TestOutcome>>,
}

pub(crate) struct Case<'a> {
    pub(crate) name: &'a str,
    pub(crate) line: Option<usize>,
    /// `failure` or `error`, and the message.
    pub(crate) problem: Option<(&'static str, String)>,
}

pub(crate) fn junit(results: &[FileResult]) -> String {
    suites(&Vec::from_iter(results.iter().map(|result| (result.file.as_str(), cases(result)))))
}

/// The document of these files, each with its cases.
pub(crate) fn suites(suites: &[(&str, Vec<Case<'_>>)]) -> String {
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        format!(r#"<testsuites name="lexsym" {}>"#, counts(suites.iter().flat_map(|it| &it.1))),
    ];
    for (file, cases) in suites {
        let file = escaped(file);
        lines.push(format!(r#"  <testsuite name="{file}" {}>"#, counts(cases.iter())));
        for Case { name, line, problem } in cases {
            let line = line.map(|line| format!(r#" line="{line}""#)).unwrap_or_default();
            let opening = format!(
                r#"    <testcase name="{}" classname="{file}" file="{file}"{line}"#,
                escaped(name)
            );
            lines.push(match problem {
                None => format!("{opening}/>"),
                Some((tag, message)) => format!(
                    "{opening}>\n      <{tag} message=\"{}\">{}</{tag}>\n    </testcase>",
                    escaped(message.lines().next().unwrap_or_default()),
                    escaped(message)
                ),
            });
        }
        lines.push("  </testsuite>".to_owned());
    }
    lines.join("\n") + "\n</testsuites>\n"
}

fn cases(result: &FileResult) -> Vec<Case<'_>> {
    let outcomes = match &result.outcomes {
        Ok(outcomes) => outcomes,
        Err(error) => {
            let problem = Some(("error", error.to_string()));
            return vec![Case { name: "the spec can be read", line: None, problem }];
        }
    };
    let problem = |verdict: &TestVerdict| match verdict {
        TestVerdict::Passed => None,
        TestVerdict::Failed(message) => Some(("failure", message.clone())),
        // A skipped case would show as green.
        TestVerdict::Unknown => Some(("error", "the budget ran out".to_owned())),
        TestVerdict::Undecided(why) => Some(("error", why.clone())),
    };
    let cases = outcomes.iter().map(|TestOutcome { name, line, verdict }| Case {
        name,
        line: Some(*line),
        problem: problem(verdict),
    });
    cases.collect()
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case<'a>> + Clone) -> String {
    let count = |wanted| {
        cases.clone().filter(|case| matches!(case.problem, Some((tag, _)) if tag == wanted)).count()
    };
    format!(
        r#"tests="{}" failures="{}" errors="{}""#,
        cases.clone().count(),
        count("failure"),
        count("error")
    )
}

/// Fit for text and for attributes in double quotes.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\t' | '\n' | '\r' => out.push_str(&format!("&#{};", u32::from(letter))),
            // XML 1.0 has no way to write these, not even as references.
            ..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(letter),
        }
    }
    out
}
