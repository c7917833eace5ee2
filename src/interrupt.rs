//! Stopping a job from another thread.
//!
//! The job's loops call [`poll`], which unwinds. So no function needs a path for giving up, and all
//! that the job holds is freed on the way out.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Until some job is interrupted, a poll is one load.
static ANY_RAISED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static HEEDED: RefCell<Option<Interrupt>> = const { RefCell::new(None) };
}

/// Stops the library's work on the threads that heed it.
///
/// Give a job a rayon pool of its own, and call [`Self::heed`] in the pool's `start_handler`. After
/// [`Self::raise`], the job unwinds as if it had panicked, but prints nothing. An
/// [`Augmenter`](crate::Augmenter) that it was using stays usable.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Has the work on this thread stop when the interrupt is raised.
    pub fn heed(&self) {
        HEEDED.set(Some(self.clone()));
    }

    /// Asks the work to stop, and does not wait for it.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
        ANY_RAISED.store(true, Ordering::Relaxed);
    }
}

/// Unwinds if this thread's job was interrupted. Each loop that may run for long must reach a call.
#[inline]
pub(crate) fn poll() {
    if ANY_RAISED.load(Ordering::Relaxed) {
        unwind_if_raised();
    }
}

#[cold]
fn unwind_if_raised() {
    let is_raised = |it: &Interrupt| it.0.load(Ordering::Relaxed);
    if HEEDED.with_borrow(|it| it.as_ref().is_some_and(is_raised)) && !std::thread::panicking() {
        std::panic::resume_unwind(Box::new("interrupted"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AugmentOptions, Augmenter, Examples};

    #[test]
    fn only_the_threads_that_heed_it_stop() {
        let examples = Examples::from_pairs([("walk", "W"), ("run", "R"), ("run twice", "R R")]);
        let fit = || Augmenter::fit(&examples, AugmentOptions::default()).is_ok();
        let interrupt = Interrupt::default();
        let heeded = interrupt.clone();
        let pool = rayon::ThreadPoolBuilder::new().start_handler(move |_| heeded.heed());
        let pool = pool.build().unwrap();
        assert!(pool.install(fit));
        interrupt.raise();
        assert!(std::thread::scope(|scope| scope.spawn(|| pool.install(fit)).join()).is_err());
        assert!(fit());
    }
}
