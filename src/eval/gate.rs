//! The gate: runs a floors file, and holds the outcome against its record and its past.

use std::collections::BTreeSet;

use anyhow::ensure;
use itertools::Itertools;

use super::{Results, Runner, SuiteResult};
use crate::{
    files,
    floors::{Floors, Record, Row, Suite, Unclaimed},
    score::TODO_FOUND,
    text::counted,
};

/// What a run asks for beyond its floors and its record.
#[derive(Debug, Clone, Default)]
pub struct Gate {
    /// Every gain must be recorded.
    pub tight: bool,
    /// The run's faults are about to be recorded.
    pub ratchet: bool,
    /// Faults that the record lacks fail nothing.
    pub accept_faults: bool,
    /// No label may flip when the code is rewritten.
    pub perturb: bool,
    /// Nothing may ask for less than at this git revision.
    pub against: Option<String>,
}

impl Gate {
    /// `suites` are all of the floors file's, or some.
    pub fn run(
        &self,
        runner: &Runner,
        floors: &Floors,
        suites: &[&Suite],
    ) -> anyhow::Result<Results> {
        check_extractor(floors, &runner.tool.name)?;
        let history = self.against.as_deref().map(|name| floors.against(name)).transpose()?;
        let mut results = runner.run(suites);
        if self.perturb {
            runner.perturb(suites, &mut results);
        }
        if let Some(record) = &floors.record {
            self.hold_record(record, floors, &mut results);
        }
        if self.tight {
            require_tight(&mut results);
        }
        history.into_iter().for_each(|history| results.add_history(history));
        Ok(results)
    }

    fn hold_record(&self, record: &Record, floors: &Floors, results: &mut Results) {
        for name in results.scorers.keys().cloned().collect_vec() {
            let (suite, rows) = (&mut results.scorers[&name], record.rows_of(&name));
            let new = mark_known(&name, suite, rows);
            // Labels that only repeated the extractor could show no fault, so theirs start here.
            let is_first_review = !suite.unreviewed && rows.contains(&Row::of_draft(&name));
            if new > 0 && !(self.accept_faults || (self.ratchet && is_first_review)) {
                let flags = if is_first_review { "--ratchet" } else { "--ratchet --accept-faults" };
                let faults = counted(new, "fault");
                results.fail(
                    &name,
                    format!("the record lacks {faults}; to accept that, run with {flags}"),
                );
            }
        }
        let names: BTreeSet<&str> = floors.suites.iter().map(|it| it.spec.name.as_str()).collect();
        let gone = record.rows().iter().map(Row::suite).dedup().filter(|it| !names.contains(it));
        for name in gone.filter(|_| self.tight) {
            results
                .fail(name, "the record holds a suite that is gone; run with --ratchet".to_owned());
        }
    }
}

/// Floors and faults say nothing of another extractor, and its score must never be written to them.
pub fn check_extractor(floors: &Floors, name: &str) -> anyhow::Result<()> {
    let recorded = floors.record.as_ref().map_or(name, |record| &record.extractor);
    ensure!(
        recorded == name,
        "{} holds the faults of the extractor `{recorded}`, but this run would score `{name}`; {}. \
         To change the extractor for good, edit the first line of that file",
        floors.record_path().display(),
        super::Tool::how_to_choose(recorded),
    );
    Ok(())
}

/// Marks the faults that the rows hold, and returns how many others there are.
fn mark_known(name: &str, suite: &mut SuiteResult, rows: &[Row]) -> usize {
    let mut unclaimed = Unclaimed::new(rows);
    for miss in &mut suite.misses {
        miss.known = miss.todo || unclaimed.claim(&Row::of_miss(name, miss));
    }
    for extra in &mut suite.extras {
        extra.known = unclaimed.claim(&Row::of_extra(name, extra));
    }
    if suite.unreviewed {
        unclaimed.claim(&Row::of_draft(name));
    }
    // A row of what was left out is not claimed, and not fixed either.
    suite.fixed = Some(if suite.is_whole() { unclaimed.rest() } else { Vec::new() });
    suite.faults().iter().filter(|fault| !fault.known).count()
}

fn require_tight(results: &mut Results) {
    let gains = results.scorers.iter().flat_map(|(name, suite)| {
        let raises = suite.raises.iter().map(ToString::to_string);
        let fixed = suite.fixed.as_ref().filter(|fixed| !fixed.is_empty());
        let fixed =
            fixed.map(|fixed| format!("the fix of {}", counted(fixed.len(), "known fault")));
        raises.chain(fixed).map(move |gain| (name.clone(), gain))
    });
    for (name, gain) in gains.collect_vec() {
        results.fail(&name, format!("{gain} is a gain that is not recorded; run with --ratchet"));
    }
    let is_stale = |suite: &SuiteResult| suite.totals.value(TODO_FOUND).is_some_and(|it| it > 0.0);
    let stale = results.scorers.iter().filter(|(_, it)| is_stale(it)).map(|(name, _)| name.clone());
    for name in stale.collect_vec() {
        results.fail(&name, "a label that is to do was found; make it an ordinary one".to_owned());
    }
}

/// Raises the floors and writes the record, if the whole run passed. Says what it did.
pub fn ratchet(floors: &Floors, results: &Results) -> anyhow::Result<String> {
    if !results.ok {
        return Ok("No floor was raised, because the run did not pass.".to_owned());
    }
    if results.scorers.len() < floors.suites.len() {
        return Ok("No floor was raised, because --only left suites out.".to_owned());
    }
    let raises = results.scorers.values().flat_map(|suite| &suite.raises);
    let rows = results.scorers.iter().flat_map(|(name, suite)| {
        Row::of_suite(name, &suite.misses, &suite.extras, suite.unreviewed)
    });
    let (record, path) = (Record::new(results.extractor_name(), rows), floors.record_path());
    let _deferral = files::interrupt::defer();
    floors.raise(raises.clone())?;
    if floors.record.as_ref() != Some(&record) {
        files::write_atomically(&path, record.text())?;
    }
    let faults = results
        .scorers
        .values()
        .map(|suite| suite.misses.iter().filter(|it| !it.todo).count() + suite.extras.len());
    Ok(format!(
        "Raised {}.\n{} holds {} of the extractor `{}`.",
        counted(raises.count(), "floor"),
        path.display(),
        counted(faults.sum(), "known fault"),
        record.extractor,
    ))
}
