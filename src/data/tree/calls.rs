//! Trees as calls: `f(a, key=b)`.

use super::{Part, Quoting, Term};

pub(super) fn is_call(text: &str) -> bool {
    text.ends_with(')') && Term::parse(text).is_ok()
}

/// The key of `key=value`, and the value.
pub(super) fn keyword(name: &str) -> Option<(&str, &str)> {
    let (key, value) = name.split_once('=')?;
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || "_. ".contains(c));
    (is_key && !value.trim_start().is_empty() && !value.contains('='))
        .then(|| (key, value.trim_start()))
}

pub(super) fn parts(text: &str) -> Option<Vec<Part<'_>>> {
    let term = Term::parse(text).ok()?;
    let mut nodes = Vec::from_iter(term.nodes());
    nodes.sort_unstable_by_key(|node| node.start);
    let (mut parts, mut read) = (Vec::with_capacity(4 * nodes.len()), 0);
    for node in nodes {
        let mut bytes = node.span();
        parts.push(Part::sign(&text[read..bytes.start]));
        read = bytes.end;
        if let Some((key, value)) = keyword(node.name) {
            parts.extend([Part::place(key.trim_end()), Part::sign("=")]);
            bytes.start = bytes.end - value.len();
        }
        let is_leaf = node.arity == 0 && !node.name.ends_with("()");
        parts.push(if is_leaf { Part::value } else { Part::operator }(text, bytes, Quoting::Plain));
    }
    parts.push(Part::sign(&text[read..]));
    Some(parts)
}
