//! Counts the lines, options, beats and endings that were reached, as their author wrote them.

use indexmap::IndexMap;

use super::marks::Mark;
use super::report::{Coverage, Share, Unreached, UnreachedKind};
use super::search::Search;
use super::story::{Story, commands};
use crate::bundle::{CommandKind, Text};
use crate::runtime::Site;

/// A line or an option at one place of the bundle.
struct Item<'a> {
    site: Site,
    mark: Mark,
    text: &'a str,
    /// What tells it from others of its command or, without a source map, of its component.
    name: &'a str,
}

/// The coverage, and what is missing from it in the order of the files.
pub(super) fn of(search: &Search) -> (Coverage, Vec<Unreached>) {
    let (story, seen) = (search.story, &search.known.seen);
    let mut unreached = Vec::new();
    let mut tally = |kind, items: &mut dyn Iterator<Item = Item>| {
        let (share, missed) = tally(story, items, |mark| seen[mark]);
        let listed = |item: Item| Unreached {
            place: story.subject.place(item.site),
            kind,
            text: item.text.to_owned(),
        };
        unreached.extend(missed.into_iter().map(listed));
        share
    };
    let (lines_reached, options) = (
        tally(UnreachedKind::Line, &mut lines(story)),
        tally(UnreachedKind::Option, &mut options(story)),
    );

    let beats = story
        .marks
        .beats
        .iter()
        .enumerate()
        .filter(|(number, _)| !seen[story.marks.beat(*number)]);
    let listed = unreached.len();
    unreached.extend(beats.map(|(_, (id, declared))| Unreached {
        place: story.subject.place_in(declared.document, declared.command),
        kind: UnreachedKind::Beat,
        text: (*id).to_owned(),
    }));
    let beats = Share::less(story.marks.beats.len(), unreached.len() - listed);
    unreached.sort_by(|a, b| a.place.cmp(&b.place));

    let unaided = search
        .seen_unaided
        .as_ref()
        .map(|seen| self::tally(story, &mut lines(story), |mark| seen[mark]).0);
    let missed = unreached_endings(search).count();
    let coverage = Coverage {
        lines: lines_reached,
        options,
        beats,
        endings: Share::less(search.endings.len() + missed, missed),
        lines_by_acting_as_the_game: unaided.map_or(0, |unaided| lines_reached.seen - unaided.seen),
    };
    (coverage, unreached)
}

/// Whether nothing is left to reach.
pub(super) fn is_complete(search: &Search) -> bool {
    let (story, seen) = (search.story, &search.known.seen);
    let is_plainly_missed = |item: Item| !seen[item.mark] && component(story, item.site).is_none();
    !lines(story).chain(options(story)).any(is_plainly_missed)
        && (0..story.marks.beats.len()).all(|beat| seen[story.marks.beat(beat)])
        && unreached_endings(search).next().is_none()
        && tally(story, &mut lines(story).chain(options(story)), |mark| {
            seen[mark]
        })
        .1
        .is_empty()
}

fn component<'a>(story: &Story<'a>, site: Site) -> Option<&'a Text> {
    Some(
        &story
            .runtime
            .command(site)?
            .marks
            .as_ref()?
            .source
            .as_ref()?
            .component,
    )
}

pub(super) fn unreached_endings<'a>(search: &'a Search) -> impl Iterator<Item = &'a Text> {
    search
        .story
        .endings
        .declared
        .iter()
        .filter(|name| !search.endings.contains_key(*name))
}

fn lines<'a>(story: &'a Story) -> impl Iterator<Item = Item<'a>> {
    commands(story.bundle()).filter_map(|(site, kind)| {
        let CommandKind::Line(line) = kind else {
            return None;
        };
        // The last part of a line's id is its speaker and its number in the component.
        let name = line.line_id.rsplit(['.', '_']).next().unwrap_or_default();
        Some(Item {
            site,
            mark: story.marks.at(site),
            text: &line.text,
            name,
        })
    })
}

fn options<'a>(story: &'a Story) -> impl Iterator<Item = Item<'a>> {
    commands(story.bundle()).flat_map(|(site, kind)| {
        let numbered = kind.options().iter().zip(story.marks.at(site)..);
        numbered.map(move |(option, mark)| Item {
            site,
            mark,
            text: &option.text,
            name: &option.id,
        })
    })
}

/// How many items were seen, and those that were not. All expansions of a component's item are one.
fn tally<'a>(
    story: &Story,
    items: &mut dyn Iterator<Item = Item<'a>>,
    is_seen: impl Fn(Mark) -> bool,
) -> (Share, Vec<Item<'a>>) {
    let (mut total, mut missed, mut expanded) = (0, Vec::new(), IndexMap::new());
    for item in items {
        let Some(component) = component(story, item.site) else {
            total += 1;
            missed.extend((!is_seen(item.mark)).then_some(item));
            continue;
        };
        let written = story
            .subject
            .map
            .and_then(|map| map.command(item.site.document, item.site.command));
        let is_line = matches!(story.command(item.site), Some(CommandKind::Line(_)));
        let name = if is_line && written.is_some() {
            ""
        } else {
            item.name
        };
        let was_seen = is_seen(item.mark);
        expanded
            .entry((component, written, name))
            .or_insert((item, false))
            .1 |= was_seen;
    }
    total += expanded.len();
    missed.extend(
        expanded
            .into_values()
            .filter(|(_, was_seen)| !was_seen)
            .map(|(item, _)| item),
    );
    (Share::less(total, missed.len()), missed)
}
