//! The meanings of a parsed sentence. Derivations that mean the same are counted once.

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::conditions::{self, Binding};
use super::dictionary::{self, Dictionary, Entry};
use super::forest::{self, Derivation, Item, Sentence};
use super::limits::{Budget, Limit};
use super::{Grammar, Piece, Rule, TARGET_PART, Template};
use crate::data::composed;
use crate::data::tree::MAX_BYTES;
use crate::lexicon::{Lexicon, Symbol};
use crate::semantics::witness::derivation::Node;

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

/// Each with the number of the [`Backpointer`] of its first derivation.
type Meanings = IndexMap<Meaning, usize, FxBuildHasher>;

/// A word or a use of a rule, and the backpointer of what fills each of its holes.
type Backpointer = (Node, Choice);

/// The word that each variable that is no hole stands for, and its meaning.
type Solved = [(Symbol, Symbol)];

#[derive(Default)]
pub(super) struct Derived {
    pub(super) meanings: Meanings,
    /// A condition that ended a derivation, such as `plus(2, 2, 5)`.
    pub(super) false_condition: Option<String>,
    backpointers: Vec<Backpointer>,
}

impl Derived {
    /// The derivation that ends in this backpointer, with each node after those that fill its holes.
    pub(super) fn nodes(&mut self, backpointer: usize) -> Vec<Node> {
        let (mut nodes, mut pending) =
            (Vec::with_capacity(self.backpointers.len()), vec![backpointer]);
        while let Some(backpointer) = pending.pop() {
            nodes.push(std::mem::take(&mut self.backpointers[backpointer].0));
            pending.extend_from_slice(&self.backpointers[backpointer].1);
        }
        nodes.reverse();
        nodes
    }
}

pub(super) fn derive(
    grammar: &Grammar,
    lexicon: &Lexicon,
    dictionary: &Dictionary,
    sentence: &Sentence,
) -> Result<Derived, Limit> {
    let mut budget = Budget::for_one_row();
    let items = forest::parse(grammar, dictionary, sentence, &mut budget)?;
    let Some(root) = forest::root(grammar, sentence, &items) else { return Ok(Derived::default()) };

    let mut composer = Composer { grammar, lexicon, items: &items, budget, false_condition: None };
    let (mut meanings, mut backpointers) =
        (Vec::with_capacity(root + 1), Vec::with_capacity(root + 1));
    for (item, is_used) in items.iter().zip(used_by(root, &items)) {
        meanings.push(if is_used {
            composer.item(item, dictionary, &meanings, &mut backpointers)?
        } else {
            Meanings::default()
        });
    }
    let meanings = meanings.pop().unwrap_or_default();
    Ok(Derived { meanings, false_condition: composer.false_condition, backpointers })
}

/// For each item up to `root`, whether it is in a derivation of `root`. Most are not.
fn used_by(root: usize, items: &[Item]) -> Vec<bool> {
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
    items: &'a [Item],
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
        let mut found = IndexSet::<Meaning, FxBuildHasher>::default();
        self.apply(rule, fillers, |meaning, _| _ = found.insert(meaning))?;
        Ok(found.swap_remove_index(pick(found.len().max(1))))
    }

    fn item(
        &mut self,
        item: &Item,
        dictionary: &Dictionary,
        earlier: &[Meanings],
        backpointers: &mut Vec<Backpointer>,
    ) -> Result<Meanings, Limit> {
        let (mut found, at, lexicon) = (Meanings::default(), item.span.start, self.lexicon);
        let mut add = |meaning: Meaning, backpointer: Backpointer| {
            if *found.entry(meaning).or_insert(backpointers.len()) == backpointers.len() {
                backpointers.push(backpointer);
            }
        };
        for derivation in &item.derivations {
            match *derivation {
                Derivation::Word(word) => {
                    let entry = &dictionary.entries[word];
                    self.budget.spend(entry.meaning.len() / BYTES_PER_STEP)?;
                    let node = Node { word: Some(word), at, ..Node::default() };
                    add(Meaning::of_entry(entry), (node, Choice::new()));
                }
                Derivation::NewWord => {
                    let guesses = vec![(at, item.category)];
                    add(Meaning { guesses, ..Meaning::of_word(blank(at)) }, Backpointer::default());
                }
                Derivation::Rule(rule, ref children) => {
                    let sizes: Choice = children.iter().map(|&at| earlier[at].len()).collect();
                    each_choice(&sizes, |choice| {
                        let (mut fillers, mut below) =
                            (SmallVec::<[Filler<'_>; 4]>::new(), Choice::new());
                        for (&child, &nth) in children.iter().zip(choice) {
                            if let Some((meaning, &backpointer)) = earlier[child].get_index(nth) {
                                fillers.push((meaning, self.items[child].span.start));
                                below.push(backpointer);
                            }
                        }
                        self.apply(&self.grammar.rules[rule], &fillers, |meaning, solved| {
                            let spell = |it: &(Symbol, Symbol)| {
                                (it.0.0, composed(lexicon.text(it.1)).into_owned())
                            };
                            let solved =
                                (!solved.is_empty()).then(|| solved.iter().map(spell).collect());
                            add(
                                meaning,
                                (Node { word: None, rule: Some(rule), at, solved }, below.clone()),
                            );
                        })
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
        mut found: impl FnMut(Meaning, &Solved),
    ) -> Result<(), Limit> {
        if rule.conditions.is_empty() {
            found(self.build(rule, fillers, &[])?, &[]);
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
                    let options = Vec::from_iter(
                        words.map(|&it| (it, dictionary::meanings(self.lexicon, it))),
                    );
                    each_choice(
                        &Choice::from_iter(options.iter().map(|it| it.1.len())),
                        |choice| {
                            let solved = Vec::from_iter(
                                options.iter().zip(choice).map(|(it, &nth)| (it.0, it.1[nth])),
                            );
                            found(self.build(rule, fillers, &solved)?, &solved);
                            Ok(())
                        },
                    )?;
                }
            }
        }
        Ok(())
    }

    fn build(
        &mut self,
        rule: &Rule,
        fillers: &[Filler<'_>],
        solved: &Solved,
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
        solved: &Solved,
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
                        text.push_str(self.lexicon.text(solved[variable - fillers.len()].1));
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
