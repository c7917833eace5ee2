//! The `[equations]` section. `docs/terms.md` describes it.

use indexmap::IndexSet;

use super::{Equations, Law, Laws, Pattern, Rule, name_of};
use crate::data::tree::{Term, TermFault, TermNode};
use crate::error::{is_slip, suggest};
use crate::lexicon::spec::excerpt::{Excerpt, is_name_letter};
use crate::lexicon::spec::node::{Checked, Entry, Node};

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
    let mut rules = Vec::new();
    for entry in section.section("rules")? {
        rules.extend(directions(&entry, &laws)?);
    }
    check_operators(section, root, &laws)?;
    let limit = |key, default: usize| {
        let read = |node: Node<'_>| {
            let allowed = |limit: &usize| (1..=100 * default).contains(limit);
            let limit = usize::try_from(node.integer()?).ok().filter(allowed);
            limit.ok_or_else(|| node.fault(format!("this must be from 1 to {}", 100 * default)))
        };
        section.optional(key, read).map(|limit| limit.unwrap_or(default))
    };
    let (max_steps, max_nodes) = (limit("max_steps", 200_000)?, limit("max_nodes", 10_000)?);
    Ok(Equations { laws, rules, max_steps, max_nodes, models: Default::default() })
}

/// Operators and constants need no declaration, so one that is named once and looks like another is a mistake.
fn check_operators(section: Node<'_>, root: Node<'_>, laws: &Laws) -> Checked<()> {
    /// The names that one is compared with.
    const MOST: usize = 1000;
    let templates = root.get("grammar").into_iter().chain([section]).flat_map(Node::texts);
    let meanings = root.section("meanings")?.into_iter().flat_map(|it| it.value.texts());
    let is_term = |text: &&str| text.contains('(') || !text.contains(char::is_lowercase);
    let names =
        templates.filter(is_term).chain(meanings).flat_map(|it| it.split(|c| !is_name_letter(c)));
    let mut known = IndexSet::<&str>::from_iter(names.filter(|it| !it.is_empty()));
    known.truncate(MOST);
    let uses = root.uses();
    let check = |name: Excerpt<'_>, is_near: &dyn Fn(&str) -> bool| {
        let near = known.iter().copied().filter(|it| *it != name.text && is_near(it));
        let help = (uses.get(name.text) == Some(&1)).then(|| suggest(name.text, near)).flatten();
        help.map_or(Ok(()), |help| {
            Err(name
                .fault(format!("`{}` stands nowhere else", name.text))
                .with_help(format!("{help} If not, list it under `operators`")))
        })
    };
    for (key, _) in LAWS {
        let items = section.get(key).map(Node::one_or_more).unwrap_or_default();
        for name in items.into_iter().filter_map(|it| Excerpt::of(it).ok()) {
            check(name, &|it| !laws.0.contains_key(it) && is_slip(name.text, it, 2))?;
        }
    }
    for entry in section.section("rules")? {
        let rule = Excerpt::of(entry.value)?;
        let ends = rule.text.match_indices(|c| !is_name_letter(c)).map(|it| it.0);
        for end in ends.chain([rule.text.len()]) {
            let start = rule.text[..end].trim_end_matches(is_name_letter).len();
            if rule.text[..start].ends_with('?') {
                continue;
            }
            let name = rule.slice(start..end);
            // A rule may define `nor` by `not` and `or`.
            check(name, &|it| name.text.len() > 2 && is_slip(name.text, it, 4))?;
        }
    }
    Ok(())
}

/// The rule of `a -> b`, or the two of `a = b`.
fn directions(entry: &Entry<'_>, laws: &Laws) -> Checked<Vec<Rule>> {
    let text = Excerpt::of(entry.value)?;
    let arrow = text.split_once(" -> ");
    let two_way = arrow.is_none();
    let (left, right) = arrow.or_else(|| text.split_once(" = ")).ok_or_else(|| {
        text.fault("this rule has one side only")
            .with_help("put ` = ` or ` -> `, with its spaces, between two terms".to_owned())
    })?;
    let (left, right) = (Side::read(left)?, Side::read(right)?);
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
    let rule = Rule { name: entry.key.to_owned(), from, to, two_way };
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

    fn has(&self, variable: &str) -> bool {
        self.variables().any(|node| node.name == variable)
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
