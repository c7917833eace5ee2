//! The hash by which repeats are told.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A hash that is equal for examples that differ only in spacing or in how accents are encoded.
pub(crate) fn fingerprint<'a>(texts: impl Iterator<Item = &'a str>) -> u64 {
    texts.fold(0, |seed, text| {
        let text = text.trim();
        if is_plain(text.as_bytes()) {
            return xxh3_64_with_seed(text.as_bytes(), seed);
        }
        let words: Vec<&str> = text.split_whitespace().collect();
        xxh3_64_with_seed(super::composed(&words.join(" ")).as_bytes(), seed)
    })
}

/// Whether the text is printable ASCII with single spaces. Blocks of one size and no branches let
/// it vectorise, and the last block overlaps the one before.
fn is_plain(text: &[u8]) -> bool {
    const BLOCK: usize = 16;
    let is_printable = |byte: &u8| (b' '..=b'~').contains(byte);
    let has_fault = |bytes: &[u8], next: &[u8]| {
        let is_fault = |(a, b): (&u8, &u8)| !is_printable(b) | ((*a == b' ') & (*b == b' '));
        bytes.iter().zip(next).fold(false, |any, pair| any | is_fault(pair))
    };
    let block = |at: usize| has_fault(&text[at..at + BLOCK], &text[at + 1..at + 1 + BLOCK]);
    text.first().is_none_or(is_printable)
        && !match text.len().checked_sub(BLOCK + 1) {
            Some(last) => (0..last).step_by(BLOCK).any(block) || block(last),
            None => has_fault(text, text.get(1..).unwrap_or_default()),
        }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Examples;

    #[test]
    fn fingerprints_ignore_spacing_but_not_field_boundaries() {
        let examples = Examples::from_pairs([
            ("caf\u{e9} noir", "x"),
            (" cafe\u{301}  noir", "x "),
            ("caf\u{e9}", "noir x"),
        ]);
        let prints: Vec<u64> =
            examples.iter().map(|example| fingerprint(example.texts())).collect();
        assert_eq!(prints[0], prints[1]);
        assert_ne!(prints[0], prints[2]);
    }

    #[test]
    fn an_odd_byte_or_a_double_space_is_found_anywhere() {
        for length in 0..70 {
            let text = "x".repeat(length);
            assert!(is_plain(text.as_bytes()));
            for (at, odd) in (0..=length).flat_map(|at| [(at, "\t"), (at, "  ")]) {
                assert!(!is_plain([&text[..at], odd, &text[at..]].concat().as_bytes()));
            }
        }
    }
}
