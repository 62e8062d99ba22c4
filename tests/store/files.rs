//! The store's files.

use std::{fs, io, thread};

use lute_tui::player::KeyValueStore;
use lute_tui::store::FileStore;

use crate::support::Folder;

#[test]
fn reading_an_unused_store_makes_no_folder() {
    let home = Folder::empty();
    let store = FileStore::new(home.join("saves"));
    assert_eq!(store.get("save:1").unwrap(), None);
    assert!(store.keys().unwrap().is_empty());
    assert!(!home.join("saves").exists());
}

#[test]
fn every_key_has_a_file_of_its_own_inside_the_folder() {
    let home = Folder::empty();
    let store = FileStore::new(home.join("deep/saves"));
    let mut keys = [
        "save:1",
        "save-1",
        "save_1",
        "Save:1",
        "../../out",
        "/root",
        "é%41",
        ".lock",
        "",
    ];
    for key in keys {
        store.set(key, key.as_bytes()).unwrap();
    }
    keys.sort_unstable();
    assert_eq!(store.keys().unwrap(), keys);
    for key in keys {
        assert_eq!(store.get(key).unwrap().unwrap(), key.as_bytes());
    }
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1);
    assert_eq!(home.read("deep/saves/save-1.json"), "save:1");
}

#[test]
fn writers_that_share_a_folder_lose_no_update() {
    let home = Folder::empty();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let store = FileStore::new(home.join("saves"));
                for _ in 0..10 {
                    store
                        .update("tally", &mut |old| {
                            Ok([old.unwrap_or_default(), b"1"].concat())
                        })
                        .unwrap();
                }
            });
        }
    });
    assert_eq!(home.read("saves/tally.json").len(), 40);
}

#[test]
fn a_failed_change_leaves_the_old_value() {
    let home = Folder::with(&[("save-1.json", "old")]);
    let store = FileStore::new(home.path());
    let error = store
        .update("save:1", &mut |_| Err(io::ErrorKind::StorageFull.into()))
        .unwrap_err();
    assert!(error.to_string().starts_with("the disk is full"));
    assert_eq!(home.read("save-1.json"), "old");
}

#[test]
fn what_a_killed_writer_left_is_cleared_by_the_next() {
    let home = Folder::with(&[(".draft", "half a sa")]);
    FileStore::new(home.path()).set("save:1", b"{}").unwrap();
    assert_eq!(home.read("save-1.json"), "{}");
    assert!(!home.join(".draft").exists());
}

#[test]
fn each_damaged_file_is_kept_and_is_no_longer_a_key() {
    let home = Folder::empty();
    let store = FileStore::new(home.path());
    for damage in ["first", "second"] {
        home.write("save-1.json", damage);
        let aside = store.set_aside("save:1").unwrap();
        assert_eq!(fs::read_to_string(aside).unwrap(), damage);
    }
    assert_eq!(home.read("save-1.corrupt-1.json"), "first");
    assert!(store.keys().unwrap().is_empty());
}
