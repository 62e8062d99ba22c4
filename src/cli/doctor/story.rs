//! The checks of a story itself: that it loads, and who would answer its calls.

use super::report::{Finding, count};
use crate::cli::Failure;
use crate::cli::programs::{self, Call, Programs};
use crate::cli::story::Story;

pub fn unloadable(failure: &Failure) -> Finding {
    Finding::problem(
        format_args!("it does not load\n{failure}"),
        "correct what is named above; `lute-tui --watch` reloads a story each time you save it",
    )
}

pub fn contents(story: &Story) -> Vec<Finding> {
    let documents = count(story.runtime.bundle().artifacts.len(), "document");
    let loads = Finding::fine(format_args!(
        "{} loads, with {documents}",
        story.location.path.display()
    ));
    let warnings = story
        .warnings
        .iter()
        .map(|warning| Finding::warning(warning, "correct it in the bindings file"));
    [loads].into_iter().chain(warnings).collect()
}

pub fn calls(story: &Story, programs: &Programs, args: &programs::Args) -> Vec<Finding> {
    let calls = Call::all_in(&story.runtime);
    let mut findings: Vec<_> = calls
        .iter()
        .map(|call| handler_of(call, programs))
        .collect();
    if findings.is_empty() {
        findings.push(Finding::fine("the story calls out to nothing"));
    }
    let unused = args.unused(&story.runtime).into_iter();
    findings.extend(
        unused.map(|why| {
            Finding::warning(why, "name a bridge or a plugin record from the list above")
        }),
    );
    findings
}

fn handler_of(call: &Call, programs: &Programs) -> Finding {
    let Call { role, tag, .. } = call;
    match programs.find(call) {
        Some(program) if program.exists() => {
            Finding::fine(format_args!("{call} is handed to {program}"))
        }
        Some(program) => Finding::problem(
            format_args!("{call} is handed to {program}, which is not found or cannot be run"),
            "install it, make it executable, or give its path, such as ./my-game",
        ),
        None => Finding::fine(format_args!(
            "{call} {}; {} {tag}=COMMAND hands it to a program",
            role.by_default(),
            role.option()
        )),
    }
}
