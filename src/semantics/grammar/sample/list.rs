//! Any derivation, from a series of choices.

use super::language::Language;
use super::tree::{Label, Tree};

/// `pick` is given the number of options at each choice.
pub(super) fn tree(
    language: &Language,
    max_depth: Option<usize>,
    pick: &mut impl FnMut(usize) -> usize,
) -> Result<Tree, &'static str> {
    let mut tree = Tree::default();
    let mut pending = vec![(None, language.grammar.start, max_depth.unwrap_or(usize::MAX), None)];
    while let Some((place, category, room, required)) = pending.pop() {
        if !language.is_phrase(category) {
            let entries = match required {
                Some(word) => &language.words_by_symbol[&(category, word)],
                None => &language.words[category],
            };
            tree.add(language, place, Label::Word(entries[pick(entries.len())]))?;
            continue;
        }
        let rules = language.rules[category].iter();
        let mut fitting = rules.filter(|&&rule| language.least_rule_depth[rule] <= room);
        let &rule = fitting.nth(pick(fitting.clone().count())).ok_or("too deep")?;
        let node = tree.add(language, place, Label::Rule(rule))?;
        let room = room - usize::from(language.grammar.rules[rule].nests());
        let solution = language.solutions[rule].get(pick(language.solutions[rule].len()));
        for (hole, &category) in language.holes[rule].iter().enumerate().rev() {
            pending.push((Some((node, hole)), category, room, solution.and_then(|it| it[hole])));
        }
    }
    Ok(tree)
}
