//! JSON for other programs, which is also safe on a terminal.

use std::io::{self, Write};

use serde::Serialize;

/// Writes a value on one line.
pub fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut *out,
        EscapeControls,
    ))?;
    out.write_all(b"\n")
}

/// Compact JSON that also escapes DEL and the C1 controls, which JSON allows and a terminal obeys.
struct EscapeControls;

impl serde_json::ser::Formatter for EscapeControls {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text
            .bytes()
            .fold(true, |plain, byte| plain & (byte != 0x7f) & (byte != 0xc2))
        {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|letter| match letter {
            control if control.is_control() => write!(out, "\\u{:04x}", u32::from(control)),
            _ => write!(out, "{letter}"),
        })
    }
}
