//! Choosing a word that suits its contexts.
//!
//! A word suits a context that it was seen in. For any other it backs off to an exemplar: a word of
//! its class, drawn by how well that word's contexts explain its own. It suits the context if the
//! exemplar was seen there, unless it is itself so common that its absence is no accident. So a noun
//! that is often eaten and never eats stays an object, and a rare one goes where similar words go.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Random;
use super::language::Language;
use super::slots::{Context, Slots};
use super::tree::Tree;

/// The words of a class that others back off to: the commonest, and a spread of the rest.
const COMMON_EXEMPLARS: usize = 64;
const OTHER_EXEMPLARS: usize = 192;
/// Words are tried this often before one is taken that was seen in the narrowest context.
const TRIES: usize = 100;

pub(super) struct Preferences {
    /// The entries of each class, without spellings that the training rows pass over.
    members: Vec<Vec<usize>>,
    /// By word.
    uses: Vec<Uses>,
    /// By class.
    exemplars: Vec<Vec<u32>>,
    /// For each entry, the running sum of its similarity to each exemplar of its class.
    similarity: Vec<Vec<f32>>,
    /// By context and class.
    seen: FxHashMap<(Context, usize), Seen>,
}

#[derive(Clone, Default)]
struct Uses {
    total: f32,
    by_context: FxHashMap<Context, f32>,
}

#[derive(Default)]
struct Seen {
    entries: Vec<usize>,
    total: f32,
    /// The entries that were seen here once. Where most were, the context says little.
    singletons: f32,
}

impl Preferences {
    pub(super) fn learn(language: &Language, slots: &Slots, trees: &[&Tree]) -> Self {
        let mut uses = vec![Uses::default(); slots.word_of.len()];
        let mut counts = FxHashMap::<(Context, usize), u32>::default();
        let mut seen = FxHashMap::<_, Seen>::default();
        for tree in trees {
            slots.each_word(language, tree, |entry, contexts| {
                let uses = &mut uses[slots.word_of[entry] as usize];
                uses.total += 1.0;
                for &context in contexts {
                    *uses.by_context.entry(context).or_default() += 1.0;
                    let here = seen.entry((context, language.entry(entry).class)).or_default();
                    let count = counts.entry((context, entry)).or_default();
                    (*count, here.total) = (*count + 1, here.total + 1.0);
                    if *count == 1 {
                        here.entries.push(entry);
                        here.singletons += 1.0;
                    } else if *count == 2 {
                        here.singletons -= 1.0;
                    }
                }
            });
        }
        let total = |entry: usize| uses[slots.word_of[entry] as usize].total;
        let spelling =
            |entry: usize| Some((language.entry(entry).symbol?, &language.entry(entry).text));
        let used = (0..uses.len()).filter(|&entry| total(entry) > 0.0);
        let spellings: FxHashSet<_> = used.filter_map(spelling).collect();
        let symbols: FxHashSet<_> = spellings.iter().map(|&(symbol, _)| symbol).collect();
        let is_usual = |&entry: &usize| {
            spelling(entry).is_none_or(|it| spellings.contains(&it) || !symbols.contains(&it.0))
        };
        let members: Vec<Vec<usize>> = (language.words.iter())
            .map(|all| all.iter().copied().filter(is_usual).collect())
            .collect();
        let exemplars = |entries: &Vec<usize>| {
            let mut used: Vec<usize> =
                entries.iter().copied().filter(|&it| total(it) > 0.0).collect();
            used.sort_by(|&a, &b| total(b).total_cmp(&total(a)));
            let (common, rest) = used.split_at(used.len().min(COMMON_EXEMPLARS));
            let spread = rest.iter().step_by(rest.len().div_ceil(OTHER_EXEMPLARS).max(1));
            common.iter().chain(spread).map(|&entry| slots.word_of[entry]).collect()
        };
        let exemplars: Vec<Vec<u32>> = members.iter().map(exemplars).collect();
        let similarity = (slots.word_of.par_iter().enumerate())
            .map(|(entry, &word)| similarity(&uses, word, &exemplars[language.entry(entry).class]))
            .collect();
        Self { members, uses, exemplars, similarity, seen }
    }

    /// An entry of a class that has some.
    pub(super) fn choose(
        &self,
        slots: &Slots,
        class: usize,
        contexts: &[Context],
        random: &mut Random,
    ) -> usize {
        let members = &self.members[class];
        let any = |random: &mut Random| members[random.random_range(0..members.len())];
        // A gap in a large class is a kind of word. In a small one it is as likely to be chance.
        if random.random_range(0..members.len()) == 0 {
            return any(random);
        }
        let relevant: SmallVec<[(Context, &Seen); 6]> = (contexts.iter())
            .filter_map(|&context| Some((context, self.seen.get(&(context, class))?)))
            .filter(|(_, seen)| random.random::<f32>() >= (seen.singletons / seen.total).powi(2))
            .collect();
        for _ in 0..TRIES {
            let (entry, mut exemplar) = (any(random), None);
            let own = &self.uses[slots.word_of[entry] as usize];
            let suits = |(context, _): &(Context, &Seen)| {
                own.by_context.contains_key(context) || {
                    let exemplar =
                        *exemplar.get_or_insert_with(|| self.exemplar(class, entry, random));
                    exemplar.by_context.get(context).is_some_and(|count| {
                        random.random::<f32>() < (-own.total * count / exemplar.total).exp()
                    })
                }
            };
            if relevant.iter().all(suits) {
                return entry;
            }
        }
        let narrowest = relevant.iter().map(|(_, seen)| &seen.entries).min_by_key(|all| all.len());
        narrowest.and_then(|entries| entries.choose(random).copied()).unwrap_or_else(|| any(random))
    }

    /// Only for a class of which some word was seen.
    fn exemplar(&self, class: usize, entry: usize, random: &mut Random) -> &Uses {
        let (exemplars, sums) = (&self.exemplars[class], &self.similarity[entry]);
        let nth = match sums.last() {
            Some(total) => {
                let point = random.random::<f32>() * total;
                sums.partition_point(|&sum| sum <= point).min(sums.len() - 1)
            }
            None => random.random_range(0..exemplars.len()),
        };
        &self.uses[exemplars[nth] as usize]
    }
}

/// Running sums of how likely each exemplar is to be used as `word` was. Empty if all are alike.
fn similarity(uses: &[Uses], word: u32, exemplars: &[u32]) -> Vec<f32> {
    /// The count that an exemplar is given in a context that it was not seen in.
    const UNSEEN: f32 = 0.05;
    let own = &uses[word as usize];
    if own.total == 0.0 || exemplars.len() < 2 {
        return Vec::new();
    }
    let log_likelihood = |&exemplar: &u32| {
        let theirs = &uses[exemplar as usize];
        let share = |context| theirs.by_context.get(context).unwrap_or(&UNSEEN) / theirs.total;
        let terms = own.by_context.iter().map(|(context, count)| count * share(context).ln());
        if exemplar == word { f32::NEG_INFINITY } else { terms.sum() }
    };
    let logs: Vec<f32> = exemplars.iter().map(log_likelihood).collect();
    let best = logs.iter().copied().fold(f32::MIN, f32::max);
    let running = |sum: &mut f32, log: &f32| {
        *sum += (log - best).exp();
        Some(*sum)
    };
    logs.iter().scan(0.0, running).collect()
}
