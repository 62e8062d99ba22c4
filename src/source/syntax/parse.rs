//! Parses a body, one line at a time.

use super::attrs::parse_attrs;
use super::{Attr, Body, Node, is_name_char};
use crate::source::cursor::Cursor;
use crate::source::files::FileId;
use crate::source::header::split_frontmatter;
use crate::source::limits::deeper;
use crate::source::problem::{At, Place, Problem, Result};

/// Parses what follows the frontmatter of a `.lute` file.
pub fn parse_body(file: FileId, text: &str) -> Result<Vec<Node<'_>>> {
    let (front, body) = split_frontmatter(file, text)?;
    let mut parser = Parser {
        file,
        line: 0,
        length: 0,
        comment: None,
        nodes: Vec::new(),
        open: Vec::new(),
    };
    for (line, text) in (front.lines().count() as u32 + 1..).zip(body.lines()) {
        (parser.line, parser.length) = (line, text.len());
        parser.read_line(&mut Cursor::new(text))?;
    }
    match (parser.comment, parser.open.last()) {
        (Some(at), _) => Err(at.problem("this comment has no closing `*/`")),
        (_, Some((tag, _))) => Err(tag
            .at
            .problem(format!("`<{0}>` has no closing `</{0}>`", tag.name))),
        _ => Ok(parser.nodes),
    }
}

struct Parser<'a> {
    file: FileId,
    line: u32,
    /// The length of the current line.
    length: usize,
    /// Where the block comment that is still open began.
    comment: Option<At>,
    /// The nodes of the innermost open tag and of all those around it.
    nodes: Vec<Node<'a>>,
    /// Each open tag, and where its own nodes start.
    open: Vec<(Node<'a>, usize)>,
}

impl<'a> Parser<'a> {
    fn here(&self, cursor: &Cursor<'_>) -> At {
        At {
            file: self.file,
            line: self.line,
            column: (self.length - cursor.rest.len()) as u32,
        }
    }

    fn expected(&self, cursor: &Cursor<'_>, wanted: &str) -> Problem {
        self.here(cursor).problem(cursor.expected(wanted))
    }

    fn read_line(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        if self.only_comments_follow(cursor) {
            return Ok(());
        }
        let mut node = Node {
            at: self.here(cursor),
            name: "",
            attrs: Box::default(),
            body: Body::Directive,
            number: 0,
        };
        if cursor.eat("@") {
            self.content_line(&mut node, cursor)?;
        } else if cursor.eat("::") {
            self.directive(&mut node, cursor)?;
        } else if cursor.eat("##") {
            self.heading(&mut node, cursor)?;
        } else if cursor.eat("</") {
            node = self.close_tag(node.at, cursor)?;
        } else if cursor.eat("<") {
            if !self.tag(&mut node, cursor)? {
                deeper(self.open.len(), "tags").at(node.at)?;
                self.open.push((node, self.nodes.len()));
                return self.end_of_line(cursor);
            }
        } else {
            return Err(node.at.problem(not_lute(cursor.rest)));
        }
        self.nodes.push(node);
        self.end_of_line(cursor)
    }

    /// Skips space and comments, and tells whether that was the rest of the line.
    fn only_comments_follow(&mut self, cursor: &mut Cursor<'a>) -> bool {
        loop {
            if self.comment.is_some() {
                let Some((_, rest)) = cursor.rest.split_once("*/") else {
                    return true;
                };
                (cursor.rest, self.comment) = (rest, None);
            }
            let at = self.here(cursor.skip_space());
            if !cursor.eat("/*") {
                return cursor.rest.is_empty() || cursor.rest.starts_with("//");
            }
            self.comment = Some(at);
        }
    }

    fn end_of_line(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        if self.only_comments_follow(cursor) {
            return Ok(());
        }
        Err(self
            .here(cursor)
            .problem("a tag or directive stands on a line of its own; move this to the next line"))
    }

    fn name(&self, cursor: &mut Cursor<'a>) -> Result<&'a str> {
        match cursor.take_while(is_name_char) {
            "" => Err(self.expected(cursor, "a name")),
            name => Ok(name),
        }
    }

    /// Reads attributes and the `}` after them.
    fn braced_attrs(&self, cursor: &mut Cursor<'a>) -> Result<Box<[Attr<'a>]>> {
        let attrs = parse_attrs(cursor, |cursor| self.here(cursor))?;
        if cursor.eat("}") {
            Ok(attrs)
        } else {
            Err(self.expected(cursor, "an attribute or `}`"))
        }
    }

    fn content_line(&self, node: &mut Node<'a>, cursor: &mut Cursor<'a>) -> Result<()> {
        let start = *cursor;
        cursor.eat("@");
        self.name(cursor)?;
        node.name = cursor.since(start);
        if cursor.skip_space().eat("{") {
            node.attrs = self.braced_attrs(cursor)?;
        }
        if !cursor.skip_space().eat(":") {
            return Err(self.expected(cursor, "`:` after the speaker"));
        }
        node.body = Body::Line(cursor.take(cursor.rest.len()).trim());
        Ok(())
    }

    fn directive(&self, node: &mut Node<'a>, cursor: &mut Cursor<'a>) -> Result<()> {
        node.name = self.name(cursor)?;
        if !cursor.skip_space().eat("{") {
            return Ok(());
        }
        if matches!(node.name, "set" | "assert" | "retract") {
            let ends = |rest: &str| {
                rest.starts_with('}') || rest.strip_prefix([' ', '\t']).is_some_and(starts_guard)
            };
            node.body = Body::Statement(cursor.balanced(ends).at(node.at)?.trim());
        }
        node.attrs = self.braced_attrs(cursor)?;
        Ok(())
    }

    fn heading(&self, node: &mut Node<'a>, cursor: &mut Cursor<'a>) -> Result<()> {
        if let Some((tag, _)) = self.open.last() {
            return Err(tag.at.problem(format!(
                "`<{}>` is still open at the heading on line {}",
                tag.name, self.line
            )));
        }
        if cursor.rest.starts_with('#') {
            return Err(node
                .at
                .problem("a section's heading starts with `## `; sections do not nest"));
        }
        let text = cursor
            .take(cursor.rest.find("/*").unwrap_or(cursor.rest.len()))
            .trim();
        let with_id = text
            .strip_suffix('}')
            .and_then(|text| text.rsplit_once("{#"));
        node.name = with_id.map_or(text, |(heading, _)| heading.trim_end());
        node.body = Body::Heading(with_id.map(|(_, id)| id));
        Ok(())
    }

    /// Reads an opening tag, and tells whether it closes itself.
    fn tag(&self, node: &mut Node<'a>, cursor: &mut Cursor<'a>) -> Result<bool> {
        node.name = self.name(cursor)?;
        node.attrs = parse_attrs(cursor, |cursor| self.here(cursor))?;
        node.body = Body::Tag(Vec::new());
        let closed = cursor.eat("/");
        if cursor.eat(">") {
            Ok(closed)
        } else {
            Err(self.expected(cursor, "`>` on the same line"))
        }
    }

    fn close_tag(&mut self, at: At, cursor: &mut Cursor<'a>) -> Result<Node<'a>> {
        let name = self.name(cursor)?;
        cursor.expect(">").at(at)?;
        match self.open.pop() {
            Some((tag, start)) if tag.name == name => Ok(Node {
                body: Body::Tag(self.nodes.split_off(start)),
                ..tag
            }),
            Some((tag, _)) => Err(at.problem(format!(
                "expected `</{}>` for line {}, found `</{name}>`",
                tag.name, tag.at.line
            ))),
            None => Err(at.problem(format!("`</{name}>` closes nothing"))),
        }
    }
}

fn starts_guard(text: &str) -> bool {
    let value = text
        .strip_prefix("when")
        .and_then(|rest| rest.trim_start().strip_prefix('='));
    value.is_some_and(|value| !value.starts_with('='))
}

fn not_lute(line: &str) -> &'static str {
    match line.chars().next() {
        Some('#') => {
            "a document's title is `title:` in its frontmatter, and a section starts with `## `"
        }
        Some(':') => "a line starts with `@speaker:`, and a directive with `::`",
        Some('*' | '+') if line.contains('[') => {
            "an option is a `<choice id=\"…\" text=\"…\">` in a `<branch>` or a `<hub>`"
        }
        Some('~') => "state is written with `::set{run.path = …}`",
        Some('=') => "a scene is a file of its own, and a section starts with `## `",
        Some('-') if line.starts_with("->") => {
            "`::jump{to=\"…\"}` goes to a `::label`, and `::end` ends the scene"
        }
        _ => "text needs a speaker, as in `@narrator: …`",
    }
}
