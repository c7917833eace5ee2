//! Child processes that never outlive the command.

use std::io;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The children that lead a process group, which a signal to us does not reach.
static LEADERS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn leaders() -> MutexGuard<'static, Vec<u32>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills those groups. No child is started, or seen to end, for as long as the result is held.
pub(crate) fn kill_programs() -> impl Sized {
    let leaders = leaders();
    leaders.iter().for_each(|&leader| group::kill(leader));
    leaders.iter().for_each(|&leader| group::reap(leader));
    leaders
}

#[derive(Debug)]
pub(super) struct Process(Child);

impl Process {
    pub(super) fn start(command: &mut Command) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let mut leaders = leaders();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        leaders.extend(group::is_led_by(child.id()).then(|| child.id()));
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self(child), input, output))
    }

    /// Whether it has exited, although a child of its own may still hold its pipes.
    pub(super) fn has_ended(&mut self) -> bool {
        !matches!(self.0.try_wait(), Ok(None))
    }

    /// Kills it if it outlasts `grace`, and what is left of its group. Says how it ended.
    pub(super) fn end(&mut self, grace: Duration) -> String {
        let start = Instant::now();
        while start.elapsed() < grace && !self.has_ended() {
            std::thread::sleep(Duration::from_millis(2));
        }
        let id = self.0.id();
        leaders().extract_if(.., |leader| *leader == id).for_each(group::kill);
        let _ = self.0.kill();
        self.0.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

#[cfg(unix)]
mod group {
    use rustix::process::{Pid, Signal, WaitOptions, getpgid, kill_process_group, waitpid};

    fn pid(id: u32) -> Option<Pid> {
        Pid::from_raw(id.try_into().ok()?)
    }

    pub(super) fn is_led_by(id: u32) -> bool {
        pid(id).is_some_and(|pid| getpgid(Some(pid)) == Ok(pid))
    }

    pub(super) fn kill(leader: u32) {
        let _ = pid(leader).map(|pid| kill_process_group(pid, Signal::KILL));
    }

    pub(super) fn reap(leader: u32) {
        let _ = pid(leader).map(|pid| waitpid(Some(pid), WaitOptions::empty()));
    }
}

/// Elsewhere the console sends Ctrl-C to every child.
#[cfg(not(unix))]
mod group {
    pub(super) fn is_led_by(_: u32) -> bool {
        false
    }

    pub(super) fn kill(_: u32) {}

    pub(super) fn reap(_: u32) {}
}
