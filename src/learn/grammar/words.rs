//! Which source words stand for one target token. The others are the literals of rules.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pairs::{Pairs, Role};
use super::pattern::{Pattern, Token, is_variable, variable};
use crate::learn::thresholds::grammar::{AGREEMENT, LEAST_REPLACED, MOST_ASSOCIATIONS, RARE};

/// Each template, with the rows that have it.
pub(super) type Templates = IndexMap<Pattern, Vec<usize>, FxBuildHasher>;

/// The meaning of each token of the vocabulary, if it is a word that has one.
#[derive(Clone)]
pub(super) struct Meanings(pub(super) Vec<Option<Token>>);

impl Meanings {
    pub(super) fn learn(pairs: &Pairs, rows: &[&Pattern]) -> Self {
        let size = pairs.roles.len();
        let with_word = index(size, rows.iter().map(|row| &row.source[..]));
        let with_token = index(size, rows.iter().map(|row| &row.target[..]));
        let mut meanings = Self(vec![None; size]);
        let mut claimed = vec![0; size];
        for (word, token) in associations(pairs, rows, &with_word, &with_token) {
            let own = &with_word[word as usize];
            let is_confounded = || {
                let mut others = rows[own[0]].source.iter().filter(|&&other| other != word);
                others.any(|&other| with_word[other as usize] == *own)
            };
            if meanings.of(word).is_some() || own.len() <= RARE && word != token && is_confounded()
            {
                continue;
            }
            let is_free = |row: &Pattern| row.target.contains(&token) && !meanings.says(row, token);
            let free = own.iter().filter(|&&row| is_free(rows[row])).count();
            if free * 2 > own.len() {
                meanings.0[word as usize] = Some(token);
                claimed[token as usize] += free;
            }
        }
        // A token that often has no word for it belongs to the rules.
        for meaning in &mut meanings.0 {
            meaning.take_if(|&mut token| {
                let rows = with_token[token as usize].len();
                rows > RARE && (claimed[token as usize] as f64) < AGREEMENT * (rows - 1) as f64
            });
        }
        meanings.keep_the_replaceable(rows);
        meanings.fit_rare_words(rows, &with_word, &with_token);
        meanings
    }

    pub(super) fn of(&self, word: Token) -> Option<Token> {
        self.0[word as usize]
    }

    pub(super) fn templates(&self, rows: &[&Pattern]) -> Templates {
        let mut templates = Templates::default();
        for (at, row) in rows.iter().enumerate() {
            templates.entry(self.template(row)).or_default().push(at);
        }
        templates
    }

    /// The templates that rules are learned from, each with its number of rows. A single row that
    /// lacks the meaning of one of its words is most likely wrong.
    pub(super) fn usable(&self, templates: &Templates) -> Vec<(Pattern, usize)> {
        let is_lost = |&word: &Token| !is_variable(word) && self.of(word).is_some();
        (templates.iter())
            .filter(|(it, rows)| {
                it.is_linear() && (rows.len() > 1 || !it.source.iter().any(is_lost))
            })
            .map(|(template, rows)| (template.clone(), rows.len()))
            .collect()
    }

    pub(super) fn forget(&mut self, word: Token) {
        self.0[word as usize] = None;
    }

    /// The row with a variable for each word whose meaning it holds, and for that meaning.
    fn template(&self, row: &Pattern) -> Pattern {
        crate::interrupt::poll();
        let mut template = row.clone();
        let mut meanings = Vec::new();
        for word in &mut template.source {
            let Some(meaning) = self.of(*word) else { continue };
            if let Some(number) = meanings.iter().position(|&earlier| earlier == meaning) {
                *word = variable(number);
            } else if row.target.contains(&meaning) {
                *word = variable(meanings.len());
                meanings.push(meaning);
                template.target.iter_mut().filter(|it| **it == meaning).for_each(|it| *it = *word);
            }
        }
        template
    }

    fn says(&self, row: &Pattern, token: Token) -> bool {
        row.source.iter().any(|&word| self.of(word) == Some(token))
    }

    /// `that` may always come with `ccomp`, but no other word ever takes its place.
    fn keep_the_replaceable(&mut self, rows: &[&Pattern]) {
        let mut tallies = vec![(0, 0); self.0.len()];
        for (template, members) in self.templates(rows).iter().filter(|(_, it)| it.len() > 1) {
            for at in 0..template.source.len() {
                let words = || members.iter().map(|&row| rows[row].source[at]);
                let first = self.of(rows[members[0]].source[at]);
                let varies = words().any(|word| self.of(word) != first);
                for word in words() {
                    tallies[word as usize].0 += usize::from(varies);
                    tallies[word as usize].1 += 1;
                }
            }
        }
        for (meaning, (replaced, shared)) in self.0.iter_mut().zip(tallies) {
            meaning
                .take_if(|_| shared > RARE && (replaced as f64) < LEAST_REPLACED * shared as f64);
        }
    }

    /// Gives a row's rare words the meanings by which it has the commonest template.
    fn fit_rare_words(&mut self, rows: &[&Pattern], words: &[Vec<usize>], tokens: &[Vec<usize>]) {
        let templates = self.templates(rows);
        let mut is_content: Vec<bool> = tokens.iter().map(|rows| rows.len() <= RARE).collect();
        self.0.iter().flatten().for_each(|&token| is_content[token as usize] = true);
        for row in rows {
            let is_open =
                |&word: &Token| self.of(word).is_none() && words[word as usize].len() <= RARE;
            let open = distinct(row.source.iter().copied().filter(is_open));
            if open.is_empty() || open.len() > 3 {
                continue;
            }
            let is_free = |&token: &Token| is_content[token as usize] && !self.says(row, token);
            let free = distinct(row.target.iter().copied().filter(is_free));
            if free.len() != open.len() {
                continue;
            }
            let mut best = (0, Vec::new());
            // With at most three, the rotations and their mirrors are all the orders.
            for turn in 0..2 * free.len() {
                let mut order = free.clone();
                order.rotate_left(turn / 2);
                if turn % 2 == 1 {
                    order.reverse();
                }
                open.iter().zip(&order).for_each(|(&word, &it)| self.0[word as usize] = Some(it));
                let support = templates.get(&self.template(row)).map_or(0, Vec::len);
                if support > best.0 {
                    best = (support, order);
                }
            }
            for (nth, &word) in open.iter().enumerate() {
                self.0[word as usize] = best.1.get(nth).copied();
            }
        }
    }
}

fn distinct(tokens: impl Iterator<Item = Token>) -> Vec<Token> {
    let mut tokens: Vec<Token> = tokens.collect();
    tokens.sort_unstable();
    tokens.dedup();
    tokens
}

/// For each token, the texts that hold it.
fn index<'a>(size: usize, texts: impl Iterator<Item = &'a [Token]>) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); size];
    for (at, text) in texts.enumerate() {
        for &token in text {
            if holders[token as usize].last() != Some(&at) {
                holders[token as usize].push(at);
            }
        }
    }
    holders
}

/// The words with tokens that they predict, by falling Dice coefficient.
fn associations(
    pairs: &Pairs,
    rows: &[&Pattern],
    with_word: &[Vec<usize>],
    with_token: &[Vec<usize>],
) -> Vec<(Token, Token)> {
    crate::interrupt::poll();
    let targets: Vec<Vec<Token>> =
        rows.iter().map(|row| distinct(row.target.iter().copied())).collect();
    let by_strength = |a: &(f64, Token, Token), b: &(f64, Token, Token)| {
        let rest = |&(_, word, token): &(f64, Token, Token)| (word != token, word, token);
        b.0.total_cmp(&a.0).then(rest(a).cmp(&rest(b)))
    };
    let mut found = Vec::new();
    for (word, own) in (0..).zip(with_word) {
        let mut together = FxHashMap::<Token, usize>::default();
        own.iter()
            .flat_map(|&row| &targets[row])
            .for_each(|&it| *together.entry(it).or_default() += 1);
        let is_predicted = |&(token, both): &(Token, usize)| {
            let is_bracket = !matches!(pairs.roles[token as usize], Role::Plain | Role::Separates);
            !is_bracket && both as f64 >= (AGREEMENT * own.len() as f64).floor().max(1.0)
        };
        let dice = |(token, both): (Token, usize)| {
            (both as f64 / (own.len() + with_token[token as usize].len()) as f64, word, token)
        };
        let mut best: Vec<_> = together.into_iter().filter(is_predicted).map(dice).collect();
        best.sort_by(by_strength);
        found.extend(best.into_iter().take(MOST_ASSOCIATIONS));
    }
    found.sort_by(by_strength);
    found.into_iter().map(|(_, word, token)| (word, token)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::fixtures::with_each;

    fn meanings(rows: &[String], words: &str) -> Vec<String> {
        let pairs = Pairs::tiny(rows);
        let meanings = Meanings::learn(&pairs, &pairs.rows());
        let meaning = |word| meanings.of(pairs.token(word)).map_or("-", |it| pairs.text(it));
        words.split(' ').map(|word| meaning(word).to_owned()).collect()
    }

    #[test]
    fn a_word_means_the_token_that_it_predicts_despite_a_wrong_row() {
        let frames = ["@ => @", "@ twice => @ @", "@ thrice => @ @ @", "do @ => @", "@ now => @"];
        let mut rows = with_each("walk run hop", &frames);
        rows.push("walk slowly => RUN".to_owned());
        assert_eq!(meanings(&rows, "walk run twice"), ["WALK", "RUN", "-"]);
    }

    #[test]
    fn a_word_that_nothing_replaces_is_a_literal() {
        let rows = with_each("a b c d", &["@ => @", "that @ => CCOMP @"]);
        assert_eq!(meanings(&rows, "a that"), ["A", "-"]);
    }

    #[test]
    fn two_rare_words_are_told_apart_by_the_commonest_template() {
        let mut rows = with_each("a b c", &["@ => @", "@ after a => A @", "@ after b => B @"]);
        rows.push("x after y => Y X".to_owned());
        assert_eq!(meanings(&rows, "x y"), ["X", "Y"]);
    }
}
