//! Stories that are large in one unusual direction each.

use std::path::Path;

use crate::Result;
use crate::project::{Project, prose};

/// A kind of story, at any size.
pub struct Shape {
    /// Its folder's name.
    pub id: &'static str,
    pub name: &'static str,
    size: usize,
    /// Writes the project.
    pub write: fn(&Path, usize) -> Result<()>,
}

impl Shape {
    /// A tenth of the size that its name gives, and that size.
    pub fn sizes(&self) -> [usize; 2] {
        [self.size / 10, self.size]
    }
}

pub const SHAPES: [Shape; 6] = [
    Shape {
        id: "scenes",
        name: "5,000 scenes on one occasion",
        size: 5_000,
        write: scenes,
    },
    Shape {
        id: "choices",
        name: "5,000 choices in one scene",
        size: 5_000,
        write: choices,
    },
    Shape {
        id: "quests",
        name: "500 quests",
        size: 500,
        write: quests,
    },
    Shape {
        id: "facts",
        name: "20,000 facts under recursive rules",
        size: 20_000,
        write: facts,
    },
    Shape {
        id: "targets",
        name: "1,000 targets in the idle menu",
        size: 1_000,
        write: targets,
    },
    Shape {
        id: "schema",
        name: "1,000 scenes on a large schema",
        size: 1_000,
        write: large_schema,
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

pub fn choices(folder: &Path, count: usize) -> Result<()> {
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

/// The story is over after fifty visits, so both sizes show as many menus.
fn targets(folder: &Path, count: usize) -> Result<()> {
    let visit = |n| {
        let line = line(n);
        format!(
            "<beat id=\"p{n}\" on=\"visit\" target=\"place.p{n}\">\n{line}::set{{run.count += 1}}\n</beat>\n"
        )
    };
    let schema = format!("{COUNTER}terminal: run.count >= 50\n");
    Project::create(folder, "", &schema)?.document("places", "lore", "", &each(count, visit))
}

/// Each compiled scene repeats the whole schema, which is as large at both sizes.
fn large_schema(folder: &Path, count: usize) -> Result<()> {
    const TOWNS: usize = 200;
    let state = each(TOWNS, |n| {
        format!("  run.fame{n}: {{ type: int, default: 0 }}\n")
    });
    let towns = each(TOWNS, |n| format!("t{n}, "));
    let rules = each(TOWNS, |n| {
        format!("  - 'known(t{n}) :- mapped(t{n}), cel(\"run.fame{n} > 2\")'\n")
    });
    let facts = each(TOWNS, |n| format!("  - mapped(t{n})\n"));
    let schema = format!(
        "state:\n{state}entities:\n  town: {{ members: [{towns}home] }}\n\
         relations:\n  mapped: {{ args: [town] }}\n  known: {{ args: [town], derive: true }}\n\
         rules:\n{rules}facts:\n{facts}"
    );
    let project = Project::create(folder, "", &schema)?;
    (0..count).try_for_each(|n| {
        let body = format!("## Scene\n{}::set{{run.fame{} += 1}}\n", line(n), n % TOWNS);
        project.document(&format!("scene{n:04}"), "scene", "on: start\n", &body)
    })
}

/// Lines with no choice between them.
pub fn monologue(folder: &Path, count: usize) -> Result<()> {
    let body = format!("## Monologue\n{}", each(count, line));
    Project::create(folder, "", COUNTER)?.document("monologue", "scene", "on: start\n", &body)
}

/// A new background of that many pixels for each line.
pub fn slide_show(folder: &Path, count: usize, pixels: usize) -> Result<()> {
    let project = Project::create(folder, "", COUNTER)?;
    let slide = |n| format!("::bg{{location=\"place{n}\" wait=\"false\"}}\n{}", line(n));
    project.document(
        "slides",
        "scene",
        "on: start\n",
        &format!("## Slides\n{}", each(count, slide)),
    )?;
    project.backgrounds(count, pixels)
}
