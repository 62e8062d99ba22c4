//! Content lines.

use compact_str::{ToCompactString, format_compact};

use super::attrs::Attrs;
use super::{Env, Lowerer};
use crate::bundle::{CommandKind, Line, LineDetails, Marks, Role, Segment, Text, Timing};
use crate::source::problem::{Place, Result, Unplaced, unknown};
use crate::source::syntax::{Node, markup};
use crate::source::yaml::text_of;

const NARRATOR: &str = "narrator";

impl Lowerer {
    pub(super) fn line(&mut self, node: &Node<'_>, text: &str, env: &Env<'_>) -> Result<()> {
        let speaker = env.speaker(node.name).at(node.at)?;
        let mut role = if speaker == NARRATOR {
            Role::Narration
        } else {
            Role::Dialogue
        };
        let (mut details, mut marks, mut code) = (None, Marks::default(), None);
        if !node.attrs.is_empty() {
            let mut attrs = Attrs::of(node, env);
            code = attrs.text("code")?;
            role = delivery(&mut attrs)?.unwrap_or(role);
            details = presentation(&mut attrs, env)?;
            marks.timing = Some(Timing {
                wait: attrs.parsed("wait")?,
                ..Timing::default()
            });
            marks.stamps = attrs.stamps()?;
            attrs.finish()?;
        }
        let text = if markup::has_markup(text) {
            (env.marked_up(text, &mut details))
                .map_err(|message| node.at.problem(message).near(&env.culprit(text)))?
        } else {
            text.into()
        };
        let code = code_of(node, code);
        let identity = &env.manifest.identity;
        let line = Line {
            role,
            line_id: identity.line_id.fill(env.prefix, &speaker, &code),
            voice_key: identity.voice_key.fill(env.prefix, &speaker, &code),
            speaker,
            text,
            details,
        };
        self.emit(node.at, env, CommandKind::Line(line), marks);
        Ok(())
    }
}

/// The code that a node was given, or else the one that it was numbered with.
pub fn code_of(node: &Node<'_>, written: Option<Text>) -> Text {
    written.map_or_else(
        || format_compact!("{:04}", node.number),
        |code| code.trim().to_compact_string(),
    )
}

fn delivery(attrs: &mut Attrs<'_>) -> Result<Option<Role>> {
    let mut chosen = None;
    for (flag, role) in [("mono", Role::Mono), ("os", Role::Os), ("vo", Role::Vo)] {
        if attrs.flag(flag)? && chosen.replace(role).is_some() {
            return Err("a line takes one of `mono`, `os` and `vo`").near(attrs.at, flag);
        }
    }
    Ok(chosen)
}

fn presentation(attrs: &mut Attrs<'_>, env: &Env<'_>) -> Result<Option<Box<LineDetails>>> {
    let param = attrs.find("as").and_then(|attr| {
        env.macros
            .arguments
            .get(attr.value.written().strip_prefix('@')?)
    });
    let details = LineDetails {
        emotion: attrs.member("emotion")?,
        variant: attrs.parsed("variant")?,
        action: attrs.member("action")?,
        dialog_motion: attrs.text("dialogMotion")?,
        shown_as: match param.filter(|param| param.value.is_some()) {
            Some(param) => Some(param.shown.clone()),
            None => attrs.text("as")?,
        },
        ..LineDetails::default()
    };
    Ok((details != LineDetails::default()).then(|| Box::new(details)))
}

impl Env<'_> {
    fn speaker(&self, written: &str) -> Unplaced<Text> {
        let speaker = match written.strip_prefix('@') {
            Some(param) => (self
                .macros
                .arguments
                .get(param)
                .and_then(|argument| argument.value.as_ref()?.as_str()))
            .ok_or_else(|| unknown("speaker param", param, self.macros.arguments.keys()))?,
            None => written,
        };
        self.check_cast(speaker).map(|()| speaker.into())
    }

    /// Refuses a character outside the cast, once there is one.
    pub(super) fn check_cast(&self, id: &str) -> Unplaced<()> {
        let cast = &self.world.cast;
        if id == NARRATOR || cast.is_empty() || cast.contains_key(id) {
            return Ok(());
        }
        Err(unknown(
            "cast member",
            id,
            cast.keys().map(Text::as_str).chain([NARRATOR]),
        ))
    }

    /// What an error in `text` points at: the first marker that is faulty, else the first markup.
    fn culprit(&self, text: &str) -> Text {
        let check = |inside: &str| {
            self.placeholders(&format!("{{{{{inside}}}}}"))
                .map(|_| None)
                .map_err(|_| inside.into())
        };
        let first_markup = || {
            text.split_whitespace()
                .find(|word| markup::has_markup(word))
                .unwrap_or(text)
                .into()
        };
        markup::replace_markers(text, check)
            .err()
            .filter(|marker| text.contains(marker))
            .map_or_else(first_markup, Text::from)
    }

    /// A line's plain text; its placeholders and segments go to `details`.
    fn marked_up(&self, text: &str, details: &mut Option<Box<LineDetails>>) -> Unplaced<Text> {
        let (text, placeholders) = self.placeholders(&self.splice(text)?)?;
        let (text, segments) = markup::parse_line(&text, &|value| {
            self.constant(value).ok().as_ref().map(text_of)
        })?;
        for segment in &segments {
            if let Segment::Run { styles, .. } = segment {
                styles
                    .iter()
                    .try_for_each(|style| self.world.check_member("textStyle", style))?;
            }
        }
        if !placeholders.is_empty() || !segments.is_empty() {
            let details = details.get_or_insert_default();
            (details.placeholders, details.segments) = (placeholders, segments);
        }
        Ok(text)
    }
}
