//! The one way from a method's edits to a whole new row: the columns follow, and the invariants hold.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::queries::Queries;
use super::scopes::Scopes;
use crate::Result;
use crate::data::kinds::{Fate, Refusal, RowMentions, Schema};
use crate::data::tree::Syntax;
use crate::data::tree::json::Json;
use crate::data::{Edit, Example, Examples};
use crate::learn::Invariants;
use crate::learn::guards::{self, Guard};
use crate::learn::invariants::Check;
use crate::lexicon::{Lexicon, Readings, Words};
use crate::semantics::Database;

#[derive(Debug)]
pub(crate) struct Pipeline {
    pub(crate) schema: Schema,
    guards: Vec<Box<dyn Guard>>,
    invariants: Vec<Check>,
    queries: Option<Queries>,
    /// Whether the lexicon has values that no sentence was written for.
    has_new_values: bool,
    /// Whether its rows are built anew, and are no images of their parents.
    pub(super) rebuilds: bool,
    /// Whether the targets are JSON, which no method that builds rows knows how to keep whole.
    has_json: bool,
    scopes: OnceLock<Scopes>,
    /// The row that has each fingerprint.
    rows: OnceLock<FxHashMap<u64, usize>>,
}

impl Pipeline {
    /// For images of these examples under the maps of a lexicon.
    pub(crate) fn for_maps(
        examples: &Examples,
        lexicon: &Lexicon,
        words: &Words,
        readings: &Readings,
        carry: &[String],
    ) -> Result<Self> {
        let sight = |row: Example<'_>| readings.get(row.index()).sighting(lexicon, words);
        let gate =
            || (!lexicon.settings().as_written).then(|| Invariants::gate(examples, Some(lexicon)));
        let (schema, (guards, invariants)) = rayon::join(
            || Schema::find_annotated(examples, &sight, lexicon.settings().annotated),
            || rayon::join(|| guards::learn(examples, lexicon), || gate().unwrap_or_default()),
        );
        Ok(Self { guards, invariants, rebuilds: false, ..Self::new(examples, schema, carry)? })
    }

    /// For rows that are built from parts of these examples.
    pub(super) fn for_samples(examples: &Examples, carry: &[String]) -> Result<Self> {
        let syntax =
            examples.fields().len().checked_sub(1).and_then(|last| examples.syntax_of(last));
        let this = Self::new(examples, Schema::find(examples, &|_| RowMentions::default()), carry)?;
        Ok(Self { has_json: matches!(syntax, Some(Syntax::Json | Syntax::JsonTerms)), ..this })
    }

    fn new(examples: &Examples, mut schema: Schema, carry: &[String]) -> Result<Self> {
        schema.carry(examples, carry)?;
        Ok(Self {
            schema,
            guards: Vec::new(),
            invariants: Vec::new(),
            queries: None,
            has_new_values: false,
            rebuilds: true,
            has_json: false,
            scopes: OnceLock::new(),
            rows: OnceLock::new(),
        })
    }

    /// Has its rows keep to the invariants of these examples, which a baseline's and a grammar's need not.
    pub(super) fn with_invariants(self, examples: &Examples) -> Self {
        Self { invariants: Invariants::gate(examples, None), ..self }
    }

    /// Adds the checks that the user's inputs call for: a database runs each new query, and a new value
    /// must not repeat the word beside it.
    pub(super) fn with_inputs(
        self,
        database: Option<&Database>,
        has_new_values: bool,
        examples: &Examples,
    ) -> Result<Self> {
        let queries = database.map(|it| Queries::new(it, examples, &self.schema)).transpose()?;
        Ok(Self { queries, has_new_values, ..self })
    }

    /// As [`Self::with_inputs`], with what another pipeline was given.
    pub(super) fn with_inputs_of(self, other: &Self, examples: &Examples) -> Result<Self> {
        self.with_inputs(
            other.queries.as_ref().map(Queries::database),
            other.has_new_values,
            examples,
        )
    }

    /// What the user should know of the data's own queries.
    pub(super) fn note(&self) -> Option<String> {
        self.queries.as_ref()?.note.clone()
    }

    /// Whether every change of this row would be refused, since its own query does not run.
    pub(super) fn refuses_all_of(&self, parent: Example<'_>) -> bool {
        self.queries.as_ref().is_some_and(|it| !it.runs(parent))
    }

    /// What becomes of a column in its rows.
    pub(super) fn fate(&self, column: usize) -> Fate {
        match self.queries.as_ref().is_some_and(|it| it.works_out(column)) {
            true => Fate::Follows,
            false => self.schema.fate(column, self.rebuilds),
        }
    }

    /// Adds the row that these edits make of `parent` to `out`, or nothing if it would be wrong.
    pub(crate) fn make(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        out: &mut Examples,
    ) -> Result<(), Refusal> {
        let row = out.len();
        self.follow(parent, edits, out)?;
        let checked = self.invariants.iter().try_for_each(|it| it.admit(out.at(row)));
        // A query costs more than any invariant.
        let checked = checked
            .and_then(|()| self.queries.as_ref().map_or(Ok(()), |it| it.run(parent, edits, out)));
        checked.inspect_err(|_| out.truncate(row))
    }

    /// As [`Self::make`], with only the tests that need the parent.
    pub(crate) fn follow(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        out: &mut Examples,
    ) -> Result<(), Refusal> {
        if self.has_new_values {
            super::repetition::check(parent, edits)?;
        }
        let row = out.len();
        self.schema.follow(parent, edits, out)?;
        let checked = self.guards.iter().try_for_each(|it| it.check(parent, edits, out.at(row)));
        checked.inspect_err(|_| out.truncate(row))
    }

    /// As [`Self::make`], for texts that were built from the `examples` that this was made for.
    pub(super) fn rebuild(
        &self,
        examples: &Examples,
        parent: Option<usize>,
        texts: &[String],
        out: &mut Examples,
    ) -> Result<(), Refusal> {
        if self.has_json && texts.last().is_some_and(|target| Json::parse(target).is_none()) {
            return Err("a target that is no JSON");
        }
        if examples.columns().is_empty() {
            let row = out.len();
            out.push(texts).map_err(|_| "another number of texts")?;
            let checked = self.invariants.iter().try_for_each(|it| it.admit(out.at(row)));
            return checked.inspect_err(|_| out.truncate(row));
        }
        let like = match examples.scope() {
            Some(_) => self
                .scopes(examples)
                .row_in_scope_of(texts.last().map_or("", String::as_str), parent)
                .ok_or("names of several scopes")?,
            None => parent.unwrap_or(0),
        };
        let like = examples.at(like);
        self.make(like, &Edit::whole(like, texts.iter().map(String::as_str)), out)
    }

    /// As [`Self::rebuild`], for a row that takes the place of `old`, and so has its ids and its split.
    pub(super) fn rebuild_for(
        &self,
        old: Example<'_>,
        examples: &Examples,
        parent: Option<usize>,
        texts: &[String],
        out: &mut Examples,
    ) -> bool {
        let mut built = out.like();
        if self.rebuild(examples, parent, texts, &mut built).is_err() {
            return false;
        }
        texts.iter().for_each(|text| out.push_text(text));
        for (column, cell) in old.cells() {
            let stays =
                self.schema.fate(column, true) == Fate::Renewed || self.schema.is_split(column);
            let new = built.at(0).cell(column).unwrap_or(cell.emptied());
            out.push_cell(column, if stays { cell } else { new });
        }
        true
    }

    /// Bare texts with the other columns of the training row that has them. Any others get the scope
    /// that their names are of, if only one has them all. A row with its own columns stays as it is.
    pub(super) fn complete(&self, training: &Examples, bare: &Examples) -> Examples {
        let (rows, mut whole) = (self.rows(training), training.like());
        for example in bare.iter() {
            let has_scope = || training.scope().is_none_or(|it| example.cell(it).is_some());
            if training.has_columns_of(example) && example.cells().next().is_some() && has_scope() {
                whole.push_example(example);
                continue;
            }
            example.texts().for_each(|text| whole.push_text(text));
            let known = rows.get(&example.fingerprint()).map(|&row| training.at(row));
            let row_in_scope =
                || self.scopes(training).row_in_scope_of(example.texts().next_back()?, None);
            match (known, training.scope()) {
                (Some(row), _) => {
                    row.cells().for_each(|(column, cell)| whole.push_cell(column, cell))
                }
                (None, Some(scope)) => row_in_scope()
                    .and_then(|row| training.at(row).cell(scope))
                    .into_iter()
                    .for_each(|it| whole.push_cell(scope, it)),
                (None, None) => {}
            }
        }
        whole
    }

    /// Whether a training row has these texts.
    pub(super) fn has_row(&self, training: &Examples, example: Example<'_>) -> bool {
        self.rows(training).contains_key(&example.fingerprint())
    }

    fn rows(&self, training: &Examples) -> &FxHashMap<u64, usize> {
        self.rows.get_or_init(|| training.iter().map(Example::fingerprint).zip(0..).collect())
    }

    fn scopes(&self, examples: &Examples) -> &Scopes {
        self.scopes.get_or_init(|| Scopes::of(examples))
    }
}
