//! Files that a crash leaves whole or absent.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::Error;

const UNFIT_FOR_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');

/// Any text as a file's name, which every system takes and which cannot leave its folder.
pub(crate) fn file_name(text: &str) -> String {
    utf8_percent_encode(text, UNFIT_FOR_NAMES).to_string()
}

/// A file with these contents, which are on the disk, under a name that begins with `prefix`. Only
/// this user can read it, and it is deleted unless it is [kept](keep).
pub(crate) fn draft(folder: &Path, prefix: &str, contents: &[u8]) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().prefix(prefix).tempfile_in(folder)?;
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Gives a draft its real name.
pub(crate) fn keep(draft: NamedTempFile, path: &Path) -> io::Result<File> {
    let file = draft.persist(path)?;
    // This makes the new name outlive a power cut. Not every system can open a folder.
    _ = File::open(path.with_file_name("")).and_then(|folder| folder.sync_all());
    Ok(file)
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let write = || keep(draft(&path.with_file_name(""), ".", &serde_json::to_vec(value)?)?, path);
    write().map(drop).map_err(|cause| failure("write", path, cause))
}

/// `None` if there is no such file.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    match fs::read(path) {
        Ok(json) => serde_json::from_slice(&json).map_err(|cause| failure("read", path, cause)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(failure("read", path, cause)),
    }
}

pub(crate) fn failure(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Storage(format!("cannot {verb} {}: {cause}", path.display()))
}
