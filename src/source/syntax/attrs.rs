//! Parses the attributes of a line, directive or tag.

use std::borrow::Cow;

use super::{Attr, Value, is_name_char};
use crate::source::cursor::Cursor;
use crate::source::problem::{At, Place, Result, Unplaced};

/// The most attributes on one line, directive or tag.
const MAX_ATTRS: usize = 256;

/// Reads attributes up to the first thing that is none. `here` gives a cursor's place.
pub fn parse_attrs<'a>(
    cursor: &mut Cursor<'a>,
    here: impl Fn(&Cursor<'a>) -> At,
) -> Result<Box<[Attr<'a>]>> {
    let mut attrs: Vec<Attr<'a>> = Vec::new();
    loop {
        let at = here(cursor.skip_comments());
        let name = cursor.take_while(is_name_char);
        if name.is_empty() {
            return Ok(attrs.into());
        }
        if attrs.iter().any(|earlier| earlier.name == name) {
            return Err(at.problem(format!("`{name}` is given twice")));
        }
        if attrs.len() == MAX_ATTRS {
            return Err(at.problem(format!("more than the limit of {MAX_ATTRS} attributes")));
        }
        let value = if cursor.skip_space().eat("=") {
            value(cursor.skip_space()).at(at)?
        } else {
            Value::Flag
        };
        attrs.push(Attr { name, value, at });
    }
}

fn value<'a>(cursor: &mut Cursor<'a>) -> Unplaced<Value<'a>> {
    let ends = |rest: &str| rest.starts_with([' ', '\t', '}', '>']) || rest.starts_with("/>");
    match cursor.peek() {
        Some('"') => Ok(Value::Text(decode(cursor.quoted()?))),
        Some('\'' | '‘' | '’' | '“' | '”') => {
            Err("an attribute's value stands in straight double quotes, \"like this\"".into())
        }
        _ => match cursor.balanced(ends)? {
            "" => Err(cursor.expected("a value")),
            reference if reference.starts_with('@') => Ok(Value::Ref(reference)),
            bare => Ok(Value::Text(bare.into())),
        },
    }
}

/// Decodes escapes and character references. `\{{` stays, for the text's own grammar.
fn decode(raw: &str) -> Cow<'_, str> {
    if !raw.contains(['\\', '&']) {
        return raw.into();
    }
    let mut cursor = Cursor::new(raw);
    let mut text = String::new();
    while let Some(next) = cursor.bump() {
        let mut ahead = cursor;
        let decoded = match next {
            '\\' => ahead.bump().and_then(escaped),
            '&' => character_reference(&mut ahead),
            _ => None,
        };
        text.push(decoded.inspect(|_| cursor = ahead).unwrap_or(next));
    }
    text.into()
}

fn escaped(letter: char) -> Option<char> {
    match letter {
        'n' => Some('\n'),
        't' => Some('\t'),
        '"' | '\'' | '\\' => Some(letter),
        _ => None,
    }
}

fn character_reference(cursor: &mut Cursor<'_>) -> Option<char> {
    let name = cursor.take_while(|c| c.is_ascii_alphanumeric() || c == '#');
    match cursor.eat(";").then_some(name)? {
        "quot" => Some('"'),
        "apos" => Some('\''),
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        _ => {
            let digits = name.strip_prefix('#')?;
            let code = digits
                .strip_prefix(['x', 'X'])
                .map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?)
        }
    }
}
