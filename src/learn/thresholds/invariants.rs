//! What it takes to call a row wrong on the word of other rows.

/// The trusted rows that an invariant is tried on, spread over the file.
pub(crate) const TRIED: usize = 2000;
/// An invariant holds in this share of the rows that it applies to. Public data has wrong rows.
pub(crate) const NEARLY_ALL: f64 = 0.9;
/// Where only counts speak against a row, a right one may be accused no more often than this.
const FALSE_ALARMS: f64 = 0.025;
/// New rows are often made for the rarest classes, which are then so much commoner than in trusted ones.
pub(crate) const SKEW: usize = 4;
/// Two columns are copies of each other if they are equal in this share of their rows.
pub(crate) const COPIES: f64 = 0.99;
/// Numbers or cells agree by chance in a few rows. In so many, with different values, they do not.
pub(crate) const COINCIDENCES: usize = 3;
/// The rows that show numbers to be offsets, if their name does not say so.
pub(crate) const OFFSETS: usize = 8;
/// Operators are words, of which there are always more, if this share of them is spelled in sentences.
pub(crate) const LEXICAL: f64 = 2.0 / 3.0;
/// A list of more labels or values is no closed set, and is too long for a spec.
pub(crate) const MOST_NAMES: usize = 5000;

pub(crate) fn nearly_all(part: usize, whole: usize) -> bool {
    whole > 0 && part as f64 >= NEARLY_ALL * whole as f64
}

/// Whether a right row will seldom do what only so many of the trusted rows were the first to do.
/// One more is assumed, since a few rows show little.
pub(crate) fn is_rare(false_alarms: usize, rows: usize) -> bool {
    (false_alarms + 1) as f64 <= FALSE_ALARMS * (rows + 1) as f64
}
