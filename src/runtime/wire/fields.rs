//! The fields that a record can have on the wire.

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::Sorted;
use crate::bundle::{CommandKind, Literal, Map, Position, Raise, Role, Segment, Text};
use crate::runtime::{FailedBy, QuestStatus, Scalar};

/// The fields of every kind of record; each fills in its own.
#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Fields<'a> {
    pub answered: Option<Vec<Answered<'a>>>,
    pub r#as: Option<&'a str>,
    pub at: Option<Scalar>,
    pub attrs: Option<Attrs<'a>>,
    pub branch: Option<&'a str>,
    pub bridge_result: Option<&'a str>,
    pub by: Option<&'a str>,
    pub chose: Option<&'a str>,
    pub credited: Option<Credited<'a>>,
    pub done: Option<bool>,
    pub effect: Option<&'a str>,
    pub effect_of: Option<&'a str>,
    pub eligible: Option<bool>,
    pub emotion: Option<&'a str>,
    pub external: Option<bool>,
    pub fact: Option<String>,
    pub failed: Option<bool>,
    pub failed_by: Option<FailedBy>,
    pub first_read: Option<bool>,
    pub grant: Option<Box<Fields<'a>>>,
    pub hub: Option<&'a str>,
    pub id: Option<&'a str>,
    pub ignored: Option<String>,
    pub index: Option<usize>,
    pub ineligible: Option<Vec<&'a Text>>,
    pub instance: Option<u64>,
    pub kind: &'a str,
    pub line_id: Option<&'a str>,
    pub locale_segments: Option<Sorted<&'a Map<Vec<Segment>>>>,
    pub localized: Option<Map<Localized<'a>>>,
    pub note: Option<&'a str>,
    pub objective: Option<&'a str>,
    pub on_failed: Option<bool>,
    pub parent: Option<&'a str>,
    pub parent_status: Option<QuestStatus>,
    pub path: Option<&'a str>,
    pub pattern: Option<String>,
    pub position: Option<Position>,
    pub prompt: Option<&'a str>,
    pub quest: Option<&'a str>,
    pub raises: Option<&'a [Raise]>,
    pub reason: Option<&'a str>,
    pub result: Option<Text>,
    pub reward: Option<Granted<'a>>,
    pub role: Option<Role>,
    pub segments: Option<Sorted<&'a [Segment]>>,
    pub speaker: Option<&'a str>,
    pub spent: Option<Vec<&'a Text>>,
    pub stamps: Option<&'a Map<Literal>>,
    pub state: Option<QuestStatus>,
    pub tag: Option<&'a str>,
    pub text: Option<&'a str>,
    pub texts: Option<&'a Map<Text>>,
    pub timeline: Option<u32>,
    pub unresolved_effects: Option<&'a [Text]>,
    pub value: Option<Scalar>,
    pub voice_key: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Attrs<'a> {
    Staging(Sorted<&'a CommandKind>),
    Plugin(&'a Map<Literal>),
}

#[derive(Serialize)]
pub(super) struct Answered<'a> {
    pub field: &'a str,
    pub value: Scalar,
}

#[derive(Serialize)]
pub(super) struct Credited<'a> {
    pub path: &'a str,
    pub value: Scalar,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Localized<'a> {
    pub line_id: &'a str,
    pub texts: Option<&'a Map<Text>>,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Granted<'a> {
    pub amount: Option<i64>,
    pub amount_max: Option<i64>,
    pub amount_min: Option<i64>,
    pub attrs: Option<&'a Map<Literal>>,
    pub kind: &'a str,
    pub target: Option<&'a str>,
}
