//! Which phrases may fill a slot, beyond those that were seen there.
//!
//! A rule's slots take the same phrases wherever it stands, so two rules that are each seen inside
//! the other nest without end, although widening never makes a rule nest in itself.

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::model::{Model, Uses, total};
use super::pairs::Role;
use super::pattern::{Token, variable};
use super::ruleset::{Filler, START, Slot};
use crate::learn::thresholds::grammar::{
    MOST_TEST_ROWS, PHRASE_OVERLAP, SIGNIFICANCE, SLOT_TRIALS, WORD_SLOT_SIGNIFICANCE,
};

/// A slot, the one whose phrases it would take, and whether it would take its words too.
type Proposal = (Slot, Slot, bool);

/// Lets each slot take what a like slot takes, unless the rows refute it, it lets a rule stand
/// within itself that was never seen to, or it puts a term with arguments where a head belongs.
pub(super) fn widen(model: &mut Model<'_>, roles: &[Role]) {
    let heads = heads(model, roles);
    let (test_rows, recursive) = (test_rows(model), recursive_rules(model, &[]));
    let mut refused = FxHashSet::default();
    let mut trials = 0..SLOT_TRIALS;
    for propose in [like_slots, equal_slots] {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for proposal in propose(model) {
                let (slot, other, with_words) = proposal;
                // That a word stands alone does not show that it can take arguments.
                let more = new_fillers(model, (slot, other, with_words && !heads.contains(&slot)));
                if more.is_empty() || refused.contains(&more) {
                    continue;
                }
                if trials.next().is_none() {
                    return;
                }
                let has_terms = slots_with_terms(model, roles, &more);
                if heads.iter().all(|&slot| !has_terms[slot])
                    && recursive_rules(model, &more) == recursive
                    && model.allow_unless_refuted(&more, &test_rows)
                {
                    has_grown = true;
                } else {
                    refused.insert(more);
                }
            }
        }
    }
}

/// What the slot would gain.
fn new_fillers(model: &Model<'_>, (slot, other, with_words): Proposal) -> Vec<(Slot, Filler)> {
    crate::interrupt::poll();
    let rules = &model.rules;
    let is_in_unary = rules.is_in_unary(slot);
    // A word that is a row by itself may be a dictionary's entry, and no phrase.
    let passes = |&filler: &Filler| match filler {
        Filler::Word(_) => with_words && other != START,
        Filler::Rule(_) => !rules.is_unary(filler) || !is_in_unary && other != START,
    };
    let given = model.slots[other].keys().copied().filter(passes);
    let mut more: Vec<_> =
        given.filter(|it| !model.slots[slot].contains_key(it)).map(|it| (slot, it)).collect();
    more.sort_unstable();
    more
}

/// A slot without words takes those of its like, if it has all the phrases that any of them has.
fn equal_slots(model: &Model<'_>) -> Vec<Proposal> {
    let phrase_slots: Vec<_> =
        phrase_slots(model).filter(|it| it.words > 0 && it.slot != START).collect();
    let narrow = model.slots.iter().enumerate().filter(|(_, own)| !has_words(own));
    let propose = |(slot, own): (Slot, &Uses)| {
        let has = |(rule, _): &(Filler, usize)| own.contains_key(rule);
        let like = || phrase_slots.iter().filter(|other| other.phrases.iter().any(has));
        let other = like().max_by_key(|other| other.words)?;
        like().all(|other| other.phrases.iter().all(has)).then_some((slot, other.slot, true))
    };
    narrow.filter_map(propose).collect()
}

/// Proposes that slots take the fillers of those that they overlap, the best supported first.
fn like_slots(model: &Model<'_>) -> Vec<Proposal> {
    let phrase_slots: Vec<_> = phrase_slots(model).collect();
    let mut found = Vec::new();
    for (slot, own) in model.slots.iter().enumerate().filter(|(_, uses)| !uses.is_empty()) {
        let has_words = has_words(own);
        // The other slots are weighed together. Among many, one is sure to make any gap look like chance.
        let (mut pooled, mut had, mut all, mut tries) = (Vec::new(), 0, 0, 0);
        for other in phrase_slots.iter().filter(|other| other.slot != slot) {
            let shared = || other.phrases.iter().filter(|(rule, _)| own.contains_key(rule));
            let (kinds, uses) = (shared().count(), shared().map(|it| it.1).sum::<usize>());
            let covered =
                f64::max(share(kinds, other.phrases.len()), share(uses, other.total - other.words));
            if covered >= PHRASE_OVERLAP {
                found.push((covered, slot, other.slot, false));
            }
            let is_like =
                covered >= PHRASE_OVERLAP || own.keys().all(|it| other.uses.contains_key(it));
            let has_more = kinds < other.phrases.len() || other.words > 0 && !has_words;
            if is_like && has_more && words_agree(own, other.uses) {
                pooled.push(other.slot);
                had += uses + if has_words { other.words } else { 0 };
                all += other.total;
                let tried =
                    own.iter().filter(|it| other.uses.contains_key(it.0)).map(|it| it.1.len());
                tries = tries.max(tried.sum());
            }
        }
        let least = if own.keys().any(|it| matches!(it, Filler::Rule(_))) {
            SIGNIFICANCE
        } else {
            WORD_SLOT_SIGNIFICANCE
        };
        if share(had, all).powf(tries as f64) >= least {
            found.extend(pooled.into_iter().map(|other| (share(had, all), slot, other, true)));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, slot, other, with_words)| (slot, other, with_words)).collect()
}

/// A slot that takes phrases, with its numbers of uses.
struct PhraseSlot<'a> {
    slot: Slot,
    uses: &'a Uses,
    phrases: Vec<(Filler, usize)>,
    words: usize,
    total: usize,
}

impl<'a> PhraseSlot<'a> {
    fn of(slot: Slot, uses: &'a Uses) -> Option<Self> {
        let rules = uses.iter().filter(|it| matches!(it.0, Filler::Rule(_)));
        let phrases: Vec<_> = rules.map(|(&rule, rows)| (rule, rows.len())).collect();
        let total = total(uses);
        let words = total - phrases.iter().map(|it| it.1).sum::<usize>();
        (!phrases.is_empty()).then_some(Self { slot, uses, phrases, words, total })
    }
}

fn phrase_slots<'a>(model: &'a Model<'_>) -> impl Iterator<Item = PhraseSlot<'a>> {
    model.slots.iter().enumerate().filter_map(|(slot, uses)| PhraseSlot::of(slot, uses))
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
fn test_rows(model: &Model<'_>) -> Vec<usize> {
    let users = || model.slots.iter().flatten().filter(|it| matches!(it.0, Filler::Rule(_)));
    let shortest = users().filter_map(|(_, rows)| rows.first());
    let rows: indexmap::IndexSet<usize> =
        shortest.chain(users().filter_map(|(_, rows)| rows.last())).copied().collect();
    rows.into_iter().take(MOST_TEST_ROWS).collect()
}

/// The slots that have had no term with arguments, and that their rule gives arguments to. Where a rule
/// repeats such a head, as a relative clause does in its gap, any other copy may be of a head alone.
fn heads(model: &Model<'_>, roles: &[Role]) -> Vec<Slot> {
    let is = |token: &Token, role| roles.get(*token as usize) == Some(&role);
    let mut uses = Vec::new();
    for (rule, pattern) in (0..).zip(&model.rules.patterns) {
        let target = &pattern.target;
        for (nth, slot) in model.rules.slots(rule).enumerate() {
            // In `(f a (g b))` it is `f` that takes arguments, and not `a`.
            let is_applied = !target.first().is_some_and(|it| is(it, Role::Opens))
                && target.windows(2).any(|it| it[0] == variable(nth) && is(&it[1], Role::Opens));
            let is_copied = target.iter().filter(|&&it| it == variable(nth)).count() > 1;
            uses.push((slot, is_applied, is_copied, model.takes_phrases(rule, nth)));
        }
    }
    let has_terms = slots_with_terms(model, roles, &[]);
    uses.retain(|it| !has_terms[it.0]);
    let has_gaps = uses.iter().any(|it| it.1 && it.2 && it.3);
    uses.into_iter().filter(|it| it.1 || it.2 && has_gaps).map(|it| it.0).collect()
}

/// Whether each slot can hold a bracket, with these fillers allowed too.
fn slots_with_terms(model: &Model<'_>, roles: &[Role], more: &[(Slot, Filler)]) -> Vec<bool> {
    let opens = |token: &Token| roles.get(*token as usize) == Some(&Role::Opens);
    let patterns = model.rules.patterns.iter();
    let mut is_term = Vec::from_iter(patterns.map(|it| it.target.iter().any(opens)));
    let (mut has_terms, mut has_grown) = (vec![false; model.slots.len()], true);
    let phrases = Vec::from_iter(phrases(model, more));
    while std::mem::take(&mut has_grown) {
        for &(slot, owner, rule) in &phrases {
            if is_term[rule as usize] && !has_terms[slot] {
                (has_terms[slot], is_term[owner as usize], has_grown) = (true, true, true);
            }
        }
    }
    has_terms
}

/// Each slot of a rule, that rule, and a rule that may fill the slot.
fn phrases(model: &Model<'_>, more: &[(Slot, Filler)]) -> impl Iterator<Item = (Slot, u32, u32)> {
    let slots = model.slots.iter().enumerate();
    let known = slots.flat_map(|(slot, uses)| uses.keys().map(move |&it| (slot, it)));
    known.chain(more.iter().copied()).filter_map(|(slot, filler)| match filler {
        Filler::Rule(rule) => Some((slot, model.rules.owner(slot)?, rule)),
        Filler::Word(_) => None,
    })
}

/// How many rules can stand within themselves, with these fillers allowed too.
fn recursive_rules(model: &Model<'_>, more: &[(Slot, Filler)]) -> usize {
    let edges = phrases(model, more).map(|(_, owner, rule)| (owner, rule));
    let graph = DiGraph::<(), ()>::from_edges(edges);
    let cycles = tarjan_scc(&graph)
        .into_iter()
        .filter(|it| it.len() > 1 || graph.contains_edge(it[0], it[0]));
    cycles.map(|cycle| cycle.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::fixtures::with_each;
    use crate::learn::grammar::pairs::Pairs;

    const RULES: [&str; 4] =
        ["see $0 => S ( $0 )", "hit $0 => H ( $0 )", "big $0 => G ( $0 )", "red $0 => R ( $0 )"];

    const SEEN: [&str; 2] = ["see big @ => S ( G ( @ ) )", "see red @ => S ( R ( @ ) )"];

    fn widened(more: &[&str], row: &str) -> bool {
        is_widened(&with_each("a b c d", &[&SEEN, more].concat()), row)
    }

    fn is_widened(rows: &[String], row: &str) -> bool {
        let pairs = Pairs::tiny(rows);
        let mut model = pairs.observed(&RULES);
        assert!(!pairs.is_derived(&model, row));
        widen(&mut model, &pairs.roles);
        pairs.is_derived(&model, row)
    }

    #[test]
    fn a_slot_takes_the_phrases_of_one_that_it_overlaps() {
        let row = "hit red a => H ( R ( A ) )";
        assert!(widened(&["hit big @ => H ( G ( @ ) )"], row));
        assert!(!widened(&["hit @ => H ( @ )"], row));
    }

    #[test]
    fn a_slot_of_words_takes_phrases_only_while_it_may_lack_them_by_chance() {
        let row = "hit red a => H ( R ( A ) )";
        let words = with_each("a b c d", &["see @ => S ( @ )"]);
        let with = |hit: &str| {
            let seen = with_each("a b c d", &SEEN);
            is_widened(&[seen, words.clone(), with_each(hit, &["hit @ => H ( @ )"])].concat(), row)
        };
        assert_eq!([with("a"), with("a b")], [true, false]);
    }

    #[test]
    fn a_slot_that_is_given_arguments_takes_no_term_that_has_some() {
        let rows =
            ["see big @ => S ( G ( @ ) )", "see one @ => S ( O @ )", "one @ too => O @ ( T )"];
        let pairs = Pairs::tiny(&with_each("a b c d", &rows));
        let mut model =
            pairs.observed(&[RULES[0], RULES[2], "one $0 => O $0", "$0 too => $0 ( T )"]);
        widen(&mut model, &pairs.roles);
        assert!(pairs.is_derived(&model, "one a too => O A ( T )"));
        assert!(!pairs.is_derived(&model, "big a too => G ( A ) ( T )"));
    }

    #[test]
    fn no_rule_comes_to_nest_in_itself() {
        let more = ["hit big red @ => H ( G ( R ( @ ) ) )"];
        assert!(!widened(&more, "see big big a => S ( G ( G ( A ) ) )"));
    }
}
