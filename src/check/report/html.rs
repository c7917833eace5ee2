//! The report as one page. Every text that came from a user goes through [`escaped`].

use super::figures::{Figures, Piece, Set};
use super::plots;
use super::tables::{self, Cell, Table};
use crate::check::page::{COLOURS, document, escaped};
use crate::wording::some_of;

const SHOWN_TYPES: usize = 100;
const SHOWN_WORDS: usize = 24;

/// The class that gives the nth set its colour. Grey is the training set's alone.
pub(super) fn colour(nth: usize) -> String {
    format!("set{}", nth.checked_sub(1).map_or(0, |output| 1 + output % COLOURS))
}

pub(super) fn page(figures: &Figures) -> String {
    let mut body = String::new();
    for warning in &figures.warnings {
        body += &format!("<p class=\"warning\"><b>Warning:</b> {}</p>\n", escaped(warning));
    }
    body += &figures.contact_sheet;
    body += &section(figures, &tables::rows(figures), &[]);
    body += &section(figures, &tables::correctness(figures), &[]);
    body += &section(figures, &tables::invariants(figures), &[]);
    body.extend(figures.outputs.iter().filter_map(|set| set.invariants.as_ref()?.html(&set.name)));
    for at in 0..figures.train.fields.len() {
        body += &section(figures, &tables::field(figures, at), &plots::distributions(figures, at));
    }
    body += &section(figures, &tables::coverage(figures), &[]);
    body += &section(figures, &tables::categories(figures), &plots::categories(figures));
    body += &types(figures);
    body.extend(figures.outputs.iter().filter(|set| !set.samples.is_empty()).map(samples));
    document("lexsym report", "", &body)
}

fn section(figures: &Figures, table: &Table, plots: &[String]) -> String {
    if table.lines.is_empty() {
        return String::new();
    }
    let keys = figures.sets().enumerate().map(|(nth, set)| {
        format!("<span class=\"key {}\">{}</span>", colour(nth), escaped(&set.name))
    });
    let keys: Vec<String> = keys.collect();
    let mut html = format!("<section>\n<h2>{}</h2>\n", escaped(&table.title));
    html += &format!("<p class=\"note\">{}</p>\n", escaped(table.note));
    if !plots.is_empty() {
        html += &format!("<p class=\"legend\">{}</p>\n", keys.join(" "));
        html += &format!("<div class=\"plots\">\n{}</div>\n", plots.concat());
    }
    html += "<div class=\"scroll\"><table class=\"figures\">\n<tr><td></td>";
    html.extend(keys.iter().map(|key| format!("<th scope=\"col\">{key}</th>")));
    html += "</tr>\n";
    for line in &table.lines {
        html += if line.is_detail { "<tr class=\"detail\">" } else { "<tr>" };
        html += &format!("<th scope=\"row\">{}</th>", escaped(&line.label));
        html.extend(line.cells.iter().enumerate().map(|(nth, it)| cell(nth, it.as_ref())));
        html += "</tr>\n";
    }
    html + "</table></div>\n</section>\n"
}

fn cell(nth: usize, cell: Option<&Cell>) -> String {
    let Some(Cell { text, bar }) = cell else { return "<td class=\"note\">–</td>".to_owned() };
    let bar = bar.map_or(String::new(), |bar| {
        format!(" class=\"bar {}\" style=\"--bar:{:.1}%\"", colour(nth), 100.0 * bar)
    });
    format!("<td{bar}>{}</td>", escaped(text))
}

fn types(figures: &Figures) -> String {
    let (title, types) = (tables::types_title(&figures.lexicon), &figures.lexicon.types);
    let mut html = format!("<section>\n<h2>{title}</h2>\n<table class=\"texts\">\n");
    for word_type in types.iter().take(SHOWN_TYPES) {
        let (name, words) = (&word_type.name, some_of(word_type.words.iter(), SHOWN_WORDS));
        html += &format!(
            "<tr><th>{}</th><td dir=\"auto\">{}</td></tr>\n",
            escaped(name),
            escaped(&words)
        );
    }
    html += "</table>\n";
    if types.len() > SHOWN_TYPES {
        html += &format!("<p class=\"note\">These are the largest {SHOWN_TYPES}.</p>\n");
    }
    html + "</section>\n"
}

fn samples(set: &Set) -> String {
    let marked = |pieces: &[Piece], tag: &str| -> String {
        let mark = |piece: &Piece| match piece.changed {
            true => format!("<{tag}>{}</{tag}>", escaped(&piece.text)),
            false => escaped(&piece.text),
        };
        pieces.iter().map(mark).collect()
    };
    let mut html = format!("<section>\n<h2>Samples of {}</h2>\n", escaped(&set.name));
    html += "<p class=\"note\">Each new text is under that of the nearest training row.</p>\n";
    for sample in &set.samples {
        let (verdict, caption) = (sample.verdict.unwrap_or_default(), escaped(&sample.caption()));
        html +=
            &format!("<table class=\"texts sample {verdict}\">\n<caption>{caption}</caption>\n");
        for text in &sample.texts {
            html += &format!(
                "<tr><th>{}</th><td><div class=\"note\" dir=\"auto\">{}</div>\
                <div dir=\"auto\">{}</div></td></tr>\n",
                escaped(&text.field),
                marked(&text.nearest, "del"),
                marked(&text.new, "ins")
            );
        }
        html += "</table>\n";
    }
    html + "</section>\n"
}
