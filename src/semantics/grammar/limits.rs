//! The limits on the work for one row. Passing one makes the row unknown.

use crate::data::tree::MAX_BYTES;
use crate::semantics::Finding;

/// The most tokens in a source.
pub(super) const MAX_TOKENS: usize = 500;
/// Whatever is stored costs steps too, so this bounds memory as well as time.
const STEPS: usize = 2_000_000;

#[derive(Debug, Clone, Copy)]
pub(super) enum Limit {
    Tokens,
    Bytes,
    Steps,
}

impl Limit {
    pub(super) fn finding(self) -> Finding {
        match self {
            Self::Tokens => Finding::new("too long")
                .with_detail(format!("the source has more than {MAX_TOKENS} tokens")),
            Self::Bytes => Finding::new("too long")
                .with_detail(format!("a text or a meaning has more than {MAX_BYTES} bytes")),
            Self::Steps => Finding::new("budget spent")
                .with_detail(format!("its derivations take more than {STEPS} steps")),
        }
    }
}

pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn for_one_row() -> Self {
        Self(STEPS)
    }

    pub(super) fn for_rows(rows: usize) -> Self {
        Self(rows * STEPS)
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        self.0 = self.0.checked_sub(steps).ok_or(Limit::Steps)?;
        Ok(())
    }
}
