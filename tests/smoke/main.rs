//! `lute-tui smoke`, through the real binary.
#![allow(clippy::unwrap_used)]

mod command;
mod corpus;
mod coverage;
mod failures;
#[cfg(unix)]
#[path = "../support/pty.rs"]
pub mod pty;
mod search;
#[path = "../support/mod.rs"]
pub mod support;

use serde_json::Value;
use support::tale::Tale;
use support::{Folder, Ran};

const COUNTER: &str = "state: { run.n: { type: int, default: 0 } }";
/// A write that halts the story.
const CRASH: &str = "::set{run.n = 1 / (run.n - run.n)}";

/// The JSON report on a story, whose exit status must agree with it.
#[track_caller]
fn report_on(home: &Folder, story: &str, options: &[&str]) -> Value {
    let ran = home.run(&[&["smoke", story, "--json"], options].concat(), "");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    assert_eq!(
        ran.status,
        Some(list(&report["failures"]).len().min(1) as i32),
        "{ran:?}"
    );
    report
}

#[track_caller]
fn smoke(tale: &Tale) -> Value {
    report_on(&tale.home, "tale", &[])
}

/// The one failure of a tale, and how its script fares under `lute-tui test`.
#[track_caller]
fn sole_failure(tale: &Tale) -> (Value, Ran) {
    let report = report_on(&tale.home, "tale", &["--out", "found"]);
    let [failure] = list(&report["failures"]) else {
        panic!("{report:#}")
    };
    (
        failure.clone(),
        tale.home
            .run(&["test", "tale", failure["script"].as_str().unwrap()], ""),
    )
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// One field of each item of a list.
fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    list(items)
        .iter()
        .map(|item| item[field].as_str().unwrap())
        .collect()
}

/// The `file:line` of a failure, a warning or something unreached.
fn place(item: &Value) -> String {
    format!(
        "{}:{}",
        item["file"].as_str().unwrap().replace('\\', "/"),
        item["line"]
    )
}

/// A branch whose options are given as attributes, which start with the id, and a body.
fn branch(id: &str, options: &[(&str, &str)]) -> String {
    format!("<branch id=\"{id}\">\n{}</branch>\n", choices(options))
}

fn choices(options: &[(&str, &str)]) -> String {
    let choice = |(attributes, body): &(&str, &str)| {
        let (id, rest) = attributes.split_once(' ').unwrap_or((attributes, ""));
        format!("<choice id=\"{id}\" text=\"Go {id}\" {rest}>\n{body}\n</choice>\n")
    };
    options.iter().map(choice).collect()
}
