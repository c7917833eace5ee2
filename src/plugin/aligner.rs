//! A program as an aligner.

use serde::{Deserialize, Serialize};

use super::Program;
use crate::Result;
use crate::data::Links;
use crate::learn::align::fault;
use crate::learn::{Aligner, TokenPair};

/// An aligner learns from the whole corpus, so that goes in one request. A reply has a limit on its
/// size, so it may hold only the first pairs' links, and we ask for the rest.
#[derive(Serialize)]
#[serde(untagged)]
enum Request<'a> {
    Corpus { pairs: &'a [TokenPair<'a>] },
    Rest { from: usize },
}

#[derive(Deserialize)]
struct Reply {
    links: Vec<Links>,
    #[serde(default)]
    more: bool,
}

impl Aligner for Program {
    fn align(&self, pairs: &[TokenPair<'_>]) -> Result<Vec<Links>> {
        let Reply { mut links, mut more } = self.ask("align", Request::Corpus { pairs })?;
        while more && links.len() < pairs.len() {
            let rest: Reply = self.ask("align", Request::Rest { from: links.len() })?;
            more = rest.more && !rest.links.is_empty();
            links.extend(rest.links);
        }
        fault(&links, pairs).map_or(Ok(links), |fault| Err(self.fault(fault)))
    }
}
