//! What must hold of any labels and facts.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use super::{
    edges::{edge, edge_label},
    http::call,
    label,
    routes::get,
    score_with,
};
use crate::score::Options;

/// Labels and facts from a few choices each, so that they collide often.
fn random_case(
    scorer: &str,
    labels: &[[usize; 3]],
    facts: &[[usize; 3]],
) -> (Vec<Value>, Vec<Value>) {
    const NAMES: [&str; 3] = ["a", "b", "c"];
    const ROUTES: [&str; 3] = ["GET /a", "GET /b", "GET /c"];
    let labels = labels.iter().enumerate().map(|(id, &[x, y, z])| match scorer {
        "routes" => {
            let expect = ["live", "overridden", "absent"][z];
            label(
                &id.to_string(),
                get(
                    NAMES[x / 2],
                    json!({ "handler": NAMES[y], "expect": expect, "pattern": NAMES[y] }),
                ),
            )
        }
        "http" => {
            label(&id.to_string(), call(x as u32 / 2, "GET", Some(NAMES[y]), Some(ROUTES[z])))
        }
        _ => {
            let words = format!("a {} call b {}", ["a", "b", "*"][x], ["a", "b", "*"][y]);
            edge_label(&id.to_string(), ["present", "present", "absent"][z], &words)
        }
    });
    let facts = facts.iter().map(|&[x, y, z]| match scorer {
        "routes" => {
            let status = ["live", "conditional", "overridden"][z];
            get(NAMES[x / 2], json!({ "handler": NAMES[y], "status": status }))
        }
        "http" => call(x as u32 / 2, "GET", Some(NAMES[y]), Some(ROUTES[z])),
        _ => edge(&format!("a {} call b {}", NAMES[x], NAMES[y]), z as u32),
    });
    (labels.collect(), facts.collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn order_changes_nothing_and_dropping_a_fact_never_raises_recall(
        labels in prop::collection::vec([0..3usize, 0..3, 0..3], 0..7),
        facts in prop::collection::vec([0..3usize, 0..3, 0..3], 1..7),
        turn in 0..7usize,
    ) {
        for (scorer, list, counters) in [
            ("routes", "routes", &["uriFound", "handlerFound"][..]),
            ("http", "calls", &["found", "pairedCorrect"]),
            ("edges", "edges", &["found"]),
        ] {
            let run = |labels: &[Value], facts: &[Value]| {
                score_with(scorer, &json!({ "labels": labels }), &json!({ list: facts }), Options::default())
            };
            let (mut labels, mut facts) = random_case(scorer, &labels, &facts);
            let whole = run(&labels, &facts);
            labels.reverse();
            let turn = turn % facts.len();
            facts.rotate_left(turn);
            prop_assert_eq!(&run(&labels, &facts), &whole);
            let fewer = run(&labels, &facts[1..]);
            for counter in counters {
                prop_assert!(fewer.totals.get(counter) <= whole.totals.get(counter), "{}", counter);
            }
        }
    }
}
