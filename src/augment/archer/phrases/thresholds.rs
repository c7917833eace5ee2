//! The numbers that the phrase sampler depends on, and why.

// Declining

/// The share of held-out parses that must be right. Samples also go wrong in their grammar, which no
/// parse shows, so they are right less often than this.
/// `docs/measurements/new-shapes.md` has the calibration.
pub(super) const LEAST_RIGHT_PERCENT: usize = 95;
/// The share of held-out rows that must have a parse. Below it, most rules are whole rows learned by
/// heart, and the few parses say little of them.
pub(super) const LEAST_PARSED_PERCENT: usize = 25;
/// The share of samples that must parse back to their own target. The others are dropped, but where
/// they are many the rules disagree on what words mean, and the rest are doubtful too.
pub(super) const LEAST_READ_BACK_PERCENT: usize = 90;
/// The draws that measure it, to within 3 points.
pub(super) const TRIAL: usize = 500;
pub(super) const FOLDS: usize = 10;
/// Enough to tell 95% from 90%, with a quarter of them parsed.
pub(super) const MOST_HELD_OUT: usize = 1000;
/// Rules are learned from this many rows at most, so that declining takes seconds.
pub(crate) const MOST_ROWS: usize = 5000;

// Learning

/// Fewer cases than this may be slips of the aligner, or of a writer.
pub(super) const FEW: usize = 3;
/// A smaller share of the cases may be such slips too.
pub(super) const NOTABLE_SHARE: f32 = 0.1;
/// The least overlap of the places that two sorts fill, if they are to count as one.
pub(super) const MERGE_SIMILARITY: f32 = 0.3;
/// A rule may stand where it has this lift. A clause has far less where a noun phrase belongs.
pub(super) const LIFT: f32 = 0.7;
/// Two words that should have met this often, and never did, avoid each other: chance does so 1 in 20.
pub(super) const MOST_EXPECTED: f32 = 3.0;

// Risks, in nats. They choose among wordings, among parses, and among samples.

/// With this lift a context has no risk.
pub(super) const SAFE_LIFT: f32 = 2.0;
/// The risk of a lift that is e times lower. It is steep, so that a wording that fits beats a common one.
pub(super) const CONTEXT_RISK: f32 = 3.0;
/// Two words that meet for the first time at a slot.
pub(super) const NEW_BIGRAM: f32 = 1.5;
/// A sort that a spec allows in a place, and training does not show there.
pub(super) const NEW_SORT: f32 = 1.0;
/// Each rule of a sample, since people ask short questions.
pub(super) const RULE_RISK: f32 = 1.0;
/// A rule that one row has. It falls with the count.
pub(super) const THIN_RISK: f32 = 2.0;
/// The factor on the risk of a phrase in the middle of another.
pub(super) const EMBEDDING: f32 = 1.5;

// Drawing

/// A meaning's weight is flatter than its count, for variety.
pub(super) const MEANING_POWER: f32 = 0.7;
/// A wording's weight is sharper than its count, for safety.
pub(super) const WORDING_POWER: f32 = 1.5;
/// The phrases that are tried in one slot.
pub(super) const TRIES: usize = 4;
/// The rules that one draw may try, which also bounds a sample's depth and length.
pub(super) const DRAW_STEPS: usize = 40;

// Parsing

/// The phrases that are kept for one run of words.
pub(super) const BEAM: usize = 8;
/// A sentence that needs more steps has too many readings to trust one.
pub(super) const PARSE_STEPS: usize = 5000;
