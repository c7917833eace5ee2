//! A program as the model that is probed.

use serde::Deserialize;
use serde_json::json;

use super::Program;
use crate::Result;
use crate::check::Model;
use crate::wording::counted;

impl Model for Program {
    fn answer(&self, sources: &[String]) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Reply {
            targets: Vec<String>,
        }
        let Reply { targets } = self.ask("answer", json!({ "sources": sources }))?;
        if targets.len() != sources.len() {
            let (given, asked) =
                (counted(targets.len(), "target"), counted(sources.len(), "source"));
            return Err(self.fault(format!("gave {given} for {asked}")));
        }
        Ok(targets)
    }
}
