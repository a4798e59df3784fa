//! The six tasks, each performed without and with Assay.

use itertools::Itertools;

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
    query::{DEFAULT_BUDGET, DEFAULT_LIMIT, Queries},
};

const FULL_RUN_TASKS: usize = 15;
/// The lines read on each side of a reference before it is edited.
const CONTEXT_LINES: u32 = 10;

struct Desk<'p> {
    workspace: &'p Workspace,
    graph: &'p Graph,
    shell: &'p Shell<'p>,
    queries: &'p Queries<'p>,
}

pub(super) fn perform(project: &Project) -> anyhow::Result<Vec<(&'static str, Sides)>> {
    let (workspace, index) = (&project.workspace, project.index()?);
    let (tables, graph) = (index.tables(workspace), index.graph(workspace));
    let (shell, queries) = (Shell::new(workspace), Queries::new(workspace, &tables));
    let probes = probe::choose(&graph, &queries, &shell, None, FULL_RUN_TASKS)?;
    let desk = Desk { workspace, graph: &graph, shell: &shell, queries: &queries };
    Ok(vec![
        ("structure", desk.structure()),
        ("definition", probes[0].definition()),
        ("dependencies", desk.dependencies()),
        ("impact", desk.impact(&probes[0])),
        ("multi-file edit", desk.rename(&probes[0])),
        ("full run", desk.full_run(&probes)),
    ])
}

impl Desk<'_> {
    /// The listing and 15% of the files, against the map.
    fn structure(&self) -> Sides {
        let [mut without, mut with] = Sides::default();
        self.shell.list(&mut without);
        self.shell.read(&mut without, self.shell.sample(15));
        with.call("assay map", self.queries.map(DEFAULT_BUDGET));
        [without, with]
    }

    /// The file with the most imports, six of those and a reverse grep, against `deps`.
    fn dependencies(&self) -> Sides {
        let [mut without, mut with] = Sides::default();
        let by_file = self.graph.file_dependencies().into_group_map().into_iter();
        let busiest =
            by_file.max_by_key(|(file, imports)| (imports.len(), std::cmp::Reverse(*file)));
        let (file, imports) = busiest.unwrap_or_else(|| (self.shell.sample(1)[0], Vec::new()));
        self.shell.read(&mut without, [file].into_iter().chain(imports.into_iter().take(6)));
        self.shell.grep(&mut without, paths::stem(self.workspace.path(file)));
        let answer =
            self.queries.dependencies(file).map_or_else(|it| it.to_string(), |it| it.to_string());
        with.assay("deps", self.workspace.path(file), answer);
        [without, with]
    }

    /// The file, eight referrers, and a grep for the symbol and for each referrer, against `impact`.
    fn impact(&self, probe: &Probe) -> Sides {
        let [mut without, mut with] = Sides::default();
        let files = probe.own_file_and(probe.grep_others(&mut without), 8);
        for &referrer in &files[1..] {
            self.shell.grep(&mut without, paths::stem(self.workspace.path(referrer)));
        }
        self.shell.read(&mut without, files);
        with.assay("impact", &probe.name, self.queries.impact(&probe.name, DEFAULT_LIMIT));
        [without, with]
    }

    /// Ten files read and six edited, against `refs`, the lines around each use, and the same edits.
    fn rename(&self, probe: &Probe) -> Sides {
        let [mut without, mut with] = Sides::default();
        let answer = self.queries.references(&probe.name, DEFAULT_LIMIT);
        let uses = answer
            .references
            .iter()
            .filter_map(|used| Some((self.workspace.find(&used.file)?, used.line)));
        let uses: Vec<(FileId, u32)> =
            [(probe.symbol.file, probe.symbol.line)].into_iter().chain(uses).collect();
        with.assay("refs", &probe.name, answer);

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
        [without, with]
    }

    /// Fifteen tasks: a grep each and 40% of the code, against the map and, for each, definition, references
    /// and impact. Both sides read all of it two and a half times.
    fn full_run(&self, probes: &[Probe]) -> Sides {
        let [mut without, mut with] = Sides::default();
        self.shell.read(&mut without, self.shell.sample(40));
        with.call("assay map", self.queries.map(DEFAULT_BUDGET));
        for probe in probes.iter().cycle().take(FULL_RUN_TASKS) {
            probe.grep_others(&mut without);
            with = with.plus(probe.definition()[1]);
            with.assay("refs", &probe.name, self.queries.references(&probe.name, DEFAULT_LIMIT));
            with.assay("impact", &probe.name, self.queries.impact(&probe.name, DEFAULT_LIMIT));
        }
        [without, with].map(|once| Tally {
            input_tokens: once.input_tokens * 5 / 2,
            output_tokens: once.output_tokens * 5 / 2,
            tool_calls: once.tool_calls * 5 / 2,
        })
    }
}
