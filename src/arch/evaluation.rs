//! One run of a loaded configuration: judges, applies the baseline, and gathers the outcome.

use std::collections::BTreeSet;

use anyhow::Context;
use rustc_hash::FxHashSet;

use super::{
    BaselineAction, BaselineUpdate, ConfigError, FileLayers, Outcome, Request,
    baseline::{self, Baseline, Identity},
    config::{Config, documents::UserFile},
    elements::Elements,
    findings,
    judge::{Judge, Judgement, Skipper},
    membership::Membership,
    needs::{self, Detail},
    obstacles, profile, smells,
};
use crate::{
    extract::{
        Project,
        graph::Graph,
        workspace::{FileId, Workspace},
    },
    facts::FindingKind,
};

/// The baseline file, and what it holds. Without a file it is empty.
struct Known {
    file: UserFile,
    text: Option<String>,
    baseline: Baseline,
}

/// Without a `graph`, it extracts the part that it needs.
pub fn run(
    project: &Project,
    graph: Option<&Graph>,
    name: &str,
    config: &Config,
    request: &Request,
) -> anyhow::Result<Outcome> {
    let mut known = match read_baseline(&project.workspace, config, request) {
        Ok(known) => known,
        Err(errors) => return Ok(faulty(name, errors, request)),
    };
    let detail = match request.smells {
        true => Detail::Everything,
        false if request.list_uncovered || known.text.is_some() => Detail::Scope,
        false => Detail::Layers,
    };
    let graph = match graph {
        Some(graph) => graph,
        None => &needs::graph(project, config, detail)?,
    };
    let elements = &Elements::new(project, graph, config);
    let membership = &Membership::new(elements);
    if let Some(error) = config.gave_up.get() {
        return Ok(faulty(name, vec![error.clone()], request));
    }
    let mut uses = FxHashSet::default();
    let mut judgements =
        Judge::new(elements, membership).judge(|used| uses.extend(request.smells.then_some(used)));
    let violations = skip_known(elements, &mut judgements, &mut known.baseline, request);

    let mut outcome = Outcome { codeclimate: config.settings.codeclimate, ..Outcome::new(name) };
    obstacles::add(&mut outcome, project, elements, membership);
    let mut stale = findings::stale_baseline(elements, &known.baseline.stale(), &known.file.name);
    // A run that missed files would drop entries that are still needed.
    if request.baseline_action != BaselineAction::Use && !outcome.is_unjudged() {
        outcome.baseline_update = Some(update(&known, &violations, request.baseline_action)?);
        stale.clear();
    }
    outcome.layers = profile::layers(elements, membership, &judgements);
    outcome.layer_edges = profile::layer_edges(elements, &judgements);
    outcome.smells = request.smells.then(|| {
        let (judgements, uses, layers) = (&judgements, &uses, &outcome.layers);
        let evidence = smells::Evidence { elements, membership, judgements, uses, layers };
        smells::find(&evidence, &stale, &known.file.name)
    });
    outcome.files = request.files.then(|| file_layers(elements, membership));

    let mut listed = [
        findings::multi_layer(elements, membership),
        findings::empty_layers(elements, membership),
        stale,
    ]
    .concat();
    listed.iter().for_each(|finding| outcome.counts.add(finding.kind));
    judgements.iter().for_each(|judgement| outcome.counts.add(judgement.kind));
    let wanted = judgements.iter().filter(|judgement| request.lists(judgement.kind));
    listed.extend(wanted.map(|judgement| findings::of_judgement(elements, membership, judgement)));
    findings::sort(&mut listed);
    Ok(Outcome { findings: listed, ..outcome })
}

/// The outcome of a configuration that cannot be evaluated: its errors and nothing else.
pub fn faulty(name: &str, errors: Vec<ConfigError>, request: &Request) -> Outcome {
    let mut outcome = Outcome::new(name);
    outcome.findings = errors.iter().map(findings::of_config_error).collect();
    findings::sort(&mut outcome.findings);
    outcome.counts.errors = errors.len();
    outcome.smells = request.smells.then(|| vec![smells::of_config_errors(&errors)]);
    Outcome { config_errors: errors, ..outcome }
}

fn read_baseline(
    workspace: &Workspace,
    config: &Config,
    request: &Request,
) -> Result<Known, Vec<ConfigError>> {
    let named =
        request.baseline.clone().or_else(|| config.settings.baseline.as_ref().map(Into::into));
    let must_exist = match request.baseline_action {
        BaselineAction::Use => named.is_some(),
        BaselineAction::Generate => false,
        BaselineAction::Prune => true,
    };
    let file = UserFile::new(workspace, &named.unwrap_or_else(|| request.default_baseline()));
    let fault = |message: String| vec![ConfigError::new(&file.name, message)];
    if !file.exists(workspace) {
        return match must_exist {
            true => {
                Err(fault("the baseline does not exist; create it with --generate-baseline".into()))
            }
            false => Ok(Known { file, text: None, baseline: Baseline::default() }),
        };
    }
    let text = file.read(workspace).map_err(fault)?;
    let baseline = match request.baseline_action {
        BaselineAction::Generate if baseline::may_be_replaced(&text) => Baseline::default(),
        BaselineAction::Generate => {
            return Err(fault(
                "this is not a baseline, so it is not overwritten; name another file".into(),
            ));
        }
        BaselineAction::Use | BaselineAction::Prune => Baseline::parse(&file.name, &text)?,
    };
    Ok(Known { file, text: Some(text), baseline })
}

/// Turns known violations into skipped findings. Returns the identities of all violations.
fn skip_known(
    elements: &Elements,
    judgements: &mut [Judgement],
    baseline: &mut Baseline,
    request: &Request,
) -> BTreeSet<Identity> {
    let mut violations = BTreeSet::new();
    for judgement in
        judgements.iter_mut().filter(|judgement| judgement.kind == FindingKind::Violation)
    {
        let identity = findings::identity(elements, judgement);
        let shown = [judgement.source, judgement.target].map(|end| elements.name(end));
        if request.baseline_action == BaselineAction::Generate
            || baseline.covers(&identity, shown.each_ref())
        {
            judgement.skipped_by = Some(Skipper::Baseline);
        } else if request.compare.contains(&identity.fingerprint()) {
            judgement.skipped_by = Some(Skipper::Compare);
        }
        if judgement.skipped_by.is_some() {
            judgement.kind = FindingKind::Skipped;
        }
        violations.insert(identity);
    }
    violations
}

fn update(
    known: &Known,
    violations: &BTreeSet<Identity>,
    action: BaselineAction,
) -> anyhow::Result<BaselineUpdate> {
    let UserFile { name, path } = known.file.clone();
    let (text, entries) = match (action, &known.text) {
        (BaselineAction::Prune, Some(text)) => {
            let pruned =
                known.baseline.pruned(text).with_context(|| format!("cannot prune {name}"))?;
            (pruned, known.baseline.stale().len())
        }
        _ => (baseline::generate(violations), violations.len()),
    };
    Ok(BaselineUpdate { name, path, text, entries })
}

fn file_layers(elements: &Elements, membership: &Membership) -> Vec<FileLayers> {
    let entry = |file: FileId| FileLayers {
        file: elements.workspace.path(file).clone(),
        layers: findings::layer_names(elements, &membership.of(file.index()).layers),
    };
    elements.files().map(entry).collect()
}
