//! How the benchmarks measure one run.
#![cfg(target_os = "linux")]

use std::process::{Command, Output};

fn measure(program: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_xtask")).args(["measure", "0", program]).output().unwrap()
}

#[test]
fn a_program_is_not_charged_with_its_parents_memory() {
    let cost: serde_json::Value = serde_json::from_slice(&measure("true").stdout).unwrap();
    assert!(cost["megabytes"].as_f64().unwrap() < 12.0, "{cost}");
}

#[test]
fn a_run_that_fails_has_no_figure() {
    let output = measure("false");
    assert!(!output.status.success() && output.stdout.is_empty());
}
