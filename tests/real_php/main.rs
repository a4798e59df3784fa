//! Runs generated programs in real `php` and in Assay's interpreter. Assay's answer has to be equal
//! or unknown, never different. `ASSAY_TEST_SEED` gives other programs.

mod grammar;
#[path = "../support/mod.rs"]
mod support;

use std::{collections::BTreeMap, env, fs, path::Path, process::Command};

use grammar::Grammar;
use itertools::Itertools;
use support::{assay, repository, tree, write};

const LANGUAGE: &str = include_str!("language.txt");
/// How many programs start from each rule.
const VARIANTS: usize = 4;

#[test]
fn the_language_gives_what_php_gives() {
    compare(&Grammar::new(&[LANGUAGE]), None, 0.7);
}

#[test]
fn what_unseen_code_changes_or_returns_is_unknown() {
    compare(&Grammar::new(&[LANGUAGE, include_str!("unseen.txt")]), None, 0.05);
}

#[test]
#[ignore = "needs ASSAY_TEST_LARAVEL, the path of an autoload.php that loads laravel/framework"]
fn the_prelude_gives_what_laravel_gives() {
    let autoload = env::var("ASSAY_TEST_LARAVEL").expect("ASSAY_TEST_LARAVEL is set");
    compare(&Grammar::new(&[LANGUAGE, include_str!("laravel.txt")]), Some(&autoload), 0.7);
}

#[test]
fn the_labels_of_calls_are_what_php_does() {
    let recorded = php("record.php", &[&repository().join("fixtures/php-calls")]);
    let committed = fs::read_to_string(repository().join("expected/php-calls.json")).unwrap();
    let cure = "php tests/real_php/record.php fixtures/php-calls > expected/php-calls.json";
    assert!(recorded == committed, "the labels are stale; run `{cure}`");
}

/// `least_equal` is the share of answers that must be fully known, or "unknown" would always pass.
fn compare(grammar: &Grammar, autoload: Option<&str>, least_equal: f64) {
    let seed = env::var("ASSAY_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let programs = grammar.programs(seed, VARIANTS);
    let app = tree(
        "//- bootstrap/app.php
<?php return Illuminate\\Foundation\\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();",
    );
    // Each result becomes the name of a route. A callback has a budget of steps to itself.
    let calls = programs.iter().enumerate().map(|(index, program)| {
        format!("app()->booted(fn () => Route::get('{index}')->name(show((function () {{ {program} }})())));")
    });
    let lines = [include_str!("declarations.php").to_owned()].into_iter().chain(calls);
    write(&app, "routes/web.php", lines.collect_vec().join("\n"));

    let routes = app.path().join("routes/web.php");
    let printed =
        php("run.php", &[&*routes].into_iter().chain(autoload.map(Path::new)).collect_vec());
    // The result of each program that raises no error or warning, by its index.
    let real: BTreeMap<usize, String> = serde_json::from_str(&printed).unwrap();
    assert!(real.len() * 10 > programs.len() * 6, "php ran {} of {}", real.len(), programs.len());
    let facts = assay(&app, "routes . --json --no-cache").exits(0).json();
    let ours: BTreeMap<usize, &str> = (facts["routes"].as_array().unwrap().iter())
        .filter_map(|route| Some((route["uri"].as_str()?.parse().ok()?, route["name"].as_str()?)))
        .collect();

    let (mut equal, mut different) = (0, Vec::new());
    for (index, real) in &real {
        let ours = ours.get(index).copied().unwrap_or("no route");
        if ours == real {
            equal += 1;
        } else if !may_stand_for(ours, real) {
            different.push(format!("{}\n    php {real:?}, assay {ours:?}", programs[*index]));
        }
    }
    let counts = format!("{} programs: {equal} equal, {} different", real.len(), different.len());
    println!("{counts}");
    assert!(different.is_empty(), "{}\n{counts}", different.join("\n"));
    assert!(f64::from(equal) >= least_equal * real.len() as f64, "too much is unknown: {counts}");
}

/// What one of the scripts beside this file prints.
fn php(script: &str, arguments: &[&Path]) -> String {
    let output = Command::new("php")
        .args(["-d", "display_errors=stderr", "-d", "precision=14"])
        .arg(repository().join("tests/real_php").join(script))
        .args(arguments)
        .output()
        .expect("this test needs php 8.2 or later with mbstring (Debian: php-cli php-mbstring)");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Whether the known parts of our answer are in the real one, each in its place.
fn may_stand_for(ours: &str, real: &str) -> bool {
    let pattern = ours.split("{?}").map(regex::escape).join(".*");
    regex::Regex::new(&format!("(?s)^{pattern}$")).unwrap().is_match(real)
}
