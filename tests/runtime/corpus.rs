//! Lute's conformance cases and schemas.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use jsonschema::Validator;
use lute_tui::bundle::{Artifact, Bundle, DocumentKind};
use lute_tui::runtime::{
    Await, Construct, Gate, Input, OptionVerdict, Output, Rejected, Runtime, Seed, Snapshot, State,
    StateWrite, Trace, Value, Verdict,
};
use lute_tui::source;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::support::{Folder, corpus};

/// The folders below `root` that hold a file of this name.
fn cases(root: &str, file: &str) -> Vec<PathBuf> {
    let found = walkdir::WalkDir::new(corpus(root))
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let cases: Vec<_> = found
        .filter(|entry| {
            entry.file_name() == file && !entry.path().iter().any(|part| part == "invalid")
        })
        .map(|entry| entry.path().parent().unwrap().to_owned())
        .collect();
    assert!(!cases.is_empty(), "no {file} below {root}");
    cases
}

fn read(path: PathBuf) -> String {
    fs::read_to_string(path).unwrap()
}

fn typed<T: DeserializeOwned>(json: &Json) -> T {
    T::deserialize(json).unwrap_or_else(|error| panic!("{error}: {json}"))
}

fn schema(name: &str) -> Validator {
    let file = corpus(&format!("schemas/lute-{name}-0.53.schema.json"));
    jsonschema::validator_for(&serde_json::from_str(&read(file)).unwrap()).unwrap()
}

#[track_caller]
fn assert_valid(schema: &Validator, value: &Json) {
    schema
        .validate(value)
        .unwrap_or_else(|error| panic!("{error}: {value}"));
}

fn load(project: &Path) -> Runtime {
    Runtime::load(source::load(project, &Default::default()).unwrap().bundle).unwrap()
}

/// Plays every session, passing the state through `between` before each input.
fn replay_sessions(between: impl Fn(&Runtime, State) -> State) {
    let events = schema("events");
    for case in cases("conformance/session", "expected.jsonl") {
        let runtime = load(&case.join("project"));
        let mut state = None;
        for line in read(case.join("expected.jsonl")).lines() {
            let expected: Json = serde_json::from_str(line).unwrap();
            let (next, output) = match state.take() {
                None => runtime.begin(&typed(&expected["seed"])).unwrap(),
                Some(state) => {
                    let mut state = between(&runtime, state);
                    let output = runtime
                        .step(&mut state, &typed(&expected["input"]))
                        .unwrap();
                    (state, output)
                }
            };
            state = Some(next);
            let output = json!(runtime.wire(&output));
            assert_eq!(output, expected["output"], "{}", case.display());
            assert_valid(&events, &output);
        }
    }
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn every_session_is_reproduced_from_its_project() {
    replay_sessions(|_, state| state);
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn every_session_is_reproduced_with_a_valid_snapshot_restored_before_each_input() {
    let snapshots = schema("snapshot");
    replay_sessions(|runtime, state| {
        let saved = json!(runtime.snapshot(&state));
        assert_valid(&snapshots, &saved);
        runtime.restore(&typed(&saved)).unwrap()
    });
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn the_events_command_writes_every_session_byte_for_byte() {
    for case in cases("conformance/session", "expected.jsonl") {
        let expected = read(case.join("expected.jsonl"));
        let without_output = |line: &str| {
            let mut line: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
            line.remove("output").unwrap();
            format!("{}\n", Json::Object(line))
        };
        let inputs: String = expected.lines().map(without_output).collect();
        let ran = Folder::empty().run(&["events", case.join("project").to_str().unwrap()], &inputs);
        assert_eq!(
            (ran.status, ran.stdout),
            (Some(0), expected),
            "{}: {}",
            case.display(),
            ran.stderr
        );
    }
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn the_contract_fixtures_round_trip() {
    fn again<T: DeserializeOwned + Serialize>(json: &Json) -> Json {
        json!(typed::<T>(json))
    }
    for line in read(corpus("conformance/session/contract-fixtures.jsonl")).lines() {
        let mut fixture: Json = serde_json::from_str(line).unwrap();
        let has = |key| fixture.get(key).is_some();
        let written = if has("snapshotVersion") {
            again::<Snapshot>(&fixture)
        } else if has("eventVersion") {
            // Events point into a bundle, so of an output only its await can be read back.
            fixture = fixture["await"].take();
            again::<Await>(&fixture)
        } else if has("type") {
            again::<Input>(&fixture)
        } else if has("verdict") {
            again::<Verdict>(&fixture)
        } else if has("open") {
            again::<Gate>(&fixture)
        } else {
            again::<Rejected>(&fixture)
        };
        assert_eq!(written, fixture);
    }
}

/// A case's `mock.yaml`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Mock {
    state: BTreeMap<String, Json>,
    facts: Vec<String>,
    choose: BTreeMap<String, Json>,
    accepts: Vec<String>,
    events: Vec<String>,
    occasions: Vec<String>,
}

/// One artifact being walked as `lute run` walks it.
struct Run {
    runtime: Runtime,
    mock: Mock,
    state: State,
    /// How many of its scripted decisions each menu has used.
    used: BTreeMap<String, usize>,
    commands: Vec<Json>,
}

impl Run {
    fn begin(artifact: Artifact, mock: Mock) -> Self {
        let runtime = Runtime::load(Bundle::from_artifacts(vec![(
            "source.lute".into(),
            artifact,
        )]))
        .unwrap();
        let seed = Seed {
            state: mock
                .state
                .iter()
                .map(|(path, value)| StateWrite::set(path, typed(value)))
                .collect(),
            facts: mock.facts.iter().map(Into::into).collect(),
            ..Seed::default()
        };
        let trace = Trace {
            document: 0,
            accepts: mock.accepts.iter().map(Into::into).collect(),
            lenient: true,
        };
        let (state, output) = runtime.begin_trace(&seed, &trace).unwrap();
        let mut run = Self {
            runtime,
            mock,
            state,
            used: BTreeMap::new(),
            commands: Vec::new(),
        };
        run.follow(&output);
        run
    }

    fn send(&mut self, input: &Input) {
        let output = self.runtime.step(&mut self.state, input).unwrap();
        self.follow(&output);
    }

    /// Keeps an output's records, without what only play reports, and answers its await.
    fn follow(&mut self, output: &Output) {
        const PLAY_ONLY: [&str; 11] = [
            "role",
            "lineId",
            "voiceKey",
            "as",
            "emotion",
            "segments",
            "texts",
            "localeSegments",
            "localized",
            "spent",
            "ineligible",
        ];
        for event in json!(self.runtime.wire(output))["events"]
            .as_array()
            .unwrap()
        {
            if let Some(mut record) = event["record"].as_object().cloned() {
                record.retain(|key, _| !PLAY_ONLY.contains(&key.as_str()));
                self.commands.push(record.into());
            }
        }
        match output.waiting.clone() {
            Await::Choice { request, menu } => {
                let script = &self.mock.choose[menu.id.as_str()];
                let script = script
                    .as_array()
                    .map_or(std::slice::from_ref(script), Vec::as_slice);
                let used = self.used.entry(menu.id.to_string()).or_default();
                let is_hub = menu.construct == Construct::Hub;
                if script.len() == 1 || (is_hub && menu.presentation == 0) {
                    *used = 0;
                }
                let is_open = |id: &Json| {
                    menu.options
                        .iter()
                        .any(|option| *id == *option.id && option.verdict == OptionVerdict::Open)
                };
                *used += script[*used..].iter().position(is_open).unwrap() + 1;
                let option = typed(&script[*used - 1]);
                self.send(&Input::Choose { request, option });
            }
            Await::Bridge { request, .. } => self.send(&typed(
                &json!({ "type": "bridgeResult", "request": request, "fields": {} }),
            )),
            waiting => assert_eq!(waiting, Await::Idle),
        }
    }
}

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn every_artifact_runs_to_its_expected_transcript() {
    for case in cases("conformance", "artifact.json") {
        let artifact = Artifact::read(&case.join("artifact.json")).unwrap();
        let named = ["entry.txt", "beat.txt"]
            .iter()
            .find_map(|file| fs::read_to_string(case.join(file)).ok());
        let presented = match (artifact.kind, named) {
            (DocumentKind::Scene, _) => artifact.meta.id.clone(),
            (_, named) => named.map(|id| id.trim().into()),
        };
        let document = artifact.meta.id.clone().unwrap_or_default();
        let mock = serde_yaml::from_str::<Option<Mock>>(&read(case.join("mock.yaml"))).unwrap();
        let mut mock = mock.unwrap_or_default();
        // `lute run` hands back a seeded path that the artifact does not declare; a seed may not name one.
        let undeclared: Vec<_> = mock
            .state
            .extract_if(.., |path, _| {
                artifact.state.iter().all(|entry| entry.path != path)
            })
            .collect();
        let mut run = Run::begin(artifact, mock);
        if let Some(id) = presented {
            let known = run.runtime.progress(&run.state, &id).is_some();
            run.send(&Input::PresentScene {
                scene: if known {
                    id
                } else {
                    format!("{document}.{id}").into()
                },
            });
        }
        for name in std::mem::take(&mut run.mock.events) {
            run.send(&Input::WorldEvent { name: name.into() });
        }
        for raise in std::mem::take(&mut run.mock.occasions) {
            let (occasion, target) = raise
                .split_once('@')
                .map_or((raise.as_str(), None), |(name, target)| {
                    (name, Some(target))
                });
            run.send(&Input::raise(occasion, target));
        }

        let view = run.runtime.view(&run.state, true);
        let plain = |value: &Value| match value {
            Value::Double(number) if number.fract() == 0.0 => json!(*number as i64),
            other => json!(other.to_scalar()),
        };
        // `lute run` has no profile, so it keeps no `everRead`.
        let state = view
            .state
            .iter()
            .filter(|(path, _)| !path.ends_with(".everRead"));
        let state: BTreeMap<_, _> = state
            .map(|(path, value)| (path.to_string(), plain(value)))
            .chain(undeclared)
            .collect();
        let got = json!({
            "commands": run.commands, "exit": "complete",
            "facts": view.facts, "quests": view.quests, "state": state,
        });
        let expected: Json = serde_json::from_str(&read(case.join("expected.json"))).unwrap();
        for (key, value) in got.as_object().unwrap() {
            assert_eq!(*value, expected[key], "`{key}` of {}", case.display());
        }
    }
}
