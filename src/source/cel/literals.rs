//! CEL's numbers and strings.

use crate::bundle::{Expr, Text};
use crate::source::cursor::Cursor;
use crate::source::problem::Unplaced;

/// Reads the number that starts here. JSON holds a whole number exactly only up to 2^53.
pub fn number(cursor: &mut Cursor<'_>) -> Unplaced<Expr> {
    let start = *cursor;
    let head = cursor.take_while(|c| c.is_ascii_alphanumeric() || c == '.');
    if head.ends_with(['e', 'E']) && !head.starts_with("0x") && (cursor.eat("-") || cursor.eat("+"))
    {
        cursor.take_while(|c| c.is_ascii_digit());
    }
    let text = cursor.since(start);
    let whole = text
        .strip_prefix("0x")
        .map_or_else(|| text.parse(), |hex| i64::from_str_radix(hex, 16));
    match (whole, text.parse::<f64>()) {
        (Ok(number), _) if number <= 1 << 53 => Ok(Expr::Int(number)),
        (_, Ok(number)) if number.is_finite() && text.contains(['.', 'e', 'E']) => {
            Ok(Expr::Double(number))
        }
        _ => Err(format!("`{text}` is not a number that Lute can hold")),
    }
}

/// Decodes the inside of a CEL string.
pub fn unescape(raw: &str) -> Unplaced<Text> {
    let mut cursor = Cursor::new(raw);
    let mut text = Text::from(cursor.take_while(|c| c != '\\'));
    while cursor.eat("\\") {
        let escape = cursor.bump();
        let mut code = |digits| {
            u32::from_str_radix(cursor.take(digits), 16)
                .ok()
                .and_then(char::from_u32)
        };
        let decoded = match escape {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('a') => Some('\x07'),
            Some('b') => Some('\x08'),
            Some('f') => Some('\x0c'),
            Some('v') => Some('\x0b'),
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            other => other.filter(|c| "\\'\"`?".contains(*c)),
        };
        text.push(decoded.ok_or_else(|| format!("unknown escape in `{raw}`"))?);
        text.push_str(cursor.take_while(|c| c != '\\'));
    }
    Ok(text)
}
