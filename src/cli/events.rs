//! `lute-tui events`: the event contract as JSON Lines.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_with::skip_serializing_none;

use super::story::StoryArgs;
use super::{Failure, Outcome, json};
use crate::runtime::{Await, Output, RejectCode, Rejected, Runtime, State};

const MAX_LINE_BYTES: u64 = 64 << 20;
const BUFFER_BYTES: usize = 64 << 10;
const EXPECTED: &str = r#"expected {"seed":…} or {"input":…}"#;

/// Speak Lute's event contract as JSON Lines
///
/// Reads one {"seed":…} line and then {"input":…} lines, and writes each back with its "output",
/// or with "rejected" when the story refuses it. Without a seed the story starts from its
/// defaults; a later seed starts it again. Other keys are ignored, so a recorded stream can be
/// fed back in. The exit status is 1 if the story has halted when the input ends.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  lute-tui events my-story < inputs.jsonl
  echo '{"input":{"type":"raiseOccasion","occasion":"start"}}' | lute-tui events --demo"#)]
pub struct Args {
    #[command(flatten)]
    story: StoryArgs,
}

/// A line that is read. Its parts stay JSON, to be written back even when they are malformed.
#[derive(Deserialize)]
struct Request {
    seed: Option<Json>,
    input: Option<Json>,
}

/// A line that is written, its keys in order.
#[skip_serializing_none]
#[derive(Serialize)]
struct Reply<'a, T> {
    input: Option<&'a Json>,
    output: Option<T>,
    rejected: Option<&'a Rejected>,
    seed: Option<&'a Json>,
}

pub fn run(args: Args) -> Outcome {
    let (runtime, _) = super::until_exit(args.story.locate()?.link()?);
    let mut stream = Stream {
        runtime,
        state: None,
        out: BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()),
    };
    let mut input = BufReader::with_capacity(BUFFER_BYTES, io::stdin().lock());
    let mut line = Vec::new();
    for number in 1_u64.. {
        // A host may wait for each reply before it sends more.
        if !input.buffer().contains(&b'\n') {
            stream.out.flush()?;
        }
        line.clear();
        if (&mut input)
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)?
            == 0
        {
            break;
        }
        let at_line = |problem| Failure::input(format!("line {number} of the input: {problem}"));
        match read_request(&line).map_err(at_line)? {
            None => {}
            Some(Request {
                seed: Some(seed),
                input: None,
            }) => stream.begin(&seed)?,
            Some(Request {
                seed: None,
                input: Some(input),
            }) => stream.step(&input)?,
            Some(_) => return Err(at_line(EXPECTED.into())),
        }
    }
    match stream.state.as_ref().map(State::waiting) {
        Some(Await::Halted(_)) => Err(Failure::Story),
        _ => Ok(()),
    }
}

/// None for a blank line.
fn read_request(line: &[u8]) -> Result<Option<Request>, String> {
    if line.len() as u64 >= MAX_LINE_BYTES {
        return Err(format!("it is longer than {} MB", MAX_LINE_BYTES >> 20));
    }
    let text = str::from_utf8(line).map_err(|_| "it is not UTF-8")?;
    match text.trim_start_matches('\u{feff}').trim() {
        "" => Ok(None),
        json => serde_json::from_str(json)
            .map(Some)
            .map_err(|error| format!("{EXPECTED}, but column {} does not fit", error.column())),
    }
}

/// A playthrough and where its replies go.
struct Stream<W> {
    runtime: &'static Runtime,
    /// None until a seed has been accepted.
    state: Option<State>,
    out: W,
}

impl<W: Write> Stream<W> {
    fn begin(&mut self, seed: &Json) -> Outcome {
        let result =
            typed(seed)
                .and_then(|seed| self.runtime.begin(&seed))
                .map(|(state, output)| {
                    self.state = Some(state);
                    output
                });
        self.reply(Some(seed), None, &result)?;
        match result {
            Err(rejected) => Err(Failure::input(format!("the seed is refused: {rejected}"))),
            Ok(_) => Ok(()),
        }
    }

    fn step(&mut self, input: &Json) -> Outcome {
        let Some(state) = &mut self.state else {
            self.begin(&serde_json::json!({ "derive": true }))?;
            return self.step(input);
        };
        let result = typed(input).and_then(|input| self.runtime.step(state, &input));
        Ok(self.reply(None, Some(input), &result)?)
    }

    fn reply(
        &mut self,
        seed: Option<&Json>,
        input: Option<&Json>,
        result: &Result<Output, Rejected>,
    ) -> io::Result<()> {
        let output = result.as_ref().ok().map(|output| self.runtime.wire(output));
        let reply = Reply {
            input,
            output,
            rejected: result.as_ref().err(),
            seed,
        };
        json::write_line(&mut self.out, &reply)
    }
}

fn typed<T: DeserializeOwned>(json: &Json) -> Result<T, Rejected> {
    T::deserialize(json).map_err(|error| RejectCode::Input.because(error.to_string()))
}
