//! Rules: words with slots, beside a piece of a tree with holes.

/// A word, a symbol or a kind of name, by its number.
pub(super) type Id = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Token {
    Word(Id),
    /// Any name of this kind.
    Name(Id),
    /// The phrase that fills this hole.
    Slot(usize),
    /// The rule's start or end, as a neighbour of a slot.
    Edge,
}

/// A node of a tree, before its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// `city(all)` and `city` are two symbols with one operator.
    Symbol {
        symbol: Id,
        operator: Id,
        arity: usize,
    },
    Name(Id),
    Hole,
}

impl Part {
    pub(super) fn operator(self) -> Option<Id> {
        match self {
            Self::Symbol { operator, .. } | Self::Name(operator) => Some(operator),
            Self::Hole => None,
        }
    }

    pub(super) fn arity(self) -> usize {
        if let Self::Symbol { arity, .. } = self { arity } else { 0 }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Rule {
    pub(super) words: Vec<Token>,
    pub(super) tree: Vec<Part>,
    /// Whether it makes a whole row.
    pub(super) is_root: bool,
}

impl Rule {
    /// The top node, its first argument, and so on down.
    pub(super) fn spine(&self) -> &[Part] {
        self.tree.split_inclusive(|part| part.arity() == 0).next().unwrap_or_default()
    }

    pub(super) fn holes(&self) -> usize {
        self.tree.iter().filter(|&&part| part == Part::Hole).count()
    }

    /// Each token with the next, from edge to edge. All slots are alike.
    pub(super) fn bigrams(&self) -> impl Iterator<Item = [Token; 2]> {
        self.words.iter().chain([&Token::Edge]).scan([Token::Edge; 2], |pair, &token| {
            *pair = [pair[1], if let Token::Slot(_) = token { Token::Slot(0) } else { token }];
            Some(*pair)
        })
    }

    /// Whether the phrase starts with this slot, so that another rule has the word before it.
    pub(super) fn starts_with(&self, hole: usize) -> bool {
        !self.is_root && self.words.first() == Some(&Token::Slot(hole))
    }

    pub(super) fn before(&self, hole: usize) -> (Token, bool) {
        (self.around(hole)[0], self.is_root)
    }

    /// What stands before a slot, and after it.
    pub(super) fn around(&self, hole: usize) -> [Token; 2] {
        let at = self.words.iter().position(|&token| token == Token::Slot(hole)).unwrap_or(0);
        [at.wrapping_sub(1), at + 1].map(|at| self.words.get(at).copied().unwrap_or(Token::Edge))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Name {
    pub(super) kind: Id,
    pub(super) words: Vec<Id>,
    pub(super) symbol: Id,
}

/// A rule in use, with the phrases in its holes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Derivation {
    pub(super) rule: usize,
    pub(super) name: Option<usize>,
    /// The article before it.
    pub(super) article: Option<Id>,
    pub(super) children: Vec<Derivation>,
}

impl Derivation {
    /// The rules in use, each before those in its holes.
    pub(super) fn rules(&self) -> Vec<usize> {
        [self.rule].into_iter().chain(self.children.iter().flat_map(Self::rules)).collect()
    }
}
