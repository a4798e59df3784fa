//! The scripts of the GitHub Action, with a folder for the server and a stand-in for `assay`.
#![cfg(target_os = "linux")]

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use tempfile::TempDir;

const RELEASE: &str = "server/demo/assay/releases/download/v1.2.3";

struct Runner(TempDir);

impl Runner {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn stand_in(&self, name: &str, script: &str) -> PathBuf {
        let path = self.path(name);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// Packs a release with `cargo xtask dist`, and returns its archive.
    fn release(&self) -> String {
        let mut dist = Command::new(env!("CARGO_BIN_EXE_xtask"));
        dist.args(["dist", "--assay"]).arg(self.stand_in("built", "echo assay 1.2.3"));
        printed(&dist.arg("--output").arg(self.path(RELEASE)).output().unwrap(), 0)
    }

    fn step(&self, script: &str, variable: &str, value: &str) -> Output {
        let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.github/action");
        let folder = self.0.path();
        Command::new(scripts.join(script))
            .current_dir(folder)
            .env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()))
            .env("RUNNER_TEMP", folder)
            .env("GITHUB_OUTPUT", self.path("outputs"))
            .env("GITHUB_PATH", self.path("path"))
            .env("GITHUB_SERVER_URL", format!("file://{}", self.path("server").display()))
            .env("ASSAY_ACTION_REPOSITORY", "demo/assay")
            .env(variable, value)
            .output()
            .unwrap()
    }

    fn find(&self, reference: &str) -> Output {
        self.step("find", "ASSAY_ACTION_REF", reference)
    }

    fn last_line(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap().lines().last().unwrap().to_owned()
    }
}

fn printed(output: &Output, code: i32) -> String {
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
}

#[test]
fn installs_the_archive_of_its_ref_and_leaves_other_refs_to_be_built() {
    let runner = Runner::new();
    runner.release();
    for reference in ["", "main", "v9.9.9"] {
        printed(&runner.find(reference), 0);
        assert_eq!(runner.last_line("outputs"), "found=false", "{reference}");
    }
    printed(&runner.find("v1.2.3"), 0);
    assert_eq!(runner.last_line("outputs"), "found=true");
    let installed = Path::new(&runner.last_line("path")).join("assay");
    assert_eq!(printed(&Command::new(installed).output().unwrap(), 0), "assay 1.2.3");
}

#[test]
fn refuses_an_archive_without_a_checksum_that_fits() {
    let runner = Runner::new();
    let archive = runner.release();
    fs::write(&archive, "other").unwrap();
    assert!(printed(&runner.find("v1.2.3"), 2).contains("checksum"));
    fs::remove_file(runner.release() + ".sha256").unwrap();
    assert!(printed(&runner.find("v1.2.3"), 2).contains("checksum"));
}

#[test]
fn passes_arguments_as_text_and_exits_as_assay_does() {
    let runner = Runner::new();
    runner.stand_in("assay", "printf '[%s]' \"$@\"; exit 1");
    let run = |arguments| runner.step("run", "ASSAY_ACTION_ARGS", arguments);
    assert_eq!(
        printed(&run("eval --extractor a='b {}'\n\"$(echo c)\" $HOME * ; ''"), 1),
        "[eval][--extractor][a=b {}][$(echo c)][$HOME][*][;][]"
    );
    assert!(printed(&run("eval 'open"), 2).contains("Close each quote"));
}
