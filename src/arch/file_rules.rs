//! The rules that hold for every file in scope, whatever its layer.

use itertools::Itertools;
use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    baseline::{Identity, Repos, Violation},
    config::EdgeTypes,
    elements::Elements,
    membership::Membership,
};
use crate::{
    extract::{
        graph::{Edge, EdgeType, MissingImport, Node},
        modules,
        workspace::FileId,
    },
    facts::{End, Finding, FindingKind, Rule, Severity},
};

/// How many imports are followed to find the way round a cycle, which keeps a huge one cheap.
const MAX_SEARCHED_IMPORTS: usize = 5_000;

/// The longest way round that is shown.
const MAX_SHOWN_FILES: usize = 20;

pub fn violations<'a>(elements: &'a Elements<'a>, membership: &'a Membership) -> Vec<Violation> {
    let (rules, settings) = (FileRules { elements, membership }, &elements.config.settings);
    let cycles = settings.cycles.severity().into_iter().flat_map(|it| rules.cycles(it));
    let missing = settings.unresolved.severity().into_iter().flat_map(|it| rules.unresolved(it));
    cycles.chain(missing).collect()
}

/// The source files in scope of which no part is in a layer. A bundler's config needs none.
pub fn unlayered(elements: &Elements, membership: &Membership) -> Vec<SmolStr> {
    let Elements { workspace, .. } = elements;
    let is_unlayered = |&file: &FileId| {
        let mut parts = std::iter::once(file.index()).chain(elements.symbol_range(file));
        parts.all(|element| membership.of(element).layers.is_empty())
            && workspace.language(file).is_some()
            && modules::configured_folder(workspace.path(file)).is_none()
    };
    elements.files().filter(is_unlayered).map(|file| workspace.path(file).clone()).collect()
}

struct FileRules<'a> {
    elements: &'a Elements<'a>,
    membership: &'a Membership,
}

impl FileRules<'_> {
    /// One for each import that is part of a cycle, so that a baseline lets no cycle grow.
    fn cycles(&self, severity: Severity) -> Vec<Violation> {
        let Elements { graph, .. } = self.elements;
        let imports = graph.edges.iter().chain(&graph.implied_imports).filter(|edge| {
            EdgeTypes::IMPORTS.has(edge.edge_type)
                && !(edge.type_only || edge.inferred)
                && [edge.source, edge.target].iter().all(|&end| self.elements.in_scope(end))
        });
        let ends = |edge: &Edge| {
            Some((graph.file_of(edge.source)?, graph.file_of(edge.target)?, edge.line))
        };
        // Of two imports between the same files, the one that is added last stays.
        let imports = imports.filter_map(ends).filter(|it| it.0 != it.1).sorted().rev();
        let imports: DiGraphMap<FileId, u32> = imports.collect();
        let mut violations = Vec::new();
        for knot in kosaraju_scc(&imports).into_iter().filter(|knot| knot.len() > 1) {
            let mut inner = DiGraphMap::<FileId, u32>::new();
            knot.iter().for_each(|&file| _ = inner.add_node(file));
            let edges = knot.iter().flat_map(|&file| imports.edges(file));
            let edges = edges.filter(|it| inner.contains_node(it.1)).collect_vec();
            inner.extend(edges);
            for &target in &knot {
                let came_from = search(&inner, target);
                for source in inner.neighbors_directed(target, petgraph::Incoming) {
                    let way =
                        std::iter::successors(Some(source), |file| came_from.get(file).copied());
                    let mut way = way.take(MAX_SHOWN_FILES).collect_vec();
                    way.reverse();
                    let name = |&file: &FileId| graph.path(file);
                    let cycle = match way[0] == target {
                        true => format!(
                            "the cycle {} → {}",
                            name(&source),
                            way.iter().map(name).join(" → ")
                        ),
                        false => format!("a cycle among {} files", knot.len()),
                    };
                    let message = format!(
                        "{} imports {}, which is part of {cycle}",
                        name(&source),
                        name(&target)
                    );
                    let finding = Finding::new(
                        FindingKind::Violation,
                        Some(Rule::FileCycle),
                        severity,
                        message,
                    );
                    let (line, target) =
                        (inner[(source, target)], self.elements.end(Node::File(target)));
                    violations.push(self.violation(
                        finding,
                        (source, line),
                        target,
                        EdgeType::Import,
                    ));
                }
            }
        }
        violations
    }

    fn unresolved(&self, severity: Severity) -> Vec<Violation> {
        let violation = |import: &MissingImport| {
            let path = self.elements.workspace.path(import.file);
            let message = format!("{path} imports {}, which is not in the tree", import.name);
            let finding = Finding::new(
                FindingKind::Violation,
                Some(Rule::UnresolvedImport),
                severity,
                message,
            );
            let target = End { element: import.name.clone(), ..End::default() };
            self.violation(finding, (import.file, import.line), target, import.edge_type)
        };
        self.elements.missing_imports().map(violation).collect()
    }

    fn violation(
        &self,
        finding: Finding,
        (file, line): (FileId, u32),
        target: End,
        edge_type: EdgeType,
    ) -> Violation {
        let Self { elements, membership } = self;
        let layer = membership.of(file.index()).layers.first();
        let layer = layer.map(|&layer| elements.config.layers[layer].name.clone());
        let source = End { layer, line: Some(line), ..elements.end(Node::File(file)) };
        let repo = |end: &End| elements.repo_of(&end.file).unwrap_or_default();
        let repos = Repos::new(repo(&source), repo(&target));
        let finding = Finding {
            source: Some(source),
            target: Some(target),
            edge_type: Some(SmolStr::new_static(edge_type.into())),
            ..finding
        };
        Violation::new(Identity { repos, ..Identity::shown_by(&finding) }, finding, 1)
    }
}

/// For the files near `start`, the one before each on a shortest way from there.
fn search(imports: &DiGraphMap<FileId, u32>, start: FileId) -> FxHashMap<FileId, FileId> {
    let (mut came_from, mut order, mut budget) =
        (FxHashMap::default(), vec![start], MAX_SEARCHED_IMPORTS);
    let mut next = 0;
    while let Some(&file) = order.get(next) {
        for used in imports.neighbors(file).take(budget) {
            budget -= 1;
            if used != start && !came_from.contains_key(&used) {
                came_from.insert(used, file);
                order.push(used);
            }
        }
        next += 1;
    }
    came_from
}
