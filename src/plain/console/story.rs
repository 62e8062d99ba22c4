//! Tells the story: its lines, what is seen and heard, and where a skip or a jump has led.

use super::Console;
use crate::plain::{reports, scene};
use crate::player::{LineView, Notice, NoticeKind, Pace, StageCue, StageView, Verbosity};

/// Where the story stands, and how much of that the reader knows.
#[derive(Default)]
pub struct Story {
    pub stage: StageView,
    pub last_line: Option<String>,
    /// The clock as the reader last heard it.
    clock: Option<String>,
    missed: Option<Missed>,
}

/// What went by untold, in a skip or a jump.
struct Missed {
    stage_before: StageView,
    skipped_lines: usize,
    last_line: bool,
}

impl Story {
    fn missed(&mut self) -> &mut Missed {
        (self.missed).get_or_insert_with(|| Missed {
            stage_before: self.stage.clone(),
            skipped_lines: 0,
            last_line: false,
        })
    }

    fn pass_to(&mut self, line: Option<&LineView>) {
        self.last_line = line.map(LineView::transcript);
        self.missed().last_line = true;
    }
}

impl Console {
    pub fn tell_line(&mut self, line: &LineView) {
        self.output.say_all(self.advice.welcome.take());
        if !self.runs_on() {
            self.output.say_all(self.advice.on_lines.take());
        }
        let text = line.transcript();
        self.tell(&text);
        self.story.last_line = Some(text);
    }

    pub fn skip_line(&mut self, line: &LineView) {
        self.story.pass_to(Some(line));
        self.story.missed().skipped_lines += 1;
        self.asked = None;
    }

    /// Notes that the story has jumped to just after `line`.
    pub fn jump_to(&mut self, line: Option<&LineView>) {
        self.story.pass_to(line);
        self.asked = None;
    }

    pub fn change_stage(&mut self, cue: &StageCue, stage: &StageView, pace: Pace) {
        if pace == Pace::Skip {
            self.story.missed();
        } else if let Some(sentence) = scene::change(cue, &self.story.stage, stage, &self.settings)
        {
            self.tell(&sentence);
        }
        self.set_stage(stage);
    }

    pub fn set_stage(&mut self, stage: &StageView) {
        self.story.stage.clone_from(stage);
    }

    pub fn set_music(&mut self, name: Option<&str>) {
        // A caption follows, unless this is a skip.
        if self
            .story
            .missed
            .as_ref()
            .is_some_and(|missed| missed.skipped_lines == 0)
        {
            self.catch_up();
        }
        self.story.stage.music = name.map(str::to_owned);
    }

    pub fn notice(&mut self, notice: &Notice) {
        let text = &notice.text;
        match notice.kind {
            NoticeKind::Warning => self.output.warn(text),
            NoticeKind::Info => self.output.say(text),
            NoticeKind::Quest | NoticeKind::Caption => self.tell(text),
            NoticeKind::Clock => self.tell_time(text.trim_end_matches('.')),
            NoticeKind::Sound | NoticeKind::Objective | NoticeKind::Reward => {
                if self.settings.verbosity >= Verbosity::Normal {
                    self.tell(text);
                }
            }
        }
    }

    /// Says the time, unless the reader knows it.
    pub(super) fn tell_time(&mut self, clock: &str) {
        if self.story.clock.as_deref() != Some(clock) {
            self.story.clock = Some(clock.to_owned());
            self.tell(&reports::time(clock));
        }
    }

    /// Says where a skip or a jump has led, when it has led to a question.
    pub(super) fn recap(&mut self) {
        let missed_last_line = self
            .story
            .missed
            .as_ref()
            .is_some_and(|missed| missed.last_line);
        self.catch_up();
        if let Some(line) = self.story.last_line.as_ref().filter(|_| missed_last_line) {
            self.output.say(&format!("Last line: {line}"));
        }
    }

    fn tell(&mut self, text: &str) {
        self.catch_up();
        (self.asked, self.has_left_question) = (None, false);
        self.output.say(text);
    }

    fn catch_up(&mut self) {
        let Some(missed) = self.story.missed.take() else {
            return;
        };
        if missed.skipped_lines > 0 {
            self.output.say(&format!(
                "Skipped {}.",
                reports::count(missed.skipped_lines, "line")
            ));
        }
        (self.output).say_all(scene::news(
            &missed.stage_before,
            &self.story.stage,
            &self.settings,
        ));
    }
}
