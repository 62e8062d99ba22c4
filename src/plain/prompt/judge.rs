//! Judges an answer to a prompt.

use itertools::Itertools;

use super::{Entry, Kind, Prompt};
use crate::plain::typed;
use crate::player::Action;

/// The most options that are named when an answer fits several.
const AMBIGUITIES_NAMED: usize = 5;

impl Prompt {
    /// Whether `answer` names an option by its text.
    pub fn offers(&self, answer: &str) -> bool {
        self.kind == Kind::Pick && !self.fitting(answer).is_empty()
    }

    /// What `answer` does, or what is wrong with it.
    pub fn answer(&self, answer: &str) -> Result<Vec<Action>, String> {
        let action = match (&self.kind, answer.trim()) {
            (Kind::Pick, answer) => {
                let (number, option) = self.pick(answer)?;
                return (option.effect.clone()).map_err(|why| format!("Option {number} is {why}."));
            }
            (Kind::YesOrNo, answer) => {
                Action::Confirm(yes_or_no(answer).ok_or("This question takes yes or no.")?)
            }
            (Kind::Text(_) | Kind::Number(_), _) => Action::Answer(answer.to_owned()),
            (Kind::Inspector, "") => Action::Close,
            (Kind::Inspector, line) => Action::Inspect(line.to_owned()),
        };
        Ok(vec![action])
    }

    fn pick(&self, answer: &str) -> Result<(usize, &Entry), String> {
        let number = answer.trim_end_matches('.').parse::<usize>().ok();
        if let Some(found) = self.numbered().find(|(place, _)| Some(*place) == number) {
            return Ok(found);
        }
        let what_is_valid =
            || "Type an option's number or the start of its text, or help for commands.".to_owned();
        match self.fitting(answer).as_slice() {
            [] => Err(typed::suggestion(answer).unwrap_or_else(what_is_valid)),
            [only] => Ok(*only),
            [others @ .., (last, _)] if others.len() < AMBIGUITIES_NAMED => {
                let others = others.iter().map(|(number, _)| number).join(", ");
                Err(format!("That fits options {others} and {last}."))
            }
            many => Err(format!("That fits {} options.", many.len())),
        }
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &Entry)> {
        (1..).zip(&self.options)
    }

    /// The options that `answer` fits best.
    fn fitting(&self, answer: &str) -> Vec<(usize, &Entry)> {
        let answer = comparable(answer);
        let fits = self
            .numbered()
            .filter_map(|option| Some((Fit::of(&answer, &option.1.label)?, option)));
        fits.min_set_by_key(|(fit, _)| *fit)
            .into_iter()
            .map(|(_, option)| option)
            .collect()
    }
}

/// How an answer names an option, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    Start,
    /// "pier", for "Visit: Pier".
    StartAfterColon,
}

impl Fit {
    fn of(answer: &str, label: &str) -> Option<Self> {
        let starts = |text: &str| comparable(text).starts_with(answer);
        if !answer.is_empty() && comparable(label) == answer {
            Some(Self::Whole)
        } else if !answer.contains(char::is_alphabetic) {
            // A mistyped number must not pick "90 coins".
            None
        } else if starts(label) {
            Some(Self::Start)
        } else {
            starts(label.split_once(": ")?.1).then_some(Self::StartAfterColon)
        }
    }
}

/// Reads the answer to a confirmation.
pub fn yes_or_no(answer: &str) -> Option<bool> {
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ => None,
    }
}

/// Text as it sounds: a listener knows neither its letter case nor its punctuation.
fn comparable(text: &str) -> String {
    let letters = text
        .chars()
        .filter(|c| c.is_alphanumeric() || c.is_whitespace());
    let words: String = letters.flat_map(char::to_lowercase).collect();
    words.split_whitespace().join(" ")
}
