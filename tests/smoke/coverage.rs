//! What is counted, what is listed as unreached, and the warnings.

use serde_json::json;

use crate::support::tale::Tale;
use crate::{COUNTER, branch, each, list, place, report_on, smoke};

fn with_a_locked_door() -> Tale {
    let door = branch(
        "door",
        &[
            ("knock", "@narrator: nobody"),
            ("pay when=\"run.n > 0\"", "@narrator: welcome"),
        ],
    );
    Tale::new(COUNTER)
        .scene("gate", "on: start", &door)
        .line("hall", "on: enter; when: run.n > 0")
}

#[test]
fn what_was_never_reached_is_listed_with_its_file_and_line() {
    let report = smoke(&with_a_locked_door());
    let share = |kind: &str| {
        [
            &report["coverage"][kind]["seen"],
            &report["coverage"][kind]["total"],
        ]
    };
    assert_eq!(
        [share("lines"), share("options"), share("beats")],
        [[1, 3], [1, 2], [1, 2]]
    );
    assert_eq!(
        each(&report["unreached"], "text"),
        ["Go pay", "welcome", "hall", "hall"]
    );
    let places: Vec<_> = list(&report["unreached"]).iter().map(place).collect();
    assert_eq!(
        places,
        [
            "tale/gate.lute:7",
            "tale/gate.lute:12",
            "tale/hall.lute:1",
            "tale/hall.lute:7"
        ]
    );
}

#[test]
fn a_components_line_counts_once_in_source_and_in_a_bundle() {
    let component = "---\ncomponent: greet\nparams: { word: string }\n---\n## Greeting\n@narrator: {{@word}}\n@narrator: then\n";
    let greet = |word| format!("::use{{component=\"greet\" word=\"{word}\"}}");
    let body = greet("hi")
        + "\n"
        + &branch(
            "door",
            &[
                ("knock", &greet("ho")),
                ("pay when=\"run.n > 0\"", &greet("hum")),
            ],
        );
    let tale = Tale::new(COUNTER)
        .file("greet.component.lute", component)
        .scene("gate", "components: [greet.component.lute]", &body);
    assert_eq!(
        smoke(&tale)["coverage"]["lines"],
        json!({ "seen": 2, "total": 2 })
    );

    assert_eq!(
        tale.home.run(&["bundle", "tale", "-o", "dist"], "").status,
        Some(0)
    );
    let compiled = report_on(&tale.home, "dist", &[]);
    assert_eq!(
        compiled["coverage"]["lines"],
        json!({ "seen": 2, "total": 2 })
    );
    assert_eq!(compiled["unreached"][0]["file"], "gate.lute");
    assert!(compiled["unreached"][0]["position"].is_string());
}

#[test]
fn endings_go_by_the_values_that_end_the_game() {
    let schema =
        "state: { run.fate: { type: { enum: [well, hurt, wed, rich, lost] }, default: well } }
terminal: \"run.fate in ['wed', 'rich', 'lost']\"";
    let set = ["hurt'}\n::set{run.fate = 'wed", "rich", "lost"]
        .map(|fate| format!("::set{{run.fate = '{fate}'}}"));
    let fork = branch(
        "fork",
        &[
            ("a", &set[0]),
            ("b", &set[1]),
            ("c when=\"run.fate == 'hurt'\"", &set[2]),
        ],
    );
    let report = smoke(&Tale::new(schema).scene("road", "on: start", &fork));
    assert_eq!(
        (
            each(&report["endings"], "name"),
            &report["unreachedEndings"]
        ),
        (vec!["rich", "wed"], &json!(["lost"]))
    );
    assert_eq!(
        report["coverage"]["endings"],
        json!({ "seen": 2, "total": 3 })
    );
}

#[test]
fn a_story_that_declares_no_ending_ends_by_its_reasons() {
    let fork = branch(
        "fork",
        &[
            ("a", "::end{reason=\"stayed\"}"),
            ("b", "::end{reason=\"left\"}"),
            ("c", "@narrator: so"),
        ],
    );
    assert_eq!(
        each(
            &smoke(&Tale::new("").scene("road", "", &fork))["endings"],
            "name"
        ),
        ["end", "left", "stayed"]
    );
}

#[test]
fn missing_files_and_translations_are_warnings() {
    let body =
        "::bg{location=\"quay\"}\n@narrator{code=\"0010\"}: one\n@narrator{code=\"0020\"}: two";
    let translations = json!({
        "schemaVersion": 1,
        "locales": ["fr"],
        "entries": { "dock.narrator_0010": { "fr": "un" } },
    });
    let tale = (Tale::new("")
        .scene("dock", "", body)
        .file("locales/bundle.json", &translations.to_string()))
    .bindings("backgrounds: { quay: { image: quay.png } }\nvoice: { pattern: '{voiceKey}.ogg' }")
    .file("assets/dock.narrator-0020.ogg", "");
    let warnings = &smoke(&tale)["warnings"];
    assert_eq!(
        each(warnings, "kind"),
        ["missingAsset", "missingVoice", "missingTranslation"]
    );
    assert_eq!(
        each(warnings, "message"),
        [
            "quay.png",
            "dock.narrator-0010.ogg",
            "dock.narrator_0020 (fr)"
        ]
    );
    assert_eq!(
        list(warnings).iter().map(place).collect::<Vec<_>>(),
        ["tale/dock.lute:7", "tale/dock.lute:8", "tale/dock.lute:9"]
    );
}

#[test]
fn too_little_coverage_fails_only_when_a_minimum_is_given() {
    let home = with_a_locked_door().home;
    let run = |minimum| {
        home.run(
            &["smoke", "tale", "--runs", "20", "--min-coverage", minimum],
            "",
        )
    };
    assert_eq!(
        [run("33").status, run("34%").status, run("101").status],
        [Some(0), Some(1), Some(2)]
    );
    assert!(run("34").stderr.contains("Only 33.3% of the lines"));
}

#[test]
fn the_chatter_that_happens_to_come_last_names_no_ending() {
    let tale = Tale::new(&format!("{COUNTER}\nterminal: run.n >= 3"))
        .scene("weather", "on: chat; once: false", "::set{run.n += 1}")
        .scene("prices", "on: haggle; once: false", "::set{run.n += 1}");
    assert_eq!(each(&smoke(&tale)["endings"], "name"), ["end"]);
}
