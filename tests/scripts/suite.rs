//! What `test` finds, what it prints and how it exits.

use crate::support::assert_in_order;
use crate::{assert_said, orchard_with};

const PASSING: &str = "steps:\n  - advance: slot\nexpect: { end: complete }\n";
const FAILING: &str =
    "steps:\n  - advance: slot\nexpect: { transcriptContains: [\"<a> & \\e[2J\"] }\n";

#[test]
fn every_test_in_the_story_runs_in_order_of_name_and_clutter_does_not() {
    let folder = orchard_with(&[
        ("plays/b.play.yaml", PASSING),
        ("plays/a.play.yaml", "steps: [{ occasion: start }]"),
        ("tests/c.test.yaml", "file: ../scenes/gate.lute"),
        ("plays/.#b.play.yaml", FAILING),
        ("plays/b.play.yaml~", FAILING),
        ("node_modules/x/x.play.yaml", FAILING),
    ]);
    let ran = folder.run(&["test"], "");
    assert_said(&ran, 0, "2 passed, 0 failed, 1 skipped");
    assert_in_order(
        &ran.stdout,
        &[
            "SKIP",
            "a.play.yaml",
            "PASS",
            "b.play.yaml",
            "PASS",
            "c.test.yaml",
        ],
    );
}

#[test]
fn finding_nothing_to_run_is_bad_usage() {
    let folder = orchard_with(&[]);
    assert_said(&folder.run(&["test"], ""), 2, "nothing to run");
    assert_said(
        &folder.run(&["test", ".", "gone.play.yaml"], ""),
        2,
        "no such file",
    );
    assert_said(
        &folder.run(&["test", ".", "world.schema.yaml"], ""),
        2,
        "is not a folder",
    );
    folder.write("a.play.yaml", "steps: [{ advance: slot }]");
    assert_said(&folder.run(&["test"], ""), 2, "nothing was run");
}

#[test]
fn a_script_runs_as_people_really_save_it() {
    let saved = format!("\u{feff}{}", PASSING.trim_end().replace('\n', "\r\n"));
    assert_said(
        &orchard_with(&[("mes scènes/Été 1.PLAY.YAML", &saved)]).run(&["test"], ""),
        0,
        "1 passed",
    );
}

#[test]
fn naming_a_part_of_a_project_tests_against_the_whole() {
    let folder = orchard_with(&[
        ("plays/a.play.yaml", PASSING),
        ("plays/b.play.yaml", PASSING),
        ("c.play.yaml", PASSING),
    ]);
    assert_said(
        &folder.run(&["test", "plays/a.play.yaml"], ""),
        0,
        "1 passed",
    );
    assert_said(
        &folder.run(&["test", "plays/a.play.yaml", "c.play.yaml"], ""),
        0,
        "2 passed",
    );
    assert_said(&folder.run(&["test", "plays"], ""), 0, "2 passed");
    assert_said(
        &folder.run(&["test", "scenes/gate.lute"], ""),
        0,
        "3 passed",
    );
}

#[test]
fn a_compiled_story_takes_scripts_from_elsewhere() {
    let folder = orchard_with(&[("plays/a.play.yaml", PASSING)]);
    assert_eq!(
        folder.run(&["bundle", ".", "-o", "dist"], "").status,
        Some(0)
    );
    assert_said(&folder.run(&["test", "dist", "plays"], ""), 0, "1 passed");
}

#[test]
fn junit_xml_has_a_case_for_each_file_with_its_text_escaped() {
    let folder = orchard_with(&[
        ("a.play.yaml", PASSING),
        ("b.play.yaml", FAILING),
        ("c.play.yaml", "steps: 3"),
    ]);
    let ran = folder.run(&["test", "--junit", "out.xml"], "");
    assert_said(&ran, 2, "1 passed, 1 failed, 1 could not be run");
    let xml = folder.read("out.xml");
    assert_in_order(
        &xml,
        &[
            r#"tests="3" failures="1" errors="1""#,
            "a.play.yaml",
            "/>",
            "b.play.yaml",
            "<failure",
            "&lt;a&gt; &amp;",
            "</failure>",
            "<error",
            "</testsuites>",
        ],
    );
    assert!(!xml.contains('\x1b') && !ran.stdout.contains('\x1b'));
}
