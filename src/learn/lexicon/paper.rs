//! Appendix D.1 of the LexSym paper (Akyürek and Andreas 2023).
//!
//! It takes meanings from an aligner, and joins any words that share a context and a tag.
//!
//! A word that is given several tags gets its commonest.

use std::collections::{BTreeMap, HashMap};

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::bitext::{Bitext, Unit};
use super::findings::{Findings, FoundType};
use crate::learn::align::align_all;
use crate::learn::thresholds::lexicon::PAPER_LINKS;
use crate::learn::{Aligner, TokenPair};
use crate::{Error, Result};

/// The settings of the paper's recipe.
#[non_exhaustive]
pub struct PaperRecipe<'a> {
    /// Where meanings come from.
    pub aligner: &'a dyn Aligner,
    /// How many tokens on each side make a word's context.
    pub window: usize,
    /// Each word's part of speech. Only words with the same tag, or with none, are linked.
    pub tags: HashMap<String, String>,
}

impl std::fmt::Debug for PaperRecipe<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("PaperRecipe");
        fields.field("window", &self.window).field("tags", &self.tags).finish_non_exhaustive()
    }
}

impl<'a> PaperRecipe<'a> {
    /// The recipe with a window of 1 and no tags.
    pub fn new(aligner: &'a dyn Aligner) -> Self {
        Self { aligner, window: 1, tags: HashMap::new() }
    }

    pub(super) fn learn(&self, corpus: &Bitext) -> Result<Findings> {
        if !self.tags.is_empty() && self.tags.keys().all(|word| corpus.source.find(word).is_none())
        {
            return Err(Error::Usage(
                "no tagged word is in the data: each line has a word, then its tag".to_owned(),
            ));
        }
        let mut counts = vec![0; corpus.source.size()];
        corpus.source.rows().flatten().for_each(|&word| counts[word as usize] += 1);
        let meanings = self.meanings(corpus, &counts)?;
        let mut types = self.types(corpus, &meanings);
        types.iter_mut().for_each(|found| {
            found.words.sort_by_key(|&word| std::cmp::Reverse(counts[word as usize]))
        });
        // The paper tests no swap.
        Ok(Findings { types, meanings, as_written: true, ..Findings::default() })
    }

    /// The symbols that are linked to at least 1% of a word's occurrences, and so to no other word.
    fn meanings(&self, corpus: &Bitext, counts: &[usize]) -> Result<Vec<Vec<Unit>>> {
        let [sources, targets] = [&corpus.source, &corpus.target].map(|side| -> Vec<Vec<&str>> {
            side.rows().map(|row| row.iter().map(|&unit| side.text(unit)).collect()).collect()
        });
        let pairs: Vec<TokenPair<'_>> = sources
            .iter()
            .zip(&targets)
            .map(|(source, target)| (&source[..], &target[..]))
            .collect();
        let mut links: BTreeMap<(Unit, Unit), usize> = BTreeMap::new();
        let rows = corpus.source.rows().zip(corpus.target.rows());
        for ((source, target), found) in rows.zip(align_all(self.aligner, &pairs)?) {
            for (i, j) in found {
                *links.entry((target[j], source[i])).or_default() += 1;
            }
        }
        let common = links
            .into_iter()
            .filter(|&((_, word), count)| PAPER_LINKS.reached(count, counts[word as usize]));
        let common: Vec<(Unit, Unit)> = common.map(|(entry, _)| entry).collect();
        let mut meanings = vec![Vec::new(); counts.len()];
        for claims in common.chunk_by(|a, b| a.0 == b.0) {
            if let &[(symbol, word)] = claims {
                meanings[word as usize].push(symbol);
            }
        }
        Ok(meanings)
    }

    /// The connected components of the graph that links words with a common context and tag.
    fn types(&self, corpus: &Bitext, meanings: &[Vec<Unit>]) -> Vec<FoundType> {
        let source = &corpus.source;
        let has_meaning = |word: Unit| !meanings[word as usize].is_empty();
        let mut components = UnionFind::new(source.size());
        let mut first_in_context = FxHashMap::default();
        for sentence in source.rows() {
            for (at, &word) in sentence.iter().enumerate().filter(|&(_, &word)| has_meaning(word)) {
                let (left, right) =
                    (&sentence[at.saturating_sub(self.window)..at], &sentence[at + 1..]);
                let context = (
                    left,
                    &right[..right.len().min(self.window)],
                    self.tags.get(source.text(word)),
                );
                components.union(*first_in_context.entry(context).or_insert(word), word);
            }
        }
        let mut types: BTreeMap<Unit, Vec<Unit>> = BTreeMap::new();
        for word in source.all_units().filter(|&word| has_meaning(word)) {
            types.entry(components.find(word)).or_default().push(word);
        }
        types
            .into_values()
            .filter(|words| words.len() > 1)
            .map(|words| FoundType { words, after: Vec::new(), evidence: Vec::new() })
            .collect()
    }
}
