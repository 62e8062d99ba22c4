//! Finds a story's play scripts and scenario tests, runs them in parallel and reports on them.

mod find;
mod junit;
mod report;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rayon::prelude::*;

pub use find::{Case, Kind, find_cases};
pub use junit::junit_xml;
pub use report::{Totals, write_report};

use super::scenario::run_scenario;
use super::script::{PlayScript, ScriptError, Subject};

/// How one file fared.
#[derive(Debug)]
pub enum Status {
    Passed,
    /// A line for each miss.
    Failed(Vec<String>),
    /// The file could not be run.
    Invalid(ScriptError),
    /// A play script with no `expect` is not a test, unless it was asked for by name.
    Skipped,
}

/// The result of one file.
#[derive(Debug)]
pub struct CaseResult {
    pub path: PathBuf,
    pub kind: Kind,
    pub status: Status,
    pub time: Duration,
}

/// Runs the cases on every core. The results keep their order.
pub fn run_cases(cases: Vec<Case>, subject: &Subject) -> Vec<CaseResult> {
    let timed = |case: Case| {
        let start = Instant::now();
        let status = run_case(&case, subject).unwrap_or_else(Status::Invalid);
        CaseResult {
            path: case.path,
            kind: case.kind,
            status,
            time: start.elapsed(),
        }
    };
    cases.into_par_iter().map(timed).collect()
}

fn run_case(case: &Case, subject: &Subject) -> Result<Status, ScriptError> {
    let misses = match case.kind {
        Kind::Scenario => run_scenario(&case.path, subject)?,
        Kind::Play => {
            let script = PlayScript::read(&case.path, subject)?;
            if !case.is_named && !script.has_expectations() {
                return Ok(Status::Skipped);
            }
            script.run(subject)?
        }
    };
    Ok(if misses.is_empty() {
        Status::Passed
    } else {
        Status::Failed(misses)
    })
}
