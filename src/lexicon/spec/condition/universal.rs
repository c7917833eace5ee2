//! A claim that all tuples which meet one condition meet another.
//!
//! The facts in the first condition give the variables their words, so the search is a join.

use std::slice;

use super::formula::{Assignment, Formula, Term, Undefined};
use super::scope::{Declaration, Names, Scope};
use super::search::Visitor;
use super::{Mistake, parse, tokens};
use crate::error::suggest;
use crate::lexicon::spec::node::{Checked, Node};
use crate::lexicon::{Builder, Lexicon, Symbol};

#[derive(Debug, Clone)]
pub(crate) struct Universal {
    /// True of the counterexamples: the premise, and not the conclusion.
    negation: Formula,
    premise: Formula,
    names: Names,
    steps_per_trial: usize,
}

/// Why a claim is not shown to hold.
pub(crate) enum Objection {
    Counterexample(Counterexample),
    /// Its arithmetic has no result in the case that this describes.
    Undefined(String),
    /// The premise is never true, which suggests a typo.
    NoCase,
    OutOfSteps,
}

pub(crate) struct Counterexample {
    /// "a = 1, b = 0".
    pub(crate) case: String,
    /// The facts that the conditions ask about and find, each with the number of its relation.
    pub(crate) facts: Vec<(u32, Vec<Symbol>)>,
    /// Those that they do not find, spelled out.
    pub(crate) missing: Vec<String>,
}

impl Universal {
    pub(crate) fn read(
        premise: Node<'_>,
        conclusion: Node<'_>,
        builder: &Builder,
    ) -> Checked<Self> {
        let mut scope = Scope::new(Vec::new(), builder, &[]);
        let mut steps_per_trial = 0;
        let mut read = |node: Node<'_>, may_declare| {
            let text = node.text()?;
            let tokens = tokens::tokenise(text).map_err(|mistake| mistake.within(node))?;
            steps_per_trial += tokens.len();
            scope.may_declare = may_declare;
            parse::condition(&tokens, text.len(), &mut scope).map_err(|it| it.within(node))
        };
        let (given, claimed) = (read(premise, true)?, read(conclusion, false)?);
        (0..scope.declarations.len())
            .try_for_each(|variable| check_variable(&scope, &given, variable))
            .map_err(|mistake| mistake.within(premise))?;
        let negation = Formula::All(vec![given.clone(), Formula::Not(Box::new(claimed))]);
        Ok(Self { negation, premise: given, names: scope.names, steps_per_trial })
    }

    /// `lexicon` is the one whose builder the claim was read with.
    pub(crate) fn check(&self, lexicon: &Lexicon, steps: u64) -> Result<(), Objection> {
        let mut refuter = Refuter { claim: self, lexicon, steps, undefined: None };
        let mut assignment = Assignment::new(&self.names, lexicon.structure().relations());
        let order = self.join_order();
        assignment.search(&self.negation, &order, &mut refuter)?;
        if let Some(case) = refuter.undefined {
            return Err(Objection::Undefined(case));
        }
        // The refuter stops at the first case that it is shown.
        match assignment.search(&self.premise, &order, &mut refuter) {
            Ok(()) => Err(Objection::NoCase),
            Err(Objection::Counterexample(_)) => Ok(()),
            Err(other) => Err(other),
        }
    }

    /// Where it can, each variable shares a fact with a word or with an earlier variable, so that an
    /// index narrows its words.
    fn join_order(&self) -> Vec<usize> {
        let atoms = required_atoms(&self.negation);
        let (mut order, mut left) = (Vec::new(), Vec::from_iter(0..self.names.variables.len()));
        while !left.is_empty() {
            let is_known = |term: &Term| match term {
                Term::Variable(variable) => order.contains(variable),
                _ => matches!(term, Term::Symbol(_)),
            };
            let is_joined = |&variable: &usize| {
                let mut naming = atoms.iter().filter(|atom| atom.1.iter().any(|t| t.is(variable)));
                naming.any(|(_, terms)| terms.iter().any(is_known))
            };
            order.push(left.remove(left.iter().position(is_joined).unwrap_or(0)));
        }
        order
    }
}

/// The facts without which the formula is false, each as its table and its terms.
fn required_atoms(formula: &Formula) -> Vec<(usize, &[Term])> {
    match formula {
        Formula::All(parts) => parts.iter().flat_map(required_atoms).collect(),
        Formula::Holds(table, terms) => vec![(*table, terms)],
        _ => Vec::new(),
    }
}

fn check_variable(scope: &Scope<'_>, premise: &Formula, variable: usize) -> Result<(), Mistake> {
    let Declaration { span, table, column, is_used } = &scope.declarations[variable];
    let name = scope.names.variables[variable].name.as_str();
    // Its words are those of that column, which would miss cases under `or` or `not`.
    let declares = |&(other, terms): &(usize, &[Term])| {
        other == *table && terms.get(*column).is_some_and(|term| term.is(variable))
    };
    if !required_atoms(premise).iter().any(declares) {
        return Err(Mistake::at(span, format!("`{name}` is first named under `or` or `not`"))
            .help(format!("start with a fact that gives it its words, as in `noun({name}) and`")));
    }
    if *is_used {
        return Ok(());
    }
    let variables = scope.names.variables.iter().map(|other| other.name.as_str());
    let help = match scope.builder.find(name) {
        Some(_) => Some(format!("a word goes in quotes: '{name}'; `_` stands for any")),
        // Any one letter is nearly like any other.
        None if name.len() == 1 => None,
        None => suggest(name, variables.filter(|&it| it != name).chain(scope.builder.names())),
    };
    Err(Mistake::at(span, format!("the variable `{name}` is used only once"))
        .help(help.unwrap_or_else(|| "`_` stands for any word".to_owned())))
}

struct Refuter<'a> {
    claim: &'a Universal,
    lexicon: &'a Lexicon,
    steps: u64,
    /// The first such case. The search goes on, as a counterexample says more.
    undefined: Option<String>,
}

impl Visitor for Refuter<'_> {
    type Stop = Objection;

    fn pay(&mut self, misses: usize) -> Result<(), Objection> {
        let cost = (self.claim.steps_per_trial + misses) as u64;
        self.steps = self.steps.checked_sub(cost).ok_or(Objection::OutOfSteps)?;
        Ok(())
    }

    fn found(&mut self, assignment: &Assignment<'_>) -> Result<(), Objection> {
        let case = assignment.describe(|symbol| self.lexicon.name(symbol));
        let mut example = Counterexample { case, facts: Vec::new(), missing: Vec::new() };
        self.gather(assignment, slice::from_ref(&self.claim.negation), &mut example);
        Err(Objection::Counterexample(example))
    }

    fn undefined(&mut self, at: &Assignment<'_>, why: Undefined<'_>) -> Result<(), Objection> {
        self.undefined.get_or_insert_with(|| {
            let case = at.describe(|symbol| self.lexicon.name(symbol));
            match why {
                Undefined::Overflow(_) => format!("it overflows when {case}"),
                Undefined::DivisionByZero(_) => format!("it divides by zero when {case}"),
            }
        });
        Ok(())
    }
}

impl Refuter<'_> {
    /// Adds what is enough to give each of these formulas its value.
    fn gather(&self, at: &Assignment<'_>, formulas: &[Formula], example: &mut Counterexample) {
        for formula in formulas {
            match formula {
                Formula::All(parts) | Formula::Any(parts) => {
                    let decisive = matches!(formula, Formula::Any(_));
                    let decides = |part: &&Formula| at.truth(part).is_ok_and(|it| it == decisive);
                    let enough = parts.iter().find(decides).map_or(&parts[..], slice::from_ref);
                    self.gather(at, enough, example);
                }
                Formula::Not(part) => self.gather(at, slice::from_ref(part), example),
                Formula::Holds(table, terms) => {
                    let relation = self.claim.names.relations[*table];
                    match at.witness(*table, terms) {
                        Ok(Some(tuple)) => example.facts.push((relation as u32, tuple.to_vec())),
                        _ => example.missing.push(self.spell(at, relation, terms)),
                    }
                }
                Formula::Compare(..) | Formula::Same(..) => {}
            }
        }
    }

    fn spell(&self, at: &Assignment<'_>, relation: usize, terms: &[Term]) -> String {
        let member = |term: &Term| match term {
            Term::Numeral(number) => at.number(number).ok().map(|value| value.to_string()),
            _ => at.symbol(term).ok()?.map(|symbol| self.lexicon.name(symbol).to_owned()),
        };
        let members = Vec::from_iter(terms.iter().map(|term| member(term).unwrap_or("_".into())));
        format!("{}({})", self.lexicon.structure().relations()[relation].name, members.join(", "))
    }
}
