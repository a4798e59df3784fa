//! Keeps the verdict of a baseline that was written before entries held their `uses`.
//!
//! Assay then knew fewer symbols, and followed fewer calls through values. So the same code now
//! gives some violations that such a baseline lacks, and no longer gives some that it holds.
//! A new import still fails, and so does a use that spells the name of a new target.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, ToSmolStr};

use super::{Identity, Ledger, Skipper, Violation};
use crate::{
    arch::{elements::Elements, findings, judge::Judgement},
    extract::{
        graph::Node,
        workspace::{FileId, paths},
    },
    facts::{FindingKind, Severity},
};

/// Such a baseline cannot hold a use without an import, as those were not judged. They only warn.
pub fn soften_implied_imports(
    ledger: &Ledger,
    elements: &Elements,
    judgements: &mut [&mut Judgement],
) -> usize {
    if !ledger.counts_nothing() {
        return 0;
    }
    let mut softened = 0;
    for judgement in
        judgements.iter_mut().filter(|it| it.severity == Severity::Error && it.via.is_empty())
    {
        if elements.implied.contains(&(judgement.edge.source, judgement.edge.target))
            && !ledger.holds(&findings::identity(elements, judgement))
        {
            judgement.severity = Severity::Warn;
            softened += 1;
        }
    }
    softened
}

/// Skips those violations, and keeps those entries from being stale. Counts the former.
pub fn reconcile(ledger: &mut Ledger, elements: &Elements, violations: &mut [Violation]) -> usize {
    let uncounted = ledger.uncounted().cloned().collect_vec();
    if uncounted.is_empty() {
        return 0;
    }
    let Elements { graph, workspace, .. } = elements;
    let by_name = elements.by_name();
    let file_of = |name: &SmolStr| graph.file_of(*by_name.get(name)?);
    let symbol_of = |name: &SmolStr| {
        by_name.get(name).copied().and_then(Node::symbol).map(|it| graph.symbol(it))
    };
    let mut texts = FxHashMap::default();
    let mut spells = |file: FileId, line: Option<u32>, name: &str| {
        let text: &String =
            texts.entry(file).or_insert_with(|| workspace.read(file).unwrap_or_default());
        let text = line.map_or(Some(text.as_str()), |line| text.lines().nth(line as usize - 1));
        text.is_none_or(|text| {
            text.split(|it: char| !it.is_alphanumeric() && it != '_').contains(&name)
        })
    };

    let known_files: FxHashSet<FileId> =
        uncounted.iter().filter_map(|it| file_of(&it.source)).collect();
    // The finding on a Go import gives way to one on a symbol of that package, and comes back without it.
    let go_import = |identity: &Identity| {
        let target = *by_name.get(&identity.target)?;
        let folder = match target {
            Node::Package(package) => graph.package(package).folder.as_str(),
            _ => paths::parent(elements.path(target).strip_suffix(".go")?),
        };
        Some((file_of(&identity.source)?, folder))
    };
    let known_imports: FxHashSet<_> = uncounted.iter().filter_map(go_import).collect();
    let offending_imports: FxHashSet<_> =
        violations.iter().filter_map(|it| go_import(&it.identity)).collect();
    let (mut offending_files, mut matched, mut skipped) =
        (FxHashSet::default(), FxHashSet::default(), 0);
    for Violation { identity, finding, .. } in violations {
        matched.insert(finding.fingerprint.clone());
        let Some((source, file)) = finding.source.as_ref().zip(file_of(&identity.source)) else {
            continue;
        };
        offending_files.insert(file);
        if ledger.holds(identity) || !known_files.contains(&file) {
            continue;
        }
        let place = source.line_file.as_ref().and_then(|it| workspace.find(it)).unwrap_or(file);
        let mut is_through_value = || {
            matches!(&*identity.edge_type, "call" | "instantiation")
                && symbol_of(&identity.target)
                    .is_some_and(|it| !spells(place, source.line, &it.name))
        };
        let is_accepted = match is_import(identity) {
            true => go_import(identity).is_some_and(|it| known_imports.contains(&it)),
            false => {
                ledger.keep(&Identity { source: source.file.clone(), ..identity.clone() })
                    || is_through_value()
            }
        };
        if is_accepted {
            (finding.kind, finding.skipped_by) =
                (FindingKind::Skipped, Some(Skipper::Baseline.to_smolstr()));
            skipped += 1;
        }
    }
    for entry in uncounted.iter().filter(|it| !matched.contains(&it.fingerprint())) {
        let file = file_of(&entry.source).filter(|file| offending_files.contains(file));
        let may_be_used = match is_import(entry) {
            true => go_import(entry).is_some_and(|it| offending_imports.contains(&it)),
            // A call of a method need not spell the name of its class.
            false => file.zip(symbol_of(&entry.target)).is_some_and(|(file, target)| {
                (entry.edge_type == "call" && target.kind.is_type())
                    || spells(file, None, &target.name)
            }),
        };
        if may_be_used {
            ledger.keep(entry);
        }
    }
    skipped
}

fn is_import(identity: &Identity) -> bool {
    matches!(&*identity.edge_type, "import" | "require")
}
