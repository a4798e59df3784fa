//! Holds the extractor to its floors. `RATCHET=1 cargo test` records a gain.

use assay::{Gate, facts::Facts};

fn gate() -> Gate {
    Gate::new(concat!(env!("CARGO_MANIFEST_DIR"), "/floors.json"), "env-vars")
}

#[test]
fn the_floors_hold() -> anyhow::Result<()> {
    let gate =
        if std::env::var_os("RATCHET").is_some() { gate().ratchet() } else { gate().tight() };
    println!("{}", gate.run(env_vars::extract)?);
    Ok(())
}

#[test]
fn a_lost_mark_fails_the_gate() {
    let forgetful = |tree: &std::path::Path| -> anyhow::Result<Facts> {
        let mut facts = env_vars::extract(tree)?;
        facts
            .marks
            .iter_mut()
            .for_each(|marks| marks.retain(|it| it.key.as_deref() != Some("PORT")));
        Ok(facts)
    };
    let report = gate().run(forgetful).unwrap_err().to_string();
    assert!(report.contains("missed mark: env PORT"), "{report}");
}
