//! One thing that the story has shown, and its rows.

use ratatui::style::{Modifier, Style};
use ratatui::text::Span;

use crate::player::bindings::TextStyle;
use crate::player::{self, LineView, Notice, NoticeKind, Role};
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};

/// Speech is set in by this much, under its speaker's name.
const SPEECH_INDENT: u16 = 2;

pub enum Passage {
    Line(LineView),
    Notice(Notice),
    /// How many notices of quests and rewards were left out.
    MoreNews(usize),
    /// A new place.
    Place(String),
    /// What a picture or effect would have shown.
    Direction(String),
    /// The name of a video, which a terminal cannot play.
    Film(String),
    /// What the reader picked.
    Chosen(String),
}

impl Passage {
    /// Whether it is worth a row under a picture.
    pub fn goes_with_pictures(&self) -> bool {
        matches!(self, Self::Line(_)) || self.is_notice()
    }

    pub fn is_notice(&self) -> bool {
        matches!(self, Self::Notice(_) | Self::MoreNews(_))
    }

    /// Whether it tells of a quest or a reward.
    pub fn is_news(&self) -> bool {
        use NoticeKind::{Objective, Quest, Reward};

        matches!(
            self,
            Self::Notice(Notice {
                kind: Quest | Objective | Reward,
                ..
            })
        )
    }

    pub fn rows(&self, look: &Look, width: u16) -> Vec<Row> {
        let symbols = look.symbols;
        let aside = |mark: &str, mark_ink, ink, text: &str| {
            look.hanging(
                &[look.span(mark_ink, format!("{mark} "))],
                &[look.span(ink, text)],
                width,
            )
        };
        let mut rows = match self {
            Self::Line(line) => return line_rows(line, look, width),
            Self::Notice(Notice { kind, text }) => match kind {
                NoticeKind::Sound => aside(symbols.sound, Ink::Muted, Ink::Muted, text),
                NoticeKind::Clock => aside(symbols.ornament, Ink::Muted, Ink::Muted, text),
                NoticeKind::Caption => aside(symbols.dot, Ink::Accent, Ink::Text, text),
                _ => aside(symbols.ornament, Ink::Accent, Ink::Accent, text),
            },
            Self::MoreNews(count) => aside(
                symbols.ornament,
                Ink::Muted,
                Ink::Muted,
                &format!("And {count} more; see the journal."),
            ),
            Self::Place(place) => {
                let dashes = symbols.rule.repeat(3);
                let heading = look.span(Ink::Muted, format!("{dashes}  {place}  {dashes}"));
                vec![look.clipped(&[heading], width).centered(width)]
            }
            Self::Direction(text) => look.paragraph(Ink::Muted, &format!("[{text}]"), width),
            Self::Film(label) => film_card(label, look, width),
            Self::Chosen(text) => aside(symbols.chosen, Ink::Accent, Ink::Accent, text),
        };
        // Only a line's text is typed out.
        rows.iter_mut().for_each(|row| row.end = 0);
        rows
    }
}

fn film_card(label: &str, look: &Look, width: u16) -> Vec<Row> {
    let border = &look.symbols.border;
    let edge = |text: String| Row::unwrapped(&[look.span(Ink::Rule, text)]);
    let mut middle = look.clipped(
        &[
            look.span(Ink::Accent, "Video: "),
            look.span(Ink::Text, label),
        ],
        width.saturating_sub(6),
    );
    let across = border
        .horizontal_top
        .repeat(usize::from(middle.width()) + 4);
    middle.prepend(edge(format!("{}  ", border.vertical_left)));
    middle.append(edge(format!("  {}", border.vertical_right)));
    let rows = [
        edge([border.top_left, &across, border.top_right].concat()),
        middle,
        edge([border.bottom_left, &across, border.bottom_right].concat()),
    ];
    rows.map(|row| row.centered(width)).into()
}

/// A line under its speaker's name. The name's row has an `end` of 0.
pub fn line_rows(line: &LineView, look: &Look, width: u16) -> Vec<Row> {
    let mut label = Vec::new();
    if !line.speaker_name.is_empty() {
        label.push(look.name(
            &line.speaker_name,
            &line.speaker,
            line.name_color.as_deref(),
        ));
    }
    if let Some(role) = line.role.in_words() {
        let space = if label.is_empty() { "" } else { " " };
        label.push(look.span(Ink::Muted, format!("{space}({role})")));
    }
    let indent = if label.is_empty() { 0 } else { SPEECH_INDENT };
    let mut rows = look.wrap(&text_spans(line, look), width.saturating_sub(indent));
    rows.iter_mut().for_each(|row| row.indent += indent);
    if !label.is_empty() {
        rows.insert(0, look.clipped(&label, width));
    }
    rows
}

fn text_spans<'a>(line: &'a LineView, look: &Look) -> Vec<Span<'a>> {
    let role = match line.role {
        Role::Narration | Role::Dialogue => Ink::Text,
        Role::Thought => Ink::Thought,
        Role::OffScreen | Role::VoiceOver => Ink::Distant,
    };
    let base = look.style(role).patch(if line.read {
        look.style(Ink::Read)
    } else {
        Style::new()
    });
    if line.spans.is_empty() {
        return vec![Span::styled(&line.text, base)];
    }
    let spans = line.spans.iter().filter_map(|span| match span {
        player::Span::Text {
            text, style, names, ..
        } => {
            let is_unbound = *style == TextStyle::default() && !names.is_empty();
            let style = if is_unbound {
                Modifier::ITALIC.into()
            } else {
                terminal_style(style, look)
            };
            Some(Span::styled(text, base.patch(style)))
        }
        player::Span::Pause(_) => None,
    });
    spans.collect()
}

/// The nearest that a terminal comes to a bound text style: large is bold, and small or faint is dim.
fn terminal_style(bound: &TextStyle, look: &Look) -> Style {
    let weight = bound.font_weight.as_deref().unwrap_or_default();
    let is_heavy =
        weight.starts_with("bold") || weight.parse().is_ok_and(|weight: u16| weight >= 600);
    let is_slanted = bound
        .font_style
        .as_deref()
        .is_some_and(|style| style != "normal");
    let scale = bound.scale.unwrap_or(1.0);
    let mut style = Style {
        fg: look.story_color(bound.color.as_deref()),
        ..Style::new()
    };
    style
        .add_modifier
        .set(Modifier::BOLD, is_heavy || scale > 1.0);
    style.add_modifier.set(Modifier::ITALIC, is_slanted);
    style.add_modifier.set(
        Modifier::DIM,
        bound.alpha.is_some_and(|alpha| alpha < 0.9) || scale < 1.0,
    );
    style
}
