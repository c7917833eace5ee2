//! Word alignment: which source tokens account for which target tokens.
//!
//! Start at the `Aligner` trait. `hmm` is the default, `ibm` has IBM Models 1 and 2, and `simple` a
//! rule for noiseless data. All three work on `numbered` tokens. `align_all` calls any aligner, a
//! user's included, and gives links that are in range, sorted and distinct.

mod hmm;
mod ibm;
mod numbered;
mod simple;

use std::ops::Range;

pub use hmm::Hmm;
pub use ibm::{Ibm1, Ibm2};
pub use simple::SimpleAligner;

use crate::data::{Links, SpanLinks};
use crate::wording::counted;
use crate::{Error, Result};

/// The longest side for the aligners that weigh each of its tokens against each of the other's.
pub(crate) const MOST_COMPARED: usize = 1000;

/// The tokens of a source and of its target.
pub type TokenPair<'a> = (&'a [&'a str], &'a [&'a str]);

/// Finds which source tokens account for which target tokens.
///
/// ```
/// use lexsym::{Aligner, Hmm, TokenPair};
///
/// let pairs: [TokenPair<'_>; 2] = [
///     (&["rivers", "in", "ohio"], &["river", "loc", "stateid(ohio)"]),
///     (&["utah", "rivers"], &["river", "stateid(utah)"]),
/// ];
/// assert_eq!(Hmm::new(0).align(&pairs)?[1], [(0, 1), (1, 0)]);
/// # Ok::<(), lexsym::Error>(())
/// ```
pub trait Aligner: Send + Sync {
    /// The links of each pair, in order. The pairs are also all that it has to learn from.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if the pairs are more than a built-in aligner takes, or the implementation's own.
    fn align(&self, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>>;
}

/// Each pair's links, checked, in order and without repeats, whatever the aligner gave.
pub(crate) fn align_all(aligner: &dyn Aligner, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>> {
    let mut all = aligner.align(pairs)?;
    if let Some(fault) = fault(&all, pairs) {
        return Err(Error::Usage(format!("the aligner {fault}")));
    }
    for links in &mut all {
        links.sort_unstable();
        links.dedup();
    }
    Ok(all)
}

/// What an aligner did wrong, if these cannot be the links of the pairs.
pub(crate) fn fault(all: &[Links], pairs: &[TokenPair<'_>]) -> Option<String> {
    if all.len() != pairs.len() {
        return Some(format!("gave {} lists of links for {} pairs", all.len(), pairs.len()));
    }
    (1..).zip(all.iter().zip(pairs)).find_map(|(number, (links, (source, target)))| {
        let (i, j) = links.iter().find(|&&(i, j)| i >= source.len() || j >= target.len())?;
        Some(format!(
            "gave the link {i}-{j}, which is out of range: pair {number} has {} and {} tokens",
            source.len(),
            target.len()
        ))
    })
}

fn refuse_long_pairs(aligner: &str, pairs: &[TokenPair<'_>]) -> Result<()> {
    let lengths = pairs.iter().map(|(source, target)| source.len().max(target.len()));
    (1..).zip(lengths).find(|&(_, length)| length > MOST_COMPARED).map_or(Ok(()), |(nth, length)| {
        Err(Error::Usage(format!(
            "{aligner} takes rows of up to {}, but example {nth} has {}\n  help: `hmm` takes any length",
            counted(MOST_COMPARED, "token"),
            counted(length, "token")
        )))
    })
}

/// Links between all the tokens that linked spans touch. Each side's tokens are in order and apart.
pub(crate) fn token_links(
    links: &SpanLinks,
    sources: &[Range<usize>],
    targets: &[Range<usize>],
) -> Links {
    let touched = |tokens: &[Range<usize>], span: &Range<usize>| {
        tokens.partition_point(|token| token.end <= span.start)
            ..tokens.partition_point(|token| token.start < span.end)
    };
    let mut found = Links::new();
    for (source, target) in links {
        for i in touched(sources, source) {
            found.extend(touched(targets, target).map(|j| (i, j)));
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}
