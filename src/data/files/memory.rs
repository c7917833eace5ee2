//! Refusing a job that needs more memory than the process may have, which the system would kill.

use std::fs;
use std::path::Path;

use indicatif::HumanCount;

use super::limits::MB;
use crate::{Error, InputError, Result};

/// What a whole job takes for each byte of the examples' texts. Any other byte of a file is held once.
const JOB_PER_BYTE: u64 = 3;
/// What it takes for each row besides.
const JOB_PER_ROW: u64 = 150;
/// What it takes to record where a cell is. In a wide table this outweighs the cost of the rows.
const PER_CELL: u64 = 24;
/// A job below this size always fits, since the program alone takes more.
const NEGLIGIBLE: u64 = 8 * MB as u64;

/// What is known of a job so far. The rest is zero, so that a job that may fit goes on.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Size {
    pub(crate) bytes: u64,
    /// Those of the bytes that are the examples' texts.
    pub(crate) text_bytes: u64,
    pub(crate) rows: u64,
    pub(crate) cells: u64,
}

impl Size {
    pub(crate) fn of_bytes(bytes: u64) -> Self {
        Self { bytes, ..Self::default() }
    }

    fn need(self) -> u64 {
        let places = (JOB_PER_ROW * self.rows).max(PER_CELL * self.cells);
        self.bytes + (JOB_PER_BYTE - 1) * self.text_bytes + places
    }

    pub(super) fn fits(self) -> bool {
        self.need() <= NEGLIGIBLE || allowance().is_none_or(|(bytes, _)| self.need() <= bytes)
    }

    pub(crate) fn check(self, file: &str) -> Result<()> {
        if self.fits() { Ok(()) } else { Err(self.refusal(file)) }
    }

    pub(super) fn refusal(self, file: &str) -> Error {
        let megabytes = |bytes: u64| HumanCount(bytes / MB as u64);
        let least = if self.text_bytes == 0 { "at least" } else { "about" };
        let cause = match allowance().filter(|&(bytes, _)| bytes < self.need()) {
            Some((bytes, bound)) => format!(
                "the job needs {least} {} MB of memory, and {bound} {} MB",
                megabytes(self.need()),
                megabytes(bytes)
            ),
            None => "the job needs more memory than the system gives it".to_owned(),
        };
        let help = "split the file, take a sample, or allow more memory".to_owned();
        InputError::in_file(file, cause).with_help(help).into()
    }
}

/// The tightest bound that is known, and the words for it. Swap counts, and what is in use does not.
fn allowance() -> Option<(u64, &'static str)> {
    let machine = fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let swap = meminfo(&machine, "SwapTotal:").unwrap_or(0);
    let with_swap = |bytes: u64| bytes.saturating_add(swap);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = group_limit(Path::new("/sys/fs/cgroup"), &groups);
    let bounds = [
        (process_limit(), "the process's limit (ulimit) is"),
        (group.map(with_swap), "the container's limit (cgroup) is"),
        (meminfo(&machine, "MemTotal:").map(with_swap), "the machine has"),
    ];
    bounds.into_iter().filter_map(|(bytes, bound)| Some((bytes?, bound))).min()
}

fn meminfo(text: &str, key: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    value.trim().strip_suffix(" kB")?.parse::<u64>().ok()?.checked_mul(1024)
}

/// The least limit of the process's control group and of those around it, in either version.
fn group_limit(root: &Path, groups: &str) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let file = match controllers {
            "" => "memory.max",
            "memory" => "memory.limit_in_bytes",
            _ => return None,
        };
        let read = |group| fs::read_to_string(root.join(controllers).join(group).join(file)).ok();
        Path::new(path).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(all(unix, not(target_os = "openbsd")))]
fn process_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn process_limit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_is_held_to_the_least_limit_around_it() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("jobs/memory.max", "500\n"),
            ("jobs/one/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "700\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        assert_eq!(group_limit(root.path(), "0::/jobs/one\n"), Some(500));
        assert_eq!(group_limit(root.path(), "5:cpu:/jobs\n4:memory:/docker/a\n"), Some(700));
        assert_eq!(group_limit(root.path(), "0::/\n"), None);
    }

    #[test]
    fn the_machine_tells_its_memory_in_kibibytes() {
        let text = "MemTotal:       2000 kB\nMemFree:  5 kB\n";
        assert_eq!([meminfo(text, "MemTotal:"), meminfo(text, "Swap")], [Some(2_048_000), None]);
    }
}
