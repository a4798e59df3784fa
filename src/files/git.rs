//! Asks git about a repository.

use std::{
    io::{self, BufRead, BufReader, Read, Seek, Write},
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::decode;

pub const SUBMODULE_MODE: &str = "160000";
pub const LINK_MODE: &str = "120000";

/// A file, link or submodule of a commit.
pub struct Entry {
    mode: String,
    pub id: String,
    pub path: String,
}

impl Entry {
    pub fn is_submodule(&self) -> bool {
        self.mode == SUBMODULE_MODE
    }

    pub fn is_link(&self) -> bool {
        self.mode == LINK_MODE
    }
}

/// It takes no lock, so it disturbs no other git.
fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).arg("--no-optional-locks").args(arguments).stdin(Stdio::null());
    command
}

/// What git prints when run in `folder`.
pub fn output(folder: &Path, arguments: &[&str]) -> anyhow::Result<String> {
    let output = command(folder, arguments).output().context("cannot run git")?;
    ensure!(output.status.success(), "git: {}", decode(&output.stderr).text.trim());
    Ok(decode(&output.stdout).text)
}

/// The top of the closest repository around an absolute folder.
pub fn top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// The id of the commit that `name` stands for.
pub fn commit(folder: &Path, name: &str) -> anyhow::Result<String> {
    let spelled = format!("{name}^{{commit}}");
    let id = output(folder, &["rev-parse", "--verify", "--end-of-options", &spelled])
        .context("there is no such commit; a shallow clone may need to fetch it")?;
    Ok(id.trim_end().to_owned())
}

/// The latest commit that both `commit` and `HEAD` come from, if the clone has it.
pub fn merge_base(folder: &Path, commit: &str) -> Option<String> {
    Some(output(folder, &["merge-base", "HEAD", commit]).ok()?.trim_end().to_owned())
}

/// What a commit holds at any depth below `folder`, with paths from there.
pub fn tree(folder: &Path, commit: &str) -> anyhow::Result<Vec<Entry>> {
    let rows = output(folder, &["ls-tree", "-r", "-z", commit])?;
    let entries = rows.split('\0').filter_map(|row| {
        let (fields, path) = row.split_once('\t')?;
        let (mode, _type, id) = fields.split(' ').map(str::to_owned).next_tuple()?;
        Some(Entry { mode, id, path: path.to_owned() })
    });
    Ok(entries.collect())
}

/// At least the tracked paths below `folder` at which the work tree differs from a commit.
pub fn possibly_changed(folder: &Path, commit: &str) -> anyhow::Result<FxHashSet<String>> {
    // `git diff` would write to the index.
    let flags = ["--name-only", "-z", "--no-renames", "--relative", "--ignore-submodules"];
    let differing = output(folder, &[&["diff-index"][..], &flags, &[commit, "--"]].concat())?;
    // Git does not look at a file that is marked as unchanged, and lists it with another letter.
    let marked = output(folder, &["ls-files", "-v", "-z"])?;
    let marked = marked.split('\0').filter_map(|row| row.split_once(' '));
    let marked = marked.filter(|&(mark, path)| mark != "H" && folder.join(path).exists());
    Ok(differing.split('\0').chain(marked.map(|it| it.1)).map(str::to_owned).collect())
}

/// Hands each blob to `take`, with its place among `entries`; `None` if it has more than `max_bytes`.
pub fn read_blobs<'a>(
    folder: &Path,
    entries: impl Iterator<Item = &'a Entry>,
    max_bytes: u64,
    mut take: impl FnMut(usize, Option<Vec<u8>>),
) -> anyhow::Result<()> {
    let entries = entries.collect_vec();
    let mut list = tempfile::tempfile()?;
    list.write_all(entries.iter().flat_map(|it| [&it.id, "\n"]).collect::<String>().as_bytes())?;
    list.rewind()?;
    let mut git = command(folder, &["cat-file", "--batch"]);
    let mut git = git.stdin(list).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut blobs = BufReader::new(git.stdout.take().context("cannot run git")?);
    let read = entries.iter().enumerate().try_for_each(|(index, Entry { id, path, .. })| {
        let mut header = String::new();
        blobs.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.with_context(|| {
            format!("the clone lacks the object {id}, which holds {path}; fetch it")
        })?;
        let mut blob = (size <= max_bytes).then(|| vec![0; size as usize]);
        match &mut blob {
            Some(blob) => blobs.read_exact(blob)?,
            None => _ = io::copy(&mut blobs.by_ref().take(size), &mut io::sink())?,
        }
        take(index, blob);
        anyhow::Ok(blobs.read_exact(&mut [0])?)
    });
    drop(blobs);
    git.wait()?;
    read
}
