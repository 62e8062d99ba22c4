//! Plays a story through the real binary, and reads its transcript.

use crate::support::Folder;
use crate::support::tale::Tale;

/// What followed New game and each answer.
#[derive(Debug, PartialEq)]
pub struct Reading(Vec<String>);

impl Reading {
    /// `answers` are parted by spaces.
    #[track_caller]
    pub fn of(home: &Folder, story: &str, answers: &str) -> Self {
        let ran = home.run(
            &[story, "--no-audio"],
            &format!("1\n{}\n", answers.replace(' ', "\n")),
        );
        assert_eq!(ran.status, Some(0), "{ran:?}");
        Self(
            ran.stdout
                .split("\n> ")
                .skip(1)
                .map(|turn| turn.split_once('\n').unwrap_or_default().1.to_owned())
                .collect(),
        )
    }

    /// What was printed after the last answer.
    pub fn last(&self) -> &str {
        self.0.last().unwrap()
    }

    /// The story's own lines after the last answer, which in these tests start with a small letter.
    pub fn said(&self) -> Vec<&str> {
        self.last()
            .lines()
            .filter(|line| line.starts_with(char::is_lowercase))
            .collect()
    }

    /// The items of the menu that is waiting.
    pub fn menu(&self) -> Vec<&str> {
        let items = self.last().lines().filter_map(|line| line.split_once(". "));
        items
            .filter(|(number, _)| number.parse::<usize>().is_ok())
            .map(|(_, label)| label)
            .collect()
    }

    pub fn has_ended(&self) -> bool {
        self.menu().first() == Some(&"New game")
    }

    pub fn whole(&self) -> String {
        self.0.join("\n")
    }
}

/// Reads a tale from its source, having checked that its compiled bundle reads the same.
#[track_caller]
pub fn read(tale: &Tale, answers: &str) -> Reading {
    let reading = Reading::of(&tale.home, "tale", answers);
    let compiled = tale.home.run(&["bundle", "tale", "-o", "tale/dist"], "");
    assert_eq!(compiled.status, Some(0), "{compiled:?}");
    assert_eq!(Reading::of(&tale.home, "tale/dist", answers), reading);
    reading
}
