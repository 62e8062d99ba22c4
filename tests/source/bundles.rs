//! Writing a bundle, and reading one back.

use std::path::Path;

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
