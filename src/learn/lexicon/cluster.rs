//! Greedy clustering of senses into types, the best attested first.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::misfits::divide;
use super::profile::Profile;
use super::slots::Slots;

/// The largest expected share of wrong swaps for which a word is still given a type.
const ACCEPTABLE_RISK: f64 = 0.25;
/// How many missing examples a wrong one is worth.
const COST_OF_WRONG: f64 = 3.0;
const LIKELIEST_HOSTS: usize = 8;
/// Types that are tried for each word. Later ones are smaller, and seldom the best.
const MOST_HOSTS: usize = 64;

pub(super) struct Clustering {
    /// The best attested first. Some have one word.
    pub(super) types: Vec<Profile>,
    /// Senses that fit several types, which differ too much to guess.
    pub(super) doubtful: Vec<Profile>,
}

pub(super) fn cluster(senses: Vec<Profile>) -> Clustering {
    let mut everyone = Slots::default();
    senses.iter().for_each(|sense| everyone.absorb(sense.joint()));
    let mut clustering = place_all(senses, &everyone);
    // Types that were founded apart may agree once each has gathered its evidence.
    for _ in 0..2 {
        let Clustering { mut types, doubtful } = clustering;
        types.extend(doubtful);
        clustering = place_all(types, &everyone);
    }
    let divided = clustering.types.drain(..).flat_map(|found| {
        divide(found.members, &everyone)
            .into_iter()
            .map(move |members| Profile::of(found.kind, members))
    });
    clustering.types = divided.collect();
    clustering.types.sort_by_key(|found| Reverse(found.uses));
    clustering
}

fn place_all(mut guests: Vec<Profile>, everyone: &Slots<u64>) -> Clustering {
    guests.sort_by_key(|guest| Reverse(guest.uses));
    let (mut types, mut doubtful) = (Vec::<Profile>::new(), Vec::new());
    let mut hosts_at: FxHashMap<(usize, u64), Vec<usize>> = FxHashMap::default();
    let mut open = BTreeSet::<usize>::new();
    for guest in guests {
        let anchors = || guest.anchors.keys().map(|&anchor| (guest.kind, anchor));
        let mut nearby: BTreeSet<usize> =
            anchors().filter_map(|anchor| hosts_at.get(&anchor)).flatten().copied().collect();
        nearby.extend(open.iter().filter(|_| guest.is_copied()));
        let hosts: Vec<usize> = nearby
            .into_iter()
            .take(MOST_HOSTS)
            .filter(|&host| types[host].admits(&guest, everyone))
            .collect();
        let home = match safest(&types, &hosts, &guest) {
            Some((_, risk)) if risk > ACCEPTABLE_RISK && guest.members.len() == 1 => {
                doubtful.push(guest);
                continue;
            }
            Some((host, risk)) if risk <= ACCEPTABLE_RISK => host,
            _ => types.len(),
        };
        for anchor in anchors() {
            let hosts = hosts_at.entry(anchor).or_default();
            if hosts.len() < MOST_HOSTS && !hosts.contains(&home) {
                hosts.push(home);
            }
        }
        match types.get_mut(home) {
            Some(host) => host.absorb(guest),
            None => types.push(guest),
        }
        open.extend(types[home].is_open().then_some(home));
    }
    types.sort_by_key(|found| Reverse(found.uses));
    Clustering { types, doubtful }
}

/// The host where the guest costs least, and the expected share of wrong swaps there.
///
/// The guest is of one of the hosts' types. If it is put in another, the slots that only that one
/// has give wrong examples, and the slots that it lacks give none.
fn safest(types: &[Profile], hosts: &[usize], guest: &Profile) -> Option<(usize, f64)> {
    let mut odds: Vec<(usize, f64)> =
        hosts.iter().map(|&host| (host, types[host].log_odds(guest))).collect();
    odds.sort_by(|a, b| b.1.total_cmp(&a.1));
    odds.truncate(LIKELIEST_HOSTS);
    let top = odds.first()?.1;
    odds.iter_mut().for_each(|(_, log_odds)| *log_odds = (*log_odds - top).exp());
    let total: f64 = odds.iter().map(|(_, weight)| weight).sum();
    let expected = |share: &dyn Fn(&Profile) -> f64| {
        odds.iter().map(|&(truth, weight)| share(&types[truth]) * weight / total).sum::<f64>()
    };
    let costs = odds.iter().map(|&(host, _)| {
        let wrong = expected(&|truth| types[host].share_beyond(truth));
        let missing = expected(&|truth| truth.share_beyond(&types[host]));
        (COST_OF_WRONG * wrong + missing, host, wrong)
    });
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, host, wrong)| (host, wrong))
}
