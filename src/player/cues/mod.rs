//! Turns the runtime's events into cues: what to show, play or call, and when.

mod choice;
mod needs;
mod notices;
mod sound;
mod stage;
mod text;

use std::collections::BTreeMap;
use std::time::Duration;

pub(super) use needs::{Needs, locales};
pub(super) use notices::{clock_label, titled};
pub use sound::{SoundChange, SoundCue};

use super::bindings::Bindings;
use super::clock::seconds;
use super::saves::ReadLines;
use super::session::Voices;
use super::{BacklogEntry, ChoiceView, LineView, Notice, PluginCall, StageCue};
use crate::bundle::{Command, CommandKind, Text, Timing};
use crate::runtime::{Event, Menu, PluginRecord, Record, RecordKind, Runtime, Stage, State};

/// What one event comes to.
#[derive(Debug, Clone, PartialEq)]
pub struct Cue {
    pub timing: Timing,
    pub kind: CueKind,
}

/// What a [`Cue`] does.
#[derive(Debug, Clone, PartialEq)]
pub enum CueKind {
    Line(LineView),
    Stage(StageCue),
    Music(SoundCue),
    Sfx(SoundCue),
    /// Joins a timeline, no sooner than this long after its start.
    Barrier(Duration),
    /// For the host's handler, else a caption.
    Plugin(PluginCall),
    /// A presentation starts, on an empty stage.
    Presentation,
    Notice(Notice),
    /// Bookkeeping, with nothing to show.
    Silent,
}

impl Cue {
    pub(super) fn is_line(&self) -> bool {
        matches!(self.kind, CueKind::Line(_))
    }

    /// Whether skipping leaves the cue to run its course.
    pub(super) fn is_firm(&self) -> bool {
        matches!(self.kind, CueKind::Line(_) | CueKind::Plugin(_))
    }

    pub(super) fn blocks(&self) -> bool {
        use super::StageChange::Sequence;
        let is_sequence = matches!(
            self.kind,
            CueKind::Stage(StageCue {
                change: Sequence(_),
                ..
            })
        );
        self.is_firm() || self.timing.wait.unwrap_or(is_sequence)
    }

    pub(super) fn changes_stage(&self) -> bool {
        use super::StageChange::{Camera, Sequence, Vfx};
        match &self.kind {
            CueKind::Stage(cue) => !matches!(cue.change, Camera { .. } | Vfx | Sequence(_)),
            kind => matches!(kind, CueKind::Music(_)),
        }
    }

    pub(super) fn barrier(&self) -> Option<Duration> {
        if let CueKind::Barrier(join) = self.kind {
            Some(join)
        } else {
            None
        }
    }
}

/// Makes exactly one cue for each event, in order, just before that cue is scheduled.
///
/// A host wraps the standard one with [`PlayerBuilder::wrap_cues`](super::PlayerBuilder::wrap_cues).
pub trait CueFactory: Send {
    /// The cue for one event.
    fn cue(&mut self, event: &Event, context: &CueContext) -> Cue;

    /// The view of the menu that the story waits at.
    fn choice(&mut self, request: u64, menu: &Menu, context: &CueContext) -> ChoiceView;
}

/// What a cue is made from, besides its event.
pub struct CueContext<'a> {
    pub runtime: &'a Runtime,
    /// The state at the end of the batch.
    pub state: &'a State,
    pub bindings: &'a Bindings,
    /// The reader's language now.
    pub locale: &'a str,
    /// The stage before the event.
    pub stage: &'a Stage,
    pub(super) tokens: &'a BTreeMap<Text, String>,
    pub(super) read_lines: &'a ReadLines,
    pub(super) voices: &'a Voices,
}

/// The [`CueFactory`] that follows Lute's rules.
#[derive(Debug, Clone, Copy, Default)]
pub struct StandardCues;

impl CueFactory for StandardCues {
    fn cue(&mut self, event: &Event, context: &CueContext) -> Cue {
        let untimed = |kind| Cue {
            timing: Timing::default(),
            kind,
        };
        match event {
            Event::Record(record) => match context.runtime.command(record.site) {
                Some(command) => context.record_cue(record, command),
                None => untimed(CueKind::Silent),
            },
            Event::Presentation(_) => untimed(CueKind::Presentation),
            Event::Clock { to, .. } => untimed(
                context
                    .clock_notice(*to)
                    .map_or(CueKind::Silent, CueKind::Notice),
            ),
            _ => untimed(CueKind::Silent),
        }
    }

    fn choice(&mut self, request: u64, menu: &Menu, context: &CueContext) -> ChoiceView {
        context.choice_view(request, menu)
    }
}

impl CueContext<'_> {
    fn record_cue(&self, record: &Record, command: &Command) -> Cue {
        let timed = match (&record.kind, &command.kind) {
            (RecordKind::Line(_), _) => self.record_line(record).map(CueKind::Line),
            (RecordKind::Staging, CommandKind::Music(music)) => {
                Some(CueKind::Music(self.music_cue(music, command)))
            }
            (RecordKind::Staging, CommandKind::Sfx(sfx)) => Some(CueKind::Sfx(self.sfx_cue(sfx))),
            (RecordKind::Staging, _) => self.stage_cue(command).map(CueKind::Stage),
            (RecordKind::Barrier, CommandKind::Barrier(barrier)) => {
                Some(CueKind::Barrier(seconds(Some(barrier.at))))
            }
            (RecordKind::Plugin(call), _) => {
                self.plugin_call(call, record, command).map(CueKind::Plugin)
            }
            _ => None,
        };
        // A call's effects share its command, and must not wait out its delay again.
        match timed {
            Some(kind) => Cue {
                timing: command.timing(),
                kind,
            },
            None => {
                let notice = self.quest_notice(&record.kind, &command.kind);
                Cue {
                    timing: Timing::default(),
                    kind: notice.map_or(CueKind::Silent, CueKind::Notice),
                }
            }
        }
    }

    pub(super) fn record_line(&self, record: &Record) -> Option<LineView> {
        Some(self.line_view(&BacklogEntry::of(
            self.runtime.spoken(record)?,
            self.runtime,
        )))
    }

    fn plugin_call(
        &self,
        call: &PluginRecord,
        record: &Record,
        command: &Command,
    ) -> Option<PluginCall> {
        let CommandKind::Plugin(declared) = &command.kind else {
            return None;
        };
        if call.answered.is_some() {
            return None;
        }
        let localized = declared.localized.keys().filter_map(|attr| {
            let translated = call
                .texts
                .get(attr)
                .and_then(|texts| texts.get(self.locale))
                .map(Text::as_str);
            Some((
                attr.clone(),
                self.with_tokens(translated.or_else(|| call.attrs.get(attr)?.as_str())?)
                    .into_owned(),
            ))
        });
        Some(PluginCall {
            plugin: declared.plugin.clone(),
            tag: call.tag.clone(),
            document: self
                .runtime
                .bundle()
                .index
                .documents
                .get(record.site.document)?
                .path
                .clone(),
            position: command.position.to_string(),
            attrs: call.attrs.clone(),
            stamps: command
                .marks
                .as_ref()
                .map(|marks| marks.stamps.clone())
                .unwrap_or_default(),
            localized: localized.collect(),
            raises: call.raises.clone(),
        })
    }
}
