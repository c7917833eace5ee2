//! The texts in a rule: literals with `{holes}` between them, and conditions.

use crate::lexicon::spec::excerpt::Excerpt;
use crate::lexicon::spec::node::{Checked, Node};

/// This bounds the parser's recursion over a pattern, and the work for one use of a rule.
pub(super) const MAX_LENGTH: usize = 200;

pub(super) enum Chunk<'a> {
    Literal(String),
    Hole(Excerpt<'a>),
}

/// Cuts a pattern or a template. `{{` and `}}` are literal braces.
pub(super) fn chunks(node: Node<'_>) -> Checked<Vec<Chunk<'_>>> {
    let whole = Excerpt::untrimmed(node)?;
    let text = whole.text;
    let (mut chunks, mut literal, mut at) = (Vec::new(), String::new(), 0);
    let end_literal = |chunks: &mut Vec<_>, literal: &mut String| {
        chunks.extend((!literal.is_empty()).then(|| Chunk::Literal(std::mem::take(literal))));
    };
    while let Some(brace) = text[at..].find(['{', '}']).map(|found| at + found) {
        literal.push_str(&text[at..brace]);
        let (sign, rest) = text[brace..].split_at(1);
        if rest.starts_with(sign) {
            literal.push_str(sign);
            at = brace + 2;
            continue;
        }
        let closing =
            rest.find(['{', '}']).filter(|&end| sign == "{" && rest[end..].starts_with('}'));
        let Some(length) = closing else {
            let error = whole.slice(brace..brace + 1).fault("this brace has no partner");
            return Err(error.with_help(format!("write `{sign}{sign}` for the character itself")));
        };
        end_literal(&mut chunks, &mut literal);
        chunks.push(Chunk::Hole(whole.slice(brace + 1..brace + 1 + length)));
        at = brace + length + 2;
    }
    literal.push_str(&text[at..]);
    end_literal(&mut chunks, &mut literal);
    Ok(chunks)
}

/// The relation and the variables of a condition such as `plus(a, b, c)`.
pub(super) fn fact(node: Node<'_>) -> Checked<(Excerpt<'_>, Vec<Excerpt<'_>>)> {
    let malformed = || {
        node.fault("a condition is one relation with its variables")
            .with_help(r#"write "plus(a, b, c)", or a list of such texts"#.to_owned())
    };
    let call = Excerpt::of(node)?.strip_suffix(")").and_then(|open| open.split_once("("));
    let (relation, variables) = call.ok_or_else(malformed)?;
    let variables = variables.split(",");
    let is_name =
        |name: &Excerpt<'_>| !name.text.is_empty() && !name.text.contains(['(', ')', '\'']);
    match variables.iter().all(is_name) {
        true => Ok((relation, variables)),
        false => Err(malformed()),
    }
}
