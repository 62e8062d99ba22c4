//! Lists the picture and sound files that a story would use, for the tools that check them.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::bundle::{Bundle, CommandKind};
use crate::player::bindings::Bindings;
use crate::runtime::Site;

/// What a file is expected to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AssetKind {
    Picture,
    /// Music or an effect.
    Sound,
    /// A line's recording, which any line may lack.
    Voice,
}

/// A file that a story uses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UsedFile {
    /// Relative to the assets folder, and not yet checked to stay inside it.
    pub file: String,
    pub kind: AssetKind,
    /// The first command that uses it, if one does.
    pub first_use: Option<Site>,
}

/// Each file that a command resolves to or the bindings name, once, in story order.
/// Videos are left out, since a terminal shows only their captions.
pub fn used_files(bundle: &Bundle, bindings: &Bindings) -> Vec<UsedFile> {
    let mut files = Vec::new();
    let mut seen = FxHashSet::default();
    let mut add = |file: String, kind, first_use| {
        if seen.insert(file.clone()) {
            files.push(UsedFile {
                file,
                kind,
                first_use,
            });
        }
    };
    for (document, artifact) in bundle.artifacts.iter().enumerate() {
        for (command, written) in artifact.commands.iter().enumerate() {
            if let Some((file, kind)) = file_of(&written.kind, bindings) {
                add(file, kind, Some(Site { document, command }));
            }
        }
    }
    bound_pictures(bindings).for_each(|file| add(file.to_owned(), AssetKind::Picture, None));
    bound_sounds(bindings).for_each(|file| add(file.to_owned(), AssetKind::Sound, None));
    files
}

/// The keys that the bindings lack for what a story stages, such as `music.moods.calm`.
pub fn unbound_names(bundle: &Bundle, bindings: &Bindings) -> IndexSet<String> {
    let commands = bundle.commands();
    let unbound = commands.filter(|command| file_of(&command.kind, bindings).is_none());
    let key = |kind: &CommandKind| match kind {
        CommandKind::Background(background) => {
            Some(format!("backgrounds.{}", background.location.as_ref()?))
        }
        CommandKind::Music(music) if !music.stop => {
            Some(format!("music.moods.{}", music.mood.as_ref()?))
        }
        CommandKind::Sfx(sfx) => Some(format!("sfx.{}", sfx.sound.as_ref()?)),
        CommandKind::Actor(actor)
            if !bindings.characters.contains_key(actor.character.as_str()) =>
        {
            Some(format!("characters.{}", actor.character))
        }
        _ => None,
    };
    unbound.filter_map(|command| key(&command.kind)).collect()
}

fn file_of(command: &CommandKind, bindings: &Bindings) -> Option<(String, AssetKind)> {
    let (file, kind) = match command {
        CommandKind::Line(line) => {
            return Some((bindings.voice_file(&line.voice_key)?, AssetKind::Voice));
        }
        CommandKind::Cg(cg) => (bindings.asset_file(&cg.asset_id), AssetKind::Picture),
        CommandKind::Background(background) => {
            (bindings.backdrop_file(background)?, AssetKind::Picture)
        }
        CommandKind::Music(music) => (
            bindings.music_file(music.asset_id.as_deref(), music.mood.as_deref())?,
            AssetKind::Sound,
        ),
        CommandKind::Sfx(sfx) => (bindings.sfx_file(sfx)?, AssetKind::Sound),
        _ => return None,
    };
    Some((file.to_owned(), kind))
}

fn bound_pictures(bindings: &Bindings) -> impl Iterator<Item = &str> {
    let places = bindings
        .backgrounds
        .values()
        .flat_map(|it| [&it.image].into_iter().chain(it.times.values()));
    let outfits = bindings
        .characters
        .values()
        .flat_map(|it| [&it.sprite].into_iter().chain(it.costumes.values()));
    let sprites = outfits.flat_map(|it| [&it.default].into_iter().chain(it.emotions.values()));
    let endings = bindings
        .ui
        .ended
        .iter()
        .flat_map(|ended| ended.screens.values())
        .map(|it| &it.background);
    let screens = bindings
        .ui
        .title
        .iter()
        .map(|title| &title.background)
        .chain(endings)
        .flatten();
    places
        .chain(sprites)
        .map(String::as_str)
        .chain(screens.map(|id| bindings.asset_file(id)))
}

fn bound_sounds(bindings: &Bindings) -> impl Iterator<Item = &str> {
    let title = bindings
        .ui
        .title
        .iter()
        .flat_map(|title| &title.music)
        .map(|id| bindings.asset_file(id));
    bindings
        .music
        .moods
        .values()
        .chain(bindings.sfx.values())
        .map(String::as_str)
        .chain(title)
}
