//! Smells: weaknesses of the design that follow from the same evaluation as the findings.

mod code;
mod dependencies;
mod metrics;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::{SmolStr, ToSmolStr};

use super::{
    ConfigError, LayerProfile,
    elements::Elements,
    judge::{Judgement, Use},
    membership::Membership,
};
use crate::facts::{Finding, Smell, SmellSeverity, SmellType};

/// One evaluation, as the smells read it.
pub struct Evidence<'a> {
    pub elements: &'a Elements<'a>,
    pub membership: &'a Membership,
    pub judgements: &'a [Judgement],
    pub uses: &'a FxHashSet<Use>,
    pub layers: &'a [LayerProfile],
}

/// `stale` holds the `stale-baseline` findings on `baseline_file`.
pub fn find(evidence: &Evidence, stale: &[Finding], baseline_file: &str) -> Vec<Smell> {
    let detectors = [
        dependencies::violations,
        dependencies::cycles,
        dependencies::skipped_layers,
        dependencies::baseline_debt,
        code::deprecated_usage,
        code::packages,
        code::orphans,
        metrics::idle_allowances,
        metrics::unstable_dependencies,
        metrics::abstractness_distance,
    ];
    let stale = stale.iter().map(|finding| {
        smell(SmellType::ArchitectureConfig, finding.message.clone(), &[baseline_file], Vec::new())
    });
    detectors.iter().flat_map(|detect| detect(evidence)).chain(stale).sorted().collect()
}

/// The only smell of a configuration that cannot be loaded.
pub fn of_config_errors(errors: &[ConfigError]) -> Smell {
    smell(SmellType::ArchitectureConfig, errors.iter().join("; "), &[], Vec::new())
}

/// `files` may hold `""`, the file of an external, which is left out.
fn smell(
    smell_type: SmellType,
    description: String,
    files: &[&str],
    layers: Vec<SmolStr>,
) -> Smell {
    use SmellType::*;
    let severity = match smell_type {
        LayerViolation | VendorLeak | LayerCycle | ArchitectureConfig => SmellSeverity::Critical,
        LayerSkip
        | DeprecatedUsage
        | UndeclaredDependency
        | DevDependencyInProd
        | UnstableLayerDependency => SmellSeverity::Warning,
        OrphanElement | BaselineDebt | DeadAllowance | WeakAllowance | AbstractnessDistance => {
            SmellSeverity::Info
        }
    };
    Smell {
        smell_type: smell_type.to_smolstr(),
        severity,
        description,
        involved_files: files
            .iter()
            .filter(|file| !file.is_empty())
            .dedup()
            .map(SmolStr::new)
            .collect(),
        involved_layers: layers,
        source: Smell::rules(),
    }
}
