//! Who is on stage at one point of the stream, and how they look.

use super::stream::Item;
use crate::bundle::{CommandKind, Map, Text};

/// How many items past an entrance are searched for the character's first emotion.
const LOOKAHEAD: usize = 1000;

pub type Stage = Map<Presence>;

/// A character who is on stage, on some route at least.
#[derive(Clone, PartialEq)]
pub struct Presence {
    pub on_every_route: bool,
    /// Pose and emotion; absent where routes disagree.
    pub look: Option<[Option<Text>; 2]>,
    /// Whether the next plain line resets the pose.
    pub dirty: bool,
}

impl Presence {
    pub fn pose(&mut self, changes: [&Option<Text>; 2]) {
        self.dirty = true;
        for (part, change) in self.look.iter_mut().flatten().zip(changes) {
            *part = change.clone().or(part.take());
        }
    }
}

/// The stage where two routes meet. A route that is absent cannot be taken.
pub fn join(ours: Option<Stage>, theirs: Option<&Stage>) -> Option<Stage> {
    let Some(theirs) = theirs else { return ours };
    let Some(mut ours) = ours else {
        return Some(theirs.clone());
    };
    for (id, presence) in &mut ours {
        presence.on_every_route &= theirs.contains_key(id);
    }
    for (id, other) in theirs {
        let presence = ours.entry(id.clone()).or_insert_with(|| Presence {
            on_every_route: false,
            ..other.clone()
        });
        presence.on_every_route &= other.on_every_route;
        presence.dirty |= other.dirty;
        presence
            .look
            .take_if(|look| other.look.as_ref() != Some(look));
    }
    Some(ours)
}

/// The emotion of the character's first line that has one and is sure to follow in this section.
pub fn first_emotion<'a>(following: &'a [Item], character: &str) -> Option<&'a Text> {
    let mut skip_to = None;
    for item in following.iter().take(LOOKAHEAD) {
        match item {
            Item::Section | Item::FreshStage => break,
            Item::Label(label) if skip_to == Some(*label) => skip_to = None,
            _ if skip_to.is_some() => {}
            Item::Flow(_) => break,
            Item::Command(command, _) => match &command.kind {
                CommandKind::Line(line)
                    if line.speaker == character && line.details().emotion.is_some() =>
                {
                    return line.details().emotion.as_ref();
                }
                CommandKind::Choice(choice) => skip_to = Some(choice.converge),
                CommandKind::Hub(hub) => skip_to = Some(hub.converge),
                CommandKind::Match(choice) => skip_to = Some(choice.converge),
                CommandKind::Jump(jump) if jump.max.is_none() => skip_to = Some(jump.target),
                _ => {}
            },
            Item::Label(_) | Item::Clear(..) => {}
        }
    }
    None
}
