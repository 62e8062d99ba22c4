//! The declarations of a lore document: `<entry>` and `<beat>`.

use compact_str::format_compact;

use super::attrs::Attrs;
use super::beat::members_of;
use super::stream::Item;
use super::{Env, Lowerer, template};
use crate::bundle::{Beat, CommandKind, Entry, Literal, Marks, Once, SceneBeat, StateEntry, Text};
use crate::source::problem::{Place, Result};
use crate::source::syntax::{Body, Node};

impl Lowerer {
    /// `in_series` is the document's own series and the entry's place in it.
    pub(super) fn entry(
        &mut self,
        node: &Node<'_>,
        in_series: Option<(&Text, u32)>,
        env: &Env<'_>,
    ) -> Result<()> {
        let mut attrs = Attrs::of(node, env);
        let id = attrs.required("id")?;
        let header = env.beat_header(&mut attrs)?;
        let members = members_of(&header);
        let SceneBeat {
            on,
            target,
            when,
            priority,
            once,
            also,
            share,
            target_kind,
            for_kind,
            spent_by,
            advances,
        } = header;
        if also {
            return Err("an entry cannot be `also`; make it a `<beat>`").near(node.at, "also");
        }
        let title = attrs.text("title")?;
        let (series, order) = match in_series {
            Some((series, order)) => (Some(series.clone()), Some(order)),
            None => (attrs.text("series")?, attrs.parsed("order")?),
        };
        let body = self.new_label();
        let entry = Entry {
            id: id.clone(),
            category: attrs.text("category")?,
            title_line_id: title_line_id(&title, &id),
            on: (!on.is_empty()).then_some(on),
            priority: node.attr("priority").map(|_| priority),
            once: node
                .attr("once")
                .and(Some(once))
                .filter(|once| *once != Once::None),
            target,
            title,
            series,
            order,
            when,
            body,
            share,
            target_kind,
            for_kind,
            spent_by,
            advances,
        };
        attrs.finish()?;
        self.state.insert(StateEntry {
            path: format_compact!("entry.{id}.read"),
            ty: "bool".into(),
            default: Some(Literal::Bool(false)),
            provenance: Some(format_compact!("entry:{id}")),
            ..StateEntry::default()
        });
        self.emit(
            node.at,
            env,
            CommandKind::Entry(Box::new(entry)),
            Marks::default(),
        );
        self.items.push(Item::Label(body));
        let env = self.range(
            &Env {
                prefix: &id,
                members: members.as_ref(),
                ..*env
            },
            false,
        );
        self.body(node.children(), &env)
    }

    pub(super) fn beat(&mut self, node: &Node<'_>, document: &str, env: &Env<'_>) -> Result<()> {
        let mut own = Attrs::of(node, env);
        let id = format_compact!("{document}.{}", own.required("id")?);
        let instance = node
            .attr("use")
            .map(|_| env.instance(&mut own, "use", 1))
            .transpose()?;
        let mut header = own.unread();
        if let Some(instance) = &instance {
            header.extend(template::inherited(instance, node)?);
        }
        let mut attrs = Attrs::new("beat", node.at, &header, env);
        let header = env.beat_header(&mut attrs)?;
        let members = members_of(&header);
        let SceneBeat {
            on,
            target,
            when,
            priority,
            once,
            also,
            share,
            target_kind,
            for_kind,
            spent_by,
            advances,
        } = header;
        if on.is_empty() {
            return Err(attrs.missing("on"));
        }
        let (title, after, body) = (
            attrs.text("title")?,
            self.after(&mut attrs, &id)?,
            self.new_label(),
        );
        attrs.finish()?;
        let title_line_id = title_line_id(&title, &id);
        let beat = Beat {
            id: id.clone(),
            on,
            target,
            title,
            title_line_id,
            when,
            priority,
            once,
            also,
            share,
            after,
            target_kind,
            for_kind,
            spent_by,
            advances,
            body,
        };
        self.emit(
            node.at,
            env,
            CommandKind::Beat(Box::new(beat)),
            Marks::default(),
        );
        self.items.push(Item::Label(body));
        let env = &self.range(
            &Env {
                prefix: &id,
                members: members.as_ref(),
                ..*env
            },
            false,
        );
        let Some(instance) = instance else {
            return self.body(node.children(), env);
        };
        let mut around = instance.component.body.splitn(2, |node| {
            node.name == "body" && matches!(node.body, Body::Directive)
        });
        self.expand(&instance, around.next().unwrap_or_default(), env)?;
        self.body(node.children(), env)?;
        self.expand(&instance, around.next().unwrap_or_default(), env)
    }
}

/// The id that a declaration's title is translated under.
pub fn title_line_id(title: &Option<Text>, id: &str) -> Option<Text> {
    title.as_ref().map(|_| format_compact!("{id}.title"))
}
