//! The commands that ask the symbol graph a question.

use std::path::PathBuf;

use serde::Serialize;

use super::{Verdict, output, tree};
use crate::{
    extract::Options,
    facts,
    query::{Answer, DEFAULT_BUDGET, DEFAULT_LIMIT, Question, Service},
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
    /// Show what a change can reach, from the backend through routes to pages and tests
    #[command(
        after_help = "Examples:\n  assay impact LoanService::renew --limit 10\n  assay impact --against origin/main --format markdown"
    )]
    Impact(ImpactArgs),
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
pub(super) struct ImpactArgs {
    /// Names of symbols, or paths of files
    #[arg(required_unless_present = "against")]
    names: Vec<String>,
    /// Start from all that has changed since the merge base with this git revision
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// The format of the answer
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
    /// The most rows of each list
    #[arg(long, default_value_t = DEFAULT_LIMIT, value_name = "N")]
    limit: usize,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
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

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(flatten)]
    answer: &'a Answer,
}

pub(super) fn run(command: Command) -> anyhow::Result<Verdict> {
    let format = if let Command::Impact(args) = &command { args.format } else { Format::Text };
    let (question, common) = command.into_question();
    let options = Options { cache: tree::cache_folder(common.no_cache), ..Options::default() };
    let reply = Service::new(common.path, options).ask(&question)?;
    reply.note().into_iter().for_each(output::note);
    let answer = reply.answer;
    if common.json || format == Format::Json {
        output::json(&Document { version: facts::VERSION, answer: &answer })?;
    } else if let (Answer::Reach(reach), Format::Markdown) = (&answer, format) {
        output::text(reach.markdown())?;
    } else {
        output::text(&answer)?;
    }
    Ok(if answer.is_found() { Verdict::Holds } else { Verdict::Broken })
}

impl Command {
    fn into_question(self) -> (Question, Common) {
        match self {
            Self::Find(NameArgs { name, limit, common }) => {
                (Question::Find { name, limit }, common)
            }
            Self::Validate(NameArgs { name, limit, common }) => {
                (Question::Validate { name, limit }, common)
            }
            Self::Refs(NameArgs { name, limit, common }) => {
                (Question::References { name, limit }, common)
            }
            Self::Impact(ImpactArgs { names, against, format, limit, common }) => {
                match &names[..] {
                    [name] if against.is_none() && format != Format::Markdown => {
                        (Question::Impact { name: name.clone(), limit }, common)
                    }
                    _ => (Question::Reach { names, against, limit }, common),
                }
            }
            Self::Outline(FileArgs { file, common }) => (Question::Outline { file }, common),
            Self::Deps(FileArgs { file, common }) => (Question::Dependencies { file }, common),
            Self::Map { budget, common } => (Question::Map { budget }, common),
        }
    }
}
