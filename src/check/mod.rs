//! Jobs that judge rows, lexicons, specs and models. Start at `verify`.
//!
//! - `verify` gives each row a verdict, and tests a lexicon against a composition.
//! - `certificate` writes the witnesses of those verdicts to a file, and checks such a file again.
//! - `probe` asks whether a model respects a lexicon's symmetries.
//! - `report` measures what new rows add to a training set.
//! - `regress` runs a spec's own tests, and compares two versions of a lexicon.
//! - `diagram` draws a lexicon's symmetries. It shares the HTML `page` with `probe` and `report`.
//!
//! No job here calls a row valid on its own authority. That takes the witness checker, or a
//! composition that the user supplies.

pub(crate) mod certificate;
mod diagram;
mod page;
mod probe;
pub(crate) mod regress;
pub(crate) mod report;
pub(crate) mod verify;

pub use certificate::Certificate;
pub use probe::{Model, Probe, ProbeOptions};
pub use regress::{Change, Edit, GroupDiff, NamedFact, Spec, TestOutcome, TestVerdict};
pub use report::{Report, ReportOptions};
pub use verify::{Refinement, Verdicts, VerifyOptions};
