//! Applies a baseline file to the violations of one run, and says what to write back.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Context;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, ToSmolStr};

use super::{Baseline, Cover, Identity, Stale, moves::Moves};
use crate::{
    arch::{BaselineUpdate, ConfigError, config::documents::UserFile},
    extract::workspace::Workspace,
    facts::{Finding, FindingKind},
    text::counted,
};

/// Which violations do not fail a run. A relative path starts at the workspace.
#[derive(Debug, Clone, Default)]
pub struct Known {
    pub baseline: Option<PathBuf>,
    pub action: BaselineAction,
    /// The fingerprints in an earlier report, each with its uses if the report gives them.
    pub compare: FxHashMap<SmolStr, Option<u32>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BaselineAction {
    #[default]
    Use,
    Generate,
    Prune,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Skipper {
    Baseline,
    Compare,
}

pub struct Violation {
    pub identity: Identity,
    pub finding: Finding,
    pub uses: u32,
}

impl Violation {
    pub fn new(identity: Identity, finding: Finding, uses: u32) -> Self {
        Self { finding: Finding { fingerprint: identity.fingerprint(), ..finding }, identity, uses }
    }
}

/// The baseline file, and what it holds. Without a file it is empty.
pub struct Ledger<'a> {
    pub file: UserFile,
    workspace: &'a Workspace,
    known: &'a Known,
    text: Option<String>,
    baseline: Baseline,
}

impl<'a> Ledger<'a> {
    /// A `configured` file must exist, as one in `known` must; the `default` need not.
    pub fn open(
        workspace: &'a Workspace,
        known: &'a Known,
        configured: Option<PathBuf>,
        default: PathBuf,
    ) -> Result<Self, Vec<ConfigError>> {
        let named = known.baseline.clone().or(configured);
        let must_exist = match known.action {
            BaselineAction::Use => named.is_some(),
            BaselineAction::Generate => false,
            BaselineAction::Prune => true,
        };
        let file = UserFile::new(workspace, &named.unwrap_or(default));
        let fault = |message: &str| vec![ConfigError::new(&file.name, message)];
        let text = file.exists(workspace).then(|| file.read(workspace));
        let text = text.transpose().map_err(|cause| fault(&cause))?;
        let baseline = match (&text, known.action) {
            (None, _) if must_exist => {
                return Err(fault(
                    "the baseline does not exist; create it with --generate-baseline",
                ));
            }
            (Some(text), BaselineAction::Generate) if !super::may_be_replaced(text) => {
                return Err(fault(
                    "this is not a baseline, so it is not overwritten; name another file",
                ));
            }
            (None, _) | (_, BaselineAction::Generate) => Baseline::default(),
            (Some(text), _) => Baseline::parse(&file.name, text)?,
        };
        Ok(Self { file, workspace, known, text, baseline })
    }

    pub fn exists(&self) -> bool {
        self.text.is_some()
    }

    /// The entries that do not say how many uses they accept.
    pub(super) fn uncounted(&self) -> impl Iterator<Item = &Identity> {
        let entries = self.baseline.entries.values().filter(|entry| entry.accepted.is_none());
        entries.filter_map(|entry| entry.identity.as_ref())
    }

    /// Whether it has entries, and none says how many uses it accepts.
    pub(super) fn counts_nothing(&self) -> bool {
        let entries = &self.baseline.entries;
        !entries.is_empty() && entries.values().all(|entry| entry.accepted.is_none())
    }

    pub(super) fn holds(&self, identity: &Identity) -> bool {
        self.baseline.entries.contains_key(&identity.fingerprint())
    }

    /// Keeps such an entry from being stale, if there is one.
    pub(super) fn keep(&mut self, identity: &Identity) -> bool {
        let entry = self.baseline.entries.get_mut(&identity.fingerprint());
        entry.filter(|entry| entry.accepted.is_none()).map(|entry| entry.uses = Some(1)).is_some()
    }

    /// Turns known violations into skipped findings. Gives the stale entries, or else the text
    /// to write. A run that is not complete gives neither, since it may have missed violations.
    ///
    /// `is_present` says whether the tree still holds the element of a name.
    pub fn settle(
        &mut self,
        violations: &mut [Violation],
        is_complete: bool,
        is_present: impl Fn(&str) -> bool,
    ) -> anyhow::Result<(Vec<Stale>, Option<BaselineUpdate>)> {
        let (uses, action) = (uses_by_identity(violations), self.known.action);
        let mut followed = 0;
        if action == BaselineAction::Prune && is_complete {
            let moves = Moves::since(self.workspace, &self.file);
            followed = moves.follow(&mut self.baseline, violations, is_present);
        }
        for Violation { identity, finding, .. } in violations {
            self.skip_if_known(identity, finding, uses[identity]);
        }
        let UserFile { name, path } = self.file.clone();
        let (text, summary) = match (action, &self.text) {
            _ if !is_complete => return Ok((Vec::new(), None)),
            (BaselineAction::Use, _) => return Ok((self.baseline.stale(), None)),
            (BaselineAction::Prune, Some(text)) => {
                let pruned =
                    self.baseline.pruned(text).with_context(|| format!("cannot prune {name}"))?;
                let removed = entries(self.baseline.stale().len(), "stale ");
                let changed = [
                    (followed, "now follow moved files"),
                    (self.baseline.loose(), "now accept fewer uses"),
                ];
                let changed = changed
                    .iter()
                    .filter(|it| it.0 > 0)
                    .map(|(count, how)| format!("; {count} {how}"));
                (
                    Some(pruned).filter(|it| it != text),
                    format!("removed {removed} from {name}{}", changed.format("")),
                )
            }
            _ => (
                Some(super::generate(&uses)),
                format!("wrote {} to {name}", entries(uses.len(), "")),
            ),
        };
        Ok((Vec::new(), Some(BaselineUpdate { path, text, summary })))
    }

    fn skip_if_known(&mut self, identity: &Identity, finding: &mut Finding, uses: u32) {
        let shown =
            [&finding.source, &finding.target].map(|end| end.as_ref().map(|it| &it.element));
        let by_baseline = match self.known.action {
            BaselineAction::Generate => Cover::Whole,
            _ => self.baseline.cover(identity, shown, uses),
        };
        let compared = self.known.compare.get(&finding.fingerprint);
        let by_report = compared.map_or(Cover::None, |&accepted| Cover::of(accepted, uses));
        let skipper = match (by_baseline, by_report) {
            (Cover::Whole, _) => Some(Skipper::Baseline),
            (_, Cover::Whole) => Some(Skipper::Compare),
            (Cover::Part(accepted), _) | (_, Cover::Part(accepted)) => {
                let uses = counted(uses as usize, "use");
                finding.message += &format!("; of its {uses}, only {accepted} accepted");
                None
            }
            _ => None,
        };
        finding.uses = Some(uses);
        if let Some(skipper) = skipper {
            (finding.kind, finding.skipped_by) = (FindingKind::Skipped, Some(skipper.to_smolstr()));
        }
    }
}

/// A source in two layers is judged twice, yet its uses count once.
fn uses_by_identity(violations: &[Violation]) -> BTreeMap<Identity, u32> {
    let in_layers =
        violations.iter().map(|it| ((&it.identity, it.finding.subject_layer()), it.uses));
    let mut sums = BTreeMap::new();
    in_layers.for_each(|(key, uses)| *sums.entry(key).or_insert(0) += uses);
    let by_uses = sums.into_iter().sorted_by_key(|&(_, uses)| uses);
    by_uses.map(|((identity, _), uses)| (identity.clone(), uses)).collect()
}

fn entries(count: usize, sort: &str) -> String {
    format!("{count} {sort}{}", if count == 1 { "entry" } else { "entries" })
}
