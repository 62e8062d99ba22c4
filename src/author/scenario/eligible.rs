//! `expect.eligible`, and the rule that a test may only walk what a game would present.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_yaml::Value;

use super::plan::Plan;
use crate::author::script::problem::miss;
use crate::author::script::walk::Walk;
use crate::author::why::{Grounds, premise_name};
use crate::bundle::Text;
use crate::runtime::Verdict;

const PREMISES: [&str; 6] = ["once", "after", "spentBy", "when", "gate", "terminal"];

/// The verdict expected of one beat.
#[derive(Clone, Copy)]
pub enum Claim {
    Eligible,
    /// Closed, perhaps by one premise in particular.
    Ineligible(Option<&'static str>),
}

/// The value of `expect.eligible`.
pub enum Wanted {
    Unstated,
    /// Of everything that the test presents.
    All(Claim),
    Each(IndexMap<Text, Claim>),
}

/// A verdict, and its reason in words.
struct Judged {
    verdict: Verdict,
    why: String,
}

impl Claim {
    fn read(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(true) => Some(Self::Eligible),
            Value::Bool(false) => Some(Self::Ineligible(None)),
            Value::Mapping(keys) if keys.len() == 1 => {
                let named = keys
                    .get(Value::Bool(false))
                    .or(keys.get("false"))?
                    .as_str()?;
                Some(Self::Ineligible(Some(
                    PREMISES.into_iter().find(|premise| *premise == named)?,
                )))
            }
            _ => None,
        }
    }

    fn judge(self, id: &str, Judged { verdict, why }: &Judged) -> Option<String> {
        let got = match (self, verdict) {
            (Self::Eligible, Verdict::Eligible) => return None,
            (Self::Ineligible(named), Verdict::Ineligible { premise })
                if named.is_none_or(|named| named == premise_name(premise)) =>
            {
                return None;
            }
            (_, Verdict::Eligible) => "true".to_owned(),
            (_, Verdict::Ineligible { premise }) => {
                format!("false ({}): {}", premise_name(premise), why)
            }
            (_, Verdict::Unknown { .. }) => why.clone(),
        };
        let expected = match self {
            Self::Eligible => "true".to_owned(),
            Self::Ineligible(None) => "false".to_owned(),
            Self::Ineligible(Some(premise)) => format!("false ({premise})"),
        };
        Some(miss(format_args!("eligible {id}"), expected, got))
    }
}

impl Wanted {
    pub fn read(value: Option<&Value>) -> Result<Self, String> {
        let Some(value) = value else {
            return Ok(Self::Unstated);
        };
        let each = || {
            let claims = value.as_mapping()?.iter();
            claims
                .map(|(id, claim)| Some((Text::deserialize(id).ok()?, Claim::read(claim)?)))
                .collect::<Option<_>>()
        };
        (Claim::read(value).map(Self::All))
            .or_else(|| each().map(Self::Each))
            .ok_or_else(|| {
                format!(
                    "`expect.eligible` is `true`, `false` or `{{ false: {} }}`, alone or by id",
                    PREMISES.join(" | ")
                )
            })
    }

    /// Puts each claim under its beat's own id.
    pub fn resolve(self, id_of: impl Fn(&str) -> Result<Text, String>) -> Result<Self, String> {
        let Self::Each(claims) = self else {
            return Ok(self);
        };
        let resolved = claims
            .into_iter()
            .map(|(name, claim)| Ok((id_of(&name)?, claim)));
        resolved
            .collect::<Result<_, String>>()
            .map(Self::Each)
            .map_err(|why| format!("`expect.eligible`: {why}"))
    }
}

/// The verdicts of one test.
pub struct Verdicts<'a> {
    plan: &'a Plan<'a>,
    /// For each beat claimed by id: its verdict when last presented, else under the mocks alone.
    claimed: IndexMap<&'a Text, (Claim, Judged)>,
    misses: Vec<String>,
}

impl<'a> Verdicts<'a> {
    pub fn new(plan: &'a Plan<'a>, walk: &Walk) -> Self {
        let mut verdicts = Self {
            plan,
            claimed: IndexMap::new(),
            misses: Vec::new(),
        };
        match &plan.wanted {
            Wanted::Each(claims) => {
                verdicts.claimed = claims
                    .iter()
                    .map(|(id, claim)| (id, (*claim, verdicts.verdict(id, walk))))
                    .collect();
            }
            Wanted::All(_) if plan.parts.is_empty() => {
                verdicts
                    .misses
                    .push(miss("eligible", "a verdict", "nothing presented"))
            }
            _ => {}
        }
        verdicts
    }

    /// Judges what is about to be presented, and says whether to walk it.
    pub fn admits(&mut self, id: &Text, walk: &Walk) -> bool {
        let verdict = self.verdict(id, walk);
        let is_closed = matches!(verdict.verdict, Verdict::Ineligible { .. });
        if let Wanted::All(claim) = self.plan.wanted {
            self.misses.extend(claim.judge(id, &verdict));
        } else if let Some((_, latest)) = self.claimed.get_mut(id) {
            *latest = verdict;
        } else if is_closed {
            let why = verdict.why;
            let advice = "change the mocks, or expect `eligible: false`";
            self.misses
                .push(format!("`{id}` would never be presented: {why}; {advice}"));
            return true;
        }
        !is_closed
    }

    pub fn misses(mut self) -> Vec<String> {
        self.misses.extend(
            self.claimed
                .iter()
                .filter_map(|(id, (claim, verdict))| claim.judge(id, verdict)),
        );
        self.misses
    }

    fn verdict(&self, id: &str, walk: &Walk) -> Judged {
        let grounds = Grounds {
            runtime: walk.subject.runtime,
            state: &walk.state,
            member: self.plan.member.as_deref(),
        };
        let candidate = grounds
            .runtime
            .eligibility(grounds.state, id, grounds.member);
        let verdict = candidate.map_or(Verdict::Eligible, |candidate| candidate.verdict);
        Judged {
            why: grounds.explain(&verdict),
            verdict,
        }
    }
}
