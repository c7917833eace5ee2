//! The meanings of a parsed sentence. Derivations that mean the same are counted once.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::conditions::{self, Binding};
use super::dictionary::{self, Dictionary, Entry};
use super::forest::{self, Derivation, Item, Sentence};
use super::limits::{Budget, Limit};
use super::{Grammar, Piece, Rule, TARGET_PART, Template};
use crate::data::tree::MAX_BYTES;
use crate::lexicon::{Lexicon, Symbol};

/// The steps that it costs to store a meaning, apart from its text.
const STORING: usize = 16;
const BYTES_PER_STEP: usize = 16;
/// Private-use characters from here on stand for the meanings of new words, by position.
const FIRST_BLANK: u32 = 0xf0000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Meaning {
    parts: SmallVec<[Option<String>; 1]>,
    /// A listed word, for the conditions.
    word: Option<Symbol>,
    /// The position of each new word, and the class that it was taken to be in.
    pub(super) guesses: Vec<(usize, usize)>,
}

impl Meaning {
    pub(super) fn target(&self) -> Option<&str> {
        self.parts[TARGET_PART].as_deref()
    }

    pub(super) fn of_entry(entry: &Entry) -> Self {
        Self { word: entry.symbol, ..Self::of_word(entry.meaning.clone()) }
    }

    fn of_word(text: String) -> Self {
        Self { parts: [Some(text)].into(), ..Self::default() }
    }
}

/// The position of the new word whose meaning this token stands for.
pub(super) fn blank_position(token: &str) -> Option<usize> {
    let letter: char = token.parse().ok()?;
    u32::from(letter).checked_sub(FIRST_BLANK).map(|position| position as usize)
}

fn blank(position: usize) -> String {
    char::from_u32(FIRST_BLANK + position as u32).into_iter().collect()
}

type Meanings = IndexSet<Meaning, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Derived {
    pub(super) meanings: Meanings,
    /// A condition that ended a derivation, such as `plus(2, 2, 5)`.
    pub(super) false_condition: Option<String>,
}

pub(super) fn derive(
    grammar: &Grammar,
    lexicon: &Lexicon,
    dictionary: &Dictionary,
    sentence: &Sentence,
) -> Result<Derived, Limit> {
    let mut budget = Budget::for_one_row();
    let items = forest::parse(grammar, dictionary, sentence, &mut budget)?;
    let is_whole =
        |item: &Item<'_>| item.category == grammar.start && item.span == (0..sentence.tokens.len());
    let Some(root) = items.iter().rposition(is_whole) else { return Ok(Derived::default()) };

    let mut composer = Composer { grammar, lexicon, items: &items, budget, false_condition: None };
    let mut meanings: Vec<Meanings> = Vec::with_capacity(root + 1);
    for (item, is_used) in items.iter().zip(used_by(root, &items)) {
        meanings.push(if is_used { composer.item(item, &meanings)? } else { Meanings::default() });
    }
    let meanings = meanings.pop().unwrap_or_default();
    Ok(Derived { meanings, false_condition: composer.false_condition })
}

/// For each item up to `root`, whether it is in a derivation of `root`. Most are not.
fn used_by(root: usize, items: &[Item<'_>]) -> Vec<bool> {
    let mut used = vec![false; root];
    used.push(true);
    for at in (0..=root).rev() {
        for derivation in &items[at].derivations {
            if let (true, Derivation::Rule(_, children)) = (used[at], derivation) {
                children.iter().for_each(|&child| used[child] = true);
            }
        }
    }
    used
}

pub(super) struct Composer<'a> {
    grammar: &'a Grammar,
    lexicon: &'a Lexicon,
    items: &'a [Item<'a>],
    budget: Budget,
    false_condition: Option<String>,
}

/// What fills a hole: a meaning, and the position of its first token.
pub(super) type Filler<'a> = (&'a Meaning, usize);

impl<'a> Composer<'a> {
    /// For one derivation that is known already, so that there is no chart.
    pub(super) fn new(grammar: &'a Grammar, lexicon: &'a Lexicon) -> Self {
        Self { grammar, lexicon, items: &[], budget: Budget::for_one_row(), false_condition: None }
    }

    /// One meaning of a rule's use. Where conditions allow several, `pick` is given their number.
    pub(super) fn one(
        &mut self,
        rule: &Rule,
        fillers: &[Filler<'_>],
        pick: &mut impl FnMut(usize) -> usize,
    ) -> Result<Option<Meaning>, Limit> {
        if rule.conditions.is_empty() {
            return self.build(rule, fillers, &[]).map(Some);
        }
        let mut found = Meanings::default();
        self.apply(rule, fillers, &mut found)?;
        Ok(found.swap_remove_index(pick(found.len().max(1))))
    }

    fn item(&mut self, item: &Item<'_>, earlier: &[Meanings]) -> Result<Meanings, Limit> {
        let mut found = Meanings::default();
        for derivation in &item.derivations {
            match derivation {
                Derivation::Word(entry) => {
                    self.budget.spend(entry.meaning.len() / BYTES_PER_STEP)?;
                    found.insert(Meaning::of_entry(entry));
                }
                Derivation::NewWord => {
                    let guesses = vec![(item.span.start, item.category)];
                    found.insert(Meaning { guesses, ..Meaning::of_word(blank(item.span.start)) });
                }
                Derivation::Rule(rule, children) => {
                    let sizes: Choice = children.iter().map(|&at| earlier[at].len()).collect();
                    each_choice(&sizes, |choice| {
                        let fillers: SmallVec<[Filler<'_>; 4]> = (children.iter().zip(choice))
                            .map(|(&at, &nth)| (&earlier[at][nth], self.items[at].span.start))
                            .collect();
                        self.apply(rule, &fillers, &mut found)
                    })?;
                }
            }
        }
        Ok(found)
    }

    fn apply(
        &mut self,
        rule: &Rule,
        fillers: &[Filler<'_>],
        found: &mut Meanings,
    ) -> Result<(), Limit> {
        if rule.conditions.is_empty() {
            found.insert(self.build(rule, fillers, &[])?);
            return Ok(());
        }
        let mut given: Binding = fillers.iter().map(|(meaning, _)| meaning.word).collect();
        given.resize(rule.variables, None);
        let solutions = conditions::solve(self.lexicon, &rule.conditions, given, &mut self.budget)?;
        match solutions {
            Err(fact) => self.false_condition = self.false_condition.take().or(Some(fact)),
            Ok(solutions) => {
                for solution in solutions {
                    let words = solution[fillers.len()..].iter().flatten();
                    let options: Vec<Vec<Symbol>> =
                        words.map(|&word| dictionary::meanings(self.lexicon, word)).collect();
                    each_choice(&options.iter().map(Vec::len).collect::<Choice>(), |choice| {
                        let solved: Vec<Symbol> =
                            options.iter().zip(choice).map(|(all, &nth)| all[nth]).collect();
                        found.insert(self.build(rule, fillers, &solved)?);
                        Ok(())
                    })?;
                }
            }
        }
        Ok(())
    }

    fn build(
        &mut self,
        rule: &Rule,
        fillers: &[Filler<'_>],
        solved: &[Symbol],
    ) -> Result<Meaning, Limit> {
        let guesses = fillers.iter().flat_map(|(meaning, _)| &meaning.guesses).copied().collect();
        let mut meaning = Meaning { guesses, ..Meaning::default() };
        self.budget.spend(STORING + rule.parts.len() + meaning.guesses.len())?;
        for (templates, joiner) in rule.parts.iter().zip(&self.grammar.joiners) {
            meaning.parts.push(match templates {
                Some(templates) => self.write(templates, joiner, fillers, solved)?,
                None => None,
            });
        }
        Ok(meaning)
    }

    /// Joins the templates that are not empty. `None` if they take a part that a filler lacks.
    fn write(
        &mut self,
        templates: &[Template],
        joiner: &str,
        fillers: &[Filler<'_>],
        solved: &[Symbol],
    ) -> Result<Option<String>, Limit> {
        let mut text = String::new();
        for template in templates {
            let before = text.len();
            text.push_str(if before == 0 { "" } else { joiner });
            let start = text.len();
            for piece in template {
                match *piece {
                    Piece::Text(ref literal) => text.push_str(literal),
                    Piece::Part { hole, part } => match fillers[hole].0.parts.get(part) {
                        Some(Some(part)) => text.push_str(part),
                        _ => return Ok(None),
                    },
                    Piece::Position { hole } => _ = write!(text, "{}", fillers[hole].1),
                    Piece::Solved { variable } => {
                        text.push_str(self.lexicon.text(solved[variable - fillers.len()]));
                    }
                }
                if text.len() > MAX_BYTES {
                    return Err(Limit::Bytes);
                }
            }
            self.budget.spend(template.len() + (text.len() - before) / BYTES_PER_STEP)?;
            if text[start..].trim_start().is_empty() {
                text.truncate(before);
            }
        }
        Ok(Some(text))
    }
}

type Choice = SmallVec<[usize; 4]>;

/// Visits each list of numbers that are below `sizes`, until a visit fails.
fn each_choice(
    sizes: &[usize],
    mut visit: impl FnMut(&[usize]) -> Result<(), Limit>,
) -> Result<(), Limit> {
    if sizes.contains(&0) {
        return Ok(());
    }
    let mut choice = Choice::from_elem(0, sizes.len());
    loop {
        visit(&choice)?;
        let Some(at) = (0..sizes.len()).rfind(|&at| choice[at] + 1 < sizes[at]) else {
            return Ok(());
        };
        choice[at] += 1;
        choice[at + 1..].fill(0);
    }
}
