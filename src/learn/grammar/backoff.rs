//! Back-off: a word that was seen too seldom to show all its classes takes those of its peers.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::classes::{Class, classes};
use super::model::Model;
use super::pattern::Token;
use super::ruleset::{Filler, Slot};
use crate::learn::thresholds::grammar::{
    ATTESTED, GUESS_RISK, LIKELY, MOST_PEERS, PEER_SMOOTHING, RIVAL_SHARE,
};

/// A word's uses in each of its classes.
type Profile = BTreeMap<usize, usize>;

/// How the peers of a word use one class. They are the words that are in all of its classes.
#[derive(Default)]
struct PeerUsage {
    /// The share of all peers that are in it.
    breadth: f64,
    /// The share of the attested peers that are.
    share: f64,
    /// The share of their uses that those have there.
    rate: f64,
}

impl PeerUsage {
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
            if expected_wrong > GUESS_RISK * size as f64 {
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
    let (mut usages_of, mut rivalries) = (FxHashMap::default(), FxHashMap::default());
    let mut candidates = vec![Vec::new(); classes.len()];
    for (&word, profile) in &profiles {
        let seen: Vec<usize> = profile.iter().filter(|it| *it.1 > 0).map(|it| *it.0).collect();
        let Some(&first) = seen.first() else { continue };
        let usages = usages_of.entry(seen).or_insert_with_key(|seen| {
            let peers = classes[first].words.keys().take(MOST_PEERS).map(|peer| &profiles[peer]);
            usages(
                &peers
                    .filter(|peer| seen.iter().all(|it| peer.contains_key(it)))
                    .collect::<Vec<_>>(),
            )
        });
        for (&class, usage) in usages.iter().filter(|(it, _)| !profile.contains_key(it)) {
            let chance = usage.chance(uses(profile));
            let is_rival = |(&other, rival): (&usize, &PeerUsage)| {
                other != class
                    && (profile.contains_key(&other)
                        || rival.chance(uses(profile)) > RIVAL_SHARE * chance)
                    && *(rivalries.entry((class, other)))
                        .or_insert_with(|| are_rivals(model, &classes[class], &classes[other]))
            };
            if usage.breadth.min(chance) >= LIKELY && !usages.iter().any(is_rival) {
                candidates[class].push((chance, word));
            }
        }
    }
    candidates
}

fn uses(profile: &Profile) -> usize {
    profile.values().sum()
}

fn usages(peers: &[&Profile]) -> BTreeMap<usize, PeerUsage> {
    let mut usages = BTreeMap::<usize, PeerUsage>::new();
    let mut attested = 0.0;
    for peer in peers {
        let weight = f64::from(uses(peer) >= ATTESTED);
        attested += weight;
        for (&class, &here) in *peer {
            let usage = usages.entry(class).or_default();
            usage.breadth += 1.0 / peers.len() as f64;
            usage.share += weight;
            usage.rate += weight * here as f64 / uses(peer).max(1) as f64;
        }
    }
    for usage in usages.values_mut() {
        (usage.share, usage.rate) =
            (usage.share / (attested + PEER_SMOOTHING), usage.rate / usage.share.max(1.0));
    }
    usages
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::fixtures::with_each;
    use crate::learn::grammar::pairs::Pairs;

    /// Whether a word that so many rows have after `x` may stand after `y`, as `peers` of 12 words do.
    fn guessed(uses: usize, peers: usize) -> bool {
        let words = Vec::from_iter((0..12).map(|nth| format!("w{nth}")));
        let rows = [
            with_each(&words.join(" "), &["x @ => P @"; 4]),
            with_each(&words[..peers].join(" "), &["y @ => Q @"; 4]),
            with_each("new", &vec!["x @ => P @"; uses]),
        ];
        let pairs = Pairs::tiny(&rows.concat());
        let mut model = pairs.observed(&["x $0 => P $0", "y $0 => Q $0"]);
        guess(&mut model);
        pairs.is_derived(&model, "y new => Q NEW")
    }

    #[test]
    fn a_rare_word_goes_where_its_peers_do() {
        assert!(guessed(1, 12));
        assert!(!guessed(1, 6));
    }

    #[test]
    fn it_does_not_where_two_meanings_of_one_pattern_are_equally_likely() {
        let is_parsed = |other: &str| {
            let words = Vec::from_iter((0..100).map(|nth| format!("w{nth}")));
            let rows = [
                with_each(&words.join(" "), &["x @ => P @"; 2]),
                with_each(&words[..50].join(" "), &["y @ => Q @"; 2]),
                with_each(&words[50..].join(" "), &[format!("{other} @ => R @").as_str(); 2]),
                with_each("new", &["x @ => P @"]),
            ];
            let pairs = Pairs::tiny(&rows.concat());
            let mut model =
                pairs.observed(&["x $0 => P $0", "y $0 => Q $0", &format!("{other} $0 => R $0")]);
            guess(&mut model);
            model.readings(&pairs.pattern("y new => Q NEW")) != Some((false, false))
        };
        assert_eq!([is_parsed("z"), is_parsed("y")], [true, false]);
    }

    #[test]
    fn a_word_that_had_its_chances_does_not() {
        assert!(!guessed(12, 12));
    }
}
