//! Checks lowering against what Lute's own compiler wrote, and against its schemas.

use std::fs;
use std::path::{Path, PathBuf};

use lute_tui::bundle::{Artifact, Bundle};
use lute_tui::source::{self, Options, PROJECT_FILE};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{Folder, corpus};

/// Fields that hold human wording or version stamps.
const UNCOMPARED: [&str; 4] = ["lute", "irVersion", "capabilitySnapshot", "explanation"];

fn folders_with(file: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(corpus("")).sort_by_file_name().into_iter();
    let folders: Vec<_> = entries
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.join(file).is_file())
        .collect();
    assert!(!folders.is_empty(), "the corpus has no {file}");
    folders
}

fn read_json(path: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn lower(path: &Path, locale_bundle: PathBuf) -> Result<Bundle, String> {
    let options = Options {
        locale_bundle: Some(locale_bundle).filter(|file| file.exists()),
    };
    source::load(path, &options)
        .map(|project| project.bundle)
        .map_err(|errors| errors.to_string())
}

/// Adds a line to `found` for each place where the two values differ.
fn compare(place: &str, ours: &Value, theirs: &Value, found: &mut Vec<String>) {
    match (ours, theirs) {
        (Value::Object(left), Value::Object(right)) => {
            let keys = left
                .keys()
                .chain(right.keys().filter(|key| !left.contains_key(*key)));
            for key in keys.filter(|key| !UNCOMPARED.contains(&key.as_str())) {
                compare(&format!("{place}.{key}"), &ours[key], &theirs[key], found);
            }
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                compare(&format!("{place}[{index}]"), left, right, found);
            }
        }
        (Value::Number(left), Value::Number(right)) if left.as_f64() == right.as_f64() => {}
        _ if ours == theirs => {}
        _ => found.push(format!("{place}\n    ours: {ours}\n  theirs: {theirs}")),
    }
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn every_conformance_source_lowers_to_its_artifact() {
    let mut found = Vec::new();
    for case in folders_with("source.lute") {
        let (name, expected) = (
            case.file_name().unwrap().to_string_lossy(),
            read_json(&case.join("artifact.json")),
        );
        match lower(&case.join("source.lute"), case.join("locales.json")) {
            Ok(bundle) => compare(&name, &json!(bundle.artifacts[0]), &expected, &mut found),
            Err(errors) => found.push(errors),
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn every_conformance_artifact_is_read_without_loss() {
    let mut found = Vec::new();
    for path in folders_with("artifact.json")
        .iter()
        .map(|case| case.join("artifact.json"))
    {
        compare(
            &path.to_string_lossy(),
            &json!(Artifact::read(&path).unwrap()),
            &read_json(&path),
            &mut found,
        );
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn every_project_lowers_to_a_bundle_that_fits_the_schema_and_reads_back() {
    let schema = read_json(&corpus("schemas/lute-ir-0.53.schema.json"));
    let artifact_schema = jsonschema::validator_for(&schema).unwrap();
    let index_schema = jsonschema::validator_for(
        &json!({"$defs": schema["$defs"], "$ref": "#/$defs/projectIndex"}),
    )
    .unwrap();
    let mut found = Vec::new();
    for project in folders_with(PROJECT_FILE) {
        let bundle = match lower(&project, project.join("locales/bundle.json")) {
            Ok(bundle) => bundle,
            Err(errors) => {
                found.push(errors);
                continue;
            }
        };
        let out = Folder::empty();
        bundle.write(out.path()).unwrap();
        let artifacts = bundle
            .index
            .documents
            .iter()
            .map(|row| (row.artifact.as_str(), &artifact_schema));
        for (file, schema) in artifacts.chain([("project.index.json", &index_schema)]) {
            let written = read_json(&out.join(file));
            let faults = schema
                .iter_errors(&written)
                .map(|error| format!("{}: {error:.300}", error.instance_path()));
            found
                .extend(faults.map(|fault| format!("{}: {file}: {fault:.400}", project.display())));
        }
        if Bundle::read(out.path()).unwrap() != bundle {
            found.push(format!("{} reads back differently", project.display()));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}
