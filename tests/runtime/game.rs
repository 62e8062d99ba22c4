//! Writes a small project and plays it.
//!
//! Every step is also taken from a restored snapshot, and must come out the same.

use lute_tui::bundle::Bundle;
use lute_tui::runtime::{Await, Halt, Input, Output, RejectCode, Runtime, Seed, State};
use lute_tui::source;
use serde_json::{Value as Json, from_value, json};

use crate::support::Folder;

/// A project with one schema and one plugin.
pub struct Story {
    pub folder: Folder,
    exports: String,
}

impl Story {
    pub fn new(schema: &str) -> Self {
        let folder = Folder::with(&[
            (
                "lute.project.yaml",
                "defaultProfile: game\nprofiles:\n  game:\n    plugins: { game: true }\n\
                 defaults:\n  uses: [world.schema.yaml]\n",
            ),
            (
                "world.schema.yaml",
                if schema.is_empty() {
                    "state: {}"
                } else {
                    schema
                },
            ),
        ]);
        Self {
            folder,
            exports: String::new(),
        }
        .export("hostTokens", "hostTokens:\n  petName: { type: string }")
    }

    /// Adds one of the plugin's exports.
    pub fn export(mut self, kind: &str, yaml: &str) -> Self {
        self.exports += &format!("  {kind}: {kind}/\n");
        let manifest = "id: game\nversion: 0.1.0\nkind: capability\ndepends: [{ id: lute.core, range: \"^0.0.1\" }]\nexports:\n";
        self.file(
            "plugins/game/plugin.yaml",
            &format!("{manifest}{}", self.exports),
        );
        self.file(&format!("plugins/game/{kind}/game.yaml"), yaml);
        self
    }

    /// Declares occasions, as the inside of a YAML flow map.
    pub fn occasions(self, declared: &str) -> Self {
        self.export("occasions", &format!("occasions: {{ {declared} }}"))
    }

    pub fn file(&self, name: &str, text: &str) {
        self.folder.write(name, text);
    }

    /// Adds a scene; `keys` are lines of its frontmatter.
    pub fn scene(self, id: &str, keys: &str, body: &str) -> Self {
        self.document("scene", id, keys, &format!("## Scene\n{body}"))
    }

    /// Adds the lore document `lore`.
    pub fn lore(self, body: &str) -> Self {
        self.document("lore", "lore", "", body)
    }

    pub fn quests(self, id: &str, body: &str) -> Self {
        self.document("quest", id, "", body)
    }

    fn document(self, kind: &str, id: &str, keys: &str, body: &str) -> Self {
        self.file(
            &format!("{id}.lute"),
            &format!("---\nkind: {kind}\nid: {id}\n{keys}\n---\n{body}\n"),
        );
        self
    }

    #[track_caller]
    pub fn bundle(&self) -> Bundle {
        let locale_bundle = Some(self.folder.join("locales.json")).filter(|file| file.exists());
        match source::load(self.folder.path(), &source::Options { locale_bundle }) {
            Ok(project) => project.bundle,
            Err(diagnostics) => panic!("{diagnostics}"),
        }
    }

    #[track_caller]
    pub fn runtime(&self) -> Runtime {
        Runtime::load(self.bundle()).unwrap()
    }

    #[track_caller]
    pub fn begin(&self) -> Game {
        self.begin_from(json!({}))
    }

    #[track_caller]
    pub fn begin_from(&self, seed: Json) -> Game {
        Game::begin(self.runtime(), &from_value(seed).unwrap())
    }
}

/// A project that is one repeatable scene on the occasion `go`.
pub fn one_scene(schema: &str, body: &str) -> Story {
    Story::new(schema).scene("only", "on: go\nonce: false", body)
}

/// A `<beat>` that says its own id.
pub fn beat(id: &str, attributes: &str) -> String {
    format!("<beat id=\"{id}\" {attributes}>\n@narrator: {id}\n</beat>\n")
}

/// The state that a snapshot gives back after a trip through JSON text.
pub fn reloaded(runtime: &Runtime, state: &State) -> State {
    let saved = serde_json::to_string(&runtime.snapshot(state)).unwrap();
    runtime
        .restore(&serde_json::from_str(&saved).unwrap())
        .unwrap()
}

/// For comparing with what a step said.
pub const NOTHING: [&str; 0] = [];

/// A playthrough. The methods that step it return the lines that were said.
pub struct Game {
    pub runtime: Runtime,
    pub state: State,
    pub output: Output,
}

impl Game {
    pub fn begin(runtime: Runtime, seed: &Seed) -> Self {
        let (state, output) = runtime.begin(seed).unwrap();
        Self {
            runtime,
            state,
            output,
        }
    }

    #[track_caller]
    pub fn send(&mut self, input: Json) -> Vec<String> {
        let input: Input = from_value(input).unwrap();
        let mut restored = reloaded(&self.runtime, &self.state);
        self.output = self.runtime.step(&mut self.state, &input).unwrap();
        assert_eq!(
            self.runtime.step(&mut restored, &input).as_ref(),
            Ok(&self.output)
        );
        assert_eq!(
            self.runtime.snapshot(&restored),
            self.runtime.snapshot(&self.state)
        );
        self.said()
    }

    /// Sends an input that must be refused and must change nothing.
    #[track_caller]
    pub fn refused(&mut self, input: Json) -> RejectCode {
        let before = (self.runtime.snapshot(&self.state), self.state.digest());
        let rejected = self
            .runtime
            .step(&mut self.state, &from_value(input).unwrap())
            .unwrap_err();
        assert_eq!(
            (self.runtime.snapshot(&self.state), self.state.digest()),
            before
        );
        rejected.code
    }

    /// Raises `occasion` or `occasion@target`.
    #[track_caller]
    pub fn raise(&mut self, raise: &str) -> Vec<String> {
        self.send(raising(raise))
    }

    #[track_caller]
    pub fn choose(&mut self, option: &str) -> Vec<String> {
        self.send(json!({ "type": "choose", "request": self.request(), "option": option }))
    }

    #[track_caller]
    pub fn advance(&mut self, by: impl Into<Json>) -> Vec<String> {
        self.send(json!({ "type": "advanceClock", "by": by.into() }))
    }

    #[track_caller]
    pub fn write(&mut self, writes: Json) -> Vec<String> {
        self.send(json!({ "type": "hostWrite", "writes": writes }))
    }

    #[track_caller]
    pub fn set(&mut self, path: &str, value: impl Into<Json>) -> Vec<String> {
        self.write(setting(path, value))
    }

    #[track_caller]
    pub fn new_run(&mut self) -> Vec<String> {
        self.send(json!({ "type": "newRun" }))
    }

    pub fn request(&self) -> u64 {
        self.runtime.snapshot(&self.state).request
    }

    pub fn said(&self) -> Vec<String> {
        let lines = self
            .output
            .records()
            .filter_map(|record| self.runtime.spoken(record));
        lines.map(|line| line.text.to_owned()).collect()
    }

    /// The last output, as the contract's JSON.
    pub fn wire(&self) -> Json {
        json!(self.runtime.wire(&self.output))
    }

    /// The last output's records of one kind, as the contract's JSON.
    pub fn records(&self, kind: &str) -> Vec<Json> {
        let wire = self.wire();
        let records = wire["events"]
            .as_array()
            .unwrap()
            .iter()
            .map(|event| &event["record"]);
        records
            .filter(|record| record["kind"] == kind)
            .cloned()
            .collect()
    }

    /// A path's value as a line would show it, or `none`.
    pub fn value(&self, path: &str) -> String {
        self.runtime
            .value(&self.state, path)
            .map_or("none".into(), |value| value.to_string())
    }

    /// A quest's status, and why it failed if it has.
    pub fn quest(&self, id: &str) -> String {
        match self.value(&format!("quest.{id}.state")).as_str() {
            "failed" => format!("failed by {}", self.value(&format!("quest.{id}.failedBy"))),
            status => status.into(),
        }
    }

    /// The facts of one relation, derived ones too.
    pub fn facts(&self, relation: &str) -> Vec<String> {
        let all = self.runtime.view(&self.state, true).facts.unwrap();
        all.into_iter()
            .filter(|fact| fact.starts_with(&format!("{relation}(")))
            .collect()
    }

    /// Each option of the waiting menu, as `id: verdict`.
    #[track_caller]
    pub fn options(&self) -> Vec<String> {
        let Await::Choice { menu, .. } = self.state.waiting() else {
            panic!("no menu: {:?}", self.state)
        };
        menu.options
            .iter()
            .map(|option| format!("{}: {:?}", option.id, option.verdict))
            .collect()
    }

    #[track_caller]
    pub fn halt(&self) -> &Halt {
        let Await::Halted(halt) = self.state.waiting() else {
            panic!("not halted: {:?}", self.state)
        };
        halt
    }
}

/// The input that raises `occasion` or `occasion@target`.
pub fn raising(raise: &str) -> Json {
    let (occasion, target) = raise
        .split_once('@')
        .map_or((raise, None), |(name, target)| (name, Some(target)));
    json!(Input::raise(occasion, target))
}

/// The writes that give one path a value.
pub fn setting(path: &str, value: impl Into<Json>) -> Json {
    json!({ "state": [{ "path": path, "value": value.into() }] })
}
