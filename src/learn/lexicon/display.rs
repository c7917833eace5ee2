//! The summary of a learned lexicon that `Display` prints.

use std::collections::BTreeMap;
use std::fmt;

use super::{Evidence, Induction, Reason};
use crate::wording::{counted, some_of};

impl fmt::Display for Induction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        let words: usize = self.types().map(<[_]>::len).sum();
        let mut lines = vec![format!(
            "{} in {}",
            counted(words, "word"),
            counted(self.types().count(), "type")
        )];
        for (words, evidence) in self.types().zip(self.evidence()) {
            lines.push(format!("  {}", some_of(words.iter(), SHOWN)));
            lines.extend(evidence.map(|Evidence { uses, predicted, contradicted }| {
                let uses = counted(uses, "use");
                format!("    {uses}: other rows predict {predicted}, and contradict {contradicted}")
            }));
        }
        let mut by_reason: BTreeMap<Reason, Vec<&str>> = BTreeMap::new();
        self.left_alone()
            .for_each(|(word, reason)| by_reason.entry(reason).or_default().push(word));
        for (reason, words) in by_reason {
            lines.push(format!(
                "{} left alone: {reason}\n  {}",
                counted(words.len(), "word"),
                some_of(words.iter(), 2 * SHOWN)
            ));
        }
        f.write_str(&lines.join("\n"))
    }
}
