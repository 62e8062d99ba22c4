//! Story time, which stands still while a screen covers the story.

use std::time::Duration;

use tokio::time::Instant;

/// The longest that any one delay, effect or pause lasts.
const LONGEST: Duration = Duration::from_secs(3600);

/// A span that a story gives in seconds. Absent or nonsensical ones are zero.
pub(super) fn seconds(seconds: Option<f64>) -> Duration {
    let seconds = seconds.unwrap_or(0.0).min(LONGEST.as_secs_f64());
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

/// A stopwatch.
pub(super) struct StoryClock {
    elapsed: Duration,
    running_since: Option<Instant>,
}

impl StoryClock {
    pub fn started() -> Self {
        Self {
            elapsed: Duration::ZERO,
            running_since: Some(Instant::now()),
        }
    }

    pub fn now(&self) -> Duration {
        self.elapsed
            + self
                .running_since
                .map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn set_paused(&mut self, paused: bool) {
        if paused == self.running_since.is_some() {
            self.elapsed = self.now();
            self.running_since = (!paused).then(Instant::now);
        }
    }

    /// When a story time will come, unless the clock is paused.
    pub fn instant_of(&self, time: Duration) -> Option<Instant> {
        Some(self.running_since? + time.saturating_sub(self.elapsed))
    }
}
