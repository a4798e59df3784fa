//! Matches the rows of `expected-findings.json` with bundles of findings.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex::regex;
use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::{SmolStr, ToSmolStr};

use super::Apps;
use crate::{
    facts::{End, Finding, FindingKind, Rule},
    score::{
        Entry, Extra, Miss, Score, Sighting, Standing, WRONG_FACTS, labels::claims,
        matching::Matching, nearest, spelling,
    },
};

pub(super) const SCORED_KINDS: [&str; 5] =
    ["violation", "skipped", "uncovered", "warning", "error"];

/// Every finding that each app must give.
#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct FindingLabels {
    pub apps: Apps,
    pub rows: Vec<Row>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row {
    pub id: SmolStr,
    pub app: SmolStr,
    kind: RowKind,
    rule: Option<Rule>,
    from: Option<RowEnd>,
    to: Option<RowEnd>,
    edge_type: Option<SmolStr>,
    layer: Option<SmolStr>,
    /// Splits the rows of an ecosystem; by default their kind does.
    category: Option<SmolStr>,
}

/// `allowed` and `none` say that nothing must be reported.
#[derive(Clone, Copy, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum RowKind {
    Violation,
    Skipped,
    Uncovered,
    Warning,
    Error,
    Allowed,
    None,
}

#[derive(Deserialize, JsonSchema)]
struct RowEnd {
    file: Option<SmolStr>,
    symbol: Option<SmolStr>,
    /// `ecosystem:element`, such as `npm:pg`.
    external: Option<SmolStr>,
}

impl FindingLabels {
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.rows.iter().map(|row| Entry {
            id: row.id.clone(),
            pattern: row.kind().into(),
            standing: if row.is_positive() { Standing::Required } else { Standing::Forbidden },
            claims: row.claims(),
        })
    }

    pub fn score(&self, app: &str, findings: &[Finding], score: &mut Score) {
        let rows = self.rows.iter().filter(|row| row.app == app).sorted_by_key(|row| &row.id);
        let (rows, negatives): (Vec<&Row>, Vec<&Row>) = rows.partition(|row| row.is_positive());
        for allowed in findings.iter().filter(|finding| finding.kind == FindingKind::Allowed) {
            score.leave_unscored("allowed", || sighting(app, allowed));
        }
        let bundles = bundles(findings);
        let matching = assign(&rows, &bundles);

        // Apart from those of other apps, so that only this app gives what is nearest.
        let mut faults = Score::default();
        for (row, bundle) in rows.iter().zip(&matching.fact_of) {
            let ecosystem =
                row.to.as_ref().and_then(|to| Some(to.external.as_ref()?.split_once(':')?.0));
            for counter in ["expected"].into_iter().chain(bundle.map(|_| "matched")) {
                count(score, row.kind(), ecosystem, counter);
                if let Some(ecosystem) = ecosystem {
                    let category = row.category.as_deref().unwrap_or(row.kind());
                    score.group("category", &format!("{ecosystem} {category}")).add(counter);
                }
            }
            if bundle.is_none() {
                faults.misses.push(Miss {
                    expected: row.sighting(),
                    id: row.id.clone(),
                    pattern: row.kind().into(),
                    aspect: "finding".into(),
                    ..Miss::default()
                });
            }
        }
        for (bundle, row) in bundles.iter().zip(&matching.label_of) {
            let finding = bundle[0];
            let (kind, ecosystem) = (finding.kind.into(), ecosystem_of(finding));
            count(score, kind, ecosystem, "reported");
            if row.is_some() {
                continue;
            }
            count(score, kind, ecosystem, "falsePositives");
            count(score, kind, ecosystem, WRONG_FACTS);
            let negative = negatives.iter().find(|row| row.ends_fit(finding));
            faults.extras.push(Extra {
                reported: sighting(app, finding),
                id: negative.map(|row| row.id.clone()),
                pattern: kind.into(),
                reason: if negative.is_some() { "forbidden" } else { "unlabelled" }.into(),
                ..Extra::default()
            });
        }
        let reported = bundles.iter().map(|bundle| sighting(app, bundle[0]));
        nearest::fill(&mut faults, rows.iter().map(|row| row.sighting()), reported);
        score.misses.extend(faults.misses);
        score.extras.extend(faults.extras);
    }
}

/// The findings of scored kinds, grouped by all but their edge type.
fn bundles(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut bundles: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    for finding in findings.iter().filter(|finding| finding.kind != FindingKind::Allowed) {
        let ends = [&finding.source, &finding.target]
            .map(|end| end.as_ref().map(|end| (&end.file, &end.element)));
        bundles
            .entry((finding.kind, finding.rule, ends, finding.subject_layer()))
            .or_default()
            .push(finding);
    }
    bundles.into_values().collect()
}

fn assign(rows: &[&Row], bundles: &[Vec<&Finding>]) -> Matching {
    // Where every row of a kind names its source file, only findings from that file are tried.
    let loose: Vec<&str> = rows
        .iter()
        .filter(|row| row.source_file().is_none())
        .map(|row| row.kind())
        .unique()
        .collect();
    let key = |kind: &'static str, file: Option<&SmolStr>| {
        Some((kind, file.filter(|_| !loose.contains(&kind)).map(|file| spelling::path(file))))
    };
    let mut matching = Matching::new(rows.len(), bundles.len());
    matching.extend(
        |row| key(rows[row].kind(), rows[row].source_file()),
        |bundle| {
            let finding = bundles[bundle][0];
            key(finding.kind.into(), finding.source.as_ref().map(|end| &end.file))
        },
        |row, bundle| bundles[bundle].iter().any(|finding| rows[row].fits(finding)),
    );
    matching
}

/// Counts in the totals and under the kind, and once more under an ecosystem.
fn count(score: &mut Score, kind: &str, ecosystem: Option<&str>, counter: &'static str) {
    score.count(kind, counter);
    if let Some(ecosystem) = ecosystem {
        score.patterns.entry(ecosystem.into()).or_default().add(counter);
    }
}

fn ecosystem_of(finding: &Finding) -> Option<&str> {
    Some(&finding.target.as_ref()?.external.as_ref()?.ecosystem)
}

impl Row {
    fn kind(&self) -> &'static str {
        self.kind.into()
    }

    fn is_positive(&self) -> bool {
        !matches!(self.kind, RowKind::Allowed | RowKind::None)
    }

    fn claims(&self) -> BTreeMap<&'static str, SmolStr> {
        claims([
            ("app", Some(self.app.clone())),
            ("kind", Some(self.kind().into())),
            ("rule", self.rule.map(|rule| rule.to_smolstr())),
            ("from", self.from.as_ref().map(|end| end.text().into())),
            ("to", self.to.as_ref().map(|end| end.text().into())),
            ("edgeType", self.edge_type.clone()),
            ("layer", self.layer.clone()),
        ])
    }

    fn source_file(&self) -> Option<&SmolStr> {
        self.from.as_ref().filter(|from| from.external.is_none())?.file.as_ref()
    }

    fn fits(&self, finding: &Finding) -> bool {
        self.rule.is_none_or(|rule| finding.rule == Some(rule))
            && self.edge_type.as_ref().zip(finding.edge_type.as_ref()).is_none_or(|(a, b)| a == b)
            && self.layer.as_ref().is_none_or(|layer| finding.subject_layer() == Some(layer))
            && self.ends_fit(finding)
    }

    fn ends_fit(&self, finding: &Finding) -> bool {
        [(&self.from, &finding.source), (&self.to, &finding.target)].iter().all(|(wanted, end)| {
            wanted.as_ref().is_none_or(|wanted| end.as_ref().is_some_and(|end| wanted.fits(end)))
        })
    }

    fn sighting(&self) -> Sighting {
        let ends = [&self.from, &self.to].map(|wanted| wanted.as_ref().map(RowEnd::text));
        Sighting {
            file: Some(spelling::path_in(&self.app, self.source_file().map_or("", |file| file))),
            line: None,
            text: describe(self.kind(), self.rule, self.layer.as_ref(), ends),
        }
    }
}

impl RowEnd {
    fn text(&self) -> String {
        let file = self.file.as_deref().map(spelling::path);
        [&self.external, &file, &self.symbol].into_iter().flatten().join(" ")
    }

    fn fits(&self, end: &End) -> bool {
        if let Some(external) = &self.external {
            return external_name(end).is_some_and(|name| name == *external);
        }
        self.file.as_ref().is_none_or(|file| spelling::path(file) == spelling::path(&end.file))
            && self.symbol.as_ref().is_none_or(|symbol| names(symbol, &end.element))
    }
}

/// Whether `element` ends in `symbol` at a boundary, or in one member of it.
fn names(symbol: &str, element: &str) -> bool {
    let member = regex!(r"(::\w+|\.\w+\(?\)?)$");
    [element, &member.replace(element, "")].iter().any(|name| {
        let rest = name.strip_suffix(symbol);
        rest.is_some_and(|rest| rest.is_empty() || rest.ends_with(['\\', '.', '/', '#', ':', '@']))
    })
}

fn external_name(end: &End) -> Option<String> {
    Some(format!("{}:{}", end.external.as_ref()?.ecosystem, end.element))
}

pub(super) fn sighting(app: &str, finding: &Finding) -> Sighting {
    let end = |end: &End| {
        external_name(end).unwrap_or_else(|| match end.element.starts_with(&*end.file) {
            true => end.element.replacen('#', " ", 1),
            false => format!("{} {}", end.file, end.element),
        })
    };
    let ends = [&finding.source, &finding.target].map(|found| found.as_ref().map(end));
    Sighting {
        file: Some(spelling::path_in(app, finding.source.as_ref().map_or("", |end| &end.file))),
        line: finding.source.as_ref().and_then(|end| end.line),
        text: describe(finding.kind.into(), finding.rule, finding.subject_layer(), ends),
    }
}

fn describe(
    kind: &str,
    rule: Option<Rule>,
    layer: Option<&SmolStr>,
    ends: [Option<String>; 2],
) -> String {
    let ends = Some(ends.iter().flatten().join(" -> ")).filter(|ends| !ends.is_empty());
    let parts = [Some(kind.into()), rule.map(|rule| rule.to_smolstr()), ends.map(Into::into)];
    parts.into_iter().flatten().chain(layer.map(|layer| format!("[{layer}]").into())).join(" ")
}
