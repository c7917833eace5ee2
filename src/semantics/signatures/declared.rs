//! The sorts and variables that `[signatures]` declares, and the texts that name them.

use indexmap::{IndexMap, IndexSet};
use indicatif::HumanCount;

use super::Sorts;
use crate::lexicon::spec::excerpt::{Excerpt, is_name_letter};
use crate::lexicon::spec::node::{Checked, Node};

const MAX_SORTS: usize = 1024;
const MAX_VARIABLES: usize = 64;
/// The most times that one section may name a sort, once its variables are filled in.
const MAX_MENTIONS: usize = 1_000_000;

/// A sort for each variable of one signature.
pub(super) type Case<'a> = Vec<(&'a str, &'a str)>;

#[derive(Default)]
pub(super) struct Declared<'a> {
    pub(super) sorts: IndexSet<String>,
    variables: IndexMap<&'a str, Vec<&'a str>>,
    mentions: usize,
}

impl<'a> Declared<'a> {
    pub(super) fn read(section: Node<'a>) -> Checked<Self> {
        let mut declared = Self::default();
        let listed = section.require("sorts")?.one_or_more().into_iter().map(Excerpt::of);
        let listed: Vec<Excerpt<'a>> = listed.collect::<Checked<_>>()?;
        // Variables range over plain sorts, and a sort such as `list(Item)` needs the variables.
        let (applied, plain): (Vec<_>, Vec<_>) =
            listed.into_iter().partition(|sort| sort.text.contains('('));
        plain.into_iter().try_for_each(|sort| declared.declare(sort))?;
        for entry in section.section("variables")? {
            if declared.sorts.contains(entry.key) {
                return Err(entry
                    .fault(format!("`{}` is a sort already", entry.key))
                    .with_help("give the variable another name".to_owned()));
            }
            if declared.variables.len() == MAX_VARIABLES {
                return Err(entry.fault(format!("there are more than {MAX_VARIABLES} variables")));
            }
            let mut range = Vec::new();
            for item in entry.value.one_or_more() {
                let sort = Excerpt::of(item)?;
                declared.one(sort, &Case::new())?;
                range.push(sort.text);
            }
            if range.is_empty() {
                return Err(entry.value.fault("a variable needs at least one sort"));
            }
            declared.variables.insert(entry.key, range);
        }
        applied.into_iter().try_for_each(|sort| declared.declare(sort))?;
        Ok(declared)
    }

    fn declare(&mut self, sort: Excerpt<'a>) -> Checked<()> {
        let (head, parameter) = head_and_parameter(sort);
        if head.text.is_empty() || !head.text.chars().all(is_name_letter) {
            return Err(sort.fault("this is not the name of a sort").with_help(
                "use letters, digits and `_`, as in `city` or `list(city)`".to_owned(),
            ));
        }
        for case in self.cases(sort, 1)? {
            parameter.map(|parameter| self.one(parameter, &case)).transpose()?;
            self.sorts.insert(spell(sort, &case));
            if self.sorts.len() > MAX_SORTS {
                return Err(sort.fault(format!("there are more than {MAX_SORTS} sorts")));
            }
        }
        Ok(())
    }

    /// Every way to give sorts to the variables that occur in `text`, which `users` names share.
    pub(super) fn cases(&mut self, text: Excerpt<'a>, users: usize) -> Checked<Vec<Case<'a>>> {
        let mentions = text.text.split(|c| !is_name_letter(c)).filter(|name| !name.is_empty());
        let names: IndexSet<&str> = mentions.clone().collect();
        let variables = || names.iter().filter_map(|name| self.variables.get_key_value(name));
        let factors = variables().map(|(_, range)| range.len()).chain([mentions.count(), users]);
        self.mentions = self.mentions.saturating_add(factors.fold(1, usize::saturating_mul));
        if self.mentions > MAX_MENTIONS {
            let limit = HumanCount(MAX_MENTIONS as u64);
            return Err(text
                .fault(format!("written out in full, the signatures name over {limit} sorts"))
                .with_help("in place of a variable, write `a | b` where you can".to_owned()));
        }
        let mut cases = vec![Case::new()];
        for (&name, range) in variables() {
            let extend = |case: Case<'a>| {
                range.iter().map(move |&sort| [&case[..], &[(name, sort)]].concat())
            };
            cases = cases.into_iter().flat_map(extend).collect();
        }
        Ok(cases)
    }

    /// The sorts of `a | b | …`.
    pub(super) fn any_of(&self, text: Excerpt<'_>, case: &Case<'_>) -> Checked<Sorts> {
        text.split("|").into_iter().map(|sort| self.one(sort, case)).collect()
    }

    pub(super) fn one(&self, sort: Excerpt<'_>, case: &Case<'_>) -> Checked<usize> {
        self.sorts.get_index_of(&spell(sort, case)).ok_or_else(|| {
            let known = self.sorts.iter().map(String::as_str).chain(self.variables.keys().copied());
            sort.unknown("sort", known, "list it under `sorts`")
        })
    }
}

fn head_and_parameter(sort: Excerpt<'_>) -> (Excerpt<'_>, Option<Excerpt<'_>>) {
    match sort.strip_suffix(")").and_then(|open| open.split_once("(")) {
        Some((head, parameter)) => (head, Some(parameter)),
        None => (sort, None),
    }
}

/// The sort's name, with its variable filled in.
fn spell(sort: Excerpt<'_>, case: &Case<'_>) -> String {
    let fill = |name: &str| {
        case.iter().find(|(variable, _)| *variable == name).map_or(name, |pair| pair.1).to_owned()
    };
    match head_and_parameter(sort) {
        (head, Some(parameter)) => format!("{}({})", head.text, fill(parameter.text)),
        (head, None) => fill(head.text),
    }
}
