//! Finding the trusted row that a row is the image of.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::columns::{ColumnCheck, Untraced};
use super::extension::Extensions;
use crate::Result;
use crate::augment::{Claim, Pipeline, Rewriter, Table, Trust, Witnessing};
use crate::data::kinds::Refusal;
use crate::data::{Edit, Example, Examples, edits_in, fingerprint, mix};
use crate::lexicon::{Hom, Lexicon, Reading, Symbol, Words};
use crate::semantics::{Finding, Judgement};

/// The parents that are tried for one row. Only pinned symbols and other columns can make the first one fail.
const MOST_PARENTS: usize = 64;

/// A row is the image of a trusted row under a map that the kernel checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Lineage {
    /// The index of the trusted row.
    pub(super) parent: usize,
    /// An injective local map of that row's symbols.
    pub(super) map: Hom,
    /// Those symbols.
    pub(super) symbols: SmallVec<[Symbol; 8]>,
}

/// Trusted rows, and a lexicon whose maps give others.
#[derive(Debug)]
pub(crate) struct Parents<'a> {
    trusted: &'a Examples,
    /// The trusted rows, and then the beginnings of those that are conversations.
    examples: Examples,
    /// The trusted row that each is, or is from.
    origins: Vec<usize>,
    lexicon: &'a Lexicon,
    /// Otherwise it was learned, and may be wrong.
    is_given: bool,
    words: Words,
    rewriter: Rewriter,
    /// The readings of the trusted rows.
    table: Table,
    pipeline: Pipeline,
}

/// A hash of all that an injective local map leaves as it is: the text around the symbols, and the facts among them.
type Pattern = u64;

impl<'a> Parents<'a> {
    /// Takes these examples to be correct.
    pub(crate) fn new(
        examples: &'a Examples,
        lexicon: &'a Lexicon,
        is_given: bool,
    ) -> Result<Self> {
        let (words, mut rewriter) =
            (Words::of(lexicon), Rewriter::new(lexicon, examples, &[], false));
        let mut table = rewriter.read_all(lexicon, &words, examples);
        let pipeline = Pipeline::for_maps(examples, lexicon, &words, &table.readings, &[])?;
        rewriter.test_on(lexicon, &words, examples, &pipeline.schema, &mut table);
        let (trusted, (examples, origins)) = (examples, examples.with_prefixes());
        Ok(Self { trusted, examples, origins, lexicon, is_given, words, rewriter, table, pipeline })
    }

    pub(crate) fn witnessing(&self) -> Witnessing<'_> {
        let trusted = (self.trusted, &self.table.readings);
        Witnessing::new((self.lexicon, self.is_given), (&self.rewriter, &self.pipeline), trusted)
    }

    /// Compares the other columns of `rows` with those of the trusted rows' images.
    pub(super) fn columns_of(&self, rows: &Examples) -> ColumnCheck<'_> {
        ColumnCheck::new(&self.examples, &self.pipeline, rows)
    }

    /// For each row, its lineage if it is an image in every column. One that is not may still be correct.
    ///
    /// Maps that merge symbols do not count, since real lexicons leave equality out. One that may be a
    /// part of a symmetry is preferred.
    pub(super) fn lineages(
        &self,
        rows: &Examples,
        extensions: Option<&Extensions<'_>>,
    ) -> Result<Vec<Result<Lineage, Untraced>>> {
        rows.check_fields(self.examples.fields())?;
        let columns = self.columns_of(rows);
        let patterns: Vec<_> = (0..self.examples.len())
            .into_par_iter()
            .map(|at| match self.origins[at] == at {
                true => (at, self.rewriter.look_up(&self.table, &self.words, &self.examples, at)),
                false => (at, self.read(self.examples.at(at))),
            })
            .map(|(at, reading)| self.pattern(self.examples.at(at), reading))
            .collect();
        let mut by_pattern: FxHashMap<&Pattern, Vec<usize>> = FxHashMap::default();
        let mut by_labels: FxHashMap<(&Pattern, u64), Vec<usize>> = FxHashMap::default();
        for (parent, (pattern, _, _)) in patterns.iter().enumerate() {
            by_pattern.entry(pattern).or_default().push(parent);
            by_labels.entry((pattern, columns.labels_of_parent(parent))).or_default().push(parent);
        }
        let identical: FxHashMap<_, usize> = patterns
            .iter()
            .zip(0..)
            .map(|((pattern, symbols, _), parent)| ((pattern, symbols), parent))
            .collect();
        let lineage = |at: usize| {
            let (pattern, images, _) = self.pattern(rows.at(at), self.read(rows.at(at)));
            let labelled = by_labels.get(&(&pattern, columns.labels_of(rows.at(at))));
            let alike =
                labelled.or(by_pattern.get(&pattern)).into_iter().flatten().take(MOST_PARENTS);
            let (mut untraced, mut local) = (Untraced::NoImage, None);
            let found =
                identical.get(&(&pattern, &images)).into_iter().chain(alike).find_map(|&parent| {
                    let (_, symbols, reading) = &patterns[parent];
                    let moves: Vec<(Symbol, Symbol)> =
                        symbols.iter().copied().zip(images.iter().copied()).collect();
                    let map = self.words.check_row(self.lexicon, reading.symbols(), &moves).ok()?;
                    let structure = self.lexicon.structure();
                    let keeps_roles = map
                        .moves()
                        .iter()
                        .all(|&(from, to)| structure.roles(from) == structure.roles(to));
                    (keeps_roles && reading.allows(map.moves())).then_some(())?;
                    let is_local = extensions.is_some_and(|it| !it.may_extend(&map));
                    (!is_local || local.is_none()).then_some(())?;
                    let edits = self.edits(self.examples.at(parent), reading, map.moves()).ok()?;
                    self.has_forms_of(self.examples.at(parent), &edits, rows.at(at))
                        .then_some(())?;
                    // Under a learned lexicon no row is valid, so only columns are worth comparing.
                    let is_compared = self.is_given || !rows.columns().is_empty();
                    let compared =
                        is_compared.then(|| columns.compare(parent, &edits, rows.at(at)));
                    match compared.unwrap_or(Ok(())) {
                        Ok(()) => {
                            let (parent, symbols) =
                                (self.origins[parent], reading.symbols().into());
                            match is_local {
                                true => local = Some(Lineage { parent, map, symbols }),
                                false => return Some(Lineage { parent, map, symbols }),
                            }
                        }
                        Err(stale) if matches!(untraced, Untraced::NoImage) => untraced = stale,
                        Err(_) => {}
                    }
                    None
                });
            found.or(local).ok_or(untraced)
        };
        Ok((0..rows.len()).into_par_iter().map(lineage).collect())
    }

    /// The example's pattern, its symbols in the pattern's order, and its reading.
    fn pattern(&self, example: Example<'_>, reading: Reading) -> (Pattern, Vec<Symbol>, Reading) {
        let structure = self.lexicon.structure();
        let (frame, symbols) = reading
            .frame(example, |position, text| self.rewriter.agreement.unrepaired(position, text));
        let facts = symbols.iter().flat_map(|&symbol| {
            let own = structure.facts_of(symbol).iter();
            own.filter(move |&&fact| structure.tuple(fact)[0] == symbol)
        });
        let facts = facts.filter_map(|&fact| {
            let mut numbers = structure.tuple(fact).iter().map(|it| symbols.get_index_of(it));
            numbers.try_fold(mix(0, fact.relation), |hash, at| Some(mix(hash, at? as u64)))
        });
        // A sum does not depend on their order.
        let pattern = mix(frame, facts.fold(0, u64::wrapping_add));
        (pattern, symbols.into_iter().collect(), reading)
    }

    fn read(&self, example: Example<'_>) -> Reading {
        self.rewriter.read(self.lexicon, &self.words, example)
    }

    fn edits(
        &self,
        parent: Example<'_>,
        reading: &Reading,
        moves: &[(Symbol, Symbol)],
    ) -> Result<SmallVec<[Edit<'_>; 6]>, Refusal> {
        self.rewriter.edits((self.lexicon, &self.words), &self.pipeline, (parent, reading), moves)
    }

    /// A pattern leaves out the form of an article, which must be the image's too.
    fn has_forms_of(&self, parent: Example<'_>, edits: &[Edit<'_>], row: Example<'_>) -> bool {
        let frame = |example| self.read(example).frame(example, |_, text| text).0;
        let is_made = |(position, text): (usize, &str)| {
            let (old, mut read) = (parent.text(position), 0);
            let rest = edits_in(edits, position).iter().try_fold(text, |rest, edit| {
                let kept = &old[std::mem::replace(&mut read, edit.bytes.end)..edit.bytes.start];
                rest.strip_prefix(kept)?.strip_prefix(&*edit.new)
            });
            rest == Some(&old[read..])
        };
        row.texts().enumerate().all(is_made) || {
            let mut image = self.examples.like();
            image.push_edited(parent, edits);
            image.at(0).fingerprint() == row.fingerprint() || frame(image.at(0)) == frame(row)
        }
    }

    /// Replays a row's claimed map. The row is invalid if the claim is false, and unknown if it is
    /// true but the map is no homomorphism, unless it was said to be one of a lexicon that is given.
    pub(super) fn replay(
        &self,
        row: Example<'_>,
        claim: &Claim,
        columns: &ColumnCheck<'_>,
    ) -> Result<Lineage, Judgement> {
        let refuted = |cause: &str| Finding::new(format!("false provenance: {cause}"));
        let parent = self
            .examples
            .get(claim.parent)
            .filter(|_| self.origins[claim.parent] == claim.parent)
            .ok_or_else(|| Judgement::Invalid(refuted("there is no such parent")))?;
        let symbol = |name: &String| {
            self.lexicon.symbol(name).ok_or_else(|| {
                Judgement::Unknown(
                    Finding::new("the map has a symbol that the lexicon lacks").with_detail(name),
                )
            })
        };
        let mut moves = claim
            .map
            .iter()
            .map(|(from, to)| Ok((symbol(from)?, symbol(to)?)))
            .collect::<Result<Vec<_>, Judgement>>()?;
        moves.sort_unstable();

        let (reading, mut image) = (self.read(parent), self.examples.like());
        // The data speaks against such a row, but that does not show the claim to be false.
        let unsure =
            |cause: Refusal| Judgement::Unknown(Finding::new(format!("an image with {cause}")));
        let edits = self.edits(parent, &reading, &moves).map_err(unsure)?;
        // A conversation cuts the texts short.
        if self.pipeline.schema.follow(parent, &edits, &mut image).is_err() {
            image.push_edited(parent, &edits);
        }
        let differs = |(_, (made, given)): &(usize, (&str, &str))| {
            fingerprint([*made].into_iter()) != fingerprint([*given].into_iter())
        };
        if let Some((text, (made, _))) =
            image.at(0).texts().zip(row.texts()).enumerate().find(differs)
        {
            return Err(Judgement::Invalid(Finding {
                text: Some(text),
                ..refuted("the map gives another row").expecting(made)
            }));
        }
        let is_injective = |map: &Hom| {
            // The codes of one word may merge when they move, as they do in a swap.
            let is_counted = |&&it: &&Symbol| !self.lexicon.is_code(it) || map.apply(it) == it;
            let counted = || reading.symbols().iter().filter(is_counted);
            let images: rustc_hash::FxHashSet<Symbol> =
                counted().map(|&it| map.apply(it)).collect();
            let mut others = reading.symbols().iter().filter(|it| !is_counted(it));
            images.len() == counted().count() && others.all(|&it| !images.contains(&map.apply(it)))
        };
        let fault = match self.words.check_row(self.lexicon, reading.symbols(), &moves) {
            Ok(map) if is_injective(&map) && reading.allows(map.moves()) => {
                let lineage =
                    Lineage { parent: claim.parent, map, symbols: reading.symbols().into() };
                let fault = columns.compare(claim.parent, &edits, row).err();
                return fault.and_then(Untraced::judgement).map_or(Ok(lineage), Err);
            }
            Ok(map) if is_injective(&map) && reading.withheld().is_some() => {
                return Err(unsure("a word that more depends on than its meaning"));
            }
            Ok(_) => "it merges two symbols, or moves one that must stay".to_owned(),
            Err(violation) => violation.to_string(),
        };
        Err(match claim.trust {
            Trust::PreservesLexicon if self.is_given => {
                Judgement::Invalid(refuted("the kernel refuses the map").with_detail(fault))
            }
            _ => Judgement::Unknown(
                Finding::new("the map does not preserve the lexicon").with_detail(fault),
            ),
        })
    }
}
