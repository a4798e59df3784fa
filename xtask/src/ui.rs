//! `cargo xtask test-ui`: tests the HTML reports in headless Chromium.

use std::process::ExitCode;

/// Test the HTML reports in headless Chromium
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!("this chore is not built yet")
}
