//! Writes a small story, lowers it, and plays it.

use lute_tui::bundle::Bundle;
use lute_tui::runtime::{Runtime, Seed, State};
use lute_tui::source::{self, Diagnostics, Options, PROJECT_FILE};
use serde_json::{Value, json};

use crate::support::Folder;

/// A project in a temporary folder.
pub struct Story(pub Folder);

impl Story {
    pub fn of(files: &[(&str, &str)]) -> Self {
        Self(Folder::with(&[(PROJECT_FILE, "")])).with_all(files)
    }

    /// A project whose scene `s`, in `s.lute`, answers `start`. With no `front`, its body starts on line 7.
    pub fn scene(front: &str, body: &str) -> Self {
        let text = format!("---\nkind: scene\nid: s\non: start\n{front}\n---\n{body}\n");
        Self::of(&[("s.lute", &text)])
    }

    pub fn with(self, name: &str, text: &str) -> Self {
        self.0.write(name, text);
        self
    }

    pub fn with_all(self, files: &[(&str, &str)]) -> Self {
        files
            .iter()
            .fold(self, |story, (name, text)| story.with(name, text))
    }

    /// Activates the plugin `kit`, all of whose exports are `yaml`.
    pub fn with_plugin(self, yaml: &str) -> Self {
        self.with(
            PROJECT_FILE,
            "defaultProfile: game\nprofiles: { game: { plugins: { kit: true } } }",
        )
        .with(
            "plugins/kit/plugin.yaml",
            "id: kit\nversion: 1.0.0\nexports: { directives: all/ }",
        )
        .with("plugins/kit/all/kit.yaml", yaml)
    }

    pub fn load(&self) -> Result<Bundle, Diagnostics> {
        let locale_bundle = Some(self.0.join("locales/bundle.json")).filter(|file| file.exists());
        source::load(self.0.path(), &Options { locale_bundle }).map(|project| project.bundle)
    }

    #[track_caller]
    pub fn bundle(&self) -> Bundle {
        self.load().unwrap_or_else(|errors| panic!("{errors}"))
    }

    /// The first error, as `file:line:column: message`.
    #[track_caller]
    pub fn error(&self) -> String {
        let error = self
            .load()
            .map(drop)
            .expect_err("the story loads")
            .errors
            .remove(0);
        let place = error
            .location
            .map_or(String::new(), |place| format!("{place}: "));
        format!("{place}{}", error.message).replace(&format!("{}/", self.0.path().display()), "")
    }

    #[track_caller]
    pub fn assert_refused(&self, part: &str) {
        let error = self.error();
        assert!(error.contains(part), "{part:?} is not in: {error}");
    }

    /// The commands of all documents, as JSON.
    #[track_caller]
    pub fn commands(&self) -> Vec<Value> {
        let bundle = self.bundle();
        bundle
            .artifacts
            .iter()
            .flat_map(|artifact| &artifact.commands)
            .map(|command| json!(command))
            .collect()
    }

    /// One field of each command that has it.
    #[track_caller]
    pub fn all(&self, field: &str) -> Vec<Value> {
        self.commands()
            .iter()
            .filter_map(|command| command.get(field).cloned())
            .collect()
    }

    #[track_caller]
    pub fn play(&self) -> Play {
        let runtime = Runtime::load(self.bundle()).unwrap();
        let (state, _) = runtime.begin(&Seed::default()).unwrap();
        Play {
            runtime,
            state,
            request: Value::Null,
        }
    }

    /// The lines that `start` shows when these options are chosen.
    #[track_caller]
    pub fn lines(&self, choices: &[&str]) -> Vec<String> {
        let mut play = self.play();
        let mut lines = play.raise("start");
        for option in choices {
            lines.extend(play.answer(json!({"type": "choose", "option": option})));
        }
        lines
    }
}

/// A playthrough. Each step returns the lines that it showed.
pub struct Play {
    runtime: Runtime,
    state: State,
    request: Value,
}

impl Play {
    #[track_caller]
    pub fn step(&mut self, input: Value) -> Vec<String> {
        let output = self
            .runtime
            .step(&mut self.state, &serde_json::from_value(input).unwrap())
            .unwrap();
        self.request = json!(self.runtime.wire(&output))["await"]["request"].clone();
        output
            .records()
            .filter_map(|record| Some(self.runtime.spoken(record)?.text.to_string()))
            .collect()
    }

    /// Raises `occasion` or `occasion@target`.
    #[track_caller]
    pub fn raise(&mut self, occasion: &str) -> Vec<String> {
        self.step(match occasion.split_once('@') {
            Some((occasion, target)) => {
                json!({"type": "raiseOccasion", "occasion": occasion, "target": target})
            }
            None => json!({"type": "raiseOccasion", "occasion": occasion}),
        })
    }

    /// Answers the pending menu or bridge call.
    #[track_caller]
    pub fn answer(&mut self, mut input: Value) -> Vec<String> {
        input["request"] = self.request.clone();
        self.step(input)
    }
}

/// Asserts that `actual` has everything in `expected`. Objects may have more keys; `null` asks for none.
#[track_caller]
pub fn assert_has(actual: impl serde::Serialize, expected: Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(_), Value::Object(wanted)) => {
                wanted.iter().all(|(key, value)| has(&actual[key], value))
            }
            (Value::Array(items), Value::Array(wanted)) => {
                items.len() == wanted.len()
                    && items
                        .iter()
                        .zip(wanted)
                        .all(|(item, value)| has(item, value))
            }
            _ => actual == expected,
        }
    }
    let actual = json!(actual);
    assert!(
        has(&actual, &expected),
        "expected {expected}\n     got {actual}"
    );
}
