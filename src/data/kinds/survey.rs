//! A sample of a table's rows, with the words in them that may move.

use std::cell::OnceCell;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::thresholds::{AGREEING_RESULTS, SURVEYED, TRIED, nearly_all};
use super::tokenisation::Tokenisation;
use super::{Anchor, Annotation};
use crate::data::files::folded;
use crate::data::tree::Syntax;
use crate::data::{Cell, Example, Examples, fingerprint, mix};

/// The most columns that others may be derived from. Each is tried against each column.
const MOST_ANCHORS: usize = 8;

/// What a lexicon sees in one row.
#[derive(Debug, Default)]
pub(crate) struct RowMentions<'a> {
    /// Of the symbols that may move, in the order of the texts.
    pub(crate) mentions: Vec<Mention<'a>>,
}

#[derive(Debug)]
pub(crate) struct Mention<'a> {
    pub(crate) text: usize,
    pub(crate) bytes: Range<usize>,
    /// As the lexicon spells it.
    pub(crate) word: &'a str,
    /// A meaning has none.
    pub(crate) word_type: Option<usize>,
}

type Sight<'a> = &'a dyn Fn(Example<'a>) -> RowMentions<'a>;

pub(super) struct Row<'a> {
    pub(super) example: Example<'a>,
    pub(super) mentions: Vec<Mention<'a>>,
    /// Hashes of the texts with those words masked: of all, and of the last alone if it has any.
    templates: [Option<u64>; 2],
    /// A hash of the words.
    pub(super) words: u64,
}

/// A surveyed row, and its cell in some column.
pub(super) type SurveyedCell<'s, 'a> = (&'s Row<'a>, Cell<'a>);

pub(super) struct Survey<'a> {
    pub(super) examples: &'a Examples,
    /// Absent if no lexicon is known yet.
    sight: Option<Sight<'a>>,
    /// Present if the words that move are its slots.
    pub(super) annotation: Option<&'a Annotation>,
    rows: Vec<Row<'a>>,
    /// For each column, the surveyed rows where it is not blank.
    filled: Vec<Vec<(usize, Cell<'a>)>>,
    /// The first few columns that hold phrases.
    prose: Vec<usize>,
    is_ever_filled: OnceCell<Vec<bool>>,
    tokenisations: OnceCell<Vec<Tokenisation>>,
    /// Whether a kind has taken each column.
    pub(super) taken: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(examples: &'a Examples, sight: Sight<'a>) -> Self {
        Self::of(examples, Some(sight), false)
    }

    /// A survey that knows of no words. A table with no other columns is surveyed only `for_texts`.
    pub(super) fn without_lexicon(examples: &'a Examples, for_texts: bool) -> Self {
        Self::of(examples, None, for_texts)
    }

    pub(super) fn annotated(
        examples: &'a Examples,
        sight: Sight<'a>,
        annotation: &'a Annotation,
    ) -> Self {
        Self { annotation: Some(annotation), ..Self::of(examples, Some(sight), true) }
    }

    fn of(examples: &'a Examples, sight: Option<Sight<'a>>, for_texts: bool) -> Self {
        let width = examples.columns().len();
        let (mut rows, mut filled) = (Vec::new(), vec![Vec::new(); width]);
        for example in examples.sample(if width == 0 && !for_texts { 0 } else { SURVEYED }) {
            for (column, cell) in example.cells().filter(|(_, cell)| !cell.is_blank()) {
                filled[column].push((rows.len(), cell));
            }
            rows.push(Row::new(
                example,
                sight.map(|it| it(example)).unwrap_or_default(),
                examples.codes_position(),
            ));
        }
        let is_prose = |&column: &usize| {
            filled[column]
                .iter()
                .any(|(_, it): &(_, Cell<'_>)| !it.is_json && it.text.contains(' '))
        };
        let prose = (0..width).filter(is_prose).take(MOST_ANCHORS).collect();
        Self {
            examples,
            sight,
            annotation: None,
            rows,
            filled,
            prose,
            is_ever_filled: OnceCell::new(),
            tokenisations: OnceCell::new(),
            taken: vec![false; width],
        }
    }

    /// Whether no row of the table has anything in the column.
    pub(super) fn is_blank(&self, column: usize) -> bool {
        let mark = || {
            let mut is_filled = vec![false; self.filled.len()];
            self.examples
                .iter()
                .flat_map(Example::cells)
                .for_each(|(at, cell)| is_filled[at] |= !cell.is_blank());
            is_filled
        };
        self.filled[column].is_empty() && !self.is_ever_filled.get_or_init(mark)[column]
    }

    /// Whether many of the surveyed rows have nothing in the column.
    pub(super) fn is_sparse(&self, column: usize) -> bool {
        !nearly_all(self.filled[column].len(), self.rows.len())
    }

    /// Whether some words always have something in the column, and others in like rows never do.
    pub(super) fn is_filled_by_word(&self, column: usize) -> bool {
        let filled = FxHashSet::from_iter(self.filled[column].iter().map(|it| it.0));
        let templates = FxHashSet::from_iter(self.cells(column).map(|(row, _)| row.template()));
        let words = FxHashSet::from_iter(self.cells(column).map(|(row, _)| row.words));
        let blank = self.rows.iter().enumerate().filter(|it| !filled.contains(&it.0));
        let mut alike = blank.filter(|(_, row)| templates.contains(&row.template())).peekable();
        alike.peek().is_some() && alike.all(|(_, row)| !words.contains(&row.words))
    }

    pub(super) fn cells(
        &self,
        column: usize,
    ) -> impl ExactSizeIterator<Item = SurveyedCell<'_, 'a>> + Clone {
        self.filled[column].iter().map(|&(row, cell)| (&self.rows[row], cell))
    }

    /// A sample of [`Self::cells`] that is enough to show a structure.
    pub(super) fn some_cells(
        &self,
        column: usize,
    ) -> impl ExactSizeIterator<Item = SurveyedCell<'_, 'a>> + Clone {
        self.cells(column).step_by(self.filled[column].len().div_ceil(TRIED).max(1))
    }

    /// The column's cells in rows that have a word that may move.
    pub(super) fn cells_beside_words(&self, column: usize) -> Vec<SurveyedCell<'_, 'a>> {
        self.cells(column).filter(|(row, _)| !row.mentions.is_empty()).collect()
    }

    /// The last text of each surveyed row.
    pub(super) fn targets(&self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(|row| row.example.texts().next_back().unwrap_or_default())
    }

    /// The tokenisations of the first few columns of tokens. Those are taken before any kind asks.
    pub(super) fn tokenisations(&self) -> &[Tokenisation] {
        self.tokenisations.get_or_init(|| {
            let taken = (0..self.taken.len()).filter(|&column| self.taken[column]);
            taken
                .filter_map(|column| Tokenisation::listed_in(self, column))
                .take(MOST_ANCHORS)
                .collect()
        })
    }

    /// Every row of the table, for what a sample would miss.
    pub(super) fn all_rows(&self) -> impl Iterator<Item = (Example<'a>, RowMentions<'a>)> {
        self.sight
            .into_iter()
            .flat_map(|sight| self.examples.iter().map(move |row| (row, sight(row))))
    }

    pub(super) fn has_lexicon(&self) -> bool {
        self.sight.is_some()
    }

    pub(super) fn examples(&self) -> impl Iterator<Item = Example<'a>> + Clone {
        self.rows.iter().map(|row| row.example)
    }

    /// A sample of the surveyed rows that is enough to show a structure.
    pub(super) fn some_examples(&self) -> impl Iterator<Item = Example<'a>> + Clone {
        self.examples().step_by(self.rows.len().div_ceil(TRIED).max(1))
    }

    /// The column's name without the objects that it is in, its case and its punctuation.
    pub(super) fn name(&self, column: usize) -> String {
        folded(self.examples.columns()[column].name.rsplit('.').next().unwrap_or_default())
    }

    /// Whether the name says that the column was worked out from the row, as a query's result is.
    pub(super) fn is_named_as_result(&self, column: usize) -> bool {
        const RESULTS: [&str; 9] = [
            "result",
            "answer",
            "denotation",
            "response",
            "reply",
            "output",
            "solution",
            "rows",
            "rowcount",
        ];
        let name = folded(&self.examples.columns()[column].name);
        RESULTS.iter().any(|result| name.contains(result))
    }

    /// Whether the column may be a result that agrees between rows by chance. It is named as one, has a
    /// number or stands beside SQL, and is seen beside only a few words.
    pub(super) fn may_be_result(&self, column: usize) -> bool {
        let is_beside_query =
            || self.examples.syntax_of(self.examples.fields().len() - 1) == Some(Syntax::Sql);
        self.is_named_as_result(column)
            && (self.cells(column).any(|(_, cell)| cell.text.contains(char::is_numeric))
                || is_beside_query())
            && FxHashSet::from_iter(self.cells(column).map(|(row, _)| row.words)).len()
                < AGREEING_RESULTS
    }

    /// The texts that a column may be derived from: the example's own, and the first few others.
    pub(super) fn anchors(&self, of: usize) -> Vec<Anchor> {
        let columns =
            self.prose.iter().copied().filter(|&column| column != of && !self.taken[column]);
        let texts = (0..self.examples.fields().len()).map(Anchor::Text);
        texts.chain(columns.map(Anchor::Cell)).collect()
    }

    /// Rows that differ only in words that may move. They show what those words do to a column.
    pub(super) fn minimal_pairs(&self, column: usize) -> Vec<[SurveyedCell<'_, 'a>; 2]> {
        self.pairs(column, 0)
    }

    /// Rows whose targets differ only so, whatever their sources are.
    pub(super) fn pairs_by_target(&self, column: usize) -> Vec<[SurveyedCell<'_, 'a>; 2]> {
        self.pairs(column, 1)
    }

    fn pairs<'s>(&'s self, column: usize, template: usize) -> Vec<[SurveyedCell<'s, 'a>; 2]> {
        let mut last: IndexMap<u64, SurveyedCell<'_, 'a>> = IndexMap::new();
        let pair = |seen: SurveyedCell<'s, 'a>| {
            last.insert(seen.0.templates[template]?, seen).map(|before| [before, seen])
        };
        self.cells(column).filter_map(pair).filter(|[a, b]| a.0.words != b.0.words).collect()
    }
}

impl<'a> Row<'a> {
    /// A hash that is equal for rows that differ only in words that may move.
    pub(super) fn template(&self) -> Option<u64> {
        self.templates[0]
    }

    /// The one word of each type of which the row has only one.
    pub(super) fn lone_words(&self) -> Vec<(usize, &'a str)> {
        let mut words =
            Vec::from_iter(self.mentions.iter().filter_map(|it| Some((it.word_type?, it.word))));
        words.sort_unstable();
        words.dedup();
        words.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() == 1).map(|run| run[0]).collect()
    }

    /// A picture's `codes` differ in every row, so they are no part of a template.
    fn new(
        example: Example<'a>,
        RowMentions { mut mentions }: RowMentions<'a>,
        codes: Option<usize>,
    ) -> Self {
        mentions.retain(|mention| Some(mention.text) != codes);
        let template = |position: usize| {
            let (text, mut read) = (example.text(position), 0);
            let here = mentions.iter().filter(|mention| mention.text == position);
            let between =
                here.map(|it| &text[std::mem::replace(&mut read, it.bytes.end)..it.bytes.start]);
            mix(fingerprint(between), fingerprint([&text[read..]].into_iter()))
        };
        let positions = (0..example.texts().len()).filter(|&at| Some(at) != codes);
        let last =
            positions.clone().next_back().filter(|&at| mentions.iter().any(|it| it.text == at));
        let templates = [Some(positions.map(template).fold(0, mix)), last.map(template)];
        let words = fingerprint(mentions.iter().map(|mention| mention.word));
        Self { example, mentions, templates, words }
    }
}
