//! Agreement: the articles, suffixes and pronouns whose form depends on a word. Where a row has such
//! a token, only words that take the same form are exchanged.
//!
//! Start at `Agreement::learn` and `Agreement::apply`. `sentences` reads the frames, `contexts` lists
//! the slots around each word, and `slots` counts the tokens in those. `alternations` finds the tokens
//! that are forms of one thing, `classes` the words that take each form, and `pronouns` the short
//! tokens that may agree although no alternation shows it. `inflection` covers a word's own forms,
//! `ranges` numbers, and `sandhi` the forms before a vowel.
//!
//! Only sandhi is ever repaired. Any other disagreement refuses the swap.

mod alternations;
mod classes;
mod contexts;
mod inflection;
mod pronouns;
mod ranges;
mod sandhi;
mod sentences;
mod slots;

use smallvec::SmallVec;

use super::frames::{Frame, Frames};
use crate::data::kinds::Refusal;
use crate::data::{Edit, Example, Shifts, Split, Unit, Units, edited, edits_in, tokens};
use crate::lexicon::{Lexicon, Reading, Symbol, Words};
use classes::Classes;
use inflection::Inflection;
use ranges::Ranges;
use sandhi::Sandhi;
use sentences::{Sample, Sentence};

const DISAGREES: Refusal = "a word that may need another form of its neighbours";
const OUT_OF_RANGE: Refusal = "a greater number than its neighbour is seen with";
const MERGES: Refusal = "a word that would make a longer one with its neighbour";
/// The rows in which the neighbours of a paradigm's forms are looked at.
const ROWS_WITH_PARADIGMS: usize = 2000;

#[derive(Debug, Default)]
pub(crate) struct Agreement {
    texts: Vec<TextAgreement>,
}

/// What is known of the sentences at one position.
#[derive(Debug)]
struct TextAgreement {
    position: usize,
    split: Split,
    sandhi: Sandhi,
    classes: Classes,
    inflection: Inflection,
    ranges: Ranges,
}

impl Agreement {
    pub(crate) fn learn<'a>(frames: &'a Frames<'a>) -> Self {
        let Frames { examples, lexicon, .. } = frames;
        if lexicon.settings().as_written {
            return Self::default();
        }
        let learn = |(position, field): (usize, &String)| {
            let split = lexicon.split_of(field).unwrap_or_else(|| examples.split_of(field));
            let is_prose = !examples.has_formulas(position)
                && (position == 0 || !lexicon.settings().annotated);
            (is_prose
                && matches!(split, Split::Words | Split::Unspaced)
                && lexicon.syntax_of(field).is_none())
            .then(|| {
                let sample = Sample::of(frames, (position, split));
                let (sandhi, inflection) =
                    rayon::join(|| observe_neighbours(&sample), || Inflection::learn(&sample));
                TextAgreement {
                    position,
                    split,
                    classes: Classes::learn(&sample, &sandhi),
                    sandhi,
                    inflection,
                    ranges: Ranges::learn(&sample),
                }
            })
        };
        Self { texts: examples.fields().iter().enumerate().filter_map(learn).collect() }
    }

    /// Whether each word that moves suits its new place. With `may_repair`, the `edits` of these
    /// moves gain those that a word needs before it.
    pub(crate) fn apply<'a>(
        &'a self,
        (lexicon, words): (&Lexicon, &Words),
        (example, reading): (Example<'_>, &Reading),
        moves: &[(Symbol, Symbol)],
        edits: &mut SmallVec<[Edit<'a>; 6]>,
        may_repair: bool,
    ) -> Result<(), Refusal> {
        for known @ TextAgreement { position, split, sandhi, .. } in &self.texts {
            let text = example.text(*position);
            known.check((lexicon, words), (example, reading), moves)?;
            if *split == Split::Unspaced && merges(text, edits_in(edits, *position)) {
                return Err(MERGES);
            }
            let repairs = repairs(sandhi, text, edits_in(edits, *position)).ok_or(DISAGREES)?;
            for repair in repairs {
                // A parse that repeats the sentence would keep the old form.
                let old = tokens(&text[repair.bytes.clone()], Split::Words).next();
                let has_old = |other| {
                    tokens(other, Split::Words).any(|it| old.is_some_and(|old| old.text == it.text))
                };
                let mut others = example.texts().enumerate().filter(|it| it.0 != *position);
                if !may_repair || others.any(|(_, other)| has_old(other)) {
                    return Err(DISAGREES);
                }
                let at = edits.partition_point(|it| {
                    (it.text, it.bytes.start) < (*position, repair.bytes.start)
                });
                edits.insert(at, Edit { text: *position, ..repair });
            }
        }
        Ok(())
    }

    /// Each form of a word that a repair may replace, with the form that it gets.
    pub(crate) fn articles(&self) -> std::collections::BTreeSet<[String; 2]> {
        self.texts.iter().flat_map(|it| it.sandhi.repairs()).collect()
    }

    /// `text` without a last word that a repair may have changed.
    pub(crate) fn unrepaired<'t>(&self, position: usize, text: &'t str) -> &'t str {
        let known = self.texts.iter().find(|it| it.position == position);
        known.map_or(text, |it| it.sandhi.without_form(text))
    }
}

impl TextAgreement {
    fn check(
        &self,
        (lexicon, words): (&Lexicon, &Words),
        (example, reading): (Example<'_>, &Reading),
        moves: &[(Symbol, Symbol)],
    ) -> Result<(), Refusal> {
        let Self { position, split, classes, inflection, ranges, .. } = self;
        let is_constrained = |word: Symbol| {
            words.type_of(word).is_some()
                && !words.is_related(word)
                && (!words.has_features() || lexicon.features_of(word).is_empty())
                && (classes.constrain(words, word)
                    || !inflection.is_empty()
                    || ranges.constrain(lexicon, word))
        };
        if !moves.iter().any(|it| is_constrained(it.0)) {
            return Ok(());
        }
        let sentence =
            Sentence::of(example, &Frame::of(example, reading, words), (*position, *split));
        let mut moving = sentence.holes().filter_map(|(at, _, word)| {
            moves
                .iter()
                .find(|it| it.0 == word && is_constrained(word))
                .map(|&(word, other)| (at, [word, other]))
        });
        moving.try_for_each(|(at, pair @ [word, other])| {
            let keeps_form = match inflection.is_of(words.type_of(word)) {
                true => inflection.allows(lexicon, (&sentence.items, at), pair),
                // The contexts of a slot are weighed by `placement`.
                false if lexicon.settings().annotated => true,
                false => {
                    let mut inflected = inflection.near(words, &sentence.items, at);
                    inflected.all(|it| inflection.goes_with(lexicon, other, it))
                        || classes.are_alike(pair)
                }
            };
            let allow =
                if lexicon.settings().annotated { Classes::allow_beside } else { Classes::allow };
            if !keeps_form || !allow(classes, words, (&sentence, at), pair) {
                return Err(DISAGREES);
            }
            let word_type = words.type_of(word).unwrap_or(0);
            let is_in_range = ranges.allow(lexicon, (&sentence.items, at), (word_type, other));
            is_in_range.then_some(()).ok_or(OUT_OF_RANGE)
        })
    }
}

/// Whether a new word of a text without spaces would be read as a part of another.
fn merges(text: &str, edits: &[Edit<'_>]) -> bool {
    let (new, shifts) = (edited(text, edits), Shifts::of(edits));
    let units = Units::of(&new, Split::Unspaced);
    let mut places = edits.iter().filter_map(|edit| shifts.range(&edit.bytes));
    places.any(|it| !it.is_empty() && matches!(units.around(&it), Some((Unit::Word, _))))
}

/// The further edits that a text needs with these, unless the data does not show them.
fn repairs<'a>(sandhi: &'a Sandhi, text: &str, edits: &[Edit<'_>]) -> Option<Vec<Edit<'a>>> {
    let (mut repairs, mut end) = (Vec::new(), 0);
    for (nth, edit) in edits.iter().enumerate() {
        // What comes before is another new word, or the text between the two.
        let follows_edit = nth > 0 && &text[end..edit.bytes.start] == " ";
        if !follows_edit && !sandhi.allows(&text[..edit.bytes.start], &edit.new) {
            let repair = sandhi.repair(&text[..edit.bytes.start], &edit.new)?;
            repairs.push(Some(repair).filter(|it| it.bytes.start >= end)?);
        }
        end = edit.bytes.end;
        if sandhi.is_form(&edit.new) && text[end..].starts_with(' ') {
            let (new, next) = (edited(text, edits), Shifts::of(edits).range(&edit.bytes)?.end + 1);
            sandhi.allows(&new[..next], &new[next..]).then_some(())?;
        }
    }
    Some(repairs)
}

fn observe_neighbours(sample @ Sample { frames, text, sentences, .. }: &Sample<'_>) -> Sandhi {
    let mut sandhi = Sandhi::default();
    // The words that take a form for vowels may be too few to be a type.
    for sentence in sample.elisions() {
        for pair in sentence.items.windows(2).filter(|pair| pair[0].is_elided() && pair[1].is_word)
        {
            sandhi.observe(pair[0].text, None, [pair[1].text].into_iter());
        }
    }
    for (number, sentence) in sentences {
        for pair in sentence.items.windows(2).filter(|pair| pair[0].is_word && pair[1].is_word) {
            match pair[1].hole.filter(|_| pair[0].hole.is_none()) {
                Some((variable, word)) => {
                    let fillers = frames.fillers(*number)[variable].iter();
                    let spellings = fillers.map(|&word| frames.spelling(word, text.0));
                    sandhi.observe(pair[0].text, Some(frames.type_of(word)), spellings);
                }
                // Longer words in holes are not elided, and there are many.
                None if pair[0].hole.is_some() && pair[0].text.len() > 2 => {}
                None => sandhi.observe(pair[0].text, None, [pair[1].text].into_iter()),
            }
        }
    }
    // A paradigm's articles fill one hole, so that the sentences above show only one of them.
    for row in frames.examples.sample(ROWS_WITH_PARADIGMS).filter(|_| frames.words.has_features()) {
        let words = Vec::from_iter(row.text(text.0).split(' '));
        for pair in words.windows(2).filter(|it| it[0].chars().all(char::is_alphabetic)) {
            sandhi.observe(pair[0], None, [pair[1]].into_iter());
        }
    }
    sandhi.conclude();
    sandhi
}
