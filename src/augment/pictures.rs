//! The pictures of new examples.

use indexmap::IndexSet;

use super::Origin;
use crate::data::{Album, CodeMap, Picture};
use crate::lexicon::Lexicon;
use crate::{Error, Result};

impl Album {
    /// Tells the quantiser which codes each word of this lexicon claims.
    pub fn follow(&mut self, lexicon: &Lexicon) -> Result<()> {
        let mut claims = IndexSet::new();
        claims.extend(lexicon.claims().into_iter().map(|(_, codes)| codes));
        self.quantiser.group(&Vec::from_iter(claims))
    }

    /// The picture of a new example that was made with this lexicon.
    pub fn picture(&self, lexicon: &Lexicon, origin: &Origin) -> Result<Picture> {
        let (file, map) = self.recipe(lexicon, origin)?;
        let (picture, _) = self.read(file)?;
        Ok(self.apply(&[&picture], &[&map])?.remove(0))
    }

    /// The file that a new example's picture is made from, and the map that makes it.
    fn recipe(&self, lexicon: &Lexicon, origin: &Origin) -> Result<(usize, CodeMap)> {
        let file = origin.parent().and_then(|parent| self.of_row.get(parent));
        let (&file, moves) = file.zip(origin.moves()).ok_or_else(|| {
            Error::Usage(format!("the example is no image of a row of {}", self.name))
        })?;
        let pairs = moves.iter().filter_map(|&(from, to)| lexicon.code(from).zip(lexicon.code(to)));
        Ok((file, pairs.collect()))
    }
}
