//! `cargo xtask test-ui`: tests the HTML reports in headless Chromium and Firefox.

use std::{
    env, fs,
    path::PathBuf,
    process::{Command, ExitCode},
};

use anyhow::Context;
use assay::bench::generate;

use crate::{repository, shell};

struct Browser {
    name: &'static str,
    /// Names the program, when it is not on the PATH.
    variable: &'static str,
    /// The first is also Debian's package.
    programs: &'static [&'static str],
}

const CHROMIUM: Browser = Browser {
    name: "Chromium",
    variable: "ASSAY_CHROMIUM",
    programs: &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
};
const FIREFOX: Browser =
    Browser { name: "Firefox", variable: "ASSAY_FIREFOX", programs: &["firefox-esr", "firefox"] };

/// The steps that need a browser, each with its name in `playwright.config.js`.
const BROWSER_STEPS: [(Step, &str, Browser); 4] = [
    (Step::Smoke, "smoke", CHROMIUM),
    (Step::Firefox, "firefox", FIREFOX),
    (Step::Perf, "perf", CHROMIUM),
    (Step::Audit, "audit", CHROMIUM),
];

/// The generated projects, with their numbers of files. The large one has over 20,000 symbols.
const PROJECTS: [(&str, usize); 2] = [("generated", 500), ("large", 3000)];

/// Test the HTML reports in headless Chromium and Firefox
#[derive(clap::Args)]
pub struct Args {
    /// [default: all]
    steps: Vec<Step>,
    /// Fail, and do not skip, when a browser is missing
    #[arg(long)]
    no_skip: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Step {
    /// Lint and type-check the scripts and styles; needs no browser
    Lint,
    /// Use every tab of every page
    Smoke,
    /// Run the smoke tests in Firefox
    Firefox,
    /// Time the first layout against its budget
    Perf,
    /// Run axe, and take screenshots at three widths
    Audit,
}

pub fn run(Args { steps, no_skip }: Args) -> anyhow::Result<ExitCode> {
    let wants = |step| steps.is_empty() || steps.contains(&step);
    let mut runs = Vec::new();
    for (_, name, browser) in BROWSER_STEPS.into_iter().filter(|it| wants(it.0)) {
        match browser.find() {
            Ok(program) => runs.push(BrowserRun { name, variable: browser.variable, program }),
            Err(missing) if no_skip => return Err(missing),
            Err(missing) => eprintln!("skipped {name}: {missing}"),
        }
    }

    let mut passed = !wants(Step::Lint) || passes(&mut npm_script("lint")?)?;
    if !runs.is_empty() {
        passed &= drive(&runs)?;
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A step whose browser was found.
struct BrowserRun {
    name: &'static str,
    variable: &'static str,
    program: PathBuf,
}

fn drive(runs: &[BrowserRun]) -> anyhow::Result<bool> {
    let trees = tempfile::tempdir()?;
    for (name, files) in PROJECTS {
        generate::write(&trees.path().join(name), files)?;
    }
    let mut playwright = npm_script("test")?;
    playwright
        .args(runs.iter().map(|run| format!("--project={}", run.name)))
        .envs(runs.iter().map(|run| (run.variable, &run.program)))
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

impl Browser {
    fn find(&self) -> anyhow::Result<PathBuf> {
        let Self { name, variable, programs } = self;
        let on_path = || {
            env::split_paths(&env::var_os("PATH")?)
                .flat_map(|folder| programs.iter().map(move |program| folder.join(program)))
                .find(|program| program.is_file())
        };
        env::var_os(variable).map(PathBuf::from).or_else(on_path).with_context(|| {
            let package = programs[0];
            format!(
                "{name} was not found. Install it (on Debian: apt-get install {package}), or name it in {variable}"
            )
        })
    }
}
