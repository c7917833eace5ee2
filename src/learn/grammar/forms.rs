//! Samples whose targets have a form that the training rows do not vouch for. Held-out rows cannot
//! show these, since they are like the other rows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Model;
use super::pairs::{Pairs, Role};
use super::pattern::{Pattern, Token};
use super::variables::numbered;
use crate::learn::thresholds::grammar::AGREEMENT;

pub(super) struct Forms<'a> {
    pairs: &'a Pairs,
    model: &'a Model<'a>,
    meanings: FxHashSet<Token>,
    /// Whether some row gives a term a second list of arguments.
    is_curried: bool,
    /// The variables that rules take for literals. There are none unless some row has two.
    names: FxHashSet<Token>,
    /// The shapes of the rows that have one of those.
    shapes: FxHashSet<Pattern>,
}

impl<'a> Forms<'a> {
    pub(super) fn of(model: &'a Model<'a>, pairs: &'a Pairs) -> Self {
        let meanings = model.meanings.0.iter().flatten().copied().collect();
        let is_curried = model.derived_rows().any(|row| is_curried(pairs, row));
        let names = names(model, pairs, &meanings);
        let mut forms =
            Self { pairs, model, meanings, is_curried, names, shapes: FxHashSet::default() };
        forms.shapes = model.rows.iter().filter_map(|row| forms.shape(row)).collect();
        forms
    }

    /// What may be wrong with a sample.
    pub(super) fn fault(&self, pair: &Pattern) -> Option<&'static str> {
        // Which name is right depends on the whole row, so only a row of that shape can tell.
        if self.shape(pair).is_some_and(|shape| !self.shapes.contains(&shape)) {
            return Some("put variables in a new shape of row, where they may need other names");
        }
        (!self.is_curried && is_curried(self.pairs, pair))
            .then_some("give a term a second list of arguments, as no row does")
    }

    /// A pair that has a variable, with all words that have a meaning made one, and all meanings.
    fn shape(&self, Pattern { source, target }: &Pattern) -> Option<Pattern> {
        let word = |&it: &Token| self.model.meanings.of(it).map_or(it, |_| Token::MAX);
        let meaning = |&it: &Token| if self.meanings.contains(&it) { Token::MAX } else { it };
        target.iter().any(|it| self.names.contains(it)).then(|| Pattern {
            source: source.iter().map(word).collect(),
            target: target.iter().map(meaning).collect(),
        })
    }
}

/// Where terms start with a bracket, `) (` only starts the next argument.
fn is_curried(pairs: &Pairs, Pattern { target, .. }: &Pattern) -> bool {
    let role = |token: &Token| pairs.roles[*token as usize];
    target.first().map(role) == Some(Role::Plain)
        && target.windows(2).any(|it| role(&it[0]) == Role::Closes && role(&it[1]) == Role::Opens)
}

/// The letters and numbers that are arguments, that no word means, and that are seldom alone in a
/// row, as a constant would be.
fn names(model: &Model<'_>, pairs: &Pairs, meanings: &FxHashSet<Token>) -> FxHashSet<Token> {
    let is_name = |token: &Token| {
        let text = pairs.text(*token);
        (numbered(text).is_some() || text.len() == 1 && text.contains(char::is_alphabetic))
            && !meanings.contains(token)
    };
    let arguments = |row: &Pattern| {
        let ends =
            |it: &&[Token]| matches!(pairs.roles[it[1] as usize], Role::Closes | Role::Separates);
        FxHashSet::from_iter(row.target.windows(2).filter(ends).map(|it| it[0]).filter(is_name))
    };
    let mut counts = FxHashMap::<Token, (usize, usize)>::default();
    for row in &model.rows {
        for name in arguments(row) {
            let (repeated, all) = counts.entry(name).or_default();
            *repeated += usize::from(row.target.iter().filter(|&&it| it == name).nth(1).is_some());
            *all += 1;
        }
    }
    counts.retain(|_, &mut (repeated, all)| repeated as f64 >= AGREEMENT * all as f64);
    let names = FxHashSet::from_iter(counts.into_keys());
    let has_two = |row| arguments(row).intersection(&names).nth(1).is_some();
    if model.derived_rows().any(has_two) { names } else { FxHashSet::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_doubted(rows: &[&str], rules: &[&str], sample: &str) -> bool {
        let pairs = Pairs::tiny(rows);
        Forms::of(&pairs.observed(rules), &pairs).fault(&pairs.pattern(sample)).is_some()
    }

    #[test]
    fn a_second_list_of_arguments_needs_a_row_that_has_one() {
        let rows = ["a on b => A ( B )", "b on a on b => B ( A ) ( B )"];
        let (rules, sample) = (["$0 on $1 => $0 ( $1 )"], "a on b on a => A ( B ) ( A )");
        assert!(is_doubted(&rows[..1], &rules, sample));
        assert!(!is_doubted(&rows, &rules, sample));
    }

    #[test]
    fn a_variable_is_doubted_in_a_new_shape_and_a_constant_is_not() {
        let rule = ["$0 and $1 => $0 ( 1 , 2 ) $1 ( 2 , 1 )"];
        let rows = ["a and b => A ( 1 , 2 ) B ( 2 , 1 )", "and a => A ( 1 , 2 )"];
        let sample = "a b and => A ( 1 , 1 ) B ( 1 )";
        assert!(is_doubted(&rows[..1], &rule, sample));
        assert!(!is_doubted(&rows[..1], &rule, "b and a => B ( 1 , 2 ) A ( 2 , 1 )"));
        assert!(!is_doubted(&rows, &rule, sample));
    }
}
