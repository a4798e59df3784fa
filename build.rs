//! Records the commit that Assay is built from, for the reports of `assay bench scale`.

use std::{path::Path, process::Command};

fn main() {
    // Only a release build is worth timing, and a new stamp recompiles the crate after each commit.
    if std::env::var("PROFILE").as_deref() != Ok("release") {
        println!("cargo::rerun-if-changed=build.rs");
        return;
    }
    println!("cargo::rerun-if-changed=src");
    // A copy of the package inside some other repository must not take that one's commit.
    if !Path::new(".git").exists() {
        return;
    }
    let changes = git(&["status", "--porcelain", "src", "Cargo.toml", "Cargo.lock"]);
    if let (Some(commit), Some(changes)) = (git(&["rev-parse", "HEAD"]), changes) {
        println!("cargo::rustc-env=ASSAY_BUILD_COMMIT={commit}");
        println!("cargo::rustc-env=ASSAY_BUILD_DIRTY={}", !changes.is_empty());
    }
    if let Some(log) =
        git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| Path::new(log).exists())
    {
        println!("cargo::rerun-if-changed={log}");
    }
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").arg("--no-optional-locks").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
