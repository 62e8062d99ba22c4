//! `<branch>` and `<hub>`.

use std::sync::Arc;

use compact_str::format_compact;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::attrs::Attrs;
use super::stream::{Item, Label};
use super::{Env, Lowerer, misplaced};
use crate::bundle::{
    Choice, ChoiceOption, CommandKind, FieldType, Hub, Literal, Marks, Set, SetOp, StateEntry, Text,
};
use crate::source::cel;
use crate::source::problem::{Place, Result, expect_member};
use crate::source::syntax::Node;
use crate::source::world::typed;
use crate::source::yaml::text_of;

/// What a menu's slot holds until an option is chosen.
const UNSET: &str = "unset";

/// What an option does once it is chosen.
struct Arm<'a> {
    node: &'a Node<'a>,
    label: Label,
    /// The write of its `into=`.
    record: Option<Set>,
    /// Whether the menu is over afterwards.
    ends: bool,
}

impl Lowerer {
    pub(super) fn menu(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        let is_hub = node.name == "hub";
        let mut attrs = Attrs::of(node, env);
        let mut menu = Choice {
            branch_id: attrs.id()?,
            converge: self.new_label(),
            ..Choice::default()
        };
        let identity = format_compact!("{}.{}", env.prefix, menu.branch_id);
        if !self.menus.insert(identity.clone()) {
            return Err(format!("there is a menu `{}` already", menu.branch_id))
                .near(node.at, &menu.branch_id);
        }
        if let Some((prompt, placeholders)) =
            attrs.read("prompt", |prompt| env.placeholders(&text_of(&prompt)))?
        {
            (menu.prompt, menu.prompt_placeholders) = (Some(prompt), placeholders);
            menu.prompt_line_id = Some(format_compact!("{identity}.prompt"));
        }
        let (mut arms, mut on_return) = (Vec::new(), None);
        for child in node.children() {
            match child.tag() {
                Some("choice") => {
                    let (option, arm) = self.option(child, &identity, is_hub, env)?;
                    menu.options.push(option);
                    arms.push(arm);
                }
                Some("return") if is_hub && on_return.is_none() => {
                    Attrs::of(child, env).finish()?;
                    on_return = Some(Arm {
                        node: child,
                        label: self.new_label(),
                        record: None,
                        ends: false,
                    });
                }
                _ => return Err(misplaced(child, "directly in a menu", &["choice"])),
            }
        }
        menu.options.shrink_to_fit();
        let ids = self.declare_selection(&mut menu, node)?;
        if !is_hub {
            (menu.timeout, menu.default) = timeout(&mut attrs, &ids)?;
        }
        let marks = Marks {
            stamps: attrs.stamps()?,
            ..Marks::default()
        };
        attrs.finish()?;
        let (head, converge) = (self.new_label(), menu.converge);
        let back = on_return.as_ref().map(|arm| arm.label);
        self.items.push(Item::Label(head));
        let command = if is_hub {
            hub(menu, back)
        } else {
            CommandKind::Choice(Box::new(menu))
        };
        self.emit(node.at, env, command, marks);
        let continuations = arms
            .into_iter()
            .map(|arm| (arm, back.unwrap_or(head)))
            .chain(on_return.map(|arm| (arm, head)));
        for (arm, again) in continuations {
            let env = if is_hub { self.range(env, true) } else { *env };
            self.arm(arm, converge, again, &env)?;
        }
        self.items.push(Item::Label(converge));
        Ok(())
    }

    fn option<'a>(
        &mut self,
        node: &'a Node<'a>,
        menu: &str,
        in_hub: bool,
        env: &Env<'_>,
    ) -> Result<(ChoiceOption, Arm<'a>)> {
        let mut attrs = Attrs::of(node, env);
        let id = attrs.id()?;
        let text = attrs.read("text", |text| env.placeholders(&text_of(&text)))?;
        let (text, placeholders) = text.ok_or_else(|| attrs.missing("text"))?;
        let record = self.record(&mut attrs, env)?;
        let option = ChoiceOption {
            line_id: format_compact!("{menu}.{id}"),
            id,
            text,
            placeholders,
            once: in_hub.then(|| attrs.flag("once")).transpose()?,
            exit: in_hub.then(|| attrs.flag("exit")).transpose()?,
            when: attrs.cel("when")?.map(Box::new),
            target: self.new_label(),
            stamps: attrs.stamps()?,
            ..ChoiceOption::default()
        };
        attrs.finish()?;
        let arm = Arm {
            node,
            label: option.target,
            record,
            ends: option.exit != Some(false),
        };
        Ok((option, arm))
    }

    /// The write that `into=` and `value=` stand for.
    fn record(&self, attrs: &mut Attrs<'_>, env: &Env<'_>) -> Result<Option<Set>> {
        let Some(path) = attrs.read("into", |path| env.written_path(&text_of(&path)))? else {
            return Ok(None);
        };
        let ty = self
            .slots(env.world)
            .type_of(&path)
            .unwrap_or(FieldType::String);
        let value = match attrs.read("value", |value| typed(&value, &ty, env.world))? {
            Some(value) => value,
            None if matches!(ty, FieldType::Bool | FieldType::String) => Literal::Bool(true),
            None => return Err(attrs.missing("value")),
        };
        Ok(Some(Set {
            path,
            op: SetOp::Assign,
            value: cel::slot(cel::literal(&value)).at(attrs.at)?,
        }))
    }

    fn arm(&mut self, arm: Arm<'_>, converge: Label, again: Label, env: &Env<'_>) -> Result<()> {
        self.items.push(Item::Label(arm.label));
        if let Some(record) = arm.record {
            self.emit(
                arm.node.at,
                env,
                CommandKind::Set(Box::new(record)),
                Marks::default(),
            );
        }
        self.body(arm.node.children(), env)?;
        if arm.ends {
            self.emit_jump(arm.node.at, converge)
        } else {
            self.items.push(Item::Flow(again))
        }
        Ok(())
    }

    /// Declares the state that records what was chosen, and returns the options' ids.
    fn declare_selection(&mut self, menu: &mut Choice, node: &Node<'_>) -> Result<Vec<Text>> {
        let id = &menu.branch_id;
        let mut ids = IndexSet::<_, FxBuildHasher>::default();
        let choices = node
            .children()
            .iter()
            .filter(|child| child.name == "choice");
        for (option, choice) in menu.options.iter().zip(choices) {
            if !ids.insert(option.id.clone()) {
                return Err(format!("`{id}` has a choice `{}` already", option.id))
                    .near(choice.at, &option.id);
            }
            if option.exit.is_some() {
                let path = format_compact!("scene.visited.{id}.{}", option.id);
                self.state.insert(StateEntry {
                    path,
                    ty: "bool".into(),
                    default: Some(Literal::Bool(false)),
                    ..StateEntry::default()
                });
            }
        }
        if ids.is_empty() {
            return Err(node.at.problem("a menu needs at least one `<choice>`"));
        }
        menu.selection_key = format_compact!("scene.choices.{id}");
        // Two beats of one document may each have a menu of this id, and share its slot.
        let key = &menu.selection_key;
        let slot = self.state.slots.entry(key.clone()).or_insert_with(|| {
            Arc::new(StateEntry {
                path: key.clone(),
                ty: "enum".into(),
                default: Some(Literal::Text(UNSET.into())),
                provenance: Some(format_compact!("branch:{id}")),
                ..StateEntry::default()
            })
        });
        let domain = Arc::make_mut(slot).domain.get_or_insert_default();
        domain.pop_if(|last| last == UNSET);
        domain.extend(
            ids.iter()
                .filter(|option| self.options.insert(format_compact!("{id}.{option}")))
                .cloned(),
        );
        domain.push(UNSET.into());
        Ok(ids.into_iter().collect())
    }
}

fn timeout(attrs: &mut Attrs<'_>, options: &[Text]) -> Result<(Option<u32>, Option<Text>)> {
    let seconds = attrs.parsed::<std::num::NonZeroU32>("timeout")?;
    let default = attrs.read("default", |id| {
        expect_member("choice", &text_of(&id), options).map(|()| text_of(&id))
    })?;
    match (seconds, &default) {
        (Some(_), None) => Err(attrs.missing("default")),
        (None, Some(_)) => Err(attrs.missing("timeout")),
        _ => Ok((seconds.map(u32::from), default)),
    }
}

fn hub(menu: Choice, on_return: Option<Label>) -> CommandKind {
    CommandKind::Hub(Box::new(Hub {
        id: menu.branch_id,
        selection_key: menu.selection_key,
        options: menu.options,
        converge: menu.converge,
        prompt: menu.prompt,
        prompt_line_id: menu.prompt_line_id,
        prompt_texts: menu.prompt_texts,
        prompt_placeholders: menu.prompt_placeholders,
        on_return,
    }))
}
