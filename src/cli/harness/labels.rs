//! `assay labels`.

use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;

use super::options::refuse_to_replace;
use crate::{
    cli::{Verdict, output},
    eval::draft::import_artisan,
    facts, files,
    text::{counted, printable},
};

/// Make label files
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLE: &str = "Example:
  php artisan route:list --json --except-vendor > routes.json
  assay labels import --artisan routes.json --output expected/routes.json";

#[derive(clap::Subcommand)]
enum Command {
    /// Make route labels from what Laravel's own router lists
    #[command(after_help = EXAMPLE)]
    Import {
        /// The output of `php artisan route:list --json`
        #[arg(long, value_name = "FILE")]
        artisan: PathBuf,
        /// The label file to write
        #[arg(long, value_name = "FILE", default_value = "labels.json")]
        output: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let Command::Import { artisan, output: path, force, json } = args.command;
    refuse_to_replace(&path, force)?;
    let import = import_artisan(&files::read_text(&artisan)?)
        .with_context(|| artisan.display().to_string())?;
    files::write_atomically(&path, &import.labels)?;
    let path = path.to_string_lossy();
    if json {
        output::json(&json!({ "version": facts::VERSION, "ok": true, "written": [path] }))?;
    } else {
        output::text(format_args!(
            "Wrote {} ({})\n",
            printable(&path),
            counted(import.count, "label")
        ))?;
    }
    if import.from_vendor > 0 {
        output::note(format_args!(
            "Installed packages register {}, labelled with the pattern `vendor`. \
             `route:list --except-vendor` leaves them out.",
            counted(import.from_vendor, "route")
        ));
    }
    Ok(Verdict::Holds)
}
