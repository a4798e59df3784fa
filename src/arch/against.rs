//! Judges only what a change adds: what was there before it is skipped.

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, ToSmolStr};

use super::{Known, Outcome, Request, baseline::Skipper, check, findings};
use crate::{extract::Project, facts::FindingKind};

/// As [`check`], with the findings skipped that the same rules give for the project `before`.
pub fn check_against(
    project: &Project,
    before: &Project,
    request: &Request,
) -> anyhow::Result<Outcome> {
    let earlier = Request { list_skipped: true, smells: false, ..request.clone() };
    let known = Known { compare: check(before, &earlier)?.uses(), ..request.known.clone() };
    let request = Request { known, ..request.clone() };
    let mut outcome = check(project, &request)?;
    outcome.skip_known(&request.known);
    outcome.findings.retain(|finding| request.lists(finding.kind));
    Ok(outcome)
}

impl Outcome {
    /// The listed findings, as [`Known::compare`] takes them.
    pub fn uses(&self) -> FxHashMap<SmolStr, Option<u32>> {
        self.findings.iter().map(|it| (it.fingerprint.clone(), it.uses)).collect()
    }

    /// Skips the known findings that are no violations, which no baseline covers.
    pub fn skip_known(&mut self, known: &Known) {
        if !self.config_errors.is_empty() {
            return;
        }
        for finding in
            self.findings.iter_mut().filter(|it| known.compare.contains_key(&it.fingerprint))
        {
            let count = match finding.kind {
                FindingKind::Warning => &mut self.counts.warnings,
                FindingKind::Error => &mut self.counts.errors,
                FindingKind::Uncovered if finding.target.is_some() => &mut self.counts.uncovered,
                FindingKind::Uncovered => &mut self.counts.unlayered_files,
                FindingKind::Violation | FindingKind::Skipped | FindingKind::Allowed => continue,
            };
            *count -= 1;
            self.counts.skipped += 1;
            finding.kind = FindingKind::Skipped;
            finding.skipped_by = Some(Skipper::Compare.to_smolstr());
        }
        findings::sort(&mut self.findings);
    }
}
