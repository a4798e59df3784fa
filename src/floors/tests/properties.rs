//! No worse extractor passes the gate, and no edit of labels, floors or the record hides one.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use super::Project;
use crate::{
    facts::Facts,
    floors::{Record, Row, Suite, Unclaimed},
    score::{Found, Options, Tree},
};

const LABEL_FILE: &str = "fixtures/app/labels.json";
const RECORD: &str = "floors.record.jsonl";
const LABELS: usize = 4;

/// How to write the labels and facts of one scorer.
struct Kind {
    scorer: &'static str,
    list: &'static str,
    /// The fact that is right for a label.
    fact: fn(usize) -> Value,
    /// The labels that call for those facts.
    labels: fn(&[Value]) -> Value,
    /// A wrong value for each key that is scored.
    lies: fn() -> Value,
}

fn named(id: usize, mut label: Value) -> Value {
    (label["id"], label["pattern"]) = (json!(id.to_string()), json!("p"));
    label
}

fn as_labels(facts: &[Value]) -> Value {
    json!({ "labels": Vec::from_iter(facts.iter().cloned().enumerate().map(|(id, it)| named(id, it))) })
}

const KINDS: [Kind; 6] = [
    Kind {
        scorer: "routes",
        list: "routes",
        fact: |n| json!({ "method": "GET", "uri": format!("u{n}"), "handler": format!("H@{n}"), "name": "n", "domain": "d", "dynamic": false }),
        labels: as_labels,
        lies: || json!({ "method": "PUT", "uri": "lie", "handler": "L@l", "name": "lie", "domain": "lie", "dynamic": true, "status": "overridden" }),
    },
    Kind {
        scorer: "http",
        list: "calls",
        fact: |n| json!({ "file": "a", "line": n + 1, "method": "GET", "url": format!("/{n}"), "route": format!("GET /{n}"), "handler": "H@h" }),
        labels: as_labels,
        lies: || json!({ "file": "ghost", "method": "PUT", "url": "/lie", "route": "GET /lie", "handler": "L@l" }),
    },
    Kind {
        scorer: "edges",
        list: "edges",
        fact: |n| json!({ "sourceFile": "a", "sourceSymbol": "f", "targetFile": "b", "targetSymbol": format!("g{n}"), "type": "call" }),
        labels: |facts| {
            as_labels(&Vec::from_iter(facts.iter().map(|edge| json!({ "edge": edge }))))
        },
        lies: || json!({ "sourceFile": "ghost", "sourceSymbol": "lie", "targetFile": "../ghost", "targetSymbol": "lie", "type": "import" }),
    },
    Kind {
        scorer: "deps",
        list: "dependencies",
        fact: |n| json!({ "from": "a", "to": format!("b{n}") }),
        labels: |facts| json!({ "language": "ts", "edges": { "a": Vec::from_iter(facts.iter().filter_map(|it| it.get("to"))) } }),
        lies: || json!({ "from": "ghost", "to": "ghost" }),
    },
    Kind {
        scorer: "marks",
        list: "marks",
        fact: |n| json!({ "kind": "k", "key": format!("k{n}"), "file": "a", "line": n + 1 }),
        labels: as_labels,
        lies: || json!({ "kind": "lie", "key": "lie", "file": "ghost" }),
    },
    Kind {
        scorer: "refs",
        list: "edges",
        fact: |n| json!({ "sourceFile": "a", "line": n + 1, "targetFile": "b", "targetLine": n + 1, "targetSymbol": format!("g{n}"), "type": "call" }),
        labels: |facts| {
            let row = |it: &Value| {
                json!([it["line"], it["targetFile"], it["targetLine"], it["targetSymbol"], "p"])
            };
            let rows = facts.iter().filter(|it| it["sourceFile"] == "a").map(row);
            json!({ "calls": { "a": Vec::from_iter(rows) } })
        },
        lies: || json!({ "sourceFile": "ghost", "targetFile": "ghost" }),
    },
];

impl Kind {
    /// The fact of a label with one of its values made wrong.
    fn wrong(&self, label: usize, lie: usize) -> Value {
        let (mut fact, lies) = ((self.fact)(label), (self.lies)());
        let (key, value) = lies.as_object().unwrap().iter().cycle().nth(lie).unwrap();
        fact[key] = value.clone();
        fact
    }

    fn faults(&self, suite: &Suite, facts: &[Value]) -> Vec<Row> {
        let facts: Facts = serde_json::from_value(json!({ self.list: facts })).unwrap();
        let look = |path: &str| if path.contains("ghost") { Found::Nothing } else { Found::File };
        let score = suite.labels.score(&[(&Tree::default(), &facts)], Options::default(), &look);
        Row::of_suite(self.scorer, &score.misses, &score.extras, false)
    }

    /// Whether the record holds every fault of the facts.
    fn passes(&self, project: &Project, facts: &[Value]) -> bool {
        let floors = project.load().unwrap();
        let Some(record) = &floors.record else { return true };
        let mut known = Unclaimed::new(record.rows());
        self.faults(&floors.suites[0], facts).iter().all(|fault| known.claim(fault))
    }

    fn record(&self, project: &Project, facts: &[Value]) {
        let faults = self.faults(&project.load().unwrap().suites[0], facts);
        project.write(RECORD, Record::new("mine", faults).text());
    }

    /// A project whose record holds one fault, and facts that mend it but get another label wrong.
    fn traded(
        &self,
        [known, broken]: [usize; 2],
        [old_lie, new_lie]: [usize; 2],
    ) -> (Project, Vec<Value>) {
        let right = Vec::from_iter((0..LABELS).map(self.fact));
        let suite = json!({ "fixture": "app", "labels": LABEL_FILE, "min": { "labelled": 1 } });
        let project = Project::new(&json!({ self.scorer: suite }).to_string());
        project.write(LABEL_FILE, (self.labels)(&right).to_string());
        let (mut before, mut after) = (right.clone(), right);
        before[known] = self.wrong(known, old_lie);
        self.record(&project, &before);
        assert!(self.passes(&project, &before) && self.passes(&project, &after));
        after[broken] = self.wrong(broken, new_lie);
        (project, after)
    }
}

fn two_labels() -> impl Strategy<Value = [usize; 2]> {
    (0..LABELS, 1..LABELS).prop_map(|(first, step)| [first, (first + step) % LABELS])
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn making_any_right_fact_wrong_fails_the_gate(
        kind in 0..KINDS.len(), labels in two_labels(), lies in [0..35usize, 0..35],
    ) {
        let kind = &KINDS[kind];
        let (project, mut facts) = kind.traded(labels, lies);
        prop_assert!(!kind.passes(&project, &facts), "{facts:?}");
        facts.remove(labels[1]);
        prop_assert!(!kind.passes(&project, &facts), "{facts:?}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_edit_that_lets_a_worse_extractor_pass_is_a_weakening(
        kind in 0..KINDS.len(), labels in two_labels(), lies in [0..35usize, 0..35],
    ) {
        let kind = &KINDS[kind];
        let (project, facts) = kind.traded(labels, lies);
        project.commit("First");
        let relabel = |key: &str, value: Value| {
            let mut labels: Value = serde_json::from_str(&project.read(LABEL_FILE)).unwrap();
            labels[key] = value;
            project.write(LABEL_FILE, labels.to_string());
        };
        let edits: [&dyn Fn(); 7] = [
            &|| kind.record(&project, &facts),
            &|| std::fs::remove_file(project.path(RECORD)).unwrap(),
            &|| project.write(LABEL_FILE, (kind.labels)(&facts).to_string()),
            &|| relabel("scope", json!(["elsewhere"])),
            &|| relabel("partial", json!(true)),
            &|| relabel("ignore", json!(["**"])),
            &|| relabel("exclude", json!(["**"])),
        ];
        let mut hidden = 0;
        for edit in edits {
            edit();
            if kind.passes(&project, &facts) {
                hidden += 1;
                let history = project.load().unwrap().against("HEAD").unwrap();
                prop_assert!(history.unexplained().count() > 0, "{facts:?}");
            }
            project.git("checkout .");
        }
        prop_assert!(hidden >= 2);
    }
}
