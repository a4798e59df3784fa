//! The baseline: known violations that do not fail a check.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use jsonc_parser::cst::CstRootNode;
use rustc_hash::FxHashSet;
use serde::Serialize;
use sha2::{Digest, Sha256};
use smol_str::SmolStr;

use super::{
    ConfigError,
    config::{
        cursor::{Cursor, Faults},
        documents,
    },
};
use crate::files;

const VERSION: u64 = 1;
const FINGERPRINT_DIGITS: usize = 16;
const FIELDS: [&str; 4] = ["rule", "source", "target", "edgeType"];
const REPO_FIELDS: [&str; 2] = ["sourceRepo", "targetRepo"];

/// What a fingerprint is made from.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub rule: SmolStr,
    pub source: SmolStr,
    pub target: SmolStr,
    pub edge_type: SmolStr,
    #[serde(flatten)]
    pub repos: Option<Repos>,
}

/// The member repo of each end, `""` for the root.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Repos {
    source_repo: SmolStr,
    target_repo: SmolStr,
}

impl Repos {
    /// Nothing when neither end lies in a member repo.
    pub fn new(source: &str, target: &str) -> Option<Self> {
        let repos = Self { source_repo: source.into(), target_repo: target.into() };
        (!source.is_empty() || !target.is_empty()).then_some(repos)
    }
}

impl Identity {
    pub fn fingerprint(&self) -> SmolStr {
        let mut parts = vec![&self.rule, &self.source, &self.target, &self.edge_type];
        parts.extend(self.repos.iter().flat_map(|repos| [&repos.source_repo, &repos.target_repo]));
        let digest = Sha256::digest(serde_json::json!(parts).to_string());
        hex::encode(&digest[..FINGERPRINT_DIGITS / 2]).into()
    }
}

#[derive(Default)]
pub struct Baseline {
    entries: IndexMap<SmolStr, Acceptance>,
    /// Each `skip_violations` pair, and whether a violation used it.
    pairs: IndexMap<(SmolStr, SmolStr), bool>,
}

#[derive(Default)]
struct Acceptance {
    identity: Option<Identity>,
    /// Where it stands in `entries`; several places when it is repeated.
    places: Vec<usize>,
    used: bool,
}

/// An entry or pair that no violation used.
pub struct Stale {
    pub fingerprint: SmolStr,
    /// A pair has its ends only, and an entry may have nothing but its fingerprint.
    pub identity: Option<Identity>,
}

impl Baseline {
    pub fn parse(name: &str, text: &str) -> Result<Self, Vec<ConfigError>> {
        let value = documents::parse(name, text).map_err(|error| vec![error])?;
        let faults = Faults::default();
        let mut baseline = Self::default();
        let keys = ["$schema", "version", "entries", "skip_violations"];
        for (key, at) in Cursor::new(name, &value, &faults).known_fields(&keys) {
            match key {
                "version" => {
                    at.expect("version 1", at.value.as_u64().filter(|&v| v == VERSION));
                }
                "entries" => {
                    for (place, item) in at.items().iter().enumerate() {
                        let Some((fingerprint, identity)) = read_entry(item) else { continue };
                        let entry = baseline.entries.entry(fingerprint).or_default();
                        entry.identity = entry.identity.take().or(identity);
                        entry.places.push(place);
                    }
                }
                "skip_violations" => {
                    for (source, targets) in at.fields() {
                        for target in targets.items().iter().filter_map(Cursor::text) {
                            baseline.pairs.insert((source.into(), target.into()), false);
                        }
                    }
                }
                _ => {}
            }
        }
        faults.or_ok(baseline)
    }

    /// Whether a violation is known, given its identity and the ends that its finding shows.
    pub fn covers(&mut self, identity: &Identity, shown: [&SmolStr; 2]) -> bool {
        let mut covered = false;
        if let Some(entry) = self.entries.get_mut(&identity.fingerprint()) {
            (entry.used, covered) = (true, true);
        }
        for source in [&identity.source, shown[0]] {
            for target in [&identity.target, shown[1]] {
                if let Some(used) = self.pairs.get_mut(&(source.clone(), target.clone())) {
                    (*used, covered) = (true, true);
                }
            }
        }
        covered
    }

    pub fn stale(&self) -> Vec<Stale> {
        let entries =
            self.entries.iter().filter(|(_, entry)| !entry.used).map(|(fingerprint, entry)| {
                Stale { fingerprint: fingerprint.clone(), identity: entry.identity.clone() }
            });
        let pairs = self.pairs.iter().filter(|(_, used)| !**used).map(|((source, target), _)| {
            let ends =
                Identity { source: source.clone(), target: target.clone(), ..Identity::default() };
            Stale { fingerprint: ends.fingerprint(), identity: Some(ends) }
        });
        entries.chain(pairs).collect()
    }

    /// `text`, from which this baseline was parsed, without what is stale. The rest keeps its form.
    pub fn pruned(&self, text: &str) -> Option<String> {
        let root = CstRootNode::parse(text, &Default::default()).ok()?;
        let document = root.object_value()?;
        let stale = self.entries.values().filter(|entry| !entry.used);
        let places: FxHashSet<usize> = stale.flat_map(|entry| entry.places.clone()).collect();
        let entries = document.array_value("entries").into_iter().flat_map(|list| list.elements());
        for (_, entry) in entries.enumerate().filter(|(place, _)| places.contains(place)) {
            entry.remove();
        }
        for property in
            document.object_value("skip_violations").iter().flat_map(|pairs| pairs.properties())
        {
            let (source, targets) =
                (property.name()?.decoded_value().ok()?, property.array_value()?);
            for target in targets.elements() {
                let pair =
                    (source.as_str().into(), target.as_string_lit()?.decoded_value().ok()?.into());
                if self.pairs.get(&pair) == Some(&false) {
                    target.remove();
                }
            }
            if targets.elements().is_empty() {
                property.remove();
            }
        }
        Some(root.to_string())
    }
}

/// The text of a baseline that holds these violations.
pub fn generate(violations: &BTreeSet<Identity>) -> String {
    #[derive(Serialize)]
    struct Written<'a> {
        fingerprint: SmolStr,
        #[serde(flatten)]
        identity: &'a Identity,
    }
    let entries: Vec<_> = violations
        .iter()
        .map(|identity| Written { fingerprint: identity.fingerprint(), identity })
        .collect();
    files::pretty_json(&serde_json::json!({ "version": VERSION, "entries": entries }))
}

/// Whether replacing a file with this content loses nothing but a baseline, even a damaged one.
pub fn may_be_replaced(text: &str) -> bool {
    Baseline::parse("", text).is_ok()
        || text.trim().is_empty()
        || text.contains("\"skip_violations\"")
        || text.contains("\"entries\"") && text.contains("\"fingerprint\"")
}

fn read_entry(at: &Cursor) -> Option<(SmolStr, Option<Identity>)> {
    at.known_fields(&[&["fingerprint"][..], &FIELDS, &REPO_FIELDS].concat());
    at.value.as_object()?;
    let text = |key| at.get(key).and_then(|field| field.text());
    let fingerprint = at.get("fingerprint").and_then(|field| {
        let is_digest = |text: &&str| {
            text.len() == FINGERPRINT_DIGITS && text.chars().all(|digit| digit.is_ascii_hexdigit())
        };
        field.expect("16 hexadecimal digits", field.value.as_str().filter(is_digest))
    });
    let fingerprint = fingerprint.map(|text| SmolStr::new(text.to_ascii_lowercase()));
    let [source_repo, target_repo] = REPO_FIELDS.map(|key| text(key).unwrap_or_default());
    match FIELDS.map(|key| text(key).map(SmolStr::new)) {
        [Some(rule), Some(source), Some(target), Some(edge_type)] => {
            let repos = Repos::new(source_repo, target_repo);
            let identity = Identity { rule, source, target, edge_type, repos };
            let computed = identity.fingerprint();
            if fingerprint.is_some_and(|written| written != computed) {
                at.fault(format!(
                    "the fingerprint disagrees with the other fields, which give {computed}"
                ));
            }
            Some((computed, Some(identity)))
        }
        [None, None, None, None] if at.get("fingerprint").is_some() => Some((fingerprint?, None)),
        _ => {
            at.fault(format!(
                "an entry needs a fingerprint alone, or all of {}",
                FIELDS.join(", ")
            ));
            None
        }
    }
}
