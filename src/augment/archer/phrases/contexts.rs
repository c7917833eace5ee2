//! Where a rule may stand. This tells a clause, `states border X`, from a noun phrase, `states that
//! border X`, though both mean the same.

use std::sync::OnceLock;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::rule::{Rule, Token};
use super::thresholds::{LIFT, SAFE_LIFT};

/// The token before a slot, or for a first slot the one after it; whether the rule ends with the slot;
/// and whether the rule is a root.
pub(super) type Context = ([Token; 2], bool, bool);

/// After an article, wherever that is. What may stand here may stand where a name does.
pub(super) const AFTER_ARTICLE: Context = ([Token::Edge; 2], false, false);

pub(super) fn context(rule: &Rule, hole: usize) -> Context {
    let [before, after] = rule.around(hole);
    let next = if before == Token::Edge { after } else { Token::Edge };
    ([before, next], after == Token::Edge, rule.is_root)
}

/// A random walk from a context to a rule that was seen there, to another context of that rule, and
/// on to a rule. A rule's *lift* is how much likelier it is to be reached so than from any context.
#[derive(Default)]
pub(super) struct Contexts {
    places: IndexMap<Context, Place, FxBuildHasher>,
    /// For each rule, the place of each use.
    of_rule: Vec<Vec<usize>>,
    /// The uses of rules that the walk may pass through.
    bridges: f32,
}

#[derive(Default)]
struct Place {
    /// The uses here of each rule that the walk may pass through.
    bridges: IndexMap<usize, f32, FxBuildHasher>,
    total: f32,
    /// The other rules that were seen here.
    others: Vec<usize>,
    /// The rules that may stand here.
    lifts: OnceLock<FxHashMap<usize, f32>>,
}

impl Contexts {
    pub(super) fn new(uses: &[(Context, usize)], is_bridge: &[bool]) -> Self {
        let mut contexts = Self { of_rule: vec![Vec::new(); is_bridge.len()], ..Self::default() };
        for &(context, rule) in uses {
            let entry = contexts.places.entry(context);
            contexts.of_rule[rule].push(entry.index());
            let place = entry.or_default();
            if is_bridge[rule] {
                *place.bridges.entry(rule).or_default() += 1.0;
                place.total += 1.0;
                contexts.bridges += 1.0;
            } else {
                place.others.push(rule);
            }
        }
        contexts
    }

    /// The rule's lift, if that lets it stand there.
    pub(super) fn lift(&self, context: Context, rule: usize) -> Option<f32> {
        self.lifts(self.places.get(&context)?).get(&rule).copied()
    }

    /// Whether `other` may stand in at least half of the places where `rule` was seen.
    pub(super) fn covers(&self, other: usize, rule: usize) -> bool {
        let uses = &self.of_rule[rule];
        let shared = uses.iter().filter(|&&at| self.lifts(&self.places[at]).contains_key(&other));
        2 * shared.count() >= uses.len()
    }

    fn lifts<'a>(&self, from: &'a Place) -> &'a FxHashMap<usize, f32> {
        crate::interrupt::poll();
        from.lifts.get_or_init(|| {
            let mut reached = vec![0.0; self.places.len()];
            for (&rule, count) in &from.bridges {
                let step = count / from.total / self.of_rule[rule].len() as f32 * self.bridges;
                self.of_rule[rule]
                    .iter()
                    .for_each(|&at| reached[at] += step / self.places[at].total);
            }
            let mean = |uses: &Vec<usize>| {
                uses.iter().map(|&at| reached[at]).sum::<f32>() / uses.len() as f32
            };
            let lifts = self.of_rule.iter().map(mean).enumerate().filter(|it| it.1 >= LIFT);
            lifts.chain(from.others.iter().map(|&rule| (rule, SAFE_LIFT))).collect()
        })
    }
}
