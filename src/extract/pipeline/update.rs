//! Makes an index, or brings an earlier one up to date.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::stages::Stages;
use crate::{
    extract::{
        Needs, Options,
        analyses::{Analyses, Half},
        cache::{Cache, Earlier, Updated},
        graph::{self, Graph, Sources, Traces},
        index::{self, Index, Tables},
        lang::{Wanted, page},
        modules::{Modules, Scripts, configured_folder},
        packages::{Packages, governed_folder},
        workspace::{Asked, FileId, Language, Relisting, Workspace},
    },
    facts::{Diagnostic, DiagnosticKind},
};

/// What an index holds for the next update alone. The [`Traces`] follow it, and take long to decode.
#[derive(Default, Serialize, Deserialize)]
struct Upkeep {
    /// The manifests and configs that were read, in order. An edit to one can change anything.
    configs: Vec<FileId>,
    /// What resolving names has asked of the listing.
    asked: Asked,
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
    let (mut earlier, edited, mut relisting, is_outdated) = match earlier {
        Some(it) => (Some(Index(it.bytes)), it.edited, it.relisting, it.is_outdated),
        None => Default::default(),
    };
    if let Some(index) = earlier.as_mut().filter(|_| !relisting.is_empty()) {
        index.relist(&relisting);
    }
    let tables = earlier.as_ref().map(|index| index.tables(workspace));
    let may_serve = edited.is_empty() && tables.as_ref().is_some_and(|it| lacking(it).is_none());
    if may_serve && relisting.is_empty() {
        return Ok(Updated::AsStored(earlier.expect("it has the tables").0));
    }
    let caught_up = tables.as_ref().and_then(|tables| {
        let (mut upkeep, traces): (Upkeep, _) = postcard::take_from_bytes(tables.upkeep).ok()?;
        let edited = upkeep.catch_up(workspace, edited, &relisting)?;
        Some((upkeep, traces, edited))
    });
    let is_unaffected = caught_up.as_ref().zip(tables.as_ref()).is_some_and(|(it, tables)| {
        let (upkeep, _, edited) = it;
        // These include the files that came.
        edited.len() == relisting.came.len()
            && !relisting.paths().any(is_analysed)
            && upkeep.at_hand() == tables.at_hand
    });
    if may_serve && is_unaffected && !is_outdated {
        return Ok(Updated::Passing(earlier.expect("it has the tables").0));
    }
    // An edit seldom changes what a question needs, so work on that can start before linking.
    let expected = needs(tables.as_ref().unwrap_or(&Tables::default()));
    let usable =
        caught_up.filter(|it| !it.0.met_faulty_config).and_then(|(upkeep, traces, edited)| {
            Some((tables, upkeep, postcard::from_bytes(traces).ok()?, edited))
        });
    let (tables, mut upkeep, mut traces, edited) = usable.unwrap_or_else(|| {
        relisting = Relisting::default();
        let sources = workspace.files().filter(|&file| is_analysed(workspace.path(file)));
        (None, Upkeep::default(), Traces::default(), sources.collect())
    });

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
        (graph::relink(&mut graph, &mut traces, sources, &edited, &relisting), graph)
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
    let mut index = upkeep.pack(&mut graph, &traces, &configs);
    while let Some(needed) = lacking(&index.tables(workspace)) {
        upkeep.stages.run_backends(workspace, &options.env, needed);
        upkeep.stages.run_frontends(scripts, &[], needed, || &graph)?;
        index = upkeep.pack(&mut graph, &traces, &configs);
    }
    Half::BOTH.into_iter().for_each(|half| analyses.store(half));
    // Freeing these need not delay the answer.
    rayon::spawn(move || drop((graph, upkeep, traces)));
    Ok(Updated::Changed(index.0))
}

fn is_analysed(path: &str) -> bool {
    Language::of(path).is_some() || page::is_page(path)
}

impl Upkeep {
    /// Moves on to the tree as it is, and drops the results that may have changed. Returns the
    /// files to link again, in order, or `None` if anything may have changed.
    fn catch_up(
        &mut self,
        workspace: &Workspace,
        mut edited: Vec<FileId>,
        relisting: &Relisting,
    ) -> Option<Vec<FileId>> {
        if !relisting.is_empty() {
            let is_config =
                |path| configured_folder(path).is_some() || governed_folder(path).is_some();
            if relisting.paths().any(is_config) || !relisting.keep(&mut self.configs) {
                return None;
            }
            let askers = self.asked.relist(relisting)?;
            if !askers.iter().all(|&file| is_analysed(workspace.path(file))) {
                return None;
            }
            edited.extend(askers);
            self.stages.relist(relisting);
            let gone: FxHashSet<_> = relisting.gone.iter().map(|(_, path)| path).collect();
            self.unparsed.retain(|diagnostic| !gone.contains(&diagnostic.file));
        }
        if edited.iter().any(|file| self.configs.binary_search(file).is_ok()) {
            return None;
        }
        let heirs = relisting.gone.iter().filter(|(_, path)| is_analysed(path));
        edited.extend(heirs.map(|&(file, _)| relisting.place(file)));
        edited.extend(relisting.came.iter().map(|&(file, _)| file));
        edited.sort_unstable();
        edited.dedup();
        self.stages.forget(workspace, &edited);
        Some(edited)
    }

    fn at_hand(&self) -> Needs {
        self.stages.done() | Needs::REFERENCES
    }

    fn note_unparsed(
        &mut self,
        workspace: &Workspace,
        edited: &[FileId],
        diagnostics: impl Iterator<Item = Diagnostic>,
    ) {
        // An heir may be a config, which is not read again.
        let is_edited = |path: &str| {
            is_analysed(path)
                && workspace.find(path).is_some_and(|it| edited.binary_search(&it).is_ok())
        };
        self.unparsed.retain(|diagnostic| !is_edited(&diagnostic.file));
        self.unparsed.extend(diagnostics.filter(|it| it.kind == DiagnosticKind::Unparsed));
        self.unparsed.sort();
        self.unparsed.dedup();
    }

    /// `configs` is the view through which the manifests and configs were read.
    fn pack(&mut self, graph: &mut Graph, traces: &Traces, configs: &Workspace) -> Index {
        self.configs.extend(configs.recorded().map(|(file, _)| file));
        self.configs.sort_unstable();
        self.configs.dedup();
        self.asked.add(configs.take_asked());
        let linked_edges = graph.edges.len();
        self.stages.add_edges(graph, configs);
        let state = index::State {
            unparsed: self.unparsed.iter().map(|diagnostic| &diagnostic.file).dedup().count(),
            at_hand: self.at_hand(),
            routes: self.stages.served_routes(),
            upkeep: index::encode(&(self, traces)),
        };
        let index = index::pack(graph, linked_edges, &state);
        graph.edges.truncate(linked_edges);
        index
    }
}
