//! A child process that answers each line of JSON with one line of JSON.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::process::Process;
use crate::{Error, Result};

const VERSION: u32 = 1;
const MOST_REPLY_BYTES: u64 = 64 << 20;
/// How often we look whether a silent program is still there.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// How long a program gets to end by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(500);

/// A running program that serves as a composition, an aligner, a sequence model, a reorderer, a
/// quantiser or a model to probe. It is ended when dropped.
#[derive(Debug)]
pub struct Program {
    name: String,
    timeout: Duration,
    connection: Mutex<Connection>,
}

/// Threads do the reading and writing, so that a program that does neither cannot block us.
#[derive(Debug)]
struct Connection {
    process: Process,
    requests: Option<Sender<Vec<u8>>>,
    replies: Receiver<Vec<u8>>,
    next_id: u64,
    /// The first failure, which is also the answer to any later request.
    failure: Option<String>,
}

#[derive(Serialize)]
struct Request<'a, T> {
    version: u32,
    id: u64,
    job: &'a str,
    #[serde(flatten)]
    body: T,
}

#[derive(Deserialize)]
struct Envelope {
    id: u64,
    error: Option<String>,
}

impl Program {
    /// Starts a program, which has `timeout` to answer each batch. Its standard error is ours.
    ///
    /// If `command` gives it a process group of its own, all of that group is ended with it.
    pub fn start(mut command: Command, timeout: Duration) -> Result<Self> {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        let name = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let (process, mut input, output) =
            Process::start(&mut command).map_err(|error| Error::Program {
                command: name.clone(),
                cause: format!("could not be started: {error}"),
            })?;
        let ((requests, to_write), (have_read, replies)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(1));
        std::thread::spawn(move || {
            to_write.into_iter().try_for_each(|line| input.write_all(&line))
        });
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            let mut line = Vec::new();
            while output
                .by_ref()
                .take(MOST_REPLY_BYTES)
                .read_until(b'\n', &mut line)
                .is_ok_and(|bytes| bytes > 0)
            {
                if have_read.send(std::mem::take(&mut line)).is_err() {
                    break;
                }
            }
        });
        Ok(Self {
            name,
            timeout,
            connection: Mutex::new(Connection {
                process,
                requests: Some(requests),
                replies,
                next_id: 0,
                failure: None,
            }),
        })
    }

    pub(super) fn fault(&self, cause: impl Into<String>) -> Error {
        Error::Program { command: self.name.clone(), cause: cause.into() }
    }

    /// After a failure the program is ended, since its later replies could answer the wrong request.
    pub(super) fn ask<R: DeserializeOwned>(&self, job: &str, body: impl Serialize) -> Result<R> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        connection.exchange(job, body, self.timeout).map_err(|cause| {
            connection.end(Duration::ZERO);
            self.fault(&*connection.failure.get_or_insert(cause))
        })
    }
}

impl Connection {
    fn exchange<R: DeserializeOwned>(
        &mut self,
        job: &str,
        body: impl Serialize,
        timeout: Duration,
    ) -> Result<R, String> {
        let id = self.next_id;
        self.next_id += 1;
        let mut request = serde_json::to_vec(&Request { version: VERSION, id, job, body })
            .map_err(|error| error.to_string())?;
        request.push(b'\n');
        // If it has died, the reply will say so.
        let _ = self.requests.as_ref().ok_or("was ended after an earlier failure")?.send(request);
        let reply = match self.receive(timeout) {
            Ok(reply) if reply.len() as u64 >= MOST_REPLY_BYTES => {
                return Err(format!("sent a line of over {} MiB", MOST_REPLY_BYTES >> 20));
            }
            Ok(reply) => reply,
            Err(RecvTimeoutError::Timeout) => {
                return Err(format!(
                    "gave no answer within {} s\n  help: it must flush its output after each line; --timeout allows more time",
                    timeout.as_secs_f64()
                ));
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(format!("ended without an answer ({})", self.end(GRACE)));
            }
        };
        let malformed = |error: serde_json::Error| {
            let start: String = String::from_utf8_lossy(&reply).trim().chars().take(80).collect();
            format!("answered {start:?}, which is not a reply: {error}")
        };
        match serde_json::from_slice(&reply).map_err(malformed)? {
            Envelope { error: Some(error), .. } => Err(format!("reported: {error}")),
            Envelope { id: answered, .. } if answered != id => {
                Err(format!("answered request {answered} when it was asked {id}"))
            }
            _ => serde_json::from_slice(&reply).map_err(malformed),
        }
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        let (start, mut has_ended) = (Instant::now(), false);
        loop {
            match self.replies.recv_timeout(POLL_INTERVAL.min(timeout)) {
                Err(RecvTimeoutError::Timeout) if has_ended => {
                    return Err(RecvTimeoutError::Disconnected);
                }
                Err(RecvTimeoutError::Timeout) if start.elapsed() < timeout => {}
                received => return received,
            }
            // A reply may still be in the pipe after it has ended, so we wait once more.
            has_ended = self.process.has_ended();
        }
    }

    /// Closes the program's input, kills it if it outlasts `grace`, and says how it ended.
    fn end(&mut self, grace: Duration) -> String {
        self.requests = None;
        self.process.end(grace)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.end(GRACE);
    }
}
