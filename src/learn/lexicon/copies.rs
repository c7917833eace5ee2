//! Runs of tokens that are copied from the source to the target, and which of them are names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bitext::{Bitext, Side, Unit};
use super::multiwords::{Multiwords, record};
use crate::data::{Split, fold};
use crate::learn::thresholds::lexicon::{
    FREE_PART_RUNS, LONGEST_MULTIWORD, MADE_OF_COPIES, PARTED_NEIGHBOURS, PRODUCTIVE,
};

/// For each unit of `side`, a unit of `source` that stands for all with the same letters.
fn caseless(side: &Side, source: &Side) -> Vec<Option<Unit>> {
    let by_letters: FxHashMap<_, Unit> =
        source.all_units().map(|unit| (fold(source.text(unit)), unit)).collect();
    side.all_units().map(|unit| by_letters.get(&fold(side.text(unit))).copied()).collect()
}

/// The longest runs that a row has on both sides, as the source and the target spell them.
pub(super) fn copied_multiwords(corpus: &Bitext) -> (Multiwords, Multiwords) {
    let Bitext { source, target, .. } = corpus;
    let (source_key, target_key) = (caseless(source, source), caseless(target, source));
    let is_copy = |word: Unit, symbol: Unit| {
        source_key[word as usize] == target_key[symbol as usize]
            && (target.is_word(symbol) && target.may_be_copy(symbol)
                || matches!(target.text(symbol), "." | "-" | "'" | "’" | "&" | "/" | ":" | "@"))
    };
    // A quoted name has its apostrophe doubled, as in SQL, or after a backslash.
    let is_escape = |symbols: &[Unit]| matches!(symbols, &[mark, next, ..] if matches!(target.text(mark), "'" | "\\") && target.text(next) == "'");
    // How many units of each make the longest copy that they start with, and that ends in a word.
    let common = |words: &[Unit], symbols: &[Unit]| {
        let (mut lengths, mut at) = ((0, 0), 0);
        for (length, &word) in (1..=LONGEST_MULTIWORD + 1).zip(words) {
            at += usize::from(is_escape(&symbols[at..]));
            let Some(&symbol) = symbols.get(at).filter(|&&it| is_copy(word, it)) else { break };
            at += 1;
            if target.is_word(symbol) {
                lengths = (length, at);
            }
        }
        lengths
    };
    let (mut in_source, mut in_target) = (Multiwords::new(), Multiwords::new());
    let mut last_row = vec![usize::MAX; source.size()];
    let mut copied_alone = vec![false; source.size()];
    for (row, (sentence, meaning)) in source.rows().zip(target.rows()).enumerate() {
        for key in sentence.iter().filter_map(|&unit| source_key[unit as usize]) {
            last_row[key as usize] = row;
        }
        let is_shared =
            |unit: Unit| target_key[unit as usize].is_some_and(|key| last_row[key as usize] == row);
        let mut at = 0;
        while at < meaning.len() {
            let rest = &meaning[at..];
            at += 1;
            let Some(key) = target_key[rest[0] as usize]
                .filter(|_| is_shared(rest[0]) && target.is_word(rest[0]))
            else {
                continue;
            };
            if !rest.get(1).is_some_and(|&next| is_shared(next)) && !is_escape(&rest[1..]) {
                copied_alone[key as usize] = true;
                continue;
            }
            let copies = (0..sentence.len()).map(|start| (common(&sentence[start..], rest), start));
            let ((length, in_meaning), start) = copies.max().unwrap_or_default();
            if (2..=LONGEST_MULTIWORD).contains(&length) {
                record(&mut in_source, &sentence[start..start + length], row);
                record(&mut in_target, &rest[..in_meaning], row);
            }
            copied_alone[key as usize] |= length == 1;
            at += in_meaning.saturating_sub(1);
        }
    }
    // Single characters recombine in all names.
    if source.split == Split::Unspaced {
        return (in_source, in_target);
    }
    if !in_source.is_empty() && rearranges_tokens(corpus, &source_key, &target_key) {
        return Default::default();
    }
    for (multiwords, keys) in [(&mut in_source, &source_key), (&mut in_target, &target_key)] {
        drop_productive(multiwords, |unit| {
            keys[unit as usize].is_some_and(|key| copied_alone[key as usize])
        });
    }
    (in_source, in_target)
}

/// `red cube`, `red ball` and `blue cube` are two words each. This acts only when such runs are the rule.
fn drop_productive(multiwords: &mut Multiwords, is_copied_alone: impl Fn(Unit) -> bool) {
    let (mut prefixes, mut suffixes) =
        (FxHashMap::<&[Unit], usize>::default(), FxHashMap::<&[Unit], usize>::default());
    for (prefix, suffix) in
        multiwords.keys().flat_map(|units| (1..units.len()).map(|at| units.split_at(at)))
    {
        *prefixes.entry(prefix).or_default() += 1;
        *suffixes.entry(suffix).or_default() += 1;
    }
    let is_free = |part: &[Unit], runs: usize| {
        runs >= FREE_PART_RUNS || matches!(part, &[unit] if is_copied_alone(unit))
    };
    let mut runs_with = FxHashMap::<Unit, usize>::default();
    multiwords.keys().flatten().for_each(|&unit| *runs_with.entry(unit).or_default() += 1);
    let recombines = |units: &[Unit]| {
        units.iter().all(|&unit| is_copied_alone(unit) || runs_with[&unit] > FREE_PART_RUNS)
            || (1..units.len()).map(|at| units.split_at(at)).any(|(prefix, suffix)| {
                is_free(prefix, prefixes[prefix]) && is_free(suffix, suffixes[suffix])
            })
    };
    let productive: FxHashSet<Vec<Unit>> =
        multiwords.keys().filter(|units| recombines(units)).cloned().collect();
    if PRODUCTIVE.exceeded(productive.len(), multiwords.len()) {
        multiwords.retain(|units, _| !productive.contains(units));
    }
}

/// Whether targets are made of the source's tokens, and often part those that are neighbours there.
/// The task then acts on single tokens, and a run is copied whole by chance.
fn rearranges_tokens(
    corpus: &Bitext,
    source_key: &[Option<Unit>],
    target_key: &[Option<Unit>],
) -> bool {
    let Bitext { source, target, .. } = corpus;
    let (mut symbols, mut copies, mut neighbours, mut parted) = (0, 0, 0, 0);
    for (sentence, meaning) in source.rows().zip(target.rows()) {
        let words = sentence.iter().filter(|&&unit| source.is_word(unit));
        let said = Vec::from_iter(words.map(|&unit| source_key[unit as usize]));
        let values = meaning.iter().filter(|&&unit| target.is_word(unit));
        let meant = Vec::from_iter(
            values.map(|&unit| target_key[unit as usize].filter(|_| target.may_be_copy(unit))),
        );
        let [in_source, in_target] = [&said, &meant].map(FxHashSet::from_iter);
        let together = FxHashSet::from_iter(meant.windows(2));
        symbols += meant.len();
        copies += meant.iter().filter(|key| in_source.contains(key)).count();
        for pair in said.windows(2).filter(|pair| pair.iter().all(|key| in_target.contains(key))) {
            neighbours += 1;
            parted += usize::from(!together.contains(pair));
        }
    }
    MADE_OF_COPIES.reached(copies, symbols) && PARTED_NEIGHBOURS.exceeded(parted, neighbours)
}
