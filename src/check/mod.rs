//! Jobs that judge: rows, lexicons, specs and models.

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
