//! The witness that a row is the image of a trusted one, and the premises that it rests on.

use std::borrow::Cow;
use std::sync::OnceLock;

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::Rewriter;
use crate::augment::Pipeline;
use crate::data::{Case, Casing, Example, Examples, composed};
use crate::lexicon::{Hom, Lexicon, Readings, Style, Symbol, Words};
use crate::semantics::witness::image::{Edit, Parent, Piece, Spelling};
use crate::semantics::witness::{Accepted, Flaw};

/// Choices that spell one text in several ways could be combined without end.
const TRIES_FOR_A_PIECE: usize = 64;

#[derive(Debug)]
pub(crate) struct Witness {
    /// The trusted row, or its beginning, as [`Witnessing::parent`] takes it.
    pub(crate) parent: usize,
    pub(crate) moves: Vec<(Symbol, Symbol)>,
    pub(crate) edits: Vec<Edit>,
}

#[derive(Debug)]
pub(crate) struct Witnessing<'a> {
    pub(crate) lexicon: &'a Lexicon,
    pub(crate) spelling: Spelling,
    words: Words,
    rewriter: &'a Rewriter,
    styles: IndexSet<Style>,
    /// The trusted rows, and then the beginnings of those that are conversations.
    examples: Examples,
    /// The trusted row that each is, or is from.
    origins: Vec<usize>,
    trusted: &'a Examples,
    parents: Vec<OnceLock<Parent>>,
}

impl<'a> Witnessing<'a> {
    pub(crate) fn new(
        (lexicon, given): (&'a Lexicon, bool),
        (rewriter, pipeline): (&'a Rewriter, &Pipeline),
        (trusted, readings): (&'a Examples, &Readings),
    ) -> Self {
        let mut styles = IndexSet::new();
        (0..trusted.len()).for_each(|row| styles.extend(readings.get(row).styles()));
        let casing = rewriter.reader.casing();
        let forms =
            |symbol| styles.iter().map(|&it| forms(lexicon, symbol, (casing, it))).collect();
        let split = |at| (at != 1 || !pipeline.schema.mirrors()).then(|| rewriter.reader.split(at));
        let spelling = Spelling {
            given,
            splits: (0..trusted.fields().len()).map(split).collect(),
            forms: lexicon.symbols().map(forms).collect(),
            articles: rewriter.agreement.articles().into_iter().collect(),
        };
        let (examples, origins) = trusted.with_prefixes();
        let parents = origins.iter().map(|_| OnceLock::new()).collect();
        let words = Words::of(lexicon);
        Self { lexicon, spelling, words, rewriter, styles, examples, origins, trusted, parents }
    }

    pub(crate) fn parent(&self, at: usize) -> &Parent {
        self.parents[at].get_or_init(|| {
            let example = self.examples.at(at);
            let reading = self.rewriter.find_symbols(self.lexicon, &self.words, example);
            let piece = |text: &str, mention| Piece { text: composed(text).into_owned(), mention };
            let mut mentions = reading.mentions().zip(reading.styles()).peekable();
            let cut = |(position, text): (usize, &str)| {
                let (mut pieces, mut end) = (Vec::new(), 0);
                while let Some(((_, bytes, symbol), style)) =
                    mentions.next_if(|((text, ..), _)| *text == position)
                {
                    let style = self.styles.get_index_of(&style).unwrap_or(self.styles.len());
                    pieces.push(piece(&text[end..bytes.start], None));
                    pieces.push(piece(&text[bytes.clone()], Some((symbol.0, style))));
                    end = bytes.end;
                }
                pieces.push(piece(&text[end..], None));
                pieces.retain(|it| !it.text.is_empty());
                pieces
            };
            let texts = example.texts().enumerate().map(cut).collect();
            let mut symbols = Vec::from_iter(reading.symbols().iter().map(|it| it.0));
            for &word in reading.symbols() {
                let features = self.lexicon.features_of(word).into_iter();
                symbols
                    .extend(features.flat_map(|it| self.lexicon.values(it, word)).map(|it| it.0));
            }
            symbols.sort_unstable();
            symbols.dedup();
            let pinned = reading.pinned().iter().map(|it| it.0).collect();
            Parent { index: self.origins[at], symbols, pinned, texts }
        })
    }

    /// A witness that the checker accepts for a local map of the trusted row `index`.
    pub(crate) fn local(
        &self,
        index: usize,
        moves: &[(Symbol, Symbol)],
        row: Example<'_>,
    ) -> Result<Witness, Flaw> {
        let image = |it| moves.binary_search_by_key(&it, |it| it.0).map_or(it, |at| moves[at].1);
        let check = |edited: (&Parent, &[Edit]), texts: &[&str]| {
            self.spelling.check_local(edited, (self.lexicon, moves), texts)
        };
        let (parent, edits, ()) = self.search(index, image, row, check)?;
        Ok(Witness { parent, moves: moves.to_vec(), edits })
    }

    /// The same for a symmetry of the whole lexicon. Its moves may be many, so the witness has none yet.
    pub(crate) fn symmetry(
        &self,
        index: usize,
        map: &Hom,
        row: Example<'_>,
    ) -> Result<(Accepted, Witness), Flaw> {
        let check = |edited: (&Parent, &[Edit]), texts: &[&str]| {
            self.spelling.check_symmetry(edited, map, texts)
        };
        let (parent, edits, accepted) = self.search(index, |it| map.apply(it), row, check)?;
        Ok((accepted, Witness { parent, moves: Vec::new(), edits }))
    }

    fn search<T>(
        &self,
        index: usize,
        image: impl Fn(Symbol) -> Symbol,
        row: Example<'_>,
        check: impl Fn((&Parent, &[Edit]), &[&str]) -> Result<T, Flaw>,
    ) -> Result<(usize, Vec<Edit>, T), Flaw> {
        let texts = SmallVec::<[Cow<'_, str>; 2]>::from_iter(row.texts().map(composed));
        let texts = SmallVec::<[&str; 2]>::from_iter(texts.iter().map(|it| &**it));
        let mut flaw = "the image is another row";
        for at in self.trusted.rows_of(index, &self.origins) {
            let (parent, mut edits) = (self.parent(at), Vec::new());
            let mut checked = parent
                .texts
                .iter()
                .zip(&texts)
                .enumerate()
                .filter(|it| self.spelling.splits[it.0].is_some());
            if checked.all(|(position, (pieces, text))| {
                self.align((position, pieces), text, &image, &mut edits)
            }) {
                match check((parent, &edits), &texts) {
                    Ok(accepted) => return Ok((at, edits, accepted)),
                    Err(found) => flaw = found,
                }
            }
        }
        Err(flaw)
    }

    /// Adds the edits by which the pieces spell `text`, white space aside, if there are such.
    fn align(
        &self,
        (position, pieces): (usize, &[Piece]),
        text: &str,
        image: impl Fn(Symbol) -> Symbol,
        edits: &mut Vec<Edit>,
    ) -> bool {
        // For each piece so far, what is left of the text before it, and the choice that is tried.
        let mut choices = SmallVec::<[(&str, usize); 32]>::from_iter([(text, 0)]);
        for _ in 0..TRIES_FOR_A_PIECE * (pieces.len() + 1) {
            let Some(&(rest, nth)) = choices.last() else { break };
            let piece = pieces.get(choices.len() - 1);
            if piece.is_none() && rest.trim().is_empty() {
                let new = pieces
                    .iter()
                    .zip(choices)
                    .map(|(piece, it)| (piece, self.choice(piece, &image, it.1)));
                let changed = new
                    .enumerate()
                    .filter_map(|(at, (old, new))| Some((at, new.filter(|it| *it != old.text)?)));
                edits.extend(changed.map(|(at, new)| (position, at, new.into_owned())));
                return true;
            }
            let new = piece.and_then(|it| self.choice(it, &image, nth));
            if let Some(rest) = new.as_ref().and_then(|it| after(rest, it)) {
                choices.push((rest, 0));
                continue;
            }
            choices.truncate(choices.len() - usize::from(new.is_none()));
            choices.last_mut().into_iter().for_each(|it| it.1 += 1);
        }
        false
    }

    /// The nth text that may stand in a piece's place.
    fn choice<'p>(
        &'p self,
        piece: &'p Piece,
        image: impl Fn(Symbol) -> Symbol,
        nth: usize,
    ) -> Option<Cow<'p, str>> {
        let same = std::iter::once(Cow::from(&piece.text));
        let Some((symbol, style)) = piece.mention.map(|it| (Symbol(it.0), it.1)) else {
            let changed = |[old, new]: &[String; 2]| {
                Some([piece.text.strip_suffix(old)?, new].concat().into())
            };
            return same.chain(self.spelling.articles.iter().filter_map(changed)).nth(nth);
        };
        let forms = self.spelling.forms[image(symbol).index()].get(style).into_iter().flatten();
        same.filter(|_| image(symbol) == symbol).chain(forms.map(Cow::from)).nth(nth)
    }
}

/// The symbol's texts in one style, with its own first.
fn forms(
    lexicon: &Lexicon,
    symbol: Symbol,
    (casing, (case, quoting)): (Casing, Style),
) -> Vec<String> {
    let texts = [lexicon.text(symbol)]
        .into_iter()
        .chain(lexicon.sign(symbol).spellings.iter().map(String::as_str));
    let mut forms = IndexSet::new();
    for text in texts {
        forms.insert(casing.write(case, text));
        if case != Case::Listed {
            forms.insert(Casing::Common.write(case, text));
            // `New York`, for `new york`.
            forms.insert(
                Vec::from_iter(text.split(' ').map(|it| casing.write(case, it))).join(" ").into(),
            );
        }
    }
    forms
        .into_iter()
        .filter_map(|it| quoting.write(it))
        .map(|it| composed(&it).into_owned())
        .collect()
}

/// What follows `start` in `text`, white space aside.
fn after<'t>(text: &'t str, start: &str) -> Option<&'t str> {
    let mut letters = start.chars().filter(|c| !c.is_whitespace());
    text.strip_prefix(start)
        .or_else(|| letters.try_fold(text, |rest, c| rest.trim_start().strip_prefix(c)))
}
