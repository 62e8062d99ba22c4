//! Splits the terminal's bytes into keys, clicks, pastes and answers to queries.
//!
//! Crossterm's reader turns most answers into stray keys or drops them, so sequences are
//! framed here, and `terminput` says what each key means.

use terminput::Event;

use super::Input;

const ESC: u8 = 0x1b;
const BELL: u8 = 0x07;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// An unfinished sequence longer than this is thrown away.
const MAX_SEQUENCE_BYTES: usize = 1 << 20;

/// Keeps the start of a sequence until its end arrives.
#[derive(Default)]
pub struct Decoder {
    pending: Vec<u8>,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Input> {
        self.pending.extend_from_slice(bytes);
        let mut inputs = Vec::new();
        let mut rest = self.pending.as_slice();
        while let Some((sequence, after)) = length(rest).and_then(|at| rest.split_at_checked(at)) {
            inputs.extend(interpret(sequence));
            rest = after;
        }
        self.pending = if rest.len() > MAX_SEQUENCE_BYTES {
            Vec::new()
        } else {
            rest.to_vec()
        };
        inputs
    }

    /// Whether what is pending is a whole key (Esc, or Alt with a sign) if nothing follows soon.
    pub fn is_ambiguous(&self) -> bool {
        matches!(self.pending.as_slice(), [ESC] | [ESC, _])
    }

    /// Takes what is pending as a whole key.
    pub fn flush(&mut self) -> Option<Input> {
        key(&std::mem::take(&mut self.pending))
    }
}

/// The length of the sequence that `bytes` starts with, once that can be told.
fn length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [] | [ESC] => None,
        [ESC, ESC, ..] => Some(1),
        _ if bytes.starts_with(PASTE_START) => {
            memchr::memmem::find(bytes, PASTE_END).map(|at| at + PASTE_END.len())
        }
        // The Linux console's function keys, and the oldest mouse report.
        [ESC, b'[', b'[', ..] => Some(4),
        [ESC, b'[', b'M', ..] => Some(6),
        [ESC, b'[', rest @ ..] => {
            let parameters = rest.iter().position(|byte| !(0x20..0x40).contains(byte))?;
            Some(parameters + 3)
        }
        [ESC, b'O', ..] => Some(3),
        [ESC, b']' | b'P' | b'_', rest @ ..] => {
            let text = rest.iter().position(u8::is_ascii_control)?;
            match rest.get(text..)? {
                [ESC] => None,
                [ESC, b'\\', ..] => Some(text + 4),
                [BELL, ..] => Some(text + 3),
                // Not an answer after all, and it must not swallow Ctrl-C.
                _ => Some(text + 2),
            }
        }
        [ESC, rest @ ..] => length(rest).map(|key| key + 1),
        _ => character_length(bytes),
    }
}

fn character_length(bytes: &[u8]) -> Option<usize> {
    let start = bytes.get(..4).unwrap_or(bytes);
    match start.utf8_chunks().next()?.valid().chars().next() {
        Some(character) => Some(character.len_utf8()),
        None => str::from_utf8(start).err()?.error_len(),
    }
}

fn interpret(sequence: &[u8]) -> Option<Input> {
    match sequence {
        [ESC, b']' | b'P' | b'_', _, ..] | [ESC, b'[', b'?' | b'>', ..] => {
            Some(Input::Reply(sequence.to_vec()))
        }
        [ESC, b'[', b'0'..=b'9', .., b'n' | b't'] => Some(Input::Reply(sequence.to_vec())),
        _ => key(sequence),
    }
}

fn key(sequence: &[u8]) -> Option<Input> {
    // Some terminals send these for Enter and Backspace.
    let sequence = match sequence {
        b"\n" | b"\x1bOM" => b"\r",
        b"\x08" => b"\x7f",
        other => other,
    };
    Event::parse_from(sequence).ok()?.map(Input::Event)
}

#[cfg(test)]
mod tests {
    use terminput::KeyCode;

    use super::*;

    fn pressed(code: KeyCode) -> Input {
        Input::Event(Event::Key(code.into()))
    }

    #[test]
    fn keys_typed_among_answers_survive_however_the_bytes_are_split() {
        let bytes = "한\x1b_Gi=31;OK\x1b\\\x1b[A\x1b\x1b[0n\x1b]11;rgb:0/0/0\x07\r".as_bytes();
        for chunk in 1..bytes.len() {
            let mut decoder = Decoder::default();
            let chunks = bytes.chunks(chunk);
            let inputs: Vec<_> = chunks.flat_map(|bytes| decoder.feed(bytes)).collect();
            let expected = [
                pressed(KeyCode::Char('한')),
                Input::Reply(b"\x1b_Gi=31;OK\x1b\\".into()),
                pressed(KeyCode::Up),
                pressed(KeyCode::Esc),
                Input::Reply(b"\x1b[0n".into()),
                Input::Reply(b"\x1b]11;rgb:0/0/0\x07".into()),
                pressed(KeyCode::Enter),
            ];
            assert_eq!(inputs, expected);
        }
    }

    #[test]
    fn a_byte_that_is_not_text_is_skipped() {
        let inputs = Decoder::default().feed(b"\xffa");
        assert_eq!(inputs, [pressed(KeyCode::Char('a'))]);
    }
}
