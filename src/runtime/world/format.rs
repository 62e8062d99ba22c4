//! Words a value for a marker: labels, ordinals, number words, plurals and articles, in English.

use compact_str::{ToCompactString, format_compact};

use crate::bundle::{Format, LabelForms, Text};
use crate::runtime::Value;
use crate::runtime::program::Wording;

const CARDINALS: [&str; 20] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

const ORDINALS: [&str; 20] = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
    "twentieth",
];

/// What a member is called.
#[derive(Clone, Copy, Default)]
pub struct Label<'a> {
    pub text: Option<&'a Text>,
    pub forms: Option<&'a LabelForms>,
}

pub fn as_it_is(value: &Value) -> Text {
    match value {
        Value::Int(number) => number.to_compact_string(),
        other => other.to_compact_string(),
    }
}

/// A value as its marker asks for it.
pub fn worded(value: &Value, label: Label, wording: &Wording) -> Text {
    let text = label.text.cloned().unwrap_or_else(|| as_it_is(value));
    let number = whole(value);
    let cardinal = || word(&CARDINALS, number).unwrap_or_else(|| text.clone());
    let formatted = match (wording.format, value) {
        (Some(Format::Ordinal), _) => number.map(ordinal),
        (Some(Format::OrdinalWord), _) => word(&ORDINALS, number).or_else(|| number.map(ordinal)),
        (Some(Format::CardinalWord), _) => Some(cardinal()),
        (Some(Format::Plural), Value::Int(_) | Value::Double(_)) => {
            wording.forms.as_ref().map(|forms| {
                let form = &forms[usize::from(number != Some(1))];
                form.replace("#word", &cardinal())
                    .replace("#Word", &capitalized(&cardinal()))
                    .replace('#', &text)
                    .into()
            })
        }
        (Some(Format::Capitalize), _) => Some(capitalized(&text)),
        (Some(Format::Start), _) => label
            .forms
            .and_then(|forms| forms.start.clone())
            .or_else(|| Some(capitalized(&text))),
        (Some(Format::Indefinite), Value::Str(_)) => label
            .forms
            .and_then(|forms| forms.indefinite.clone())
            .or_else(|| Some(with_article(&text))),
        _ => None,
    };
    formatted.unwrap_or(text)
}

/// The number, when it is whole and not negative.
fn whole(value: &Value) -> Option<u64> {
    match *value {
        Value::Int(number) => u64::try_from(number).ok(),
        Value::Double(number) if number >= 0.0 && number.fract() == 0.0 => Some(number as u64),
        _ => None,
    }
}

fn word(words: &[&str], number: Option<u64>) -> Option<Text> {
    words
        .get(usize::try_from(number?.checked_sub(1)?).ok()?)
        .copied()
        .map(Text::from)
}

fn ordinal(number: u64) -> Text {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format_compact!("{number}{suffix}")
}

fn capitalized(text: &str) -> Text {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

fn with_article(text: &str) -> Text {
    let vowel = text.starts_with(|letter: char| "aeiou".contains(letter.to_ascii_lowercase()));
    format_compact!("{} {text}", if vowel { "an" } else { "a" })
}
