//! Schedules a `<timeline>`'s clips into one ordered run of commands.

use super::attrs::Attrs;
use super::stream::Item;
use super::{Env, Lowerer, misplaced};
use crate::bundle::{Barrier, CommandKind, Family, Marks};
use crate::source::problem::Result;
use crate::source::syntax::Node;

impl Lowerer {
    pub(super) fn timeline(&mut self, node: &Node<'_>, env: &Env<'_>) -> Result<()> {
        let mut attrs = Attrs::of(node, env);
        let duration = attrs.seconds("duration")?;
        attrs.finish()?;
        let mut clips = Vec::new();
        let mut last_end = 0.0f64;
        for track in node.children() {
            if track.tag() != Some("track") {
                return Err(misplaced(track, "directly in a timeline", &["track"]));
            }
            let mut attrs = Attrs::of(track, env);
            ["subject", "channel", "property"]
                .into_iter()
                .try_for_each(|key| attrs.text(key).map(drop))?;
            attrs.finish()?;
            let mut cursor = 0.0;
            for clip in track.children() {
                let start = Attrs::of(clip, env).seconds("at")?.unwrap_or(cursor);
                let (items, length) = self.clip(clip, start, env)?;
                // Lute's clock counts milliseconds, so 0.1 + 0.2 is 0.3.
                cursor = ((start + length) * 1000.0).round() / 1000.0;
                last_end = last_end.max(cursor);
                clips.push((start, items));
            }
        }
        clips.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        self.items
            .extend(clips.into_iter().flat_map(|(_, items)| items));
        self.emit_bare(
            node.at,
            CommandKind::Barrier(Barrier {
                timeline: self.timelines,
                at: duration.unwrap_or(last_end),
            }),
        );
        self.timelines += 1;
        Ok(())
    }

    /// A clip's commands, placed at `start`, and how long they last.
    fn clip(&mut self, node: &Node<'_>, start: f64, env: &Env<'_>) -> Result<(Vec<Item>, f64)> {
        let first = self.items.len();
        self.node(
            node,
            &Env {
                in_track: true,
                ..*env
            },
        )?;
        let mut items = self.items.split_off(first);
        let mut length = 0.0f64;
        for item in &mut items {
            let marks: &mut Option<Box<Marks>> = match item {
                Item::Command(command, _)
                    if matches!(
                        command.kind.family(),
                        Family::Staging | Family::State | Family::Plugin
                    ) =>
                {
                    &mut command.marks
                }
                Item::Clear(_, marks) => marks,
                _ => {
                    return Err(node
                        .at
                        .problem("a track holds staging directives and `::set`, with no `when`"));
                }
            };
            let timing = marks.get_or_insert_default().timing.get_or_insert_default();
            (timing.at, timing.timeline) = (Some(start), Some(self.timelines));
            length = length.max(timing.duration.unwrap_or(0.0));
        }
        Ok((items, length))
    }
}
