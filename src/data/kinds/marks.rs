//! The sentence once more, with its slots marked: `dim the [room : hall] lamp`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::annotation::Slot;
use super::thresholds::{at_least, nearly_all};
use super::{Anchor, Draft, Fate, Kind, Refusal, Stage, Survey, mentions};
use crate::data::tree::{Marked, Quoting};
use crate::data::{Edit, Example, Split, tokens};

/// In this share of the rows, the marked text is the sentence. The rest have slips.
const ALIGNED: f64 = 0.8;

#[derive(Debug)]
pub(crate) struct Marks {
    at: Anchor,
    /// Whether the words between the slots are there too.
    pub(super) is_whole: bool,
    /// Whether it has the sentence's spaces too, so that a row with others is a slip.
    is_verbatim: bool,
    /// The values that it spells in a way of its own, as `9 : 30` for `9:30`.
    spellings: FxHashMap<String, String>,
}

/// The visible letters of a sentence and of its marked text, which are the same but for case.
struct Alignment(Vec<[Range<usize>; 2]>);

impl Alignment {
    fn of(sentence: &str, marked: &Marked<'_>) -> Option<Self> {
        let is_visible = |it: &(usize, char)| !it.1.is_whitespace();
        let mut others = marked.letters().filter(is_visible);
        let pair = |(at, letter): (usize, char)| {
            let (there, other) = others.next()?;
            (letter == other || letter.to_lowercase().eq(other.to_lowercase()))
                .then(|| [at..at + letter.len_utf8(), there..there + other.len_utf8()])
        };
        let pairs = sentence.char_indices().filter(is_visible).map(pair).collect::<Option<_>>()?;
        others.next().is_none().then_some(Self(pairs))
    }

    /// The bytes on the other side, for some on this one.
    fn across(&self, side: usize, bytes: &Range<usize>) -> Option<Range<usize>> {
        let [first, end] =
            [bytes.start, bytes.end].map(|at| self.0.partition_point(|it| it[side].start < at));
        let letters = &self.0[first..end];
        Some(letters.first()?[1 - side].start..letters.last()?[1 - side].end)
    }
}

fn has_words_of(sentence: &str, marked: &Marked<'_>) -> bool {
    let length = |word: &str| word.chars().count();
    sentence.split_whitespace().map(length).eq(marked.sentence().split_whitespace().map(length))
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    survey.annotation?;
    Some(Box::new(Marks::at(survey, Anchor::Cell(column))?))
}

impl Marks {
    /// Marks whose text has all of the sentence's words, however they are spaced.
    pub(crate) fn whole(at: Anchor) -> Self {
        Self { at, is_whole: true, is_verbatim: false, spellings: FxHashMap::default() }
    }

    pub(super) fn at(survey: &Survey<'_>, at: Anchor) -> Option<Self> {
        let has_marks = |row: &Example<'_>| {
            let text = at.text(*row);
            text.contains('[') && Marked::parse(text).is_some_and(|it| !it.marks.is_empty())
        };
        let marked = Vec::from_iter(survey.examples().filter(has_marks));
        let mut marks = [true, false]
            .map(|is_whole| Self { is_whole, ..Self::whole(at) })
            .into_iter()
            .find(|marks| {
                let aligned = marked.iter().filter(|&&row| marks.slots(row).is_some()).count();
                let is_bracketed = |row: Example<'_>| at.text(row).starts_with('[');
                at_least(ALIGNED, aligned, marked.len())
                    && (marks.is_whole || survey.examples().all(is_bracketed))
            })?;
        let is_verbatim = |row: &&Example<'_>| {
            Marked::parse(at.text(**row)).is_some_and(|it| has_words_of(row.text(0), &it))
        };
        marks.is_verbatim =
            marks.is_whole && nearly_all(marked.iter().filter(is_verbatim).count(), marked.len());
        for row in survey.examples.iter().filter(|_| survey.has_lexicon()) {
            for Slot { bytes, markup_bytes, .. } in marks.slots(row).unwrap_or_default() {
                let (value, written) = (&row.text(0)[bytes], &at.text(row)[markup_bytes]);
                if value != written {
                    marks.spellings.insert(value.to_owned(), written.to_owned());
                }
            }
        }
        Some(marks)
    }

    /// `None` if the marked text is not of this sentence.
    pub(crate) fn slots(&self, row: Example<'_>) -> Option<Vec<Slot>> {
        let (sentence, text) = (row.text(0), self.at.text(row));
        let marked =
            Marked::parse(text).filter(|it| !self.is_verbatim || has_words_of(sentence, it))?;
        let alignment = if self.is_whole { Some(Alignment::of(sentence, &marked)?) } else { None };
        let cut =
            Vec::from_iter(tokens(if self.is_whole { "" } else { sentence }, Split::Unspaced));
        let slots = marked.marks.iter().map(|mark| {
            let bytes = match &alignment {
                Some(alignment) => alignment.across(1, &mark.value)?,
                None => <[_; 1]>::try_from(mentions::occurrences(&cut, &text[mark.value.clone()]))
                    .ok()?[0]
                    .clone(),
            };
            let (label, intent) = (mark.label.clone(), mark.intent.to_owned());
            Some(Slot { bytes, label, intent, markup_bytes: mark.value.clone() })
        });
        slots.collect()
    }

    /// The edits of the marked text that go with these of the sentence.
    pub(super) fn mirror(
        &self,
        row: Example<'_>,
        edits: &[Edit<'_>],
    ) -> Result<Vec<Edit<'static>>, Refusal> {
        const MISMATCH: Refusal = "marks that do not fit their sentence";
        let marked = Marked::parse(self.at.text(row)).ok_or(MISMATCH)?;
        let (alignment, slots) =
            (Alignment::of(row.text(0), &marked), self.slots(row).ok_or(MISMATCH)?);
        let mirror = |edit: &Edit<'_>| {
            let bytes = match &alignment {
                Some(alignment) => alignment.across(0, &edit.bytes),
                None => {
                    slots.iter().find(|it| it.bytes == edit.bytes).map(|it| it.markup_bytes.clone())
                }
            };
            let bytes = bytes.filter(|it| marked.is_unbroken(it)).ok_or(MISMATCH)?;
            let new = self.spellings.get(&*edit.new).map_or(&*edit.new, String::as_str);
            let new = Quoting::Bracketed.write(new.into()).ok_or("a value with a bracket in it")?;
            Ok(Edit::new(bytes, new.into_owned()))
        };
        let mut mirrored = edits.iter().map(mirror).collect::<Result<Vec<_>, Refusal>>()?;
        mirrored.sort_by_key(|edit| edit.bytes.start);
        Ok(mirrored)
    }
}

impl Kind for Marks {
    fn fate(&self) -> Fate {
        Fate::Follows
    }

    fn stage(&self) -> Stage {
        Stage::First
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        if let Anchor::Cell(column) = self.at
            && draft.cell(column).is_some()
        {
            let edits = draft.edits_of(Anchor::Text(0)).unwrap_or_default();
            draft.set(column, Some(self.mirror(draft.parent, edits)?));
        }
        Ok(())
    }
}
