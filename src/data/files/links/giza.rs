//! GIZA++'s A3 files. A record has three lines:
//!
//! ```text
//! # Sentence pair (1) source length 2 target length 2 alignment score : 0.01
//! paint RED
//! NULL ({ }) paint ({ 1 }) red ({ 2 })
//! ```

use super::positions::Tokenised;

pub(super) const HEADING: &str = "# Sentence pair";

/// The record's links, from the tokens of its third line to those of its second.
pub(super) fn parse<'a>(produced: &'a str, producing: &'a str) -> Result<Tokenised<'a>, String> {
    let produced: Vec<&str> = produced.split_whitespace().collect();
    let (mut producers, mut links) = (Vec::new(), Vec::new());
    let mut words = producing.split_whitespace();
    while let Some(producer) = words.next() {
        if words.next() != Some("({") {
            return Err(format!("`{producer}` is not followed by `({{`, as in `red ({{ 2 }})`"));
        }
        loop {
            let word =
                words.next().ok_or_else(|| format!("the list after `{producer}` has no `}})`"))?;
            if word == "})" {
                break;
            }
            let position: usize =
                word.parse().map_err(|_| format!("`{word}` is not a token's position"))?;
            if !(1..=produced.len()).contains(&position) {
                return Err(format!(
                    "the link from `{producer}` to {position} is out of range: the line above has tokens 1 to {}",
                    produced.len()
                ));
            }
            links.extend(producers.len().checked_sub(1).map(|i| (i, position - 1)));
        }
        producers.push(producer);
    }
    match producers.split_first() {
        Some((&"NULL", producers)) => {
            Ok(Tokenised { tokens: [producers.to_vec(), produced], links })
        }
        _ => Err("the line does not start with `NULL ({`".into()),
    }
}
