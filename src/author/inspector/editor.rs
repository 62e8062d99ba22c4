//! Opens the line on screen in the author's editor.

use std::ffi::OsString;
use std::path::Path;

use tokio::process::Command;

use super::{Context, Reply};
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
    let words = chosen
        .and_then(|editor| shlex::split(&editor))
        .unwrap_or_default();
    let (program, options) = words
        .split_first()
        .ok_or("Set EDITOR to your editor's command, and start again.")?;
    // An absolute path cannot be taken for an option.
    let file = std::path::absolute(&at.file).map_err(|error| error.to_string())?;
    let mut command = Command::new(program);
    command
        .args(options)
        .args(arguments(program, &file, at.line));
    let program = program.clone();
    let work = async move {
        match command.status().await {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("`{program}` ended with {status}")),
            Err(error) => Err(format!("`{program}` did not start: {error}")),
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
fn arguments(program: &str, file: &Path, line: impl std::fmt::Display) -> Vec<OsString> {
    let mut with_line = file.as_os_str().to_owned();
    with_line.push(format!(":{line}"));
    match Path::new(program)
        .file_stem()
        .and_then(|name| name.to_str())
    {
        Some("code" | "code-insiders" | "codium" | "cursor") => vec!["--goto".into(), with_line],
        Some("hx" | "helix" | "subl" | "zed") => vec![with_line],
        Some("notepad") => vec![file.into()],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}
