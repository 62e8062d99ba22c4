//! Some text and a way to answer it: the body of every screen that asks the reader something.

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use super::{Canvas, Document, Entry, Field, Hint, MenuList, below, height_of};
use crate::player::{Action, ChoiceView, Menu, Question};
use crate::tui::gesture::{Gesture, Response};
use crate::tui::keys::{Key, Keymap, Move};
use crate::tui::text::Row;
use crate::tui::theme::{Ink, Look};

/// The widest that a countdown's gauge is drawn.
const GAUGE_WIDTH: u16 = 30;

pub struct Prompt {
    paragraphs: Vec<(Ink, String)>,
    text: Document,
    answer: Answer,
    centered: bool,
    /// The time left, and the time allowed.
    pub countdown: Option<(Duration, Duration)>,
}

enum Answer {
    Picked(MenuList),
    Typed(Field),
}

impl Prompt {
    fn new(paragraphs: &[(Ink, &str)], answer: Answer) -> Self {
        let said = paragraphs.iter().filter(|(_, text)| !text.is_empty());
        Self {
            paragraphs: said.map(|&(ink, text)| (ink, text.to_owned())).collect(),
            text: Document::default(),
            answer,
            centered: false,
            countdown: None,
        }
    }

    /// A menu under its title and text.
    pub fn titled(menu: &Menu, now: Instant) -> Self {
        let paragraphs = [(Ink::Heading, menu.title.as_str()), (Ink::Text, &menu.text)];
        Self::new(&paragraphs, Answer::Picked(MenuList::of(menu, now)))
    }

    /// A menu under its text, both in the middle. The screen draws the title itself.
    pub fn centered(menu: &Menu, now: Instant) -> Self {
        let answer = Answer::Picked(MenuList::of(menu, now));
        Self {
            centered: true,
            ..Self::new(&[(Ink::Text, &menu.text)], answer)
        }
    }

    pub fn choice(choice: &ChoiceView, now: Instant) -> Self {
        let entries = choice.listed().map(|(label, action)| Entry {
            label: label.to_owned(),
            action,
        });
        let entries: Vec<_> = entries.collect();
        let first_open = entries.iter().position(|entry| entry.action.is_ok());
        Self::new(
            &[(Ink::Heading, choice.prompt.as_deref().unwrap_or_default())],
            Answer::Picked(MenuList::new(entries, first_open.unwrap_or(0), now)),
        )
    }

    pub fn question(question: &Question, now: Instant) -> Self {
        let menu = &question.menu;
        let paragraphs = [
            (Ink::Heading, menu.title.as_str()),
            (Ink::Text, &menu.text),
            (Ink::Accent, &question.prompt),
            (
                Ink::Warning,
                question.problem.as_deref().unwrap_or_default(),
            ),
        ];
        let answer = if menu.items.is_empty() {
            Answer::Typed(Field::default())
        } else {
            Answer::Picked(MenuList::of(menu, now))
        };
        // If it is too long to show, what is asked matters most.
        Self {
            text: Document::at(usize::MAX),
            ..Self::new(&paragraphs, answer)
        }
    }

    pub fn menu(&self) -> Option<&MenuList> {
        match &self.answer {
            Answer::Picked(menu) => Some(menu),
            Answer::Typed(_) => None,
        }
    }

    pub fn handle(&mut self, gesture: &Gesture) -> Response {
        match (&mut self.answer, gesture.step()) {
            (_, Some(Move::PageUp | Move::PageDown)) if self.text.scrolls() => {
                self.text.handle(gesture)
            }
            (Answer::Picked(menu), _) => menu.handle(gesture),
            (Answer::Typed(field), _) if gesture.key() == Some(Key::ENTER) => {
                Response::Pick(Action::Answer(field.text()))
            }
            (Answer::Typed(field), _) => Response::handled_if(field.edit(gesture)),
        }
    }

    pub fn hints(&self, keymap: &Keymap) -> Vec<Hint> {
        let mut hints = match &self.answer {
            Answer::Picked(menu) => menu.hints(keymap),
            Answer::Typed(_) => vec![Hint::key(Key::ENTER, "Answer")],
        };
        if self.text.scrolls() {
            hints.push(Hint::moves(
                keymap,
                &[Move::PageUp, Move::PageDown],
                "Scroll",
            ));
        }
        hints
    }

    /// The rows that the prompt would like, up to `most`.
    pub fn height(&self, look: &Look, width: u16, most: u16) -> u16 {
        let (text, answer) = self.heights(look, width, most);
        text.saturating_add(answer).min(most)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let look = canvas.look;
        let (text, answer) = self.heights(look, area.width, area.height);
        let text = text.min(area.height - answer.min(area.height.div_ceil(2)));
        let rows = || text_rows(&self.paragraphs, self.centered, look, area.width);
        self.text.draw(
            canvas,
            Rect {
                height: text,
                ..area
            },
            rows,
        );
        let mut rest = below(area, text);
        if let Some((left, total)) = self.countdown {
            draw_countdown(canvas, rest, left, total);
            rest = below(rest, 1);
        }
        match &mut self.answer {
            Answer::Picked(menu) if self.centered => {
                let width = menu.width().min(rest.width);
                menu.draw(
                    canvas,
                    Rect {
                        x: rest.x + (rest.width - width) / 2,
                        width,
                        ..rest
                    },
                );
            }
            Answer::Picked(menu) => menu.draw(canvas, rest),
            Answer::Typed(field) => field.draw(canvas, rest, look.symbols.chosen),
        }
    }

    fn heights(&self, look: &Look, width: u16, most: u16) -> (u16, u16) {
        let answer = self.menu().map_or(1, |menu| menu.height(look, width, most));
        (
            height_of(&text_rows(&self.paragraphs, self.centered, look, width)),
            answer.saturating_add(self.countdown.is_some().into()),
        )
    }
}

fn text_rows(paragraphs: &[(Ink, String)], centered: bool, look: &Look, width: u16) -> Vec<Row> {
    let rows = paragraphs.iter().flat_map(|(ink, text)| {
        // A heading or a question sits right on what follows; prose is set apart from it.
        let gap = (*ink == Ink::Text).then(Row::default);
        look.paragraph(*ink, text, width).into_iter().chain(gap)
    });
    rows.map(|row| if centered { row.centered(width) } else { row })
        .collect()
}

fn draw_countdown(canvas: &mut Canvas, area: Rect, left: Duration, total: Duration) {
    let look = canvas.look;
    let [full, empty] = look.gauge(
        left.div_duration_f32(total),
        GAUGE_WIDTH.min(area.width / 2),
    );
    let seconds = left.as_secs_f32().ceil();
    let ink = if seconds <= 3.0 {
        Ink::Warning
    } else {
        Ink::Text
    };
    canvas.left(
        area,
        &[full, empty, look.span(ink, format!(" {seconds} s left"))],
    );
}
