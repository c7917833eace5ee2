//! Sentences that have several targets whatever their words are, as `a or b, 3 times` has.

use rustc_hash::FxHashMap;

use crate::learn::frames::Frames;
use crate::learn::thresholds::swaps::{AMBIGUOUS, CONFIRMING_ROWS, MOST_TRIED};

/// For each frame, whether its source may have other targets for a reason that is not its word.
///
/// If the word chose the target, no word would be seen with two. Where the sentences are
/// ambiguous, about as many are as chance gives.
pub(super) fn find(frames: &Frames<'_>, target: usize) -> Vec<bool> {
    let sole = |number: usize| match frames.fillers(number) {
        [words] => Some(&words[..]),
        _ => None,
    };
    let mut with_source = FxHashMap::<u64, Vec<_>>::default();
    // For each type: the words that two targets of one source share, and the pairs of words that they have.
    let mut tally = vec![(0, 0); frames.words.types().len()];
    for (number, seen) in frames.distinct.iter().enumerate() {
        let Some(words) = sole(number) else { continue };
        let (earlier, (shared, pairs)) =
            (with_source.entry(seen.source).or_default(), &mut tally[frames.type_of(words[0])]);
        for others in earlier.iter().filter_map(|&it| sole(it)) {
            *shared += words.iter().filter(|it| others.binary_search(it).is_ok()).count();
            *pairs += words.len() * others.len();
        }
        earlier.extend((earlier.len() < MOST_TRIED).then_some(number));
    }
    let is_ambiguous = |word_type: usize| {
        let ((shared, pairs), size) = (tally[word_type], frames.words.types()[word_type].len());
        shared >= CONFIRMING_ROWS && AMBIGUOUS.reached(shared * size, pairs)
    };
    // A target that lacks the word is no reading of the sentence, but an answer from something unseen.
    let of_frame = |number| {
        sole(number).is_some_and(|it| is_ambiguous(frames.type_of(it[0])))
            && !frames.first(number).1.holes_in(target).is_empty()
    };
    (0..frames.distinct.len()).map(of_frame).collect()
}
