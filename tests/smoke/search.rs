//! What chance alone would not find.

use serde_json::{Value, json};

use crate::support::tale::Tale;
use crate::{COUNTER, CRASH, branch, choices, each, list, report_on, smoke, sole_failure};

const OPTIONS: [&str; 4] = ["a", "b", "c", "d"];
/// One of a million ways through ten menus.
const SECRET: [&str; 10] = ["c", "a", "d", "d", "b", "a", "c", "b", "d", "c"];

/// The menu with this number, in which the secret option does `right`.
fn lock(number: usize, right: &str) -> String {
    let body = |option| {
        if option == SECRET[number] {
            right
        } else {
            "@narrator: click"
        }
    };
    branch(
        &format!("lock{number}"),
        &OPTIONS.map(|option| (option, body(option))),
    )
}

fn each_lock(text: impl Fn(usize) -> String, separator: &str) -> String {
    (0..SECRET.len())
        .map(text)
        .collect::<Vec<_>>()
        .join(separator)
}

fn crash_when(condition: &str) -> String {
    format!(
        "<match>\n<when test=\"{condition}\">\n{CRASH}\n</when>\n<otherwise>\n@narrator: shut\n</otherwise>\n</match>"
    )
}

#[track_caller]
fn assert_cracked(schema: &str, body: &str) {
    let (failure, replay) = sole_failure(&Tale::new(schema).scene("safe", "", body));
    let secret: Vec<_> = SECRET
        .iter()
        .enumerate()
        .map(|(number, option)| format!("lock{number}: {option}"))
        .collect();
    assert_eq!((&failure["path"], replay.status), (&json!(secret), Some(1)));
}

#[track_caller]
fn assert_all_lines_seen(report: &Value) {
    assert_eq!(
        (&report["unreached"], &report["failures"]),
        (&json!([]), &json!([]))
    );
}

#[test]
fn it_finds_a_fault_behind_ten_nested_choices() {
    assert_cracked(
        COUNTER,
        &(0..SECRET.len())
            .rev()
            .fold(CRASH.to_owned(), |inner, number| lock(number, &inner)),
    );
}

#[test]
fn it_finds_a_fault_behind_ten_choices_that_count() {
    let locks = each_lock(|number| lock(number, "::set{run.n += 1}"), "");
    assert_cracked(COUNTER, &(locks.clone() + &crash_when("run.n == 10")));
    assert_cracked(COUNTER, &(locks + "::set{run.n = 1 / (10 - run.n)}"));
}

#[test]
fn it_finds_a_fault_behind_ten_choices_that_each_set_a_flag() {
    let flags = each_lock(
        |number| format!("run.f{number}: {{ type: bool, default: false }}"),
        ", ",
    );
    let locks = each_lock(
        |number| lock(number, &format!("::set{{run.f{number} = true}}")),
        "",
    );
    let schema = format!("state: {{ run.n: {{ type: int, default: 0 }}, {flags} }}");
    assert_cracked(
        &schema,
        &(locks + &crash_when(&each_lock(|number| format!("run.f{number}"), " && "))),
    );
}

#[test]
fn it_finds_a_fault_behind_ten_choices_that_write_nothing() {
    let chosen = each_lock(
        |number| format!("scene.choices.lock{number} == '{}'", SECRET[number]),
        " && ",
    );
    assert_cracked(
        COUNTER,
        &(each_lock(|number| lock(number, "@narrator: click"), "") + &crash_when(&chosen)),
    );
}

#[test]
fn bridge_answers_include_the_values_that_the_story_compares_them_with() {
    let bridge = "bridgeCapabilities: [{ service: pad, operation: enter, replay: recorded,
        result: [{ name: word, type: string }, { name: digits, type: int }] }]";
    let directive = "directives: [{ name: keypad, layer: bridge, semantics: [bridgeCall],
        bridge: { service: pad, operation: enter },
        effects: { writes: [{ scope: run, path: [said], value: { fromBridgeResult: word } },
        { scope: run, path: [n], value: { fromBridgeResult: digits } }] } }]";
    let schema =
        "state: { run.n: { type: int, default: 0 }, run.said: { type: string, default: '' } }";
    let tale = Tale::new(schema)
        .plugin("bridge", bridge)
        .plugin("directives", directive);
    let body = format!(
        "::keypad\n{}",
        crash_when("run.said == 'heron' && run.n == 4711")
    );
    let (failure, replay) = sole_failure(&tale.scene("door", "", &body));
    assert_eq!(
        (&failure["path"], replay.status),
        (&json!(["keypad (digits = 4711, word = heron)"]), Some(1))
    );
}

#[test]
fn payloads_include_the_values_that_a_copy_of_them_is_compared_with() {
    let tale = Tale::new(COUNTER).occasions("weigh: { select: first, payload: { grams: int } }");
    let body = "::set{run.n = occasion.payload.grams}\n@narrator{when=\"run.n > 9000 && run.n < 9002\"}: exact";
    assert_all_lines_seen(&smoke(&tale.scene("scales", "on: weigh", body)));
}

#[test]
fn it_waits_for_a_distant_day() {
    let schema =
        "state: { run.day: { type: int, default: 1, owner: engine } }\nclock: { day: run.day }";
    let tale = Tale::new(schema)
        .line("idle", "on: chat; once: false")
        .line("comet", "on: gaze; when: run.day == 400");
    assert_all_lines_seen(&smoke(&tale));
}

#[test]
fn it_plays_later_runs() {
    let schema = "state: { user.lives: { type: int, default: 0 } }";
    let body = "::set{user.lives += 1}\n@narrator{when=\"user.lives == 9\"}: the last";
    assert_all_lines_seen(&smoke(&Tale::new(schema).scene("life", "on: start", body)));
}

#[test]
fn it_says_how_many_lines_needed_the_game() {
    let tale = Tale::new("state: { run.kills: { type: int, default: 0, owner: engine } }")
        .line("arrive", "on: start");
    let report = smoke(&tale.line("medal", "on: parade; when: run.kills == 250"));
    assert_all_lines_seen(&report);
    assert_eq!(report["coverage"]["linesByActingAsTheGame"], 1);
}

#[test]
fn the_same_seed_gives_the_same_report_on_any_number_of_jobs() {
    let locks = each_lock(
        |number| lock(number, "::set{run.n += 1}\n@narrator: clunk"),
        "",
    );
    let tale = Tale::new(COUNTER).scene(
        "safe",
        "on: crack; once: false",
        &(locks + &crash_when("run.n > 12")),
    );
    let report = |seed, jobs| {
        let mut report = report_on(
            &tale.home,
            "tale",
            &["--seed", seed, "--jobs", jobs, "--runs", "200"],
        );
        (report["seconds"], report["seed"]) = (json!(0), json!(0));
        report
    };
    let first = report("7", "1");
    assert_eq!(each(&first["failures"], "kind"), ["halt"]);
    assert!(list(&first["failures"][0]["path"]).len() > 20);
    assert_eq!(report("7", "2"), first);
    assert_eq!(report("7", "5"), first);
    assert_ne!(report("8", "2"), first);
}

#[test]
fn a_hub_is_not_an_endless_loop_however_long_a_goal_keeps_a_reader_in_it() {
    let options = choices(&[
        (
            "row",
            "::set{run.n += 1}\n@narrator{when=\"run.n == 600\"}: land",
        ),
        ("rest exit", "@narrator: asleep"),
    ]);
    assert_all_lines_seen(&smoke(&Tale::new(COUNTER).scene(
        "sea",
        "",
        &format!("<hub id=\"boat\">\n{options}</hub>"),
    )));
}
