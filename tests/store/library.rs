//! Which folder a story's saves are found in.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;

use lute_tui::store::{Found, Identity, Library};

use crate::support::Folder;

/// A story at `path` whose lines are `scene_0` and so on. Its fingerprint depends on them all.
struct Story {
    path: PathBuf,
    lines: Vec<String>,
    fingerprints_taken: Cell<usize>,
}

impl Story {
    fn new(home: &Folder, path: &str, scene: &str, lines: usize) -> Self {
        Self {
            path: home.write(path, ""),
            lines: (0..lines)
                .map(|number| format!("{scene}_{number}"))
                .collect(),
            fingerprints_taken: Cell::new(0),
        }
    }

    fn with_identity<T>(&self, use_it: impl FnOnce(&Identity) -> T) -> T {
        let fingerprint = || {
            self.fingerprints_taken.update(|count| count + 1);
            self.lines.concat()
        };
        use_it(&Identity {
            path: &self.path,
            line_ids: &|| Box::new(self.lines.iter().map(String::as_str)),
            fingerprint: &fingerprint,
        })
    }

    fn find(&self, home: &Folder) -> Found {
        self.with_identity(|story| Library::new(&home.join("data")).find(story))
    }

    fn remember(&self, folder: PathBuf) -> PathBuf {
        self.with_identity(|story| Library::remember(&folder, story))
            .unwrap();
        folder
    }

    fn play(&self, home: &Folder) -> PathBuf {
        self.remember(self.find(home).folder)
    }
}

fn surely(folder: PathBuf) -> Found {
    Found {
        folder,
        lookalike: None,
    }
}

#[test]
fn an_edited_story_is_found_by_its_path_without_a_fingerprint() {
    let home = Folder::empty();
    let folder = Story::new(&home, "a/tale", "inn", 500).play(&home);
    let edited = Story::new(&home, "a/tale", "inn", 400);
    assert_eq!(edited.find(&home), surely(folder));
    assert_eq!(edited.fingerprints_taken.get(), 0);
}

#[test]
fn two_stories_of_one_name_have_their_own_folders() {
    let home = Folder::empty();
    let first = Story::new(&home, "a/tale", "inn", 9).play(&home);
    let second = Story::new(&home, "b/tale", "ship", 9);
    let found = second.find(&home);
    assert_ne!(found.folder, first);
    assert_eq!(found.lookalike, None);
    assert_eq!(second.fingerprints_taken.get(), 0);
}

#[test]
fn a_moved_story_is_found_by_its_fingerprint() {
    let home = Folder::empty();
    let folder = Story::new(&home, "a/tale", "inn", 9).play(&home);
    fs::remove_dir_all(home.join("a")).unwrap();
    assert_eq!(
        Story::new(&home, "b/saga", "inn", 9).find(&home),
        surely(folder)
    );
}

#[test]
fn a_story_both_moved_and_edited_needs_the_readers_word_once() {
    let home = Folder::empty();
    let folder = Story::new(&home, "a/tale", "inn", 9).play(&home);
    fs::remove_dir_all(home.join("a")).unwrap();
    let story = Story::new(&home, "b/saga", "inn", 12);
    let found = story.find(&home);
    assert_ne!(found.folder, folder);
    story.remember(found.lookalike.unwrap().folder);
    assert_eq!(story.find(&home), surely(folder));
}

#[test]
fn a_copy_that_the_reader_keeps_apart_is_not_asked_about_again() {
    let home = Folder::empty();
    let original = Story::new(&home, "a/tale", "inn", 9);
    let folder = original.play(&home);
    let copy = Story::new(&home, "b/tale", "inn", 9);
    assert_eq!(copy.find(&home).lookalike.unwrap().folder, folder);
    let own = copy.play(&home);
    assert_eq!(copy.find(&home), surely(own));
    assert_eq!(original.find(&home), surely(folder));
}

#[test]
fn another_story_put_at_a_known_path_does_not_take_over_its_saves() {
    let home = Folder::empty();
    let old = Story::new(&home, "tale", "inn", 9);
    let old_folder = old.play(&home);
    let new = Story::new(&home, "tale", "ship", 9);
    assert_eq!(new.find(&home).lookalike.unwrap().folder, old_folder);
    let new_folder = new.play(&home);
    assert_ne!(new_folder, old_folder);
    assert_eq!(new.find(&home), surely(new_folder));
    assert_eq!(old.find(&home), surely(old_folder));
}

#[test]
fn a_damaged_record_is_set_aside_and_hides_no_saves() {
    let home = Folder::empty();
    let story = Story::new(&home, "tale", "inn", 9);
    let folder = story.play(&home);
    fs::write(folder.join("story.id.json"), "{\"pa").unwrap();
    assert_eq!(story.play(&home), folder);
    assert_eq!(
        fs::read_to_string(folder.join("story.id.corrupt-1.json")).unwrap(),
        "{\"pa"
    );
}
