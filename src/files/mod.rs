//! Reading and writing the files that users keep: text, JSON with comments, atomic replacement.

pub mod git;
pub mod interrupt;
pub mod yaml;

use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use relative_path::PathExt;
use serde::de::DeserializeOwned;
use smol_str::SmolStr;

/// The largest floors, label, facts or configuration file that is read.
pub const MAX_DOCUMENT_BYTES: u64 = 1 << 30;

/// Bytes as text, going by a byte-order mark and else as UTF-8.
pub struct Decoded {
    pub text: String,
    /// Some bytes were not valid, and were replaced.
    pub lossy: bool,
}

/// Reads and decodes a file, refusing one of more than `max_bytes`.
pub fn read_decoded(path: &Path, max_bytes: u64) -> io::Result<Decoded> {
    Ok(decode(&read_bytes(path, max_bytes)?))
}

pub fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    if size > max_bytes {
        return Err(too_large(max_bytes));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    // A pipe has no size, so the limit is held while reading too.
    if file.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
        return Err(too_large(max_bytes));
    }
    Ok(bytes)
}

pub fn too_large(max_bytes: u64) -> io::Error {
    io::Error::other(format!("larger than the limit of {} MiB", max_bytes >> 20))
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let (text, _, lossy) = encoding_rs::UTF_8.decode(bytes);
    Decoded { text: text.into_owned(), lossy }
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let decoded = read_decoded(path, MAX_DOCUMENT_BYTES)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(decoded.text)
}

/// The files in a folder and below it, sorted, without links and what its own `.gitignore` files
/// name. `None` if it is no folder.
pub fn list(folder: &Path) -> anyhow::Result<Option<Vec<SmolStr>>> {
    let folder = Path::new(".").join(folder);
    if !folder.is_dir() {
        return Ok(None);
    }
    let mut walk = ignore::WalkBuilder::new(&folder);
    walk.standard_filters(false).git_ignore(true).require_git(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| ![".git", "node_modules"].iter().any(|it| entry.file_name() == *it));
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry = entry?;
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            files.push(entry.path().relative_to(&folder)?.as_str().into());
        }
    }
    Ok(Some(files))
}

/// Parses JSON that may hold comments and trailing commas. Errors name the line.
pub fn parse_jsonc<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|error| {
        if text.trim().is_empty() { anyhow!("the file is empty") } else { anyhow!("{error}") }
    })
}

pub fn read_jsonc<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    parse_jsonc(&read_text(path)?).with_context(|| path.display().to_string())
}

/// Replaces a file in one step, so that a reader sees the old content or the new.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    replace(path, content.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or pipe cannot be replaced, only written to.
        return fs::write(path, content);
    }
    // Replacing a link would cut it from the file that it names.
    let path =
        if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let _deferral = interrupt::defer();
    let mut draft = tempfile::Builder::new()
        .prefix(".assay-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// The absolute path with every link resolved, also for a file that is not there yet. The empty
/// path is the current folder.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    soft_canonicalize::soft_canonicalize(Path::new(".").join(path))
}

/// A document as it is stored: indented, and ending in a line break.
pub fn pretty_json(document: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(document).expect("documents have only string keys") + "\n"
}
