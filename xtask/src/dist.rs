//! `cargo xtask dist`: the release archive, which the GitHub Action can install.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use sha2::{Digest, Sha256};

use crate::{repository, shell};

/// Pack the program for this machine's platform into an archive, with its checksum
#[derive(clap::Args)]
pub struct Args {
    /// An `assay` that is built already [default: build it with the profile `dist`]
    #[arg(long, value_name = "FILE")]
    assay: Option<PathBuf>,
    /// Where to write them [default: target/archives]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

const DOCUMENTS: [&str; 4] = ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"];

/// Each shell, with the file name that it looks for.
const COMPLETIONS: [(&str, &str); 3] =
    [("bash", "assay.bash"), ("fish", "assay.fish"), ("zsh", "_assay")];

pub fn run(Args { assay, output }: Args) -> anyhow::Result<ExitCode> {
    let assay = shell::given_or_built(assay.as_deref(), "--bin=assay")?;
    let output = output.unwrap_or_else(|| repository().join("target/archives"));
    println!("{}", pack(&assay, &output)?.display());
    Ok(ExitCode::SUCCESS)
}

fn pack(assay: &Path, output: &Path) -> anyhow::Result<PathBuf> {
    let ask = |program: &str, arguments: &[&str]| {
        shell::output(&mut shell::command(&repository(), program, arguments))
    };
    let program = assay.to_string_lossy();
    let version = ask(&program, &["--version"])?;
    let version = version.strip_prefix("assay ").context("the program is not assay")?;
    let name = format!("assay-{version}-{}", ask("rustc", &["--print", "host-tuple"])?);

    fs::create_dir_all(output)?;
    let draft = tempfile::tempdir_in(output)?;
    let folder = draft.path().join(&name);
    fs::create_dir_all(folder.join("completions"))?;
    fs::copy(assay, folder.join("assay"))?;
    for document in DOCUMENTS {
        fs::copy(repository().join(document), folder.join(document))?;
    }
    for (shell, file) in COMPLETIONS {
        let script = ask(&program, &["completions", shell])?;
        fs::write(folder.join("completions").join(file), script + "\n")?;
    }

    let (archive, checksum) = (format!("{name}.tar.gz"), format!("{name}.tar.gz.sha256"));
    let arguments = ["--owner=0", "--group=0", "--numeric-owner", "-czf", &archive, &name];
    shell::output(&mut shell::command(draft.path(), "tar", &arguments))?;
    let digest = hex::encode(Sha256::digest(fs::read(draft.path().join(&archive))?));
    fs::write(draft.path().join(&checksum), format!("{digest}  {archive}\n"))?;
    for file in [&archive, &checksum] {
        fs::rename(draft.path().join(file), output.join(file))?;
    }
    Ok(output.join(archive))
}
