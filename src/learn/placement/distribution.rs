//! Which values of one type are seen in which contexts, and so which others they suit.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::learn::thresholds::slots::{
    BINDING_VALUES, EXPECTED, KAPPA, LINK, LINKING_VALUES, MOST_CONTEXTS,
};

/// Values and contexts are hashes. Their order is that of the rows, so that sums are the same in every run.
type Counts = IndexMap<u64, usize, FxBuildHasher>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Neighbour,
    Class,
    /// Nothing crosses from one to another.
    Scope,
}

#[derive(Debug, Default)]
pub(super) struct Distribution {
    /// The contexts of each value.
    seen: IndexMap<u64, Counts, FxBuildHasher>,
    /// The uses of each context, and its distinct values.
    contexts: FxHashMap<u64, (usize, usize)>,
    uses: usize,
    /// Whether some value is seen to be what decides the context.
    pub(super) is_decided: bool,
    /// Whether two contexts have values between the same neighbours, so that nothing near them decides.
    pub(super) may_be_decided: bool,
    /// If values keep to their contexts: the pairs of contexts that take the same ones.
    links: Option<FxHashSet<[u64; 2]>>,
}

impl Distribution {
    pub(super) fn observe(&mut self, value: u64, context: u64) {
        let count = self.seen.entry(value).or_default().entry(context).or_default();
        let (uses, values) = self.contexts.entry(context).or_default();
        (*count, *uses, *values, self.uses) =
            (*count + 1, *uses + 1, *values + usize::from(*count == 0), self.uses + 1);
    }

    pub(super) fn conclude(&mut self, kind: Context) {
        let (repeated, excess, room) = self.kappa_terms();
        let keeps_to_contexts = repeated > 0 && excess >= KAPPA * room;
        self.links = match kind {
            Context::Scope => Some(FxHashSet::default()),
            _ if self.contexts.len() < 2 => None,
            Context::Neighbour => {
                (keeps_to_contexts && excess >= BINDING_VALUES).then(|| self.linked(LINKING_VALUES))
            }
            Context::Class => {
                (keeps_to_contexts || self.is_decided || self.may_be_decided && repeated == 0)
                    .then(|| self.linked(1))
            }
        };
    }

    /// The values that are seen more than once; how much more often than by chance two uses of one have
    /// the same context, summed over them; and the most that this could be.
    fn kappa_terms(&self) -> (usize, f64, f64) {
        let mut shares = IndexMap::<u64, f64, FxBuildHasher>::default();
        let (mut repeated, mut agreeing) = (0, 0.0);
        for counts in self.seen.values() {
            let uses: usize = counts.values().sum();
            for (&context, &count) in counts {
                *shares.entry(context).or_default() +=
                    count as f64 / (uses * self.seen.len()) as f64;
            }
            if uses > 1 {
                let pairs: usize = counts.values().map(|count| count * (count - 1)).sum();
                (repeated, agreeing) =
                    (repeated + 1, agreeing + pairs as f64 / (uses * (uses - 1)) as f64);
            }
        }
        let chance = repeated as f64 * shares.values().map(|share| share * share).sum::<f64>();
        (repeated, agreeing - chance, repeated as f64 - chance)
    }

    fn linked(&self, least: usize) -> FxHashSet<[u64; 2]> {
        let mut shared = FxHashMap::<[u64; 2], usize>::default();
        for counts in self.seen.values() {
            let contexts = || counts.keys().copied().take(MOST_CONTEXTS);
            for pair in
                contexts().flat_map(|a| contexts().filter(move |&b| a != b).map(move |b| [a, b]))
            {
                *shared.entry(pair).or_default() += 1;
            }
        }
        let values = |context| self.contexts[&context].1;
        let links = shared.into_iter().filter(|&([a, b], count)| {
            count >= least && LINK.reached(count, values(a).min(values(b)))
        });
        links.map(|it| it.0).collect()
    }

    /// Whether values keep to their contexts.
    pub(super) fn is_bound(&self) -> bool {
        self.links.is_some()
    }

    pub(super) fn knows(&self, value: u64) -> bool {
        self.seen.contains_key(&value)
    }

    pub(super) fn has_seen(&self, value: u64, context: u64) -> bool {
        self.seen.get(&value).is_some_and(|counts| counts.contains_key(&context))
    }

    /// Whether the data leaves it open that the value has a context in which it was not seen.
    pub(super) fn may_have(&self, value: u64, context: u64) -> bool {
        let Some(counts) = self.seen.get(&value) else { return true };
        let own = || counts.iter().take(MOST_CONTEXTS);
        let share = self.contexts.get(&context).map_or(0.0, |it| it.0 as f64 / self.uses as f64);
        let uses: usize = own().map(|it| it.1).sum();
        (uses - 1) as f64 * share < EXPECTED
            && self
                .links
                .as_ref()
                .is_none_or(|links| own().any(|(&own, _)| links.contains(&[own, context])))
    }
}
