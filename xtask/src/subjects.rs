//! Gets real repositories at their pinned versions into a folder outside this one.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use assay::extract::workspace::Language;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::{repository, shell};

pub struct Subject {
    /// `owner/name` on GitHub.
    pub name: String,
    pin: Pin,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Pin {
    Git {
        commit: String,
        /// Huge generated source that mirrors lack. No checkout has it, so that all are alike.
        #[serde(default)]
        without: Vec<String>,
    },
    Archive {
        pypi: String,
        version: String,
        sha256: String,
    },
}

impl Subject {
    pub fn folder_name(&self) -> String {
        self.name.replace('/', "+")
    }
}

pub fn load() -> anyhow::Result<Vec<Subject>> {
    #[derive(Deserialize)]
    struct Document {
        subjects: BTreeMap<String, Pin>,
    }
    let document: Document =
        assay::files::read_jsonc(&repository().join("expected/corpus/subjects.json"))?;
    Ok(document.subjects.into_iter().map(|(name, pin)| Subject { name, pin }).collect())
}

#[derive(clap::Args)]
pub struct Store {
    /// A folder of git mirrors (OWNER+NAME or OWNER/NAME) and source archives, used before the network
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Where the checkouts are kept [default: assay-corpus in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

/// Holds the SHA-256 of the archive that a folder was unpacked from.
const ARCHIVE_STAMP: &str = ".archive-sha256";

impl Store {
    pub fn folder(&self) -> anyhow::Result<PathBuf> {
        let folder = self.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("assay-corpus")));
        Ok(std::path::absolute(folder.context("no cache folder is known; pass --cache DIR")?)?)
    }

    /// The subject's folder, fetched if need be. Another version there is refused.
    pub fn get(&self, subject: &Subject) -> anyhow::Result<PathBuf> {
        let folder = self.folder()?.join(subject.folder_name());
        if !folder.exists() {
            eprintln!("getting {}", subject.name);
            self.fetch(subject, &folder).with_context(|| format!("cannot get {}", subject.name))?;
        }
        verify(&subject.pin, &folder).with_context(|| {
            format!("refusing {}; delete it to get the pinned version", folder.display())
        })?;
        Ok(folder)
    }

    /// Works in a draft folder, so that an interrupted fetch leaves nothing that looks whole.
    fn fetch(&self, subject: &Subject, folder: &Path) -> anyhow::Result<()> {
        fs::create_dir_all(self.folder()?)?;
        let draft = tempfile::tempdir_in(self.folder()?)?;
        let tree = draft.path().join("tree");
        fs::create_dir(&tree)?;
        match &subject.pin {
            Pin::Git { commit, without } => {
                self.check_out(subject, commit, &tree)?;
                let mut present =
                    without.iter().map(|path| tree.join(path)).filter(|it| it.exists());
                present.try_for_each(fs::remove_file)?;
            }
            Pin::Archive { pypi, version, sha256 } => {
                let name = format!("{pypi}-{version}.tar.gz");
                let archive = match self.local(&[&name], Path::is_file) {
                    Some(archive) => archive,
                    None => download(pypi, version, sha256, draft.path())
                        .map(|()| draft.path().join(&name))?,
                };
                unpack(&archive, sha256, &tree)?;
            }
        }
        Ok(fs::rename(tree, folder)?)
    }

    fn check_out(&self, subject: &Subject, commit: &str, tree: &Path) -> anyhow::Result<()> {
        let names = [subject.folder_name(), subject.name.clone()];
        let places =
            names.map(|name| ["", ".git", "/repo"].map(|ending| format!("{name}{ending}")));
        let is_git = |path: &Path| path.join("objects").is_dir() || path.join(".git").exists();
        if let Some(mirror) = self.local(places.as_flattened(), is_git) {
            git(
                tree,
                &["clone", "--quiet", "--shared", "--no-checkout", &mirror.to_string_lossy(), "."],
            )?;
        } else {
            git(tree, &["init", "--quiet"])?;
            git(
                tree,
                &[
                    "fetch",
                    "--quiet",
                    "--depth=1",
                    &format!("https://github.com/{}", subject.name),
                    commit,
                ],
            )?;
        }
        git(tree, &["read-tree", commit])
            .with_context(|| format!("the source does not hold commit {commit}"))?;
        git(tree, &["update-ref", "--no-deref", "HEAD", commit])?;
        // A mirror may lack large assets. `verify` refuses the checkout if source is missing.
        if let Err(error) = git(tree, &["checkout-index", "--all", "--index"]) {
            eprintln!("warning: {error}");
        }
        Ok(())
    }

    fn local(&self, names: &[impl AsRef<Path>], fits: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let from = std::path::absolute(self.from.as_ref()?).ok()?;
        names.iter().map(|name| from.join(name)).find(|path| fits(path))
    }
}

/// pip checks the hash before it opens the archive.
fn download(package: &str, version: &str, sha256: &str, folder: &Path) -> anyhow::Result<()> {
    fs::write(folder.join("pinned.txt"), format!("{package}=={version} --hash=sha256:{sha256}\n"))?;
    let arguments =
        ["-m", "pip", "download", "--no-deps", "--no-binary", package, "-r", "pinned.txt"];
    shell::output(&mut shell::command(folder, "python3", &arguments)).map(drop)
}

fn unpack(archive: &Path, sha256: &str, tree: &Path) -> anyhow::Result<()> {
    let digest = hex::encode(Sha256::digest(fs::read(archive)?));
    ensure!(
        digest == sha256,
        "{} has SHA-256 {digest}, not the pinned {sha256}",
        archive.display()
    );
    shell::output(shell::command(tree, "tar", &["--strip-components=1", "-xzf"]).arg(archive))?;
    Ok(fs::write(tree.join(ARCHIVE_STAMP), sha256)?)
}

fn verify(pin: &Pin, folder: &Path) -> anyhow::Result<()> {
    match pin {
        Pin::Archive { sha256, .. } => {
            let stamp = fs::read_to_string(folder.join(ARCHIVE_STAMP)).unwrap_or_default();
            ensure!(stamp == *sha256, "it was not unpacked from the archive with SHA-256 {sha256}");
        }
        Pin::Git { commit, without } => {
            let head = git(folder, &["--git-dir=.git", "rev-parse", "HEAD"])?;
            ensure!(head == *commit, "it is at {head}, not at {commit}");
            let status = git(folder, &["status", "--porcelain", "--no-renames", "-z"])?;
            let may_be_missing =
                |path: &str| Language::of(path).is_none() || without.iter().any(|it| it == path);
            let is_allowed = |line: &str| line.strip_prefix(" D ").is_some_and(may_be_missing);
            let change = status.split_terminator('\0').find(|line| !is_allowed(line));
            ensure!(change.is_none(), "it differs from its commit: {}", change.unwrap_or_default());
        }
    }
    Ok(())
}

fn git(folder: &Path, arguments: &[&str]) -> anyhow::Result<String> {
    shell::output(shell::command(folder, "git", &["-c", "core.autocrlf=false"]).args(arguments))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A store whose mirror of `demo/app` has two commits, which are returned too.
    fn store(scratch: &Path) -> (Store, [String; 2]) {
        let mirror = scratch.join("mirrors/demo+app");
        fs::create_dir_all(&mirror).unwrap();
        git(&mirror, &["init", "--quiet"]).unwrap();
        let commits = ["first", "second"].map(|text| {
            fs::write(mirror.join("a.php"), text).unwrap();
            git(&mirror, &["add", "."]).unwrap();
            git(
                &mirror,
                &[
                    "-c",
                    "user.name=test",
                    "-c",
                    "user.email=test@example.com",
                    "commit",
                    "-m",
                    text,
                ],
            )
            .unwrap();
            git(&mirror, &["rev-parse", "HEAD"]).unwrap()
        });
        (Store { from: Some(scratch.join("mirrors")), cache: Some(scratch.join("cache")) }, commits)
    }

    fn at(commit: &str) -> Pin {
        Pin::Git { commit: commit.into(), without: Vec::new() }
    }

    fn refusal(store: &Store, pin: Pin) -> String {
        format!("{:#}", store.get(&Subject { name: "demo/app".into(), pin }).unwrap_err())
    }

    #[test]
    fn gets_the_pinned_commit_and_refuses_any_other_version() {
        let scratch = tempfile::tempdir().unwrap();
        let (store, [first, second]) = store(scratch.path());
        assert!(refusal(&store, at(&"1".repeat(40))).contains("does not hold commit"));

        let folder = store.get(&Subject { name: "demo/app".into(), pin: at(&first) }).unwrap();
        assert_eq!(fs::read_to_string(folder.join("a.php")).unwrap(), "first");
        assert!(refusal(&store, at(&second)).contains(&format!("it is at {first}")));

        fs::remove_file(folder.join("a.php")).unwrap();
        assert!(refusal(&store, at(&first)).contains("differs from its commit"));
    }

    #[test]
    fn leaves_out_the_source_that_a_pin_goes_without() {
        let scratch = tempfile::tempdir().unwrap();
        let (store, [commit, _]) = store(scratch.path());
        let pin = Pin::Git { commit, without: vec!["a.php".into()] };
        let folder = store.get(&Subject { name: "demo/app".into(), pin }).unwrap();
        assert!(!folder.join("a.php").exists());
    }

    #[test]
    fn refuses_an_archive_with_another_hash() {
        let scratch = tempfile::tempdir().unwrap();
        let (store, _) = store(scratch.path());
        fs::write(scratch.path().join("mirrors/app-1.tar.gz"), "other").unwrap();
        let pin = Pin::Archive { pypi: "app".into(), version: "1".into(), sha256: "0".repeat(64) };
        assert!(refusal(&store, pin).contains("not the pinned"));
    }

    #[test]
    fn every_folder_of_labels_has_a_pinned_subject() {
        let pinned: Vec<_> = load().unwrap().iter().map(Subject::folder_name).collect();
        for entry in fs::read_dir(repository().join("expected/corpus")).unwrap().map(Result::unwrap)
        {
            assert!(
                entry.path().is_file()
                    || pinned.contains(&entry.file_name().into_string().unwrap()),
                "{entry:?}"
            );
        }
    }
}
