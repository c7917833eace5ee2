//! How alike two tokens are spelled.

/// No more of a token is compared.
const MOST_LETTERS: usize = 48;
/// A shorter common start is chance, unless it is the whole of both parts.
const LEAST_STEM: usize = 3;
/// What a common part loses for each part before it.
const LATER_PART: f32 = 0.5;

/// A token's runs of letters and digits: `to`, `city` and `2` for `_to_city_2`.
pub(super) struct Spelling(Vec<Vec<char>>);

impl Spelling {
    pub(super) fn of(token: &str) -> Self {
        let letters: Vec<char> = token.chars().take(MOST_LETTERS).collect();
        let parts = letters.split(|c| !c.is_alphanumeric()).filter(|part| !part.is_empty());
        Self(parts.map(<[char]>::to_vec).collect())
    }

    /// From 0 to 1. It is highest where the common parts come first and leave little over.
    pub(super) fn likeness(&self, other: &Self) -> f32 {
        let (mut best, mut shared) = (0.0_f32, 0);
        for (nth, ours) in self.0.iter().enumerate() {
            let mut longest = 0;
            for (mth, theirs) in other.0.iter().enumerate() {
                let stem = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
                if stem >= LEAST_STEM || (stem > 0 && ours == theirs) {
                    let place = LATER_PART.powi((nth + mth) as i32);
                    best = best.max(place * stem as f32 / ours.len().max(theirs.len()) as f32);
                    longest = longest.max(stem);
                }
            }
            shared += longest;
        }
        if shared == 0 {
            return 0.0;
        }
        best * (shared as f32 / self.letters().max(other.letters()) as f32).sqrt()
    }

    fn letters(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}
