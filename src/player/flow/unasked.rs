//! The limit on steps that the reader is not asked about.

use crate::player::Sender;

/// The most inputs sent in a row that show no line, or that the story itself declared.
const MAX_UNASKED_STEPS: usize = 10_000;

/// The most inputs of any kind sent in a row. A long story with no choice stays well below it.
const MAX_STEPS_IN_A_ROW: usize = 100_000;

/// Watches for a story that goes round without ever asking the reader.
#[derive(Default)]
pub(crate) struct UnaskedSteps {
    without_a_line: usize,
    declared: usize,
    in_all: usize,
}

impl UnaskedSteps {
    pub fn line_was_shown(&mut self) {
        self.without_a_line = 0;
    }

    pub fn is_endless_after(&mut self, by: Sender) -> bool {
        self.in_all += 1;
        self.without_a_line += 1;
        self.declared = if by == Sender::Story {
            self.declared + 1
        } else {
            0
        };
        self.without_a_line.max(self.declared) > MAX_UNASKED_STEPS
            || self.in_all > MAX_STEPS_IN_A_ROW
    }

    pub fn complaint() -> String {
        format!(
            "The story took over {MAX_UNASKED_STEPS} steps without asking anything, and seems to go round for ever."
        )
    }
}
