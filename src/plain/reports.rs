//! The screens that only tell, as lines of text.

use crate::player::{Command, Journal, LineView, SavesScreen, Setting, SettingRow, SlotRow};

use super::typed;

/// Settings that change nothing in plain mode.
const VISUAL_SETTINGS: &[Setting] = &[
    Setting::TextSpeed,
    Setting::Theme,
    Setting::ReducedMotion,
    Setting::Pictures,
    Setting::ReorderRtl,
];

/// "1 line", "2 lines".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn help(has_inspector: bool) -> Vec<String> {
    let mut lines = vec![
        "Press Enter for the next line. At a list, type a number or the start of an option."
            .to_owned(),
        "These commands work at every prompt. Where the story asks for text, put a slash first."
            .to_owned(),
    ];
    let commands = Command::ALL
        .iter()
        .filter(|&&command| typed::is_offered(command, has_inspector));
    lines.extend(commands.map(|&command| {
        let info = command.info();
        format!(
            "{}{}: {}",
            info.name,
            typed::argument_of(command),
            info.help
        )
    }));
    lines.extend(typed::OWN_COMMANDS.iter().map(|&line| line.to_owned()));
    lines
}

pub fn history(lines: &[LineView], wanted: usize) -> Vec<String> {
    let recent = lines.iter().skip(lines.len().saturating_sub(wanted));
    match lines.len().min(wanted) {
        0 => vec!["There are no lines yet.".to_owned()],
        number => framed(
            format!("History, {}:", count(number, "line")),
            recent,
            "End of history.",
        ),
    }
}

pub fn search(lines: &[LineView], query: &str) -> Vec<String> {
    let found: Vec<_> = lines.iter().filter(|line| line.matches(query)).collect();
    match found.len() {
        0 => vec![format!("No line has \"{query}\".")],
        number => framed(
            format!("Found {}:", count(number, "line")),
            found,
            "End of search.",
        ),
    }
}

/// Old lines are set off, so that a listener does not take them for new ones.
fn framed<'a>(
    heading: String,
    lines: impl IntoIterator<Item = &'a LineView>,
    end: &str,
) -> Vec<String> {
    let lines = lines.into_iter().map(LineView::transcript);
    std::iter::once(heading)
        .chain(lines)
        .chain([end.to_owned()])
        .collect()
}

pub fn journal(journal: &Journal) -> Vec<String> {
    let mut lines = Vec::new();
    for quest in &journal.quests {
        lines.push(format!(
            "Quest, {}: {}",
            quest.standing.in_words(),
            quest.title
        ));
        lines.extend(quest.objectives.iter().map(|objective| {
            let kind = if objective.optional {
                "Optional objective"
            } else {
                "Objective"
            };
            format!(
                "{kind}, {}: {}",
                objective.standing.in_words(),
                objective.title
            )
        }));
    }
    for entry in &journal.lore {
        lines.push(format!("Lore: {}", entry.title));
        lines.extend(entry.lines.iter().cloned());
    }
    lines.push(
        if lines.is_empty() {
            "The journal is empty."
        } else {
            "End of journal."
        }
        .to_owned(),
    );
    lines
}

pub fn time(clock: &str) -> String {
    format!("Time: {clock}.")
}

pub fn saves(saves: &SavesScreen, dated: bool) -> Vec<String> {
    let in_use = saves.rows.iter().filter(|row| row.save.is_some());
    let lines: Vec<_> = in_use.map(|row| slot(row, dated)).collect();
    if lines.is_empty() {
        vec!["There are no saves.".to_owned()]
    } else {
        lines
    }
}

/// One slot. Piped input leaves out the date, so that its transcript is the same each time.
pub fn slot(row: &SlotRow, dated: bool) -> String {
    let Some(save) = &row.save else {
        return format!("{}: empty", row.slot.label());
    };
    let when = dated.then(|| format!("Saved {}", save.saved_at));
    let mut parts = save.whereabouts();
    parts.extend(when.as_deref().into_iter().chain(save.caveat()));
    let summary = format!(
        "{}: {}. {}",
        row.slot.label(),
        parts.join(". "),
        save.last_line
    );
    summary.trim_end().to_owned()
}

pub fn settings(rows: &[SettingRow]) -> Vec<String> {
    let heard = rows
        .iter()
        .filter(|row| !VISUAL_SETTINGS.contains(&row.setting));
    let lines = heard.map(|row| format!("{}: {}.", row.setting.name(), row.value));
    let advice = "Type set and a name to hear about a setting. Add a value to change it, as in: set pace choice";
    std::iter::once("Settings:".to_owned())
        .chain(lines)
        .chain([advice.to_owned()])
        .collect()
}

pub fn setting(row: &SettingRow) -> Vec<String> {
    vec![
        format!(
            "{} is {}. {}",
            row.setting.name(),
            row.value,
            row.setting.help()
        ),
        format!("Values: {}.", row.choices.join(", ")),
    ]
}
