//! Opens the line on screen in the author's editor.

use std::ffi::OsString;
use std::path::Path;

use super::{Context, Reply};
use crate::intake::{CommandLine, Program};
use crate::player::{Handler, InspectorEffect, InspectorReply};

pub fn open(context: &Context) -> Reply<InspectorReply> {
    let map = context
        .map
        .ok_or("A compiled story has no source to open.")?;
    let at = context
        .site
        .and_then(|site| map.command(site.document, site.command))
        .ok_or("No line is on screen.")?;
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|editor| !editor.trim().is_empty());
    let editor = chosen.ok_or("Set EDITOR to your editor's command, and start again.")?;
    let folder = std::env::current_dir().map_err(|error| error.to_string())?;
    let program = Program::new(
        &CommandLine::try_from(editor)?,
        &folder,
        context.subject.root,
    );
    let mut command = program.command();
    // An absolute path cannot be taken for an option.
    command.args(arguments(program.file(), &folder.join(&at.file), at.line));
    let work = async move {
        match command.status().await {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("{program} ended with {status}")),
            Err(error) => Err(format!("{program} did not start: {error}")),
        }
    };
    let handler = Handler {
        needs_terminal: true,
        ..Handler::new(work)
    };
    Ok(InspectorReply {
        text: format!("Opening {at}"),
        effect: Some(InspectorEffect::Run(handler)),
    })
}

/// How to tell this editor to open a file at a line.
fn arguments(program: &Path, file: &Path, line: u32) -> Vec<OsString> {
    let mut with_line = file.as_os_str().to_owned();
    with_line.push(format!(":{line}"));
    match program.file_stem().and_then(|name| name.to_str()) {
        Some("code" | "code-insiders" | "codium" | "cursor") => vec!["--goto".into(), with_line],
        Some("hx" | "helix" | "subl" | "zed") => vec![with_line],
        Some("notepad") => vec![file.into()],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}
