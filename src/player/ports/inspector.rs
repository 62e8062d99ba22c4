//! The port behind the author's console.

use super::Handler;
use crate::runtime::{Input, Runtime, State};

/// Answers the lines typed on the inspector screen.
pub trait Inspector: Send {
    /// Runs one line. Opening the screen runs an empty one.
    fn run(&mut self, line: &str, story: &Inspection) -> InspectorReply;
}

/// The story as it stands.
pub struct Inspection<'a> {
    pub runtime: &'a Runtime,
    /// The state at the end of the batch being read.
    pub state: &'a State,
    /// The line or menu on screen, as indices of a document and one of its commands.
    pub place: Option<(usize, usize)>,
}

/// What the inspector says and does.
#[derive(Default)]
pub struct InspectorReply {
    pub text: String,
    pub effect: Option<InspectorEffect>,
}

/// What an inspector line does beyond replying.
pub enum InspectorEffect {
    /// Sends an input: now if the story is idle, else as soon as it is.
    Send(Box<Input>),
    /// Runs a program, such as an editor.
    Run(Handler<()>),
}
