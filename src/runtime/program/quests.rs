//! Quests with their objectives, handlers and rewards; and seasons, which reset them.

use std::ops::Range;

use compact_str::format_compact;
use itertools::Itertools;

use super::{
    Condition, LoadError, OccasionId, PathId, Program, QuestId, Source, Watcher, json_size, targets,
};
use crate::bundle::{self, Artifact, Bundle, CommandKind, DocumentKind, Position, Text, Tier};
use crate::runtime::Site;

/// A quest. Ids follow the order of documents, then of declarations.
#[derive(Default)]
pub struct Quest {
    pub id: Text,
    pub site: Site,
    pub state: PathId,
    pub failed_by: PathId,
    /// Every `quest.<id>.*` path.
    pub paths: Vec<PathId>,
    pub tier: Option<Tier>,
    pub start: Option<Condition>,
    pub fail: Option<Condition>,
    pub rearm: Option<Condition>,
    /// One required objective is enough.
    pub completes_on_any: bool,
    /// As a sub-quest, it waits to be accepted.
    pub waits_for_accept: bool,
    pub parent: Option<QuestId>,
    pub objectives: Vec<Objective>,
    pub handlers: Vec<Handler>,
    pub rewards: Vec<Reward>,
}

impl Quest {
    /// Whether only an accept starts it.
    pub fn is_accept_driven(&self) -> bool {
        self.start.is_none() && (self.parent.is_none() || self.waits_for_accept)
    }
}

/// An objective of a quest.
pub struct Objective {
    pub id: Text,
    pub done_flag: PathId,
    pub failed_flag: PathId,
    pub required: bool,
    pub done: Condition,
    pub by: Option<Condition>,
    pub until: Option<Condition>,
    pub visible_when: Option<Condition>,
    /// The occasion at which alone it is judged.
    pub on: Option<OccasionId>,
    pub target: Option<Text>,
    pub child: Option<QuestId>,
    pub body: Option<Body>,
    pub rewards: Vec<Reward>,
}

impl Objective {
    pub fn is_judged_at(&self, occasion: OccasionId, target: Option<&str>) -> bool {
        self.on == Some(occasion) && self.target.as_deref().is_none_or(|own| Some(own) == target)
    }
}

/// What a quest does at an event.
pub struct Handler {
    pub event: Text,
    pub target: Option<Text>,
    pub when: Option<Condition>,
    pub body: Body,
}

/// The commands of an objective or a handler.
#[derive(Clone, Debug)]
pub struct Body {
    pub document: usize,
    pub commands: Range<usize>,
}

/// What a quest or an objective grants.
pub struct Reward {
    pub declared: bundle::Reward,
    pub when: Option<Condition>,
    /// About how many bytes its grant copies.
    pub size: usize,
}

/// A window that opens whenever `live` turns true.
pub struct Season {
    pub name: Text,
    pub live: Condition,
}

/// A quest document, for finding its bodies.
struct Bodies<'a> {
    document: usize,
    path: &'a str,
    artifact: &'a Artifact,
    bounds: Vec<usize>,
}

impl Bodies<'_> {
    /// An objective's body starts at a bound of its own; a handler's that does is empty.
    fn body(&self, head: usize, start: Position, own_bound: bool) -> Result<Body, LoadError> {
        let start = targets::ahead(self.artifact, head, start).map_err(|problem| {
            LoadError::at(self.path, self.artifact.commands[head].position, &problem)
        })?;
        let end = targets::next_bound(&self.bounds, start + usize::from(own_bound))
            .min(self.artifact.commands.len());
        Ok(Body {
            document: self.document,
            commands: start..end,
        })
    }
}

impl Program {
    pub(super) fn link_quests(&mut self, bundle: &Bundle) -> Result<(), LoadError> {
        let mut children = Vec::new();
        for (document, (row, artifact)) in bundle.documents().enumerate() {
            if artifact.kind == DocumentKind::Quest {
                let first = self.quests.len();
                let bodies = Bodies {
                    document,
                    path: &row.path,
                    artifact,
                    bounds: targets::body_bounds(artifact),
                };
                self.link_quest_document(&bodies, &mut children)?;
                self.documents[document].quests = first..self.quests.len();
            }
        }
        for (parent, objective, child) in children {
            let Some(child) = self.quests.get_index_of(child) else {
                continue;
            };
            self.quests[parent].objectives[objective].child = Some(child);
            self.quests[child].parent = Some(parent);
            self.watch(
                Source::Path(self.quests[parent].state),
                Watcher::Quest(child),
            );
        }
        for season in &bundle.index.seasons {
            let live = self.condition(&season.live, None)?;
            self.seasons.push(Season {
                name: season.name.clone(),
                live,
            });
        }
        Ok(())
    }

    fn link_quest_document<'a>(
        &mut self,
        bodies: &Bodies<'a>,
        children: &mut Vec<(QuestId, usize, &'a Text)>,
    ) -> Result<(), LoadError> {
        let mut current = None;
        for (head, command) in bodies.artifact.commands.iter().enumerate() {
            match (&command.kind, current) {
                (CommandKind::Quest(declared), _) => {
                    let id = self.quests.len();
                    let quest = self.quest(bodies, head, declared)?;
                    if self.quests.insert(declared.id.clone(), quest).is_some() {
                        return Err(LoadError::at(
                            bodies.path,
                            command.position,
                            "its quest's id is declared twice",
                        ));
                    }
                    let objectives = declared.objectives.iter().enumerate();
                    children.extend(objectives.filter_map(|(index, objective)| {
                        Some((id, index, objective.quest.as_ref()?))
                    }));
                    current = Some(id);
                }
                (CommandKind::On(declared), Some(quest)) => {
                    let when = self.optional_condition(declared.when.as_ref(), None)?;
                    let body = bodies.body(head, declared.body, false)?;
                    self.listen(quest, &declared.event, &declared.target);
                    self.quests[quest].handlers.push(Handler {
                        event: declared.event.clone(),
                        target: declared.target.clone(),
                        when,
                        body,
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn quest(
        &mut self,
        bodies: &Bodies,
        head: usize,
        declared: &bundle::Quest,
    ) -> Result<Quest, LoadError> {
        let id = self.quests.len();
        let family = format_compact!("quest.{}", declared.id);
        let paths: Vec<_> = self.paths_under(&family).collect();
        paths
            .iter()
            .for_each(|&path| self.watch(Source::Path(path), Watcher::Quest(id)));
        let objectives = declared
            .objectives
            .iter()
            .map(|objective| self.objective(bodies, head, &family, objective));
        Ok(Quest {
            objectives: objectives.collect::<Result<_, _>>()?,
            id: declared.id.clone(),
            site: Site {
                document: bodies.document,
                command: head,
            },
            state: self.add_path(&format_compact!("{family}.state")),
            failed_by: self.add_path(&format_compact!("{family}.failedBy")),
            paths,
            tier: declared.tier.clone(),
            start: self.optional_condition(declared.start.as_ref(), Some(Watcher::Quest(id)))?,
            fail: self.optional_condition(declared.fail.as_ref(), Some(Watcher::Quest(id)))?,
            rearm: self.optional_condition(declared.rearm.as_ref(), Some(Watcher::Rearm(id)))?,
            completes_on_any: declared.complete.is_some(),
            waits_for_accept: declared.activate.is_some(),
            rewards: self.rewards(&declared.rewards)?,
            ..Quest::default()
        })
    }

    fn objective(
        &mut self,
        bodies: &Bodies,
        head: usize,
        family: &str,
        declared: &bundle::Objective,
    ) -> Result<Objective, LoadError> {
        let quest = self.quests.len();
        let watcher = Some(Watcher::Quest(quest));
        if let Some(occasion) = &declared.on {
            self.listen(quest, occasion, &declared.target);
        }
        let [done_flag, failed_flag] = ["done", "failed"].map(|flag| {
            self.add_path(&format_compact!(
                "{family}.objectives.{}.{flag}",
                declared.id
            ))
        });
        Ok(Objective {
            id: declared.id.clone(),
            done_flag,
            failed_flag,
            required: !declared.optional,
            done: self.condition(&declared.done, watcher.filter(|_| declared.on.is_none()))?,
            by: self.optional_condition(declared.by.as_ref(), watcher)?,
            until: self.optional_condition(declared.until.as_ref(), None)?,
            visible_when: self.optional_condition(declared.visible_when.as_ref(), None)?,
            on: declared.on.as_ref().map(|name| self.add_occasion(name)),
            target: declared.target.clone(),
            child: None,
            body: declared
                .body
                .map(|start| bodies.body(head, start, true))
                .transpose()?,
            rewards: self.rewards(&declared.rewards)?,
        })
    }

    fn rewards(&mut self, declared: &[bundle::Reward]) -> Result<Vec<Reward>, LoadError> {
        let link = |reward: &bundle::Reward| {
            Ok(Reward {
                when: self.optional_condition(reward.when.as_ref(), None)?,
                declared: reward.clone(),
                size: json_size(reward),
            })
        };
        declared.iter().map(link).collect()
    }

    fn listen(&mut self, quest: QuestId, name: &Text, target: &Option<Text>) {
        let listeners = self
            .listeners
            .entry((name.clone(), target.clone()))
            .or_default();
        if listeners.last() != Some(&quest) {
            listeners.push(quest);
        }
    }

    /// The quests with a handler or an objective for this raise or event, in order.
    pub fn listening(&self, name: &str, target: Option<&str>) -> Vec<QuestId> {
        let of = |target: Option<&str>| {
            self.listeners
                .get(&(name.into(), target.map(Into::into)))
                .into_iter()
                .flatten()
        };
        of(None).merge(of(target)).dedup().copied().collect()
    }
}
