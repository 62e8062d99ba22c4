//! The lines said in a walk, and judging `transcriptContains` and `transcriptLacks` on them.

use itertools::Itertools;
use memchr::memmem::Finder;

use super::expect::Expect;
use super::needle::{Attribute, Needle, NeedleLine};
use super::problem::miss;
use crate::bundle::CommandKind;
use crate::runtime::{Record, Runtime, Site};

/// How much text one script or scenario test may make the story say.
pub const MAX_TRANSCRIPT_BYTES: usize = 256 << 20;
/// How many of the likeliest lines are compared closely, to suggest the one that was meant.
const LINES_COMPARED: usize = 200;

/// Every line said, each written `@speaker: text`.
pub struct Transcript<'a> {
    runtime: &'a Runtime,
    text: String,
    /// Where each line starts in `text`, and its command.
    lines: Vec<(usize, Site)>,
}

impl<'a> Transcript<'a> {
    pub fn new(runtime: &'a Runtime) -> Self {
        Self {
            runtime,
            text: String::new(),
            lines: Vec::new(),
        }
    }

    /// Adds a record, if it is a line.
    pub fn hear(&mut self, record: &Record) {
        if let Some(spoken) = self.runtime.spoken(record) {
            self.lines.push((self.text.len(), record.site));
            self.text
                .extend(["@", &spoken.line.speaker, ": ", spoken.text, "\n"]);
        }
    }

    pub fn is_full(&self) -> bool {
        self.text.len() > MAX_TRANSCRIPT_BYTES
    }

    pub fn judge(&self, expect: &Expect) -> impl Iterator<Item = String> {
        let absent = expect
            .transcript_contains
            .iter()
            .flatten()
            .filter(|needle| !self.contains(needle));
        let present = expect
            .transcript_lacks
            .iter()
            .flatten()
            .filter(|needle| self.contains(needle));
        let absent = absent.map(|needle| {
            let got = self.nearest(needle).map_or("no lines".to_owned(), |line| {
                format!("no such line (nearest: {line})")
            });
            miss("transcriptContains", needle, got)
        });
        absent.chain(present.map(|needle| {
            miss(
                "transcriptLacks",
                format_args!("no {needle}"),
                "such a line",
            )
        }))
    }

    fn contains(&self, needle: &Needle) -> bool {
        let wanted = needle.lines.iter().map(|line| &line.text).join("\n");
        let finder = Finder::new(&wanted);
        // Matches may overlap, and only one of them have the attributes.
        let find_from =
            |start: usize| Some(start + finder.find(self.text.as_bytes().get(start..)?)?);
        std::iter::successors(find_from(0), |found| find_from(found + 1)).any(|mut at| {
            needle.lines.iter().all(|line| {
                let has_them = line
                    .attributes
                    .iter()
                    .all(|wanted| self.attributes_at(at).contains(wanted));
                at += line.text.len() + 1;
                has_them
            })
        })
    }

    /// The attributes of the line that a byte of the text is in.
    fn attributes_at(&self, offset: usize) -> Vec<Attribute> {
        let index = self
            .lines
            .partition_point(|(start, _)| *start <= offset)
            .checked_sub(1);
        let command = index.and_then(|index| self.runtime.command(self.lines.get(index)?.1));
        match command.map(|command| &command.kind) {
            Some(CommandKind::Line(line)) => Attribute::all_of(line),
            _ => Vec::new(),
        }
    }

    /// The line most like the first of the needle's that was never said, with its attributes.
    fn nearest(&self, needle: &Needle) -> Option<String> {
        let is_absent = |line: &&NeedleLine| !self.text.contains(&line.text);
        let wanted = &needle
            .lines
            .iter()
            .find(is_absent)
            .or(needle.lines.first())?
            .text;
        let said = self
            .lines
            .iter()
            .filter_map(|(start, _)| Some((*start, self.text.get(*start..)?.lines().next()?)));
        let words_shared =
            |text: &str| wanted.split(' ').filter(|word| text.contains(word)).count();
        let likeliest = said
            .map(|(start, text)| (words_shared(text), start, text))
            .k_largest(LINES_COMPARED);
        let scored =
            likeliest.map(|(_, start, text)| (strsim::sorensen_dice(wanted, text), start, text));
        let (_, start, text) = scored.max_by(|left, right| left.0.total_cmp(&right.0))?;
        Some(match self.attributes_at(start).as_slice() {
            [] => text.to_owned(),
            attributes => text.replacen(':', &format!("{{{}}}:", attributes.iter().join(" ")), 1),
        })
    }
}
