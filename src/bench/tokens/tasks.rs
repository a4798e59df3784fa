//! The six tasks, each performed without and with Assay.

use itertools::Itertools;
use serde_json::{Value, json};

use super::Tools;
use crate::{
    bench::{
        baseline::{Shell, Tally},
        probe::{self, Probe, Sides},
    },
    extract::{
        Project,
        graph::Graph,
        workspace::{FileId, Workspace, paths},
    },
    files::interrupt,
    query::{DEFAULT_LIMIT, Queries, tokens::Tokenizer},
};

const FULL_RUN_TASKS: usize = 15;
/// The lines read on each side of a reference before it is edited.
const CONTEXT_LINES: u32 = 10;

struct Desk<'p> {
    workspace: &'p Workspace,
    graph: &'p Graph,
    shell: &'p Shell<'p>,
    queries: &'p Queries<'p>,
    tools: &'p dyn Tools,
}

pub(super) fn perform(
    project: &Project,
    tools: &dyn Tools,
    tokenizer: Tokenizer,
) -> anyhow::Result<Vec<(&'static str, Sides)>> {
    let (workspace, index) = (&project.workspace, project.index()?);
    let (tables, graph) = (index.tables(workspace), index.graph(workspace));
    let (shell, queries) = (Shell::new(workspace, tokenizer), Queries::new(workspace, &tables));
    let probes = probe::choose(&graph, &queries, &shell, None, FULL_RUN_TASKS)?;
    let desk = Desk { workspace, graph: &graph, shell: &shell, queries: &queries, tools };
    Ok(vec![
        ("structure", desk.structure()?),
        ("definition", desk.definition(&probes[0])?),
        ("dependencies", desk.dependencies()?),
        ("impact", desk.impact(&probes[0])?),
        ("multi-file edit", desk.rename(&probes[0])?),
        ("full run", desk.full_run(&probes)?),
    ])
}

impl Desk<'_> {
    fn ask(&self, tally: &mut Tally, tool: &str, arguments: Value) -> anyhow::Result<()> {
        interrupt::check()?;
        tally.call(format_args!("{tool} {arguments}"), self.tools.answer(tool, &arguments)?);
        Ok(())
    }

    fn definition(&self, probe: &Probe) -> anyhow::Result<Sides> {
        let [without, mut with] = probe.definition_but_find();
        self.ask(&mut with, "find", json!({ "name": probe.name }))?;
        Ok([without, with])
    }

    /// The listing and 15% of the files, against the map.
    fn structure(&self) -> anyhow::Result<Sides> {
        let [mut without, mut with] = self.shell.sides();
        self.shell.list(&mut without);
        self.shell.read(&mut without, self.shell.sample(15));
        self.ask(&mut with, "map", json!({}))?;
        Ok([without, with])
    }

    /// The file with the most imports, six of those and a reverse grep, against `deps`.
    fn dependencies(&self) -> anyhow::Result<Sides> {
        let [mut without, mut with] = self.shell.sides();
        let by_file = self.graph.file_dependencies().into_group_map().into_iter();
        let busiest =
            by_file.max_by_key(|(file, imports)| (imports.len(), std::cmp::Reverse(*file)));
        let (file, imports) = busiest.unwrap_or_else(|| (self.shell.sample(1)[0], Vec::new()));
        self.shell.read(&mut without, [file].into_iter().chain(imports.into_iter().take(6)));
        self.shell.grep(&mut without, paths::stem(self.workspace.path(file)));
        self.ask(&mut with, "deps", json!({ "file": self.workspace.path(file) }))?;
        Ok([without, with])
    }

    /// The file, eight referrers, and a grep for the symbol and for each referrer, against `impact`.
    fn impact(&self, probe: &Probe) -> anyhow::Result<Sides> {
        let [mut without, mut with] = self.shell.sides();
        let files = probe.own_file_and(probe.grep_others(&mut without), 8);
        for &referrer in &files[1..] {
            self.shell.grep(&mut without, paths::stem(self.workspace.path(referrer)));
        }
        self.shell.read(&mut without, files);
        self.ask(&mut with, "impact", json!({ "name": probe.name }))?;
        Ok([without, with])
    }

    /// Ten files read and six edited, against `refs`, the lines around each use, and the same edits.
    fn rename(&self, probe: &Probe) -> anyhow::Result<Sides> {
        let [mut without, mut with] = self.shell.sides();
        let answer = self.queries.references(&probe.name, DEFAULT_LIMIT);
        let uses = answer
            .references
            .iter()
            .filter_map(|used| Some((self.workspace.find(&used.file)?, used.line)));
        let uses: Vec<(FileId, u32)> =
            [(probe.symbol.file, probe.symbol.line)].into_iter().chain(uses).collect();
        self.ask(&mut with, "refs", json!({ "name": probe.name }))?;

        let candidates = uses.iter().map(|&(file, _)| file).chain(probe.grep_others(&mut without));
        let files = probe.own_file_and(candidates, 9);
        self.shell.read(&mut without, files.iter().copied());
        for &file in files.iter().take(6) {
            let lines = uses.iter().filter(|used| used.0 == file).map(|used| used.1);
            let (first, last) = lines.minmax().into_option().unwrap_or((1, u32::MAX));
            self.shell.read_lines(
                &mut with,
                file,
                first.saturating_sub(CONTEXT_LINES).max(1),
                last.saturating_add(CONTEXT_LINES),
            );
            self.shell.rename(&mut without, file, &probe.symbol.name);
            self.shell.rename(&mut with, file, &probe.symbol.name);
        }
        Ok([without, with])
    }

    /// Fifteen tasks: a grep each and 40% of the code, against the map and, for each, definition, references
    /// and impact. Both sides read all of it two and a half times.
    fn full_run(&self, probes: &[Probe]) -> anyhow::Result<Sides> {
        let [mut without, mut with] = self.shell.sides();
        self.shell.read(&mut without, self.shell.sample(40));
        self.ask(&mut with, "map", json!({}))?;
        for probe in probes.iter().cycle().take(FULL_RUN_TASKS) {
            probe.grep_others(&mut without);
            with = with.plus(self.definition(probe)?[1]);
            self.ask(&mut with, "refs", json!({ "name": probe.name }))?;
            self.ask(&mut with, "impact", json!({ "name": probe.name }))?;
        }
        Ok([without, with].map(|once| Tally {
            input_tokens: once.input_tokens * 5 / 2,
            output_tokens: once.output_tokens * 5 / 2,
            tool_calls: once.tool_calls * 5 / 2,
            ..once
        }))
    }
}
