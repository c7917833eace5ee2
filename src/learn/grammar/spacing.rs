//! Writing tokens with the spaces that the examples have between them.

use rustc_hash::FxHashMap;

use super::pattern::MAX_LENGTHS;
use crate::data::{Examples, Split, Token, TokenKind, composed, tokens, with_curled_quotes};

/// So many examples show the habits.
const SAMPLE: usize = 2000;

/// A literal token, or text that stands for a word or a phrase.
pub(super) enum Piece<'a> {
    Literal(&'a str),
    /// With the literal that all its phrases start with, and the one that they end with, if any.
    Hole(String, [Option<&'a str>; 2]),
}

/// The habits of one side of the examples.
pub(super) struct Spacing {
    split: Split,
    /// By how much two neighbours more often touch than not. Every word is [`WORD`], and each pair
    /// is also counted with [`ANY`] on either side. A quote is counted both straight and curled.
    votes: FxHashMap<[String; 2], i64>,
}

const WORD: &str = "word";
const ANY: &str = "any";

impl Spacing {
    pub(super) fn of(examples: &Examples, side: usize, split: Split) -> Self {
        let texts: Vec<_> = examples
            .iter()
            .step_by(1 + examples.len() / SAMPLE)
            .map(|it| composed(it.text(side)))
            .collect();
        let mut votes = FxHashMap::<[&str; 2], i64>::default();
        for text in &texts {
            let all: Vec<_> = tokens(text, split).collect();
            if all.len() > [MAX_LENGTHS.0, MAX_LENGTHS.1][side] {
                continue;
            }
            let curled = with_curled_quotes(all.iter().copied().map(class));
            for (neighbours, curled) in all.windows(2).zip(curled.windows(2)) {
                let (left, right) = (neighbours[0], neighbours[1]);
                for [a, b] in [[left, right].map(class), [curled[0], curled[1]]] {
                    for pair in [[a, b], [a, ANY], [ANY, b]] {
                        *votes.entry(pair).or_default() +=
                            if left.end() == right.start { 1 } else { -1 };
                    }
                }
            }
        }
        Self {
            split,
            votes: votes.into_iter().map(|(pair, it)| (pair.map(str::to_owned), it)).collect(),
        }
    }

    /// `spell` gives the text of a literal.
    pub(super) fn join(&self, pieces: &[Piece<'_>], spell: impl Fn(&str) -> String) -> String {
        let mut text = String::new();
        let mut edges: Vec<_> = pieces.iter().map(|piece| self.edges(piece)).collect();
        // A hole's own quotes pair up within it.
        let literals =
            pieces.iter().map(|it| if let Piece::Literal(text) = *it { text } else { WORD });
        let curled = with_curled_quotes(literals.clone());
        for ((edges, straight), curled) in edges.iter_mut().zip(literals).zip(curled) {
            if curled != straight {
                *edges = [curled; 2];
            }
        }
        for (at, piece) in pieces.iter().enumerate() {
            if at > 0
                && (self.would_fuse(&pieces[at - 1], piece)
                    || !self.touch(edges[at - 1][1], edges[at][0]))
            {
                text.push(' ');
            }
            match piece {
                Piece::Literal(literal) => text.push_str(&spell(literal)),
                Piece::Hole(hole, _) => text.push_str(hole),
            }
        }
        text
    }

    /// Whether two literals would be read as other tokens if they touched.
    fn would_fuse(&self, left: &Piece<'_>, right: &Piece<'_>) -> bool {
        let count = |text: &str| tokens(text, self.split).count();
        matches!((left, right), (Piece::Literal(a), Piece::Literal(b))
            if count(&format!("{a}{b}")) != count(a) + count(b))
    }

    /// The class of a piece's first token, and of its last. A phrase opens a quote that it starts
    /// with, and closes one that it ends with.
    fn edges<'a>(&self, piece: &Piece<'a>) -> [&'a str; 2] {
        let [first, last] = match *piece {
            Piece::Literal(text) => [Some(text); 2],
            Piece::Hole(_, edges) => edges,
        };
        let first = first.and_then(|text| tokens(text, self.split).next());
        let last = last.and_then(|text| tokens(text, self.split).last());
        let edges = [first, last].map(|token| token.map_or(WORD, class));
        match piece {
            Piece::Literal(_) => edges,
            Piece::Hole(..) => {
                [0, 1].map(|end| with_curled_quotes([edges[end]; 2].into_iter())[end])
            }
        }
    }

    fn touch(&self, a: &str, b: &str) -> bool {
        let pairs = [[a, b], if b == WORD { [a, ANY] } else { [ANY, b] }];
        // Two words run together unless the script sets each letter apart.
        ([a, b] != [WORD; 2] || self.split == Split::Unspaced)
            && pairs
                .iter()
                .find_map(|pair| self.votes.get(&pair.map(str::to_owned)))
                .is_some_and(|&it| it > 0)
    }
}

fn class(token: Token<'_>) -> &str {
    if token.kind == TokenKind::Word { WORD } else { token.text }
}
