//! How the training rows fill each slot, which is one hole of one rule.
//!
//! A word depends on more than its own slot: the noun of `the {noun} on {np}` is chosen by whatever
//! takes the whole phrase, and the noun in its `np` by the preposition. Grammars do not say so. A
//! rule's *head* is the hole whose word is best predicted by the slot that the rule fills, and a
//! hole's *governor* is the other hole that best predicts its word.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::language::Language;
use super::tree::{Label, Tree};

/// A dependence counts if it tells this many nats about each word.
const DEPENDENCE: f64 = 0.05;
/// A hole's governor is one of this many holes of its rule, those with the fewest words.
const GOVERNORS: usize = 4;
/// Heads are found from the heads below them, so each round settles one more level.
const ROUNDS: usize = 3;
/// How much likelier a rule is in a slot where the training rows never have it.
const NOVELTY: f32 = 3.0;
/// The least factor for a rule that is one word, in a slot that the training rows keep it out of.
const LEAST_FACTOR: f32 = 0.05;
/// A rule's weight grows with the logarithm of the phrases that it makes, up to this many.
const VARIETY: f64 = 1e6;

/// The slot that a whole sentence fills.
pub(super) const ROOT: u32 = 0;

/// A slot, and perhaps the head word of its governor.
pub(super) type Context = (u32, Option<u32>);
pub(super) type Contexts = SmallVec<[Context; 6]>;

pub(super) struct Slots {
    first: Vec<u32>,
    /// For each entry, a number that all entries with its text and meaning share.
    pub(super) word_of: Vec<u32>,
    /// For each phrase, its rules, with each unit rule replaced by the rules of its child.
    pub(super) fillers: Vec<Vec<usize>>,
    heads: Vec<Option<usize>>,
    /// For each rule, its holes, each after its governor.
    pub(super) order: Vec<Vec<(usize, Option<usize>)>>,
    weights: Vec<f32>,
    seen: FxHashSet<(u32, usize)>,
    /// How often the training rows fill each slot with a phrase.
    fillings: Vec<f32>,
    /// For each rule that is one word, its share of the slots that it was seen in. Otherwise 0.
    word_shares: Vec<f32>,
}

/// A rule in a training row: the slot that it fills, and the head word of each hole.
type Use = (u32, SmallVec<[u32; 4]>);

impl Slots {
    pub(super) fn learn(language: &Language, trees: &[&Tree]) -> Self {
        let mut next = ROOT + 1;
        let first =
            (language.holes.iter()).map(|holes| (next, next += holes.len() as u32).0).collect();
        let mut numbers = FxHashMap::default();
        let word_of = (language.grammar.dictionary().entries.iter().zip(0..))
            .map(|(entry, at)| *numbers.entry((&entry.text, &entry.meaning)).or_insert(at))
            .collect();
        let counts = language.derivations(Some(language.deepest_rule() + 2));
        let weight = |rule| match language.ways(rule, &counts) {
            ways if ways > 1.0 => ways.min(VARIETY).ln_1p() as f32,
            _ => 1.0_f32.ln_1p(),
        };
        let mut slots = Self {
            first,
            word_of,
            fillers: fillers(language),
            heads: language.holes.iter().map(|holes| (holes.len() == 1).then_some(0)).collect(),
            order: Vec::new(),
            weights: (0..language.holes.len()).map(weight).collect(),
            seen: FxHashSet::default(),
            fillings: vec![0.0; next as usize],
            word_shares: Vec::new(),
        };
        for _ in 0..ROUNDS {
            let uses = slots.uses(language, trees);
            let heads =
                language.holes.iter().zip(&uses).map(|(holes, uses)| head(holes.len(), uses));
            let heads: Vec<_> = heads.collect();
            if std::mem::replace(&mut slots.heads, heads) == slots.heads {
                break;
            }
        }
        let uses = slots.uses(language, trees);
        uses.iter().flatten().for_each(|&(slot, _)| slots.fillings[slot as usize] += 1.0);
        for (rule, uses) in uses.iter().enumerate() {
            slots.order.push(order(language.holes[rule].len(), uses));
            let filled = uses.iter().filter(|&&(slot, _)| slots.seen.insert((slot, rule)));
            let chances: f32 = filled.map(|&(slot, _)| slots.fillings[slot as usize]).sum();
            let is_word = !language.grammar.rules[rule].nests();
            slots.word_shares.push(if is_word {
                uses.len() as f32 / chances.max(1.0)
            } else {
                0.0
            });
        }
        slots
    }

    pub(super) fn slot(&self, rule: usize, hole: usize) -> u32 {
        self.first[rule] + hole as u32
    }

    /// A rule is favoured in a slot where it was never seen, since that makes a new shape. A rule of
    /// one word makes none, so it is penalised where the training rows would have shown it by now.
    pub(super) fn weight(&self, slot: u32, rule: usize) -> f32 {
        if self.seen.contains(&(slot, rule)) {
            return self.weights[rule];
        }
        let expected = self.word_shares[rule] * self.fillings[slot as usize];
        self.weights[rule] * (NOVELTY * (-expected).exp()).max(LEAST_FACTOR)
    }

    /// The head word of a rule's use, given those of its holes. A rule with no head is its own.
    pub(super) fn head_word(&self, rule: usize, of_hole: impl Fn(usize) -> u32) -> u32 {
        self.heads[rule].map_or((self.word_of.len() + rule) as u32, of_hole)
    }

    /// What bears on the head word of a hole, given what bears on that of its rule.
    pub(super) fn contexts(
        &self,
        (rule, hole): (usize, usize),
        governor: Option<u32>,
        outer: &[Context],
    ) -> Contexts {
        const MOST: usize = 6;
        let slot = self.slot(rule, hole);
        let mut contexts = Contexts::from_slice(&[(slot, None)]);
        contexts.extend(governor.map(|word| (slot, Some(word))));
        if self.heads[rule] == Some(hole) {
            contexts.extend(outer.iter().filter(|it| it.0 != slot).take(MOST - 2).copied());
        }
        contexts
    }

    /// Visits each word of a training row, with its contexts.
    pub(super) fn each_word(
        &self,
        language: &Language,
        tree: &Tree,
        mut visit: impl FnMut(usize, &[Context]),
    ) {
        let words = self.head_words(tree);
        let mut contexts = vec![Contexts::new(); tree.nodes.len()];
        for (at, node) in tree.nodes.iter().enumerate() {
            let outer = std::mem::take(&mut contexts[at]);
            match node.label {
                Label::Word(entry) => visit(entry, &outer),
                Label::Rule(rule) if language.unit_rule_child(rule).is_some() => {
                    contexts[node.children[0] as usize] = outer;
                }
                Label::Rule(rule) => {
                    for &(hole, governor) in &self.order[rule] {
                        let governor = governor.map(|other| words[node.children[other] as usize]);
                        contexts[node.children[hole] as usize] =
                            self.contexts((rule, hole), governor, &outer);
                    }
                }
            }
        }
    }

    fn head_words(&self, tree: &Tree) -> Vec<u32> {
        let mut words = vec![0; tree.nodes.len()];
        for (at, node) in tree.nodes.iter().enumerate().rev() {
            words[at] = match node.label {
                Label::Word(entry) => self.word_of[entry],
                Label::Rule(rule) => {
                    self.head_word(rule, |hole| words[node.children[hole] as usize])
                }
            };
        }
        words
    }

    fn uses(&self, language: &Language, trees: &[&Tree]) -> Vec<Vec<Use>> {
        let mut uses = vec![Vec::new(); self.heads.len()];
        for tree in trees {
            let (words, mut filled) = (self.head_words(tree), vec![ROOT; tree.nodes.len()]);
            for (at, node) in tree.nodes.iter().enumerate() {
                let Label::Rule(rule) = node.label else { continue };
                let children = node.children.iter().map(|&child| child as usize);
                if language.unit_rule_child(rule).is_some() {
                    children.for_each(|child| filled[child] = filled[at]);
                    continue;
                }
                uses[rule].push((filled[at], children.clone().map(|child| words[child]).collect()));
                children
                    .enumerate()
                    .for_each(|(hole, child)| filled[child] = self.slot(rule, hole));
            }
        }
        uses
    }
}

fn fillers(language: &Language) -> Vec<Vec<usize>> {
    let mut fillers = vec![Vec::new(); language.rules.len()];
    for &category in &language.by_rank {
        let mut all = BTreeSet::new();
        for &rule in &language.rules[category] {
            match language.unit_rule_child(rule) {
                Some(inner) => all.extend(&fillers[inner]),
                None => all.extend([rule]),
            }
        }
        fillers[category] = all.into_iter().collect();
    }
    fillers
}

fn head(holes: usize, uses: &[Use]) -> Option<usize> {
    match holes {
        1 => Some(0),
        _ => strongest(0..holes, |hole| {
            dependence(uses.iter().map(|(slot, words)| (*slot, words[hole])))
        }),
    }
}

fn order(holes: usize, uses: &[Use]) -> Vec<(usize, Option<usize>)> {
    let mut order: Vec<usize> = (0..holes).collect();
    order.sort_by_cached_key(|&hole| {
        uses.iter().map(|(_, words)| words[hole]).collect::<FxHashSet<_>>().len()
    });
    let with_governor = |(nth, &hole): (usize, &usize)| {
        let pairs = |other: usize| uses.iter().map(move |(_, words)| (words[other], words[hole]));
        (
            hole,
            strongest(order[..nth.min(GOVERNORS)].iter().copied(), |other| {
                dependence(pairs(other))
            }),
        )
    };
    order.iter().enumerate().map(with_governor).collect()
}

fn strongest(
    holes: impl Iterator<Item = usize>,
    dependence: impl Fn(usize) -> f64,
) -> Option<usize> {
    let scored = holes.map(|hole| (dependence(hole), hole)).filter(|&(nats, _)| nats > DEPENDENCE);
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hole)| hole)
}

/// The nats that a key tells about its word. Each pair is predicted from the others, so a key that
/// only memorises gains nothing.
fn dependence(pairs: impl Iterator<Item = (u32, u32)>) -> f64 {
    let mut pairs: Vec<(u32, u32)> = pairs.collect();
    pairs.sort_unstable();
    let mut words = FxHashMap::<u32, f64>::default();
    pairs.iter().for_each(|&(_, word)| *words.entry(word).or_default() += 1.0);
    let total = pairs.len() as f64;
    let gain = |smoothing: f64| {
        let mut gain = 0.0;
        for of_key in pairs.chunk_by(|a, b| a.0 == b.0) {
            for same in of_key.chunk_by(|a, b| a == b) {
                let count = same.len() as f64;
                let alone = (words[&same[0].1] - 0.5) / (total - 1.0 + 0.5 * words.len() as f64);
                let given =
                    (count - 1.0 + smoothing * alone) / (of_key.len() as f64 - 1.0 + smoothing);
                gain += count * (given / alone).ln();
            }
        }
        gain / total
    };
    let has_keys = pairs.first().map(|pair| pair.0) != pairs.last().map(|pair| pair.0);
    if has_keys {
        [1.0, 10.0, 100.0, 1000.0].map(gain).into_iter().fold(0.0, f64::max)
    } else {
        0.0
    }
}
