//! Finds the dead ends that do not look like one: the menu goes on, but leads nowhere.

use rustc_hash::FxHashSet;

use super::log::Log;
use super::playthrough::Playthrough;
use super::story::Story;
use super::turn::{Move, Turn};
use crate::player::flow::OfferKind;
use crate::runtime::Await;

/// The most states searched for a way out. Past that, the story is given the benefit of the doubt.
const MAX_STATES: usize = 64;

/// Logs a dead end if no moves from this idle can reach the story's declared ending.
pub(super) fn check(story: &Story, playthrough: &Playthrough, log: &mut Log) {
    let applies = playthrough.owes_an_ending(story) && matches!(playthrough.turn(), Turn::Idle(_));
    if applies
        && log
            .rehearse(|_| false, |log| is_closed_in(story, playthrough, log))
            .0
    {
        playthrough.dead_end(story, "nothing that can be done leads on", log);
    }
}

fn is_closed_in(story: &Story, playthrough: &Playthrough, log: &mut Log) -> bool {
    let (mut pending, mut states) = (vec![playthrough.clone()], FxHashSet::default());
    while let Some(here) = pending.pop() {
        let turn = here.turn();
        let may_get_out = matches!(here.state.waiting(), Await::Ended { .. })
            || matches!(turn, Turn::BetweenRuns | Turn::Over)
            || !here.owes_an_ending(story)
            || turn.offers(OfferKind::Time)
            || turn.offers(OfferKind::Engine);
        let Some(moves) = turn
            .moves()
            .filter(|moves| !may_get_out && states.len() + moves.len() <= MAX_STATES)
        else {
            return false;
        };
        for step in moves.iter().filter(|step| **step != Move::EndTheStory) {
            let mut next = here.clone();
            next.make(story, step, log);
            pending.extend(states.insert(next.state.digest()).then_some(next));
        }
    }
    true
}
