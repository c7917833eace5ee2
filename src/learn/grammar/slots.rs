//! Which phrases may fill a slot, beyond those that were seen there.

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::model::{Model, Uses, total};
use super::ruleset::{Filler, START, Slot};

/// A slot takes all of another's phrases if it has this share of them, or of their uses.
const SUBSTANTIAL: f64 = 1.0 / 3.0;
/// It takes the words too, if what it lacks would be missed by chance at least this often.
const CHANCE: f64 = 0.01;
/// The same for a slot that has had nothing but words.
const BARE_CHANCE: f64 = 0.25;
/// The most rows that are asked to refute one step.
const WITNESSES: usize = 200;
/// The most steps that are tried.
const TRIALS: usize = 400;

/// An heir, a donor, and whether words pass as well as phrases.
type Proposal = (Slot, Slot, bool);

/// Lets each slot take what a like slot takes, unless the rows refute it, or it lets a rule stand
/// within itself that was never seen to.
pub(super) fn inherit(model: &mut Model<'_>) {
    let (witnesses, recursive) = (witnesses(model), recursive_rules(model, &[]));
    let mut refused = FxHashSet::default();
    let mut trials = 0..TRIALS;
    for propose in [like_slots, equal_slots] {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for proposal in propose(model) {
                let more = legacy(model, proposal);
                if more.is_empty() || refused.contains(&more) {
                    continue;
                }
                if trials.next().is_none() {
                    return;
                }
                if recursive_rules(model, &more) == recursive
                    && model.allow_unless_refuted(&more, &witnesses)
                {
                    has_grown = true;
                } else {
                    refused.insert(more);
                }
            }
        }
    }
}

/// What the heir would gain.
fn legacy(model: &Model<'_>, (heir, donor, with_words): Proposal) -> Vec<(Slot, Filler)> {
    let rules = &model.rules;
    let is_in_unary = rules.is_in_unary(heir);
    // A word that is a row by itself may be a dictionary's entry, and no phrase.
    let passes = |&filler: &Filler| match filler {
        Filler::Word(_) => with_words && donor != START,
        Filler::Rule(_) => !rules.is_unary(filler) || !is_in_unary && donor != START,
    };
    let given = model.slots[donor].keys().copied().filter(passes);
    let mut more: Vec<_> =
        given.filter(|it| !model.slots[heir].contains_key(it)).map(|it| (heir, it)).collect();
    more.sort_unstable();
    more
}

/// A slot without words takes those of its like, if it has all the phrases that any of them has.
fn equal_slots(model: &Model<'_>) -> Vec<Proposal> {
    let donors: Vec<_> = donors(model).filter(|it| it.words > 0 && it.slot != START).collect();
    let heirs = model.slots.iter().enumerate().filter(|(_, own)| !has_words(own));
    let propose = |(heir, own): (Slot, &Uses)| {
        let has = |(rule, _): &(Filler, usize)| own.contains_key(rule);
        let like = || donors.iter().filter(|donor| donor.phrases.iter().any(has));
        let donor = like().max_by_key(|donor| donor.words)?;
        like().all(|donor| donor.phrases.iter().all(has)).then_some((heir, donor.slot, true))
    };
    heirs.filter_map(propose).collect()
}

/// The best founded come first.
fn like_slots(model: &Model<'_>) -> Vec<Proposal> {
    let donors: Vec<_> = donors(model).collect();
    let mut found = Vec::new();
    for (heir, own) in model.slots.iter().enumerate().filter(|(_, uses)| !uses.is_empty()) {
        let has_words = has_words(own);
        // The donors are weighed together. Among many, one is sure to make any gap look like chance.
        let (mut pooled, mut had, mut all, mut tries) = (Vec::new(), 0, 0, 0);
        for donor in donors.iter().filter(|donor| donor.slot != heir) {
            let shared = || donor.phrases.iter().filter(|(rule, _)| own.contains_key(rule));
            let (kinds, uses) = (shared().count(), shared().map(|it| it.1).sum::<usize>());
            let covered =
                f64::max(share(kinds, donor.phrases.len()), share(uses, donor.total - donor.words));
            if covered >= SUBSTANTIAL {
                found.push((covered, heir, donor.slot, false));
            }
            let is_like =
                covered >= SUBSTANTIAL || own.keys().all(|it| donor.uses.contains_key(it));
            let has_more = kinds < donor.phrases.len() || donor.words > 0 && !has_words;
            if is_like && has_more && words_agree(own, donor.uses) {
                pooled.push(donor.slot);
                had += uses + if has_words { donor.words } else { 0 };
                all += donor.total;
                let tried =
                    own.iter().filter(|it| donor.uses.contains_key(it.0)).map(|it| it.1.len());
                tries = tries.max(tried.sum());
            }
        }
        let least =
            if own.keys().any(|it| matches!(it, Filler::Rule(_))) { CHANCE } else { BARE_CHANCE };
        if share(had, all).powf(tries as f64) >= least {
            found.extend(pooled.into_iter().map(|donor| (share(had, all), heir, donor, true)));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, heir, donor, with_words)| (heir, donor, with_words)).collect()
}

/// A slot that takes phrases, with its numbers of uses.
struct Donor<'a> {
    slot: Slot,
    uses: &'a Uses,
    phrases: Vec<(Filler, usize)>,
    words: usize,
    total: usize,
}

impl<'a> Donor<'a> {
    fn of(slot: Slot, uses: &'a Uses) -> Option<Self> {
        let rules = uses.iter().filter(|it| matches!(it.0, Filler::Rule(_)));
        let phrases: Vec<_> = rules.map(|(&rule, rows)| (rule, rows.len())).collect();
        let total = total(uses);
        let words = total - phrases.iter().map(|it| it.1).sum::<usize>();
        (!phrases.is_empty()).then_some(Self { slot, uses, phrases, words, total })
    }
}

fn donors<'a>(model: &'a Model<'_>) -> impl Iterator<Item = Donor<'a>> {
    model.slots.iter().enumerate().filter_map(|(slot, uses)| Donor::of(slot, uses))
}

fn has_words(uses: &Uses) -> bool {
    uses.keys().any(|filler| matches!(filler, Filler::Word(_)))
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn words_agree(own: &Uses, given: &Uses) -> bool {
    own.keys().all(|filler| matches!(filler, Filler::Rule(_)) || given.contains_key(filler))
}

/// The shortest row for each rule in each slot, then the longest.
fn witnesses(model: &Model<'_>) -> Vec<usize> {
    let users = || model.slots.iter().flatten().filter(|it| matches!(it.0, Filler::Rule(_)));
    let shortest = users().filter_map(|(_, rows)| rows.first());
    let rows: indexmap::IndexSet<usize> =
        shortest.chain(users().filter_map(|(_, rows)| rows.last())).copied().collect();
    rows.into_iter().take(WITNESSES).collect()
}

/// How many rules can stand within themselves, with these fillers allowed too.
fn recursive_rules(model: &Model<'_>, more: &[(Slot, Filler)]) -> usize {
    let known = model
        .slots
        .iter()
        .enumerate()
        .flat_map(|(slot, uses)| uses.keys().map(move |&it| (slot, it)));
    let edges = (known.chain(more.iter().copied())).filter_map(|(slot, filler)| match filler {
        Filler::Rule(rule) => Some((model.rules.owner(slot)?, rule)),
        Filler::Word(_) => None,
    });
    let graph = DiGraph::<(), ()>::from_edges(edges);
    let circles = tarjan_scc(&graph)
        .into_iter()
        .filter(|it| it.len() > 1 || graph.contains_edge(it[0], it[0]));
    circles.map(|circle| circle.len()).sum()
}
