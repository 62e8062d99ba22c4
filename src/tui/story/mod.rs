//! The story's text on screen: recent lines, and the one being typed.
//!
//! A passage never changes its look once it is shown, and the text only ever moves up.
//! So a new line costs the terminal one scroll and its own text.

mod passage;
mod reading;
mod transcript;

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

pub use passage::{Passage, line_rows};
use reading::Reading;
pub use transcript::Window;
use transcript::{RowId, Transcript};

use super::text::{Row, Typewriter};
use super::theme::{Ink, Look};
use super::widgets::{Canvas, below, height_of};
use crate::player::{LineView, Notice, Unfinished};

/// How many notices of quests and rewards are spelt out between two lines.
const MAX_NEWS: usize = 8;

#[derive(Default)]
pub struct Story {
    transcript: Transcript,
    reading: Option<Reading>,
    /// The first passage that belongs with the current line.
    beat: usize,
    /// The first passage that has not been on screen while the reader was asked to go on.
    unseen: usize,
    /// The highest row in view.
    top: RowId,
    /// Where the last frame had room for the line.
    window: Option<Window>,
    /// When typing was last brought up to date; `None` while it is paused.
    ran_at: Option<Instant>,
    /// The last place that was announced.
    place: String,
    /// In auto mode, how long a whole page stays before it is turned.
    pub turn_after: Option<Duration>,
}

impl Story {
    /// Starts typing `line`. `unfinished` is dropped when all of it has been shown.
    pub fn show(&mut self, line: &LineView, speed: u32, unfinished: Unfinished, now: Instant) {
        let number = self.transcript.end();
        self.transcript.push(Passage::Line(line.clone()));
        self.beat = std::mem::replace(&mut self.unseen, number + 1);
        self.reading = Some(Reading::new(
            number,
            Typewriter::new(line, speed),
            unfinished,
        ));
        self.ran_at = self.ran_at.and(Some(now));
    }

    pub fn add(&mut self, passage: Passage) {
        self.transcript.push(passage);
    }

    /// Adds a notice. Of a flood of news, the first few are shown and the rest are counted.
    pub fn notice(&mut self, notice: &Notice) {
        let passage = Passage::Notice(notice.clone());
        let unseen_news = self
            .transcript
            .since(self.unseen)
            .filter(|it| it.is_news())
            .count();
        if !passage.is_news() || unseen_news < MAX_NEWS {
            return self.add(passage);
        }
        let counted = match self
            .transcript
            .pop_if(|last| matches!(last, Passage::MoreNews(_)))
        {
            Some(Passage::MoreNews(count)) => count,
            _ => 0,
        };
        self.add(Passage::MoreNews(counted + 1));
    }

    /// Announces `place` unless the story is there already.
    pub fn enter(&mut self, place: &str) {
        if !place.is_empty() && self.place != place {
            place.clone_into(&mut self.place);
            self.add(Passage::Place(place.to_owned()));
        }
    }

    /// Notes that the reader answered a menu with `label`, having seen all that was above it.
    pub fn answer(&mut self, label: &str) {
        self.add(Passage::Chosen(label.to_owned()));
        self.unseen = self.transcript.end();
        self.clear();
    }

    pub fn reveal(&mut self) {
        if let Some(reading) = &mut self.reading {
            reading.reveal();
        }
    }

    /// Ends the current line. It stays among the recent ones.
    pub fn clear(&mut self) {
        self.reading = None;
        self.beat = self.unseen;
    }

    /// Replaces everything with `recent`.
    pub fn restore(&mut self, recent: &[LineView]) {
        *self = Self {
            window: self.window,
            place: std::mem::take(&mut self.place),
            ..Self::default()
        };
        recent
            .iter()
            .for_each(|line| self.add(Passage::Line(line.clone())));
        self.unseen = self.transcript.end();
        self.beat = self.unseen.saturating_sub(1);
        if recent.is_empty() {
            self.place.clear();
        }
    }

    /// Completes or turns a page of a long line, and returns whether there was one.
    pub fn advance(&mut self) -> bool {
        self.reading.as_mut().is_some_and(Reading::advance)
    }

    /// Brings typing up to `now`. While `paused`, no time passes for it.
    pub fn run(&mut self, look: &Look, paused: bool, now: Instant) {
        let since = std::mem::replace(&mut self.ran_at, (!paused).then_some(now));
        self.paginate(look);
        if let Some(reading) = &mut self.reading {
            let passed = since.map(|since| now.saturating_duration_since(since));
            reading.run(passed.unwrap_or_default(), self.turn_after);
        }
        self.paginate(look);
    }

    pub fn next_change(&self) -> Option<Instant> {
        self.ran_at?
            .checked_add(self.reading.as_ref()?.next_change(self.turn_after)?)
    }

    /// Sets the room that a line has before it needs a second page.
    pub fn fit(&mut self, look: &Look, window: Window) {
        if self.window.replace(window) != Some(window) {
            self.top = RowId::default();
        }
        self.paginate(look);
    }

    /// The rows that the current line and its notices take.
    pub fn beat_height(&self, look: &Look) -> u16 {
        let rows = |window| {
            self.transcript
                .rows(self.beat..self.transcript.end(), look, window)
                .count()
        };
        u16::try_from(self.window.map_or(0, rows)).unwrap_or(u16::MAX)
    }

    /// Draws the latest rows that fit in `area`, and returns the space under them.
    /// `waits` says whether the story stands still until the reader goes on.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, waits: bool) -> Rect {
        let (look, reading) = (canvas.look, self.reading.as_ref());
        let Some(window) = self.window else {
            return area;
        };
        let page_end = reading
            .and_then(|reading| reading.page_end)
            .map(|end| end.row);
        let top = match reading.and_then(|reading| reading.page_start) {
            page_start if window.under_picture => page_start.unwrap_or((self.beat, 0)),
            // Notices may have scrolled further than the page that now shows.
            _ if page_end.is_some() => RowId::default(),
            _ => self.top,
        };
        let mut rows: Vec<_> = (self
            .transcript
            .rows(top.0..self.transcript.end(), look, window)
            .rev())
        .skip_while(|(id, _)| page_end.is_some_and(|end| *id > end))
        .take_while(|(id, _)| *id >= top)
        .take(area.height.into())
        .collect();
        rows.reverse();
        if let Some((id, _)) = rows.first() {
            self.top = *id;
        }
        let mut last_of_line = None;
        for (place, ((number, _), row)) in area.rows().zip(&rows) {
            match reading.filter(|reading| reading.number == *number && row.end > 0) {
                Some(reading) => {
                    row.draw(reading.typewriter.typed(), place, canvas.buffer);
                    last_of_line = Some((place, *row));
                }
                None => canvas.row(place, row),
            }
        }
        let last_of_page = area
            .rows()
            .zip(&rows)
            .last()
            .map(|(place, (_, row))| (place, *row));
        if let Some((place, row)) = last_of_line
            .or(page_end.and(last_of_page))
            .filter(|_| reading.is_some_and(Reading::is_page_whole))
        {
            match page_end {
                Some(_) => mark_end(canvas, place, row, look.symbols.more),
                None if waits => mark_end(canvas, place, row, look.symbols.next),
                None => {}
            }
        }
        below(area, height_of(&rows))
    }

    fn paginate(&mut self, look: &Look) {
        let Some(window) = self.window else { return };
        if self.transcript.reshape(look, window.width) {
            self.top = RowId::default();
        }
        if let Some(reading) = &mut self.reading {
            let rows = self
                .transcript
                .rows(self.beat..reading.number + 1, look, window);
            // The gap above the first passage may scroll away.
            let rows: Vec<_> = rows.skip_while(|((_, index), _)| *index == 0).collect();
            reading.paginate(&rows, window.height.into());
        }
    }
}

/// Draws `mark` after `row`. There is always a margin of one column for it.
fn mark_end(canvas: &mut Canvas, place: Rect, row: &Row, mark: &str) {
    let x = place.x + row.width().saturating_add(1).min(place.width);
    canvas.left(
        Rect {
            x,
            width: 1,
            ..place
        },
        &[canvas.look.span(Ink::Accent, mark)],
    );
}
