//! Prints the facts of a folder, for `assay eval --extractor`.

use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let tree = std::env::args_os().nth(1).context("usage: env-vars DIR")?;
    println!("{}", serde_json::to_string(&env_vars::extract(tree.as_ref())?)?);
    Ok(())
}
