//! The core staging directives, declared as a plugin would declare them.

use super::decl::{Bound, Directive, Field, Lowering};
use crate::bundle::FieldType;
use crate::source::yaml::Type;

/// A kind of staging record.
pub struct Record {
    pub name: &'static str,
    /// Whether it blocks, unless the author says.
    pub wait: Option<bool>,
    /// Each attribute, with the vocabulary that its values come from, if any.
    pub attrs: &'static [(&'static str, &'static str)],
    /// The attribute that it cannot do without.
    pub required: &'static str,
}

const fn record(
    name: &'static str,
    wait: Option<bool>,
    required: &'static str,
    attrs: &'static [(&'static str, &'static str)],
) -> Record {
    Record {
        name,
        wait,
        attrs,
        required,
    }
}

pub const RECORDS: &[Record] = &[
    record(
        "bg",
        Some(true),
        "",
        &[("location", ""), ("time", ""), ("assetId", "")],
    ),
    record(
        "music",
        None,
        "",
        &[
            ("playback", "musicPlayback"),
            ("mood", "mood"),
            ("volume", "volume"),
            ("assetId", ""),
        ],
    ),
    record("sfx", None, "", &[("sound", ""), ("assetId", "")]),
    record(
        "vfx",
        None,
        "",
        &[("type", "vfxType"), ("label", ""), ("transition", "")],
    ),
    record(
        "actor",
        None,
        "character",
        &[
            ("character", ""),
            ("anchor", "anchor"),
            ("action", "action"),
            ("emotion", "emotion"),
            ("costume", "costume"),
        ],
    ),
    record(
        "camera",
        Some(false),
        "",
        &[
            ("focus", ""),
            ("framing", "framing"),
            ("move", "cameraMove"),
            ("transition", "transition"),
        ],
    ),
    record(
        "cg",
        Some(false),
        "assetId",
        &[("assetId", ""), ("display", ""), ("layout", "cgLayout")],
    ),
    record(
        "video",
        Some(true),
        "assetId",
        &[("assetId", ""), ("display", "")],
    ),
    record("sequence", Some(true), "name", &[("name", "sequence")]),
];

impl Record {
    pub fn named(name: &str) -> Option<&'static Self> {
        RECORDS.iter().find(|record| record.name == name)
    }

    /// The lowering that takes each field from the attribute of the same name.
    pub fn lowering(&self) -> Lowering {
        let mut lowering = Lowering::default();
        lowering.record = self.name.into();
        lowering.fields = self
            .attrs
            .iter()
            .map(|&(name, _)| (name.into(), Bound::to_attr(name.into())))
            .collect();
        lowering
    }

    pub fn directive(&self) -> Directive {
        let attr = |&(name, domain): &(&str, &str)| Field {
            name: name.into(),
            ty: Type::Value(match (name, domain) {
                ("display", _) => FieldType::Enum(vec!["show".into(), "hide".into()]),
                (_, "") => FieldType::String,
                _ => FieldType::Domain(domain.into()),
            }),
            required: name == self.required,
            default: None,
            on: Vec::new(),
            shape: None,
        };
        let mut directive = Directive::default();
        directive.name = self.name.into();
        directive.attrs = self.attrs.iter().map(attr).collect();
        directive.lower = Some(self.lowering());
        directive
    }
}
