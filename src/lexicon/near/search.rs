//! Finding the pairs of symbols whose contexts differ in only a few.
//!
//! The *distance* of two symbols is the number of contexts that only one of them has. With all lists
//! in one order, whatever stands before the first context that two symbols share is such a difference.
//! So they are within distance k only if the places of that context add up to at most k, and an index
//! of each list's first k + 1 finds them. This is the prefix filter of similarity joins.

use rustc_hash::FxHashSet;

use super::contexts::{Class, classes};
use super::ranking::Ranking;
use super::{NearOptions, NearSwaps, breaks};
use crate::lexicon::{Fact, Structure, Symbol};

/// A context that ends every list, so that symbols which share no other are found too.
const LAST: usize = usize::MAX;

pub(super) fn search(structure: &Structure, options: &NearOptions) -> NearSwaps {
    let classes = classes(structure);
    let most_facts = classes.iter().map(Class::degree).max().unwrap_or(0);
    // No swap breaks more than both symbols' facts, so a far larger bound needs no counters.
    let most = options.most_broken.min((2 * most_facts).max(u16::MAX.into()));
    let mut search = Search {
        classes: &classes,
        most,
        steps_left: options.budget,
        ranking: Ranking::new(options.most_listed),
        counts: vec![0; most + 1],
        tried: FxHashSet::default(),
        tried_at: vec![0; most + 1],
    };
    let is_complete =
        search.try_neighbours(structure).and_then(|()| search.join_classes()).is_some();
    NearSwaps { listed: search.ranking.into_swaps(), counts: search.counts, is_complete }
}

/// A context at one of the first places of a class's list.
struct Posting<'a> {
    context: usize,
    place: usize,
    class: &'a Class,
}

impl Posting<'_> {
    /// The shared contexts before it.
    fn before(&self) -> &[usize] {
        &self.class.shared[..self.place - self.class.private]
    }
}

/// Its methods give `None` when the budget runs out.
struct Search<'a> {
    classes: &'a [Class],
    /// The most facts that a swap may break.
    most: usize,
    steps_left: u64,
    ranking: Ranking,
    /// The swaps so far, by the number of facts that they break.
    counts: Vec<u64>,
    /// The neighbours that the join will meet again.
    tried: FxHashSet<[Symbol; 2]>,
    /// How many of those at each distance it has yet to take off its counts.
    tried_at: Vec<u64>,
}

impl Search<'_> {
    /// Symbols that are in a fact together. Such a fact gives each a context that the other lacks,
    /// whether or not the swap breaks it, so the distance needs correcting.
    fn try_neighbours(&mut self, structure: &Structure) -> Option<()> {
        let mut class_of = vec![0; structure.size()];
        for (nth, class) in self.classes.iter().enumerate() {
            class.members.iter().for_each(|symbol| class_of[symbol.index()] = nth);
        }
        let mut later: Vec<(Symbol, Fact)> = Vec::new();
        for a in structure.symbols() {
            later.clear();
            for &fact in structure.facts_of(a) {
                later.extend(structure.tuple(fact).iter().filter(|&&b| b > a).map(|&b| (b, fact)));
            }
            self.spend(later.len())?;
            later.sort_unstable();
            later.dedup();
            for common in later.chunk_by(|x, y| x.0 == y.0) {
                let pair = [a, common[0].0];
                let [ours, theirs] = pair.map(|symbol| &self.classes[class_of[symbol.index()]]);
                if ours.degree().abs_diff(theirs.degree()) > self.most {
                    continue;
                }
                let distance = self.distance(ours, theirs, self.most + 2 * common.len())?;
                if distance <= self.most {
                    self.tried.insert(pair);
                    self.tried_at[distance] += 1;
                }
                let broken_in_common = common.iter().filter(|it| breaks(structure, it.1, pair));
                let broken = distance - 2 * common.len() + broken_in_common.count();
                if broken <= self.most {
                    self.counts[broken] += 1;
                }
                if (1..=self.most).contains(&broken) {
                    let kept = ours.degree() + theirs.degree() - common.len() - broken;
                    self.ranking.offer(broken, kept, [pair].into_iter());
                }
            }
        }
        Some(())
    }

    fn join_classes(&mut self) -> Option<()> {
        let (classes, most, mut index) = (self.classes, self.most, Vec::new());
        for class in classes {
            self.record(class, class, 2 * class.private);
            let listed = class.shared.iter().chain([&LAST]).zip(class.private..=most);
            index.extend(listed.map(|(&context, place)| Posting { context, place, class }));
        }
        index.sort_by_key(|posting| (posting.context, posting.place));
        for postings in index.chunk_by(|x, y| x.context == y.context) {
            for (nth, ours) in postings.iter().enumerate() {
                let later = postings[nth + 1..].iter();
                for theirs in later.take_while(|theirs| ours.place + theirs.place <= most) {
                    self.spend(1 + ours.place)?;
                    // A pair is taken only at the first context that it shares.
                    if !ours.before().iter().any(|it| theirs.before().binary_search(it).is_ok()) {
                        let distance = self.distance(ours.class, theirs.class, most)?;
                        self.record(ours.class, theirs.class, distance);
                    }
                }
            }
        }
        Some(())
    }

    /// Counts the swaps between two classes, or within one, and offers them for the list.
    fn record(&mut self, ours: &Class, theirs: &Class, distance: usize) {
        if distance > self.most {
            return;
        }
        let is_one = std::ptr::eq(ours, theirs);
        let [size, other_size] = [ours, theirs].map(|class| class.members.len() as u64);
        let count = if is_one { size * (size - 1) / 2 } else { size * other_size };
        let counted_already = count.min(self.tried_at[distance]);
        self.tried_at[distance] -= counted_already;
        self.counts[distance] += count - counted_already;
        if distance > 0 {
            let pairs = ours.members.iter().enumerate().flat_map(|(nth, &a)| {
                let partners = &theirs.members[if is_one { nth + 1 } else { 0 }..];
                partners.iter().map(move |&b| [a.min(b), a.max(b)])
            });
            let kept = ours.degree() + theirs.degree() - distance;
            self.ranking.offer(distance, kept, pairs.filter(|pair| !self.tried.contains(pair)));
        }
    }

    /// The distance between two symbols of these classes, or else some number above `bound`.
    fn distance(&mut self, ours: &Class, theirs: &Class, bound: usize) -> Option<usize> {
        let (mut differences, mut i, mut j) = (ours.private + theirs.private, 0, 0);
        let (ours, theirs) = (&ours.shared, &theirs.shared);
        while differences <= bound && i < ours.len() && j < theirs.len() {
            let order = ours[i].cmp(&theirs[j]);
            differences += usize::from(order.is_ne());
            (i, j) = (i + usize::from(order.is_le()), j + usize::from(order.is_ge()));
        }
        self.spend(1 + i)?;
        Some(differences + (ours.len() - i) + (theirs.len() - j))
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps as u64)?;
        Some(())
    }
}
