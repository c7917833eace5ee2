//! A program as a model of sequences, or as a reorderer.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Program;
use crate::Result;
use crate::augment::{BiSymbol, Prefix, Reorderer, SequenceModel};

impl SequenceModel for Program {
    fn fit(&mut self, alphabet: &[String], sequences: &[Vec<u32>]) -> Result<()> {
        let request = json!({ "alphabet": alphabet, "sequences": sequences });
        self.ask::<IgnoredAny>("fit-sequences", request).map(drop)
    }

    fn predict(&self, prefixes: &mut [Prefix]) -> Result<()> {
        #[derive(Deserialize)]
        struct Reply {
            chances: Vec<Vec<f32>>,
        }
        let symbols = Vec::from_iter(prefixes.iter().map(|prefix| &prefix.symbols));
        let candidates = Vec::from_iter(prefixes.iter().map(|prefix| &prefix.candidates));
        let Reply { chances } =
            self.ask("predict", json!({ "prefixes": symbols, "candidates": candidates }))?;
        if !chances.iter().map(Vec::len).eq(candidates.iter().map(|all| all.len())) {
            return Err(self.fault("did not give one chance for each candidate of each prefix"));
        }
        prefixes.iter_mut().zip(chances).for_each(|(prefix, chances)| prefix.chances = chances);
        Ok(())
    }
}

impl Reorderer for Program {
    fn fit(&mut self, rows: &[(Vec<BiSymbol>, String)]) -> Result<()> {
        let targets = Vec::from_iter(rows.iter().map(|(_, target)| target));
        let rows = Vec::from_iter(rows.iter().map(|(row, _)| trimmed(row)));
        self.ask::<IgnoredAny>("fit-reorderer", json!({ "rows": rows, "targets": targets }))
            .map(drop)
    }

    fn reorder(&self, rows: &[Vec<BiSymbol>]) -> Result<Vec<Option<String>>> {
        #[derive(Deserialize)]
        struct Reply {
            targets: Vec<Option<String>>,
        }
        let rows = Vec::from_iter(rows.iter().map(|row| trimmed(row)));
        let Reply { targets } = self.ask("reorder", json!({ "rows": rows }))?;
        match targets.len() == rows.len() {
            true => Ok(targets),
            false => {
                Err(self.fault(format!("gave {} targets for {} rows", targets.len(), rows.len())))
            }
        }
    }
}

fn trimmed(row: &[BiSymbol]) -> Vec<(&str, &str)> {
    row.iter().map(|(words, symbol)| (words.trim(), symbol.as_str())).collect()
}
