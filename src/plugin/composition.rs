//! A program as a composition procedure.

use serde::{Deserialize, Serialize};

use super::Program;
use crate::Result;
use crate::data::Examples;
use crate::semantics::{Composition, Finding, Judgement};

const BATCH: usize = 256;

#[derive(Serialize)]
struct Request<'a> {
    fields: &'a [String],
    examples: &'a [Vec<&'a str>],
}

#[derive(Deserialize)]
struct Reply {
    judgements: Vec<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    verdict: Verdict,
    cause: Option<String>,
    detail: Option<String>,
    expected: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Valid,
    Invalid,
    Unknown,
}

impl Composition for Program {
    fn judge(&self, examples: &Examples) -> Result<Vec<Judgement>> {
        let all: Vec<Vec<&str>> =
            examples.iter().map(|example| example.texts().collect()).collect();
        let mut judged = Vec::with_capacity(all.len());
        for batch in all.chunks(BATCH) {
            let Reply { judgements } =
                self.ask("judge", Request { fields: examples.fields(), examples: batch })?;
            if judgements.len() != batch.len() {
                return Err(self.fault(format!(
                    "gave {} judgements for {} examples",
                    judgements.len(),
                    batch.len()
                )));
            }
            judged.extend(judgements.into_iter().map(
                |Answer { verdict, cause, detail, expected }| {
                    let finding = Finding {
                        detail,
                        expected,
                        ..Finding::new(cause.unwrap_or_else(|| "no cause given".to_owned()))
                    };
                    match verdict {
                        Verdict::Valid => Judgement::Valid,
                        Verdict::Invalid => Judgement::Invalid(finding),
                        Verdict::Unknown => Judgement::Unknown(finding),
                    }
                },
            ));
        }
        Ok(judged)
    }
}
