//! A list with one item for each token: chunk tags such as `B-room`, parts of speech, lemmas or numbers.

use super::list::List;
use super::mentions::holds;
use super::survey::SurveyedCell;
use super::thresholds::{MENTIONING, at_least, nearly_all_of};
use super::token_attribute::{Attribute, New, are_chunks};
use super::tokenisation::Tokenisation;
use super::{Anchor, Draft, Fate, Kind, Refusal, Survey};
use crate::data::{Edit, Example};

#[derive(Debug)]
pub(super) struct Tags {
    at: Anchor,
    tokenisation: Tokenisation,
    attribute: Attribute,
}

pub(super) fn marks_chunks(survey: &Survey<'_>, at: Anchor) -> bool {
    let filled = || survey.some_examples().filter(|&row| at.cell(row).is_some());
    are_chunks(&Vec::from_iter(filled().map(|row| at.items(None, row).unwrap_or(vec!["".into()]))))
}

/// The tokenisation that has as many tokens as the column has items.
fn tokenisation(survey: &Survey<'_>, column: usize) -> Option<Tokenisation> {
    let lists = survey
        .some_cells(column)
        .map(|(row, cell)| Some((row.example, List::read(cell)?.items.len())));
    let lists: Vec<_> = lists.collect::<Option<_>>()?;
    (2 * lists.iter().filter(|it| it.1 > 1).count() > lists.len()).then_some(())?;
    Tokenisation::counting(survey, column, &lists)
}

/// The numbers or offsets of the tokens, which would pass for spans.
pub(super) fn find_positions(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let is_numbers = |(_, cell): SurveyedCell<'_, '_>| !cell.text.contains(char::is_alphabetic);
    survey.some_cells(column).all(is_numbers).then_some(())?;
    let (at, tokenisation) = (Anchor::Cell(column), tokenisation(survey, column)?);
    let attribute = Attribute::of_position(survey, &tokenisation, &|row| at.items(None, row))?;
    Some(Box::new(Tags { at, tokenisation, attribute }))
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let at = Anchor::Cell(column);
    if let Some(tags) = Tags::of_annotation(survey, at) {
        return Some(Box::new(tags));
    }
    let tokenisation = tokenisation(survey, column)?;
    let attribute = Attribute::of_position(survey, &tokenisation, &|row| at.items(None, row))
        .unwrap_or_else(|| {
            Attribute::of_words(
                survey,
                &tokenisation,
                (&survey.name(column), &|row| at.items(None, row)),
                None,
            )
        });
    // Where all texts have one length, any phrase may have it too.
    let first = survey.cells(column).next().and_then(|(_, cell)| List::read(cell))?;
    let is_chance = survey.some_cells(column).all(|(_, cell)| {
        cell.text.contains(char::is_lowercase)
            && List::read(cell)
                .is_some_and(|it| it.is_words() && it.items.len() == first.items.len())
    });
    let rows = survey.cells_beside_words(column);
    let sentences = rows.iter().filter(|seen| is_sentence(seen)).count();
    // Words bring their tags only from the example's own texts.
    let is_tags = !matches!(attribute, Attribute::PerWord(..))
        || matches!(tokenisation.anchor, Anchor::Text(_))
            && !is_chance
            && !at_least(MENTIONING, sentences, rows.len());
    is_tags.then(|| Box::new(Tags { at, tokenisation, attribute }) as _)
}

/// Whether a cell is words between spaces, one of which may move.
fn is_sentence((row, cell): &SurveyedCell<'_, '_>) -> bool {
    let mut words = row.mentions.iter().filter(|it| it.word.contains(char::is_alphabetic));
    List::read(*cell).is_some_and(|list| list.is_words())
        && words.any(|it| holds(cell.text, it.word))
}

impl Tokenisation {
    /// The first that cuts nearly all of these rows into so many tokens.
    pub(super) fn counting(
        survey: &Survey<'_>,
        of: usize,
        rows: &[(Example<'_>, usize)],
    ) -> Option<Self> {
        Self::all(survey, of).into_iter().find(|tokenisation| {
            nearly_all_of(
                rows.iter()
                    .map(|&(row, count)| tokenisation.cut(row).is_some_and(|it| it.len() == count)),
            )
        })
    }
}

impl Tags {
    /// The tags that the survey's annotation has there.
    pub(super) fn of_annotation(survey: &Survey<'_>, at: Anchor) -> Option<Self> {
        let (tokenisation, chunks) = survey.annotation?.tags_at(at)?;
        let tokenisation = tokenisation.clone().with_seen_values(survey);
        let attribute = Attribute::of_words(
            survey,
            &tokenisation,
            ("", &|row| at.items(None, row)),
            Some(chunks),
        );
        Some(Self { at, tokenisation, attribute })
    }

    /// The edits of the list that go with these of the text. `None` if it must be emptied.
    pub(super) fn mirror(
        &self,
        row: Example<'_>,
        edits: &[Edit<'_>],
    ) -> Result<Option<Vec<Edit<'static>>>, Refusal> {
        const UNSUITED: Refusal = "tags that do not suit the new word";
        let read =
            self.at.cell(row).and_then(List::read).zip(self.tokenisation.retokenise(row, edits));
        let read = read.filter(|(list, cut)| list.items.len() == cut.old.len());
        let (list, retokenised) = read.ok_or("not as many tags as tokens")?;
        let new = self
            .attribute
            .follow((self.tokenisation.anchor.text(row), &list.items), &retokenised, edits)
            .ok_or(UNSUITED)?;
        let mut mirrored = Vec::new();
        for (([old, _], _), new) in retokenised.pieces().zip(new) {
            let New::Values(new) = new else { return Ok(None) };
            if new != list.items[old.clone()] {
                mirrored.push(list.edit(&old, &new).ok_or(UNSUITED)?);
            }
        }
        Ok(Some(mirrored))
    }
}

impl Kind for Tags {
    fn fate(&self) -> Fate {
        Fate::Follows
    }

    fn fits(&self, row: Example<'_>) -> bool {
        let counts = self.at.items(None, row).zip(self.tokenisation.cut(row));
        self.at.cell(row).is_none() || counts.is_some_and(|(tags, cut)| tags.len() == cut.len())
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        if let Anchor::Cell(column) = self.at
            && draft.cell(column).is_some()
        {
            let mirror = |edits| self.mirror(draft.parent, edits);
            let edits = draft.edits_of(self.tokenisation.anchor).map(mirror).transpose()?;
            draft.set(column, edits.flatten());
        }
        Ok(())
    }
}
