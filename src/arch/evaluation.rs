//! One run of a loaded configuration: judges, applies the baseline, and gathers the outcome.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{
    ConfigError, FileLayers, Outcome, Request,
    baseline::{Ledger, Violation, uncounted},
    config::Config,
    elements::Elements,
    file_rules, findings, indirect,
    judge::{Judge, Judgement},
    membership::Membership,
    needs::{self, Detail},
    obstacles, profile, smells,
};
use crate::{
    extract::{Project, graph::Graph, workspace::FileId},
    facts::{Diagnostic, End, Finding, FindingKind},
    text::counted,
};

/// Without a `graph`, it extracts the part that it needs.
pub fn run(
    project: &Project,
    graph: Option<&Graph>,
    name: &str,
    config: &Config,
    request: &Request,
) -> anyhow::Result<Outcome> {
    let configured = config.settings.baseline.as_ref().map(Into::into);
    let mut ledger = match Ledger::open(
        &project.workspace,
        &request.known,
        configured,
        request.default_baseline(),
    ) {
        Ok(ledger) => ledger,
        Err(errors) => return Ok(faulty(name, errors, request.smells)),
    };
    let detail = match request.smells {
        true => Detail::Everything,
        false if request.list_uncovered || ledger.exists() || config.settings.reads_unlayered() => {
            Detail::Scope
        }
        false => Detail::Layers,
    };
    let graph = match graph {
        Some(graph) => graph,
        None => &needs::graph(project, config, detail)?,
    };
    let elements = &Elements::new(project, graph, config);
    let membership = &Membership::new(elements);
    if let Some(error) = config.gave_up.get() {
        return Ok(faulty(name, vec![error.clone()], request.smells));
    }
    let (judge, mut uses) = (Judge::new(elements, membership), FxHashSet::default());
    let mut judgements = judge.judge(|used| uses.extend(request.smells.then_some(used)));
    if config.settings.indirect {
        judgements.extend(indirect::violations(&judge, &judgements));
    }

    let mut outcome = Outcome { codeclimate: config.settings.codeclimate, ..Outcome::new(name) };
    obstacles::add(&mut outcome, project, elements, membership);
    let (violations, stale) =
        apply_baseline(&mut ledger, elements, membership, &mut judgements, &mut outcome)?;
    outcome.layers = profile::layers(elements, membership, &judgements);
    outcome.layer_edges = profile::layer_edges(elements, &judgements);
    outcome.smells = request.smells.then(|| {
        let (judgements, uses, layers) = (&judgements, &uses, &outcome.layers);
        let evidence = smells::Evidence { elements, membership, judgements, uses, layers };
        smells::find(&evidence, &stale, &ledger.file.name)
    });
    outcome.files = request.files.then(|| file_layers(elements, membership));

    let mut listed = [
        violations,
        findings::multi_layer(elements, membership),
        findings::empty_layers(elements, membership),
        stale,
    ]
    .concat();
    listed.iter().for_each(|finding| outcome.counts.add(finding.kind));
    listed.retain(|finding| request.lists(finding.kind));
    for judgement in judgements
        .iter()
        .filter(|it| matches!(it.kind, FindingKind::Allowed | FindingKind::Uncovered))
    {
        outcome.counts.add(judgement.kind);
        listed.extend(
            request
                .lists(judgement.kind)
                .then(|| findings::of_judgement(elements, membership, judgement)),
        );
    }
    let unlayered = file_rules::unlayered(elements, membership);
    outcome.counts.unlayered_files = unlayered.len();
    if request.list_unlayered {
        listed.extend(unlayered.iter().map(findings::unlayered_file));
    } else if request.list_uncovered {
        outcome.unlayered_files = unlayered;
    }
    findings::sort(&mut listed);
    Ok(Outcome { findings: listed, ..outcome })
}

/// Skips the known violations. Gives the findings of all violations, and of the stale entries.
fn apply_baseline<'a>(
    ledger: &mut Ledger,
    elements: &'a Elements<'a>,
    membership: &'a Membership,
    judgements: &mut [Judgement],
    outcome: &mut Outcome,
) -> anyhow::Result<(Vec<Finding>, Vec<Finding>)> {
    let mut judged =
        judgements.iter_mut().filter(|it| it.kind == FindingKind::Violation).collect_vec();
    let softened = uncounted::soften_implied_imports(ledger, elements, &mut judged);
    let worded = judged.iter().map(|judgement| Violation {
        identity: findings::identity(elements, judgement),
        finding: findings::of_judgement(elements, membership, judgement),
        uses: judgement.uses,
    });
    let mut violations = worded.chain(file_rules::violations(elements, membership)).collect_vec();
    if let count @ 1.. = softened + uncounted::reconcile(ledger, elements, &mut violations) {
        let message = format!(
            "its entries have no \"uses\", so it cannot hold {} that its writer did not see, and such do not fail; generate it again",
            counted(count, "violation")
        );
        outcome.diagnostics.insert(0, Diagnostic::unknown(&ledger.file.name, None, message));
    }
    let by_name = LazyCell::new(|| elements.by_name());
    let (stale, update) = ledger
        .settle(&mut violations, !outcome.is_unjudged(), |name| by_name.contains_key(name))?;
    outcome.baseline_update = update;
    for (judgement, Violation { finding, .. }) in judged.into_iter().zip(&violations) {
        judgement.kind = finding.kind;
        judgement.skipped_by = finding.skipped_by.as_ref().and_then(|it| it.parse().ok());
    }
    let end = |name: &SmolStr| match by_name.get(name) {
        Some(&node) => elements.end(node),
        None => End { element: name.clone(), ..End::default() },
    };
    let stale = findings::stale_baseline(&stale, &ledger.file.name, end);
    Ok((violations.into_iter().map(|it| it.finding).collect(), stale))
}

/// The outcome of a configuration that cannot be evaluated: its errors and nothing else.
pub fn faulty(name: &str, errors: Vec<ConfigError>, with_smells: bool) -> Outcome {
    let mut outcome = Outcome::new(name);
    outcome.findings = errors.iter().map(findings::of_config_error).collect();
    findings::sort(&mut outcome.findings);
    outcome.counts.errors = errors.len();
    outcome.smells = with_smells.then(|| vec![smells::of_config_errors(&errors)]);
    Outcome { config_errors: errors, ..outcome }
}

fn file_layers(elements: &Elements, membership: &Membership) -> Vec<FileLayers> {
    let entry = |file: FileId| FileLayers {
        file: elements.workspace.path(file).clone(),
        layers: findings::layer_names(elements, &membership.of(file.index()).layers),
    };
    elements.files().map(entry).collect()
}
