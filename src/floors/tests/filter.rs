//! Filters for roots and patterns.

use itertools::Itertools;
use serde_json::json;

use super::Project;
use crate::{
    floors::{Filter, Floors, Suite},
    score::{Extra, Miss, Score},
};

fn filtered(roots: &str, patterns: &str) -> anyhow::Result<Floors> {
    let patterns_floors =
        json!({ "*": { "min": { "recall": 0 } }, "p": { "min": { "recall": 1 } } });
    let floors = json!({
        "routes": { "fixture": "app", "min": { "uriRecall": 1 } },
        "edges": { "fixture": "cases", "min": { "recall": 1 }, "patterns": patterns_floors },
    });
    let project = Project::new(&floors.to_string());
    let labels = json!([{ "id": "1", "pattern": "p" }, { "id": "2", "pattern": "q" }]);
    project.write(
        "fixtures/cases/expected.json",
        json!({ "roots": ["a/1", "a/2", "b"], "labels": labels }).to_string(),
    );
    let mut floors = project.load()?;
    let [roots, patterns] = [roots, patterns].map(|it| it.split_whitespace().map_into().collect());
    Filter { roots, patterns }.apply(&mut floors.suites)?;
    floors.suites.iter_mut().for_each(Suite::drop_floors_of_the_whole);
    Ok(floors)
}

#[test]
fn a_filter_leaves_the_suites_roots_and_floors_that_it_can_judge() {
    let text = |suite: &Suite| {
        let roots = suite.trees.iter().map(|tree| &tree.folder).join(" ");
        format!(
            "{} [{roots}] {}",
            suite.spec.name,
            suite.spec.bounds.iter().map(|it| &it.scope).join(" ")
        )
    };
    for (roots, patterns, left) in [
        ("", "", "routes [] total; edges [a/1 a/2 b] total * p"),
        ("a", "", "edges [a/1 a/2] "),
        ("./b */2", "", "edges [a/2 b] "),
        ("a b", "", "edges [a/1 a/2 b] total * p"),
        ("", "p", "edges [a/1 a/2 b] * p"),
        ("", "q ea*", "routes [] ; edges [a/1 a/2 b] *"),
        ("c", "", "--app: unknown app `c`; the nearest is `b`"),
        ("", "p hrad", "--pattern: unknown pattern `hrad`; the nearest is `hard`"),
    ] {
        let floors = filtered(roots, patterns);
        assert_eq!(
            floors.map_or_else(|it| it.to_string(), |it| it.suites.iter().map(text).join("; ")),
            left
        );
    }
}

#[test]
fn the_totals_of_a_cut_are_those_of_its_patterns() {
    let cut = |patterns| {
        let mut score = Score::default();
        score.group("version", "1");
        for pattern in ["p", "p", "q", "q", "q", "other"] {
            score.add_extra(Extra { pattern: pattern.into(), ..Extra::default() });
            score.misses.push(Miss { pattern: pattern.into(), ..Miss::default() });
        }
        filtered("", patterns).unwrap().suites.last().unwrap().cut.apply(&mut score);
        let totals = score.totals.get("wrongFacts") as usize;
        [totals, score.extras.len(), score.misses.len(), score.patterns.len(), score.groups.len()]
    };
    assert_eq!(cut(""), [6, 6, 6, 3, 1]);
    assert_eq!(cut("p q"), [5, 5, 5, 2, 0]);
}
