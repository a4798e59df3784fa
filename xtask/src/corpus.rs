//! `cargo xtask corpus`: scores the extractor on real repositories.

use std::{ffi::OsString, process::ExitCode};

use crate::{
    repository,
    subjects::{self, Store},
};

/// Get each labelled real repository at its pinned version, and check its floors
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    store: Store,
    /// Get nothing; only validate the list of subjects, the floors and the labels
    #[arg(long)]
    validate: bool,
    /// Further arguments for `assay eval`, such as --json, --only SUITE or --ratchet
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn run(Args { store, validate, mut arguments }: Args) -> anyhow::Result<ExitCode> {
    let labels = repository().join("expected/corpus");
    let subjects = subjects::load()?;
    if validate {
        arguments.push("--validate".into());
    } else {
        for subject in subjects.iter().filter(|subject| labels.join(subject.folder_name()).is_dir())
        {
            store.get(subject)?;
        }
    }
    arguments.extend([
        "--floors".into(),
        labels.join("floors.json").into(),
        "--fixtures".into(),
        store.folder()?.into(),
    ]);
    Ok(crate::eval(arguments))
}
