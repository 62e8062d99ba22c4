//! A report in words, for a terminal or a log. Long lists are cut; the JSON has them whole.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::report::{Failure, Report, Share, Unreached, UnreachedKind, WarningKind};
use crate::intake::printable_line;

const MAX_UNREACHED_ROWS: usize = 40;
const MAX_WARNINGS_OF_A_KIND: usize = 8;
const MAX_PATH_STEPS: usize = 30;
const MAX_QUOTE_CHARS: usize = 60;

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (runs, lines) = (counted(self.runs, "run"), counted(self.lines, "line"));
        writeln!(
            out,
            "{runs} showed {lines} in {:.2} s (seed {}).\n",
            self.seconds, self.seed
        )?;
        self.write_coverage(out)?;
        self.write_unreached(out)?;
        self.write_warnings(out)?;
        self.failures
            .iter()
            .try_for_each(|failure| write!(out, "\n{failure}"))?;
        match self.failures.len() {
            0 => writeln!(out, "\nNo failures."),
            count => writeln!(out, "\n{}.", counted(count as u64, "failure")),
        }
    }
}

impl Report {
    fn write_coverage(&self, out: &mut Formatter) -> fmt::Result {
        let all = &self.coverage;
        let width = all.lines.total.max(all.options.total).to_string().len();
        for (name, share) in [
            ("Lines", all.lines),
            ("Options", all.options),
            ("Beats", all.beats),
            ("Endings", all.endings),
        ] {
            let Share { seen, total } = share;
            if total > 0 {
                writeln!(
                    out,
                    "{name:<8} {seen:>width$} of {total:<width$}  {:>5.1}%",
                    share.percent()
                )?;
            }
        }
        if all.lines_by_acting_as_the_game > 0 {
            let lines = counted(all.lines_by_acting_as_the_game as u64, "line");
            writeln!(
                out,
                "\n{lines} took acting as the game: state, facts or events that an engine supplies."
            )?;
        }
        let reached = self.endings.iter().map(|ending| &ending.name).join(", ");
        for (which, names) in [
            ("reached", reached),
            ("never reached", self.unreached_endings.join(", ")),
        ] {
            if !names.is_empty() {
                writeln!(out, "\nEndings {which}: {}", printable_line(&names))?;
            }
        }
        Ok(())
    }

    /// Lines that follow closely on what was not reached share its row.
    fn write_unreached(&self, out: &mut Formatter) -> fmt::Result {
        let follows = |before: &Unreached, next: &Unreached| {
            let is_near = before
                .place
                .line
                .zip(next.place.line)
                .is_some_and(|(before, next)| next <= before + 2);
            next.kind == UnreachedKind::Line && before.place.file == next.place.file && is_near
        };
        let rows: Vec<_> = self
            .unreached
            .chunk_by(follows)
            .filter_map(<[_]>::split_first)
            .collect();
        if !rows.is_empty() {
            writeln!(out, "\nNever reached")?;
        }
        for (first, lines) in rows.iter().take(MAX_UNREACHED_ROWS) {
            let what = match first.kind {
                UnreachedKind::Line => quoted(&first.text),
                UnreachedKind::Option => format!("the option {}", quoted(&first.text)),
                UnreachedKind::Beat => format!("the beat {}", printable_line(&first.text)),
            };
            let more = (!lines.is_empty())
                .then(|| format!(" and {} after it", counted(lines.len() as u64, "line")));
            writeln!(out, "  {}: {what}{}", first.place, more.unwrap_or_default())?;
        }
        write_rest(out, rows.len(), MAX_UNREACHED_ROWS)
    }

    fn write_warnings(&self, out: &mut Formatter) -> fmt::Result {
        for warnings in self.warnings.chunk_by(|a, b| a.kind == b.kind) {
            let heading = warnings.first().map_or("", |warning| match warning.kind {
                WarningKind::ActingAsTheGame => "only after acting as the game",
                WarningKind::LaterRun => "only in a later run",
                WarningKind::MissingAsset => "missing pictures and sounds",
                WarningKind::MissingVoice => "missing voice files",
                WarningKind::MissingTranslation => "missing translations",
            });
            writeln!(out, "\nWarning: {heading}")?;
            for warning in warnings.iter().take(MAX_WARNINGS_OF_A_KIND) {
                writeln!(
                    out,
                    "  {}: {}",
                    warning.place,
                    printable_line(&warning.message)
                )?;
            }
            write_rest(out, warnings.len(), MAX_WARNINGS_OF_A_KIND)?;
        }
        Ok(())
    }
}

impl Display for Failure {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(
            out,
            "{}: {}: {}",
            self.place,
            self.kind.in_words(),
            printable_line(&self.message)
        )?;
        writeln!(
            out,
            "  after {}",
            printable_line(&path_in_words(&self.path))
        )?;
        self.script_file
            .iter()
            .try_for_each(|file| writeln!(out, "  replayed by {}", printable_line(file)))
    }
}

/// The moves in order. A repeated one is counted, and a long path keeps its end.
pub(super) fn path_in_words(steps: &[String]) -> String {
    let counted = |(times, step): (usize, &String)| {
        if times > 1 {
            format!("{step} ({times} times)")
        } else {
            step.clone()
        }
    };
    let mut steps: Vec<_> = steps.iter().dedup_with_count().map(counted).collect();
    if steps.len() > MAX_PATH_STEPS {
        steps.splice(..steps.len() - MAX_PATH_STEPS, ["...".to_owned()]);
    }
    std::iter::once("New game".to_owned())
        .chain(steps)
        .join(" > ")
}

fn write_rest(out: &mut Formatter, count: usize, shown: usize) -> fmt::Result {
    match count.saturating_sub(shown) {
        0 => Ok(()),
        rest => writeln!(out, "  and {rest} more, which --json lists"),
    }
}

fn quoted(text: &str) -> String {
    let start: String = text.chars().take(MAX_QUOTE_CHARS).collect();
    format!(
        "\"{}{}\"",
        printable_line(&start),
        if start.len() < text.len() { "..." } else { "" }
    )
}

fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        indicatif::HumanCount(count),
        if count == 1 { "" } else { "s" }
    )
}
