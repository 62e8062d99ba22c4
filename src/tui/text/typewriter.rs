//! When each grapheme of a line appears.

use std::time::Duration;

use unicode_segmentation::UnicodeSegmentation;

use crate::player::{LineView, Span};

/// A story's `rate` is kept within these, so that a line always ends.
const RATES: (f32, f32) = (0.02, 1000.0);

/// A line's timetable, and how far along it is.
#[derive(Default)]
pub struct Typewriter {
    times: Vec<Duration>,
    /// Later than the last grapheme when the line ends with a pause.
    total: Duration,
    elapsed: Duration,
}

impl Typewriter {
    /// `speed` is in graphemes a second. At 0 the line is whole at once, pauses and all.
    pub fn new(line: &LineView, speed: u32) -> Self {
        let Some(step) = Duration::from_secs(1).checked_div(speed) else {
            return Self::default();
        };
        let mut times = Vec::new();
        let mut total = Duration::ZERO;
        let mut type_out = |text: &str, step: Duration, total: &mut Duration| {
            for _ in text.graphemes(true) {
                times.push(*total);
                *total = total.saturating_add(step);
            }
        };
        if line.spans.is_empty() {
            type_out(&line.text, step, &mut total);
        }
        for span in &line.spans {
            match span {
                Span::Text { text, rate, .. } => {
                    let rate = if *rate > 0.0 {
                        rate.clamp(RATES.0, RATES.1)
                    } else {
                        1.0
                    };
                    type_out(text, step.div_f32(rate), &mut total);
                }
                Span::Pause(pause) => total = total.saturating_add(*pause),
            }
        }
        Self {
            times,
            total,
            elapsed: Duration::ZERO,
        }
    }

    /// How many graphemes show; `usize::MAX` once all do.
    pub fn typed(&self) -> usize {
        let typed = self.times.partition_point(|&time| time <= self.elapsed);
        if typed == self.times.len() {
            usize::MAX
        } else {
            typed
        }
    }

    /// Lets `passed` go by, typing no further than the first `limit` graphemes.
    pub fn run(&mut self, passed: Duration, limit: usize) {
        let latest = self.time_of(limit).max(self.elapsed);
        self.elapsed = self.elapsed.saturating_add(passed).min(latest);
    }

    /// How long until something changes, or `None` once the first `limit` graphemes are typed.
    pub fn next_change(&self, limit: usize) -> Option<Duration> {
        let next = self.times.get(self.typed()).unwrap_or(&self.total);
        (self.elapsed < self.time_of(limit)).then(|| next.saturating_sub(self.elapsed))
    }

    fn time_of(&self, limit: usize) -> Duration {
        if limit >= self.times.len() {
            return self.total;
        }
        let last = limit.checked_sub(1).and_then(|last| self.times.get(last));
        last.copied().unwrap_or_default()
    }
}
