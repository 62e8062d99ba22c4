//! Lute's own play scripts and scenario tests pass as they are.

use crate::support::{Folder, corpus};

#[test]
#[ignore = "needs LUTE_CORPUS"]
fn every_script_and_scenario_test_of_the_corpus_passes() {
    let entries = ["docs/examples", "conformance/session"]
        .into_iter()
        .flat_map(|part| walkdir::WalkDir::new(corpus(part)));
    let (mut files, mut projects) = (0, std::collections::BTreeSet::new());
    for path in entries.map(|entry| entry.unwrap().into_path()) {
        let name = path.to_string_lossy();
        if name.ends_with(".play.yaml") || name.ends_with(".test.yaml") {
            files += 1;
            projects.extend(
                path.ancestors()
                    .find(|folder| folder.join("lute.project.yaml").exists())
                    .map(ToOwned::to_owned),
            );
        }
    }
    let (mut passed, mut failures) = (0, String::new());
    for project in &projects {
        let ran = Folder::empty().run(&["test", project.to_str().unwrap()], "");
        passed += ran
            .stdout
            .lines()
            .filter(|line| line.starts_with("PASS "))
            .count();
        if ran.status != Some(0) {
            failures += &format!("{}\n{}{}\n", project.display(), ran.stdout, ran.stderr);
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(files > 0);
    assert_eq!(passed, files);
}
