//! The text of a floors file to suites, with all of its problems at once.

use std::{collections::BTreeMap, path::PathBuf};

use jsonc_parser::{
    ast::{ObjectProp, Value},
    common::Ranged,
};
use rustc_hash::FxHashSet;

use super::{Bases, Bound, Kind, Problem, Scope, Spec, unknown};
use crate::score::{Options, SCORERS, Scorer};

/// The one key with a `$` that is read.
pub(super) const REASONS: &str = "$reasons";

pub(super) const SUITE_KEYS: [&str; 9] =
    ["scorer", "fixture", "labels", "backend", "env", "strictParams", "min", "max", "patterns"];

#[derive(Default)]
pub(super) struct Document {
    /// What could be read of each suite, after its offset in the text.
    pub specs: Vec<(usize, Spec)>,
    pub reasons: BTreeMap<String, String>,
    pub problems: Vec<Problem>,
}

pub(super) fn document(text: &str, bases: &Bases) -> Document {
    let mut parser = Parser { bases, suite: String::new(), document: Document::default() };
    match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()) {
        Ok(parsed) => parser.root(parsed.value.as_ref()),
        Err(error) => parser.problem(error.range().start, error.kind().to_string()),
    }
    parser.document
}

struct Parser<'b> {
    bases: &'b Bases,
    /// The suite being read, to name in problems.
    suite: String,
    document: Document,
}

impl Parser<'_> {
    fn root(&mut self, root: Option<&Value>) {
        let suites = root.map(|root| self.members(root, "the file")).unwrap_or_default();
        let keys = root.and_then(Value::as_object).into_iter().flat_map(|it| &it.properties);
        for reasons in keys.filter(|key| key.name.as_str() == REASONS) {
            let reasons = self.texts(reasons);
            self.document.reasons.extend(reasons);
        }
        if suites.is_empty() {
            self.problem(0, "there is no suite; `assay init` writes a first one".to_owned());
        }
        for suite in suites {
            self.suite = suite.name.as_str().to_owned();
            let spec = self.spec(suite);
            self.document.specs.extend(spec.map(|spec| (suite.start(), spec)));
        }
        self.lend_backend();
    }

    /// The suite keyed `http` pairs its calls with the suite keyed `routes`, unless it has a backend.
    fn lend_backend(&mut self) {
        let specs = &mut self.document.specs;
        let routes =
            specs.iter().find(|(_, it)| it.name == "routes").map(|(_, it)| it.fixture.clone());
        if let Some((_, http)) = specs.iter_mut().find(|(_, spec)| spec.name == "http") {
            http.backend = http.backend.take().or(routes);
        }
    }

    fn spec(&mut self, suite: &ObjectProp) -> Option<Spec> {
        let members = self.known_members(suite, &SUITE_KEYS);
        suite.value.as_object()?;
        let get = |key: &str| members.iter().copied().find(|member| member.name.as_str() == key);
        let scorer = self.scorer(suite, get("scorer"));
        let fixture =
            get("fixture").and_then(|it| self.path(it)).map(|it| self.bases.fixtures.join(it));
        let backend =
            get("backend").and_then(|it| self.path(it)).map(|it| self.bases.fixtures.join(it));
        let labels = get("labels").map(|it| self.path(it).map(|it| self.bases.root.join(it)));
        let env = get("env").map(|env| self.texts(env)).unwrap_or_default();
        let strict_params = get("strictParams").is_some_and(|flag| self.flag(flag));
        if get("fixture").is_none() {
            self.problem(suite.start(), "`fixture` is missing; name the folder to scan".to_owned());
        }

        let earlier_problems = self.document.problems.len();
        let mut bounds = self.bounds(scorer, Scope::Total, &members);
        let patterns = get("patterns").map(|it| self.members(&it.value, "`patterns`"));
        for pattern in patterns.unwrap_or_default() {
            let members = self.known_members(pattern, &["min", "max"]);
            bounds.extend(self.bounds(scorer, Scope::of_pattern(pattern.name.as_str()), &members));
        }
        let scorer = scorer?;
        // A floor that was refused is not missing as well.
        if bounds.is_empty() && earlier_problems == self.document.problems.len() {
            let example = format!(r#""min": {{ "{}": 0.9 }}"#, scorer.headline.recall);
            self.problem(
                suite.start(),
                format!("the suite has no floor; add one, such as {example}"),
            );
        }
        let labels =
            labels.unwrap_or_else(|| Some(fixture.as_ref()?.join(scorer.default_labels)))?;
        Some(Spec {
            name: self.suite.clone(),
            scorer,
            fixture: fixture.unwrap_or_default(),
            labels,
            backend,
            env,
            options: Options { strict_params },
            bounds,
        })
    }

    fn scorer(
        &mut self,
        suite: &ObjectProp,
        named: Option<&ObjectProp>,
    ) -> Option<&'static Scorer> {
        let name = match named {
            Some(member) => self.text(member)?,
            None => suite.name.as_str().to_owned(),
        };
        let scorer = Scorer::named(&name);
        if scorer.is_none() {
            let problem = unknown("scorer", &name, SCORERS.iter().map(|scorer| scorer.name));
            let cure = named.map_or(" (a suite with a name of its own needs `scorer`)", |_| "");
            self.problem(named.unwrap_or(suite).start(), problem + cure);
        }
        scorer
    }

    /// The bounds under `min` and `max`, among `members`.
    fn bounds(
        &mut self,
        scorer: Option<&Scorer>,
        scope: Scope,
        members: &[&ObjectProp],
    ) -> Vec<Bound> {
        let mut bounds = Vec::new();
        for member in members {
            let kind = match member.name.as_str() {
                "min" => Kind::Min,
                "max" => Kind::Max,
                _ => continue,
            };
            for floor in self.members(&member.value, &format!("`{kind}`")) {
                match scorer.map(|scorer| bound(scorer, scope.clone(), kind, floor)) {
                    Some(Ok(bound)) => bounds.push(bound),
                    Some(Err(message)) => self.problem(floor.start(), message),
                    None => {}
                }
            }
        }
        bounds
    }

    /// An object's members, without comments and repeats.
    fn members<'v, 't>(&mut self, value: &'v Value<'t>, what: &str) -> Vec<&'v ObjectProp<'t>> {
        let Some(object) = value.as_object() else {
            self.problem(value.start(), format!("{what} must be an object"));
            return Vec::new();
        };
        let mut seen = FxHashSet::default();
        let members = object.properties.iter().filter(|it| !it.name.as_str().starts_with('$'));
        let (members, repeats): (Vec<_>, Vec<_>) =
            members.partition(|it| seen.insert(it.name.as_str()));
        for repeat in repeats {
            self.problem(repeat.start(), format!("repeated key `{}`", repeat.name.as_str()));
        }
        members
    }

    fn known_members<'v, 't>(
        &mut self,
        owner: &'v ObjectProp<'t>,
        keys: &[&str],
    ) -> Vec<&'v ObjectProp<'t>> {
        let members = self.members(&owner.value, &format!("`{}`", owner.name.as_str()));
        for member in members.iter().filter(|member| !keys.contains(&member.name.as_str())) {
            self.problem(
                member.start(),
                unknown("key", member.name.as_str(), keys.iter().copied()),
            );
        }
        members
    }

    fn texts(&mut self, owner: &ObjectProp) -> BTreeMap<String, String> {
        let members = self.members(&owner.value, &format!("`{}`", owner.name.as_str()));
        members
            .iter()
            .filter_map(|it| Some((it.name.as_str().to_owned(), self.text(it)?)))
            .collect()
    }

    fn text(&mut self, member: &ObjectProp) -> Option<String> {
        let text = member.value.as_string_lit().map(|text| text.value.to_string());
        if text.is_none() {
            self.problem(member.start(), format!("`{}` must be a string", member.name.as_str()));
        }
        text
    }

    fn path(&mut self, member: &ObjectProp) -> Option<PathBuf> {
        self.text(member).map(|text| text.trim().replace('\\', "/").into())
    }

    fn flag(&mut self, member: &ObjectProp) -> bool {
        let flag = member.value.as_boolean_lit();
        if flag.is_none() {
            self.problem(
                member.start(),
                format!("`{}` must be true or false", member.name.as_str()),
            );
        }
        flag.is_some_and(|flag| flag.value)
    }

    fn problem(&mut self, offset: usize, message: String) {
        let separator = if self.suite.is_empty() { "" } else { ": " };
        let message = format!("{}{separator}{message}", self.suite);
        self.document.problems.push(Problem { offset, message });
    }
}

fn bound(scorer: &Scorer, scope: Scope, kind: Kind, member: &ObjectProp) -> Result<Bound, String> {
    let name = member.name.as_str();
    let names = scorer.metrics.iter().map(|metric| metric.name);
    let metric = scorer.metric(name).ok_or_else(|| unknown("metric", name, names))?;
    let floor = (member.value.as_number_lit().and_then(|number| number.value.parse().ok()))
        .ok_or_else(|| format!("{name} takes a number without quotes, such as 0.95 or 3"))?;
    let span = member.value.start()..member.value.end();
    Ok(Bound { span, ..Bound::new(scope, metric, kind, floor)? })
}
