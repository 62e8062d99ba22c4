//! The examples in docs/accessibility.md.

use crate::support::Folder;
use crate::support::ferry::ferry;
use crate::{play, play_in, reply_to};

const PAGE: &str = include_str!("../../docs/accessibility.md");

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = PAGE.split("```").skip(1).step_by(2);
    let blocks: Vec<_> = fenced
        .filter_map(|block| block.strip_prefix(language))
        .map(str::trim)
        .collect();
    assert!(!blocks.is_empty());
    blocks
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split("```")
        .step_by(2)
        .flat_map(|prose| prose.split('`').skip(1).step_by(2))
}

#[test]
fn the_page_and_help_name_the_same_commands() {
    let section = PAGE
        .split("\n## ")
        .find(|section| section.starts_with("Commands"))
        .unwrap();
    let list: Vec<_> = section
        .lines()
        .filter(|line| line.starts_with("- "))
        .collect();
    let transcript = play("1|help");
    let help = reply_to(&transcript, "help")
        .lines()
        .filter(|line| line.starts_with(char::is_lowercase));
    let in_help: Vec<_> = help
        .filter_map(|line| line.split([':', ',', ' ']).next())
        .collect();
    for name in &in_help {
        assert!(
            list.iter()
                .any(|item| quoted(item).any(|word| word == *name)),
            "{name} is not on the page"
        );
    }
    for name in list.iter().filter_map(|item| quoted(item).next()) {
        assert!(in_help.contains(&name), "{name} is not a command");
    }
}

#[test]
fn every_setting_on_the_page_is_taken() {
    let examples: Vec<_> = quoted(PAGE)
        .filter(|text| text.starts_with("set ") && text.split(' ').count() == 3)
        .collect();
    assert!(examples.len() >= 4);
    let transcript = play(&examples.join("|"));
    for example in examples {
        let value = example.rsplit(' ').next().unwrap();
        assert!(
            reply_to(&transcript, example).contains(&format!(": {value}.\n")),
            "{example}"
        );
    }
}

#[test]
fn the_command_lines_play_the_demo() {
    for block in blocks("sh") {
        let (pipe, arguments) = block.split_once("lute-tui ").unwrap();
        let input = pipe.split('\'').nth(1).unwrap_or("1").replace("\\n", "|");
        let arguments: Vec<_> = arguments.split(' ').collect();
        assert!(
            play_in(&Folder::empty(), &arguments, &input).contains("\nPlace: "),
            "{block}"
        );
    }
}

#[test]
fn the_configuration_is_accepted() {
    for block in blocks("yaml") {
        let home = ferry();
        home.write("config.yaml", block);
        assert!(play_in(&home, &["ferry", "--config", "config.yaml"], "1").contains("One coin"));
    }
}
