//! Subtree substitution (Yang, Zhang and Yang 2022): spans of the same semantic function are exchanged.
//!
//! In a tree, spans have the same function if they are the same argument of the same symbol. A flat
//! target has no such symbols, so the words on each side of the span stand in for them.

use std::ops::ControlFlow;

use indexmap::IndexMap;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::spans::{Edits, Span, SpanTrees};
use super::subs_flat::{flat_spans, has_own_numbers};
use crate::augment::Random;
use crate::augment::generator::{Draw, Generator, MOST_LISTED, Proposal};
use crate::data::{Examples, fingerprint, mix};
use crate::{Error, Result};

/// With flat targets, about this many substitutions are compared with the training rows.
const TRIALS: usize = 300_000;
/// No span takes more of them than this.
const TRIALS_EACH: usize = 16;

pub(crate) struct Subs {
    trees: SpanTrees,
    /// Each span that has a peer, with its function.
    sites: Vec<(Span, usize)>,
    /// The distinct spans of each function.
    peers: Vec<Vec<Span>>,
}

/// A substitution that gave the source of a training row.
struct Vote {
    site: usize,
    peer: usize,
    is_right: bool,
}

impl Subs {
    pub(crate) fn new(trees: SpanTrees, examples: &Examples) -> Result<Self> {
        let is_flat = trees.notation.is_flat();
        if is_flat
            && 2 * trees.rows.iter().filter(|row| has_own_numbers(row)).count() > trees.rows.len()
        {
            return Err(Error::Declined(
                "the targets are not trees, and have numbers that their sources lack, such as variables, which `subs` would not renumber".to_owned(),
            ));
        }
        let (sites, peers) = match is_flat {
            true => group(&trees, flat_spans(&trees)),
            false => group(&trees, trees.subtrees()),
        };
        let mut subs = Self { trees, sites, peers };
        if is_flat {
            subs.drop_refuted(examples)?;
        }
        if subs.sites.is_empty() {
            let cause = "no two linked spans of the rows have the same function, so `subs` has none to exchange";
            return Err(Error::Declined(cause.to_owned()));
        }
        Ok(subs)
    }

    /// Without a tree, a span may be no constituent. Substitutions that give a known source show
    /// whether it is, so spans that they refute are dropped.
    fn drop_refuted(&mut self, examples: &Examples) -> Result<()> {
        let votes = self.votes(examples);
        if 2 * votes.iter().filter(|vote| !vote.is_right).count() > votes.len() {
            return Err(Error::Declined(
                "the targets are not trees, and exchanging their linked spans mostly gives training sources wrong targets".to_owned(),
            ));
        }
        self.drop_outvoted(&votes);
        Ok(())
    }

    fn votes(&self, examples: &Examples) -> Vec<Vote> {
        let sources: FxHashSet<u64> =
            examples.iter().map(|row| fingerprint(row.texts().take(1))).collect();
        let rows: FxHashSet<u64> = examples.iter().map(|row| fingerprint(row.texts())).collect();
        let trials = (TRIALS / self.sites.len().max(1)).clamp(1, TRIALS_EACH);
        let trial = |number: usize| {
            let (site, (old, function)) = (number / trials, &self.sites[number / trials]);
            let peer = (mix(0, number as u64) % self.peers[*function].len() as u64) as usize;
            let texts = self.substitute(old, &self.peers[*function][peer]).texts;
            let hash = |count| fingerprint(texts.iter().take(count).map(String::as_str));
            let own = examples.at(self.trees.rows[old.row].parent).text(0);
            (sources.contains(&hash(1)) && texts[0] != own).then(|| Vote {
                site,
                peer,
                is_right: rows.contains(&hash(2)),
            })
        };
        (0..self.sites.len() * trials).into_par_iter().filter_map(trial).collect()
    }

    fn drop_outvoted(&mut self, votes: &[Vote]) {
        let mut of_site = vec![[0; 2]; self.sites.len()];
        let mut of_peer: Vec<_> = self.peers.iter().map(|all| vec![[0; 2]; all.len()]).collect();
        for &Vote { site, peer, is_right } in votes {
            of_site[site][usize::from(is_right)] += 1;
            of_peer[self.sites[site].1][peer][usize::from(is_right)] += 1;
        }
        let verdicts = |all: Vec<[usize; 2]>| all.into_iter().map(|[wrong, right]| right >= wrong);
        for (peers, mut verdicts) in self.peers.iter_mut().zip(of_peer.into_iter().map(verdicts)) {
            peers.retain(|_| verdicts.next() == Some(true));
        }
        let mut verdicts = verdicts(of_site);
        self.sites.retain(|&(_, at)| verdicts.next() == Some(true) && self.peers[at].len() > 1);
    }

    fn substitute(&self, old: &Span, new: &Span) -> Proposal {
        let symbols = self.trees.rows[new.row].symbols(new.nodes.clone()).collect();
        let words = vec![(old.words.clone(), self.trees.inner_text(new.row, &new.words))];
        self.trees.rewrite(old.row, Edits { words, nodes: vec![(old.nodes.clone(), symbols)] })
    }
}

impl Generator for Subs {
    fn draw(&self, randoms: Vec<Random>) -> Result<Vec<Draw>> {
        let draw = |mut random: Random| {
            let (old, function) = self.sites.choose(&mut random)?;
            Some(self.substitute(old, self.peers[*function].choose(&mut random)?))
        };
        Ok(randoms.into_par_iter().map(|random| draw(random).ok_or("no span")).collect())
    }

    fn each(&self, visit: &mut dyn FnMut(Proposal) -> ControlFlow<()>) -> Option<ControlFlow<()>> {
        let count: f64 = self.sites.iter().map(|&(_, at)| self.peers[at].len() as f64).sum();
        let mut pairs = (self.sites.iter())
            .flat_map(|(old, function)| self.peers[*function].iter().map(move |new| (old, new)));
        (count <= MOST_LISTED)
            .then(|| pairs.try_for_each(|(old, new)| visit(self.substitute(old, new))))
    }

    fn notes(&self) -> Vec<String> {
        let flat = "the targets are not trees, so `subs` exchanges linked spans that stand between the same words";
        Vec::from_iter(self.trees.notation.is_flat().then(|| flat.to_owned()))
    }
}

fn group<F: std::hash::Hash + Eq>(
    trees: &SpanTrees,
    spans: Vec<(Span, F)>,
) -> (Vec<(Span, usize)>, Vec<Vec<Span>>) {
    let mut peers = IndexMap::<F, Vec<Span>>::new();
    let (mut sites, mut seen) = (Vec::new(), FxHashSet::default());
    for (span, function) in spans {
        let entry = peers.entry(function);
        let symbols: Vec<&str> =
            trees.rows[span.row].symbols(span.nodes.clone()).map(|it| it.0).collect();
        let is_new = seen.insert((entry.index(), trees.inner_text(span.row, &span.words), symbols));
        sites.push((span.clone(), entry.index()));
        entry.or_default().extend(is_new.then_some(span));
    }
    sites.retain(|&(_, function)| peers[function].len() > 1);
    (sites, peers.into_values().collect())
}
