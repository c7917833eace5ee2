//! Keeping outputs off the inputs, and off each other.

use std::fs;
use std::path::Path;

use same_file::Handle;

use super::format::is_standard_stream;
use super::output::{folder, follow_links};
use crate::{Error, Result};

/// Fails if an output is one of the inputs or another output, under any name.
pub(crate) fn refuse_overwrite(inputs: &[&Path], outputs: &[&Path]) -> Result<()> {
    for (at, output) in outputs.iter().enumerate() {
        let name = output.display();
        if let Some(input) = inputs.iter().find(|input| is_same_file(input, output)) {
            let input = input.display();
            let message = format!("{name}: writing it would overwrite the input {input}");
            return Err(Error::Usage(message));
        }
        if inputs.iter().any(|input| is_standard_stream(input)) && is_standard_input(output) {
            let message =
                format!("{name}: writing it would overwrite the input, which comes from it");
            return Err(Error::Usage(message));
        }
        if outputs[..at].iter().any(|other| is_same_file(other, output)) {
            return Err(Error::Usage(format!("{name}: two outputs would go to this one file")));
        }
    }
    Ok(())
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let path = follow_links(path);
        Some(folder(&path).canonicalize().ok()?.join(path.file_name()?))
    };
    match (fs::metadata(a), fs::metadata(b)) {
        _ if is_standard_stream(a) || is_standard_stream(b) => false,
        // Devices and pipes lose nothing, and opening a pipe to compare it could block.
        (Ok(x), Ok(y)) => {
            x.is_file() && y.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
        }
        (Err(_), Err(_)) => place(a).is_some_and(|a| Some(a) == place(b)),
        _ => false,
    }
}

/// Whether the shell has redirected this file to us.
fn is_standard_input(path: &Path) -> bool {
    let compare = |input| Handle::from_path(path).map(|file| file == input);
    !is_standard_stream(path)
        && path.is_file()
        && Handle::stdin().and_then(compare).unwrap_or(false)
}
