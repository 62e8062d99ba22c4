//! Answers a scenario test's questions: from its mocks, else as Lute's trace does by itself.

use rustc_hash::FxHashMap;

use crate::author::script::answers::{Answers, Given, Reply};
use crate::author::script::walk::{Answerer, Stop};
use crate::bundle::{Map, Text};
use crate::runtime::{BridgeCall, Construct, Menu, MenuOption, OptionVerdict, Scalar, Writes};

/// The answers of a scenario test.
pub struct Mocks<'a> {
    answers: Answers<'a>,
    /// By hub, which options have been taken in this visit.
    taken: FxHashMap<Text, Vec<bool>>,
}

impl<'a> Mocks<'a> {
    pub fn new(given: &'a Given) -> Self {
        let mut answers = Answers::default();
        answers.enter(given);
        Self {
            answers,
            taken: FxHashMap::default(),
        }
    }

    /// Each open option once, in order, and then the first exit.
    fn tour<'m>(&mut self, menu: &'m Menu) -> Option<&'m MenuOption> {
        let taken = self.taken.entry(menu.id.clone()).or_default();
        if menu.presentation == 0 {
            taken.clear();
        }
        taken.resize(menu.options.len(), false);
        let fresh = menu
            .options
            .iter()
            .zip(taken)
            .find(|(option, taken)| is_open(option) && !option.exit && !**taken);
        match fresh {
            Some((option, taken)) => {
                *taken = true;
                Some(option)
            }
            None => menu
                .options
                .iter()
                .find(|option| is_open(option) && option.exit),
        }
    }
}

fn is_open(option: &MenuOption) -> bool {
    option.verdict == OptionVerdict::Open
}

impl Answerer for Mocks<'_> {
    fn menu(&mut self, menu: &Menu) -> Result<Reply, Stop> {
        let by_default = match menu.construct {
            _ if self.answers.decides(menu) => None,
            Construct::Branch => menu.options.iter().find(|option| is_open(option)),
            Construct::Hub => self.tour(menu),
        };
        match by_default {
            None => self.answers.menu(menu),
            Some(option) if option.undecided => Err(Stop::incomplete(format!(
                "the mocks leave the guard of `{}` undecided; mock what it reads, or `choose` for `{}`",
                option.id, menu.id
            ))),
            Some(option) => Ok(Reply::Option(option.id.clone())),
        }
    }

    /// A call with no answer goes on with its results unknown.
    fn bridge(&mut self, call: &BridgeCall) -> Result<(Map<Scalar>, Writes), Stop> {
        let Some(answer) = self.answers.next_bridge(&call.tag) else {
            return Ok(Default::default());
        };
        let (fields, writes) = answer.parts();
        match call
            .results
            .keys()
            .find(|field| !fields.contains_key(*field))
        {
            Some(field) => Err(Stop::error(format!(
                "an answer of `bridges.{}` lacks `{field}`, which the story reads",
                call.tag
            ))),
            None => Ok((fields, writes)),
        }
    }
}
