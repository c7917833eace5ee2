//! The classes of words that were seen too seldom to show them all.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::classes::{Class, classes};
use super::model::Model;
use super::pattern::Token;
use super::ruleset::{Filler, Slot};

/// A word with so many uses shows where its kind stands.
const ATTESTED: usize = 4;
/// The least share of a word's peers that are in a class, and the least probability of a guess.
const LIKELY: f64 = 1.0 / 3.0;
/// Guesses stop when this share of a class's words are expected to be wrong.
const RISK: f64 = 0.02;
/// The most peers that are consulted.
const PEERS: usize = 2000;

/// A word's uses in each of its classes.
type Profile = BTreeMap<usize, usize>;

/// How the peers of a word use one class. They are the words that are in all of its classes.
#[derive(Default)]
struct Habit {
    /// The share of all peers that are in it.
    breadth: f64,
    /// The share of the attested peers that are.
    share: f64,
    /// The share of their uses that those have there.
    rate: f64,
}

impl Habit {
    /// The probability that a word is in the class, though it was never seen there. Its first use
    /// chose the peers, and each later one was a chance to be seen.
    fn chance(&self, uses: usize) -> f64 {
        let unseen = self.share * (1.0 - self.rate).powf(uses as f64 - 1.0);
        unseen / (unseen + 1.0 - self.share)
    }
}

/// Puts rare words in the classes where their better known peers are.
pub(super) fn guess(model: &mut Model<'_>) {
    let classes = classes(model);
    for (class, mut guesses) in classes.iter().zip(candidates(model, &classes)) {
        // `eaten` rules out `was ate`.
        let said: BTreeSet<_> = class.words.keys().map(|&word| model.meanings.of(word)).collect();
        guesses.retain(|&(_, word)| !said.contains(&model.meanings.of(word)));
        guesses.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut expected_wrong = 0.0;
        for (size, (chance, word)) in (class.words.len() + 1..).zip(guesses) {
            expected_wrong += 1.0 - chance;
            if expected_wrong > RISK * size as f64 {
                break;
            }
            class.slots.iter().for_each(|&slot| model.allow(slot, Filler::Word(word)));
        }
    }
}

/// For each class, the words that are likely to be in it too, with their probabilities.
fn candidates(model: &Model<'_>, classes: &[Class]) -> Vec<Vec<(f64, Token)>> {
    let mut profiles = BTreeMap::<Token, Profile>::new();
    for (nth, class) in classes.iter().enumerate() {
        for (&word, &count) in &class.words {
            profiles.entry(word).or_default().insert(nth, count);
        }
    }
    let (mut habits_of, mut rivalries) = (FxHashMap::default(), FxHashMap::default());
    let mut candidates = vec![Vec::new(); classes.len()];
    for (&word, profile) in &profiles {
        let seen: Vec<usize> = profile.iter().filter(|it| *it.1 > 0).map(|it| *it.0).collect();
        let Some(&first) = seen.first() else { continue };
        let habits = habits_of.entry(seen).or_insert_with_key(|seen| {
            let peers = classes[first].words.keys().take(PEERS).map(|peer| &profiles[peer]);
            habits(
                &peers
                    .filter(|peer| seen.iter().all(|it| peer.contains_key(it)))
                    .collect::<Vec<_>>(),
            )
        });
        for (&class, habit) in habits.iter().filter(|(it, _)| !profile.contains_key(it)) {
            let chance = habit.chance(uses(profile));
            let is_rival = |(&other, rival): (&usize, &Habit)| {
                other != class
                    && (profile.contains_key(&other) || rival.chance(uses(profile)) * 2.0 > chance)
                    && *(rivalries.entry((class, other)))
                        .or_insert_with(|| are_rivals(model, &classes[class], &classes[other]))
            };
            if habit.breadth.min(chance) >= LIKELY && !habits.iter().any(is_rival) {
                candidates[class].push((chance, word));
            }
        }
    }
    candidates
}

fn uses(profile: &Profile) -> usize {
    profile.values().sum()
}

fn habits(peers: &[&Profile]) -> BTreeMap<usize, Habit> {
    let mut habits = BTreeMap::<usize, Habit>::new();
    let mut attested = 0.0;
    for peer in peers {
        let weight = f64::from(uses(peer) >= ATTESTED);
        attested += weight;
        for (&class, &here) in *peer {
            let habit = habits.entry(class).or_default();
            habit.breadth += 1.0 / peers.len() as f64;
            habit.share += weight;
            habit.rate += weight * here as f64 / uses(peer).max(1) as f64;
        }
    }
    for habit in habits.values_mut() {
        // A few peers that agree do not make it certain.
        (habit.share, habit.rate) =
            (habit.share / (attested + 0.25), habit.rate / habit.share.max(1.0));
    }
    habits
}

/// Whether a word in both classes would give one source pattern two meanings.
fn are_rivals(model: &Model<'_>, one: &Class, other: &Class) -> bool {
    let place = |&slot: &Slot| {
        let rule = model.rules.owner(slot)?;
        Some((&model.rules.patterns[rule as usize].source, slot - model.rules.slots(rule).start))
    };
    one.slots
        .iter()
        .filter_map(place)
        .any(|own| other.slots.iter().filter_map(place).any(|it| it == own))
}
