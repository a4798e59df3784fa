//! A rewritten copy of a tree, in a scratch folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::Context;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use tempfile::TempDir;

use super::rewrite::{Rewrite, Rewritten};
use crate::{
    extract::{on_workers, workspace::Workspace},
    files::interrupt::{self, Deferral},
};

/// Larger files are generated or minified, and are copied as they are.
const MAX_REWRITTEN_BYTES: u64 = 400_000;

pub(super) struct RewrittenTree {
    pub root: PathBuf,
    /// For each line of each rewritten file, the line that it came from.
    lines: FxHashMap<SmolStr, Vec<u32>>,
    _scratch: TempDir,
    _deferral: Deferral,
}

impl RewrittenTree {
    pub fn new(original: &Path, rewrite: Rewrite) -> anyhow::Result<Self> {
        let original = original.canonicalize()?;
        let deferral = interrupt::defer();
        let scratch = private_scratch_folder()?;
        let name = match rewrite {
            Rewrite::Folder => "déjà vu (copie 2)".as_ref(),
            _ => original.file_name().unwrap_or("tree".as_ref()),
        };
        let root = scratch.path().join(name);
        copy_tree(&original, &root)
            .with_context(|| format!("cannot copy {}", original.display()))?;

        let workspace = Workspace::open(&root)?;
        let rewrite_file = |path: &SmolStr| {
            let lines = rewrite_in_place(&root.join(path.as_str()), path, rewrite).transpose()?;
            Some(lines.map(|lines| (path.clone(), lines)))
        };
        let lines: io::Result<_> =
            on_workers(|| workspace.paths().par_iter().filter_map(rewrite_file).collect());
        let lines = lines.context("cannot rewrite the copy")?;
        Ok(Self { root, lines, _scratch: scratch, _deferral: deferral })
    }

    pub fn changed_files(&self) -> impl Iterator<Item = &SmolStr> {
        self.lines.keys()
    }

    pub fn original_line(&self, file: &str, line: u32) -> u32 {
        let original = || self.lines.get(file)?.get((line as usize).checked_sub(1)?).copied();
        original().unwrap_or(line)
    }
}

/// The copy may hold secrets that the original's permissions kept from other users.
fn private_scratch_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("assay-").tempdir()
}

fn rewrite_in_place(file: &Path, path: &str, rewrite: Rewrite) -> io::Result<Option<Vec<u32>>> {
    let metadata = file.symlink_metadata()?;
    if !rewrite.touches(path) || !metadata.is_file() || metadata.len() > MAX_REWRITTEN_BYTES {
        return Ok(None);
    }
    let text = String::from_utf8(fs::read(file)?).ok();
    let Some(Rewritten { text, lines }) = text.and_then(|text| rewrite.apply(path, &text)) else {
        return Ok(None);
    };
    // The copy of a read-only file is read-only too.
    fs::remove_file(file)?;
    fs::write(file, text)?;
    fs::set_permissions(file, metadata.permissions())?;
    Ok(Some(lines))
}

fn copy_tree(original: &Path, copy: &Path) -> anyhow::Result<()> {
    let scratch = copy.parent().unwrap_or(copy).canonicalize()?;
    let walk = ignore::WalkBuilder::new(original)
        .standard_filters(false)
        .filter_entry(move |entry| entry.file_name() != ".git" && entry.path() != scratch)
        .build();
    for entry in walk {
        interrupt::check()?;
        let entry = entry?;
        let (from, to) = (entry.path(), copy.join(entry.path().strip_prefix(original)?));
        match entry.file_type() {
            Some(kind) if kind.is_dir() => fs::create_dir_all(to)?,
            Some(kind) if kind.is_file() => drop(fs::copy(from, to)?),
            #[cfg(unix)]
            Some(kind) if kind.is_symlink() => {
                let Ok(target) = from.canonicalize() else { continue };
                let inside = target.strip_prefix(original).map(|inside| copy.join(inside));
                std::os::unix::fs::symlink(inside.unwrap_or(target), to)?;
            }
            _ => {}
        }
    }
    Ok(())
}
