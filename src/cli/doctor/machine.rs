//! The checks that need no story: the terminal, sound, configuration and the saves folder.

use std::env;
use std::io::{self, IsTerminal};
use std::path::Path;

use super::report::Finding;
use crate::audio::device;
use crate::cli::Outcome;
use crate::cli::config::{self, Config};
use crate::cli::play::saves_folder;
use crate::cli::story::Story;
use crate::intake::{CommandLine, Program};
use crate::plain::SpeechProgram;
use crate::tui::theme::{Abilities, ColorDepth};
use crate::tui::{Themes, describe_graphics};

/// Columns and rows. Below this, pictures are squeezed or left out.
const ROOMY: (u16, u16) = (60, 20);

pub fn terminal() -> Vec<Finding> {
    let term = env::var("TERM").unwrap_or_default();
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        return vec![Finding::warning(
            "input or output is not a terminal, so stories play in plain mode",
            "for the full screen, run in a terminal with nothing piped; with ssh, add -t",
        )];
    }
    if term == "dumb" {
        return vec![Finding::warning(
            "TERM is dumb, so stories play in plain mode",
            "for the full screen, set TERM to your terminal's name, such as xterm-256color",
        )];
    }
    let Abilities { depth, unicode } = Abilities::detect();
    let symbols = if unicode {
        Finding::fine(format_args!(
            "pictures are drawn in {}",
            describe_graphics()
        ))
    } else {
        Finding::warning(
            "only ASCII is drawn, because of the locale or of TERM",
            "use a terminal emulator, with a UTF-8 locale such as LANG=C.UTF-8",
        )
    };
    vec![size(), colours(depth), symbols]
}

fn size() -> Finding {
    let (columns, rows) = crossterm::terminal::size().unwrap_or_default();
    let size = format!("{columns} columns by {rows} rows");
    if columns >= ROOMY.0 && rows >= ROOMY.1 {
        return Finding::fine(size);
    }
    Finding::warning(
        format_args!("{size} leaves little room for pictures"),
        format_args!("enlarge the window to {} by {} or more", ROOMY.0, ROOMY.1),
    )
}

fn colours(depth: ColorDepth) -> Finding {
    const MORE: &str =
        "set TERM=xterm-256color, and COLORTERM=truecolor if the terminal has 24-bit colour";
    match depth {
        ColorDepth::True => Finding::fine("24-bit colour"),
        ColorDepth::Ansi256 => Finding::fine("256 colours; COLORTERM=truecolor asks for more"),
        ColorDepth::Ansi16 => Finding::warning("16 colours, which are few for pictures", MORE),
        ColorDepth::None => Finding::warning("no colour", format_args!("unset NO_COLOR; {MORE}")),
    }
}

pub fn sound() -> Finding {
    if device::would_play_remotely() {
        return Finding::warning(
            "sound is off in an SSH login, so that it does not play on the remote machine",
            "forward your own sound server, and point PULSE_SERVER at it:\n\
             ssh -R /tmp/my-sound:\"$XDG_RUNTIME_DIR/pulse/native\" HOST\n\
             export PULSE_SERVER=unix:/tmp/my-sound",
        );
    }
    match device::open() {
        Ok(device) => Finding::fine(format_args!("plays on {}", device.name())),
        Err(error) => Finding::warning(
            format_args!("{error}, so sounds are shown as captions"),
            device::ADVICE,
        ),
    }
}

pub fn configuration(config: &Outcome<Config>) -> Vec<Finding> {
    let config = match config {
        Ok(config) => config,
        Err(failure) => {
            return vec![Finding::problem(failure, "correct the file, or remove it")];
        }
    };
    let file = match (&config.written_in, config::folder()) {
        (Some(folder), _) => format!("read from {}", folder.display()),
        (None, Some(folder)) => format!(
            "the defaults; a config.yaml would go in {}",
            folder.display()
        ),
        (None, None) => "the defaults".to_owned(),
    };
    let themes = Themes::load(config::folder().as_deref());
    let broken = themes
        .names()
        .into_iter()
        .filter_map(|name| themes.check(&name).err());
    let broken = broken.map(|why| Finding::problem(why, "correct the theme, or remove its file"));
    [Finding::fine(file), speech(config)]
        .into_iter()
        .chain(broken)
        .collect()
}

fn speech(config: &Config) -> Finding {
    let folder = config.written_in.clone().unwrap_or_default();
    // It is only looked for, so no story bears on it.
    let program = |command: &CommandLine| Program::new(command, &folder, Path::new(""));
    match config.speech.as_ref().map(program) {
        Some(program) if program.exists() => Finding::fine(format_args!("--speak uses {program}")),
        Some(program) => Finding::problem(
            format_args!("the speech program {program} is not found or cannot be run"),
            "install it, or correct `speech:` in config.yaml",
        ),
        None if SpeechProgram::installed(program).is_some() => {
            Finding::fine("--speak has a speech program")
        }
        None => Finding::fine("no speech program; only --speak needs one, such as espeak-ng"),
    }
}

pub fn saves(chosen: Option<&Path>, story: Option<&Story>) -> Vec<Finding> {
    const ELSEWHERE: &str = "name a folder that you can write to with --data-dir";
    let data = match config::data_folder(chosen) {
        Ok(data) => data,
        Err(failure) => {
            return vec![Finding::problem(
                failure,
                format_args!("set HOME, or {ELSEWHERE}"),
            )];
        }
    };
    let check = |what: &str, folder: &Path| match try_writing(folder) {
        Ok(()) => Finding::fine(format_args!("{what} are kept in {}", folder.display())),
        Err(error) => Finding::problem(
            format_args!("{} cannot be written: {}", folder.display(), error.kind()),
            format_args!("free some space or correct its permissions, or {ELSEWHERE}"),
        ),
    };
    let mut findings = vec![check("saves and settings", &data)];
    let own = story.and_then(|story| saves_folder(story, &data).ok());
    findings.extend(own.map(|folder| check("this story's saves", &folder)));
    findings
}

/// Writes a file that leaves no trace, in `folder` or else where that would be made.
fn try_writing(folder: &Path) -> io::Result<()> {
    let folder = std::path::absolute(folder)?;
    let nearest = folder
        .ancestors()
        .find(|above| above.exists())
        .unwrap_or(&folder);
    io::Write::write_all(&mut tempfile::tempfile_in(nearest)?, b"\n")
}
