//! Data recombination (Jia and Liang 2016): sampling from a synchronous grammar that is read off the
//! rows by abstracting whole phrases, then entities, and then, if asked, by concatenation.
//!
//! A whole phrase is the argument of a root that most targets share, without the question words.
//! Concatenation is off by default, since a joined row is no example of the task. The paper's best
//! setting joins two rows.

use std::borrow::Cow;
use std::ops::ControlFlow;

use indexmap::IndexMap;
use rand::RngExt;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scfg_entities::{Entities, Mention};
use super::spans::{Edits, Place, Span, SpanTrees};
use crate::augment::Random;
use crate::augment::generator::{Draw, Generator, MOST_LISTED, Proposal};
use crate::data::Examples;
use crate::semantics::grammar::Odometer;
use crate::{Error, Result};

/// What the paper puts between the rows that it concatenates.
const SEPARATOR: &str = " </s> ";
const MAX_CONCATENATED: usize = 100;

/// A mention, and the set of phrases that can replace it.
type Slot = (usize, usize);

pub(crate) struct Scfg {
    trees: SpanTrees,
    entities: Entities,
    /// What each row means inside the symbol that wraps most targets, without its question words.
    phrases: Vec<Span>,
    /// Sets of those phrases.
    fitting: Vec<Vec<usize>>,
    /// For each row, the mentions that a phrase can replace, each with its set.
    slots: Vec<Vec<Slot>>,
    concatenated: usize,
}

impl Scfg {
    pub(crate) fn new(
        trees: SpanTrees,
        examples: &Examples,
        concatenated: Option<usize>,
    ) -> Result<Self> {
        let concatenated = concatenated.unwrap_or(1);
        if !(1..=MAX_CONCATENATED).contains(&concatenated) {
            return Err(Error::Usage(format!(
                "`scfg` concatenates from 1 to {MAX_CONCATENATED} rows"
            )));
        }
        let entities = Entities::find(&trees, examples);
        let phrases = if entities.are_names { whole_phrases(&trees) } else { Vec::new() };
        let (fitting, slots) = slots(&trees, &entities, &phrases);
        let can_vary = entities.members.iter().any(|all| all.len() > 1) || !fitting.is_empty();
        if trees.rows.is_empty() || !can_vary && concatenated == 1 {
            let cause =
                "the rows have no two entities of one type, so `scfg` has nothing to abstract";
            return Err(Error::Declined(cause.to_owned()));
        }
        Ok(Self { trees, entities, phrases, fitting, slots, concatenated })
    }

    /// `pick` is given the number of options at each choice.
    fn derive(&self, pick: &mut impl FnMut(usize) -> usize) -> Proposal {
        let mut whole = self.derive_row(pick);
        for _ in 1..self.concatenated {
            for (text, next) in whole.texts.iter_mut().zip(self.derive_row(pick).texts) {
                text.extend([SEPARATOR, &next]);
            }
        }
        whole
    }

    fn derive_row(&self, pick: &mut impl FnMut(usize) -> usize) -> Proposal {
        let row = pick(self.trees.rows.len());
        let (mentions, slots) = (&self.entities.mentions[row], &self.slots[row]);
        let slot = (!slots.is_empty() && pick(2) == 1).then(|| slots[pick(slots.len())]);
        let others =
            (0..mentions.len()).filter(|&at| slot.is_none_or(|(mention, _)| mention != at));
        let mut edits = self.replace(row, others.map(|at| &mentions[at]), pick);
        if let Some((mention, set)) = slot {
            let phrase = &self.phrases[self.fitting[set][pick(self.fitting[set].len())]];
            let inside = self.entities.mentions[phrase.row].iter().filter(|it| holds(phrase, it));
            let (text, symbols) = self.trees.edit(phrase, self.replace(phrase.row, inside, pick));
            let Mention { words, nodes, .. } = &mentions[mention];
            edits.words.push((words[0].clone(), Cow::Owned(text)));
            edits.nodes.push((nodes[0]..nodes[0] + 1, symbols));
        }
        self.trees.rewrite(row, edits)
    }

    fn replace<'a>(
        &'a self,
        row: usize,
        mentions: impl Iterator<Item = &'a Mention>,
        pick: &mut impl FnMut(usize) -> usize,
    ) -> Edits<'a> {
        let mut edits = Edits::default();
        for Mention { words, nodes, kind } in mentions {
            let members = &self.entities.members[*kind];
            let (text, symbol) = &members[pick(members.len())];
            edits.words.extend(words.iter().map(|words| (words.clone(), Cow::Borrowed(&**text))));
            let renamed =
                |&at: &usize| (at..at + 1, vec![(&**symbol, self.trees.rows[row].nodes[at].arity)]);
            edits.nodes.extend(nodes.iter().map(renamed));
        }
        edits
    }

    /// No fewer than the derivations.
    fn at_most(&self) -> f64 {
        let of_row = |row: usize| {
            let sizes =
                self.entities.mentions[row].iter().map(|it| self.entities.members[it.kind].len());
            sizes.map(|size| size as f64).product::<f64>()
        };
        let of_set =
            |set: &Vec<usize>| set.iter().map(|&at| of_row(self.phrases[at].row)).sum::<f64>();
        let sets: Vec<f64> = self.fitting.iter().map(of_set).collect();
        let with_phrases = |row: usize| {
            let size = |at: usize| {
                self.entities.members[self.entities.mentions[row][at].kind].len() as f64
            };
            of_row(row)
                * (1.0 + self.slots[row].iter().map(|&(at, set)| sets[set] / size(at)).sum::<f64>())
        };
        (0..self.trees.rows.len()).map(with_phrases).sum::<f64>().powi(self.concatenated as i32)
    }
}

impl Generator for Scfg {
    fn draw(&self, randoms: Vec<Random>) -> Result<Vec<Draw>> {
        let draw =
            |mut random: Random| Ok(self.derive(&mut |options| random.random_range(0..options)));
        Ok(randoms.into_par_iter().map(draw).collect())
    }

    fn each(&self, visit: &mut dyn FnMut(Proposal) -> ControlFlow<()>) -> Option<ControlFlow<()>> {
        (self.at_most() <= MOST_LISTED).then(|| {
            let mut odometer = Odometer::default();
            loop {
                visit(self.derive(&mut |options| odometer.pick(options)))?;
                if !odometer.advance() {
                    return ControlFlow::Continue(());
                }
            }
        })
    }

    fn notes(&self) -> Vec<String> {
        let members = || self.entities.members.iter().map(Vec::len).filter(|&count| count > 1);
        let what = if self.entities.are_names { "names" } else { "words of the induced lexicon" };
        let (entities, types, phrases) =
            (members().sum::<usize>(), members().count(), self.phrases.len());
        vec![format!(
            "`scfg` abstracts {what} ({entities}, types: {types}) and whole phrases ({phrases})"
        )]
    }
}

fn holds(span: &Span, mention: &Mention) -> bool {
    mention.words.iter().all(|words| span.words.start <= words.start && words.end <= span.words.end)
        && mention.nodes.iter().all(|node| span.nodes.contains(node))
}

/// Only where most targets have one root with one argument, which is then a phrase of its own.
fn whole_phrases(trees: &SpanTrees) -> Vec<Span> {
    let mut roots = FxHashMap::<&str, usize>::default();
    for row in trees.rows.iter().filter(|row| row.nodes[0].arity == 1) {
        *roots.entry(row.symbol(0)).or_default() += 1;
    }
    let Some((root, _)) = roots.into_iter().find(|&(_, count)| 2 * count > trees.rows.len()) else {
        return Vec::new();
    };
    let is_whole =
        |span: &Span| span.nodes == (1..trees.rows[span.row].nodes.len()) && span.words.start > 0;
    let spans =
        trees.subtrees().into_iter().filter(|(span, place)| place.0 == root && is_whole(span));
    spans.map(|(span, _)| span).collect()
}

/// The paper asks its database what type a phrase has. Here a phrase can stand for an entity if some
/// target has the phrase's first symbol in the entity's place.
fn slots(
    trees: &SpanTrees,
    entities: &Entities,
    phrases: &[Span],
) -> (Vec<Vec<usize>>, Vec<Vec<Slot>>) {
    let mut seen = FxHashSet::<(Place<'_>, &str)>::default();
    for row in trees.rows.iter().filter(|_| !phrases.is_empty()) {
        seen.extend(
            row.places().into_iter().enumerate().map(|(node, place)| (place, row.symbol(node))),
        );
    }
    let head = |phrase: usize| trees.rows[phrases[phrase].row].symbol(phrases[phrase].nodes.start);
    let (mut sets, mut fitting) = (IndexMap::<Place<'_>, Option<usize>>::new(), Vec::new());
    let mut slots = vec![Vec::new(); trees.rows.len()];
    for (row, mentions) in entities.mentions.iter().enumerate().filter(|_| !phrases.is_empty()) {
        let places = trees.rows[row].places();
        for (at, mention) in mentions.iter().enumerate() {
            let &[node] = &mention.nodes[..] else { continue };
            let set = *sets.entry(places[node]).or_insert_with(|| {
                let fits =
                    |&phrase: &usize| node > 1 && seen.contains(&(places[node], head(phrase)));
                let set: Vec<usize> = (0..phrases.len()).filter(fits).collect();
                (!set.is_empty()).then(|| (fitting.len(), fitting.push(set)).0)
            });
            let is_entity = entities.members[mention.kind].len() > 1;
            slots[row].extend(set.filter(|_| is_entity).map(|set| (at, set)));
        }
    }
    (fitting, slots)
}
