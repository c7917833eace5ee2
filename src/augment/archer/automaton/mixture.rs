//! The mean of an automaton, which remembers far back, and an n-gram model, which never gives 0.

use super::{Automaton, NGram, Prefix, SequenceModel};
use crate::Result;

#[derive(Debug)]
pub(crate) struct Mixture(pub(crate) Automaton, pub(crate) NGram);

impl SequenceModel for Mixture {
    fn fit(&mut self, alphabet: &[String], sequences: &[Vec<u32>]) -> Result<()> {
        self.0.fit(alphabet, sequences)?;
        self.1.fit(alphabet, sequences)
    }

    fn predict(&self, prefixes: &mut [Prefix]) -> Result<()> {
        self.0.predict(prefixes)?;
        for Prefix { symbols, candidates, chances, .. } in prefixes {
            chances.iter_mut().for_each(|chance| *chance *= 0.5);
            self.1.add_chances(symbols, candidates, chances, 0.5);
        }
        Ok(())
    }
}
