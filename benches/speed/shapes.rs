//! Stories that are large in one unusual direction each.

use std::path::Path;

use crate::Result;
use crate::project::{Project, prose};

/// A kind of story, at any size.
pub struct Shape {
    /// What its size counts.
    pub name: &'static str,
    /// The larger of the two sizes measured; the smaller is a tenth of it.
    pub size: usize,
    /// Writes the project.
    pub write: fn(&Path, usize) -> Result<()>,
    /// The occasion to raise, and its target, that plays the story.
    pub raise: (&'static str, Option<&'static str>),
    /// Whether the occasion is raised once for each unit of size, or once in all.
    pub raised_for_each: bool,
}

pub const SHAPES: [Shape; 5] = [
    Shape {
        name: "scenes on one occasion",
        size: 5_000,
        write: scenes,
        raise: ("start", None),
        raised_for_each: true,
    },
    Shape {
        name: "choices in one scene",
        size: 5_000,
        write: choices,
        raise: ("start", None),
        raised_for_each: false,
    },
    Shape {
        name: "quests",
        size: 500,
        write: quests,
        raise: ("start", None),
        raised_for_each: true,
    },
    Shape {
        name: "facts under recursive rules",
        size: 20_000,
        write: facts,
        raise: ("start", None),
        raised_for_each: false,
    },
    Shape {
        name: "targets in the idle menu",
        size: 1_000,
        write: targets,
        raise: ("visit", Some("place.p0")),
        raised_for_each: false,
    },
];

const COUNTER: &str = "state:\n  run.count: { type: int, default: 0 }\n";

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn line(number: usize) -> String {
    format!("@narrator: {}\n", prose(number))
}

fn scenes(folder: &Path, count: usize) -> Result<()> {
    let project = Project::create(folder, "", COUNTER)?;
    (0..count).try_for_each(|n| {
        let body = format!("## Scene\n{}", line(n));
        project.document(&format!("scene{n:05}"), "scene", "on: start\n", &body)
    })
}

fn choices(folder: &Path, count: usize) -> Result<()> {
    let branch = |n| {
        let line = line(n);
        format!(
            "<branch id=\"fork{n}\">\n\
             <choice id=\"left\" text=\"Left\">\n::set{{run.count += 1}}\n{line}</choice>\n\
             <choice id=\"right\" text=\"Right\">\n{line}</choice>\n</branch>\n"
        )
    };
    let body = format!("## Maze\n{}", each(count, branch));
    Project::create(folder, "", COUNTER)?.document("maze", "scene", "on: start\n", &body)
}

/// Each day's work completes one more quest.
fn quests(folder: &Path, count: usize) -> Result<()> {
    let project = Project::create(folder, "", COUNTER)?;
    let quest = |n| {
        format!(
            "<quest id=\"task{n}\" title=\"Task {n}\" start=\"true\" tier=\"run\">\n\
             <objective id=\"work\" title=\"Work\" done=\"run.count > {n}\"/>\n\
             <on event=\"questComplete\">\n{}</on>\n</quest>\n",
            line(n)
        )
    };
    project.document("tasks", "quest", "", &each(count, quest))?;
    let keys = format!("on: start\nonce: false\nwhen: run.count < {count}\n");
    let body = format!("## Work\n{}::set{{run.count += 1}}\n", line(0));
    project.document("work", "scene", &keys, &body)
}

/// One long road; the scene cuts and mends it, and asks each time whether its end is in reach.
fn facts(folder: &Path, count: usize) -> Result<()> {
    let towns = each(count, |n| format!("t{n}, "));
    let roads = each(count, |n| format!("  - \"road(t{n}, t{})\"\n", n + 1));
    let schema = format!(
        "entities:\n  town: {{ members: [{towns}t{count}] }}\n\
         relations:\n  at: {{ args: [town] }}\n  road: {{ args: [town, town] }}\n  \
         reach: {{ args: [town], derive: true }}\n\
         rules:\n  - \"reach(A) :- at(A)\"\n  - \"reach(B) :- reach(A), road(A, B)\"\n\
         facts:\n  - \"at(t0)\"\n{roads}"
    );
    let ask = format!(
        "@narrator{{when=\"holds('reach', ['t{count}'])\"}}: The road is open.\n\
         @narrator: The carter shrugs.\n"
    );
    let round = |n| {
        let road = format!("road(t{n}, t{})", n + 1);
        format!("::retract{{{road}}}\n{ask}::assert{{{road}}}\n{ask}")
    };
    let body = format!("## Road\n{}", each(5, round));
    Project::create(folder, "", &schema)?.document("road", "scene", "on: start\n", &body)
}

fn targets(folder: &Path, count: usize) -> Result<()> {
    let visit = |n| {
        let line = line(n);
        format!("<beat id=\"p{n}\" on=\"visit\" target=\"place.p{n}\">\n{line}</beat>\n")
    };
    Project::create(folder, "", COUNTER)?.document("places", "lore", "", &each(count, visit))
}
