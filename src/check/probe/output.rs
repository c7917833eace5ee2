//! A probe's findings as text, JSON, HTML and JUnit.

use indicatif::HumanCount;

use super::Probe;
use super::blame::Culprit;
use super::judge::Failure;
use crate::check::page::{document, escaped};
use crate::check::regress::junit::{Case, suites};
use crate::check::verify::findings::abridged;
use crate::wording::counted;

const LEARNED: &str =
    "the lexicon was learned, so a broken pair may be its fault and not the model's";
/// The words and contexts that the text has. JSON and the page have all.
const SHOWN_CAUSES: usize = 10;

impl Probe {
    /// What `lexsym probe` prints, with the `show` shortest broken pairs.
    pub fn to_text(&self, show: usize) -> String {
        let mut lines = vec![self.summary()];
        lines.extend(self.caveat().map(str::to_owned));
        for (title, rows) in self.tables() {
            lines.push(format!("\n{title}:"));
            let shown = rows.iter().take(SHOWN_CAUSES);
            lines.extend(shown.map(|(name, it)| format!("  {}: {}", abridged(name), tally(it))));
        }
        let shown = Vec::from_iter(self.failures.iter().take(show).map(Failure::to_text));
        if !shown.is_empty() {
            lines.push(format!("\nShortest broken pairs:\n{}", shown.join("\n")));
        }
        lines.join("\n")
    }

    /// What `lexsym probe --json` prints, which has every broken pair.
    pub fn to_json(&self) -> String {
        // Strings and finite numbers cannot fail.
        serde_json::to_string(self).unwrap_or_default()
    }

    /// A page that has no script and loads nothing, with the `show` shortest broken pairs.
    pub fn to_html(&self, show: usize) -> String {
        let mut body = format!("<p>{}</p>\n", escaped(&self.summary()));
        body.extend(self.caveat().map(|it| format!("<p class=\"warning\">{}</p>\n", escaped(it))));
        for (title, rows) in self.tables() {
            body += &format!(
                "<h2>{title}</h2>\n<table class=\"figures\">\n<tr><td></td>\
                <th scope=\"col\">Broken pairs</th><th scope=\"col\">Pairs with it</th></tr>\n"
            );
            for (name, Culprit { pairs, broken, .. }) in rows {
                body += &format!(
                    "<tr><th scope=\"row\" dir=\"auto\">{}</th><td class=\"bar set7\" \
                    style=\"--bar:{:.1}%\">{broken}</td><td>{pairs}</td></tr>\n",
                    escaped(&name),
                    100.0 * *broken as f64 / self.broken as f64
                );
            }
            body += "</table>\n";
        }
        for (nth, failure) in self.failures.iter().take(show).enumerate() {
            body += if nth == 0 { "<h2>Shortest broken pairs</h2>\n" } else { "" };
            let caption = failure.caption();
            body +=
                &format!("<table class=\"texts sample invalid\">\n<caption>{caption}</caption>\n");
            for (name, text) in failure.texts() {
                let text = escaped(text);
                body += &format!("<tr><th>{name}</th><td dir=\"auto\">{text}</td></tr>\n");
            }
            body += "</table>\n";
        }
        document("lexsym probe", "", &body)
    }

    /// One case for the verdict. If that fails, so does one for each word to blame.
    pub(crate) fn to_junit(&self, file: &str, show: usize) -> String {
        let problem = match self.holds {
            Some(true) => None,
            Some(false) => Some(("failure", self.to_text(show))),
            None => Some(("error", self.summary())),
        };
        let mut cases =
            vec![Case { name: "the model respects the symmetries", line: None, problem }];
        for Culprit { word, .. } in self.words.iter().filter(|_| self.holds == Some(false)) {
            let causes = self.contexts.iter().filter(|it| it.culprit.word == *word);
            let causes = causes.map(|it| format!("{word} {}: {}", it.context, tally(&it.culprit)));
            let problem = Some(("failure", Vec::from_iter(causes).join("\n")));
            cases.push(Case { name: word, line: None, problem });
        }
        suites(&[(file, cases)])
    }

    fn summary(&self) -> String {
        let (pairs, broken) = (counted(self.pairs, "pair"), HumanCount(self.broken as u64));
        let mut text = format!("{pairs}: {broken} broken ({:.1}%)", 100.0 * self.share);
        if self.max_broken > 0.0 {
            text += &format!(", where {}% may be", (100.0 * self.max_broken) as f32);
        }
        if self.unknown > 0 {
            text += &format!("; {} more could not be judged", HumanCount(self.unknown as u64));
        }
        text + &self.reason.map(|it| format!("\nno verdict: {it}")).unwrap_or_default()
    }

    fn caveat(&self) -> Option<&str> {
        let constant = self.constant.then_some("the model gave one answer to every source");
        constant.or((self.learned_lexicon && self.broken > 0).then_some(LEARNED))
    }

    fn tables(&self) -> impl Iterator<Item = (&str, Vec<(String, &Culprit)>)> {
        let words = self.words.iter().map(|it| (it.word.clone(), it));
        let contexts = self.contexts.iter();
        let contexts =
            contexts.map(|it| (format!("{} {}", it.culprit.word, it.context), &it.culprit));
        let tables =
            [("Words to blame", Vec::from_iter(words)), ("Their contexts", contexts.collect())];
        tables.into_iter().filter(|it| !it.1.is_empty())
    }
}

impl Failure {
    fn caption(&self) -> String {
        let is_unchanged = self.sides.iter().all(|it| it.expected.is_none());
        format!(
            "line {}{}",
            self.line,
            if is_unchanged { ": the answers should differ" } else { "" }
        )
    }

    fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sides.iter().zip(["source", "swapped"]).flat_map(|(side, name)| {
            let expected = side.expected.as_deref().map(|it| ("expected", it));
            [(name, side.source.as_str()), ("answer", &side.answer)].into_iter().chain(expected)
        })
    }

    fn to_text(&self) -> String {
        let line =
            |(name, text)| format!("\n    {name:8}  {}", abridged(text)).trim_end().to_owned();
        format!("  {}{}", self.caption(), String::from_iter(self.texts().map(line)))
    }
}

fn tally(culprit: &Culprit) -> String {
    format!("{} broken of {}", HumanCount(culprit.broken as u64), counted(culprit.pairs, "pair"))
}
