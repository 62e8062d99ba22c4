//! `<quest>`, with its objectives and handlers.

use compact_str::format_compact;
use rustc_hash::FxHashSet;

use super::attrs::Attrs;
use super::beat::refuse_without_on;
use super::lore::title_line_id;
use super::stream::{Item, Label};
use super::{Env, Lowerer, misplaced};
use crate::bundle::{
    Cel, CommandKind, Complete, Handler, Literal, Objective, PrereqEdge, Quest, StateEntry, Text,
    Tier,
};
use crate::source::cel;
use crate::source::problem::{Place, Result, Unplaced, unknown};
use crate::source::syntax::Node;
use crate::source::yaml::text_of;

const LIFECYCLE_EVENTS: [&str; 3] = ["questActive", "questComplete", "questFailed"];

impl Lowerer {
    pub(super) fn quest(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        let mut quest = self.quest_head(node, env)?;
        let id = quest.id.clone();
        let env = &Env {
            prefix: &id,
            ..*env
        };
        let (mut bodies, mut ids) = (Vec::new(), FxHashSet::default());
        for child in node.children() {
            match child.tag() {
                Some("reward") => quest.rewards.push(env.reward(child)?),
                Some("objective") => {
                    let objective = self.objective(child, &id, env)?;
                    if !ids.insert(objective.id.clone()) {
                        return Err(format!(
                            "`{id}` has an objective `{}` already",
                            objective.id
                        ))
                        .near(child.at, &objective.id);
                    }
                    bodies.extend(objective.body.map(|body| (child, body)));
                    quest.objectives.push(objective);
                }
                Some("on") => bodies.push((child, self.new_label())),
                _ => {
                    return Err(misplaced(
                        child,
                        "directly in a quest",
                        &["objective", "on", "reward"],
                    ));
                }
            }
        }
        quest.fail = failure(&quest).at(node.at)?;
        self.declare_lifecycle(&quest);
        self.emit_bare(node.at, CommandKind::Quest(Box::new(quest)));
        for (child, label) in bodies {
            if child.name == "on" {
                self.emit_bare(
                    child.at,
                    CommandKind::On(Box::new(env.handler(child, label)?)),
                );
            }
            self.items.extend([Item::FreshStage, Item::Label(label)]);
            let env = &self.range(env, false);
            let is_content = |node: &&Node<'_>| child.name == "on" || node.tag() != Some("reward");
            child
                .children()
                .iter()
                .filter(is_content)
                .try_for_each(|node| self.node(node, env))?;
        }
        Ok(())
    }

    fn quest_head(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<Quest> {
        let mut attrs = Attrs::of(node, env);
        let (id, title) = (attrs.id()?, attrs.text("title")?);
        let default_tier = env
            .manifest
            .defaults
            .get("questTier")
            .map(|tier| text_of(tier).parse())
            .transpose()
            .at(node.at)?;
        if let Some(follows) = attrs.text("follows")? {
            self.edges.push(PrereqEdge {
                node: id.clone(),
                follows: Some(follows),
                ..PrereqEdge::default()
            });
        }
        let complete = attrs.read("complete", |mode| match mode.as_str() {
            Some("all") => Ok(None),
            Some("any") => Ok(Some(Complete::Any)),
            _ => Err("`complete` is `all` or `any`".into()),
        })?;
        let quest = Quest {
            title_line_id: title_line_id(&title, &id),
            id,
            title,
            start: attrs.cel("start")?,
            fail: attrs.cel("fail")?,
            rearm: attrs.cel("rearm")?,
            tier: attrs
                .parsed("tier")?
                .or(default_tier)
                .filter(|tier| *tier != Tier::User),
            activate: attrs.one_of("activate")?,
            complete: complete.flatten(),
            accept: attrs.one_of("accept")?,
            ..Quest::default()
        };
        if matches!(quest.tier, Some(Tier::Scene | Tier::App | Tier::Quest)) {
            return Err("a quest's tier is run, user or season:<name>").near(node.at, "tier");
        }
        attrs.finish().map(|()| quest)
    }

    fn objective(&mut self, node: &Node<'_>, parent: &str, env: &Env<'_>) -> Result<Objective> {
        let mut attrs = Attrs::of(node, env);
        let (id, title, quest) = (attrs.id()?, attrs.text("title")?, attrs.text("quest")?);
        let done = match (attrs.cel("done")?, &quest) {
            (Some(done), None) => done,
            (None, Some(child)) => cel::slot(state_is(child, "complete")).at(node.at)?,
            (None, None) => return Err(attrs.missing("done")),
            (Some(_), Some(_)) => {
                return Err(node
                    .at
                    .problem("an objective has `done` or `quest`, not both"));
            }
        };
        let (rewards, content): (Vec<_>, Vec<_>) = node
            .children()
            .iter()
            .partition(|child| child.tag() == Some("reward"));
        let objective = Objective {
            title_line_id: title.as_ref().map(|_| format_compact!("{parent}.{id}")),
            id,
            title,
            done,
            quest,
            visible_when: attrs.cel("visibleWhen")?,
            optional: attrs.flag("optional")?,
            body: (!content.is_empty()).then(|| self.new_label()),
            rewards: rewards
                .into_iter()
                .map(|reward| env.reward(reward))
                .collect::<Result<_>>()?,
            on: env.occasion(&mut attrs, "on")?,
            by: attrs.cel("by")?,
            target: attrs.text("target")?,
            until: attrs.cel("until")?,
        };
        if objective.on.is_none() {
            refuse_without_on(node, &["target", "until"])?;
        }
        attrs.finish().map(|()| objective)
    }

    fn declare_lifecycle(&mut self, quest: &Quest) {
        let slot = |field: &str, ty: &str| StateEntry {
            path: format_compact!("quest.{}.{field}", quest.id),
            ty: ty.into(),
            provenance: Some(format_compact!("quest:{}", quest.id)),
            ..StateEntry::default()
        };
        let states = ["active", "complete", "failed", "unset"].map(Text::from);
        self.state.insert(StateEntry {
            domain: Some(states.into()),
            ..slot("state", "enum")
        });
        self.state.insert(slot("activatedAt", "narrativeTime"));
        for Objective { id, .. } in &quest.objectives {
            self.state.insert(StateEntry {
                default: Some(Literal::Bool(false)),
                ..slot(&format!("objectives.{id}.done"), "bool")
            });
        }
    }
}

impl Env<'_> {
    fn handler(&self, node: &Node<'_>, body: Label) -> Result<Handler> {
        let mut attrs = Attrs::of(node, self);
        let event = attrs.required("event")?;
        let plugins = &self.world.plugins;
        let known = || {
            plugins
                .events
                .iter()
                .chain(plugins.occasions.keys())
                .map(Text::as_str)
                .chain(LIFECYCLE_EVENTS)
        };
        if known().all(|name| name != event) {
            return Err(unknown("event", &event, known())).near(node.at, &event);
        }
        let handler = Handler {
            event,
            when: attrs.cel("when")?,
            body,
            target: attrs.text("target")?,
        };
        attrs.finish().map(|()| handler)
    }
}

fn state_is(quest: &str, state: &str) -> Text {
    format_compact!(
        "{} == '{state}'",
        cel::path_text(&format!("quest.{quest}.state"))
    )
}

/// The quest's own `fail`, or that a required sub-quest has failed; under `complete="any"`, that every route has.
fn failure(quest: &Quest) -> Unplaced<Option<Cel>> {
    let any = quest.complete == Some(Complete::Any);
    let lost = |objective: &Objective| match &objective.quest {
        Some(child) => Some(state_is(child, "failed")),
        None => any.then(|| {
            cel::path_text(&format!(
                "quest.{}.objectives.{}.failed",
                quest.id, objective.id
            ))
        }),
    };
    let routes: Vec<_> = quest
        .objectives
        .iter()
        .filter(|objective| !objective.optional)
        .filter_map(lost)
        .collect();
    let implied = routes.join(if any { " && " } else { " || " });
    Ok(Some(cel::slot(match &quest.fail {
        own if routes.is_empty() => return Ok(own.clone()),
        Some(own) if any => format_compact!("({}) || ({implied})", own.cel),
        Some(own) => format_compact!("({}) || {implied}", own.cel),
        None => implied.into(),
    })?))
}
