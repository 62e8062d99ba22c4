//! What an exploration found. It serializes as the output of `smoke --json`.

use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::fault::{Doubt, FaultKind};
use super::search::Search;
use super::shorten::{self, Route};
use super::{Place, coverage, warnings};

/// The result of exploring a story. Its texts are the story's own, and not yet safe to print.
#[derive(Debug, Clone, Serialize)]
pub struct Report {
    pub seed: u64,
    pub runs: u64,
    /// The lines shown in all.
    pub lines: u64,
    /// The time spent exploring.
    pub seconds: f64,
    pub coverage: Coverage,
    /// The endings that were reached.
    pub endings: Vec<Ending>,
    /// The declared endings that were not.
    #[serde(rename = "unreachedEndings")]
    pub unreached_endings: Vec<String>,
    pub unreached: Vec<Unreached>,
    pub failures: Vec<Failure>,
    pub warnings: Vec<Warning>,
}

/// How much of a story was reached.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    pub lines: Share,
    pub options: Share,
    /// Scenes, bundle beats and entries.
    pub beats: Share,
    pub endings: Share,
    /// The lines that were seen only after runs began to supply what a game engine would.
    pub lines_by_acting_as_the_game: usize,
}

/// How many of something were seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Share {
    pub seen: usize,
    pub total: usize,
}

impl Share {
    pub(super) fn less(total: usize, missed: usize) -> Self {
        Self {
            seen: total - missed,
            total,
        }
    }

    /// All of nothing is 100. It is rounded down to a tenth, so that 100 means all.
    pub fn percent(self) -> f64 {
        (self.seen * 1000)
            .checked_div(self.total)
            .map_or(100.0, |tenths| tenths as f64 / 10.0)
    }
}

/// A way in which runs ended.
#[derive(Debug, Clone, Serialize)]
pub struct Ending {
    pub name: String,
    pub times: u64,
}

/// Something that no run reached.
#[derive(Debug, Clone, Serialize)]
pub struct Unreached {
    pub kind: UnreachedKind,
    #[serde(flatten)]
    pub place: Place,
    /// The text of a line or option; the id of a beat.
    pub text: String,
}

/// What an [`Unreached`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum UnreachedKind {
    Line,
    Option,
    Beat,
}

/// Something that a reader can run into.
#[derive(Debug, Clone, Serialize)]
pub struct Failure {
    pub kind: FaultKind,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
    /// The fewest moves found that lead to it, in words.
    pub path: Vec<String>,
    /// The text of a play script that makes those moves.
    #[serde(skip)]
    pub script: String,
    /// The file that the script has been written to.
    #[serde(rename = "script", skip_serializing_if = "Option::is_none")]
    pub script_file: Option<String>,
}

/// Something to look into, which fails nothing.
#[derive(Debug, Clone, Serialize)]
pub struct Warning {
    pub kind: WarningKind,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

/// What a [`Warning`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum WarningKind {
    /// A failure that was met only with state that the real game may never write.
    ActingAsTheGame,
    /// A dead end that was met only after a first run.
    LaterRun,
    MissingAsset,
    MissingVoice,
    MissingTranslation,
}

impl Report {
    pub(super) fn of(search: &Search, seed: u64, time: Duration) -> Self {
        let (coverage, unreached) = coverage::of(search);
        let (failures, mut warnings) = faults(search);
        warnings.extend(warnings::missing_files(search.story.subject));
        warnings.extend(warnings::missing_translations(search.story.subject));
        warnings.sort_by_key(|warning| warning.kind);
        Self {
            seed,
            runs: search.runs,
            lines: search.lines,
            seconds: time.as_secs_f64(),
            coverage,
            endings: search
                .endings
                .iter()
                .map(|(name, &times)| Ending {
                    name: name.to_string(),
                    times,
                })
                .collect(),
            unreached_endings: coverage::unreached_endings(search)
                .map(ToString::to_string)
                .collect(),
            unreached,
            failures,
            warnings,
        }
    }
}

/// Each fault once, by its shortest route: as a failure if any route to it is beyond doubt.
fn faults(search: &Search) -> (Vec<Failure>, Vec<Warning>) {
    let (story, known) = (search.story, &search.known);
    let budget = shorten::BUDGET / known.faults.len().max(1) as u64;
    let mut routes: Vec<_> = (known.faults.par_iter())
        .filter_map(|(&id, &(spot, _))| {
            Route::shortest(story, id, &known.trails.path(spot), budget)
        })
        .map(|route| (story.subject.place_or_bindings(route.fault.id.site), route))
        .collect();
    routes.sort_by_cached_key(|(place, route)| {
        (
            place.clone(),
            route.fault.id.kind,
            route.fault.id.doubt,
            route.steps.len(),
        )
    });
    routes.dedup_by_key(|(place, route)| (place.clone(), route.fault.id.kind));
    routes.into_iter().partition_map(|(place, route)| {
        let (kind, message) = (route.fault.id.kind, route.fault.message.clone());
        let Some(doubt) = route.fault.id.doubt else {
            let script = route.script(story);
            return itertools::Either::Left(Failure {
                kind,
                place,
                message,
                path: route.steps,
                script,
                script_file: None,
            });
        };
        itertools::Either::Right(Warning {
            kind: match doubt {
                Doubt::ActedAsTheGame => WarningKind::ActingAsTheGame,
                Doubt::LaterRun => WarningKind::LaterRun,
            },
            place,
            message: format!(
                "{}: {message} (after {})",
                kind.in_words(),
                super::text::path_in_words(&route.steps)
            ),
        })
    })
}
