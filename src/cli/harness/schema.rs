//! `assay schema`.

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use schemars::schema_for;

use crate::{
    cli::{Verdict, output},
    eval::{Results, compare::Comparison, diff::Diff},
    facts::Facts,
    floors,
    score::{NamedSchema, SCORERS},
};

/// Print the JSON Schema of a file that Assay reads or writes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  assay schema facts > facts.schema.json")]
pub(in crate::cli) struct Args {
    #[arg(value_parser = PossibleValuesParser::new(schemas().map(|(name, _)| name)))]
    name: String,
    /// Changes nothing: a schema is JSON
    #[arg(long = "json")]
    _json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let (_, schema) = schemas().find(|(name, _)| *name == args.name).context("unknown schema")?;
    output::json(&schema())?;
    Ok(Verdict::Holds)
}

fn schemas() -> impl Iterator<Item = NamedSchema> {
    let general: [NamedSchema; 6] = [
        ("facts", || schema_for!(Facts)),
        ("floors", floors::schema),
        ("results", || schema_for!(Results)),
        ("comparison", || schema_for!(Comparison)),
        ("diff", || schema_for!(Diff)),
        ("scale", || schema_for!(crate::bench::scale::Report)),
    ];
    general.into_iter().chain(SCORERS.iter().flat_map(|scorer| scorer.schemas).copied())
}
