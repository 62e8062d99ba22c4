//! Reads a typed line as a command. The commands are the action table's, with arguments.

use std::num::NonZeroUsize;

use super::prompt::{Kind, Prompt};
use crate::intake::closest;
use crate::player::{Action, Command, Setting, Slot};

/// Help for the commands that the full screen has within its screens.
pub const OWN_COMMANDS: &[&str] = &[
    "set NAME VALUE: Change a setting.",
    "delete SLOT: Delete a save.",
    "cancel: Leave a menu that you opened.",
];

/// What a command asks for.
#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    /// A command with no argument.
    Bare(Command),
    Act(Action),
    /// Open a screen, do one thing with it, and close it.
    Visit(Errand),
    Cancel,
}

/// What a screen was opened for.
#[derive(Debug, Clone, PartialEq)]
pub enum Errand {
    History(usize),
    Search(String),
    ListSaves,
    Explain(Setting),
    PickLanguage,
    Inspect(String),
    /// The second half of [`Self::Inspect`], once its line has run.
    LeaveInspector,
}

impl Errand {
    /// The command whose screen this needs.
    pub fn command(&self) -> Command {
        match self {
            Self::History(_) => Command::History,
            Self::Search(_) => Command::Search,
            Self::ListSaves => Command::Saves,
            Self::Explain(_) => Command::Settings,
            Self::PickLanguage => Command::Language,
            Self::Inspect(_) | Self::LeaveInspector => Command::Inspect,
        }
    }
}

/// Whether plain mode has `command`.
pub fn is_offered(command: Command, has_inspector: bool) -> bool {
    match command {
        Command::HideUi | Command::Plain => false,
        Command::Inspect => has_inspector,
        _ => true,
    }
}

/// What may follow `command`, for help.
pub fn argument_of(command: Command) -> &'static str {
    match command {
        Command::History => ", or history NUMBER",
        Command::Search => " WORDS",
        Command::Save => ", or save SLOT",
        Command::Load => ", or load SLOT",
        Command::Language => ", or language NAME",
        Command::Inspect => ", or inspect COMMAND",
        _ => "",
    }
}

/// The command in `line`, or what is wrong with it. `None` when it is an answer to `prompt`.
///
/// An exact command wins over an option's text: `look` is the command, `look in` the option.
pub fn command(
    line: &str,
    prompt: Option<&Prompt>,
    has_inspector: bool,
) -> Option<Result<Request, String>> {
    let line = line.trim();
    let takes_any_text =
        prompt.is_some_and(|prompt| matches!(prompt.kind, Kind::Text(_) | Kind::Inspector));
    match line.strip_prefix('/') {
        Some(rest) if takes_any_text && rest.starts_with('/') => None,
        Some(rest) => Some(parse(rest, has_inspector).unwrap_or_else(|| Err(unknown(rest)))),
        None if takes_any_text => None,
        None => {
            let request = parse(line, has_inspector)?;
            let is_exact = !line.contains(char::is_whitespace)
                || request.as_ref().is_ok_and(has_fixed_argument);
            let is_own =
                matches!(request, Ok(Request::Cancel)) || ["set", "delete"].contains(&line);
            ((is_exact && !is_own) || !prompt.is_some_and(|prompt| prompt.offers(line)))
                .then_some(request)
        }
    }
}

/// Says that `line` is no command.
pub fn unknown(line: &str) -> String {
    let advice = suggestion(line).unwrap_or_else(|| "Type help for the list.".to_owned());
    format!("That is not a command. {advice}")
}

/// Asks whether `line` is a slip of a command's name.
pub fn suggestion(line: &str) -> Option<String> {
    let (word, _) = first_word(line);
    let offered = Command::ALL
        .iter()
        .filter(|&&command| is_offered(command, false));
    let name = closest(word, offered.map(|command| command.info().name))?;
    (!name.eq_ignore_ascii_case(word)).then(|| format!("Did you mean {name}?"))
}

/// Whether the argument is a slot, a number or a setting, and so cannot be prose.
fn has_fixed_argument(request: &Request) -> bool {
    !matches!(
        request,
        Request::Visit(Errand::Search(_) | Errand::Inspect(_))
            | Request::Act(Action::Set(Setting::Language, _))
    )
}

fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

fn parse(line: &str, has_inspector: bool) -> Option<Result<Request, String>> {
    let (word, argument) = first_word(line);
    let command = match (word.to_lowercase().as_str(), argument) {
        ("set", _) => return Some(set(argument)),
        ("delete", "") => return Some(Err("Type delete and a slot, as in: delete 3".to_owned())),
        ("delete", _) => return Some(on_slot(argument, Action::DeleteSlot)),
        ("cancel", "") => return Some(Ok(Request::Cancel)),
        ("?", "") => Command::Help,
        (word, _) => Command::named(word).filter(|&command| is_offered(command, has_inspector))?,
    };
    Some(match (command, argument) {
        (Command::Search, "") => Err("Type search and the words to find.".to_owned()),
        (Command::Saves, "") => Ok(Request::Visit(Errand::ListSaves)),
        (Command::Language, "") => Ok(Request::Visit(Errand::PickLanguage)),
        (_, "") => Ok(Request::Bare(command)),
        (Command::History, number) => (number.parse::<NonZeroUsize>())
            .map(|number| Request::Visit(Errand::History(number.get())))
            .map_err(|_| "Type history and a number of lines.".to_owned()),
        (Command::Search, words) => Ok(Request::Visit(Errand::Search(words.to_owned()))),
        (Command::Save, slot) if matches!(slot.parse(), Ok(Slot::Auto | Slot::Earlier(_))) => {
            Err(format!(
                "That slot fills itself. Save in quick, or a number from 1 to {}.",
                Slot::COUNT
            ))
        }
        (Command::Save, slot) => on_slot(slot, Action::SaveSlot),
        (Command::Load, slot) => on_slot(slot, Action::LoadSlot),
        (Command::Language, name) => Ok(Request::Act(Action::Set(
            Setting::Language,
            name.to_owned(),
        ))),
        (Command::Inspect, line) => Ok(Request::Visit(Errand::Inspect(line.to_owned()))),
        (Command::Voice, value @ ("on" | "off" | "request")) => {
            Ok(Request::Act(Action::Set(Setting::Voice, value.to_owned())))
        }
        _ => return None,
    })
}

fn on_slot(slot: &str, action: fn(Slot) -> Action) -> Result<Request, String> {
    let slot = slot
        .parse()
        .map_err(|error| format!("There is no such slot: {error}."))?;
    Ok(Request::Act(action(slot)))
}

fn set(argument: &str) -> Result<Request, String> {
    Ok(match first_word(argument) {
        ("", _) => Request::Bare(Command::Settings),
        (name, "") => Request::Visit(Errand::Explain(Setting::named(name)?)),
        (name, value) => Request::Act(Action::Set(Setting::named(name)?, value.to_owned())),
    })
}
