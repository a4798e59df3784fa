//! Makes an index, or brings an earlier one up to date.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::stages::Stages;
use crate::{
    extract::{
        Needs, Options,
        analyses::{Analyses, Half},
        cache::{Cache, Earlier, Updated},
        graph::{self, Graph, Sources, Traces},
        index::{self, Index, Tables},
        lang::Wanted,
        modules::{Modules, Scripts},
        packages::Packages,
        workspace::{FileId, Workspace},
    },
    facts::{Diagnostic, DiagnosticKind},
};

/// What an index holds for the next update alone.
#[derive(Default, Serialize, Deserialize)]
struct Upkeep {
    traces: Traces,
    /// The manifests and configs that were read, in order. An edit to one can change anything.
    configs: Vec<FileId>,
    /// Linking came upon a config that cannot be parsed. Whether it still would takes linking it all.
    met_faulty_config: bool,
    /// In order.
    unparsed: Vec<Diagnostic>,
    stages: Stages,
}

/// An index of the tree as it is, with the stages that `needs` asks for when it sees the tables so far.
pub(super) fn update(
    workspace: &Workspace,
    options: &Options,
    cache: Option<&Cache>,
    earlier: Option<Earlier>,
    wanted: Wanted,
    needs: impl Fn(&Tables) -> Needs,
) -> anyhow::Result<Updated> {
    let lacking = |tables: &Tables| {
        let needed = (tables.at_hand != Needs::ALL).then(|| needs(tables));
        needed.filter(|&needed| !tables.at_hand.includes(needed))
    };
    let (earlier, edited) = earlier.map(|it| (Index(it.bytes), it.edited)).unzip();
    let tables = earlier.as_ref().map(|index| index.tables(workspace));
    if edited.as_ref().is_some_and(Vec::is_empty) && tables.as_ref().and_then(lacking).is_none() {
        return Ok(Updated::AsStored(earlier.expect("it has the edits").0));
    }
    // An edit seldom changes what a question needs, so work on that can start before linking.
    let expected = needs(tables.as_ref().unwrap_or(&Tables::default()));
    let usable = tables.zip(edited).and_then(|(tables, edited)| {
        let upkeep: Upkeep = postcard::from_bytes(tables.upkeep).ok()?;
        let in_config = edited.iter().any(|file| upkeep.configs.binary_search(file).is_ok());
        (!in_config && !upkeep.met_faulty_config).then_some((Some(tables), upkeep, edited))
    });
    let (tables, mut upkeep, edited) =
        usable.unwrap_or_else(|| (None, Upkeep::default(), workspace.files().collect()));
    upkeep.stages.forget(workspace, &edited);

    let configs = workspace.recording();
    let (modules, packages) = (Modules::new(&configs), Packages::new(&configs, &options.repos));
    let analyses = Analyses::on_demand(workspace, modules.enough_for(wanted), |_, _| true, cache);
    let sources = Sources {
        workspace: &configs,
        analyses: &analyses,
        modules: &modules,
        packages: &packages,
    };
    let config_faults = || {
        let diagnostics = modules.diagnostics().into_iter().chain(packages.diagnostics());
        diagnostics.filter(|diagnostic| diagnostic.kind == DiagnosticKind::Unparsed)
    };
    let faults_before_linking = config_faults().count();
    let link = || {
        let (mut graph, ()) = rayon::join(
            || tables.as_ref().map(index::unpack).unwrap_or_default(),
            || analyses.load_files(&edited),
        );
        (graph::relink(&mut graph, &mut upkeep.traces, sources, &edited), graph)
    };
    let run_backend = || upkeep.stages.run_backends(workspace, &options.env, expected);
    let ((), (renumbering, mut graph)) = rayon::join(run_backend, link);
    upkeep.stages.renumber(&renumbering);
    upkeep.met_faulty_config = config_faults().count() > faults_before_linking;
    let of_files = analyses.diagnostics().chain(workspace.diagnostics()).cloned();
    upkeep.note_unparsed(workspace, &edited, config_faults().chain(of_files));

    let scripts = Scripts { workspace, analyses: &analyses, modules: &modules, env: &options.env };
    // If this fails and does turn out to be needed, it fails again below.
    let _ = upkeep.stages.run_frontends(scripts, &[], expected, || &graph);
    let mut index = upkeep.pack(&mut graph, &configs);
    while let Some(needed) = lacking(&index.tables(workspace)) {
        upkeep.stages.run_backends(workspace, &options.env, needed);
        upkeep.stages.run_frontends(scripts, &[], needed, || &graph)?;
        index = upkeep.pack(&mut graph, &configs);
    }
    Half::BOTH.into_iter().for_each(|half| analyses.store(half));
    // Freeing these need not delay the answer.
    rayon::spawn(move || drop((graph, upkeep)));
    Ok(Updated::Changed(index.0))
}

impl Upkeep {
    fn note_unparsed(
        &mut self,
        workspace: &Workspace,
        edited: &[FileId],
        diagnostics: impl Iterator<Item = Diagnostic>,
    ) {
        let is_edited =
            |path: &str| workspace.find(path).is_some_and(|it| edited.binary_search(&it).is_ok());
        self.unparsed.retain(|diagnostic| !is_edited(&diagnostic.file));
        self.unparsed.extend(diagnostics.filter(|it| it.kind == DiagnosticKind::Unparsed));
        self.unparsed.sort();
        self.unparsed.dedup();
    }

    /// `configs` is the view through which the manifests and configs were read.
    fn pack(&mut self, graph: &mut Graph, configs: &Workspace) -> Index {
        self.configs.extend(configs.recorded().map(|(file, _)| file));
        self.configs.sort_unstable();
        self.configs.dedup();
        let linked_edges = graph.edges.len();
        self.stages.add_edges(graph, configs);
        let state = index::State {
            unparsed: self.unparsed.iter().map(|diagnostic| &diagnostic.file).dedup().count(),
            at_hand: self.stages.done() | Needs::REFERENCES,
            routes: self.stages.served_routes(),
            upkeep: index::encode(self),
        };
        let index = index::pack(graph, linked_edges, &state);
        graph.edges.truncate(linked_edges);
        index
    }
}
