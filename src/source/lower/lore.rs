//! The declarations of a lore document: `<entry>` and `<beat>`.

use compact_str::format_compact;

use super::attrs::Attrs;
use super::beat::{members_of, refuse_without_on};
use super::stream::{Item, Label};
use super::{Env, Lowerer, template};
use crate::bundle::{Beat, CommandKind, Entry, ForKind, Literal, Once, StateEntry, Text};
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
        let id = attrs.id()?;
        let header = env.beat_header(&mut attrs)?;
        if header.also {
            return Err("an entry cannot be `also`; make it a `<beat>`").near(node.at, "also");
        }
        if header.on.is_empty() {
            refuse_without_on(node, &["priority", "once", "spentBy", "for"])?;
        }
        let (series, order) = match in_series {
            Some((series, order)) => (Some(series.clone()), Some(order)),
            None => (attrs.text("series")?, attrs.parsed("order")?),
        };
        let (title, members, body) = (attrs.text("title")?, members_of(&header), self.new_label());
        let entry = Entry {
            id: id.clone(),
            category: attrs.text("category")?,
            title_line_id: title_line_id(&title, &id),
            title,
            series,
            order,
            body,
            on: Some(header.on).filter(|on| !on.is_empty()),
            priority: node.attr("priority").map(|_| header.priority),
            once: Some(header.once)
                .filter(|once| node.attr("once").is_some() && *once != Once::None),
            target: header.target,
            when: header.when,
            share: header.share,
            target_kind: header.target_kind,
            for_kind: header.for_kind,
            spent_by: header.spent_by,
            advances: header.advances,
        };
        attrs.finish()?;
        self.state.insert(StateEntry {
            path: format_compact!("entry.{id}.read"),
            ty: "bool".into(),
            default: Some(Literal::Bool(false)),
            provenance: Some(format_compact!("entry:{id}")),
            ..StateEntry::default()
        });
        self.emit_bare(node.at, CommandKind::Entry(Box::new(entry)));
        let env = self.open_body(body, &id, members.as_ref(), env);
        self.body(node.children(), &env)
    }

    pub(super) fn beat(&mut self, node: &Node<'_>, document: &str, env: &Env<'_>) -> Result<()> {
        let mut own = Attrs::of(node, env);
        let id = format_compact!("{document}.{}", own.id()?);
        let instance = node
            .attr("use")
            .map(|_| env.instance(&mut own, "use", 1))
            .transpose()?;
        let mut written = own.unread();
        if let Some(instance) = &instance {
            written.extend(template::inherited(instance, node)?);
        }
        let mut attrs = Attrs::new("beat", node.at, &written, env);
        let header = env.beat_header(&mut attrs)?;
        if header.on.is_empty() {
            return Err(attrs.missing("on"));
        }
        let (title, members, body) = (attrs.text("title")?, members_of(&header), self.new_label());
        let beat = Beat {
            id: id.clone(),
            after: self.after(&mut attrs, &id)?,
            title_line_id: title_line_id(&title, &id),
            title,
            body,
            on: header.on,
            priority: header.priority,
            once: header.once,
            also: header.also,
            target: header.target,
            when: header.when,
            share: header.share,
            target_kind: header.target_kind,
            for_kind: header.for_kind,
            spent_by: header.spent_by,
            advances: header.advances,
        };
        attrs.finish()?;
        self.emit_bare(node.at, CommandKind::Beat(Box::new(beat)));
        let env = &self.open_body(body, &id, members.as_ref(), env);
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

    /// Starts the body of the entry or beat `id`, and returns what holds inside it.
    fn open_body<'a>(
        &mut self,
        body: Label,
        id: &'a str,
        members: Option<&'a ForKind>,
        env: &Env<'a>,
    ) -> Env<'a> {
        self.items.push(Item::Label(body));
        self.range(
            &Env {
                prefix: id,
                members,
                ..*env
            },
            false,
        )
    }
}

/// The id that a declaration's title is translated under.
pub fn title_line_id(title: &Option<Text>, id: &str) -> Option<Text> {
    title.as_ref().map(|_| format_compact!("{id}.title"))
}
