//! The demo story: its scripts, its coverage, its translation, and playing it to each end.
#![allow(clippy::unwrap_used)]

mod reading;
#[path = "../support/mod.rs"]
pub mod support;

use std::fs;
use std::path::{Path, PathBuf};

use lute_tui::bundle::{ChoiceOption, CommandKind, Map, Text};
use lute_tui::source;
use serde_json::Value;
use sha2::{Digest, Sha256};

use support::{Folder, corpus};

fn demo(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("demo")
        .join(file)
}

fn json(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

#[test]
fn its_play_scripts_pass() {
    let ran = Folder::empty().run(&["test", "--demo"], "");
    let scripts = fs::read_dir(demo("plays")).unwrap().count();
    assert!(ran.stdout.contains(&format!("{scripts} passed")), "{ran:?}");
    assert_eq!(ran.status, Some(0));
}

#[test]
fn smoke_sees_every_line_and_ending_and_no_failure() {
    let ran = Folder::empty().run(&["smoke", "--demo", "--json"], "");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let lines = &report["coverage"]["lines"];
    assert!(
        lines["total"].as_u64() > Some(100) && lines["seen"] == lines["total"],
        "{report}"
    );
    assert_eq!(report["endings"].as_array().unwrap().len(), 3, "{report}");
    assert_eq!(report["failures"], Value::Array(Vec::new()));
    assert_eq!(ran.status, Some(0));
}

#[test]
fn its_assets_are_under_three_megabytes() {
    let files = walkdir::WalkDir::new(demo("assets")).into_iter();
    let bytes: u64 = files
        .map(|file| file.unwrap().metadata().unwrap().len())
        .sum();
    assert!((100_000..3_000_000).contains(&bytes), "{bytes}");
}

/// Each line, option and prompt: its id, its text, and its translations.
fn texts_of(command: &CommandKind) -> Vec<(&Text, &Map<Text>)> {
    fn options(options: &[ChoiceOption]) -> impl Iterator<Item = (&Text, &Map<Text>)> {
        options.iter().map(|option| (&option.text, &option.texts))
    }
    match command {
        CommandKind::Line(line) => vec![(&line.text, &line.details().texts)],
        CommandKind::Choice(menu) => options(&menu.options)
            .chain(menu.prompt.iter().zip([&menu.prompt_texts]))
            .collect(),
        CommandKind::Hub(menu) => options(&menu.options)
            .chain(menu.prompt.iter().zip([&menu.prompt_texts]))
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn every_text_has_a_translation_that_was_made_from_its_present_wording() {
    let translations = demo("locales/bundle.json");
    let recorded = json(&translations)["sourceHashes"]
        .as_object()
        .unwrap()
        .clone();
    let project = source::load(
        &demo(""),
        &source::Options {
            locale_bundle: Some(translations),
        },
    )
    .unwrap();
    let commands = project
        .bundle
        .artifacts
        .iter()
        .flat_map(|artifact| &artifact.commands);
    let texts: Vec<_> = commands
        .flat_map(|command| texts_of(&command.kind))
        .collect();
    for (text, translations) in &texts {
        assert!(
            translations
                .get("ja")
                .is_some_and(|japanese| !japanese.is_ascii()),
            "no translation of {text:?}"
        );
        let digest: String = Sha256::digest(text.as_bytes())
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let hash = format!("sha256:{digest}");
        assert!(
            recorded.values().any(|entry| entry["ja"] == *hash),
            "translate {text:?} again, and record {hash}"
        );
    }
    assert_eq!(texts.len(), recorded.len());
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn its_bindings_and_its_compiled_documents_fit_lutes_schemas() {
    let assert_fits = |schema: &str, value: &Value| {
        let validator = jsonschema::validator_for(&json(&corpus(&format!(
            "schemas/lute-{schema}-0.53.schema.json"
        ))))
        .unwrap();
        validator.validate(value).unwrap();
    };
    assert_fits(
        "player-bindings",
        &serde_yaml::from_slice(&fs::read(demo("player.bindings.yaml")).unwrap()).unwrap(),
    );
    let home = Folder::empty();
    assert_eq!(
        home.run(&["bundle", "--demo", "-o", "out"], "").status,
        Some(0)
    );
    for document in json(&home.join("out/project.index.json"))["documents"]
        .as_array()
        .unwrap()
    {
        assert_fits(
            "ir",
            &json(
                &home
                    .join("out")
                    .join(document["artifact"].as_str().unwrap()),
            ),
        );
    }
}
