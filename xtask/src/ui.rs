//! `cargo xtask test-ui`: tests the HTML reports in headless Chromium.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use anyhow::{Context, ensure};
use assay::bench::generate;

use crate::{repository, shell};

/// Names the browser, when it is not on the PATH.
const BROWSER_VARIABLE: &str = "ASSAY_CHROMIUM";
const BROWSER_NAMES: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const NO_BROWSER: &str = "Chromium was not found. Install it (on Debian: apt-get install chromium), or name it in ASSAY_CHROMIUM";

/// The generated projects, with their numbers of files. The large one has over 20,000 symbols.
const PROJECTS: [(&str, usize); 2] = [("generated", 500), ("large", 3000)];

/// Test the HTML reports in headless Chromium
#[derive(clap::Args)]
pub struct Args {
    /// [default: all]
    steps: Vec<Step>,
    /// Fail, and do not skip, when there is no Chromium
    #[arg(long)]
    no_skip: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Step {
    /// Lint and type-check the scripts and styles; needs no browser
    Lint,
    /// Use every tab of every page
    Smoke,
    /// Time the first layout against its budget
    Perf,
    /// Run axe, and take screenshots at three widths
    Audit,
}

pub fn run(Args { steps, no_skip }: Args) -> anyhow::Result<ExitCode> {
    let wants = |step| steps.is_empty() || steps.contains(&step);
    let projects = [(Step::Smoke, "smoke"), (Step::Perf, "perf"), (Step::Audit, "audit")];
    let projects: Vec<_> = projects.iter().filter(|it| wants(it.0)).map(|it| it.1).collect();

    let mut passed = !wants(Step::Lint) || passes(&mut npm_script("lint")?)?;
    if !projects.is_empty() {
        if let Some(browser) = find_browser() {
            passed &= drive(&browser, &projects)?;
        } else {
            ensure!(!no_skip, NO_BROWSER);
            eprintln!("skipped: {NO_BROWSER}");
        }
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn drive(browser: &Path, projects: &[&str]) -> anyhow::Result<bool> {
    let trees = tempfile::tempdir()?;
    for (name, files) in PROJECTS {
        generate::write(&trees.path().join(name), files)?;
    }
    let mut playwright = npm_script("test")?;
    playwright
        .args(projects.iter().map(|project| format!("--project={project}")))
        .env(BROWSER_VARIABLE, browser)
        .env("ASSAY_BINARY", shell::build_assay("dev")?)
        .env("ASSAY_UI_TREES", trees.path());
    passes(&mut playwright)
}

/// Installs the locked packages first, unless the last install is newer than the lockfile.
fn npm_script(name: &str) -> anyhow::Result<Command> {
    let folder = repository().join("tests/ui");
    let changed = |path| fs::metadata(folder.join(path)).and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        shell::run(&mut shell::command(&folder, "npm", &["ci", "--no-audit", "--no-fund"]))?;
    }
    Ok(shell::command(&folder, "npm", &["run", "--silent", name, "--"]))
}

fn passes(command: &mut Command) -> anyhow::Result<bool> {
    Ok(command.status().context("cannot run npm; install Node.js")?.success())
}

fn find_browser() -> Option<PathBuf> {
    env::var_os(BROWSER_VARIABLE).map(PathBuf::from).or_else(|| {
        env::split_paths(&env::var_os("PATH")?)
            .flat_map(|folder| BROWSER_NAMES.map(|name| folder.join(name)))
            .find(|program| program.is_file())
    })
}
