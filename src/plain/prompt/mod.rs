//! What the reader is being asked, as lines to print.

mod judge;

use super::reports;
use crate::player::{
    Action, ChoiceView, Menu, Question, SavesPurpose, SavesScreen, Screen, Setting, SettingRow,
    Slot,
};
pub use judge::yes_or_no;

/// A question in words.
#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    /// Said before the options.
    lead: Vec<String>,
    options: Vec<Entry>,
    pub kind: Kind,
}

/// The kind of answer that a prompt takes.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// A number, or the start of an option's text.
    Pick,
    /// The first option or the second.
    YesOrNo,
    /// Any text, for the field with this name.
    Text(String),
    /// A number, for the field with this name.
    Number(String),
    /// A line for the inspector.
    Inspector,
}

#[derive(Debug, Clone, PartialEq)]
struct Entry {
    label: String,
    /// What picking it does, or why it cannot be picked.
    effect: Result<Vec<Action>, &'static str>,
}

impl Entry {
    fn new(label: impl Into<String>, actions: impl Into<Vec<Action>>) -> Self {
        Self {
            label: label.into(),
            effect: Ok(actions.into()),
        }
    }

    fn cancel() -> Self {
        Self::new("Cancel", [Action::Close])
    }
}

impl Prompt {
    fn new(lead: &[&str], options: Vec<Entry>, kind: Kind) -> Self {
        let lead = lead
            .iter()
            .filter(|line| !line.is_empty())
            .map(|&line| line.to_owned())
            .collect();
        Self {
            lead,
            options,
            kind,
        }
    }

    pub fn of_choice(choice: &ChoiceView) -> Self {
        let entry = |(label, effect): (&str, Result<Action, _>)| Entry {
            label: label.to_owned(),
            effect: effect.map(|action| vec![action]),
        };
        let seconds = choice
            .countdown()
            .map(|total| total.as_secs_f64().round() as usize);
        let allowed =
            seconds.map(|seconds| format!("You have {}.", reports::count(seconds, "second")));
        let lead = [&choice.prompt, &allowed].map(|line| line.as_deref().unwrap_or_default());
        Self::new(&lead, choice.listed().map(entry).collect(), Kind::Pick)
    }

    /// `None` for a screen that asks nothing. Saves are listed with their dates if `dated`.
    pub fn of_screen(screen: &Screen, dated: bool) -> Option<Self> {
        match screen {
            Screen::Confirm(menu) => Some(Self::new(
                &[&menu.title, &menu.text],
                entries(menu),
                Kind::YesOrNo,
            )),
            Screen::Question(question) => Some(Self::of_question(question)),
            Screen::Saves(saves) => Some(Self::of_saves(saves, dated)),
            Screen::Idle(menu) => Some(Self::new(
                &[unabridged(&menu.title)],
                entries(menu),
                Kind::Pick,
            )),
            Screen::Inspector(_) => Some(Self::new(
                &["An empty line closes the inspector."],
                Vec::new(),
                Kind::Inspector,
            )),
            _ => screen
                .menu()
                .map(|menu| Self::new(&[&menu.title, &menu.text], entries(menu), Kind::Pick)),
        }
    }

    pub fn of_language(row: &SettingRow) -> Self {
        let pick = |name: &String| {
            Entry::new(
                name,
                [Action::Close, Action::Set(Setting::Language, name.clone())],
            )
        };
        let options = row
            .choices
            .iter()
            .map(pick)
            .chain([Entry::cancel()])
            .collect();
        Self::new(
            &[&format!("The language is {}.", row.value)],
            options,
            Kind::Pick,
        )
    }

    fn of_question(question: &Question) -> Self {
        let (menu, field) = (&question.menu, question.prompt.trim_end_matches([':', '?']));
        let [title, text] = match &question.problem {
            Some(problem) => [problem.as_str(), ""],
            None if question.first => [menu.title.as_str(), menu.text.as_str()],
            None => ["", ""],
        };
        let mut options = entries(menu);
        if !options.is_empty() {
            options.extend(question.optional.then(Entry::cancel));
            return Self::new(&[title, text, &format!("{field}?")], options, Kind::Pick);
        }
        let (kind, way_out) = if question.is_free_text {
            (Kind::Text(field.to_owned()), "Type /cancel to go back.")
        } else {
            (Kind::Number(field.to_owned()), "Type cancel to go back.")
        };
        let way_out = if question.optional && question.first {
            way_out
        } else {
            ""
        };
        Self::new(&[title, text, way_out], options, kind)
    }

    /// Numbered slots come first, so that a slot's number is its answer, and the list of
    /// them stops at the first empty one after the last in use.
    fn of_saves(saves: &SavesScreen, dated: bool) -> Self {
        let number = |slot| {
            if let Slot::Numbered(number) = slot {
                Some(number)
            } else {
                None
            }
        };
        let in_use = saves.rows.iter().filter(|row| row.save.is_some());
        let last = in_use.filter_map(|row| number(row.slot)).max().unwrap_or(0);
        let mut rows: Vec<_> = saves
            .rows
            .iter()
            .filter(|row| number(row.slot) <= Some(last.saturating_add(1)))
            .collect();
        rows.sort_by_key(|row| number(row.slot).is_none());
        let options = rows
            .iter()
            .map(|row| Entry::new(reports::slot(row, dated), [row.action.clone()]));
        let lead = match saves.purpose {
            SavesPurpose::Save => "Save in which slot?",
            SavesPurpose::Load => "Load which save?",
        };
        Self::new(
            &[lead],
            options.chain([Entry::cancel()]).collect(),
            Kind::Pick,
        )
    }

    /// The whole question, up to its [`hint`](Self::hint).
    pub fn lines(&self) -> Vec<String> {
        let listed = self.options.iter().filter(|_| self.kind == Kind::Pick);
        let numbered = listed.zip(1..).map(|(option, number)| match option.effect {
            Ok(_) => format!("{number}. {}", option.label),
            Err(why) => format!("{number}. {} ({why})", option.label),
        });
        self.lead.iter().cloned().chain(numbered).collect()
    }

    /// The last line before reading, which says what to type.
    pub fn hint(&self) -> String {
        match (&self.kind, self.options.len()) {
            (Kind::Pick, 0) => "Type a command, or help.".to_owned(),
            (Kind::Pick, 1) => "Choose 1.".to_owned(),
            (Kind::Pick, 2) => "Choose 1 or 2.".to_owned(),
            (Kind::Pick, count) => format!("Choose 1 to {count}."),
            (Kind::YesOrNo, _) => "Type y or n.".to_owned(),
            (Kind::Text(field) | Kind::Number(field), _) => format!("{field}:"),
            (Kind::Inspector, _) => "Inspector:".to_owned(),
        }
    }

    pub fn is_free_text(&self) -> bool {
        matches!(self.kind, Kind::Text(_))
    }
}

fn entries(menu: &Menu) -> Vec<Entry> {
    menu.items
        .iter()
        .map(|item| Entry::new(unabridged(&item.label), [item.action.clone()]))
        .collect()
}

/// A menu's label without the ellipsis that marks a sub-menu, which would be read by name.
fn unabridged(label: &str) -> &str {
    label.trim_end_matches('…')
}
