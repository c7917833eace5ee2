//! Word alignment.

mod ibm2;
mod simple;

pub use ibm2::Ibm2;
pub use simple::SimpleAligner;

use crate::Result;

/// A source and a target as token numbers. Each side numbers its tokens from 0.
pub type TokenPair<'a> = (&'a [u32], &'a [u32]);

/// Links between the positions, from 0, of a source token and a target token.
pub type Links = Vec<(usize, usize)>;

/// Finds which source tokens account for which target tokens.
pub trait Aligner {
    /// The links of each pair, in order.
    fn align(&self, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>>;
}
