//! Typed signatures. They can refute a meaning, and say nothing of whether it fits its sentence.
//!
//! Start at [`Signatures::check`], which gives each subterm its set of `sorts`, from the leaves up.
//! `spec` reads the section, with the sorts and variables that it has `declared`. Variables are
//! expanded there, so checking a term needs no search.

use indexmap::IndexMap;

mod declared;
mod sorts;
pub(super) mod spec;

use super::{Finding, Judgement};
use crate::data::tree::Term;
use crate::data::{Example, composed};
pub(crate) use sorts::Sorts;

/// The sorts of a language of terms: a tree automaton that reads from the leaves up.
#[derive(Debug, Clone, Default)]
pub(crate) struct Signatures {
    /// The field that holds terms.
    pub(crate) field: String,
    pub(crate) sort_names: Vec<String>,
    /// For each sort, itself and all that it is a subsort of.
    pub(crate) above: Vec<Sorts>,
    pub(crate) operators: IndexMap<String, Vec<Overload>>,
    pub(crate) constants: IndexMap<String, Sorts>,
    /// The sorts of a leaf that is a decimal number.
    pub(crate) numbers: Sorts,
    /// The sorts of a leaf that is no constant.
    pub(crate) names: Sorts,
    /// A whole term must have one of these.
    pub(crate) root: Option<Sorts>,
}

/// One way to use an operator, with no variable left in it.
#[derive(Debug, Clone)]
pub(crate) struct Overload {
    /// For each argument, sets that it must have a sort from, one from each.
    pub(crate) arguments: Vec<Vec<Sorts>>,
    /// Whether the last argument may be repeated.
    pub(crate) repeats: bool,
    pub(crate) result: Sorts,
}

impl Overload {
    fn has_arity(&self, count: usize) -> bool {
        count == self.arguments.len() || self.repeats && count > self.arguments.len()
    }

    fn accepts(&self, given: &[Sorts]) -> bool {
        let wanted = self.arguments.iter().chain(self.arguments.last().into_iter().cycle());
        self.has_arity(given.len())
            && given.iter().zip(wanted).all(|(sorts, all)| all.iter().all(|any| any.meets(sorts)))
    }
}

impl Signatures {
    /// `Ok` if the example has terms, and all are well typed.
    pub(crate) fn check(&self, fields: &[String], example: Example<'_>) -> Result<(), Judgement> {
        if !fields.contains(&self.field) {
            let finding = Finding::new("missing field").with_detail(&self.field);
            return Err(Judgement::Unknown(finding));
        }
        let texts = example.texts().zip(fields).enumerate();
        for (position, (text, _)) in texts.filter(|(_, (_, field))| **field == self.field) {
            let term = Term::parse(text).map_err(|fault| fault.judgement(text, position))?;
            self.check_term(&term).map_err(|finding| {
                Judgement::Invalid(Finding { text: Some(position), ..finding })
            })?;
        }
        Ok(())
    }

    fn check_term(&self, term: &Term<'_>) -> Result<(), Finding> {
        let found = term.fold(|node, arguments| self.apply(node.name, &arguments))?;
        match (&self.root, found) {
            (Some(root), Some(found)) if !root.meets(&found) => {
                let (found, root) = (self.show(&found), self.show(root));
                Err(Finding::new("wrong root")
                    .with_detail(format!("the whole term is {found}, and must be {root}")))
            }
            _ => Ok(()),
        }
    }

    /// The sorts of a term, if it is well typed.
    pub(crate) fn sorts_of(&self, text: &str) -> Option<Sorts> {
        Term::parse(text).ok()?.fold(|node, arguments| self.apply(node.name, &arguments)).ok()?
    }

    pub(crate) fn is_root(&self, sorts: &Sorts) -> bool {
        self.root.as_ref().is_none_or(|root| root.meets(sorts))
    }

    /// The sorts of a leaf, or of an operator over arguments of these sorts. Never empty.
    pub(crate) fn apply(&self, name: &str, arguments: &[Sorts]) -> Result<Sorts, Finding> {
        let name = &*composed(name);
        let stated = match arguments {
            [] => self.leaf(name)?,
            _ => self.operator(name, arguments)?,
        };
        let mut sorts = Sorts::default();
        stated.iter().for_each(|sort| sorts.add_all(&self.above[sort]));
        Ok(sorts)
    }

    fn leaf(&self, name: &str) -> Result<Sorts, Finding> {
        let mut sorts = self.constants.get(name).unwrap_or(&self.names).clone();
        if is_number(name) {
            sorts.add_all(&self.numbers);
        }
        match (sorts.is_empty(), self.operators.contains_key(name)) {
            (false, _) => Ok(sorts),
            (true, true) => Err(wrong_arity(name, 0)),
            (true, false) => Err(Finding::new("unknown constant").with_detail(format!("`{name}`"))),
        }
    }

    fn operator(&self, name: &str, arguments: &[Sorts]) -> Result<Sorts, Finding> {
        let unknown = || Finding::new("unknown operator").with_detail(format!("`{name}`"));
        let overloads = self.operators.get(name).ok_or_else(unknown)?;
        if !overloads.iter().any(|overload| overload.has_arity(arguments.len())) {
            return Err(wrong_arity(name, arguments.len()));
        }
        let mut sorts = Sorts::default();
        for overload in overloads.iter().filter(|overload| overload.accepts(arguments)) {
            sorts.add_all(&overload.result);
        }
        if sorts.is_empty() {
            let given: Vec<String> = arguments.iter().map(|sorts| self.show(sorts)).collect();
            let detail = format!("`{name}` cannot take ({})", given.join(", "));
            return Err(Finding::new("ill typed").with_detail(detail));
        }
        Ok(sorts)
    }

    /// Sorts with a parameter only refine the others, so they are named when there is no other.
    fn show(&self, sorts: &Sorts) -> String {
        let names = sorts.iter().map(|sort| self.sort_names[sort].as_str());
        let (refined, plain): (Vec<&str>, Vec<&str>) = names.partition(|name| name.contains('('));
        if plain.is_empty() { refined } else { plain }.join(" | ")
    }
}

fn wrong_arity(name: &str, count: usize) -> Finding {
    Finding::new("wrong number of arguments").with_detail(format!("`{name}` cannot take {count}"))
}

fn is_number(name: &str) -> bool {
    let mut halves = name.strip_prefix('-').unwrap_or(name).splitn(2, '.');
    halves.all(|half| !half.is_empty() && half.bytes().all(|byte| byte.is_ascii_digit()))
}
