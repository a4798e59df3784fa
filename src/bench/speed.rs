//! `assay bench speed`: times the real command, process start included, on a copy of a tree.

use std::{
    fs::{self, OpenOptions},
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, ensure};
use serde::Serialize;
use smol_str::SmolStr;

use super::{
    Subject, VERSION,
    baseline::{Shell, savings},
    milliseconds,
    probe::{self, Sides},
};
use crate::{
    extract::{
        cache,
        workspace::{CLOCK_TICK, Language, Workspace},
    },
    files::interrupt,
    query::{Queries, tokens::Tokenizer},
};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub version: u32,
    pub subject: String,
    pub files: usize,
    pub symbols: usize,
    pub edges: usize,
    pub probe: String,
    pub probe_file: SmolStr,
    /// `refs`, which needs the whole graph: cold, unchanged and after one edit.
    pub index: Vec<Timing>,
    /// The median of three warm runs each.
    pub queries: Vec<Timing>,
    pub tokenizer: String,
    pub tokens: Vec<Question>,
}

#[derive(Debug, Serialize)]
pub struct Timing {
    pub name: &'static str,
    pub ms: f64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub question: String,
    pub grep_and_read: usize,
    pub assay: usize,
    /// A loss is negative.
    pub savings_percent: f64,
}

/// Measures `program`, which is the `assay` binary.
pub fn run(program: &Path, subject: &Subject, probe_name: Option<&str>) -> anyhow::Result<Report> {
    let project = subject.open()?;
    let _deferral = interrupt::defer();
    let scratch = tempfile::tempdir()?;
    let runner =
        Runner { program, tree: scratch.path().join("tree"), cache: scratch.path().join("cache") };
    copy(&project.workspace, &subject.root, &runner.tree)?;
    let copied = Instant::now();

    let (workspace, index) = (&project.workspace, project.index()?);
    let (tables, graph) = (index.tables(workspace), index.graph(workspace));
    let (shell, queries) =
        (Shell::new(workspace, Tokenizer::DEFAULT), Queries::new(workspace, &tables));
    let probe = probe::choose(&graph, &queries, &shell, probe_name, 1)?.swap_remove(0);
    let ask = |question: String, sides: Sides| {
        let [grep_and_read, assay] = sides.map(|tally| tally.tokens());
        Question { question, grep_and_read, assay, savings_percent: savings(grep_and_read, assay) }
    };
    let name = probe.name.as_str();
    let tokens = vec![
        ask(format!("who calls {name}"), probe.callers()),
        ask(format!("where is {name} defined"), probe.definition()),
    ];

    // The cache reads brand-new files again, which a tree at rest would not cost.
    std::thread::sleep(CLOCK_TICK.saturating_sub(copied.elapsed()));
    let cold = runner.time("cold", "refs", name, 1)?;
    let unchanged = runner.time("unchanged", "refs", name, 3)?;
    let questions = [
        ("definition", "find", name),
        ("references", "refs", name),
        ("outline", "outline", probe.path),
        ("impact", "impact", name),
        ("validate", "validate", name),
    ];
    let timings = questions
        .into_iter()
        .map(|(label, command, argument)| runner.time(label, command, argument, 3));
    let timings = timings.collect::<anyhow::Result<_>>()?;
    add_function(&runner.tree.join(probe.path), Language::of(probe.path), 0)?;
    let edited = runner.time("one edit", "refs", name, 1)?;

    Ok(Report {
        version: VERSION,
        subject: subject.name.clone(),
        files: workspace.files().filter_map(|file| workspace.language(file)).count(),
        symbols: graph.symbols.len(),
        edges: graph.edges.iter().filter(|edge| !edge.is_repeat).count(),
        probe: name.to_owned(),
        probe_file: probe.path.clone(),
        index: vec![cold, unchanged, edited],
        queries: timings,
        tokenizer: Tokenizer::DEFAULT.name(),
        tokens,
    })
}

/// Copies the files of the workspace at `root` into a new folder.
pub fn copy(workspace: &Workspace, root: &Path, target: &Path) -> anyhow::Result<()> {
    workspace.paths().iter().try_for_each(|path| {
        interrupt::check()?;
        let copy = target.join(path);
        fs::create_dir_all(copy.parent().unwrap_or(target))?;
        // Not `fs::copy`, which would keep a read-only file read-only.
        let copied = fs::File::open(root.join(path))
            .and_then(|mut file| std::io::copy(&mut file, &mut fs::File::create(copy)?));
        copied.map(drop).with_context(|| format!("cannot copy {path}"))
    })
}

/// An edit that changes the graph: one more function at the end of the file.
pub fn add_function(file: &Path, language: Option<Language>, number: usize) -> anyhow::Result<()> {
    let addition = match language {
        Some(Language::Python) => format!("def added{number}(): pass"),
        Some(Language::Go) => format!("func added{number}() {{}}"),
        Some(Language::Java) => format!("class Added{number} {{}}"),
        Some(Language::Vue) => format!("<docs>{number}</docs>"),
        _ => format!("function added{number}() {{}}"),
    };
    Ok(writeln!(OpenOptions::new().append(true).open(file)?, "\n{addition}")?)
}

struct Runner<'a> {
    program: &'a Path,
    tree: PathBuf,
    cache: PathBuf,
}

impl Runner<'_> {
    /// The median of `runs` runs.
    fn time(
        &self,
        name: &'static str,
        command: &str,
        argument: &str,
        runs: usize,
    ) -> anyhow::Result<Timing> {
        let mut durations = Vec::new();
        for _ in 0..runs {
            interrupt::check()?;
            let mut child = Command::new(self.program);
            child
                .args([command, "--", argument])
                .current_dir(&self.tree)
                .env(cache::FOLDER_VARIABLE, &self.cache);
            let start = Instant::now();
            let output = child.stdin(Stdio::null()).output()?;
            durations.push(start.elapsed());
            ensure!(
                output.status.success(),
                "`assay {command}` failed: {}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
        durations.sort();
        Ok(Timing { name, ms: milliseconds(durations[runs / 2]) })
    }
}
