//! Keeps the manual's links and command lines true.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Every page, with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["", "docs", "demo"].map(|folder| fs::read_dir(root.join(folder)).unwrap());
    (folders.into_iter().flatten())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    headings
        .map(|line| line.replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), ""))
        .any(|words| words.trim().replace(' ', "-") == anchor)
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (page, text) in pages() {
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let is_sound = target.exists() && (anchor.is_empty() || has_heading(&target, anchor));
            assert!(is_sound, "{} links to {link}", page.display());
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = include_str!("../README.md");
    for (page, _) in pages()
        .iter()
        .filter(|(page, _)| page.parent().unwrap().ends_with("docs"))
    {
        let link = format!("(docs/{})", page.file_name().unwrap().display());
        assert!(readme.contains(&link), "{link}");
    }
}

#[test]
fn every_command_line_in_an_example_is_one_that_the_program_takes() {
    let mut checked = 0;
    for (page, text) in pages() {
        let code = text.split("```").skip(1).step_by(2);
        let lines = code
            .flat_map(str::lines)
            .map(|line| line.trim_start_matches("$ "));
        let examples = lines.filter_map(|line| line.rsplit("| ").next()?.strip_prefix("lute-tui "));
        for example in examples {
            let words = shlex::split(example).unwrap();
            // Arguments are checked in order, so help comes only if those before it are known.
            let output = Command::new(env!("CARGO_BIN_EXE_lute-tui"))
                .args(
                    words
                        .iter()
                        .take_while(|word| !word.starts_with(['<', '>'])),
                )
                .arg("--help")
                .output()
                .unwrap();
            assert!(
                output.status.success(),
                "{}: lute-tui {example}",
                page.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 10, "only {checked} examples were found");
}
