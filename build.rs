//! Records the commit that Assay is built from, for the reports of `assay bench scale`.

use std::{path::Path, process::Command};

const SOURCES: [&str; 3] = ["src", "Cargo.toml", "Cargo.lock"];

fn main() {
    // Only a release build is worth timing.
    if std::env::var("PROFILE").as_deref() != Ok("release") {
        println!("cargo::rerun-if-changed=build.rs");
        return;
    }
    // A commit alone changes nothing of the program, so the stamp of its sources stays true.
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    // A copy of the package inside some other repository must not take that one's commit.
    if !Path::new(".git").exists() {
        return;
    }
    let changes = git(&[&["status", "--porcelain"][..], &SOURCES].concat());
    if let (Some(commit), Some(changes)) = (git(&["rev-parse", "HEAD"]), changes) {
        println!("cargo::rustc-env=ASSAY_BUILD_COMMIT={commit}");
        println!("cargo::rustc-env=ASSAY_BUILD_DIRTY={}", !changes.is_empty());
    }
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").arg("--no-optional-locks").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
