//! The body of a `.lute` file as a tree that borrows its text.

mod attrs;
mod codes;
pub mod markup;
mod parse;

use std::borrow::Cow;

pub use codes::number_lines;
pub use parse::parse_body;

use super::problem::At;

/// One line of source, with the lines inside it if it is a tag.
pub struct Node<'a> {
    pub at: At,
    /// The speaker, the directive's or tag's name, or the heading's text.
    pub name: &'a str,
    pub attrs: Box<[Attr<'a>]>,
    pub body: Body<'a>,
    /// The code of a line or directive that has none, or the ordinal of a `::use`.
    pub number: u32,
}

pub enum Body<'a> {
    /// `@name: text`.
    Line(&'a str),
    /// `::name{attrs}`.
    Directive,
    /// `::set{…}`, `::assert{…}` or `::retract{…}`, with what stands in the braces.
    Statement(&'a str),
    /// `<name>…</name>`.
    Tag(Vec<Node<'a>>),
    /// `## name {#id}`.
    Heading(Option<&'a str>),
}

#[derive(Clone)]
pub struct Attr<'a> {
    pub name: &'a str,
    pub value: Value<'a>,
    pub at: At,
}

#[derive(Clone)]
pub enum Value<'a> {
    /// A name with no `=`.
    Flag,
    Text(Cow<'a, str>),
    /// `@def`, `@def(args)` or `@param`, unquoted.
    Ref(&'a str),
}

impl<'a> Node<'a> {
    /// The nodes inside a tag.
    pub fn children(&self) -> &[Node<'a>] {
        match &self.body {
            Body::Tag(children) => children,
            _ => &[],
        }
    }

    /// The name, if this is a tag.
    pub fn tag(&self) -> Option<&'a str> {
        matches!(self.body, Body::Tag(_)).then_some(self.name)
    }

    /// An attribute's value as written.
    pub fn attr(&self, name: &str) -> Option<&str> {
        self.attrs
            .iter()
            .find(|attr| attr.name == name)
            .map(|attr| attr.value.written())
    }

    /// How messages refer to the node.
    pub fn describe(&self) -> String {
        match self.body {
            Body::Line(_) => "a line".into(),
            Body::Directive | Body::Statement(_) => format!("`::{}`", self.name),
            Body::Tag(_) => format!("`<{}>`", self.name),
            Body::Heading(_) => "a heading".into(),
        }
    }
}

impl Value<'_> {
    pub fn written(&self) -> &str {
        match self {
            Self::Flag => "true",
            Self::Text(text) => text,
            Self::Ref(reference) => reference,
        }
    }
}

/// Whether `c` may be part of a speaker, tag, member or other name.
pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}
