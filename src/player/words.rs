//! Turns a story's ids into words for the reader.

use itertools::Itertools;

use crate::bundle::ProjectIndex;

/// An id as lower-case words: `noticeBoard` and `notice_board` give "notice board".
pub fn in_words(id: &str) -> String {
    let mut words = String::with_capacity(id.len() + 4);
    let mut previous = ' ';
    for letter in id.chars() {
        let breaks = matches!(letter, '_' | '-' | '.' | '/')
            || letter.is_control()
            || letter.is_whitespace();
        let starts_word = (letter.is_uppercase()
            && (previous.is_lowercase() || previous.is_numeric()))
            || (letter.is_numeric() && previous.is_alphabetic());
        if (breaks || starts_word) && !words.is_empty() && !words.ends_with(' ') {
            words.push(' ');
        }
        if !breaks {
            words.extend(letter.to_lowercase());
        }
        previous = letter;
    }
    words.truncate(words.trim_end().len());
    words
}

/// An id as a label: `noticeBoard` gives "Notice board".
///
/// ```
/// assert_eq!(lute_tui::player::humanise("day2_noticeBoard"), "Day 2 notice board");
/// ```
pub fn humanise(id: &str) -> String {
    capitalise(&in_words(id))
}

/// An id as a proper name: `auntMabel` gives "Aunt Mabel".
pub(crate) fn as_name(id: &str) -> String {
    const MINOR: [&str; 9] = ["a", "an", "and", "at", "in", "of", "on", "the", "to"];
    let word = |word: &str| {
        if MINOR.contains(&word) {
            word.to_owned()
        } else {
            capitalise(word)
        }
    };
    capitalise(&in_words(id).split(' ').map(word).join(" "))
}

/// A slot of the clock: the label that its enum gives it, else its id in words.
pub(crate) fn slot_in_words(index: &ProjectIndex, slot: &str) -> String {
    let slots = index
        .clock
        .as_ref()
        .map(|clock| clock.slots.as_slice())
        .unwrap_or_default();
    (index.enums.iter())
        .filter(|declared| slots.iter().all(|slot| declared.members.contains(slot)))
        .find_map(|declared| declared.labels.get(slot))
        .map_or_else(|| in_words(slot), ToString::to_string)
}

pub(crate) fn capitalise(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| {
        first.to_uppercase().chain(letters).collect()
    })
}

/// An asset id or file name in words, without its folder, kind and extension.
pub(crate) fn asset_in_words(id: &str) -> String {
    const KINDS: [&str; 6] = ["bg", "bgm", "cg", "music", "sfx", "video"];
    const EXTENSIONS: [&str; 11] = [
        "png", "jpg", "jpeg", "webp", "gif", "ogg", "mp3", "wav", "flac", "m4a", "mp4",
    ];
    let is_one_of =
        |list: &[&str], part: &str| list.iter().any(|known| known.eq_ignore_ascii_case(part));
    let name = id.rsplit('/').next().unwrap_or(id);
    let name = name
        .rsplit_once('.')
        .filter(|(_, end)| is_one_of(&EXTENSIONS, end))
        .map_or(name, |(stem, _)| stem);
    let name = name
        .split_once('.')
        .filter(|(kind, _)| is_one_of(&KINDS, kind))
        .map_or(name, |(_, rest)| rest);
    in_words(name)
}
