//! An aligned pair as one sequence, in the order of its words.

use std::ops::Range;

use crate::augment::BiSymbol;
use crate::augment::linked::Linked;
use crate::data::TokenKind;
use crate::data::tree::subtree_ends;

/// A run of words and a node of the target. The run is empty, or the node absent, but not both.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Step {
    pub(super) words: Range<usize>,
    pub(super) node: Option<usize>,
}

/// Every word and every node once. A symbol with no word comes before the first word of its
/// arguments, or else after the symbol before it. `is_name` knows the words that are names elsewhere.
pub(super) fn steps(row: &Linked<'_>, is_name: impl Fn(&str) -> bool) -> Vec<Step> {
    let mut run_of: Vec<Option<Range<usize>>> = vec![None; row.nodes.len()];
    let mut is_taken = vec![false; row.words.len()];
    let spells = |word: usize, node| spells(row.words[word].text, row.symbol(node));
    // Of several links, one that the spelling confirms wins, and then the first.
    let mut links = row.links.clone();
    links.sort_by_cached_key(|&(word, node)| !spells(word, node));
    for &(word, node) in &links {
        if !is_taken[word] && run_of[node].is_none() {
            (run_of[node], is_taken[word]) = (Some(word..word + 1), true);
        }
    }
    for (node, run) in run_of.iter_mut().enumerate() {
        let Some(run) = run else { continue };
        let is_leaf = row.nodes[node].arity == 0;
        let belongs =
            |word| row.links.binary_search(&(word, node)).is_ok() || is_leaf && spells(word, node);
        while run.start > 0 && !is_taken[run.start - 1] && belongs(run.start - 1) {
            run.start -= 1;
        }
        let is_free = |word: usize| is_taken.get(word) == Some(&false);
        while is_free(run.end) && belongs(run.end) {
            run.end += 1;
        }
        // `austin texas` is `city(austin, tx)`.
        let is_half_said =
            is_leaf && spells(run.start, node) && name_parts(row.symbol(node)).count() > run.len();
        while is_half_said && is_free(run.end) && is_name(row.words[run.end].text) {
            run.end += 1;
        }
        is_taken[run.clone()].fill(true);
    }

    let ends = subtree_ends(&row.nodes);
    let mut steps = Vec::with_capacity(row.words.len() + row.nodes.len());
    let mut after_last = 0;
    for (node, run) in run_of.iter().enumerate() {
        let first_below = || run_of[node..ends[node]].iter().flatten().map(|run| run.start).min();
        let place = || first_below().unwrap_or(after_last);
        let words = run.clone().unwrap_or_else(|| if node == 0 { 0..0 } else { place()..place() });
        after_last = words.end;
        steps.push(Step { words, node: Some(node) });
    }
    let alone = (0..row.words.len()).filter(|&word| !is_taken[word]);
    steps.extend(alone.map(|word| Step { words: word..word + 1, node: None }));
    steps.sort_by_key(|step| (step.words.start, step.words.end));
    steps
}

/// The words start with a space, unless the source has none before them.
pub(super) fn spell(row: &Linked<'_>, step: &Step) -> BiSymbol {
    let mut words = String::new();
    for at in step.words.clone() {
        let is_glued = at > 0 && row.words[at - 1].end() == row.words[at].start;
        words.extend([if is_glued { "" } else { " " }, row.words[at].text]);
    }
    (words, step.node.map_or("", |node| row.symbol(node)).to_owned())
}

pub(super) fn sentence(bisymbols: &[BiSymbol]) -> String {
    let words: String = bisymbols.iter().map(|(words, _)| words.as_str()).collect();
    words.trim_start().to_owned()
}

/// How often a bi-symbol starts with the word that the one before it ended with.
pub(super) fn repetitions(bisymbols: &[BiSymbol]) -> usize {
    let is_repetition = |pair: &&[BiSymbol]| {
        let last = pair[0].0.split_whitespace().next_back();
        last.is_some() && last == pair[1].0.split_whitespace().next()
    };
    bisymbols.windows(2).filter(is_repetition).count()
}

/// Whether the step is a leaf whose words begin by spelling it, as `boston` does `city(boston)`.
pub(super) fn is_spelled_leaf(row: &Linked<'_>, step: &Step) -> bool {
    let (Some(node), Some(word)) = (step.node, row.words[step.words.clone()].first()) else {
        return false;
    };
    word.kind == TokenKind::Word
        && row.nodes[node].arity == 0
        && spells(word.text, row.symbol(node))
}

fn spells(word: &str, symbol: &str) -> bool {
    let folded = |text| str::chars(text).flat_map(char::to_lowercase);
    name_parts(symbol).any(|part| folded(part).eq(folded(word)))
}

/// The runs of letters and digits in a symbol, or in its arguments if it has any.
fn name_parts(symbol: &str) -> impl Iterator<Item = &str> {
    let name = symbol.split_once('(').map_or(symbol, |(_, arguments)| arguments);
    name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::data::tree::Notation;
    use crate::data::{Split, tokens};

    fn linked<'a>(source: &'a str, target: &'a str, links: &[(usize, usize)]) -> Linked<'a> {
        let nodes = Notation::learn([target].into_iter()).tree(target).unwrap();
        let words: Vec<_> = tokens(source, Split::Words).collect();
        let mut links = links.to_vec();
        links.retain(|&(word, node)| word < words.len() && node < nodes.len());
        links.sort_unstable();
        Linked { row: 0, source, words, target, nodes, links }
    }

    fn shown(row: &Linked<'_>) -> String {
        let steps = steps(row, |word| word == "texas");
        let spelled = steps.iter().map(|step| spell(row, step));
        spelled.map(|(words, symbol)| format!("[{}|{symbol}]", words.trim())).collect()
    }

    #[test]
    fn symbols_take_the_order_of_their_words() {
        assert_eq!(
            shown(&linked("A B C D", "F G H", &[(0, 0), (1, 2), (2, 1)])),
            "[A|F][B|H][C|G][D|]"
        );
        let row = linked(
            "is new york in austin texas?",
            "ask(in(id(new york), c(austin, tx)))",
            &[(2, 2), (4, 3)],
        );
        assert_eq!(
            shown(&row),
            "[|ask][is|][|in][new york|id(new york)][in|][austin texas|c(austin, tx)][?|]"
        );
    }

    fn tree() -> impl Strategy<Value = String> {
        "[a-c]".prop_recursive(4, 12, 3, |inner| {
            ("[f-h]", vec(inner, 1..4))
                .prop_map(|(name, all)| format!("{name}({})", all.join(", ")))
        })
    }

    proptest! {
        #![proptest_config(Config {
            cases: 500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn the_pair_comes_back_from_its_sequence(
            source in "[a-dé]{1,2}([ ,'][a-d]| ?\\?| texas){0,8}",
            target in prop_oneof![tree(), "[A-C]( [A-C]){0,8}"],
            links in vec((0..10_usize, 0..10_usize), 0..8),
        ) {
            let row = linked(&source, &target, &links);
            let steps = steps(&row, |word| word == "texas");
            let spelled: Vec<BiSymbol> = steps.iter().map(|step| spell(&row, step)).collect();
            prop_assert_eq!(sentence(&spelled), source.as_str());
            prop_assert!(spelled.iter().all(|(words, symbol)| !words.is_empty() || !symbol.is_empty()));

            let mut placed = Vec::from_iter(steps.iter().zip(&spelled).filter_map(|(step, (_, symbol))| Some((step.node?, symbol))));
            placed.sort();
            let nodes = placed.iter().map(|&(node, symbol)| (symbol.as_str(), row.nodes[node].arity));
            prop_assert_eq!(Notation::learn([target.as_str()].into_iter()).write(nodes), target.as_str());

            let is_lone = |&&(word, node): &&(usize, usize)| row.links.iter().filter(|it| it.0 == word || it.1 == node).count() == 1;
            for &(word, node) in row.links.iter().filter(is_lone) {
                prop_assert!(steps.iter().any(|step| step.node == Some(node) && step.words.contains(&word)));
            }
        }
    }
}
