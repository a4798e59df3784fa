//! The commands that ask the symbol graph a question.

use std::{fmt::Display, path::PathBuf};

use serde::Serialize;

use super::{Verdict, output, tree};
use crate::{
    extract::{Options, Project, index::FrameworkEdges},
    facts,
    query::{DEFAULT_BUDGET, DEFAULT_LIMIT, Queries},
    text::counted,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Show where a symbol is defined
    #[command(after_help = "Example:\n  assay find LoanController::store")]
    Find(NameArgs),
    /// List the places that use a symbol
    #[command(after_help = "Example:\n  assay refs useShelfStore --path web")]
    Refs(NameArgs),
    /// List the symbols of a file
    #[command(after_help = "Example:\n  assay outline app/Models/Loan.php")]
    Outline(FileArgs),
    /// List what a file needs, and the files that need it
    #[command(after_help = "Example:\n  assay deps src/router.ts")]
    Deps(FileArgs),
    /// Rank what a change to a symbol can reach, from PHP through routes to components
    #[command(after_help = "Example:\n  assay impact LoanService::renew --limit 10")]
    Impact(NameArgs),
    /// Say whether a symbol exists, with near misses; exit 1 if it does not
    #[command(after_help = "Example:\n  assay validate Loan::renwe  # exits 1")]
    Validate(NameArgs),
    /// Show the most central files and symbols, within a token budget
    #[command(after_help = "Example:\n  assay map --budget 500")]
    Map {
        /// The most tokens (cl100k_base) that the text may have
        #[arg(long, default_value_t = DEFAULT_BUDGET, value_name = "TOKENS")]
        budget: usize,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
pub(super) struct NameArgs {
    /// A name, bare or with the end of its qualifier: renew, Loan::renew, loan.ts#Loan.renew
    name: String,
    /// The most rows of each list
    #[arg(long, default_value_t = DEFAULT_LIMIT, value_name = "N")]
    limit: usize,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub(super) struct FileArgs {
    /// A path in the tree, or the end of one
    file: String,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub(super) struct Common {
    /// The folder to scan
    #[arg(long, default_value = ".", value_name = "DIR")]
    path: PathBuf,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

pub(super) fn run(command: Command) -> anyhow::Result<Verdict> {
    let common = command.common();
    let options = Options { cache: tree::cache_folder(common.no_cache), ..Options::default() };
    let project = Project::open(&common.path, options)?;
    let workspace = &project.workspace;
    let index = project.index_with(|tables| command.needs(&Queries::new(workspace, tables)))?;
    let tables = index.tables(workspace);
    if tables.unparsed > 0 {
        output::note(format_args!(
            "note: {} not read in full; `assay extract` lists them",
            counted(tables.unparsed, "file")
        ));
    }
    let queries = Queries::new(workspace, &tables);
    match &command {
        Command::Find(NameArgs { name, limit, .. }) => {
            common.show(queries.find(name, *limit), |answer| answer.total > 0)
        }
        Command::Validate(NameArgs { name, limit, .. }) => {
            common.show(queries.validate(name, *limit), |answer| answer.exists)
        }
        Command::Refs(NameArgs { name, limit, .. }) => {
            common.show(queries.references(name, *limit), |answer| answer.found.total > 0)
        }
        Command::Impact(NameArgs { name, limit, .. }) => {
            common.show(queries.impact(name, *limit), |answer| answer.found.total > 0)
        }
        Command::Outline(FileArgs { file, .. }) => {
            common.show(queries.outline(queries.file(file)?), |_| true)
        }
        Command::Deps(FileArgs { file, .. }) => {
            common.show(queries.dependencies(queries.file(file)?), |_| true)
        }
        Command::Map { budget, .. } => common.show(queries.map(*budget), |_| true),
    }
}

impl Command {
    fn needs(&self, queries: &Queries) -> FrameworkEdges {
        match self {
            Self::Refs(args) => queries.needs_of_references(&args.name),
            Self::Impact(args) => queries.needs_of_impact(&args.name),
            Self::Map { .. } => FrameworkEdges::ALL,
            Self::Find(_) | Self::Validate(_) | Self::Outline(_) | Self::Deps(_) => {
                FrameworkEdges::NONE
            }
        }
    }

    fn common(&self) -> &Common {
        match self {
            Self::Find(args) | Self::Refs(args) | Self::Impact(args) | Self::Validate(args) => {
                &args.common
            }
            Self::Outline(args) | Self::Deps(args) => &args.common,
            Self::Map { common, .. } => common,
        }
    }
}

impl Common {
    fn show<T: Display + Serialize>(
        &self,
        answer: T,
        is_found: impl Fn(&T) -> bool,
    ) -> anyhow::Result<Verdict> {
        #[derive(Serialize)]
        struct Document<'a, T> {
            version: u32,
            #[serde(flatten)]
            answer: &'a T,
        }
        if self.json {
            output::json(&Document { version: facts::VERSION, answer: &answer })?;
        } else {
            output::text(&answer)?;
        }
        Ok(if is_found(&answer) { Verdict::Holds } else { Verdict::Broken })
    }
}
