//! What surrounds every screen: the status line, messages and the key bar.

use ratatui::layout::Rect;
use ratatui::style::Stylize;

use super::Ui;
use crate::player::{ActorView, Command, Mode, NoticeKind, PlayerView, Screen};
use crate::tui::keys::Keymap;
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};
use crate::tui::widgets::{Canvas, Hint, Hints};

/// The commands worth a place in the key bar while reading. Going back comes last,
/// so that nothing moves when it first becomes possible.
const WHILE_READING: [Command; 7] = [
    Command::Advance,
    Command::Inspect,
    Command::Auto,
    Command::Skip,
    Command::History,
    Command::Save,
    Command::StepBack,
];
const WHILE_CHOOSING: [Command; 4] = [
    Command::Inspect,
    Command::Journal,
    Command::Save,
    Command::Rollback,
];

/// The least room between two names on the rule.
const TAG_GAP: u16 = 3;

impl Ui {
    pub(super) fn hints(&self) -> Hints {
        let available = |commands: &[Command]| -> Vec<Hint> {
            let working = commands
                .iter()
                .filter(|command| self.view.commands.contains(command));
            working
                .map(|&command| Hint::command(&self.keymap, command))
                .collect()
        };
        let top = self.pages.top();
        let mut left = match (top, &self.choice) {
            (Some((_, page)), _) => page.hints(&self.keymap),
            (None, Some((_, prompt))) => prompt.hints(&self.keymap),
            (None, None) => available(&WHILE_READING),
        };
        let is_typing = self.prompt().is_some_and(|prompt| prompt.menu().is_none());
        let right = match top {
            _ if self.can_close() => vec![Hint::relabelled(&self.keymap, Command::Menu, "Close")],
            _ if is_typing => available(&[Command::Menu]),
            _ => available(&[Command::Menu, Command::Help]),
        };
        if self.prompt().is_some() && matches!(top, None | Some((Screen::Idle(_), _))) {
            left.extend(available(&WHILE_CHOOSING));
        }
        Hints { left, right }
    }

    pub(super) fn message_rows(&self, width: u16) -> Vec<Row> {
        let look = &self.look;
        let rows = self.messages.iter().flat_map(|notice| match notice.kind {
            NoticeKind::Warning => look.hanging(
                &[look.span(Ink::Warning, "! ")],
                &[look.span(Ink::Muted, &notice.text)],
                width,
            ),
            _ => look.paragraph(Ink::Accent, &notice.text, width),
        });
        rows.collect()
    }
}

/// The place on the left; the clock and the mode on the right.
pub fn draw_status(canvas: &mut Canvas, area: Rect, view: &PlayerView, story_name: &str) {
    let look = canvas.look;
    let mode = match view.mode {
        Mode::Normal => None,
        Mode::Auto => Some(" Auto "),
        Mode::Skip => Some(" Skip "),
    };
    let badges = [
        mode.map(|mode| look.span(Ink::Accent, mode).reversed()),
        view.unsaved
            .as_ref()
            .map(|_| look.span(Ink::Warning, "Not saved")),
    ];
    let mut rest = badges
        .into_iter()
        .flatten()
        .fold(area, |rest, badge| canvas.right(rest, &[badge]));
    let place = look.span(Ink::Heading, view.place.as_deref().unwrap_or(story_name));
    if let Some(clock) = &view.clock {
        // The clock may take what the place does not need, and at least half.
        let kept = look
            .clipped(std::slice::from_ref(&place), rest.width / 2)
            .width();
        let beside = Rect {
            x: rest.x + kept,
            width: rest.width - kept,
            ..rest
        };
        rest.width =
            (kept + canvas.right(beside, &[look.span(Ink::Muted, clock)]).width).min(rest.width);
    }
    canvas.left(rest, &[place]);
}

/// The first words of the title screen, so that a screen reader says them first.
pub fn draw_plain_mode_hint(canvas: &mut Canvas, area: Rect, keymap: &Keymap) {
    let look = canvas.look;
    let how = match keymap.commands().keys(Command::Plain).next() {
        Some(key) => format!("press {}", key.label(look.symbols)),
        None => "start with --plain".to_owned(),
    };
    let hint = format!("Screen reader: {how} for plain mode");
    canvas.center(area, &[look.span(Ink::Muted, hint)]);
}

/// Who is present, each at about their place on the stage.
pub fn draw_cast(canvas: &mut Canvas, area: Rect, actors: &[ActorView]) {
    let look = canvas.look;
    let mut actors: Vec<_> = actors.iter().collect();
    actors.sort_by(|a, b| a.anchor.x.total_cmp(&b.anchor.x));
    let tags = |detailed| {
        actors
            .iter()
            .map(|actor| tag(actor, detailed, look, area.width))
            .collect::<Vec<_>>()
    };
    let width_of = |tags: &[Row]| {
        tags.iter()
            .map(|tag| tag.width() + TAG_GAP)
            .fold(0, u16::saturating_add)
    };
    let tags = Some(tags(true))
        .filter(|tags| width_of(tags) <= area.width)
        .unwrap_or_else(|| tags(false));
    let (mut used, mut needed) = (0, width_of(&tags));
    for (actor, mut tag) in actors.iter().zip(tags) {
        let width = tag.width();
        let wanted =
            ((f64::from(actor.anchor.x) * f64::from(area.width)) as u16).saturating_sub(width / 2);
        tag.indent = wanted.min(area.width.saturating_sub(needed)).max(used);
        (used, needed) = (
            tag.width().saturating_add(TAG_GAP),
            needed.saturating_sub(width + TAG_GAP),
        );
        if tag.width() <= area.width {
            canvas.label(area, &tag);
        }
    }
}

fn tag(actor: &ActorView, detailed: bool, look: &Look, width: u16) -> Row {
    let name = look.name(&actor.name, &actor.character, actor.name_color.as_deref());
    let details: Vec<_> = [&actor.emotion, &actor.costume]
        .into_iter()
        .filter_map(Option::as_deref)
        .collect();
    let details = if detailed && !details.is_empty() {
        format!(" ({})", details.join(", "))
    } else {
        String::new()
    };
    look.clipped(&[name, look.span(Ink::Muted, details)], width)
}
