//! The files on disk: those of earlier releases, and what docs/saves.md says of them.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::assert_in_order;
use crate::support::ferry::ferry;
use crate::{play, story_folder};

const PAGE: &str = include_str!("../../docs/saves.md");
const FERRY: &str = "ferry --data-dir data";

/// Each folder of `fixtures` is what a release wrote for the ferry story. None is ever rewritten.
#[test]
fn the_save_and_profile_of_every_release_still_open() {
    let releases =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/fixtures")).unwrap();
    let releases: Vec<_> = releases.map(|release| release.unwrap().path()).collect();
    assert!(!releases.is_empty());
    for release in releases {
        let home = ferry();
        play(&home, FERRY, "");
        for file in fs::read_dir(&release).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), story_folder(&home).join(file.file_name())).unwrap();
        }
        let ran = play(&home, FERRY, "new|skip|set pace choice|load 1|y|1");
        assert_in_order(
            &ran.stdout,
            &["Skipped 2 lines.", "Pull hard", "The barge slides past."],
        );
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn the_page_names_every_file_and_every_field_of_a_save() {
    let home = ferry();
    play(&home, FERRY, "set verbosity full|1|save 1|quicksave");
    let files = fs::read_dir(story_folder(&home))
        .unwrap()
        .map(|file| file.unwrap().file_name());
    for name in files
        .map(|name| name.into_string().unwrap())
        .filter(|name| name.ends_with(".json"))
    {
        let on_page = if name.starts_with("profile-") {
            "profile-*.json"
        } else {
            &name
        };
        assert!(PAGE.contains(on_page), "{name}");
    }
    let save: Value =
        serde_json::from_slice(&fs::read(story_folder(&home).join("save-1.json")).unwrap())
            .unwrap();
    for object in [&save, &save["runtime"]] {
        for field in object.as_object().unwrap().keys() {
            assert!(PAGE.contains(&format!("`{field}`")), "{field} of {save}");
        }
    }
}
