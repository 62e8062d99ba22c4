//! Adds the staging that Lute implies: default anchors, preloads, pose resets and exits.
//!
//! Who is on stage is followed along every route of the stream and joined where routes
//! meet. A loop or a hub makes that a fixed point, so the walk repeats until it settles.

use compact_str::format_compact;

use super::presence::{Presence, Stage, first_emotion, join};
use super::stream::{Item, Label};
use crate::bundle::{Actor, Command, CommandKind, Line, Map, Marks, Provenance, Text, Timing};
use crate::source::limits::{Budget, MAX_DEPTH, RECORD_BYTES};
use crate::source::problem::{At, Unplaced};

/// The stream with the implied records in their places.
pub fn inject(
    items: Vec<Item>,
    labels: u32,
    default_anchor: Option<&Text>,
    budget: &Budget,
) -> Unplaced<Vec<Item>> {
    let is_actor = |item: &Item| matches!(item, Item::Command(command, _) if matches!(command.kind, CommandKind::Actor(_)));
    if !items.iter().any(is_actor) {
        return Ok(items);
    }
    let arriving = vec![None; labels as usize];
    let mut walk = Walk {
        items: &items,
        default_anchor,
        budget,
        arriving,
        passed: Vec::new(),
        stage: None,
        added: Vec::new(),
        settled: false,
    };
    for _ in 0..MAX_DEPTH {
        if !walk.settled {
            walk.run()?;
        }
    }
    let mut added = walk.added.into_iter().peekable();
    let mut merged = Vec::with_capacity(items.len() + added.len());
    for (index, item) in items.into_iter().enumerate() {
        merged.extend(
            std::iter::from_fn(|| added.next_if(|(before, _)| *before == index))
                .map(|(_, item)| item),
        );
        merged.push(item);
    }
    merged.extend(added.map(|(_, item)| item));
    Ok(merged)
}

struct Walk<'a> {
    items: &'a [Item],
    default_anchor: Option<&'a Text>,
    budget: &'a Budget,
    /// The joined stage of the transfers to each label.
    arriving: Vec<Option<Stage>>,
    /// Which labels this run has passed.
    passed: Vec<bool>,
    /// Absent after a transfer, where control does not fall through.
    stage: Option<Stage>,
    /// Each implied record, with the index of the item that it goes before.
    added: Vec<(usize, Item)>,
    settled: bool,
}

/// The item that implies a record.
#[derive(Clone, Copy)]
struct Cause<'a> {
    index: usize,
    at: At,
    marks: Option<&'a Marks>,
}

impl Walk<'_> {
    fn run(&mut self) -> Unplaced<()> {
        (self.passed, self.stage, self.settled) =
            (vec![false; self.arriving.len()], Some(Stage::new()), true);
        // An earlier run has paid for as many records as it added.
        let mut charged = std::mem::take(&mut self.added).len();
        for (index, item) in self.items.iter().enumerate() {
            let cause = |at: &At, marks| Cause {
                index,
                at: *at,
                marks,
            };
            match item {
                Item::Command(command, at) => {
                    self.command(&command.kind, cause(at, command.marks.as_deref()))?
                }
                Item::Clear(at, marks) => {
                    self.empty_stage(cause(at, marks.as_deref()), "stage-clear", "`::clear`")
                }
                Item::Flow(label) => self.leave_for([*label])?,
                Item::Label(label) => {
                    let label = label.offset as usize;
                    self.passed[label] = true;
                    self.stage = join(self.stage.take(), self.arriving[label].as_ref());
                }
                Item::FreshStage => self.stage = Some(Stage::new()),
                Item::Section => {}
            }
            if self.added.len() > charged {
                self.budget
                    .spend((self.added.len() - charged) * RECORD_BYTES)?;
                charged = self.added.len();
            }
        }
        Ok(())
    }

    fn command(&mut self, kind: &CommandKind, cause: Cause<'_>) -> Unplaced<()> {
        match kind {
            CommandKind::Line(line) => self.line(line, cause),
            CommandKind::Actor(actor) => self.actor(actor, cause),
            CommandKind::Background(_) => {
                self.empty_stage(cause, "stage-bookkeeping", "the change of scene")
            }
            CommandKind::Choice(choice) => {
                self.leave_for(choice.options.iter().map(|option| option.target))?
            }
            CommandKind::Hub(hub) => self.leave_for(
                hub.options
                    .iter()
                    .map(|option| option.target)
                    .chain([hub.converge]),
            )?,
            CommandKind::Match(choice) => self.leave_for(
                choice
                    .arms
                    .iter()
                    .map(|arm| arm.target)
                    .chain(choice.otherwise),
            )?,
            CommandKind::Jump(jump) if jump.max.is_some() => self.transfer(jump.target)?,
            CommandKind::Jump(jump) => self.leave_for([jump.target])?,
            CommandKind::End(_) => self.stage = None,
            _ => {}
        }
        Ok(())
    }

    fn transfer(&mut self, label: Label) -> Unplaced<()> {
        self.budget
            .spend(self.stage.as_ref().map_or(0, Stage::len) * size_of::<Text>())?;
        let label = label.offset as usize;
        let joined = join(self.stage.clone(), self.arriving[label].as_ref());
        self.settled &= !self.passed[label] || joined == self.arriving[label];
        self.arriving[label] = joined;
        Ok(())
    }

    fn leave_for(&mut self, labels: impl IntoIterator<Item = Label>) -> Unplaced<()> {
        labels
            .into_iter()
            .try_for_each(|label| self.transfer(label))?;
        self.stage = None;
        Ok(())
    }

    fn line(&mut self, line: &Line, cause: Cause<'_>) {
        let Some(presence) = self
            .stage
            .as_mut()
            .and_then(|stage| stage.get_mut(&line.speaker))
        else {
            return;
        };
        let details = line.details();
        if details.emotion.is_some()
            || details.action.is_some()
            || details.variant.is_some()
            || details.dialog_motion.is_some()
        {
            presence.pose([&details.action, &details.emotion]);
        } else if presence.dirty && presence.on_every_route {
            (presence.dirty, presence.look) = (false, Some([None, None]));
            let why = format_compact!(
                "`{}` had a dirty pose before a plain line; resetting to neutral",
                line.speaker
            );
            self.add(
                cause,
                Actor {
                    character: line.speaker.clone(),
                    pos_reset: Some(true),
                    ..Actor::default()
                },
                "auto-pose-reset",
                why,
            );
        }
    }

    fn actor(&mut self, actor: &Actor, cause: Cause<'_>) {
        let Some(stage) = &mut self.stage else { return };
        let id = &actor.character;
        if actor.exit == Some(true) {
            stage.remove(id);
            return;
        }
        if let Some(presence) = stage
            .get_mut(id)
            .filter(|presence| presence.on_every_route && presence.look.is_some())
        {
            if actor.action.is_some() || actor.emotion.is_some() {
                presence.pose([&actor.action, &actor.emotion]);
            }
            return;
        }
        stage.insert(
            id.clone(),
            Presence {
                on_every_route: true,
                look: Some([None, actor.emotion.clone()]),
                dirty: false,
            },
        );
        let after = Cause {
            index: cause.index + 1,
            ..cause
        };
        let record = Actor {
            character: id.clone(),
            ..Actor::default()
        };
        if let Some(anchor) = self.default_anchor.filter(|_| actor.anchor.is_none()) {
            let why = format_compact!(
                "`{id}` shown without an explicit anchor; defaulting to `{anchor}`"
            );
            self.add(
                after,
                Actor {
                    anchor: Some(anchor.clone()),
                    ..record.clone()
                },
                "auto-anchor-on-show",
                why,
            );
        }
        if let Some(emotion) = first_emotion(self.items.split_at(after.index).1, id)
            .filter(|_| actor.emotion.is_none())
        {
            let why = format_compact!("`{id}` will first speak with the emotion `{emotion}`");
            self.add(
                after,
                Actor {
                    emotion: Some(emotion.clone()),
                    preload: Some(true),
                    ..record
                },
                "entry-emotion-lookahead",
                why,
            );
        }
    }

    fn empty_stage(&mut self, cause: Cause<'_>, rule: &str, reason: &str) {
        for character in self
            .stage
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
            .into_keys()
        {
            let why = format_compact!("{reason} takes `{character}` off stage");
            self.add(
                cause,
                Actor {
                    character,
                    exit: Some(true),
                    ..Actor::default()
                },
                rule,
                why,
            );
        }
    }

    /// Adds a record that belongs to the same component and timeline as its cause.
    fn add(&mut self, cause: Cause<'_>, actor: Actor, rule: &str, explanation: Text) {
        let placed = cause
            .marks
            .and_then(|marks| marks.timing)
            .filter(|timing| timing.timeline.is_some());
        let marks = Marks {
            timing: placed.map(|timing| Timing {
                at: timing.at,
                timeline: timing.timeline,
                ..Timing::default()
            }),
            provenance: Some(Provenance {
                by: rule.into(),
                explanation,
            }),
            source: cause.marks.and_then(|marks| marks.source.clone()),
            stamps: Map::new(),
        };
        let command = Command {
            position: Label::default(),
            kind: CommandKind::Actor(Box::new(actor)),
            marks: Some(Box::new(marks)),
        };
        self.added
            .push((cause.index, Item::Command(command, cause.at)));
    }
}
