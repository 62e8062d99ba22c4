//! State slots, entity kinds, enums, relations and Datalog rules.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay, skip_serializing_none};

use super::{BinaryOp, Cel, Literal, Map, Text};

/// A declared state slot.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StateEntry {
    pub path: Text,
    /// `bool`, `int`, `double`, `string`, `enum`, `narrativeTime`, `list<…>`, `map<…>` or `record`.
    #[serde(rename = "type")]
    pub ty: Text,
    /// The members of an enum.
    pub domain: Option<Vec<Text>>,
    pub default: Option<Literal>,
    pub owner: Option<Owner>,
    /// `branch:<id>` or `quest:<id>` on a slot that the compiler declared.
    pub provenance: Option<Text>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub labels: Map<Text>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub label_forms: Map<LabelForms>,
}

/// Who writes a slot, when not the story.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Owner {
    Engine,
}

/// A label at the start of a sentence, and with its article.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LabelForms {
    pub start: Option<Text>,
    pub indefinite: Option<Text>,
}

/// A kind of thing that facts are about.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntityKind {
    pub name: Text,
    /// Absent on an open kind.
    pub members: Option<Vec<Text>>,
    /// The engine makes the members.
    pub open: bool,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub labels: Map<Text>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub label_forms: Map<LabelForms>,
}

/// A named set of members.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Enum {
    pub name: Text,
    pub members: Vec<Text>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub labels: Map<Text>,
}

/// A relation that facts belong to.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    pub name: Text,
    /// The entity kind or enum of each argument.
    pub args: Vec<Text>,
    /// Absent on a derived relation.
    pub tier: Option<Tier>,
    pub derive: bool,
    pub reserved: bool,
    /// The arguments that determine the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub key: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excludes: Vec<Text>,
}

/// How long state, facts or a quest last.
#[derive(Debug, Clone, PartialEq, Eq, Hash, SerializeDisplay, DeserializeFromStr)]
pub enum Tier {
    Scene,
    Run,
    User,
    App,
    Quest,
    Season(Text),
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Scene => "scene",
            Self::Run => "run",
            Self::User => "user",
            Self::App => "app",
            Self::Quest => "quest",
            Self::Season(name) => return write!(f, "season:{name}"),
        })
    }
}

impl FromStr for Tier {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let plain = [Self::Scene, Self::Run, Self::User, Self::App, Self::Quest];
        (text
            .strip_prefix("season:")
            .map(|name| Self::Season(name.into())))
        .or_else(|| plain.into_iter().find(|known| known.to_string() == text))
        .ok_or("expected scene, run, user, app, quest or season:<name>")
    }
}

/// A ground fact. In a retraction, `_` matches any argument.
#[derive(Debug, Clone, Default, Eq, Hash, PartialOrd, Ord, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub relation: Text,
    pub args: Vec<Text>,
}

/// A Datalog rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub head: Atom,
    pub body: Vec<Premise>,
    pub raw: Text,
}

/// A relation applied to terms.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Atom {
    pub relation: Text,
    pub terms: Vec<Term>,
}

/// An argument in a rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Term {
    Var { name: Text },
    Const { value: Text },
}

/// One condition of a rule's body.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Premise {
    Atom {
        atom: Atom,
        negated: bool,
    },
    Guard {
        cel: Cel,
    },
    /// `lhs = rhs`, or `!=` when negated.
    Cmp {
        lhs: Term,
        rhs: Term,
        negated: bool,
    },
    /// Compares the number of matching facts, or of their `distinct` values, with `n`.
    Count {
        atom: Atom,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        distinct: Vec<Text>,
        op: BinaryOp,
        n: u64,
    },
}
