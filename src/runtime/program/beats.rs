//! Occasions, and the order in which beats compete for them.

use std::cmp::Reverse;
use std::ops::Range;

use compact_str::format_compact;
use rustc_hash::FxHashMap;

use super::{
    Condition, LoadError, OccasionId, Period, Program, SeatId, Source, Unit, UnitId, Watcher,
};
use crate::bundle::{self, Bundle, Cel, CommandKind, IndexBeat, OccasionTarget, Once, Text};

/// The most pairs of a beat and a member that a story may have.
const MAX_SEATS: usize = 2_000_000;

/// A beat as one candidate: a beat about a kind has a seat for each member.
pub struct Seat {
    pub unit: UnitId,
    pub member: Option<Text>,
    /// Its place in selection order.
    pub rank: usize,
}

/// An occasion and the seats that answer it.
#[derive(Default)]
pub struct Occasion {
    pub name: Text,
    /// Absent in a story whose plugins declare no occasions.
    pub declared: Option<bundle::Occasion>,
    pub gate: Option<Condition>,
    pub outside_run: bool,
    /// The main seats and the `also` seats that name no target. Each range is in selection order.
    pub seats_for_any: [Range<SeatId>; 2],
    pub seats_by_target: FxHashMap<Text, [Range<SeatId>; 2]>,
}

impl Occasion {
    /// The member that a raise for `target` binds as `occasion.target`.
    pub fn member<'a>(&self, target: &'a str) -> &'a str {
        match self.declared.as_ref().map(|declared| &declared.target) {
            Some(OccasionTarget::Domain { prefix, .. }) => target
                .strip_prefix(prefix.as_str())
                .and_then(|rest| rest.strip_prefix('.'))
                .unwrap_or(target),
            _ => target,
        }
    }

    pub fn select(&self) -> bundle::Select {
        self.declared
            .as_ref()
            .map(|declared| declared.select)
            .unwrap_or_default()
    }
}

/// The conditions of a beat, from any of the three places that declare one.
struct Declared<'a> {
    when: Option<&'a Cel>,
    spent_by: Option<&'a Cel>,
    also: bool,
}

impl Program {
    pub(super) fn add_occasion(&mut self, name: &Text) -> OccasionId {
        let entry = self.occasions.entry(name.clone());
        let id = entry.index();
        entry.or_insert_with(|| Occasion {
            name: name.clone(),
            ..Occasion::default()
        });
        id
    }

    pub(super) fn link_beats(&mut self, bundle: &Bundle) -> Result<(), LoadError> {
        self.link_occasions(bundle)?;
        for id in 0..self.units.len() {
            let Declared {
                when,
                spent_by,
                also,
            } = declared(bundle, &self.units[id]);
            self.units[id].when = self.optional_condition(when, None)?;
            self.units[id].spent_by =
                self.optional_condition(spent_by, Some(Watcher::Latch(id)))?;
            self.units[id].also = also;
        }
        for edge in &bundle.index.prereq_edges {
            let (Some(id), Some(raw)) = (self.unit(&edge.node), &edge.after) else {
                continue;
            };
            let formula = edge.formula.as_ref().ok_or_else(|| {
                LoadError::new(format!("the `after` of `{}` has no formula", edge.node))
            })?;
            let after = self.watched(raw, Some(Watcher::Opening(id)), |compiler| {
                compiler.prerequisite(formula)
            })?;
            self.units[id].after = Some((after, formula.clone()));
        }
        let units = bundle
            .index
            .beats
            .iter()
            .enumerate()
            .map(|(row, beat)| self.link_beat(bundle, row, beat));
        let units = units.collect::<Result<Vec<_>, _>>()?;
        self.seat_beats(&bundle.index.beats, &units)
    }

    fn link_occasions(&mut self, bundle: &Bundle) -> Result<(), LoadError> {
        let index = &bundle.index;
        for (name, declared) in &index.occasions {
            let id = self.add_occasion(name);
            self.occasions[id].outside_run = declared.outside_run;
            self.occasions[id].declared = Some(declared.clone());
        }
        for name in &index.outside_run {
            let id = self.add_occasion(name);
            self.occasions[id].outside_run = true;
        }
        for gate in &index.gates {
            let id = self.add_occasion(&gate.occasion);
            self.occasions[id].gate = Some(self.condition(&gate.raised_when, None)?);
        }
        self.terminal = self.optional_condition(index.terminal.as_ref(), None)?;
        Ok(())
    }

    fn link_beat(
        &mut self,
        bundle: &Bundle,
        row: usize,
        beat: &IndexBeat,
    ) -> Result<UnitId, LoadError> {
        let malformed =
            |problem| LoadError::new(format!("the index's beat `{}` {problem}", beat.id));
        let id = self
            .unit(&beat.id)
            .ok_or_else(|| malformed("is in no document"))?;
        let latches = self.units[id].spent_by.is_some();
        let period = match &beat.once {
            None | Some(Once::None) if latches => Period::Run,
            None | Some(Once::None) => Period::Never,
            Some(Once::Run) => Period::Run,
            Some(Once::User) => Period::User,
            Some(Once::Day) => Period::Day,
            Some(Once::Slot) => Period::Slot,
            Some(Once::Week) => Period::Week,
            Some(Once::Season(name)) => {
                let season = bundle
                    .index
                    .seasons
                    .iter()
                    .position(|season| season.name == *name);
                Period::Season(
                    season.ok_or_else(|| malformed("names a season that is not declared"))?,
                )
            }
        };
        if let Some(clock) = self
            .clock
            .as_ref()
            .filter(|_| latches && period.follows_clock())
        {
            // A condition that still holds in the next period spends the beat for that one too.
            for path in [Some(clock.day), clock.slot].into_iter().flatten() {
                self.watch(Source::Path(path), Watcher::Latch(id));
            }
        }
        let share = beat.share.clone().map(|key| {
            let entry = self.shares.entry(key);
            let share = entry.index();
            entry.or_default().push(id);
            share
        });
        let occasion = self.add_occasion(&beat.on);
        let unit = &mut self.units[id];
        (unit.period, unit.share, unit.advances) = (period, share, beat.advances);
        (unit.per_member, unit.beat) = (beat.for_kind.is_some(), Some((row, occasion)));
        Ok(id)
    }

    /// Numbers the seats so that those of one occasion and target are neighbours.
    fn seat_beats(&mut self, beats: &[IndexBeat], units: &[UnitId]) -> Result<(), LoadError> {
        let depths = self.kind_depths(beats);
        let mut order: Vec<_> = beats.iter().zip(units).collect();
        order.sort_by_key(|(beat, _)| {
            (
                Reverse(beat.priority),
                beat.target_kind
                    .as_ref()
                    .map(|kind| Reverse(depths.get(&kind.kind))),
            )
        });
        let mut placed = Vec::new();
        for (beat, &unit) in order {
            let occasion = self.add_occasion(&beat.on);
            for (target, member) in places(beat, &self.occasions[occasion]) {
                placed.push((
                    (occasion, target, self.units[unit].also),
                    Seat {
                        unit,
                        member,
                        rank: placed.len(),
                    },
                ));
            }
            if placed.len() > MAX_SEATS {
                return Err(LoadError::new(format!(
                    "the story has more than {MAX_SEATS} pairs of a beat and a member"
                )));
            }
        }
        placed.sort_by(|(a, _), (b, _)| a.cmp(b));
        for (id, ((occasion, target, also), seat)) in placed.into_iter().enumerate() {
            let occasion = &mut self.occasions[occasion];
            let ranges = match target {
                Some(target) => occasion.seats_by_target.entry(target).or_default(),
                None => &mut occasion.seats_for_any,
            };
            let range = &mut ranges[usize::from(also)];
            *range = if range.end == 0 { id } else { range.start }..id + 1;
            self.units[seat.unit].seats.push(id);
            self.seat_of.insert((seat.unit, seat.member.clone()), id);
            self.seats.push(seat);
        }
        Ok(())
    }

    /// For each kind that a beat targets, how many of the others contain it: sub-kinds go first.
    fn kind_depths<'a>(&self, beats: &'a [IndexBeat]) -> FxHashMap<&'a Text, usize> {
        let names = beats
            .iter()
            .filter_map(|beat| Some(&beat.target_kind.as_ref()?.kind));
        let kinds: FxHashMap<_, _> = names
            .filter_map(|name| Some((name, self.members.get(name)?)))
            .collect();
        let depths = kinds.iter().map(|(name, inner)| {
            (
                *name,
                kinds
                    .values()
                    .filter(|outer| inner.len() < outer.len() && inner.is_subset(outer))
                    .count(),
            )
        });
        depths.collect()
    }
}

fn declared<'a>(bundle: &'a Bundle, unit: &Unit) -> Declared<'a> {
    let artifact = &bundle.artifacts[unit.document];
    let (when, spent_by, also) = match (
        unit.head.map(|head| &artifact.commands[head].kind),
        &artifact.meta.beat,
    ) {
        (Some(CommandKind::Entry(entry)), _) => (&entry.when, &entry.spent_by, false),
        (Some(CommandKind::Beat(beat)), _) => (&beat.when, &beat.spent_by, beat.also),
        (None, Some(beat)) => (&beat.when, &beat.spent_by, beat.also),
        _ => (&None, &None, false),
    };
    Declared {
        when: when.as_ref(),
        spent_by: spent_by.as_ref(),
        also,
    }
}

/// The target and the member of each of a beat's seats.
fn places(beat: &IndexBeat, occasion: &Occasion) -> Vec<(Option<Text>, Option<Text>)> {
    if let Some(kind) = &beat.target_kind {
        let place = |member: &Text| {
            (
                Some(format_compact!("{}.{member}", kind.prefix)),
                Some(member.clone()),
            )
        };
        return kind.members.iter().map(place).collect();
    }
    if let Some(kind) = &beat.for_kind {
        return kind
            .members
            .iter()
            .map(|member| (None, Some(member.clone())))
            .collect();
    }
    // On an occasion that takes no target, an entry's target only says what it is about.
    let untargeted = occasion
        .declared
        .as_ref()
        .is_some_and(|declared| declared.target == OccasionTarget::Any(false));
    vec![(beat.target.clone().filter(|_| !untargeted), None)]
}
