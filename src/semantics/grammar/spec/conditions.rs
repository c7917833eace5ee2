//! The `where` of a rule: facts that must hold of its words, and words that must agree.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::rule::{Variables, variable};
use super::text::fact;
use crate::error::{is_typo, suggest};
use crate::lexicon::spec::excerpt::Excerpt;
use crate::lexicon::spec::node::{Checked, Node};
use crate::lexicon::{Lexicon, Relation, Symbol, Words};
use crate::semantics::grammar::{Category, Condition, Kind, Piece, Template};

const AGREE: &str = "agree";
/// A member that may be anything.
const ANY: &str = "_";

pub(super) struct Conditions<'a> {
    lexicon: &'a Lexicon,
    categories: &'a [Category],
    all: Vec<Condition>,
    /// Where each variable that is no hole is first named, with its number.
    introduced: Vec<(Excerpt<'a>, usize)>,
    /// The variable for each value that a hole agrees in, so that it has one in all of the rule.
    agreed: IndexMap<(usize, &'a str), usize>,
}

impl<'a> Conditions<'a> {
    pub(super) fn new(lexicon: &'a Lexicon, categories: &'a [Category]) -> Self {
        Self {
            lexicon,
            categories,
            all: Vec::new(),
            introduced: Vec::new(),
            agreed: IndexMap::new(),
        }
    }

    pub(super) fn read(&mut self, node: Node<'a>, variables: &mut Variables<'a>) -> Checked<()> {
        let (name, members) = fact(node)?;
        let relations = self.lexicon.structure().relations();
        let names = Vec::from_iter(relations.iter().map(|it| it.name.as_str()).chain([AGREE]));
        let relation = name.choice("relation", &names)?;
        let Some(&Relation { arity, .. }) = relations.get(relation) else {
            return self.agree(&members, variables);
        };
        if arity != members.len() {
            let cause = format!("`{}` has {arity} members, not {}", name.text, members.len());
            return Err(name.fault(cause));
        }
        let numbers = members.into_iter().map(|member| self.member(member, variables));
        let variables = numbers.collect::<Checked<_>>()?;
        self.all.push(Condition { relation: relation as u32, variables });
        Ok(())
    }

    fn member(&mut self, name: Excerpt<'a>, variables: &mut Variables<'a>) -> Checked<usize> {
        if variables.iter().all(|it| it.0 != name.text) {
            if name.text == ANY {
                return Ok(nameless(variables));
            }
            // It would be taken for a constant, and quietly hold of any word.
            if self.lexicon.symbol(name.text).is_some() {
                return Err(name
                    .fault(format!("`{}` is a word, and a condition takes variables", name.text))
                    .with_help("define a relation that fixes it under [relations]".to_owned()));
            }
            self.introduced.push((name, variables.len()));
            variables.push((name.text, None));
        }
        let number = variable(name, variables)?;
        match variables[number].1.is_some_and(|at| self.categories[at].kind != Kind::Listed) {
            true => Err(name.fault("a condition holds only of words from [types]")),
            false => Ok(number),
        }
    }

    /// The holes have one value of each feature that two or more of their types have.
    fn agree(&mut self, members: &[Excerpt<'a>], variables: &mut Variables<'a>) -> Checked<()> {
        let mut holes = Vec::new();
        for &member in members {
            variable(member, variables)?;
            let number = self.member(member, variables)?;
            let class = variables[number].1.and_then(|it| self.class(it));
            let (class, words) = class.ok_or_else(|| member.fault("only holes can agree"))?;
            holes.push((member, number, class, self.features(words)));
        }
        let relations = self.lexicon.structure().relations();
        let earlier = self.agreed.iter().filter(|it| holes.iter().any(|hole| hole.1 == it.0.0));
        let mut values =
            IndexMap::<&str, usize>::from_iter(earlier.map(|(it, &value)| (it.1, value)));
        for (member, hole, class, features) in &holes {
            let is_shared = |it: &&u32| {
                relations[**it as usize].arity == 2
                    && holes.iter().any(|other| other.1 != *hole && other.3.contains(it))
            };
            let shared = Vec::from_iter(features.iter().filter(is_shared));
            if shared.is_empty() {
                let cause = format!("`{}` shares no feature with another of these", member.text);
                return Err(member.fault(cause).with_help("give its type `forms`".to_owned()));
            }
            // The type comes first, so that a sampler tries no word of another.
            self.all.push(Condition { relation: *class, variables: vec![*hole] });
            let joint = features.iter().filter(|&&it| relations[it as usize].arity > 2);
            for &relation in shared.into_iter().chain(joint) {
                let Relation { name, arity, .. } = &relations[relation as usize];
                let value = |name| {
                    let value = *values.entry(name).or_insert_with(|| nameless(variables));
                    self.agreed.insert((*hole, name), value);
                    value
                };
                let members = Vec::from_iter([*hole].into_iter().chain(name.split('.').map(value)));
                let condition = Condition { relation, variables: members };
                self.all.extend((condition.variables.len() == *arity).then_some(condition));
            }
        }
        Ok(())
    }

    /// The relation of a category that is a type, and its words.
    fn class(&self, category: usize) -> Option<(u32, &'a [Symbol])> {
        let mut relations = (0..).zip(self.lexicon.structure().relations());
        let (at, found) = relations.find(|it| it.1.name == self.categories[category].name)?;
        Some((at, &found.members[..]))
    }

    /// The relations that give all of these words their attributes.
    fn features(&self, words: &[Symbol]) -> Vec<u32> {
        let structure = self.lexicon.structure();
        let all = (0..).zip(structure.relations()).filter(|&(at, relation)| {
            self.lexicon.is_feature(relation)
                && relation.name != Words::LEMMA
                && words.iter().all(|&word| !structure.facts_in(at, word).is_empty())
        });
        all.map(|it| it.0).collect()
    }

    /// A name that stands once takes any value. That is a mistake if another was probably meant,
    /// or if its condition then rules nothing out.
    pub(super) fn finish(
        self,
        variables: &Variables<'_>,
        parts: &[Option<Vec<Template>>],
    ) -> Checked<Vec<Condition>> {
        let uses = |variable: usize| {
            let pieces = parts.iter().flatten().flatten().flatten();
            self.all.iter().flat_map(|it| &it.variables).filter(|&&it| it == variable).count()
                + pieces.filter(|&it| *it == Piece::Solved { variable }).count()
        };
        let lone = Vec::from_iter(self.introduced.iter().filter(|it| uses(it.1) == 1));
        for &&(name, number) in &lone {
            let Some(condition) = self.all.iter().find(|it| it.variables.contains(&number)) else {
                continue;
            };
            let may_be_meant = |(other, &(text, category)): (usize, &(&str, Option<usize>))| {
                let words = category.and_then(|it| self.class(it)).map_or(&[][..], |it| it.1);
                let structure = self.lexicon.structure();
                let is_related =
                    |&it: &Symbol| !structure.facts_in(condition.relation, it).is_empty();
                other != number
                    && !text.is_empty()
                    && (!condition.variables.contains(&other) && words.iter().any(is_related)
                        || lone.iter().any(|it| it.1 == other)
                            && !condition.variables.contains(&other)
                        || condition.variables.len() == 1
                        || name.text.len() > 1 && is_typo(name.text, text, 1))
            };
            let meant = variables.iter().enumerate().filter(|&it| may_be_meant(it));
            let meant = Vec::from_iter(meant.map(|(_, it)| it.0));
            let help = match meant.first() {
                Some(first) => suggest(name.text, meant.iter().copied())
                    .unwrap_or_else(|| format!("did you mean `{first}`?")),
                None if self.is_vacuous(condition, variables, uses) => {
                    "so it takes any value, and every word meets this condition.".to_owned()
                }
                None => continue,
            };
            return Err(name
                .fault(format!("`{}` stands nowhere else in this rule", name.text))
                .with_help(format!("{help} For any value, write `{ANY}`")));
        }
        Ok(self.all)
    }

    /// Whether a condition holds of all words of its holes, and gives no value that is used.
    fn is_vacuous(
        &self,
        condition: &Condition,
        variables: &Variables<'_>,
        uses: impl Fn(usize) -> usize,
    ) -> bool {
        let mut holes = Vec::new();
        for (column, &variable) in condition.variables.iter().enumerate() {
            let is_repeated = condition.variables[..column].contains(&variable);
            match variables[variable].1.and_then(|it| self.class(it)) {
                Some((_, words)) if !is_repeated => holes.push((column, words)),
                None if uses(variable) == 1 => {}
                _ => return false,
            }
        }
        let tuples = self.lexicon.structure().relations()[condition.relation as usize].tuples();
        let met = tuples
            .filter(|it| holes.iter().all(|(at, words)| words.binary_search(&it[*at]).is_ok()))
            .map(|tuple| Vec::from_iter(holes.iter().map(|&(at, _)| tuple[at])));
        let all = holes.iter().try_fold(1usize, |all, (_, words)| all.checked_mul(words.len()));
        Some(FxHashSet::from_iter(met).len()) == all
    }
}

fn nameless(variables: &mut Variables<'_>) -> usize {
    variables.push(("", None));
    variables.len() - 1
}
