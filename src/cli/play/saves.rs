//! Chooses where this sitting's saves and settings are kept.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crate::bundle::CommandKind;
use crate::cli::failure::warn;
use crate::cli::story::Story;
use crate::cli::{Failure, Outcome, config};
use crate::intake::printable_line;
use crate::plain::{read_line, yes_or_no};
use crate::player::{KeyValueStore, MemoryStore};
use crate::runtime::Runtime;
use crate::store::{FileStore, Found, Identity, Library, Lookalike};

/// The demo keeps one folder, whichever build plays it.
const DEMO_FOLDER: &str = "demo";

/// The stores of one sitting.
pub struct Saves {
    /// This story's saves and profile, if they are to outlast the sitting.
    pub story: Option<Arc<dyn KeyValueStore>>,
    /// The settings that all stories share.
    pub reader: Arc<dyn KeyValueStore>,
    /// The story's folder and canonical path, if the library is to record them.
    claim: Option<(PathBuf, PathBuf)>,
}

impl Saves {
    /// Piped input gets throwaway stores unless `data_dir` is given, so that a script never
    /// touches a reader's saves. Without `keeps_saves`, only the settings are the reader's.
    pub fn open(story: &Story, data_dir: Option<&Path>, keeps_saves: bool) -> Outcome<Self> {
        let mut saves = Self {
            story: None,
            reader: Arc::new(MemoryStore::default()),
            claim: None,
        };
        if data_dir.is_none() && !io::stdin().is_terminal() {
            return Ok(saves);
        }
        let data = config::data_folder(data_dir)?;
        saves.reader = Arc::new(FileStore::new(&data));
        if keeps_saves {
            saves.story = Some(Arc::new(FileStore::new(saves.choose_folder(story, &data)?)));
        }
        Ok(saves)
    }

    fn choose_folder(&mut self, story: &Story, data: &Path) -> Outcome<PathBuf> {
        let found = find(story, data)?;
        if story.location.is_demo() {
            return Ok(found.folder);
        }
        let path = story.location.path.canonicalize()?;
        let folder = match found.lookalike {
            None => found.folder,
            Some(lookalike) if io::stdin().is_terminal() => {
                if is_same_story(&lookalike, &path)? {
                    lookalike.folder
                } else {
                    found.folder
                }
            }
            Some(Lookalike { played_from, .. }) => {
                // Nothing is recorded, so that a person can still be asked.
                warn(format_args!(
                    "to use the saves of the story played from {played_from}, play once in a terminal"
                ));
                return Ok(found.folder);
            }
        };
        self.claim = Some((folder.clone(), path));
        Ok(folder)
    }

    /// Records whose saves these are. It takes the fingerprint, so it runs beside the game.
    pub fn claim(&self, runtime: Arc<Runtime>) -> Option<JoinHandle<()>> {
        let (folder, path) = self.claim.clone()?;
        Some(thread::spawn(move || {
            // If the folder cannot be written, the first save says so.
            let _ = with_identity(&runtime, &path, |identity| {
                Library::remember(&folder, identity)
            });
        }))
    }
}

/// The folder that `story` has, or would be given, in the data folder.
pub fn folder_of(story: &Story, data: &Path) -> io::Result<PathBuf> {
    Ok(find(story, data)?.folder)
}

fn find(story: &Story, data: &Path) -> io::Result<Found> {
    let library = Library::new(data);
    if story.location.is_demo() {
        return Ok(Found {
            folder: library.folder_named(DEMO_FOLDER),
            lookalike: None,
        });
    }
    let path = story.location.path.canonicalize()?;
    Ok(with_identity(&story.runtime, &path, |identity| {
        library.find(identity)
    }))
}

fn with_identity<T>(runtime: &Runtime, path: &Path, use_it: impl FnOnce(&Identity) -> T) -> T {
    let commands = runtime.bundle().commands();
    let line_ids = commands.filter_map(|command| match &command.kind {
        CommandKind::Line(line) => Some(line.line_id.as_str()),
        _ => None,
    });
    use_it(&Identity {
        path,
        line_ids: &|| Box::new(line_ids.clone()),
        fingerprint: &|| runtime.fingerprint().to_owned(),
    })
}

/// Asks the reader. This comes before either presenter, in words that suit both.
fn is_same_story(lookalike: &Lookalike, path: &Path) -> Outcome<bool> {
    let mut out = io::stderr();
    if Path::new(&lookalike.played_from) == path {
        writeln!(
            out,
            "You have saves from this place, but the story here has changed almost entirely."
        )?;
    } else {
        let place = printable_line(&lookalike.played_from);
        writeln!(
            out,
            "You have saves for a story much like this one, played from {place}."
        )?;
    }
    loop {
        writeln!(
            out,
            "Is it the same story? Type y to use those saves, or n to keep the two apart."
        )?;
        let answer = read_line(&mut io::stdin().lock()).ok_or(Failure::OutputClosed)?;
        if let Some(yes) = yes_or_no(&answer) {
            return Ok(yes);
        }
    }
}
