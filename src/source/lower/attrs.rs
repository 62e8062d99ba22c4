//! Reads a node's attributes as typed values, and refuses those that nothing read.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use super::Env;
use crate::bundle::{Cel, FieldType, Literal, Map, Text};
use crate::intake::did_you_mean;
use crate::source::cel::fold;
use crate::source::limits::check_id;
use crate::source::plugin::decl::Field;
use crate::source::problem::{At, Place, Problem, Result, Unplaced};
use crate::source::renamed;
use crate::source::syntax::{Attr, Body, Node, Value};
use crate::source::world::typed;
use crate::source::yaml::{convert, text_of};

/// What a content line is called as the owner of attributes.
const LINE: &str = "line";

/// The attributes of one line, directive or tag.
pub struct Attrs<'a> {
    env: &'a Env<'a>,
    list: &'a [Attr<'a>],
    owner: &'a str,
    pub at: At,
    /// The names that have been asked for, which are those that the owner takes.
    known: SmallVec<[&'a str; 24]>,
}

impl<'a> Attrs<'a> {
    pub(super) fn new(owner: &'a str, at: At, list: &'a [Attr<'a>], env: &'a Env<'a>) -> Self {
        Self {
            env,
            list,
            owner,
            at,
            known: SmallVec::new(),
        }
    }

    pub(super) fn of(node: &'a Node<'a>, env: &'a Env<'a>) -> Self {
        let owner = if matches!(node.body, Body::Line(_)) {
            LINE
        } else {
            node.name
        };
        let mut attrs = Self::new(owner, node.at, &node.attrs, env);
        // These two are read before the node itself is.
        attrs.known.extend(node.tag().is_none().then_some("when"));
        attrs.known.extend(env.in_track.then_some("at"));
        attrs
    }

    pub fn find(&mut self, name: &'a str) -> Option<&'a Attr<'a>> {
        self.known.push(name);
        self.list.iter().find(|attr| attr.name == name)
    }

    /// Reads an attribute's constant value through `convert`.
    pub fn read<T>(
        &mut self,
        name: &'a str,
        convert: impl FnOnce(Literal) -> Unplaced<T>,
    ) -> Result<Option<T>> {
        let Some(attr) = self.find(name) else {
            return Ok(None);
        };
        self.env
            .constant(&attr.value)
            .and_then(convert)
            .map(Some)
            .at(attr.at)
    }

    pub fn text(&mut self, name: &'a str) -> Result<Option<Text>> {
        self.read(name, |value| Ok(text_of(&value)))
    }

    pub fn required(&mut self, name: &'a str) -> Result<Text> {
        self.text(name)?
            .filter(|text| !text.is_empty())
            .ok_or_else(|| self.missing(name))
    }

    /// The `id`, which the ids of the lines inside start with.
    pub fn id(&mut self) -> Result<Text> {
        let id = self.required("id")?;
        check_id(&id).near(self.at, "id").map(|()| id)
    }

    /// The error for a required attribute that is absent, or present under a wrong name.
    pub fn missing(&self, name: &str) -> Problem {
        let mistaken = |attr: &&Attr<'_>| {
            renamed::attribute(self.owner, attr.name) == Some(name)
                || !did_you_mean(attr.name, [name]).is_empty()
        };
        match self
            .list
            .iter()
            .filter(|attr| attr.name != name && !self.known.contains(&attr.name))
            .find(mistaken)
        {
            Some(attr) => self.unknown(attr),
            None => self
                .at
                .problem(format!("`{}` needs `{name}=\"…\"`", self.owner)),
        }
    }

    pub fn parsed<T: FromStr<Err: Display>>(&mut self, name: &'a str) -> Result<Option<T>> {
        self.read(name, |value| {
            text_of(&value)
                .trim()
                .parse()
                .map_err(|error| format!("`{name}` cannot be `{value}`: {error}"))
        })
    }

    /// One of the names of a plain enum.
    pub fn one_of<T: DeserializeOwned>(&mut self, name: &'a str) -> Result<Option<T>> {
        self.read(name, |value| convert(&value))
    }

    pub fn flag(&mut self, name: &'a str) -> Result<bool> {
        Ok(self.parsed(name)?.unwrap_or(false))
    }

    pub fn seconds(&mut self, name: &'a str) -> Result<Option<f64>> {
        self.read(name, |value| {
            let seconds = text_of(&value)
                .trim()
                .parse()
                .ok()
                .filter(|seconds| (0.0..1e9).contains(seconds));
            seconds.ok_or_else(|| format!("`{name}` is a number of seconds, not `{value}`"))
        })
    }

    pub fn typed(&mut self, name: &'a str, ty: &FieldType) -> Result<Option<Literal>> {
        let world = self.env.world;
        self.read(name, |value| typed(&value, ty, world))
    }

    /// A member of the vocabulary that has the attribute's own name.
    pub fn member(&mut self, name: &'a str) -> Result<Option<Text>> {
        let world = self.env.world;
        self.read(name, |value| {
            let member = text_of(&value);
            world.check_member(name, &member).map(|()| member)
        })
    }

    pub fn cel(&mut self, name: &'a str) -> Result<Option<Cel>> {
        self.find(name)
            .map(|attr| self.env.macros.lower(attr.value.written()).at(attr.at))
            .transpose()
    }

    /// The declared attributes that are written or have a default.
    pub fn fields(&mut self, declared: &'a [Field]) -> Result<Map<Literal>> {
        let mut fields = Map::new();
        for field in declared {
            let default = || {
                field
                    .default
                    .as_ref()
                    .map(|value| typed(value, field.ty.value(), self.env.world))
                    .transpose()
            };
            let default = default().at(self.at);
            match self
                .typed(&field.name, field.ty.value())?
                .map_or(default, |written| Ok(Some(written)))?
            {
                Some(value) => _ = fields.insert(field.name.clone(), value),
                None if field.required => return Err(self.missing(&field.name)),
                None => {}
            }
        }
        Ok(fields)
    }

    /// The plugins' stamps that are written here. Read them last: an owner's own attributes win.
    pub fn stamps(&mut self) -> Result<Map<Literal>> {
        let is_menu = matches!(self.owner, "branch" | "hub" | "choice");
        let mut stamps = Map::new();
        for stamp in &self.env.world.plugins.stamps {
            let applies = stamp.on.iter().any(|surface| surface == self.owner)
                || stamp.on.is_empty() && !is_menu;
            if applies
                && !self.known.contains(&stamp.name.as_str())
                && let Some(value) = self.typed(&stamp.name, stamp.ty.value())?
            {
                stamps.insert(stamp.name.clone(), value);
            }
        }
        Ok(stamps)
    }

    /// The attributes that have not been asked for yet.
    pub fn unread(&self) -> Vec<Attr<'a>> {
        self.list
            .iter()
            .filter(|attr| !self.known.contains(&attr.name))
            .cloned()
            .collect()
    }

    /// Refuses any attribute that was never asked for.
    pub fn finish(&self) -> Result<()> {
        self.list
            .iter()
            .find(|attr| !self.known.contains(&attr.name))
            .map_or(Ok(()), |attr| Err(self.unknown(attr)))
    }

    fn unknown(&self, attr: &Attr<'_>) -> Problem {
        let (owner, name) = (self.owner, attr.name);
        let new_name = renamed::attribute(owner, name)
            .map(|new| format!("`{name}=` of `{owner}` is now written `{new}=`"));
        let of_line =
            || renamed::complaint(&format!("@speaker{{{name}}}")).filter(|_| owner == LINE);
        attr.at
            .problem(new_name.or_else(of_line).unwrap_or_else(|| {
                format!(
                    "`{owner}` has no attribute `{name}`{}",
                    did_you_mean(name, self.known.iter().copied())
                )
            }))
    }
}

impl Env<'_> {
    /// An attribute's value, which has to be known before the story runs.
    pub(super) fn constant(&self, value: &Value<'_>) -> Unplaced<Literal> {
        match value {
            Value::Flag => Ok(Literal::Bool(true)),
            Value::Text(text) => self.splice(text).map(Literal::Text),
            Value::Ref(reference) => fold(&self.macros.lower(reference)?.expr).ok_or_else(|| {
                format!(
                    "`{reference}` reads state, and an attribute takes a constant; use a `<match>`"
                )
            }),
        }
    }
}
