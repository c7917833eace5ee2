//! Reading the `[equations]` section, which `docs/reference/compositions.md` describes.
//!
//! Start at [`read`]. An equation that holds both ways becomes two rules, and no rule has a variable
//! that its left side lacks. Names need no declaration, so `typos` looks for the misspelt ones.

mod typos;

use indexmap::IndexSet;

use super::{Equations, Law, Laws, Pattern, Rule, name_of};
use crate::data::tree::{Term, TermFault, TermNode};
use crate::error::suggest;
use crate::lexicon::spec::excerpt::Excerpt;
use crate::lexicon::spec::node::{Checked, Entry, Node};
use typos::{check_constants, check_laws, check_operators};

const LAWS: [(&str, Law); 2] =
    [("commutative", Law::Commutative), ("associative_commutative", Law::AssociativeCommutative)];
/// The most names on one side of a rule.
const MAX_NAMES: usize = 64;

pub(crate) fn read(section: Node<'_>, root: Node<'_>) -> Checked<Equations> {
    section.with_keys(&[LAWS[0].0, LAWS[1].0, "operators", "rules", "max_steps", "max_nodes"])?;
    section.optional("operators", Node::words)?;
    let mut laws = Laws::default();
    for (key, law) in LAWS {
        for item in section.get(key).map(Node::one_or_more).unwrap_or_default() {
            laws.0.insert(name_of(&item.word()?), law);
        }
    }
    let (mut rules, mut written) = (Vec::new(), Vec::new());
    for entry in section.section("rules")? {
        let (sides, two_way) = sides(&entry)?;
        rules.extend(directions(entry.key, &sides, two_way, &laws)?);
        written.push(sides);
    }
    check_operators(section, root, &laws)?;
    check_laws(section, root)?;
    check_constants(&written, section, root)?;
    let limit = |key, default: usize| {
        let read = |node: Node<'_>| {
            let allowed = |limit: &usize| (1..=100 * default).contains(limit);
            let limit = usize::try_from(node.integer()?).ok().filter(allowed);
            limit.ok_or_else(|| node.fault(format!("this must be from 1 to {}", 100 * default)))
        };
        section.optional(key, read).map(|limit| limit.unwrap_or(default))
    };
    let (max_steps, max_nodes) = (limit("max_steps", 200_000)?, limit("max_nodes", 10_000)?);
    Ok(Equations {
        laws,
        rules,
        max_steps,
        max_nodes,
        models: Default::default(),
        premise: Default::default(),
    })
}

/// The two sides of a rule, and whether it holds both ways.
fn sides<'a>(entry: &Entry<'a>) -> Checked<([Side<'a>; 2], bool)> {
    let text = Excerpt::of(entry.value)?;
    let arrow = text.split_once(" -> ");
    let two_way = arrow.is_none();
    let (left, right) = arrow.or_else(|| text.split_once(" = ")).ok_or_else(|| {
        text.fault("this rule has one side only")
            .with_help("put ` = ` or ` -> `, with its spaces, between two terms".to_owned())
    })?;
    Ok(([Side::read(left)?, Side::read(right)?], two_way))
}

/// The rule of `a -> b`, or the two of `a = b`.
fn directions(
    name: &str,
    [left, right]: &[Side<'_>; 2],
    two_way: bool,
    laws: &Laws,
) -> Checked<Vec<Rule>> {
    if let Some(stray) = right.variables().find(|node| !left.has(node.name)) {
        let help = suggest(stray.name, left.variables().map(|node| node.name));
        return Err(right
            .text
            .slice(stray.span())
            .fault(format!("`{}` is not on the left side", stray.name))
            .with_help(help.unwrap_or_else(|| "a rule cannot invent a term".to_owned())));
    }
    if let Some(lost) = left.variables().find(|node| two_way && !right.has(node.name)) {
        return Err(left
            .text
            .slice(lost.span())
            .fault(format!("`{}` is not on the right side", lost.name))
            .with_help(
                "write `->` for a rule that is applied from left to right only".to_owned(),
            ));
    }
    let variables: IndexSet<&str> = left.variables().map(|node| node.name).collect();
    let (from, to) = (left.pattern(&variables, laws)?, right.pattern(&variables, laws)?);
    let rule = Rule { name: name.to_owned(), from, to, two_way };
    let back =
        two_way.then(|| Rule { from: rule.to.clone(), to: rule.from.clone(), ..rule.clone() });
    Ok([rule].into_iter().chain(back).collect())
}

struct Side<'a> {
    text: Excerpt<'a>,
    term: Term<'a>,
}

impl<'a> Side<'a> {
    fn read(text: Excerpt<'a>) -> Checked<Self> {
        let term = match Term::parse(text.text) {
            Ok(term) if term.nodes().len() <= MAX_NAMES => term,
            Err(TermFault::Syntax(at, wanted)) => {
                return Err(text.slice(at..at).fault(format!("expected {wanted} here")));
            }
            _ => return Err(text.fault(format!("this side has more than {MAX_NAMES} names"))),
        };
        let side = Self { text, term };
        if let Some(applied) = side.variables().find(|node| node.arity > 0) {
            return Err(text.slice(applied.span()).fault("a variable cannot have arguments"));
        }
        Ok(side)
    }

    fn variables(&self) -> impl Iterator<Item = &TermNode<'a>> {
        self.term.nodes().iter().filter(|node| node.name.starts_with('?'))
    }

    fn constants(&self) -> impl Iterator<Item = &TermNode<'a>> {
        self.term.nodes().iter().filter(|node| node.arity == 0 && !node.name.starts_with('?'))
    }

    fn has(&self, name: &str) -> bool {
        self.term.nodes().iter().any(|node| node.name == name)
    }

    fn pattern(&self, variables: &IndexSet<&str>, laws: &Laws) -> Checked<Pattern> {
        let root = self.term.fold(|node, arguments| -> Checked<Pattern> {
            if let Some(variable) = variables.get_index_of(node.name) {
                return Ok(Pattern::Variable(variable));
            }
            let name = name_of(node.name);
            let is_associative = |arity| laws.of(&name, arity) == Law::AssociativeCommutative;
            // Terms are matched in their flat form, so patterns must be flat too.
            let flatten = |argument| match argument {
                Pattern::Apply(inner, nested)
                    if inner == name && is_associative(node.arity.min(nested.len())) =>
                {
                    nested
                }
                argument => vec![argument],
            };
            let arguments = arguments.into_iter().flat_map(flatten).collect();
            Ok(Pattern::Apply(name, arguments))
        })?;
        root.ok_or_else(|| self.text.fault("a term is missing here"))
    }
}
