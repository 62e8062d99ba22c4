//! A script's `choose` and `bridges`, and which of them answers each question.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::format::{mapping, only_key};
use super::walk::{Answerer, Stop};
use crate::bundle::{Map, Text};
use crate::intake::did_you_mean;
use crate::runtime::{BridgeCall, Construct, Menu, OptionVerdict, Scalar, Writes};

/// The value of `choose`, by the id of a branch or hub.
pub type Decisions = IndexMap<Text, Decision>;

/// The value of `bridges`: by directive, one answer for each call.
pub type Bridges = IndexMap<Text, Vec<BridgeAnswer>>;

/// What is done at a menu.
#[derive(Clone, PartialEq)]
pub enum Reply {
    Option(Text),
    Timeout,
}

/// The replies for one branch or hub.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Scalar", into = "Scalar")]
pub enum Decision {
    /// A hub's every visit; a branch's showings in turn, or all of them if there is one reply.
    List(Vec<Reply>),
    /// A list for each visit or showing. Lute has no way to say that a hub's visits differ.
    PerVisit(Vec<Vec<Reply>>),
}

impl Decision {
    /// Every option that it names.
    pub fn options(&self) -> impl Iterator<Item = &Text> {
        let visits = match self {
            Self::List(replies) => std::slice::from_ref(replies),
            Self::PerVisit(visits) => visits,
        };
        visits.iter().flatten().filter_map(|reply| match reply {
            Reply::Option(option) => Some(option),
            Reply::Timeout => None,
        })
    }

    fn reply(&self, menu: &Menu, visit: usize) -> Option<&Reply> {
        let turn = menu.presentation as usize;
        match self {
            Self::PerVisit(visits) => visits.get(visit)?.get(turn),
            Self::List(replies) if menu.construct == Construct::Hub => replies.get(turn),
            Self::List(replies) if replies.len() == 1 => replies.first(),
            Self::List(replies) => replies.get(visit),
        }
    }
}

impl TryFrom<Scalar> for Decision {
    type Error = &'static str;

    fn try_from(value: Scalar) -> Result<Self, Self::Error> {
        fn reply(value: &Scalar) -> Option<Reply> {
            match value {
                Scalar::List(_) | Scalar::Null => None,
                Scalar::Map(_) => {
                    (only_key(value, "timeout")? == &Scalar::Bool(true)).then_some(Reply::Timeout)
                }
                option => Some(Reply::Option(option.to_string().into())),
            }
        }
        fn replies(value: &Scalar) -> Option<Vec<Reply>> {
            match value {
                Scalar::List(items) => items.iter().map(reply).collect(),
                one => Some(vec![reply(one)?]),
            }
        }
        let per_visit = || match &value {
            Scalar::List(visits) => visits.iter().map(replies).collect(),
            _ => None,
        };
        (replies(&value).map(Self::List))
            .or_else(|| per_visit().map(Self::PerVisit))
            .ok_or("a decision is an option's id, `{ timeout: true }` or a list of those")
    }
}

impl From<Decision> for Scalar {
    fn from(decision: Decision) -> Self {
        let reply = |reply: &Reply| match reply {
            Reply::Option(option) => Self::Text(option.clone()),
            Reply::Timeout => mapping("timeout", Self::Bool(true)),
        };
        let list = |replies: &Vec<Reply>| Self::List(replies.iter().map(reply).collect());
        match &decision {
            Decision::List(replies) => match replies.as_slice() {
                [only] => reply(only),
                _ => list(replies),
            },
            Decision::PerVisit(visits) => Self::List(visits.iter().map(list).collect()),
        }
    }
}

/// The answer to one bridge call.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a bridge answer is `{ field: value }` or `{ fields, writes }`"
)]
pub enum BridgeAnswer {
    Long {
        #[serde(default)]
        fields: Map<Scalar>,
        #[serde(default)]
        writes: Writes,
    },
    Flat(Map<Scalar>),
}

impl BridgeAnswer {
    /// The result's fields, and the host's own writes.
    pub fn parts(&self) -> (Map<Scalar>, Writes) {
        match self.clone() {
            Self::Long { fields, writes } => (fields, writes),
            Self::Flat(fields) => (fields, Writes::default()),
        }
    }
}

/// The answers written on a script, an include or a step.
#[derive(Default)]
pub struct Given {
    pub choose: Decisions,
    pub bridges: Bridges,
    /// Timed menus that `choose` does not name run out.
    pub timeout: bool,
}

/// One use of a [`Given`], and how much of it is used up.
struct Scope<'a> {
    given: &'a Given,
    visits: FxHashMap<&'a str, usize>,
    calls: FxHashMap<&'a str, usize>,
    timed_out: bool,
}

/// The answers in force: a step's, then those of each include around it, then the script's.
#[derive(Default)]
pub struct Answers<'a> {
    scopes: Vec<Scope<'a>>,
}

impl<'a> Answers<'a> {
    /// Lays answers over those in force, each from its start.
    pub fn enter(&mut self, given: &'a Given) {
        self.scopes.push(Scope {
            given,
            visits: FxHashMap::default(),
            calls: FxHashMap::default(),
            timed_out: false,
        });
    }

    /// Drops the innermost answers, and says which of them had to be used and was not.
    pub fn leave(&mut self) -> Option<String> {
        let scope = self.scopes.pop()?;
        if scope.given.timeout && !scope.timed_out {
            return Some("`timeout: true` met no timed choice".to_owned());
        }
        scope.given.bridges.iter().find_map(|(tag, answers)| {
            let taken = scope.calls.get(tag.as_str()).copied().unwrap_or(0);
            (taken < answers.len())
                .then(|| format!("no call took answer {} of `bridges.{tag}`", taken + 1))
        })
    }

    /// Whether any `choose` in force names this menu.
    pub fn decides(&self, menu: &Menu) -> bool {
        self.scopes
            .iter()
            .any(|scope| scope.given.choose.contains_key(&menu.id))
    }

    /// The next answer for a call of `tag`, if one is left.
    pub fn next_bridge(&mut self, tag: &str) -> Option<&'a BridgeAnswer> {
        self.scopes.iter_mut().rev().find_map(|scope| {
            let (tag, answers) = scope.given.bridges.get_key_value(tag)?;
            let taken = scope.calls.entry(tag).or_default();
            answers.get(*taken).inspect(|_| *taken += 1)
        })
    }

    fn undecided(&self, menu: &Menu) -> Stop {
        let keys = self
            .scopes
            .iter()
            .flat_map(|scope| scope.given.choose.keys());
        Stop::incomplete(format!(
            "`choose` has no decision for `{}`, which offers {}{}",
            menu.id,
            list_open(menu),
            did_you_mean(&menu.id, keys.map(Text::as_str))
        ))
    }
}

impl Answerer for Answers<'_> {
    fn menu(&mut self, menu: &Menu) -> Result<Reply, Stop> {
        for scope in self.scopes.iter_mut().rev() {
            if let Some((id, decision)) = scope.given.choose.get_key_value(&menu.id) {
                let visits = scope.visits.entry(id).or_default();
                *visits += usize::from(menu.presentation == 0);
                return decision
                    .reply(menu, visits.saturating_sub(1))
                    .cloned()
                    .ok_or_else(|| {
                        Stop::incomplete(format!(
                            "`choose.{id}` has run out, and it offers {}",
                            list_open(menu)
                        ))
                    });
            }
            if scope.given.timeout && menu.timeout.is_some() {
                scope.timed_out = true;
                return Ok(Reply::Timeout);
            }
        }
        Err(self.undecided(menu))
    }

    fn bridge(&mut self, call: &BridgeCall) -> Result<(Map<Scalar>, Writes), Stop> {
        self.next_bridge(&call.tag)
            .map(BridgeAnswer::parts)
            .ok_or_else(|| {
                let fields: Vec<_> = call
                    .results
                    .keys()
                    .map(|field| format!("{field}: …"))
                    .collect();
                Stop::incomplete(format!(
                    "`::{0}` has no answer; give one with `bridges: {{ {0}: [{{ {1} }}] }}`",
                    call.tag,
                    fields.join(", ")
                ))
            })
    }
}

/// The ids of the options that are on offer.
pub fn open_options(menu: &Menu) -> impl Iterator<Item = &Text> {
    let open = menu
        .options
        .iter()
        .filter(|option| option.verdict == OptionVerdict::Open && !option.undecided);
    open.map(|option| &option.id)
}

fn list_open(menu: &Menu) -> String {
    super::problem::list(open_options(menu))
}
