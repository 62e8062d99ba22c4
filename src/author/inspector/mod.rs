//! The author's console: typed commands that look into the running story and change it.

mod change;
mod editor;
mod look;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::intake::did_you_mean;
use crate::player::{Inspection, Inspector, InspectorEffect, InspectorReply};
use crate::runtime::{Input, Runtime, Site, State};
use crate::source::SourceMap;

/// Where the running story was written. Clones share it, so a reload can replace it.
#[derive(Clone)]
pub struct Sources {
    root: PathBuf,
    map: Arc<Mutex<Option<SourceMap>>>,
}

impl Sources {
    /// `root` is the project's folder. A compiled story has no `map`.
    pub fn new(root: PathBuf, map: Option<SourceMap>) -> Self {
        Self {
            root,
            map: Arc::new(Mutex::new(map)),
        }
    }

    /// Follows the story to its next edit.
    pub fn replace(&self, map: Option<SourceMap>) {
        *self.map.lock().unwrap_or_else(PoisonError::into_inner) = map;
    }
}

/// What a command has to go on.
struct Context<'a> {
    runtime: &'a Runtime,
    /// The world as it is now, even in the middle of a scene.
    state: State,
    /// The line or menu on screen.
    site: Option<Site>,
    subject: super::script::Subject<'a>,
    map: Option<&'a SourceMap>,
}

/// A command's reply, or why it could not be carried out.
type Reply<T = String> = Result<T, String>;

/// The three things that a command may do with the rest of its line.
enum Run {
    Look(fn(&Context, &str) -> Reply),
    Send(fn(&Context, &str) -> Reply<Input>),
    Edit,
}

/// Name, arguments, help and what it does.
const COMMANDS: &[(&str, &str, &str, Run)] = &[
    (
        "where",
        "",
        "the file and line on screen",
        Run::Look(look::place),
    ),
    (
        "state",
        "[TEXT]",
        "state paths and their values",
        Run::Look(look::state),
    ),
    (
        "facts",
        "[TEXT]",
        "the facts that hold, derived ones too",
        Run::Look(look::facts),
    ),
    (
        "quests",
        "[TEXT]",
        "quests and their objectives",
        Run::Look(look::quests),
    ),
    ("clock", "", "the day and time", Run::Look(look::clock)),
    (
        "beats",
        "[OCCASION [TARGET]]",
        "each beat, and why it may or may not play",
        Run::Look(look::beats),
    ),
    (
        "why",
        "BEAT",
        "why one beat may or may not play",
        Run::Look(look::why),
    ),
    (
        "eval",
        "EXPRESSION",
        "the value of an expression",
        Run::Look(look::evaluate),
    ),
    (
        "set",
        "PATH = VALUE",
        "write state; += adds",
        Run::Send(change::set),
    ),
    (
        "assert",
        "FACT",
        "make a fact hold",
        Run::Send(change::assert),
    ),
    (
        "retract",
        "FACT",
        "remove a fact; _ matches anything",
        Run::Send(change::retract),
    ),
    (
        "accept",
        "QUEST",
        "accept a quest",
        Run::Send(change::accept),
    ),
    (
        "raise",
        "OCCASION [TARGET] [NAME=VALUE]",
        "raise an occasion, with its payload or pick=BEAT",
        Run::Send(change::raise),
    ),
    (
        "event",
        "NAME",
        "fire a world event",
        Run::Send(change::event),
    ),
    (
        "advance",
        "[day|N|SLOT]",
        "move the clock",
        Run::Send(change::advance),
    ),
    (
        "scene",
        "ID",
        "play a scene, beat or entry, eligible or not",
        Run::Send(change::scene),
    ),
    (
        "edit",
        "",
        "open the line on screen in your editor",
        Run::Edit,
    ),
    ("help", "", "this list", Run::Look(help)),
];

/// The [`Inspector`] of `lute-tui`.
pub struct Console(Sources);

impl Console {
    /// A console for the story that `sources` describes.
    pub fn new(sources: Sources) -> Self {
        Self(sources)
    }
}

impl Inspector for Console {
    fn run(&mut self, line: &str, story: &Inspection) -> InspectorReply {
        let map = self.0.map.lock().unwrap_or_else(PoisonError::into_inner);
        let context = Context {
            runtime: story.runtime,
            state: story.state.live(),
            site: story
                .place
                .map(|(document, command)| Site { document, command }),
            subject: super::script::Subject::new(story.runtime, map.as_ref(), &self.0.root),
            map: map.as_ref(),
        };
        carry_out(&context, line.trim())
            .unwrap_or_else(|text| InspectorReply { text, effect: None })
    }
}

fn carry_out(context: &Context, line: &str) -> Reply<InspectorReply> {
    let names = || COMMANDS.iter().map(|(name, ..)| *name);
    if line.is_empty() {
        let text = format!(
            "{}\nCommands: {}.",
            look::place(context, "")?,
            names().collect::<Vec<_>>().join(", ")
        );
        return Ok(InspectorReply { text, effect: None });
    }
    let (word, rest) = first_word(line);
    let command = COMMANDS
        .iter()
        .find(|(name, ..)| name.eq_ignore_ascii_case(word));
    let (name, arguments, _, run) = command.ok_or_else(|| {
        format!(
            "There is no command `{word}`{}\nType `help` for the list.",
            did_you_mean(word, names())
        )
    })?;
    if rest.is_empty() && arguments.starts_with(char::is_alphabetic) {
        return Err(format!("Type: {name} {arguments}"));
    }
    match run {
        Run::Look(look) => Ok(InspectorReply {
            text: look(context, rest)?,
            effect: None,
        }),
        Run::Send(make) => {
            let input = make(context, rest)?;
            change::check(context, &input)?;
            let text = "Sent.".to_owned();
            Ok(InspectorReply {
                text,
                effect: Some(InspectorEffect::Send(Box::new(input))),
            })
        }
        Run::Edit => editor::open(context),
    }
}

/// A line's first word, and the rest.
fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word, rest.trim())
}

fn help(_: &Context, _: &str) -> Reply {
    let rows = COMMANDS.iter().map(|(name, arguments, help, _)| {
        format!("{}: {help}", format!("{name} {arguments}").trim_end())
    });
    Ok(rows.collect::<Vec<_>>().join("\n"))
}
