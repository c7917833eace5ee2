//! Jobs that judge: rows, lexicons and specs.

pub(crate) mod regress;
pub(crate) mod report;
pub(crate) mod verify;

pub use regress::{Change, Edit, GroupDiff, NamedFact, Spec, TestOutcome, TestVerdict};
pub use report::{Report, ReportOptions};
pub use verify::{Refinement, Verdicts, VerifyOptions};
