//! How the other tools are found and started.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::race::Runner;

const NO_TELEMETRY: [(&str, &str); 3] = [
    ("REV_DEP_TELEMETRY_OFF", "true"),
    ("FALLOW_TELEMETRY_DISABLED", "1"),
    ("FALLOW_UPDATE_CHECK", "off"),
];

pub fn run<'a>(tree: &Path, program: &str, arguments: &[&str]) -> anyhow::Result<Runner<'a>> {
    let mut runner = Runner::new(tree, find(program)?, arguments);
    runner.command.envs(NO_TELEMETRY);
    Ok(runner)
}

pub fn cold_tessera(tree: &Path) -> anyhow::Result<Runner<'_>> {
    let forget = |_| {
        let index = tree.join(".tessera");
        if index.exists() {
            fs::remove_dir_all(index)?;
        }
        Ok(())
    };
    Ok(run(tree, "tessera", &["index", "."])?.after(forget))
}

/// Through its library, since its command also writes the graph to disk.
pub fn codingest<'a>(tree: &Path) -> anyhow::Result<Runner<'a>> {
    let python = find("codingest")?.canonicalize()?.with_file_name("python3");
    anyhow::ensure!(python.exists(), "install codingest into a virtual environment");
    Ok(Runner::new(tree, python, &["-c", "import codingest; codingest.build('.')"]))
}

fn find(program: &str) -> anyhow::Result<PathBuf> {
    which::which(program)
        .with_context(|| format!("{program} is not on PATH; docs/benchmarks.md names the peers"))
}
