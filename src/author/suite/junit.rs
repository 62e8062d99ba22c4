//! Results as JUnit XML, for continuous integration.

use super::{CaseResult, Kind, Status, Totals};
use crate::intake::printable_line;

/// One suite called `name`, with a test case for each file.
pub fn junit_xml(name: &str, results: &[CaseResult]) -> String {
    let Totals {
        failed,
        invalid,
        skipped,
        ..
    } = Totals::of(results);
    let time: f64 = results.iter().map(|result| result.time.as_secs_f64()).sum();
    let (name, tests) = (escape(name), results.len());
    let counts = format!(
        r#"name="{name}" tests="{tests}" failures="{failed}" errors="{invalid}" time="{time:.3}""#
    );
    let cases: String = results.iter().map(test_case).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {counts}>
  <testsuite {counts} skipped="{skipped}">
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn test_case(result: &CaseResult) -> String {
    let class = match result.kind {
        Kind::Play => "play",
        Kind::Scenario => "scenario",
    };
    let (file, time) = (
        escape(&result.path.to_string_lossy()),
        result.time.as_secs_f64(),
    );
    let start = format!(
        r#"    <testcase name="{file}" classname="{class}" file="{file}" time="{time:.3}""#
    );
    let element = match result.status {
        Status::Passed => return format!("{start}/>\n"),
        Status::Failed(_) => "failure",
        Status::Invalid(_) => "error",
        Status::Skipped => "skipped",
    };
    let lines: Vec<_> = result
        .status
        .details()
        .iter()
        .map(|line| escape(line))
        .collect();
    let (message, text) = (lines.first().cloned().unwrap_or_default(), lines.join("\n"));
    format!(
        "{start}>\n      <{element} message=\"{message}\">{text}</{element}>\n    </testcase>\n"
    )
}

/// Text for an attribute or an element, without the characters that XML forbids.
fn escape(text: &str) -> String {
    let allowed = printable_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    allowed
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
