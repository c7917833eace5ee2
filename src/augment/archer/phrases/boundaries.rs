//! The words on each side of a slot, and the article between them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cut::{Treebank, shares};
use super::grammar::{Join, Phrase};
use super::rule::{Id, Token};
use super::thresholds::{FEW, MOST_EXPECTED, NOTABLE_SHARE};

/// The token before a slot, and whether its rule is a root. `which` may ask, or start a relative clause.
type Before = (Token, bool);

/// What articles are counted by, in the order of back-off.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Name(usize),
    /// The token before the slot, and the first of the phrase.
    Pair(Before, Token),
    /// The first token, and whether the slot allows an article.
    First(Token, bool),
    Before(Before),
    Any,
}

#[derive(Default)]
pub(super) struct Boundaries {
    /// How often each article was seen, or none.
    articles: FxHashMap<Key, FxHashMap<Option<Id>, f32>>,
    /// The tokens that an article may follow.
    open: FxHashSet<Before>,
    /// A phrase's last token, and the one after its slot.
    endings: FxHashSet<[Token; 2]>,
    /// How often a token came before a noun, with any modifiers between. Either may be absent, for any.
    nouns: FxHashMap<(Option<Before>, Option<Id>), f32>,
}

impl Boundaries {
    /// `takes_names` says if a join's slot takes noun phrases. Names need no article, but other phrases do.
    pub(super) fn new(
        bank: &Treebank,
        joins: &[Join],
        takes_names: impl Fn(&Join) -> bool,
    ) -> Self {
        let before = |join: &Join| bank.rules[join.rule].before(join.hole);
        let after = |join: &Join| bank.rules[join.rule].around(join.hole)[1];
        let endings = joins.iter().map(|join| [join.child.last, after(join)]).collect();
        let joins = joins.iter().filter(|join| !bank.rules[join.rule].starts_with(join.hole));
        let open =
            shares(joins.clone().map(|it| (before(it), it.article.is_some() || takes_names(it))));
        let open = open.into_iter().filter(|it| it.1 >= NOTABLE_SHARE).map(|it| it.0).collect();
        let mut boundaries = Self { endings, open, ..Self::default() };
        for join in joins {
            let (before, first) = (before(join), join.child.first);
            if let Some(noun) = noun(bank, &join.child) {
                for key in
                    [None, Some(before)].into_iter().flat_map(|it| [(it, None), (it, Some(noun))])
                {
                    *boundaries.nouns.entry(key).or_default() += 1.0;
                }
            }
            let is_open = boundaries.open.contains(&before);
            let keys = [
                Key::Pair(before, first),
                Key::First(first, is_open),
                Key::Before(before),
                Key::Any,
            ];
            for key in keys.into_iter().chain(join.name.map(Key::Name)) {
                *boundaries.articles.entry(key).or_default().entry(join.article).or_default() +=
                    1.0;
            }
        }
        boundaries
    }

    fn count(&self, key: Key) -> f32 {
        self.articles.get(&key).map_or(0.0, |it| it.values().sum())
    }

    pub(super) fn may_end(&self, last: Token, after: Token) -> bool {
        after == Token::Edge || self.endings.contains(&[last, after])
    }

    /// How often two tokens should have met by chance, if they never did: often, for `many state`.
    /// It is infinite if the phrase never starts so in such a slot, as in `which largest state`.
    pub(super) fn expected_if_unseen(&self, before: Before, first: Token) -> Option<f32> {
        if self.articles.contains_key(&Key::Pair(before, first)) {
            return None;
        }
        let count = |key| self.count(key);
        let is_open = self.open.contains(&before);
        let [here, elsewhere] = [is_open, !is_open].map(|it| count(Key::First(first, it)));
        let expected = count(Key::Before(before)) * (here + elsewhere) / count(Key::Any);
        Some(if here > NOTABLE_SHARE * elsewhere { expected } else { f32::INFINITY })
    }

    /// Whether a noun is far rarer after a token than chance would make it, as in `is the largest cities`.
    pub(super) fn disagrees(&self, bank: &Treebank, before: Before, child: &Phrase) -> bool {
        let count = |before, noun| self.nouns.get(&(before, noun)).unwrap_or(&0.0);
        noun(bank, child).is_some_and(|noun| {
            let (before, noun) = (Some(before), Some(noun));
            let expected = count(before, None) * count(None, noun) / count(None, None);
            expected > MOST_EXPECTED * (1.0 + count(before, noun))
        })
    }

    /// The likeliest article between two tokens.
    pub(super) fn article(&self, before: Before, first: Token, name: Option<usize>) -> Option<Id> {
        let pair = Some(Key::Pair(before, first)).filter(|&key| self.count(key) >= FEW as f32);
        let keys = name.map(Key::Name).into_iter().chain(pair).chain([Key::First(first, true)]);
        let seen =
            keys.filter(|_| self.open.contains(&before)).find_map(|key| self.articles.get(&key))?;
        *seen.iter().max_by(|a, b| a.1.total_cmp(b.1).then(a.0.cmp(b.0)))?.0
    }
}

/// The first word after a phrase's modifiers.
fn noun(bank: &Treebank, phrase: &Phrase) -> Option<Id> {
    if let Token::Word(word) = bank.rules[phrase.core?].words.first()? { Some(*word) } else { None }
}
