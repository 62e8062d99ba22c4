//! Components, and their expansion at a `::use`.

use compact_str::format_compact;

use super::attrs::Attrs;
use super::stream::Item;
use super::{Env, Lowerer};
use crate::bundle::{
    Cel, CommandKind, Expr, FieldType, Literal, Map, Marks, Match, MatchArm, Text,
};
use crate::source::cel::{self, Argument, Macros, OCCASION_TARGET};
use crate::source::files::FileId;
use crate::source::header::Header;
use crate::source::problem::{At, Place, Result, Unplaced, unknown};
use crate::source::syntax::{Node, Value, number_lines, parse_body};
use crate::source::world::typed;
use crate::source::yaml::{Type, expect_keys, text_of};

/// A parsed component file.
pub struct Component<'a> {
    pub name: Text,
    pub(super) params: Map<Param>,
    /// The header that makes it a beat template.
    pub(super) beat: Option<&'a Map<Literal>>,
    pub(super) body: Vec<Node<'a>>,
}

pub struct Param {
    pub ty: Type,
    default: Option<Literal>,
}

impl<'a> Component<'a> {
    pub fn parse(file: FileId, text: &'a str, header: &'a Header) -> Result<Self> {
        let start = At::start(file);
        let name = header
            .keys
            .get("component")
            .ok_or("an imported component needs `component: <name>` in its frontmatter")
            .at(start)?;
        let mapping = |key: &str| match header.keys.get(key) {
            Some(Literal::Map(entries)) => Ok(Some(entries)),
            None | Some(Literal::Null) => Ok(None),
            Some(_) => Err(format!("`{key}:` holds keys with values")).near(start, key),
        };
        let params = mapping("params")?.into_iter().flatten();
        let params = params
            .map(|(name, written)| Ok((name.clone(), Param::read(written).near(start, name)?)));
        let mut body = parse_body(file, text)?;
        number_lines(&mut body);
        Ok(Self {
            name: text_of(name),
            params: params.collect::<Result<_>>()?,
            beat: mapping("beat")?,
            body,
        })
    }
}

impl Param {
    fn read(written: &Literal) -> Unplaced<Self> {
        let Some(ty) = written.get("type") else {
            return Ok(Self {
                ty: written.clone().try_into()?,
                default: None,
            });
        };
        expect_keys(written, &["type", "default"])?;
        Ok(Self {
            ty: ty.clone().try_into()?,
            default: written.get("default").cloned(),
        })
    }
}

/// One use of a component.
pub struct Instance<'a> {
    pub component: &'a Component<'a>,
    pub arguments: Map<Argument>,
    /// What tells it from the other uses in its host.
    key: Text,
    at: At,
}

impl<'a> Env<'a> {
    /// Binds the params of the component that the attribute `naming` names.
    pub(super) fn instance(
        &self,
        attrs: &mut Attrs<'a>,
        naming: &'a str,
        ordinal: u32,
    ) -> Result<Instance<'a>> {
        let name = attrs.required(naming)?;
        let component = *self
            .components
            .get(&name)
            .ok_or_else(|| unknown("component", &name, self.components.keys()))
            .near(attrs.at, &name)?;
        let mut arguments = Map::new();
        for (name, param) in &component.params {
            let argument = match (attrs.find(name), &param.default) {
                (Some(attr), _) => self.bind(&attr.value, &param.ty).at(attr.at)?,
                (None, Some(Literal::Text(def))) if def.starts_with('@') => {
                    self.bind(&Value::Ref(def), &param.ty).at(attrs.at)?
                }
                (None, Some(default)) => self.literal_argument(default, &param.ty).at(attrs.at)?,
                (None, None) => return Err(attrs.missing(name)),
            };
            arguments.insert(name.clone(), argument);
        }
        let key = attrs
            .text("instance")?
            .unwrap_or_else(|| format_compact!("{ordinal}"));
        Ok(Instance {
            component,
            arguments,
            key,
            at: attrs.at,
        })
    }

    fn bind(&self, value: &Value<'_>, ty: &Type) -> Unplaced<Argument> {
        let written = value.written();
        let is_reference = matches!(value, Value::Ref(_))
            || written.starts_with('@') && *ty.value() != FieldType::String;
        if written == OCCASION_TARGET {
            return Ok(Argument {
                cel: written.into(),
                value: None,
                shown: written.into(),
            });
        }
        match written
            .strip_prefix('@')
            .filter(|_| is_reference)
            .map(|name| self.macros.arguments.get(name))
        {
            Some(Some(Argument {
                value: Some(value), ..
            })) => self.literal_argument(value, ty),
            Some(Some(def)) => Ok(def.clone()),
            Some(None) => Ok(Argument {
                cel: self.macros.lower(written)?.cel,
                value: None,
                shown: written.into(),
            }),
            None => self.literal_argument(&self.constant(value)?, ty),
        }
    }

    fn literal_argument(&self, value: &Literal, ty: &Type) -> Unplaced<Argument> {
        let value = typed(value, ty.value(), self.world)?;
        let id = text_of(&value);
        let label = match ty {
            Type::Speaker => self.check_cast(&id).map(|()| self.world.cast_name(&id))?,
            Type::Value(FieldType::Domain(name) | FieldType::Entity(name)) => self
                .world
                .labels(name)
                .and_then(|labels| labels.get(&id))
                .or(self.world.cast_name(&id)),
            _ => None,
        };
        let number = value.as_f64().map(|number| format_compact!("{number}"));
        Ok(Argument {
            cel: cel::literal(&value),
            shown: label.cloned().or(number).unwrap_or(id),
            value: Some(value),
        })
    }
}

impl Lowerer {
    pub(super) fn use_component(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        let mut attrs = Attrs::of(node, env);
        let instance = env.instance(&mut attrs, "component", node.number)?;
        attrs.finish()?;
        self.expand(&instance, &instance.component.body, env)
    }

    /// Lowers `nodes` of a component: once, or in one arm per member if it is given `occasion.target`.
    pub(super) fn expand(
        &mut self,
        instance: &Instance<'_>,
        nodes: &[Node<'_>],
        env: &Env<'_>,
    ) -> Result<()> {
        let per_member =
            |argument: &Argument| argument.value.is_none() && argument.cel == OCCASION_TARGET;
        if nodes.is_empty() || !instance.arguments.values().any(per_member) {
            return self.expand_with(instance, &instance.arguments, "", nodes, env);
        }
        let kind = env
            .members
            .ok_or("`occasion.target` has a value only in a beat that runs for a kind")
            .at(instance.at)?;
        let converge = self.new_label();
        let mut arms = Vec::new();
        for member in &kind.members {
            let test =
                cel::slot(format_compact!("({OCCASION_TARGET} == \"{member}\")")).at(instance.at)?;
            arms.push(MatchArm {
                is: Some(member.clone()),
                test,
                target: self.new_label(),
            });
        }
        let labels: Vec<_> = arms.iter().map(|arm| arm.target).collect();
        let subject = Some(Cel {
            cel: OCCASION_TARGET.into(),
            expr: Expr::Path(OCCASION_TARGET.into()),
            authored: None,
        });
        self.emit(
            instance.at,
            env,
            CommandKind::Match(Box::new(Match {
                subject,
                arms,
                otherwise: None,
                converge,
            })),
            Marks::default(),
        );
        for (member, label) in kind.members.iter().zip(labels) {
            let mut arguments = instance.arguments.clone();
            for (argument, param) in arguments
                .values_mut()
                .zip(instance.component.params.values())
                .filter(|(argument, _)| per_member(argument))
            {
                *argument = env
                    .literal_argument(&Literal::Text(member.clone()), &param.ty)
                    .at(instance.at)?;
            }
            self.items.push(Item::Label(label));
            self.expand_with(instance, &arguments, member, nodes, env)?;
            self.emit_jump(instance.at, converge);
        }
        self.items.push(Item::Label(converge));
        Ok(())
    }

    fn expand_with(
        &mut self,
        instance: &Instance<'_>,
        arguments: &Map<Argument>,
        member: &str,
        nodes: &[Node<'_>],
        env: &Env<'_>,
    ) -> Result<()> {
        let name = &instance.component.name;
        let prefix = format_compact!("{}.{name}#{}", env.prefix, instance.key);
        let label_scope = format_compact!("{}/{prefix}/{member}", env.label_scope);
        let macros = Macros {
            arguments,
            subject: None,
            ..env.macros
        };
        self.body(
            nodes,
            &Env {
                macros,
                prefix: &prefix,
                component: Some(name),
                label_scope: &label_scope,
                ..*env
            },
        )
    }
}
