//! Explaining the broken pairs by a few words in their contexts, the best explanation first.
//!
//! A swap has two words, and mostly only one is at fault. A candidate is a word that moved, alone
//! or in a context that the other side lacks. The best one explains all broken pairs that have it
//! on a suspected side. Those are set aside before the next is chosen, so the words that were only
//! swapped with a cause have nothing left to explain.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::judge::Outcome;

/// Any further broken pairs are left unexplained.
const MOST_CAUSES: usize = 100;
/// Fewer broken pairs than this share some context by chance.
const SUPPORT: usize = 3;
/// How many words away a context may be.
const WINDOW: usize = 16;
/// A word is the misread one of two if its meaning is lost in more than this share of their pairs.
const LOST: f64 = 0.25;

pub(super) struct Word {
    pub(super) text: String,
    /// Whether the answer lacks its meaning, if it has one.
    pub(super) is_lost: Option<bool>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Culprit {
    pub(super) word: String,
    /// The judged pairs that have it on either side.
    pub(super) pairs: usize,
    /// The broken pairs that it explains.
    pub(super) broken: usize,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Cause {
    #[serde(flatten)]
    pub(super) culprit: Culprit,
    pub(super) context: String,
}

/// Where a word stands from another. Ties between explanations go to the earlier variant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Place {
    Anywhere,
    /// Anywhere, for a word that the swap leaves as it is.
    Unmoved,
    Before,
    After,
    With,
}

/// A word, and where it stands from another. An empty one is the edge of the sentence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Feature<'a>(&'a str, Place, &'a str);

impl Feature<'_> {
    fn is_in(self, side: &[Word]) -> bool {
        let Self(word, place, other) = self;
        (0..side.len()).filter(|&at| side[at].text == word).any(|at| match place {
            Place::Anywhere | Place::Unmoved => true,
            Place::Before => text(side, at + 1) == other,
            Place::After => text(side, at.wrapping_sub(1)) == other,
            Place::With => near(side, at).any(|it| it == other),
        })
    }

    /// The same two words, seen from the other.
    fn turned(self) -> Self {
        let place = match self.1 {
            Place::Before => Place::After,
            Place::After => Place::Before,
            place => place,
        };
        Self(self.2, place, self.0)
    }

    fn context(self) -> String {
        match (self.1, self.2) {
            (Place::Anywhere | Place::Unmoved, _) => "anywhere".to_owned(),
            (Place::Before, "") => "at the end".to_owned(),
            (Place::After, "") => "at the start".to_owned(),
            (Place::Before, other) => format!("before {other}"),
            (Place::After, other) => format!("after {other}"),
            (Place::With, other) => format!("with {other}"),
        }
    }
}

fn text(side: &[Word], at: usize) -> &str {
    side.get(at).map_or("", |it| &it.text)
}

fn near(side: &[Word], at: usize) -> impl Iterator<Item = &str> {
    let window = at.saturating_sub(WINDOW)..side.len().min(at + WINDOW + 1);
    window.filter(move |&it| it != at).map(|it| text(side, it))
}

/// The words of one side, and the contexts that those which moved have only there. A context that
/// both sides have is no evidence: a model may be wrong about it in both alike.
fn features<'a>(side: &'a [Word], other: &[Word]) -> Vec<Feature<'a>> {
    let is_changed = |&at: &usize| match side.len() == other.len() {
        true => side[at].text != other[at].text,
        false => other.iter().all(|it| it.text != side[at].text),
    };
    let unmoved = (0..side.len()).filter(|at| !is_changed(at));
    let mut features =
        Vec::from_iter(unmoved.map(|at| Feature(text(side, at), Place::Unmoved, "")));
    for at in (0..side.len()).filter(is_changed).take(WINDOW) {
        let neighbours = [(Place::Before, at + 1), (Place::After, at.wrapping_sub(1))];
        let contexts = neighbours.into_iter().map(|(place, it)| (place, text(side, it)));
        let contexts = contexts.chain(near(side, at).map(|it| (Place::With, it)));
        let contexts = contexts.map(|(place, it)| Feature(text(side, at), place, it));
        features.push(Feature(text(side, at), Place::Anywhere, ""));
        features.extend(contexts.filter(|it| !it.is_in(other)));
    }
    features
}

impl Outcome {
    /// The sides that may be at fault, or both if the pair holds.
    fn sides(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&side| self.failure.is_none() || self.suspects[side])
    }
}

/// The words to blame and their contexts, each with the worst first.
pub(super) fn blame(outcomes: &[Outcome]) -> (Vec<Culprit>, Vec<Cause>) {
    // For each feature: the broken pairs that have it, and how many pairs hold with it.
    let mut evidence = IndexMap::<Feature<'_>, (Vec<usize>, usize)>::new();
    let (mut open, held): (Vec<_>, Vec<_>) =
        (0..outcomes.len()).partition(|&at| outcomes[at].failure.is_some());
    let features_of = |at: usize| {
        let Outcome { sides, .. } = &outcomes[at];
        let features = outcomes[at].sides().flat_map(|it| features(&sides[it], &sides[1 - it]));
        features.collect::<IndexSet<_>>()
    };
    for &at in &open {
        features_of(at).into_iter().for_each(|it| evidence.entry(it).or_default().0.push(at));
    }
    for feature in held.iter().copied().filter(|_| !open.is_empty()).flat_map(features_of) {
        evidence.entry(feature).and_modify(|it| it.1 += 1);
    }
    let having = |feature: Feature<'_>| {
        outcomes.iter().filter(|it| it.sides.iter().any(|side| feature.is_in(side))).count()
    };

    let (mut words, mut causes) = (IndexMap::<&str, usize>::new(), Vec::new());
    while causes.len() < MOST_CAUSES {
        evidence.retain(|feature, (broken, _)| {
            broken.retain(|at| open.binary_search(at).is_ok());
            broken.len() >= if feature.1 == Place::Anywhere { 1 } else { SUPPORT }
        });
        // The pairs that it would explain, times the share of its pairs that are broken.
        let totals = [open.len(), held.len()];
        let candidates = evidence.iter().filter(|(feature, (broken, held))| {
            feature.1 != Place::Unmoved || stands_out([broken.len(), *held], totals)
        });
        let scores = candidates.map(|(&feature, (broken, held))| {
            (feature, (broken.len() as f64).powi(2) / (broken.len() + held) as f64)
        });
        let best = scores.min_by(|a, b| b.1.total_cmp(&a.1).then(a.0.1.cmp(&b.0.1)));
        let Some((mut feature, _)) = best else { break };
        let mut faulty = Vec::new();
        open.retain(|&at| {
            let mut sides = outcomes[at].sides().map(|side| &outcomes[at].sides[side][..]);
            sides.find(|side| feature.is_in(side)).map(|side| faulty.push(side)).is_none()
        });
        if feature.1 == Place::Anywhere {
            // A context that all those pairs have is as good, and better if fewer pairs hold with it.
            let narrower = evidence.iter().filter(|(it, _)| {
                it.0 == feature.0
                    && it.1 != Place::Unmoved
                    && faulty.iter().all(|side| it.is_in(side))
            });
            // An answer that has the word's meaning suggests a fault beside it.
            let is_read = lost_share(&faulty, feature.0) < LOST;
            let best =
                narrower.min_by_key(|(it, (_, held))| (*held, is_read && **it == feature, it.1));
            feature = best.map_or(feature, |it| *it.0);
        }
        if !feature.2.is_empty() && lost_share(&faulty, feature.2) > lost_share(&faulty, feature.0)
        {
            feature = feature.turned();
        }
        *words.entry(feature.0).or_default() += faulty.len();
        let (word, pairs, broken) = (feature.0.to_owned(), having(feature), faulty.len());
        causes.push(Cause { culprit: Culprit { word, pairs, broken }, context: feature.context() });
    }
    let mut words = Vec::from_iter(words.into_iter().map(|(word, broken)| Culprit {
        word: word.to_owned(),
        pairs: having(Feature(word, Place::Anywhere, "")),
        broken,
    }));
    words.sort_by_key(|it| std::cmp::Reverse(it.broken));
    causes.sort_by_key(|it| std::cmp::Reverse(it.culprit.broken));
    (words, causes)
}

/// Whether most pairs with a word are broken, and over twice the share of those without it, given
/// how many break and hold with it and in all. Otherwise `the` would explain any scattered faults.
fn stands_out([broken, held]: [usize; 2], totals: [usize; 2]) -> bool {
    let others = [totals[0] - broken, totals[1] - held];
    broken > held && broken * (others[0] + others[1]) > 2 * others[0] * (broken + held)
}

/// The share of these sides whose answer lacks the word's meaning. A misreading of `jump` before
/// `twice` breaks the same pairs as one of `twice` after `jump`, and only this tells them apart.
fn lost_share(sides: &[&[Word]], word: &str) -> f64 {
    let known = sides.iter().filter_map(|side| side.iter().find(|it| it.text == word)?.is_lost);
    let known = Vec::from_iter(known);
    let lost = known.iter().filter(|&&it| it).count();
    if known.is_empty() { LOST } else { lost as f64 / known.len() as f64 }
}
