//! Where the library runs. It never holds the GIL, and never starts rayon's global pool, whose
//! threads a forked worker would wait for in vain.

use std::cell::OnceCell;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use lexsym::{Error, Interrupt, Result};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;

use crate::errors::raise;

/// How often a waiting caller looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);
/// The most rows for which no threads are started.
const FEW_ROWS: usize = 1024;

enum Message {
    Call(Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>),
    Done,
}

thread_local! {
    /// In the threads of a long job, the way to the Python thread that waits for it.
    static CALLER: OnceCell<Sender<Message>> = const { OnceCell::new() };
}

fn abandoned() -> Error {
    Error::Caller("the call was interrupted".into())
}

fn no_threads(error: impl std::fmt::Display) -> PyErr {
    PyRuntimeError::new_err(format!("cannot start the threads: {error}"))
}

/// Runs a short job, all of it on this thread.
pub(crate) fn short<T: Send>(
    py: Python<'_>,
    job: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    if rayon::current_thread_index().is_none() {
        // From now on this thread is a pool of one.
        let pool = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
        std::mem::forget(pool.map_err(no_threads)?);
    }
    py.detach(job).map_err(raise)
}

/// Runs a job on threads of its own, while this one runs its calls to Python and watches for Ctrl-C.
/// On an exception it returns at once, and the job stops a moment later.
pub(crate) fn long<T: Send + 'static>(
    py: Python<'_>,
    job: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let ((caller, mut messages), interrupt) = (mpsc::channel(), Interrupt::default());
    let (done, heeded) = (Finished(caller.clone()), interrupt.clone());
    let pool = ThreadPoolBuilder::new()
        .start_handler(move |_| {
            heeded.heed();
            CALLER.with(|own| _ = own.set(caller.clone()));
        })
        .build()
        .map_err(no_threads)?;
    let thread = std::thread::Builder::new().spawn(move || {
        let _done = done;
        pool.install(job)
    });
    let thread = thread.map_err(no_threads)?;
    serve(py, &mut messages).inspect_err(|_| interrupt.raise())?;
    let outcome = py.detach(|| thread.join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(raise)
}

/// [`short`] or [`long`], by the number of rows.
pub(crate) fn for_rows<T: Send + 'static>(
    py: Python<'_>,
    rows: usize,
    job: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    if rows <= FEW_ROWS { short(py, job) } else { long(py, job) }
}

/// Reports the end of a job, even by a panic.
struct Finished(Sender<Message>);

impl Drop for Finished {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Done);
    }
}

fn serve(py: Python<'_>, messages: &mut Receiver<Message>) -> PyResult<()> {
    loop {
        let messages = &mut *messages;
        match py.detach(move || messages.recv_timeout(POLL)) {
            Ok(Message::Done) => return Ok(()),
            Ok(Message::Call(call)) => call(py)?,
            Err(_) => {}
        }
        py.check_signals()?;
    }
}

/// Runs Python code on the thread that called into the library. So a plugin is never entered twice
/// at once, sees its caller's thread-local state, and gets Ctrl-C.
pub(crate) fn in_python<T: Send + 'static>(
    call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
) -> Result<T> {
    let Some(caller) = CALLER.with(|caller| caller.get().cloned()) else {
        return Python::attach(call).map_err(|error| Error::Caller(Box::new(error)));
    };
    let (reply, answer) = mpsc::channel();
    let call = Box::new(move |py: Python<'_>| call(py).map(|value| _ = reply.send(value)));
    caller.send(Message::Call(call)).map_err(|_| abandoned())?;
    answer.recv().map_err(|_| abandoned())
}
