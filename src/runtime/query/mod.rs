//! Questions about a state, none of which changes it. Here: its values, facts, quests and clock.

mod selection;
mod verdict;

use std::sync::Arc;

use super::host::{bad_input, unknown};
use super::program::{Compiler, TARGET, canonical, reserved_default};
use super::snapshot::{statuses, values};

use super::world::spell;
use super::{
    ClockAt, ClockView, Evaluation, Event, Input, ObjectiveView, QuestStatus, QuestView, Record,
    RecordKind, RejectCode, Rejected, Runtime, Scalar, State, Trace, Value, WorldView,
};
use crate::bundle::{CommandKind, DefParam, Expr, Text};

impl Runtime {
    /// Whether the story's `terminal` condition holds.
    pub fn terminal(&self, state: &State) -> bool {
        state.committed().is_over(&self.program)
    }

    /// The value of an expression, as a guard would find it.
    pub fn evaluate(&self, state: &State, expr: &Expr) -> Result<Evaluation, Rejected> {
        self.evaluate_with(state, expr, &[], &[])
    }

    /// The value of one of the project's defs.
    pub fn def(&self, state: &State, name: &str, args: &[Scalar]) -> Result<Evaluation, Rejected> {
        let defs = &self.bundle().index.defs;
        let def = defs
            .get(name)
            .ok_or_else(|| bad_input(unknown("a def", name, defs.keys())))?;
        if def.params.len() != args.len() {
            return Err(bad_input(format!(
                "`{name}` takes {} argument(s), not {}",
                def.params.len(),
                args.len()
            )));
        }
        let typed = def.params.iter().zip(args).map(|(param, arg)| {
            self.program
                .typed(arg, &param.ty)
                .map_err(|problem| bad_input(format!("`{}` {problem}", param.name)))
        });
        self.evaluate_with(
            state,
            &def.expr,
            &def.params,
            &typed.collect::<Result<Vec<_>, _>>()?,
        )
    }

    fn evaluate_with(
        &self,
        state: &State,
        expr: &Expr,
        params: &[DefParam],
        args: &[Value],
    ) -> Result<Evaluation, Rejected> {
        let node = Compiler::new(&self.program, params)
            .compile(expr)
            .map_err(bad_input)?;
        let mut scope = state.committed().scope(&self.program, None);
        scope.args = args;
        match scope.eval(&node) {
            Value::Error(why) => Err(RejectCode::Eval.because(why)),
            Value::Unknown => Ok(Evaluation {
                value: Value::Unknown,
                unresolved: scope.unresolved(&node),
            }),
            value => Ok(Evaluation {
                value,
                unresolved: Vec::new(),
            }),
        }
    }

    /// The whole world, by name.
    pub fn view(&self, state: &State, with_facts: bool) -> WorldView {
        let (program, world) = (&self.program, state.committed());
        let mut all = values(program, world);
        let defaults = world
            .scene
            .document
            .into_iter()
            .flat_map(|document| &program.documents[document].scene_defaults);
        let scene = defaults
            .map(|(path, value)| (path, value))
            .chain(&world.scene.written);
        all.extend(scene.map(|(path, value)| (program.paths[*path].name.clone(), value.clone())));
        let facts = with_facts.then(|| {
            itertools::sorted(world.all_facts(program, true).map(|fact| spell(&fact))).collect()
        });
        WorldView {
            state: all,
            facts,
            quests: statuses(program, world),
            clock: self.clock_view(state),
        }
    }

    /// Where the clock stands.
    pub fn clock(&self, state: &State) -> Option<ClockAt> {
        state.committed().now(&self.program)
    }

    /// Where the clock stands, by name.
    pub fn clock_view(&self, state: &State) -> Option<ClockView> {
        let (clock, at) = self.program.clock.as_ref().zip(self.clock(state))?;
        let ended = clock
            .last
            .map(|_| state.committed().is_true(&self.program, clock.ended));
        Some(ClockView {
            day: at.day,
            slot: clock.slots.get(at.slot).cloned(),
            weekday: clock.weekday(at),
            weekday_label: clock.weekday_label(at).cloned(),
            last: (clock.last == Some(at) && ended == Some(false)).then(|| clock.describe(at)),
            ended,
        })
    }

    /// The value of any path, reserved ones (`quest.*`, `entry.*`, `clock.*`, `prev.*`) too.
    pub fn value(&self, state: &State, path: &str) -> Option<Value> {
        let name = canonical(path);
        match self.program.path(&name) {
            Some(path) => state.committed().get(&self.program, path).cloned(),
            None => reserved_default(&name),
        }
    }

    /// Whether a fact or pattern such as `met(mira, _)` holds; none when that is undecided.
    pub fn holds(&self, state: &State, pattern: &str) -> Result<Option<bool>, Rejected> {
        let (_, fact) = self.program.pattern(pattern).map_err(bad_input)?;
        let args = Expr::List(fact.args.into_iter().map(Expr::String).collect());
        let query = Expr::Call(
            "holds".into(),
            Box::new([Expr::String(fact.relation), args]),
        );
        Ok(match self.evaluate(state, &query)?.value {
            Value::Bool(holds) => Some(holds),
            _ => None,
        })
    }

    /// The status of a quest, if the story has it.
    pub fn quest_status(&self, state: &State, quest: &str) -> Option<QuestStatus> {
        Some(
            state
                .committed()
                .status(&self.program, self.program.quests.get_index_of(quest)?),
        )
    }

    /// Every quest with its objectives, in the order they are declared.
    pub fn quests<'a>(&'a self, state: &'a State) -> impl Iterator<Item = QuestView<'a>> {
        let (program, world) = (&self.program, state.committed());
        program
            .quests
            .values()
            .enumerate()
            .filter_map(move |(id, quest)| {
                let CommandKind::Quest(declared) = &program.command(quest.site)?.kind else {
                    return None;
                };
                let objectives = quest.objectives.iter().map(|objective| ObjectiveView {
                    done: world.is_true(program, objective.done_flag),
                    failed: world.is_true(program, objective.failed_flag),
                    visible: objective
                        .visible_when
                        .as_ref()
                        .is_none_or(|when| world.scope(program, None).holds(&when.node)),
                });
                Some(QuestView {
                    quest: declared,
                    status: world.status(program, id),
                    objectives: objectives.collect(),
                })
            })
    }

    /// The lines that reading an entry would say now; for one about a kind, for each member it was read for.
    pub fn read_entry(&self, state: &State, id: &str) -> Vec<Record> {
        let program = &self.program;
        let (Some(unit), Some(target)) = (program.unit(id), program.path(TARGET)) else {
            return Vec::new();
        };
        let mut world = state.committed().clone();
        // A lenient trace of the entry's own document moves no quest and halts at no marker.
        world.trace = Some(Arc::new(Trace {
            document: program.units[unit].document,
            accepts: Vec::new(),
            lenient: true,
        }));
        world.stale = Default::default();
        let read_for = world.history.spends.range((unit, None)..(unit + 1, None));
        let mut members: Vec<_> = read_for
            .filter_map(|((_, member), _)| member.clone())
            .map(Some)
            .collect();
        if members.is_empty() {
            members.push(None);
        }
        let read = |member: Option<Text>| {
            let mut state = State::new(world.clone());
            state.world.put(program, target, member.map(Value::Str));
            self.step(&mut state, &Input::PresentScene { scene: id.into() })
                .unwrap_or_default()
                .events
        };
        let lines = members
            .into_iter()
            .flat_map(read)
            .filter_map(|event| match event {
                Event::Record(record) if matches!(record.kind, RecordKind::Line(_)) => Some(record),
                _ => None,
            });
        lines.collect()
    }
}
