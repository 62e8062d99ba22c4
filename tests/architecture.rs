//! Holds the modules to the dependencies that docs/architecture.md allows them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// Each module with those it may name, besides itself and `intake`.
const ALLOWED: [(&str, &[&str]); 10] = [
    ("intake", &[]),
    ("bundle", &[]),
    ("source", &["bundle"]),
    ("runtime", &["bundle"]),
    ("player", &["bundle", "runtime"]),
    ("tui", &["player"]),
    ("plain", &["player"]),
    ("audio", &["player"]),
    ("store", &["player"]),
    ("author", &["bundle", "source", "runtime", "player"]),
];

fn modules_named_in(code: &str) -> BTreeSet<&str> {
    let lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines
        .flat_map(|line| line.split("crate::").skip(1))
        .filter_map(|path| path.split(|c: char| !c.is_alphanumeric()).next())
        .collect()
}

#[test]
fn dependencies_run_one_way() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut against_the_arrows = Vec::new();
    for (module, allowed) in ALLOWED {
        for entry in WalkDir::new(src.join(module)) {
            let file = entry.unwrap().into_path();
            if file.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            for named in modules_named_in(&fs::read_to_string(&file).unwrap()) {
                if ![module, "intake"].contains(&named) && !allowed.contains(&named) {
                    against_the_arrows.push(format!("{} uses crate::{named}", file.display()));
                }
            }
        }
    }
    assert!(against_the_arrows.is_empty(), "{against_the_arrows:#?}");
}
