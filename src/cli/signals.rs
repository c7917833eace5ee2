//! Ending on a signal with no temporary file and no child process left behind.

use crate::data::files::discard_unfinished;
use crate::plugin::kill_programs;

fn end(signal: i32) -> ! {
    let _no_more = (discard_unfinished(), kill_programs());
    std::process::exit(128 + signal)
}

/// If this fails, an old output is still safe.
#[cfg(unix)]
pub(super) fn watch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let wanted = [SIGINT, SIGTERM, SIGQUIT, SIGXFSZ].into_iter().chain(hangup);
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) {
        // Once SIGXFSZ is caught, a write past the limit on a file's size fails as on a full disk.
        let wait = move || signals.forever().find(|&signal| signal != SIGXFSZ).map(end);
        let _ = std::thread::Builder::new().spawn(wait);
    }
}

/// A handler would undo `nohup`. Where the system does not tell, the signal is left alone.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_none_or(|mask| mask >> (signal - 1) & 1 == 1)
}

#[cfg(not(unix))]
pub(super) fn watch() {
    const SIGINT: i32 = 2;
    let _ = ctrlc::set_handler(|| end(SIGINT));
}
