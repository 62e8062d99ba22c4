//! Writing a bundle, and reading one back.

use std::path::Path;
use std::sync::Arc;

use lute_tui::bundle::{Bundle, INDEX_FILE};
use lute_tui::source::{self, Options};
use serde_json::Value;

use crate::story::Story;
use crate::support::Folder;

const BODY: &str = r#"@ida: Tea?
<branch id="tea">
<choice id="yes" text="Yes">
@ida: Poured.
</choice>
<choice id="no" text="No">
@ida: More for me.
</choice>
</branch>"#;

/// A folder with a written bundle in `dist`.
fn written() -> Folder {
    let Story(folder) = Story::scene("", BODY);
    let ran = folder.run(&["bundle", "-o", "dist"], "");
    assert_eq!(
        (ran.status, ran.stdout.as_str()),
        (Some(0), "Wrote 1 document to dist\n")
    );
    folder
}

/// Why the bundle is refused after `old` has become `new` in one of its files.
fn refusal(file: &str, old: &str, new: &str) -> String {
    let (folder, file) = (written(), format!("dist/{file}"));
    assert!(folder.read(&file).contains(old));
    folder.write(&file, folder.read(&file).replace(old, new));
    let ran = folder.run(&["--no-audio", "dist"], "1\n");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""));
    ran.stderr
}

#[test]
fn a_written_bundle_plays_as_its_source_does() {
    let folder = written();
    let transcript = |story| {
        let saves = Folder::empty();
        let ran = folder.run(
            &[
                "--no-audio",
                "--data-dir",
                saves.path().to_str().unwrap(),
                story,
            ],
            "1\n2\n",
        );
        ran.stdout.split_once("Tea?").unwrap().1.to_owned()
    };
    assert!(transcript("dist").contains("More for me."));

    assert_eq!(transcript("dist"), transcript("."));
}

#[test]
fn the_demo_reads_back_equal_even_with_its_keys_sorted() {
    let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("demo");
    let options = Options {
        locale_bundle: Some(demo.join("locales/bundle.json")),
    };
    let (bundle, folder) = (
        source::load(&demo, &options).unwrap().bundle,
        Folder::empty(),
    );
    bundle.write(folder.path()).unwrap();
    assert_eq!(Bundle::read(folder.path()).unwrap(), bundle);
    for row in &bundle.index.documents {
        let mut artifact: Value = serde_json::from_str(&folder.read(&row.artifact)).unwrap();
        artifact.sort_all_objects();
        folder.write(&row.artifact, format!("\u{feff}{artifact:#}"));
    }
    assert_eq!(Bundle::read(folder.path()).unwrap(), bundle);
}

#[test]
fn another_minor_line_is_refused_with_what_to_do() {
    for file in [INDEX_FILE, "s.lute.json"] {
        for version in ["0.52.9", "0.54.0", "0.531.0"] {
            let error = refusal(
                file,
                "\"irVersion\":\"0.53.0\"",
                &format!("\"irVersion\":\"{version}\",\"beats\":7,\"sections\":7"),
            );
            assert!(
                error.contains(version) && error.contains("compile it again with Lute 0.53"),
                "{error}"
            );
        }
    }
}

#[test]
fn another_patch_and_unknown_fields_are_accepted() {
    let folder = written();
    let newer = folder
        .read("dist/s.lute.json")
        .replace("0.53.0", "0.53.7")
        .replace("\"role\"", "\"novel\":[1],\"role\"");
    folder.write("dist/s.lute.json", newer);
    assert_eq!(
        Bundle::read(&folder.join("dist")).unwrap().artifacts[0].ir_version,
        "0.53.7"
    );
}

#[test]
fn a_semantic_id_that_we_lack_is_refused() {
    let error = refusal(INDEX_FILE, "lute.core/1", "lute.core/2");
    assert!(
        error.contains("needs `lute.core/2`") && error.contains("update lute-tui"),
        "{error}"
    );
}

#[test]
fn a_damaged_bundle_names_its_file_and_its_fault() {
    let faults = [
        (
            "s.lute.json",
            "\"kind\":\"jump\"",
            "\"kind\":\"warp\"",
            "s.lute.json: unknown command kind `warp` at line 1",
        ),
        (
            "s.lute.json",
            "\"functions\":[]}}",
            "",
            "s.lute.json: EOF while parsing",
        ),
        (
            "s.lute.json",
            "\"target\":\"001-0300\"",
            "\"target\":\"009-0300\"",
            "s.lute: the command at 001-0200",
        ),
        (
            INDEX_FILE,
            "s.lute.json",
            "gone.json",
            "gone.json: no such file",
        ),
        (
            INDEX_FILE,
            "s.lute.json",
            "../s.lute",
            "leads outside the story's folder",
        ),
        (
            INDEX_FILE,
            "s.lute.json",
            "/dev/zero",
            "leads outside the story's folder",
        ),
    ];
    for (file, old, new, fault) in faults {
        let error = refusal(file, old, new);
        assert!(error.contains(fault), "{error}");
    }
}

/// Forty scenes on one schema, but for every seventh, which has another, and every ninth, which has none.
fn scenes_on_several_schemas() -> (Bundle, Folder) {
    let schema = |name: &str| {
        format!(
            "state: {{ run.{name}: {{ type: int, default: 0 }} }}\n\
             entities: {{ {name}: {{ members: [{name}1] }} }}\n\
             relations: {{ {name}Seen: {{ args: [{name}] }}, {name}Known: {{ args: [{name}], derive: true }} }}\n\
             rules: [\"{name}Known(A) :- {name}Seen(A)\"]\nfacts: [\"{name}Seen({name}1)\"]"
        )
    };
    let story = Story::of(&[
        ("town.schema.yaml", &schema("town")),
        ("ship.schema.yaml", &schema("ship")),
    ]);
    for n in 10..50 {
        let uses = match (n % 7, n % 9) {
            (0, _) => "uses: ship.schema.yaml",
            (_, 0) => "",
            _ => "uses: town.schema.yaml",
        };
        let scene = format!("---\nkind: scene\nid: s{n}\n{uses}\n---\n@ida: Hello.\n");
        story.0.write(&format!("s{n}.lute"), scene);
    }
    let (bundle, folder) = (story.bundle(), Folder::empty());
    bundle.write(folder.path()).unwrap();
    (bundle, folder)
}

#[test]
fn documents_share_the_schemas_that_they_repeat_and_no_others() {
    let (bundle, folder) = scenes_on_several_schemas();
    // Each thread shares among the stretch of documents that it reads.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let read = pool
        .unwrap()
        .install(|| Bundle::read(folder.path()).unwrap());
    assert_eq!(read, bundle);
    let [a, b] = [&read.artifacts[0], &read.artifacts[1]];
    assert!(!a.rules.is_empty() && Arc::ptr_eq(&a.rules, &b.rules));
    let [a, b] = [a, b].map(|artifact| artifact.state.iter().next().unwrap());
    assert!(Arc::ptr_eq(a, b));
}

#[test]
fn a_fault_in_a_repeated_schema_is_placed_in_its_file() {
    let (_, folder) = scenes_on_several_schemas();
    let json = folder.read("s11.lute.json");
    let json = json.replace("\"derive\":true", "\n\"derive\":7");
    folder.write("s11.lute.json", format!("\n\n{json}"));
    let error = Bundle::read(folder.path()).unwrap_err().to_string();
    assert!(
        error.contains("s11.lute.json: invalid type: integer `7`, expected a boolean at line 4 "),
        "{error}"
    );
}
