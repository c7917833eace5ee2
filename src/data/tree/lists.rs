//! Trees as lists: `(f a b)`, with keys as in `(f (:key a))` or `(f :key a)`.

use std::ops::Range;

use super::{Part, Quoting, Role};

pub(super) fn is_list(text: &str) -> bool {
    text.starts_with('(') && parts(text).is_some()
}

/// A list that is still open.
struct Open {
    /// It is a key with its value, and so has no brackets as a call.
    is_key: bool,
    arguments: usize,
}

pub(super) fn parts(text: &str) -> Option<Vec<Part<'_>>> {
    let (mut parts, mut open) = (Vec::<Part<'_>>::new(), Vec::<Open>::new());
    let mut atoms = atoms(text).peekable();
    while let Some(atom) = atoms.next() {
        if &text[atom.clone()] == ")" {
            let list = open.pop()?;
            parts.extend((!list.is_key && list.arguments > 0).then(|| Part::sign(")")));
            continue;
        }
        let is_open = &text[atom.clone()] == "(";
        let follows_key =
            parts.last().is_some_and(|last| last.role == Role::Sign && last.text == "=");
        let is_word = |atom: &Range<usize>| !text[atom.clone()].starts_with(['(', ')', ':']);
        match open.last_mut() {
            Some(list) if !follows_key => {
                parts.push(Part::sign(if list.arguments == 0 && !list.is_key { "(" } else { "," }));
                list.arguments += 1;
            }
            None if !parts.is_empty() => return None,
            _ => {}
        }
        let name = match is_open {
            true => atoms.next_if(|next| !text[next.clone()].starts_with(['(', ')'])),
            false => Some(atom),
        };
        let key = name.clone().and_then(|name| text[name].strip_prefix(':'));
        open.extend(is_open.then_some(Open { is_key: key.is_some(), arguments: 0 }));
        match (key, name) {
            (Some(key), _) => parts.extend([Part::place(key), Part::sign("=")]),
            (_, Some(name)) if is_open => parts.push(Part::operator(text, name, Quoting::Plain)),
            (_, Some(mut words)) => {
                // Nothing tells a name of several words from several arguments.
                while let Some(next) = atoms.next_if(is_word) {
                    words.end = next.end;
                }
                parts.push(Part::value(text, words, Quoting::Plain));
            }
            (_, None) => parts.push(Part::sign("")),
        }
    }
    open.is_empty().then_some(parts)
}

/// Brackets, quoted strings, and runs of other visible characters.
fn atoms(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        let quoted = rest.strip_prefix('"').and_then(|inside| inside.find('"')).map(|end| end + 2);
        let bare =
            || rest.find(|c: char| c.is_whitespace() || "()".contains(c)).unwrap_or(rest.len());
        at = start + quoted.unwrap_or_else(|| bare().max(1));
        (!rest.is_empty()).then_some(start..at)
    })
}
