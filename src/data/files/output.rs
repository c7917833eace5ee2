//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::ErrorKind::{InvalidInput, Unsupported};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::{TempDir, TempPath};

use super::format::{is_gzip, is_standard_stream};
use crate::{Error, Result};

const BUFFER_BYTES: usize = 256 * 1024;

/// As many as Linux follows.
const MAX_SYMLINKS: usize = 40;

/// The temporary files of this process, which a signal would leave behind.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes all temporary files. No file is begun or renamed for as long as the result is held.
pub(crate) fn discard_unfinished() -> impl Sized {
    let paths = unfinished();
    paths.iter().for_each(|path| _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)));
    paths
}

/// A buffered output that takes the place of its destination only on [`Self::commit`].
pub(crate) struct OutputFile {
    name: String,
    buffer: BufWriter<Sink>,
    /// The temporary file, which is deleted when dropped, and its destination.
    rename: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    /// `None` and `-` are standard output.
    pub(crate) fn create(path: Option<&Path>) -> Result<Self> {
        let new = |name, sink, rename| {
            Ok(Self { name, buffer: BufWriter::with_capacity(BUFFER_BYTES, sink), rename })
        };
        let Some(path) = path.filter(|path| !is_standard_stream(path)) else {
            return new("standard output".into(), Sink::Standard(io::stdout()), None);
        };
        let name = path.display().to_string();
        let (file, rename) = open(path).map_err(|error| Error::io(&name, error))?;
        if is_gzip(path) {
            new(name, Sink::Gzip(Box::new(GzEncoder::new(file, Compression::default()))), rename)
        } else {
            new(name, Sink::Plain(file), rename)
        }
    }

    pub(crate) fn write_whole(path: Option<&Path>, text: &str) -> Result<()> {
        let mut file = Self::create(path)?;
        file.write_text(text)?;
        file.commit()
    }

    pub(crate) fn write_text(&mut self, text: &str) -> Result<()> {
        self.buffer.write_all(text.as_bytes()).map_err(|error| Error::io(&self.name, error))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn commit(self) -> Result<()> {
        Self::commit_all([self])
    }

    /// Renames none of the files until all are written, so that a full disk cannot split a pair.
    pub(crate) fn commit_all(files: impl IntoIterator<Item = Self>) -> Result<()> {
        Self::commit_with(None, files)
    }

    /// As [`Self::commit_all`], after the folder that the files point into.
    pub(crate) fn commit_with(
        folder: Option<OutputFolder>,
        files: impl IntoIterator<Item = Self>,
    ) -> Result<()> {
        let mut renames = Vec::new();
        for Self { name, buffer, rename } in files {
            let sink = buffer.into_inner().map_err(io::IntoInnerError::into_error);
            let replaces = rename.as_ref().is_some_and(|(_, destination)| destination.exists());
            sink.and_then(|sink| sink.close(replaces)).map_err(|error| Error::io(&name, error))?;
            renames.extend(rename.map(|rename| (name, rename)));
        }
        let _not_interrupted = unfinished();
        let _old = folder.map(OutputFolder::commit).transpose()?;
        renames.into_iter().try_for_each(|(name, (temporary, destination))| {
            temporary.persist(destination).map_err(|failure| Error::io(name, failure.error))
        })
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

/// A folder that replaces its destination, with all that is in it, only when it is committed.
pub(crate) struct OutputFolder {
    /// It holds the new folder, and later the old one. It is deleted when dropped.
    temporary: TempDir,
    destination: PathBuf,
}

impl OutputFolder {
    pub(super) fn create(path: &Path) -> Result<Self> {
        let (destination, fault) = (follow_links(path), |error| Error::io(path.display(), error));
        let mut unfinished = unfinished();
        let temporary =
            tempfile::Builder::new().prefix(".lexsym-").tempdir_in(folder(&destination));
        let temporary = temporary.map_err(fault)?;
        unfinished.push(temporary.path().to_owned());
        fs::create_dir(temporary.path().join("new")).map_err(fault)?;
        Ok(Self { temporary, destination })
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let _not_interrupted = unfinished();
        fs::write(self.temporary.path().join("new").join(name), bytes)
            .map_err(|error| Error::io(self.destination.join(name).display(), error))
    }

    fn commit(self) -> Result<TempDir> {
        let [new, old] = ["new", "old"].map(|name| self.temporary.path().join(name));
        let cleared =
            if self.destination.exists() { fs::rename(&self.destination, &old) } else { Ok(()) };
        let moved = cleared.and_then(|()| {
            fs::rename(new, &self.destination)
                .inspect_err(|_| _ = fs::rename(old, &self.destination))
        });
        moved.map_err(|error| Error::io(self.destination.display(), error))?;
        Ok(self.temporary)
    }
}

enum Sink {
    Standard(io::Stdout),
    Plain(File),
    Gzip(Box<GzEncoder<File>>),
}

impl Sink {
    fn stream(&mut self) -> &mut dyn Write {
        match self {
            Self::Standard(stream) => stream,
            Self::Plain(stream) => stream,
            Self::Gzip(stream) => stream,
        }
    }

    /// With `syncs`, it waits for the disk: some report that they are full only then.
    fn close(self, syncs: bool) -> io::Result<()> {
        let file = match self {
            Self::Standard(mut stream) => return stream.flush(),
            Self::Plain(file) => file,
            Self::Gzip(stream) => stream.finish()?,
        };
        match if syncs { file.sync_data() } else { Ok(()) } {
            Err(error) if matches!(error.kind(), Unsupported | InvalidInput) => Ok(()),
            synced => synced,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream().flush()
    }
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let old = match fs::metadata(path) {
        Ok(old) => Some(old),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let destination = follow_links(path);
    if is_descriptor(&destination) || old.as_ref().is_some_and(|old| !old.is_file()) {
        // Appending respects a shell's `>>`.
        return Ok((File::options().append(true).open(path)?, None));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Opened here, because tempfile's own files are private and its errors name them.
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let mut unfinished = unfinished();
    unfinished.retain(|path| path.exists());
    let temporary =
        tempfile::Builder::new().prefix(".lexsym-").make_in(folder(&destination), create);
    let (file, temporary) = temporary?.into_parts();
    unfinished.push(temporary.to_path_buf());
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    Ok((file, Some((temporary, destination))))
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
pub(super) fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_SYMLINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path = folder(&path).join(target),
            _ => break,
        }
    }
    path
}

/// `/dev/stdout` may lead to a regular file, but the shell holds that file open.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || (path.starts_with("/proc") && folder(path).ends_with("fd"))
}

pub(super) fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
