//! Judges every edge against the rules. No string is built here.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    baseline::Skipper,
    config::{Handling, LayerId},
    elements::Elements,
    grants::{Access, Grants},
    inheritance,
    membership::Membership,
    visibility,
};
use crate::{
    extract::{
        graph::{Edge, EdgeType, Node},
        packages::Origin,
        workspace::paths,
    },
    facts::{FindingKind, Rule, Severity},
};

/// A finding on a dependency, before it is put into words.
pub struct Judgement {
    pub kind: FindingKind,
    pub rule: Option<Rule>,
    pub severity: Severity,
    /// The layer of the source.
    pub layer: LayerId,
    /// The layers that it offends, or, when it is allowed, that it uses.
    pub toward: Vec<LayerId>,
    /// The ends that are shown.
    pub source: Node,
    pub target: Node,
    /// The merged edge with the lowest line.
    pub edge: Edge,
    pub edges: u32,
    /// All merged edges were resolved on name alone.
    pub inferred: bool,
    /// For a violation, on how many lines the merged edges are made.
    pub uses: u32,
    /// The ancestors that it is inherited through, or the files in no layer that lead to it.
    pub via: Vec<Node>,
    pub skipped_by: Option<Skipper>,
}

/// A dependency that an allowance serves: its layers, precise ends and type.
pub type Use = (LayerId, LayerId, Node, Node, EdgeType);

/// The row of the table of findings that holds for one edge and one layer of its source.
struct Ruling {
    kind: FindingKind,
    rule: Option<Rule>,
    severity: Severity,
    toward: Vec<LayerId>,
    /// An allowance serves the edge, in full or as advisory.
    is_use: bool,
}

pub struct Judge<'a> {
    pub elements: &'a Elements<'a>,
    membership: &'a Membership,
    grants: Grants,
    reports_packages: bool,
}

impl<'a> Judge<'a> {
    pub fn new(elements: &'a Elements<'a>, membership: &'a Membership) -> Self {
        let config = elements.config;
        let (grants, reports_packages) =
            (Grants::new(&config.rules), config.reports_uncovered_packages());
        Self { elements, membership, grants, reports_packages }
    }

    /// Judges all edges, and tells `note_use` of each that came out allowed or advisory.
    pub fn judge(&self, mut note_use: impl FnMut(Use)) -> Vec<Judgement> {
        let (elements, graph) = (self.elements, self.elements.graph);
        // For Go: the file, the folder that it uses, and the finding, of each edge to a symbol.
        let mut on_symbols = FxHashSet::default();
        let derived = match elements.config.settings.inherit_dependencies {
            true => inheritance::derived_edges(elements),
            false => Vec::new(),
        };
        let direct = elements.edges.iter().map(|edge| (edge, &[][..]));
        let mut merged: FxHashMap<_, Judgement> = FxHashMap::default();
        for (edge, via) in direct.chain(derived.iter().map(|(edge, via)| (edge, &via[..]))) {
            let (from, to) = (self.layers(edge.source), self.layers(edge.target));
            let source = elements.shown(edge.source);
            let target = match edge.edge_type {
                EdgeType::Http | EdgeType::Route if matches!(edge.target, Node::Symbol(_)) => {
                    edge.target
                }
                _ => elements.shown(edge.target),
            };
            if source == target && from == to {
                continue;
            }
            for &layer in from {
                let Some(ruling) = self.rule_on(edge, layer) else { continue };
                for &used in to.iter().filter(|&&used| ruling.is_use && used != layer) {
                    note_use((layer, used, edge.source, edge.target, edge.edge_type));
                }
                let Ruling { kind, rule, .. } = ruling;
                if !graph.packages.is_empty() && matches!(target, Node::Symbol(_)) {
                    let (file, folder) =
                        (graph.file_of(edge.source), paths::parent(elements.path(target)));
                    on_symbols.insert((file, folder, kind, rule));
                    on_symbols.insert((file, folder, FindingKind::Allowed, None));
                }
                let via = via.iter().copied().map(Node::Symbol).collect();
                let judgement =
                    Judgement { source, target, via, ..self.judgement(ruling, edge, layer) };
                let key = (kind, rule, layer, source, target, edge.edge_type);
                match merged.get_mut(&key) {
                    Some(earlier) => earlier.absorb(judgement),
                    None => drop(merged.insert(key, judgement)),
                }
            }
        }
        // The finding on a Go import goes when one on a symbol of that package says the same.
        let is_explained = |judgement: &Judgement| {
            let Node::Package(package) = judgement.target else { return false };
            let (file, folder) =
                (graph.file_of(judgement.edge.source), &graph.package(package).folder);
            on_symbols.contains(&(file, folder.as_str(), judgement.kind, judgement.rule))
        };
        merged.into_values().filter(|judgement| !is_explained(judgement)).collect()
    }

    /// The judgement on one edge, were its source in `layer`, if that is a violation.
    pub fn violation(&self, edge: &Edge, layer: LayerId) -> Option<Judgement> {
        let ruling = self.rule_on(edge, layer).filter(|it| it.kind == FindingKind::Violation)?;
        Some(self.judgement(ruling, edge, layer))
    }

    fn judgement(&self, ruling: Ruling, edge: &Edge, layer: LayerId) -> Judgement {
        let Ruling { kind, rule, severity, toward, .. } = ruling;
        Judgement {
            kind,
            rule,
            severity,
            layer,
            toward,
            source: edge.source,
            target: edge.target,
            edge: *edge,
            edges: 1,
            uses: if kind == FindingKind::Violation { self.elements.uses(edge) } else { 0 },
            inferred: edge.inferred,
            via: Vec::new(),
            skipped_by: None,
        }
    }

    pub fn layers(&self, node: Node) -> &'a [LayerId] {
        &self.membership.of(self.elements.index(node)).layers
    }

    fn rule_on(&self, edge: &Edge, layer: LayerId) -> Option<Ruling> {
        let (elements, settings) = (self.elements, &self.elements.config.settings);
        let index = elements.index(edge.target);
        let target = self.membership.of(index);
        let violation = |rule, toward, advisory: bool| {
            let lenient = advisory || (edge.inferred && settings.inferred == Handling::Warn);
            let severity = if lenient { Severity::Warn } else { Severity::Error };
            Ruling {
                kind: FindingKind::Violation,
                rule: Some(rule),
                severity,
                toward,
                is_use: false,
            }
        };
        let disallowed = |refusals: Vec<(LayerId, Access)>| {
            let advisory = refusals.iter().all(|&(_, access)| access == Access::Advisory);
            let toward: Vec<_> = refusals.into_iter().map(|(layer, _)| layer).collect();
            (!toward.is_empty()).then(|| Ruling {
                is_use: advisory,
                ..violation(Rule::DisallowedLayer, toward, advisory)
            })
        };

        let denial =
            |&overlay| Some((overlay, self.grants.denial(layer, overlay, edge.edge_type)?));
        if let Some(ruling) = disallowed(target.overlays.iter().filter_map(denial).collect()) {
            return Some(Ruling { is_use: false, ..ruling });
        }
        if target.layers.is_empty() {
            return self.reports_uncovered(edge.target).then(|| Ruling {
                kind: FindingKind::Uncovered,
                rule: Some(Rule::Uncovered),
                severity: Severity::Warn,
                toward: Vec::new(),
                is_use: false,
            });
        }
        if target.layers == [layer] {
            return None;
        }
        let others = || target.layers.iter().copied().filter(|&other| other != layer);
        let accesses =
            others().map(|other| (other, self.grants.access(layer, other, edge.edge_type)));
        if let Some(ruling) =
            disallowed(accesses.filter(|&(_, access)| access != Access::Granted).collect())
        {
            return Some(ruling);
        }
        if !target.layers.contains(&layer) && visibility::is_internal(elements, edge) {
            return Some(violation(Rule::InternalElement, others().collect(), false));
        }
        let owners: Vec<_> =
            others().filter(|&other| self.membership.is_private(index, other)).collect();
        if !owners.is_empty() {
            return Some(violation(Rule::PrivateLayer, owners, false));
        }
        let (kind, severity) = (FindingKind::Allowed, Severity::Info);
        Some(Ruling { kind, rule: None, severity, toward: others().collect(), is_use: true })
    }

    fn reports_uncovered(&self, target: Node) -> bool {
        let Node::External(external) = target else { return true };
        match self.elements.graph.external(external).origin {
            Origin::Package => self.reports_packages,
            Origin::Builtin | Origin::Ambient => self.elements.config.settings.uncovered_builtins,
        }
    }
}

impl Judgement {
    fn absorb(&mut self, other: Self) {
        self.severity = self.severity.max(other.severity);
        self.edges += 1;
        self.uses += other.uses;
        self.inferred &= other.inferred;
        if other.via.is_empty() && (other.edge.line, other.edge) < (self.edge.line, self.edge) {
            self.edge = other.edge;
        }
        if self.toward != other.toward {
            self.toward.extend(other.toward);
            self.toward.sort_unstable();
            self.toward.dedup();
        }
    }
}
