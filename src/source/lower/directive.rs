//! Directives: the built-in ones, and the way to staging and plugin calls.

use super::attrs::Attrs;
use super::stream::Item;
use super::{Env, Lowerer};
use crate::bundle::{Accept, CommandKind, End, Fact, Marks, Set, SetOp, Text, Timing, from_name};
use crate::source::cursor::Cursor;
use crate::source::plugin::staging::Record;
use crate::source::problem::{Place, Result, Unplaced, unknown};
use crate::source::syntax::{Node, Value};
use crate::source::world::World;
use crate::source::yaml::text_of;
use crate::source::{cel, datalog, renamed};

const BUILT_IN: [&str; 9] = [
    "set", "assert", "retract", "accept", "use", "jump", "label", "end", "clear",
];

impl Lowerer {
    pub(super) fn directive(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        let declared = env.world.plugins.directives.get(node.name);
        let lowering = declared.and_then(|directive| directive.lower.as_ref());
        let mut attrs = Attrs::of(node, env);
        let kind = match (
            lowering.map_or(node.name, |lowering| &lowering.record),
            declared,
        ) {
            ("use", _) => return self.use_component(node, env),
            ("label", _) => return self.named_label(node, env),
            ("jump", _) => return self.named_jump(node, env),
            ("clear", _) => {
                self.items
                    .push(Item::Clear(node.at, env.marks(Marks::default())));
                return attrs.finish();
            }
            ("accept", _) => CommandKind::Accept(Accept {
                quest: attrs.required("quest")?,
                applies: attrs.one_of("at")?,
            }),
            ("end", _) => CommandKind::End(End {
                reason: attrs.text("reason")?,
            }),
            (_, Some(directive)) => match lowering {
                Some(lowering) => env
                    .staging(&attrs.fields(&directive.attrs)?, lowering)
                    .at(node.at)?,
                None => CommandKind::Plugin(Box::new(self.call(node, &mut attrs, directive, env)?)),
            },
            (name, None) => return Err(node.at.problem(no_directive(name, env.world))),
        };
        let default_wait = Record::named(kind.name()).and_then(|record| record.wait);
        let timing = Timing {
            wait: attrs.parsed("wait")?.or(default_wait),
            duration: attrs.seconds("duration")?,
            delay: attrs.seconds("delay")?,
            ..Timing::default()
        };
        let marks = Marks {
            timing: Some(timing),
            stamps: attrs.stamps()?,
            ..Marks::default()
        };
        self.emit(node.at, env, kind, marks);
        attrs.finish()
    }

    /// `::set`, `::assert` or `::retract`.
    pub(super) fn statement(&mut self, node: &Node<'_>, text: &str, env: &Env<'_>) -> Result<()> {
        let kind = match node.name {
            "set" => env.set(text).map(|set| CommandKind::Set(Box::new(set))),
            "assert" => env.fact(text, false).map(CommandKind::Assert),
            _ => env.fact(text, true).map(CommandKind::Retract),
        };
        self.emit(node.at, env, kind.near(node.at, text)?, Marks::default());
        Attrs::of(node, env).finish()
    }
}

fn no_directive(name: &str, world: &World) -> String {
    let known = world
        .plugins
        .directives
        .keys()
        .map(Text::as_str)
        .chain(BUILT_IN);
    renamed::complaint(&format!("::{name}")).unwrap_or_else(|| match name {
        "set" | "assert" | "retract" => format!("`::{name}` needs `{{…}}` after it"),
        "body" => "`::body` stands only at the top level of a beat template".into(),
        _ => unknown("directive", name, known),
    })
}

impl Env<'_> {
    fn set(&self, text: &str) -> Unplaced<Set> {
        let shape = "a write is `::set{path = value}`, with `=`, `+=`, `-=` or `*=`";
        let mut cursor = Cursor::new(text);
        let path = cursor.balanced(|rest| {
            rest.strip_prefix(['+', '-', '*', '/', '%'])
                .unwrap_or(rest)
                .starts_with('=')
        })?;
        let op = from_name::<SetOp>(cursor.take(if cursor.rest.starts_with('=') { 1 } else { 2 }))
            .ok_or(shape)?;
        Ok(Set {
            path: self.written_path(path)?,
            op,
            value: self.macros.lower(cursor.rest)?,
        })
    }

    /// The state path that `text` is, if it is one. Outside a condition, a `-` is part of a name.
    pub(super) fn path(&self, text: &str) -> Unplaced<Option<Text>> {
        let text = text.trim();
        if cel::is_dotted_path(text) {
            return Ok(Some(text.into()));
        }
        Ok(cel::path_of(&self.macros.lower(text)?.expr))
    }

    /// The path that a write names.
    pub(super) fn written_path(&self, text: &str) -> Unplaced<Text> {
        self.path(text)?.ok_or_else(|| {
            format!("`{}` is no path to write; a path is indexed only by `[occasion.target]` or `[@param]`", text.trim())
        })
    }

    fn fact(&self, text: &str, wildcards: bool) -> Unplaced<Fact> {
        let mut fact = datalog::fact(text)?;
        for arg in fact.args.iter_mut().filter(|arg| arg.starts_with('@')) {
            *arg = text_of(&self.constant(&Value::Ref(arg))?);
        }
        if !wildcards && fact.args.iter().any(|arg| arg == "_") {
            return Err("only `::retract` takes `_`".into());
        }
        let relation = self.world.check_fact(&fact)?;
        if relation.derive || relation.reserved {
            return Err(format!(
                "`{}` is derived or reserved, so the story cannot write it",
                fact.relation
            ));
        }
        Ok(fact)
    }
}
