//! `transcriptContains` and `transcriptLacks`: text to find among the lines said.

use serde::{Deserialize, Serialize};

use super::expect::Expect;
use super::problem::miss;
use super::walk::Walk;
use crate::bundle::{Bundle, Line, Role, Text};
use crate::intake::did_you_mean;

const FLAGS: [&str; 3] = ["mono", "os", "vo"];
const VALUED: [&str; 5] = ["emotion", "variant", "action", "dialogMotion", "as"];

/// A name with its value, or a flag.
type Attribute = (String, Option<String>);

/// Text to find among lines written `@speaker: text`. It may span lines, and a line of it
/// that starts `@speaker{…}:` matches only a line with those attributes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Needle {
    written: String,
    lines: Vec<NeedleLine>,
}

#[derive(Clone)]
struct NeedleLine {
    /// Without its attributes.
    text: String,
    attributes: Vec<Attribute>,
}

/// A line of the transcript.
struct Said<'a> {
    text: String,
    line: &'a Line,
}

impl TryFrom<String> for Needle {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let lines: Vec<_> = written
            .lines()
            .map(NeedleLine::parse)
            .collect::<Result<_, _>>()?;
        if lines.is_empty() {
            return Err("the text to find is empty".to_owned());
        }
        if written.starts_with("quest ") && written.contains(" -> ") {
            return Err(format!(
                "\"{written}\" is never said; expect a quest's status with `quests`"
            ));
        }
        Ok(Self { written, lines })
    }
}

impl From<Needle> for String {
    fn from(needle: Needle) -> Self {
        needle.written
    }
}

impl Needle {
    /// Checks each attribute's value against the story's vocabulary, so that a slip
    /// cannot make `transcriptLacks` hold.
    pub fn check(&self, bundle: &Bundle) -> Result<(), String> {
        for (name, value) in self.lines.iter().flat_map(|line| &line.attributes) {
            let domain = bundle.index.enums.iter().find(|domain| domain.name == name);
            if let (Some(value), Some(domain)) = (value, domain)
                && !domain.members.iter().any(|member| member == value)
            {
                let hint = did_you_mean(value, domain.members.iter().map(Text::as_str));
                return Err(format!(
                    "\"{}\": the story has no {name} `{value}`{hint}",
                    self.written
                ));
            }
        }
        Ok(())
    }

    fn is_in(&self, transcript: &[Said]) -> bool {
        let last = self.lines.len().saturating_sub(1);
        transcript.windows(last + 1).any(|window| {
            self.lines
                .iter()
                .zip(window)
                .enumerate()
                .all(|(index, (part, said))| {
                    let found = match (index == 0, index == last) {
                        (true, true) => said.text.contains(&part.text),
                        (true, false) => said.text.ends_with(&part.text),
                        (false, true) => said.text.starts_with(&part.text),
                        (false, false) => said.text == part.text,
                    };
                    found
                        && part
                            .attributes
                            .iter()
                            .all(|wanted| attributes_of(said.line).contains(wanted))
                })
        })
    }

    /// The line most like the first of ours that was never said, with its attributes.
    fn nearest(&self, transcript: &[Said]) -> Option<String> {
        let absent =
            |part: &&NeedleLine| !transcript.iter().any(|said| said.text.contains(&part.text));
        let wanted = &self.lines.iter().find(absent).or(self.lines.first())?.text;
        let scored = transcript
            .iter()
            .map(|said| (strsim::sorensen_dice(wanted, &said.text), said));
        let (_, said) = scored.max_by(|left, right| left.0.total_cmp(&right.0))?;
        let attributes: Vec<_> = attributes_of(said.line)
            .into_iter()
            .map(|(name, value)| value.map_or(name.clone(), |value| format!("{name}=\"{value}\"")))
            .collect();
        Some(match attributes.as_slice() {
            [] => said.text.clone(),
            _ => said
                .text
                .replacen(':', &format!("{{{}}}:", attributes.join(" ")), 1),
        })
    }
}

impl NeedleLine {
    fn parse(text: &str) -> Result<Self, String> {
        let head = text
            .split_once('{')
            .filter(|(speaker, _)| speaker.starts_with('@') && !speaker.contains([':', ' ']));
        let Some((speaker, mut rest)) = head else {
            return Ok(Self {
                text: text.to_owned(),
                attributes: Vec::new(),
            });
        };
        let mut attributes = Vec::new();
        loop {
            rest = rest.trim_start_matches([' ', ',']);
            if let Some(words) = rest.strip_prefix('}') {
                return Ok(Self {
                    text: format!("{speaker}{words}"),
                    attributes,
                });
            }
            let (attribute, after) = next_attribute(rest)
                .ok_or_else(|| format!("the attributes of \"{text}\" are not closed"))?;
            check_attribute(&attribute)?;
            attributes.push(attribute);
            rest = after;
        }
    }
}

/// Splits `name`, `name=word` or `name="words"` from what follows it.
fn next_attribute(text: &str) -> Option<(Attribute, &str)> {
    let (name, rest) = text.split_at(text.find([' ', ',', '}', '='])?);
    let Some(rest) = rest.strip_prefix('=') else {
        return Some(((name.to_owned(), None), rest));
    };
    let (value, rest) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => rest.split_at(rest.find([' ', ',', '}'])?),
    };
    Some(((name.to_owned(), Some(value.to_owned())), rest))
}

fn check_attribute((name, value): &Attribute) -> Result<(), String> {
    let name = name.as_str();
    match value {
        None if FLAGS.contains(&name) => Ok(()),
        Some(value) if name == "variant" && value.parse::<i64>().is_err() => {
            Err("`variant` is a whole number".to_owned())
        }
        Some(_) if VALUED.contains(&name) => Ok(()),
        Some(_) if FLAGS.contains(&name) => Err(format!("`{name}` takes no value")),
        None if VALUED.contains(&name) => Err(format!("`{name}` needs a value")),
        _ => Err(format!(
            "a line said has no attribute `{name}`{}",
            did_you_mean(name, FLAGS.into_iter().chain(VALUED))
        )),
    }
}

fn attributes_of(line: &Line) -> Vec<Attribute> {
    let details = line.details();
    let variant = details
        .variant
        .map(|variant| Text::from(variant.to_string()));
    let values = [
        &details.emotion,
        &variant,
        &details.action,
        &details.dialog_motion,
        &details.shown_as,
    ];
    let flags = FLAGS
        .into_iter()
        .zip([Role::Mono, Role::Os, Role::Vo])
        .filter(|(_, role)| *role == line.role);
    let valued = VALUED
        .into_iter()
        .zip(values)
        .filter_map(|(name, value)| Some((name.to_owned(), Some(value.as_ref()?.to_string()))));
    flags
        .map(|(flag, _)| (flag.to_owned(), None))
        .chain(valued)
        .collect()
}

/// The misses of `transcriptContains` and `transcriptLacks`.
pub fn judge(expect: &Expect, walk: &Walk) -> Vec<String> {
    if expect.transcript_contains.is_none() && expect.transcript_lacks.is_none() {
        return Vec::new();
    }
    let spoken = walk
        .lines
        .iter()
        .filter_map(|record| walk.subject.runtime.spoken(record));
    let transcript: Vec<_> = spoken
        .map(|spoken| Said {
            text: format!("@{}: {}", spoken.line.speaker, spoken.text),
            line: spoken.line,
        })
        .collect();
    let absent = expect
        .transcript_contains
        .iter()
        .flatten()
        .filter(|needle| !needle.is_in(&transcript))
        .map(|needle| {
            let got = needle
                .nearest(&transcript)
                .map_or("no lines".to_owned(), |line| {
                    format!("no such line (nearest: {line})")
                });
            miss(
                "transcriptContains",
                format_args!("\"{}\"", needle.written),
                got,
            )
        });
    let present = expect
        .transcript_lacks
        .iter()
        .flatten()
        .filter(|needle| needle.is_in(&transcript));
    absent
        .chain(present.map(|needle| {
            miss(
                "transcriptLacks",
                format_args!("no \"{}\"", needle.written),
                "such a line",
            )
        }))
        .collect()
}
