//! The baseline: known violations that do not fail a check.

mod ledger;
mod moves;
pub mod uncounted;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use rustc_hash::FxHashMap;
use serde::Serialize;
use sha2::{Digest, Sha256};
use smol_str::SmolStr;

pub use self::ledger::*;
use super::{
    ConfigError,
    config::{
        cursor::{Cursor, Faults},
        documents,
    },
};
use crate::{
    facts::{End, Finding},
    files,
};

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
    /// That of a finding whose ends are hashed as they are shown.
    pub fn shown_by(finding: &Finding) -> Self {
        let name =
            |end: &Option<End>| end.as_ref().map(|it| it.element.clone()).unwrap_or_default();
        Self {
            rule: finding.rule.map_or("", Into::into).into(),
            source: name(&finding.source),
            target: name(&finding.target),
            edge_type: finding.edge_type.clone().unwrap_or_default(),
            repos: None,
        }
    }

    pub fn fingerprint(&self) -> SmolStr {
        let mut parts = vec![&self.rule, &self.source, &self.target, &self.edge_type];
        parts.extend(self.repos.iter().flat_map(|repos| [&repos.source_repo, &repos.target_repo]));
        let digest = Sha256::digest(serde_json::json!(parts).to_string());
        hex::encode(&digest[..FINGERPRINT_DIGITS / 2]).into()
    }
}

#[derive(Default)]
struct Baseline {
    entries: IndexMap<SmolStr, Acceptance>,
    /// Each `skip_violations` pair, and whether a violation used it.
    pairs: IndexMap<(SmolStr, SmolStr), bool>,
}

#[derive(Default)]
struct Acceptance {
    identity: Option<Identity>,
    /// Where it stands in `entries`; several places when it is repeated.
    places: Vec<usize>,
    /// How many uses it accepts. Without a number, any.
    accepted: Option<u32>,
    /// How many there are, if there is such a violation.
    uses: Option<u32>,
    has_moved: bool,
}

impl Acceptance {
    /// The number of uses, where fewer are left than it accepts.
    fn lowered(&self) -> Option<u32> {
        self.uses.filter(|&uses| self.accepted.is_some_and(|accepted| uses < accepted))
    }

    /// Brings its object in the file up to date.
    fn rewrite(&self, object: &CstObject) -> Option<()> {
        let set = |key: &str, value: CstInputValue| match object.get(key) {
            Some(property) => property.set_value(value),
            None => _ = object.append(key, value),
        };
        if let Some(uses) = self.lowered() {
            set("uses", CstInputValue::Number(uses.to_string()));
        }
        if let Some(identity) = self.identity.as_ref().filter(|_| self.has_moved) {
            REPO_FIELDS.iter().filter_map(|key| object.get(key)).for_each(|it| it.remove());
            for (key, value) in serde_json::to_value(identity).ok()?.as_object()? {
                set(key, value.as_str()?.into());
            }
            set("fingerprint", identity.fingerprint().as_str().into());
        }
        Some(())
    }
}

/// How much of a violation is accepted.
#[derive(Clone, Copy)]
enum Cover {
    None,
    /// So many of its uses.
    Part(u32),
    Whole,
}

impl Cover {
    fn of(accepted: Option<u32>, uses: u32) -> Self {
        accepted.filter(|&accepted| accepted < uses).map_or(Self::Whole, Self::Part)
    }
}

/// An entry or pair that no violation used.
pub struct Stale {
    pub fingerprint: SmolStr,
    /// A pair has its ends only, and an entry may have nothing but its fingerprint.
    pub identity: Option<Identity>,
}

impl Baseline {
    fn parse(name: &str, text: &str) -> Result<Self, Vec<ConfigError>> {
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
                        entry.accepted =
                            entry.accepted.max(item.get("uses").and_then(|it| read_uses(&it)));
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

    /// How far a violation is known, given its identity and the ends that its finding shows.
    fn cover(&mut self, identity: &Identity, shown: [Option<&SmolStr>; 2], uses: u32) -> Cover {
        let mut cover = Cover::None;
        if let Some(entry) = self.entries.get_mut(&identity.fingerprint()) {
            (entry.uses, cover) = (Some(uses), Cover::of(entry.accepted, uses));
        }
        for source in shown[0].into_iter().chain([&identity.source]) {
            for target in shown[1].into_iter().chain([&identity.target]) {
                if let Some(used) = self.pairs.get_mut(&(source.clone(), target.clone())) {
                    (*used, cover) = (true, Cover::Whole);
                }
            }
        }
        cover
    }

    fn replace(&mut self, old: &Identity, new: &Identity) {
        let entry = self.entries.swap_remove(&old.fingerprint()).unwrap_or_default();
        let moved = Acceptance { identity: Some(new.clone()), has_moved: true, ..entry };
        self.entries.insert(new.fingerprint(), moved);
    }

    /// How many entries accept more uses than are left.
    fn loose(&self) -> usize {
        self.entries.values().filter_map(Acceptance::lowered).count()
    }

    fn stale(&self) -> Vec<Stale> {
        let entries = self.entries.iter().filter(|(_, entry)| entry.uses.is_none()).map(
            |(fingerprint, entry)| Stale {
                fingerprint: fingerprint.clone(),
                identity: entry.identity.clone(),
            },
        );
        let pairs = self.pairs.iter().filter(|(_, used)| !**used).map(|((source, target), _)| {
            let ends =
                Identity { source: source.clone(), target: target.clone(), ..Identity::default() };
            Stale { fingerprint: ends.fingerprint(), identity: Some(ends) }
        });
        entries.chain(pairs).collect()
    }

    /// `text`, from which this baseline was parsed, without what is stale. The rest keeps its form.
    fn pruned(&self, text: &str) -> Option<String> {
        let root = CstRootNode::parse(text, &Default::default()).ok()?;
        let document = root.object_value()?;
        let places =
            self.entries.values().flat_map(|it| it.places.iter().map(move |&place| (place, it)));
        let places: FxHashMap<usize, &Acceptance> = places.collect();
        let items = document.array_value("entries").into_iter().flat_map(|list| list.elements());
        for (place, item) in items.enumerate() {
            match places.get(&place)? {
                entry if entry.uses.is_none() => item.remove(),
                entry => entry.rewrite(&item.as_object()?)?,
            }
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
fn generate(violations: &BTreeMap<Identity, u32>) -> String {
    #[derive(Serialize)]
    struct Written<'a> {
        fingerprint: SmolStr,
        #[serde(flatten)]
        identity: &'a Identity,
        uses: u32,
    }
    let entries: Vec<_> = violations
        .iter()
        .map(|(identity, &uses)| Written { fingerprint: identity.fingerprint(), identity, uses })
        .collect();
    files::pretty_json(&serde_json::json!({ "version": VERSION, "entries": entries }))
}

/// Whether replacing a file with this content loses nothing but a baseline, even a damaged one.
fn may_be_replaced(text: &str) -> bool {
    Baseline::parse("", text).is_ok()
        || text.trim().is_empty()
        || text.contains("\"skip_violations\"")
        || (text.contains("\"entries\"") && text.contains("\"fingerprint\""))
}

fn read_uses(at: &Cursor) -> Option<u32> {
    let uses = at.value.as_u64().and_then(|uses| u32::try_from(uses).ok());
    at.expect("a whole number above 0", uses.filter(|&uses| uses > 0))
}

fn read_entry(at: &Cursor) -> Option<(SmolStr, Option<Identity>)> {
    at.known_fields(&[&["fingerprint", "uses"][..], &FIELDS, &REPO_FIELDS].concat());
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
