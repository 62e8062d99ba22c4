//! The pictures of a stage at rest, and the look-up of their files.

use std::collections::HashSet;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::scene::{Layer, Place, Source};
use crate::intake::file_inside;
use crate::player::bindings::Anchor;
use crate::player::{ActorView, StageView};

/// How far apart actors who share an anchor are stood, as a fraction of the width.
const SHOULDER_ROOM: f32 = 0.22;
/// More actors than this are on stage, but not drawn.
const MAX_ACTORS: usize = 16;

/// What can be drawn of a [`StageView`].
#[derive(Debug, Clone, Default)]
pub struct Tableau {
    pub background: Option<Layer>,
    /// By cast id, in order of entry.
    pub actors: Vec<(String, Layer)>,
    pub cg: Option<Layer>,
}

impl Tableau {
    pub fn new(view: &StageView, files: &mut Files) -> Self {
        let background = view
            .background
            .as_ref()
            .and_then(|view| view.file.as_deref());
        let cg = view
            .cg
            .as_ref()
            .and_then(|cg| Some(Layer::new(files.find(&cg.file)?, Place::Fitted(cg.layout))));
        let drawn = view
            .actors
            .iter()
            .filter_map(|actor| Some((actor, files.find(actor.file.as_deref()?)?)));
        let (drawn, sources): (Vec<_>, Vec<_>) = drawn.take(MAX_ACTORS).unzip();
        let actors = drawn.iter().zip(sources).map(|(actor, source)| {
            let place = Place::Standing(side_by_side(actor, &drawn));
            (actor.character.clone(), Layer::new(source, place))
        });
        Self {
            actors: actors.collect(),
            background: background
                .and_then(|file| files.find(file))
                .map(Layer::backdrop),
            cg,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.background.is_none() && self.actors.is_empty() && self.cg.is_none()
    }

    pub fn actor(&self, id: &str) -> Option<&Layer> {
        let found = self.actors.iter().find(|(character, _)| character == id);
        found.map(|(_, layer)| layer)
    }
}

/// The actor's anchor, moved aside for others who have the same one.
fn side_by_side(actor: &ActorView, all: &[&ActorView]) -> Anchor {
    let sharing = all.iter().filter(|other| other.anchor == actor.anchor);
    let count = sharing.clone().count().max(1) as f32;
    let earlier = sharing
        .take_while(|other| other.character != actor.character)
        .count();
    let step = SHOULDER_ROOM.min(1.0 / count);
    let x = actor.anchor.x + (earlier as f32 - (count - 1.0) / 2.0) * step;
    Anchor { x, ..actor.anchor }
}

/// Finds the story's picture files, leaving out those that cannot be shown.
pub struct Files {
    folder: PathBuf,
    found: FxHashMap<String, Option<Source>>,
    broken: HashSet<Source>,
}

impl Files {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            found: FxHashMap::default(),
            broken: HashSet::new(),
        }
    }

    pub fn find(&mut self, file: &str) -> Option<Source> {
        let look = || {
            let path = file_inside(&self.folder, file).ok()?;
            let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
            Some(Source {
                path: path.into(),
                modified: metadata.modified().ok(),
            })
        };
        let source = self.found.entry(file.to_owned()).or_insert_with(look);
        source
            .clone()
            .filter(|source| !self.broken.contains(source))
    }

    /// Looks at the disk afresh from now on.
    pub fn forget(&mut self) {
        self.found.clear();
    }

    /// Leaves `source` out until its file changes. Says whether that is news.
    pub fn mark_broken(&mut self, source: Source) -> bool {
        self.broken.insert(source)
    }
}
