//! Plays a story unattended, as a reader could, and reports what it reached and what went wrong.
//!
//! A `playthrough` makes moves by the player's own flow. A `run` strings together the moves that
//! a `reader` picks, and notes each new `mark`. The `search` plays rounds of runs, each starting
//! where an earlier one found something or aiming at a `goal`, until nothing new turns up.

mod conditions;
mod coverage;
mod endings;
mod fault;
mod goal;
mod log;
mod marks;
mod place;
mod playthrough;
mod reader;
mod report;
mod run;
mod search;
mod shorten;
mod story;
mod text;
mod trail;
mod trap;
mod turn;
mod values;
mod warnings;

use std::path::Path;
use std::time::Instant;

pub use fault::FaultKind;
pub use place::Place;
pub use report::*;

use crate::player::bindings::Bindings;
use crate::runtime::Runtime;
use crate::source::SourceMap;

/// The story to explore.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub runtime: &'a Runtime,
    pub bindings: &'a Bindings,
    /// Without one, places are positions in compiled documents.
    pub map: Option<&'a SourceMap>,
    /// The bindings' file, if the story has one.
    pub bindings_file: Option<&'a Path>,
    /// The folder that bound files are in.
    pub assets: &'a Path,
}

/// How to explore. The same options always give the same report.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub seed: u64,
    /// Stop here even if coverage is still growing.
    pub max_runs: Option<u64>,
}

/// How far an exploration has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    pub runs: u64,
    /// The lines shown in all.
    pub lines: u64,
    pub failures: usize,
}

/// Explores a story on the current `rayon` pool, calling `on_progress` after each round.
pub fn explore(subject: Subject, options: Options, on_progress: impl FnMut(Progress)) -> Report {
    let story = story::Story::new(subject);
    let started = Instant::now();
    let search = search::Search::complete(&story, options, on_progress);
    Report::of(&search, options.seed, started.elapsed())
}
