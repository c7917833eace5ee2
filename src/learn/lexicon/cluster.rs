//! Greedy clustering of senses into types, the best attested first.
//!
//! A word stays out of a type if it is common, yet never appears in one of its usual contexts.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::profile::Profile;
use super::slots::Slots;
use super::splitting::split;
use crate::learn::thresholds::lexicon::{
    ACCEPTABLE_RISK, COST_OF_WRONG, LIKELIEST_CLUSTERS, MERGING_PASSES, MOST_CLUSTERS,
};

pub(super) struct Clustering {
    /// The best attested first. Some have one word.
    pub(super) types: Vec<Profile>,
    /// Senses that fit several types, which differ too much to guess.
    pub(super) ambiguous: Vec<Profile>,
}

pub(super) fn cluster(senses: Vec<Profile>) -> Clustering {
    let mut background = Slots::default();
    senses.iter().for_each(|sense| background.absorb(&sense.joint));
    let mut clustering = assign(senses, &background);
    for _ in 0..MERGING_PASSES {
        let Clustering { mut types, ambiguous } = clustering;
        types.extend(ambiguous);
        clustering = assign(types, &background);
    }
    let parts = clustering.types.drain(..).flat_map(|found| {
        split(found.members, &background)
            .into_iter()
            .map(move |members| Profile::of(found.kind, members))
    });
    clustering.types = parts.collect();
    clustering.types.sort_by_key(|found| Reverse(found.uses));
    clustering
}

fn assign(mut candidates: Vec<Profile>, background: &Slots<u64>) -> Clustering {
    candidates.sort_by_key(|candidate| Reverse(candidate.uses));
    let (mut types, mut ambiguous) = (Vec::<Profile>::new(), Vec::new());
    let mut clusters_with: FxHashMap<(usize, u64), Vec<usize>> = FxHashMap::default();
    let mut open = BTreeSet::<usize>::new();
    for candidate in candidates {
        let frames = || candidate.frames.iter().map(|(frame, _)| (candidate.kind, frame));
        let mut nearby: BTreeSet<usize> =
            frames().filter_map(|frame| clusters_with.get(&frame)).flatten().copied().collect();
        nearby.extend(open.iter().filter(|_| candidate.is_copied()));
        let clusters: Vec<usize> = nearby
            .into_iter()
            .take(MOST_CLUSTERS)
            .filter(|&at| types[at].admits(&candidate, background))
            .collect();
        let chosen = match least_cost(&types, &clusters, &candidate) {
            Some((_, risk)) if risk > ACCEPTABLE_RISK && candidate.members.len() == 1 => {
                ambiguous.push(candidate);
                continue;
            }
            Some((at, risk)) if risk <= ACCEPTABLE_RISK => at,
            _ => types.len(),
        };
        for frame in frames() {
            let clusters = clusters_with.entry(frame).or_default();
            if clusters.len() < MOST_CLUSTERS && !clusters.contains(&chosen) {
                clusters.push(chosen);
            }
        }
        match types.get_mut(chosen) {
            Some(found) => found.absorb(candidate),
            None => types.push(candidate),
        }
        open.extend(types[chosen].is_open().then_some(chosen));
    }
    types.sort_by_key(|found| Reverse(found.uses));
    Clustering { types, ambiguous }
}

/// The cluster where the candidate costs least, and the expected share of wrong swaps there.
///
/// The candidate belongs in one of the clusters. If it is put in another, the slots that only that
/// one has give wrong examples, and the slots that it lacks give none.
fn least_cost(types: &[Profile], clusters: &[usize], candidate: &Profile) -> Option<(usize, f64)> {
    crate::interrupt::poll();
    let mut odds: Vec<(usize, f64)> =
        clusters.iter().map(|&at| (at, types[at].log_odds(candidate))).collect();
    odds.sort_by(|a, b| b.1.total_cmp(&a.1));
    odds.truncate(LIKELIEST_CLUSTERS);
    let top = odds.first()?.1;
    odds.iter_mut().for_each(|(_, log_odds)| *log_odds = (*log_odds - top).exp());
    let total: f64 = odds.iter().map(|(_, weight)| weight).sum();
    let expected = |share: &dyn Fn(&Profile) -> f64| {
        odds.iter().map(|&(truth, weight)| share(&types[truth]) * weight / total).sum::<f64>()
    };
    let costs = odds.iter().map(|&(at, _)| {
        let wrong = expected(&|truth| types[at].share_beyond(truth));
        let missing = expected(&|truth| truth.share_beyond(&types[at]));
        (COST_OF_WRONG * wrong + missing, at, wrong)
    });
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at, wrong)| (at, wrong))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::lexicon::bitext::Bitext;
    use crate::learn::lexicon::fixtures::{repeated, with_each};

    /// The types and the ambiguous words, where two kinds of verb share one frame and `dax` has one row.
    fn clusters(row: &str) -> [Vec<String>; 2] {
        let agents = with_each("run sleep", &["@ => @", "he @ => @ + agent", "she @ => @ + agent"]);
        let themes =
            with_each("melt break", &["@ => @", "he @ => @ + theme", "she @ => @ + theme"]);
        let rare = repeated(1, &with_each("dax", &[row]));
        let corpus = Bitext::tiny(&[repeated(12, &agents), repeated(12, &themes), rare].concat());
        let Clustering { types, ambiguous } = cluster(corpus.profiles());
        [types, ambiguous].map(|found| corpus.groups(found.iter().map(|it| &it.members)))
    }

    #[test]
    fn a_rare_word_joins_the_type_whose_slot_it_shows() {
        assert_eq!(clusters("he @ => @ + theme"), [vec!["break dax melt", "run sleep"], vec![]]);
    }

    #[test]
    fn a_word_that_fits_unlike_types_equally_is_left_alone() {
        assert_eq!(clusters("@ => @"), [vec!["break melt", "run sleep"], vec!["dax"]]);
    }
}
