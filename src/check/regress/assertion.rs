//! What a spec can assert of one relation, and the keys that say it.

use std::ops::RangeInclusive;

use super::abridged;
use super::facts::spelled;
use crate::lexicon::spec::node::{Checked, Entry, Node};
use crate::lexicon::spec::relations::symbol;
use crate::lexicon::{Builder, Lexicon, Relation, Symbol};
use crate::wording::counted;

pub(super) const KEYS: [&str; 5] = ["has", "lacks", "count", "is", "inverse_of"];

/// Relations go by their numbers. One that is not empty has the arity that the assertion needs.
#[derive(Debug, Clone)]
pub(crate) enum Assertion {
    Has(Vec<Vec<Symbol>>),
    Lacks(Vec<Vec<Symbol>>),
    Count(RangeInclusive<usize>),
    Is(Property),
    InverseOf(u32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Property {
    /// The other members of a tuple determine its last.
    Functional,
    Symmetric,
    Transitive,
    Acyclic,
}

impl Property {
    const ALL: [Self; 4] = [Self::Functional, Self::Symmetric, Self::Transitive, Self::Acyclic];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Functional => "functional",
            Self::Symmetric => "symmetric",
            Self::Transitive => "transitive",
            Self::Acyclic => "acyclic",
        }
    }
}

impl Assertion {
    /// The name of one that has none of its own.
    pub(super) fn describe(&self, relation: u32, lexicon: &Lexicon) -> String {
        let name_of = |relation: u32| &lexicon.structure().relations()[relation as usize].name;
        let facts = |tuples: &[Vec<Symbol>]| {
            abridged(tuples.iter().map(|tuple| spelled(lexicon, relation, tuple)))
        };
        let name = name_of(relation);
        match self {
            Self::Has(tuples) => format!("has: {}", facts(tuples)),
            Self::Lacks(tuples) => format!("lacks: {}", facts(tuples)),
            Self::Count(range) => format!("{name} has {}", so_many_facts(range)),
            Self::Is(property) => format!("{name} is {}", property.name()),
            Self::InverseOf(other) => format!("{name} is the inverse of {}", name_of(*other)),
        }
    }
}

fn so_many_facts(range: &RangeInclusive<usize>) -> String {
    match (*range.start(), *range.end()) {
        (least, most) if least == most => counted(least, "fact"),
        (least, usize::MAX) => format!("at least {}", counted(least, "fact")),
        (0, most) => format!("at most {}", counted(most, "fact")),
        (least, most) => {
            format!("from {} to {}", indicatif::HumanCount(least as u64), counted(most, "fact"))
        }
    }
}

/// The number of the relation, or type, that this names.
pub(super) fn relation(node: Node<'_>, builder: &Builder) -> Checked<u32> {
    let names = Vec::from_iter(builder.relations().iter().map(|it| it.name.as_str()));
    Ok(node.choice("type or relation", &names)? as u32)
}

/// What one of the [`KEYS`] asserts of the relation with this number.
pub(super) fn read(entry: &Entry<'_>, subject: u32, builder: &Builder) -> Checked<Vec<Assertion>> {
    let (node, subject) = (entry.value, &builder.relations()[subject as usize]);
    Ok(match entry.key {
        "has" => vec![Assertion::Has(tuples(node, subject, builder)?)],
        "lacks" => vec![Assertion::Lacks(tuples(node, subject, builder)?)],
        "count" => vec![Assertion::Count(count(node)?)],
        "inverse_of" => {
            let other = relation(node, builder)?;
            for relation in [subject, &builder.relations()[other as usize]] {
                check_arity(node, relation, 2..=2, "only a relation of arity 2 has an inverse")?;
            }
            vec![Assertion::InverseOf(other)]
        }
        _ => {
            let properties = non_empty(node)?.into_iter().map(|node| property(node, subject));
            properties.map(|it| it.map(Assertion::Is)).collect::<Checked<_>>()?
        }
    })
}

/// An empty list would assert nothing, and so pass.
pub(super) fn non_empty(node: Node<'_>) -> Checked<Vec<Node<'_>>> {
    let items = node.one_or_more();
    if items.is_empty() { Err(node.fault("this list is empty")) } else { Ok(items) }
}

fn tuples(node: Node<'_>, relation: &Relation, builder: &Builder) -> Checked<Vec<Vec<Symbol>>> {
    let items = non_empty(node)?;
    let is_one_tuple = relation.arity > 1 && !items.iter().any(|item| item.is_list());
    let tuple = |node: Node<'_>| {
        let members = non_empty(node)?;
        let problem = format!("this tuple has {}", counted(members.len(), "member"));
        check_arity(node, relation, members.len()..=members.len(), &problem)?;
        members.into_iter().map(|member| symbol(builder, member)).collect()
    };
    if is_one_tuple { vec![node] } else { items }.into_iter().map(tuple).collect()
}

fn count(node: Node<'_>) -> Checked<RangeInclusive<usize>> {
    let number = |node: Node<'_>| {
        usize::try_from(node.integer()?).map_err(|_| node.fault("a count is 0 or more"))
    };
    if !node.is_table() {
        return number(node).map(|count| count..=count);
    }
    let node = node.with_keys(&["from", "to"])?;
    let least = node.optional("from", number)?.unwrap_or(0);
    match node.optional("to", number)? {
        None if least == 0 => Err(node.fault("every count is in this range")),
        Some(most) if most < least => Err(node.fault("no count is in this range")),
        most => Ok(least..=most.unwrap_or(usize::MAX)),
    }
}

fn property(node: Node<'_>, relation: &Relation) -> Checked<Property> {
    let property = Property::ALL[node.choice("property", &Property::ALL.map(Property::name))?];
    let (arities, needs) = match property {
        Property::Functional => (2..=usize::MAX, "2 or more"),
        _ => (2..=2, "2"),
    };
    let problem = format!("only a relation of arity {needs} can be {}", property.name());
    check_arity(node, relation, arities, &problem).map(|()| property)
}

fn check_arity(
    node: Node<'_>,
    Relation { name, arity, members }: &Relation,
    allowed: RangeInclusive<usize>,
    problem: &str,
) -> Checked<()> {
    // An empty list of tuples does not show its arity.
    match allowed.contains(arity) || members.is_empty() {
        true => Ok(()),
        false => Err(node.fault(format!("{problem}, but `{name}` has arity {arity}"))),
    }
}
