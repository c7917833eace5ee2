//! Joining tokens into text, with the spaces that the examples have between such tokens.

use rustc_hash::FxHashMap;

use super::{Split, Token, TokenKind, tokens};

/// Spacing is learned from about this many texts.
const SAMPLE: usize = 2000;
/// A text's own spacing is changed only if the other spacing is this many times as common.
const ODDS: usize = 9;
/// Each straight quote, with what stands for it when it opens and when it closes.
const QUOTES: [(char, [char; 2]); 3] = [('\'', ['‘', '’']), ('"', ['“', '”']), ('`', ['‹', '›'])];

/// How one field spaces its tokens.
pub(crate) struct Detokeniser {
    split: Split,
    gaps: FxHashMap<[Class; 2], Gaps>,
}

/// A part of a template.
pub(crate) enum Piece<'a> {
    /// Tokens, and how the template writes them.
    Literal(&'a str, String),
    /// Text that stands for a word or a phrase, with the tokens that all its phrases start with and
    /// those that they end with, if there are any.
    Hole(String, [Option<&'a str>; 2]),
}

/// What spacing depends on. Words are of two classes, since some scripts have no spaces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    AsciiWord,
    OtherWord,
    /// Quotes that pair up are curled, since an opening one is spaced unlike a closing one.
    Sign(char),
}

/// The classes whose counts are added up, where one of a pair is not known exactly.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Any,
    Word,
    /// A straight quote also stands for those that pair up.
    Sign(char),
}

/// How often two neighbours touch, and how often they do not.
#[derive(Clone, Copy, Default)]
struct Gaps {
    touching: usize,
    spaced: usize,
}

impl Detokeniser {
    pub(crate) fn learn(texts: &[&str], split: Split) -> Self {
        let mut gaps = FxHashMap::<_, Gaps>::default();
        for text in texts.iter().step_by(texts.len().div_ceil(SAMPLE).max(1)) {
            for pair in with_classes(text, split).windows(2) {
                let ((left, first), (right, second)) = (pair[0], pair[1]);
                let Gaps { touching, spaced } = gaps.entry([first, second]).or_default();
                *(if left.end() < right.start { spaced } else { touching }) += 1;
            }
        }
        Self { split, gaps }
    }

    /// The same tokens, with one space or none between them. Where the examples do not tell which,
    /// the text does.
    pub(crate) fn respace(&self, text: &str) -> String {
        let (mut out, mut has_joined) = (String::with_capacity(text.len()), false);
        let mut previous = None;
        for (token, class) in with_classes(text, self.split) {
            if let Some((left, left_class)) = previous.replace((token, class)) {
                let was_spaced = left.end() < token.start;
                let usual = self.gaps.get(&[left_class, class]).and_then(Gaps::is_clearly_spaced);
                match usual.unwrap_or(was_spaced) {
                    true => out.push(' '),
                    false => has_joined |= was_spaced,
                }
            }
            out.push_str(token.text);
        }
        // `3 . 5` must not become `3.5`.
        match has_joined && tokens(&out, self.split).count() != tokens(text, self.split).count() {
            true => text.split_whitespace().collect::<Vec<_>>().join(" "),
            false => out,
        }
    }

    /// A template, with a space wherever the examples mostly have one.
    pub(crate) fn join(&self, pieces: &[Piece<'_>]) -> String {
        let mut edges: Vec<_> = pieces.iter().map(|piece| self.edges(piece)).collect();
        // A hole's own quotes pair up within it.
        let literals = pieces.iter().zip(&mut edges).filter_map(|(piece, edges)| match piece {
            Piece::Literal(text, _) => Some((text.parse().ok()?, edges)),
            Piece::Hole(..) => None,
        });
        let (mut signs, literals): (Vec<Class>, Vec<_>) =
            literals.map(|(letter, edges)| (Class::Sign(letter), edges)).unzip();
        curl_quotes(&mut signs);
        for (sign, edges) in signs.into_iter().zip(literals) {
            if edges[0] != Context::Word {
                *edges = [sign.into(); 2];
            }
        }
        let mut text = String::new();
        for (at, piece) in pieces.iter().enumerate() {
            if let Some(before) = at.checked_sub(1) {
                let fuses = matches!((&pieces[before], piece),
                    (Piece::Literal(a, _), Piece::Literal(b, _)) if would_fuse(a, b, self.split));
                if fuses || !self.touch(edges[before][1], edges[at][0]) {
                    text.push(' ');
                }
            }
            let (Piece::Literal(_, written) | Piece::Hole(written, _)) = piece;
            text.push_str(written);
        }
        text
    }

    /// Whether a sign mostly has a space before it, and whether after it. `None` if it was not seen.
    pub(crate) fn spaces_around(&self, sign: char) -> Option<[bool; 2]> {
        let sign = Context::Sign(sign);
        let sides = [self.count(Context::Any, sign), self.count(sign, Context::Any)];
        let is_spaced = |side: Option<Gaps>| side.is_some_and(|it| it.spaced > it.touching);
        sides.iter().any(Option::is_some).then(|| sides.map(is_spaced))
    }

    /// A piece's first token and its last. A phrase opens a quote that it starts with, and closes one
    /// that it ends with.
    fn edges(&self, piece: &Piece<'_>) -> [Context; 2] {
        let [first, last] = match *piece {
            Piece::Literal(text, _) => [Some(text); 2],
            Piece::Hole(_, edges) => edges,
        };
        let first = first.and_then(|text| tokens(text, self.split).next());
        let last = last.and_then(|text| tokens(text, self.split).last());
        [(0, first), (1, last)].map(|(end, token)| {
            let mut pair = [token.map_or(Class::AsciiWord, Class::of); 2];
            if matches!(piece, Piece::Hole(..)) {
                curl_quotes(&mut pair);
            }
            pair[end].into()
        })
    }

    fn touch(&self, left: Context, right: Context) -> bool {
        // Two words run together unless the script sets each letter apart.
        if [left, right] == [Context::Word; 2] && self.split != Split::Unspaced {
            return false;
        }
        let back_off = || match right {
            Context::Word => self.count(left, Context::Any),
            _ => self.count(Context::Any, right),
        };
        self.count(left, right).or_else(back_off).is_some_and(|it| it.touching > it.spaced)
    }

    fn count(&self, left: Context, right: Context) -> Option<Gaps> {
        let pairs = self.gaps.iter().filter(|([a, b], _)| left.holds(*a) && right.holds(*b));
        pairs
            .map(|(_, &gaps)| gaps)
            .reduce(|a, b| Gaps { touching: a.touching + b.touching, spaced: a.spaced + b.spaced })
    }
}

/// Whether two texts would be read as other tokens if they touched.
pub(crate) fn would_fuse(left: &str, right: &str, split: Split) -> bool {
    let count = |text: &str| tokens(text, split).count();
    count(&[left, right].concat()) != count(left) + count(right)
}

impl Gaps {
    fn is_clearly_spaced(&self) -> Option<bool> {
        let Self { touching, spaced } = *self;
        (touching >= ODDS * spaced || spaced >= ODDS * touching).then_some(spaced > touching)
    }
}

impl Class {
    fn of(token: Token<'_>) -> Self {
        match token.kind {
            TokenKind::Punctuation => Self::Sign(token.text.chars().next().unwrap_or_default()),
            TokenKind::Word if token.text.is_ascii() => Self::AsciiWord,
            TokenKind::Word => Self::OtherWord,
        }
    }
}

impl From<Class> for Context {
    fn from(class: Class) -> Self {
        if let Class::Sign(sign) = class { Self::Sign(sign) } else { Self::Word }
    }
}

impl Context {
    fn holds(self, class: Class) -> bool {
        match (self, class) {
            (Self::Sign(sign), Class::Sign(seen)) => {
                sign == seen || QUOTES.iter().any(|it| it.0 == sign && it.1.contains(&seen))
            }
            _ => self == Self::Any || self == class.into(),
        }
    }
}

fn with_classes(text: &str, split: Split) -> Vec<(Token<'_>, Class)> {
    let all = Vec::from_iter(tokens(text, split));
    let mut classes = Vec::from_iter(all.iter().copied().map(Class::of));
    curl_quotes(&mut classes);
    all.into_iter().zip(classes).collect()
}

/// Curls the straight quotes of one text, if they pair up.
fn curl_quotes(classes: &mut [Class]) {
    for (straight, curled) in QUOTES {
        let straight = Class::Sign(straight);
        if classes.iter().filter(|&&class| class == straight).count() % 2 == 0 {
            let quotes = classes.iter_mut().filter(|class| **class == straight);
            quotes.zip(curled.iter().cycle()).for_each(|(quote, &it)| *quote = Class::Sign(it));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `_` is a hole, and `'_'` one whose phrases are all quoted.
    fn joined(examples: &[&str], template: &str) -> String {
        let piece = |text| match text {
            "_" => Piece::Hole("_".to_owned(), [None; 2]),
            "'_'" => Piece::Hole("_".to_owned(), [Some("'"); 2]),
            _ => Piece::Literal(text, text.to_owned()),
        };
        let pieces = Vec::from_iter(template.split(' ').map(piece));
        Detokeniser::learn(examples, Split::Words).join(&pieces)
    }

    #[test]
    fn a_text_keeps_its_spaces_where_the_examples_do_not_tell() {
        let detokeniser = Detokeniser::learn(&["f(a, b)", "a - b", "a-b", "v.x"], Split::Words);
        assert_eq!(detokeniser.respace("g ( c ,d )"), "g(c, d)");
        assert_eq!(detokeniser.respace("a -b ? c"), "a -b ? c");
        assert_eq!(detokeniser.respace("3 .  5"), "3 . 5");
    }

    #[test]
    fn a_template_backs_off_to_one_neighbour() {
        assert_eq!(joined(&["f(a, b)"], "g ( h ( _ ) , _ ) x"), "g(h(_), _) x");
        assert_eq!(joined(&["f ( a , b )"], "g ( h ( _ ) , _ )"), "g ( h ( _ ) , _ )");
    }

    #[test]
    fn an_opening_quote_is_spaced_unlike_a_closing_one() {
        assert_eq!(joined(&["if 'a' get b"], "if ' _ ' get _"), "if '_' get _");
        assert_eq!(joined(&["if 'a' get b"], "if '_' get _"), "if _ get _");
    }

    #[test]
    fn a_sign_has_its_usual_spaces() {
        let detokeniser = Detokeniser::learn(&["f(a, b, c ,d)"], Split::Words);
        assert_eq!([',', ';'].map(|it| detokeniser.spaces_around(it)), [Some([false, true]), None]);
    }

    #[test]
    fn words_fuse_only_in_scripts_with_spaces() {
        assert!(would_fuse("new", "york", Split::Unspaced));
        assert!(!would_fuse("纽", "约", Split::Unspaced) && !would_fuse("f", "(", Split::Words));
    }
}
