//! Builds a staging record from a directive's attributes.

use super::Env;
use crate::bundle::{
    Actor, Background, Camera, Cg, CommandKind, Literal, Map, Music, Sequence, Sfx, Text, Vfx,
    Video,
};
use crate::source::declarations::EnumDecl;
use crate::source::plugin::decl::Lowering;
use crate::source::problem::Unplaced;
use crate::source::yaml::text_of;

impl Env<'_> {
    pub(super) fn staging(
        &self,
        attrs: &Map<Literal>,
        lowering: &Lowering,
    ) -> Unplaced<CommandKind> {
        let field = |name: &str| lowering.fields.get(name)?.value(attrs).map(text_of);
        let required = |name: &str| field(name).unwrap_or_default();
        let flag = |name: &str| field(name).map(|value| value == "true");
        let display = || field("display").unwrap_or_else(|| "show".into());
        let listed = |name: &str, domain: &str, list: fn(&EnumDecl) -> &[Text]| {
            field(name)
                .zip(self.world.enums.get(domain))
                .is_some_and(|(member, declared)| list(declared).contains(&member))
        };
        ["character", "focus"]
            .into_iter()
            .filter_map(field)
            .try_for_each(|id| self.check_cast(&id))?;
        Ok(match lowering.record.as_str() {
            "bg" => CommandKind::Background(Box::new(Background {
                location: field("location"),
                time: field("time"),
                asset_id: field("assetId"),
            })),
            "music" => CommandKind::Music(Box::new(Music {
                playback: field("playback"),
                stop: listed("playback", "musicPlayback", |declared| &declared.stops),
                mood: field("mood"),
                volume: field("volume"),
                asset_id: field("assetId"),
            })),
            "sfx" => CommandKind::Sfx(Box::new(Sfx {
                sound: field("sound"),
                asset_id: field("assetId"),
            })),
            "vfx" => CommandKind::Vfx(Box::new(Vfx {
                effect: required("type"),
                label: field("label"),
                transition: field("transition"),
            })),
            "actor" => CommandKind::Actor(Box::new(Actor {
                character: field("character")
                    .filter(|id| !id.is_empty())
                    .ok_or("an actor needs a `character`")?,
                anchor: field("anchor"),
                action: field("action"),
                exit: listed("action", "action", |declared| &declared.exits)
                    .then_some(true)
                    .or(flag("exit")),
                emotion: field("emotion"),
                costume: field("costume"),
                pos_reset: flag("posReset"),
                preload: flag("preload"),
            })),
            "camera" => {
                let camera = Camera {
                    focus: field("focus"),
                    framing: field("framing"),
                    movement: field("move"),
                    transition: field("transition"),
                };
                CommandKind::Camera(Box::new(camera))
            }
            "cg" => CommandKind::Cg(Box::new(Cg {
                asset_id: required("assetId"),
                display: display(),
                layout: field("layout"),
            })),
            "video" => CommandKind::Video(Box::new(Video {
                asset_id: required("assetId"),
                display: display(),
            })),
            _ => CommandKind::Sequence(Sequence {
                name: required("name"),
            }),
        })
    }
}
