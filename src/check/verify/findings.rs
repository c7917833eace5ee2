//! Showing why a row is not valid.

use similar::{Algorithm, DiffTag};

use crate::semantics::{Finding, Place};

/// The text that a finding's expectation is about.
pub(crate) fn found<'a>(finding: &'a Finding, texts: &[&'a str]) -> &'a str {
    if let Some(place) = &finding.place {
        return &place.text;
    }
    finding.text.map_or(texts.last(), |at| texts.get(at)).copied().unwrap_or_default()
}

/// The finding's detail, and the expected and the found text with their differences in `[[ ]]`.
pub(crate) fn lines(finding: &Finding, texts: &[&str]) -> Vec<String> {
    let mut lines: Vec<String> = finding.detail.iter().map(|detail| abridged(detail)).collect();
    if let Some(place) = &finding.place {
        let ([before, found, after], column) = (around(place), abridged(&place.column));
        let width = column.chars().count().max("expected".len()) + 1;
        let is_bracketed = before.ends_with(['[', ']'])
            || after.starts_with(['[', ']'])
            || found.contains(['[', ']']);
        let [open, close] = if is_bracketed { ["⟦", "⟧"] } else { ["[[", "]]"] };
        let line = |name: &str, text: &str| {
            format!("{:width$} {before}{open}{text}{close}{after}", format!("{name}:"))
        };
        lines.push(line(&column, &found));
        lines.extend(place.replacement.iter().map(|it| line("expected", &abridged(it))));
    } else if let Some(expected) = &finding.expected {
        let [expected, found] = marked([expected, found(finding, texts)]);
        lines.extend([format!("expected: {expected}"), format!("found:    {found}")]);
    }
    lines
}

/// The last letters before a place, the place, and the first letters after it.
pub(crate) fn around(Place { text, bytes, .. }: &Place) -> [String; 3] {
    const CONTEXT: usize = 48;
    let (before, after) = (&text[..bytes.start], &text[bytes.end..]);
    let start = before.char_indices().nth_back(CONTEXT).map(|it| it.0);
    let end = after.char_indices().nth(CONTEXT).map(|it| it.0);
    let before = start.map_or(before.to_owned(), |at| format!("…{}", &before[at..]));
    let after = end.map_or(after.to_owned(), |at| format!("{}…", &after[..at]));
    [&before, &text[bytes.clone()], &after].map(abridged)
}

/// The start of a text, without the control characters that would drive a terminal.
pub(crate) fn abridged(text: &str) -> String {
    const MOST_LETTERS: usize = 400;
    let shown: String =
        text.chars().take(MOST_LETTERS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(MOST_LETTERS).is_some() { shown + " …" } else { shown }
}

fn marked(texts: [&str; 2]) -> [String; 2] {
    // The comparison takes quadratic time.
    const MOST_PIECES: usize = 4000;
    // Of a long stretch that both share, only this many pieces at each end are shown.
    const CONTEXT: usize = 24;
    let all = texts.map(|text| Vec::from_iter(text.split_inclusive([' ', '(', ')', ','])));
    let shared = all[0].iter().zip(&all[1]).take_while(|(a, b)| a.trim() == b.trim()).count();
    let start = shared.saturating_sub(MOST_PIECES / 2);
    let pieces = all.each_ref().map(|all| &all[start..all.len().min(start + MOST_PIECES)]);
    let [old, new] =
        pieces.each_ref().map(|pieces| pieces.iter().map(|piece| piece.trim()).collect::<Vec<_>>());
    let mut shown = [(); 2].map(|()| if start > 0 { "… " } else { "" }.to_owned());
    for (tag, old, new) in similar::capture_diff_slices(Algorithm::Myers, &old, &new)
        .iter()
        .map(|step| step.as_tag_tuple())
    {
        for (shown, run) in shown.iter_mut().zip([&pieces[0][old], &pieces[1][new]]) {
            *shown += &match tag {
                DiffTag::Equal if run.len() > 2 * CONTEXT => {
                    format!("{}… {}", run[..CONTEXT].concat(), run[run.len() - CONTEXT..].concat())
                }
                DiffTag::Equal => run.concat(),
                _ if run.is_empty() => String::new(),
                _ => format!(
                    "[[{}]]{}",
                    abridged(run.concat().trim_end()),
                    if run.concat().ends_with(' ') { " " } else { "" }
                ),
            };
        }
    }
    for (shown, all) in shown.iter_mut().zip(&all) {
        shown.extend((all.len() > start + MOST_PIECES).then_some(" …"));
    }
    shown.map(|text| text.replace(char::is_control, " "))
}
