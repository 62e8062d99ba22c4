//! Plays a story through the library, always taking the first thing on offer.

use std::path::Path;

use lute_tui::player::Agenda;
use lute_tui::player::bindings::Bindings;
use lute_tui::player::flow::{Effect, Flow, Idle};
use lute_tui::runtime::{Await, Input, Runtime, Seed};
use lute_tui::source;

use crate::Result;

/// A playthrough to the story's end.
pub struct Played {
    pub runtime: Runtime,
    pub inputs: Vec<Input>,
    /// How many menus a reader would have answered.
    pub questions: usize,
}

pub fn play(story: &Path) -> Result<Played> {
    let runtime = Runtime::load(source::load(story, &source::Options::default())?.bundle)?;
    let flow = Flow::new(&runtime, &Bindings::default());
    let (mut state, _) = runtime.begin(&Seed::default())?;
    let (mut agenda, mut inputs, mut questions) = (Agenda::default(), Vec::new(), 0);
    agenda.plan(flow.opening(&runtime, &state));
    loop {
        let input = if let Await::Choice { request, menu } = state.waiting() {
            questions += 1;
            Input::Choose {
                request: *request,
                option: menu.options[0].id.clone(),
            }
        } else if let Some((input, _)) = agenda.take() {
            input
        } else {
            let next = match flow.at_idle(&runtime, &state, inputs.last()) {
                Idle::Unasked(next) => next,
                Idle::Menu(offers) => {
                    let Effect::Send(next) = &offers[0].effect else {
                        break;
                    };
                    questions += 1;
                    next.clone()
                }
                Idle::End => break,
            };
            agenda.plan(next.iter().cloned());
            continue;
        };
        runtime.step(&mut state, &input)?;
        inputs.push(input);
    }
    Ok(Played {
        runtime,
        inputs,
        questions,
    })
}
