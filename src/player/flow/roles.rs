//! What each occasion is for. A bundle does not say, so this reads the clock, the declared
//! raises, the shape of the beats and the customary words in an occasion's name.

use super::survey::Survey;
use crate::bundle::{IndexBeat, Occasion, OccasionTarget, Once, ProjectIndex, Select};
use crate::player::in_words;

/// What a whole playthrough is called in names such as `runStart` and `gameEnd`.
const WHOLE_RUN: [&str; 3] = ["run", "game", "story"];
const BEGINNINGS: [&str; 5] = ["start", "begin", "opening", "intro", "prologue"];

/// Who raises an occasion, and when.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The reader, from the menu.
    Ordinary,
    /// The clock, a directive or a reward.
    Automatic,
    /// The title screen's: raised ahead of a run, and never in it.
    Title,
    /// Raised as a run starts, and never again.
    RunStart,
    /// Raised as a run starts, and ordinary from then on.
    Start,
    /// It has no beats and is raised just before time passes, for the objectives it judges.
    BeforeTime,
    /// Raising it closes the run.
    RunEnd,
}

/// An occasion as it is declared and answered.
pub(super) struct Usage<'a> {
    pub(super) name: &'a str,
    pub(super) declared: Option<&'a Occasion>,
    pub(super) beats: Vec<&'a IndexBeat>,
    /// The target of each objective and handler that waits for it.
    pub(super) listeners: Vec<Option<&'a str>>,
}

impl Usage<'_> {
    pub(super) fn select(&self) -> Select {
        self.declared
            .map_or(Select::First, |declared| declared.select)
    }

    /// Whether it can be raised with no target, payload or pick.
    fn is_plain(&self) -> bool {
        match self.declared {
            Some(declared) => {
                declared.target == OccasionTarget::Any(false)
                    && declared.payload.is_empty()
                    && declared.select != Select::All
            }
            None => {
                self.beats.iter().all(|beat| beat.target.is_none())
                    && self.listeners.iter().all(Option::is_none)
            }
        }
    }

    /// The `term` of a `newTerm` whose beats all play once, which makes a term a whole run.
    pub(super) fn name_of_a_run(&self) -> Option<String> {
        let noun = in_words(self.name).strip_prefix("new ")?.to_owned();
        let is_calendar = ["slot", "morning", "day", "night", "week"].contains(&noun.as_str());
        let plays_once =
            self.select() == Select::Sequence && self.beats.iter().all(|beat| is_one_time(beat));
        (self.is_plain() && plays_once && !is_calendar && !self.beats.is_empty()).then_some(noun)
    }

    /// Whether it is named like `caseOpen` or `voyageStart`, and all that answers it plays once,
    /// whatever the state.
    pub(super) fn may_open(&self) -> bool {
        let name = in_words(self.name);
        let is_named_so = name
            .rsplit(' ')
            .next()
            .is_some_and(|word| word == "open" || BEGINNINGS.contains(&word));
        is_named_so
            && self.is_plain()
            && self
                .beats
                .iter()
                .all(|beat| is_one_time(beat) && beat.when.is_none())
    }

    /// `run_names` are the story's own words for a run.
    pub(super) fn role(&self, index: &ProjectIndex, survey: &Survey, run_names: &[String]) -> Role {
        let by_clock = index
            .clock
            .iter()
            .flat_map(|clock| clock.raises())
            .flatten()
            .any(|name| name == self.name);
        // The clock cannot pick for the reader, so its `select: all` occasions stay on offer.
        if survey.raised.contains(self.name) || (by_clock && self.select() != Select::All) {
            return Role::Automatic;
        }
        let is_own = |noun: &str| run_names.iter().any(|own| own == noun);
        let is_untargeted = self
            .declared
            .is_some_and(|declared| declared.target == OccasionTarget::Any(false));
        match in_words(self.name).split(' ').collect::<Vec<_>>()[..] {
            [noun, "end" | "over"]
                if (is_untargeted || self.is_plain())
                    && (WHOLE_RUN.contains(&noun) || is_own(noun)) =>
            {
                Role::RunEnd
            }
            _ if !self.is_plain() => Role::Ordinary,
            ["title"] | ["title", "screen"] => Role::Title,
            [word] if BEGINNINGS.contains(&word) => Role::Start,
            ["new", noun] | [noun, "start"] if WHOLE_RUN.contains(&noun) => Role::RunStart,
            ["new", noun] if is_own(noun) => Role::Start,
            _ if self.beats.is_empty() && index.clock.is_some() => Role::BeforeTime,
            _ => Role::Ordinary,
        }
    }
}

/// Whether presenting a beat spends it for the rest of the run.
pub(crate) fn is_one_time(beat: &IndexBeat) -> bool {
    matches!(beat.once, Some(Once::Run | Once::User)) && beat.spent_by.is_none()
}
