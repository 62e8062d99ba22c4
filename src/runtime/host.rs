//! Checks what a host sends against what the story declares, and resolves its names.

use compact_str::{ToCompactString, format_compact};

use super::machine::Call;
use super::program::{OccasionId, PathId, Program, QuestId, RelationId, UnitId, canonical};
use super::{AdvanceBy, ClockAt, Pick, Raising, Scalar, StateWrite, Value, Writes};
use crate::bundle::{Fact, FieldType, Map, OccasionTarget, Select, Text};
use crate::intake::did_you_mean;

/// The largest whole number that JSON carries exactly.
const MAX_EXACT_INT: i64 = 1 << 53;

/// What is wrong with something a host sent.
pub type Checked<T> = Result<T, String>;

/// A host's writes, resolved.
#[derive(Default)]
pub struct Changes {
    pub state: Vec<(PathId, Change)>,
    pub facts: Vec<(RelationId, Fact)>,
    pub retract: Vec<(RelationId, Fact)>,
    pub accept: Vec<QuestId>,
}

pub enum Change {
    Set(Value),
    Add(Value),
}

/// Who is writing, and so what may be written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writer {
    /// The engine, at a moment when the clock is not its to set.
    BesideClock,
    Engine,
    Seed,
    Trace,
}

pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a Text>) -> String {
    format!(
        "`{name}` is not {what} of this story{}",
        did_you_mean(name, known.into_iter().map(Text::as_str))
    )
}

impl Program {
    pub fn changes(&self, writes: &Writes, writer: Writer) -> Checked<Changes> {
        let accept = |name: &Text| {
            let quest = self.quest_named(name)?;
            self.quests[quest]
                .is_accept_driven()
                .then_some(quest)
                .ok_or(format!(
                    "the quest `{name}` starts by itself and cannot be accepted"
                ))
        };
        Ok(Changes {
            state: writes
                .state
                .iter()
                .map(|write| self.change(write, writer))
                .collect::<Checked<_>>()?,
            facts: writes
                .facts
                .iter()
                .map(|fact| self.written_fact(fact, writer, false))
                .collect::<Checked<_>>()?,
            retract: writes
                .retract
                .iter()
                .map(|pattern| self.written_fact(pattern, writer, true))
                .collect::<Checked<_>>()?,
            accept: writes.accept.iter().map(accept).collect::<Checked<_>>()?,
        })
    }

    pub fn change(&self, write: &StateWrite, writer: Writer) -> Checked<(PathId, Change)> {
        let name = canonical(&write.path);
        let path = self
            .path(&name)
            .ok_or_else(|| unknown("a state path", &name, self.paths.keys()))?;
        let is_clock = self
            .clock
            .as_ref()
            .is_some_and(|clock| clock.day == path || clock.slot == Some(path));
        let refusal = match name.split('.').next() {
            Some("clock") => Some("follows from the clock's day and slot"),
            Some("scene" | "occasion") if writer < Writer::Trace => {
                Some("lasts only while a scene plays")
            }
            Some("quest") if writer < Writer::Seed => {
                Some("is written by its quest, not by the engine")
            }
            _ if is_clock && writer == Writer::BesideClock => {
                Some("is the clock's, and cannot be written with this input")
            }
            _ => None,
        };
        if let Some(refusal) = refusal {
            return Err(format!("`{name}` {refusal}"));
        }
        let typed = |scalar: &Scalar| match self.path_type(path) {
            Some(ty) => self
                .literal(scalar, &ty)
                .map_err(|problem| format!("`{name}` {problem}")),
            None => Value::from_scalar(scalar)
                .filter(|_| writer == Writer::Trace)
                .ok_or(format!("`{name}` cannot be written")),
        };
        match (&write.value, &write.add) {
            (Some(value), None) => Ok((path, Change::Set(typed(value)?))),
            (None, Some(amount)) => match typed(amount)? {
                amount @ (Value::Int(_) | Value::Double(_)) => Ok((path, Change::Add(amount))),
                _ => Err(format!(
                    "`{name}` is not a number, so nothing can be added to it"
                )),
            },
            _ => Err(format!(
                "the write to `{name}` needs either `value` or `add`"
            )),
        }
    }

    /// The type of a declared or reserved path, when it is a scalar.
    pub fn path_type(&self, id: PathId) -> Option<FieldType> {
        let path = &self.paths[id];
        let Some(entry) = &path.declared else {
            return path.fallback.as_ref().map(|value| {
                if value.as_str().is_some() {
                    FieldType::String
                } else {
                    FieldType::Bool
                }
            });
        };
        let members = entry
            .domain
            .as_ref()
            .or_else(|| Some(&self.bundle.index.state_domains.get(&entry.path)?.members));
        match (entry.ty.as_str(), members) {
            (_, Some(members)) if !members.is_empty() && !path.name.starts_with("occasion.") => {
                Some(FieldType::Enum(members.clone()))
            }
            ("bool", _) => Some(FieldType::Bool),
            ("int" | "narrativeTime", _) => Some(FieldType::Int),
            ("double", _) => Some(FieldType::Double),
            ("string" | "enum", _) => Some(FieldType::String),
            _ => None,
        }
    }

    /// A value of a type, read as a play script's literal is: by its spelling, when it is not already one.
    fn literal(&self, scalar: &Scalar, ty: &FieldType) -> Checked<Value> {
        self.typed(scalar, ty).or_else(|problem| {
            let spelt = Value::from_scalar(scalar)
                .ok_or_else(|| problem.clone())?
                .to_compact_string();
            let reread = match ty {
                FieldType::Bool => spelt.parse().ok().map(Scalar::Bool),
                FieldType::Int => spelt.parse().ok().map(Scalar::Int),
                FieldType::Double => spelt.parse().ok().map(Scalar::Double),
                _ => Some(Scalar::Text(spelt)),
            };
            reread
                .and_then(|scalar| self.typed(&scalar, ty).ok())
                .ok_or(problem)
        })
    }

    /// A value that must already be of its type.
    pub fn typed(&self, scalar: &Scalar, ty: &FieldType) -> Checked<Value> {
        let text = scalar.as_str();
        let (value, wanted) = match ty {
            FieldType::Bool => (
                matches!(scalar, Scalar::Bool(_))
                    .then(|| Value::from_scalar(scalar))
                    .flatten(),
                "true or false".into(),
            ),
            FieldType::Int | FieldType::NarrativeTime => match scalar {
                Scalar::Int(number @ -9_007_199_254_740_992..=MAX_EXACT_INT) => {
                    return Ok(Value::Int(*number));
                }
                _ => (None, "a whole number within ±2^53".into()),
            },
            FieldType::Double => (
                scalar
                    .as_f64()
                    .filter(|number| number.is_finite())
                    .map(Value::Double),
                "a number".into(),
            ),
            FieldType::Enum(members) => {
                match members.iter().find(|member| Some(member.as_str()) == text) {
                    Some(member) => return Ok(Value::Str(member.clone())),
                    None => (None, format!("one of {}", members.join(", "))),
                }
            }
            FieldType::Domain(kind) | FieldType::Entity(kind) => (
                text.filter(|text| self.admits(kind, text))
                    .map(|text| Value::Str(text.into())),
                format!("a member of `{kind}`"),
            ),
            _ => (text.map(|text| Value::Str(text.into())), "text".to_owned()),
        };
        value.ok_or_else(|| format!("takes {wanted}, not `{scalar}`"))
    }

    /// Whether a name is a member of a kind or enum. An open kind admits any.
    fn admits(&self, kind: &str, name: &str) -> bool {
        self.members
            .get(kind)
            .is_none_or(|members| members.contains(name))
    }

    /// Reads `met(mira, _)`.
    pub fn pattern(&self, text: &str) -> Checked<(RelationId, Fact)> {
        let parts = text
            .trim()
            .strip_suffix(')')
            .and_then(|call| call.split_once('('));
        let (relation, args) =
            parts.ok_or_else(|| format!("`{text}` is not a fact like `met(mira, harbor)`"))?;
        let args = args
            .split(',')
            .map(|arg| arg.trim().trim_matches(['"', '\'']))
            .filter(|_| !args.trim().is_empty());
        let fact = Fact {
            relation: relation.trim().into(),
            args: args.map(Text::from).collect(),
        };
        let relation = self.relation_of(&fact)?;
        self.check_members(relation, &fact.args)
            .map(|()| (relation, fact))
    }

    pub fn check_members(&self, relation: RelationId, args: &[Text]) -> Checked<()> {
        let mut args = args.iter().zip(&self.relations[relation].args);
        match args.find(|(arg, kind)| arg.is_empty() || (*arg != "_" && !self.admits(kind, arg))) {
            Some((arg, kind)) => Err(unknown(
                &format!("a `{kind}`"),
                arg,
                self.members.get(kind).into_iter().flatten(),
            )),
            None => Ok(()),
        }
    }

    pub fn written_fact(
        &self,
        text: &str,
        writer: Writer,
        wildcards: bool,
    ) -> Checked<(RelationId, Fact)> {
        let (relation, fact) = self.pattern(text)?;
        if self.relations[relation].is_kind
            || (self.relations[relation].derived && writer != Writer::Trace)
        {
            return Err(format!(
                "`{}` is derived, so its facts cannot be written",
                fact.relation
            ));
        }
        if !wildcards && fact.args.iter().any(|arg| arg == "_") {
            return Err(format!("`{text}` is not a ground fact"));
        }
        Ok((relation, fact))
    }

    pub fn quest_named(&self, name: &str) -> Checked<QuestId> {
        self.quests
            .get_index_of(name)
            .ok_or_else(|| unknown("a quest", name, self.quests.keys()))
    }

    pub fn unit_named(&self, name: &str) -> Checked<UnitId> {
        self.unit(name)
            .ok_or_else(|| unknown("a scene, beat or entry", name, self.units.keys()))
    }

    pub fn occasion_named(&self, name: &str) -> Checked<OccasionId> {
        self.occasions
            .get_index_of(name)
            .ok_or_else(|| unknown("an occasion", name, self.occasions.keys()))
    }

    pub fn check_event(&self, name: &Text) -> Checked<()> {
        let declared = &self.bundle.index.world_events;
        let known = declared.contains(name)
            || (declared.is_empty() && !self.listening(name, None).is_empty());
        match name.as_str() {
            "questActive" | "questComplete" | "questFailed" => {
                Err(format!("`{name}` is fired by a quest, not by the engine"))
            }
            _ if known => Ok(()),
            _ => Err(unknown("a world event", name, declared)),
        }
    }

    /// Resolves a raise. That of a trace needs no target and no payload.
    pub fn call(&self, raise: &Raising, tracing: bool) -> Checked<Call> {
        let occasion = self.occasion_named(&raise.occasion)?;
        if raise.target.is_some() || !tracing {
            self.check_target(occasion, raise.target.as_deref())?;
        }
        self.check_pick(Some(occasion), raise.pick.as_ref())?;
        let no_fields = Map::new();
        let fields = self.occasions[occasion]
            .declared
            .as_ref()
            .map_or(&no_fields, |declared| &declared.payload);
        if let Some(missing) = fields
            .keys()
            .find(|field| !tracing && !raise.payload.contains_key(*field))
        {
            return Err(format!(
                "the raise of `{}` lacks its payload field `{missing}`",
                raise.occasion
            ));
        }
        let payload = raise.payload.iter().map(|(field, scalar)| {
            let slot = fields
                .get(field)
                .zip(self.path(&format_compact!("occasion.payload.{field}")));
            let (ty, path) =
                slot.ok_or_else(|| format!("`{}` has no payload field `{field}`", raise.occasion))?;
            Ok((
                path,
                self.literal(scalar, ty)
                    .map_err(|problem| format!("the payload field `{field}` {problem}"))?,
            ))
        });
        Ok(Call {
            occasion,
            target: raise.target.clone(),
            payload: payload.collect::<Checked<_>>()?,
            pick: raise.pick.clone(),
            by_clock: false,
        })
    }

    fn check_target(&self, occasion: OccasionId, target: Option<&str>) -> Checked<()> {
        let (name, occasion) = (&self.occasions[occasion].name, &self.occasions[occasion]);
        match (
            occasion.declared.as_ref().map(|declared| &declared.target),
            target,
        ) {
            (None, _)
            | (Some(OccasionTarget::Any(false)), None)
            | (Some(OccasionTarget::Any(true)), Some(_)) => Ok(()),
            (Some(OccasionTarget::Any(false)), Some(_)) => {
                Err(format!("`{name}` is not raised for a target"))
            }
            (Some(_), None) => Err(format!(
                "`{name}` is raised for a target, and none is given"
            )),
            (
                Some(OccasionTarget::Domain {
                    prefix,
                    entity,
                    members,
                }),
                Some(target),
            ) => {
                let member = occasion.member(target);
                let listed = members
                    .as_ref()
                    .is_none_or(|members| members.iter().any(|listed| listed == member));
                if member != target && listed && self.admits(entity, member) {
                    return Ok(());
                }
                let near = did_you_mean(
                    member,
                    self.members
                        .get(entity)
                        .into_iter()
                        .flatten()
                        .map(Text::as_str),
                );
                Err(format!(
                    "`{target}` is outside the domain `{prefix}.<{entity}>` of `{name}`{near}"
                ))
            }
        }
    }

    fn check_pick(&self, occasion: Option<OccasionId>, pick: Option<&Pick>) -> Checked<()> {
        let Some(pick) = pick else { return Ok(()) };
        let occasion =
            occasion.filter(|&occasion| self.occasions[occasion].select() == Select::All);
        let occasion = occasion.ok_or("a pick answers only a `select: all` occasion")?;
        match pick {
            Pick::Beat(id)
                if self.units[self.unit_named(id)?]
                    .beat
                    .is_none_or(|(_, own)| own != occasion) =>
            {
                Err(format!(
                    "`{id}` does not answer `{}`",
                    self.occasions[occasion].name
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn check_advance(&self, by: &AdvanceBy, pick: Option<&Pick>) -> Checked<()> {
        let clock = self.clock.as_ref().ok_or("the story has no clock")?;
        clock.destination(ClockAt { day: 1, slot: 0 }, by)?;
        self.check_pick(clock.slot_raise, pick)
    }
}
