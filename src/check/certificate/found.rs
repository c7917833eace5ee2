//! Finding a certificate's inputs again.

use std::path::{Path, PathBuf};

use super::compare::Stop;
use super::inputs::{Input, Role, hash, hash_of_file};
use crate::Result;
use crate::data::Dataset;
use crate::lexicon::spec::{bundled, file_or_bundled, included_by};

/// A file, and its hash.
pub(super) type Hashed = (PathBuf, String);

/// The inputs, each with the file that has its hash.
pub(super) struct Found<'a>(pub(super) Vec<(&'a Input, PathBuf)>);

impl<'a> Found<'a> {
    /// Looks among the `given` files, under the inputs' names, and in the certificate's `folder`.
    pub(super) fn new(inputs: &'a [Input], given: &[Hashed], folder: &Path) -> Result<Self, Stop> {
        let is_listed = |file: &&Hashed| inputs.iter().any(|it| it.sha256 == file.1);
        if let Some(file) = given.iter().find(|it| !is_listed(it)) {
            return Err(not_an_input(&file.0));
        }
        let (parts, wholes): (Vec<_>, Vec<_>) = inputs.iter().partition(|it| it.role == Role::Part);
        let (mut found, mut included, mut missing) = (Self(Vec::new()), Vec::new(), None);
        for input in wholes {
            if found.with_role(input.role).is_some() {
                return Err(Stop::Header("two of its inputs have one role".to_owned()));
            }
            let Some(path) = locate(input, inputs, given, folder)? else {
                missing = missing.or(Some(input));
                continue;
            };
            if matches!(input.role, Role::Composition | Role::Lexicon) && !input.bundled {
                included.extend(included_by(&path).into_iter().filter_map(hashed));
            }
            found.0.push((input, path));
        }
        // A spec takes what it includes from beside itself, so no other copy counts.
        if let Some(file) = included.iter().find(|it| parts.iter().all(|part| part.sha256 != it.1))
        {
            return Err(not_an_input(&file.0));
        }
        for part in parts {
            let path = match inputs.iter().any(|it| it.is_parallel_to(&part.name)) {
                true => locate(part, inputs, given, folder)?,
                false => included.iter().find(|it| it.1 == part.sha256).map(|it| it.0.clone()),
            };
            missing = missing.or(path.is_none().then_some(part));
            found.0.extend(path.map(|it| (part, it)));
        }
        let Some(Input { name, role, .. }) = missing else { return Ok(found) };
        Err(Stop::Unknown(match role {
            Role::Part => format!("no file that belongs to another input has the hash of `{name}`"),
            _ => format!("no file has the hash of `{name}`; name it with --input FILE"),
        }))
    }

    fn with_role(&self, role: Role) -> Option<&(&'a Input, PathBuf)> {
        self.0.iter().find(|it| it.0.role == role)
    }

    pub(super) fn data(&self, role: Role) -> Result<Option<Dataset>> {
        let parts = || self.0.iter().filter(|it| it.0.role == Role::Part);
        let find = |name: &str| parts().find(|it| it.0.name == name).map(|it| it.1.clone());
        self.with_role(role).map(|(input, path)| input.read(path, find)).transpose()
    }

    pub(super) fn spec<T>(
        &self,
        role: Role,
        parse: fn(&str, &str) -> Result<T>,
    ) -> Result<Option<T>> {
        let read = |(input, path): &(&Input, PathBuf)| match bundled::find(path)
            .filter(|_| input.bundled)
        {
            Some(text) => parse(text, &input.name),
            None => parse(&file_or_bundled(path, input.encoding()?)?, &path.display().to_string()),
        };
        self.with_role(role).map(read).transpose()
    }
}

/// It fails if a file that was no input stands where this one should.
fn locate(
    input: &Input,
    all: &[Input],
    given: &[Hashed],
    folder: &Path,
) -> Result<Option<PathBuf>, Stop> {
    let name = Path::new(&input.name);
    if input.bundled {
        let is_same = bundled::find(name).is_some_and(|it| hash(it) == input.sha256);
        return Ok(is_same.then(|| name.to_owned()));
    }
    let places =
        [name.to_owned(), folder.join(name), folder.join(name.file_name().unwrap_or_default())];
    let mut files = given.iter().cloned().chain(places.into_iter().filter_map(hashed));
    if let Some((path, _)) = files.find(|it| it.1 == input.sha256) {
        return Ok(Some(path));
    }
    let other = hashed(folder.join(name)).filter(|file| all.iter().all(|it| it.sha256 != file.1));
    other.map_or(Ok(None), |file| Err(not_an_input(&file.0)))
}

/// A pipe or a device could be read for ever.
fn hashed(path: PathBuf) -> Option<Hashed> {
    let hash = path.is_file().then(|| hash_of_file(&path).ok())??;
    Some((path, hash))
}

fn not_an_input(path: &Path) -> Stop {
    Stop::Header(format!("it was not made from this {}", path.display()))
}
