//! The text that `transcriptContains` and `transcriptLacks` look for.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::bundle::{Bundle, Line, Role, Text};
use crate::intake::did_you_mean;

const FLAGS: [&str; 3] = ["mono", "os", "vo"];
const VALUED: [&str; 5] = ["emotion", "variant", "action", "dialogMotion", "as"];

/// Text to find among lines written `@speaker: text`. It may span lines, and a line of it
/// that starts `@speaker{…}:` matches only a line with those attributes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Needle {
    written: String,
    pub lines: Vec<NeedleLine>,
}

#[derive(Clone)]
pub struct NeedleLine {
    /// Without its attributes.
    pub text: String,
    pub attributes: Vec<Attribute>,
}

/// A name with its value, or a flag.
#[derive(Clone, PartialEq)]
pub struct Attribute {
    name: Text,
    value: Option<Text>,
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

impl fmt::Display for Needle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.written)
    }
}

impl Needle {
    /// Checks each attribute's value against the story's vocabulary, so that a slip
    /// cannot make `transcriptLacks` hold.
    pub fn check(&self, bundle: &Bundle) -> Result<(), String> {
        for Attribute { name, value } in self.lines.iter().flat_map(|line| &line.attributes) {
            let domain = bundle.index.enums.iter().find(|domain| domain.name == name);
            if let (Some(value), Some(domain)) = (value, domain)
                && !domain.members.contains(value)
            {
                let hint = did_you_mean(value, domain.members.iter().map(Text::as_str));
                return Err(format!("{self}: the story has no {name} `{value}`{hint}"));
            }
        }
        Ok(())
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
            let (attribute, after) = Attribute::split(rest)
                .ok_or_else(|| format!("the attributes of \"{text}\" are not closed"))?;
            attribute.check()?;
            attributes.push(attribute);
            rest = after;
        }
    }
}

impl Attribute {
    /// Those that a transcript shows of a line.
    pub fn all_of(line: &Line) -> Vec<Self> {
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
            .filter(|(_, value)| value.is_some());
        let all = flags.map(|(flag, _)| (flag, &None)).chain(valued);
        all.map(|(name, value)| Self {
            name: name.into(),
            value: value.clone(),
        })
        .collect()
    }

    /// Splits `name`, `name=word` or `name="words"` from what follows it.
    fn split(text: &str) -> Option<(Self, &str)> {
        let (name, rest) = text.split_at(text.find([' ', ',', '}', '='])?);
        let Some(rest) = rest.strip_prefix('=') else {
            return Some((
                Self {
                    name: name.into(),
                    value: None,
                },
                rest,
            ));
        };
        let (value, rest) = match rest.strip_prefix('"') {
            Some(quoted) => unquote(quoted)?,
            None => {
                let (word, rest) = rest.split_at(rest.find([' ', ',', '}'])?);
                (word.into(), rest)
            }
        };
        Some((
            Self {
                name: name.into(),
                value: Some(value),
            },
            rest,
        ))
    }

    fn check(&self) -> Result<(), String> {
        let name = self.name.as_str();
        match &self.value {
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
}

/// Splits a value whose opening quote has been read from what follows its closing one.
fn unquote(text: &str) -> Option<(Text, &str)> {
    let (mut value, mut letters) = (Text::default(), text.chars());
    loop {
        match letters.next()? {
            '"' => return Some((value, letters.as_str())),
            '\\' if letters.as_str().starts_with(['"', '\\']) => value.push(letters.next()?),
            letter => value.push(letter),
        }
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "{}=\"{value}\"", self.name),
            None => f.write_str(&self.name),
        }
    }
}
