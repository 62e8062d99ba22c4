//! Works out what a path names, and where that story's other files are.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::demo::Unpacked;
use crate::bundle::INDEX_FILE;
use crate::cli::{Failure, Outcome};
use crate::intake::{closest, folder_of};
use crate::player::bindings::Bindings;

const PROJECT_FILE: &str = "lute.project.yaml";
const LOCALE_BUNDLE: &str = "locales/bundle.json";

/// How many folders above a bundle its bindings may be, unless they are beside a project.
const BINDINGS_REACH: usize = 2;
/// How many of the stories under a wrong path are suggested.
const SUGGESTIONS: usize = 8;

/// The form a story comes in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A folder of source.
    Project,
    /// A folder that `lute compile` wrote.
    Compiled,
    /// One `.lute` file.
    File,
}

/// Where a story's files are.
#[derive(Debug, Clone)]
pub struct Location {
    pub form: Form,
    /// The story's folder, or its one file.
    pub path: PathBuf,
    /// The project or bundle folder. For one file: its project's folder, else its own.
    pub root: PathBuf,
    pub bindings: Option<PathBuf>,
    pub locale_bundle: Option<PathBuf>,
    /// Keeps the built-in demo's files on disk.
    demo: Option<Arc<Unpacked>>,
}

impl Location {
    pub(super) fn find(path: &Path) -> Outcome<Self> {
        let metadata = fs::metadata(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => no_story(path, "does not exist", &near_miss(path)),
            _ => Failure::input(format_args!("{}: {error}", path.display())),
        })?;
        if metadata.is_dir() {
            let form = form_of_folder(path)
                .ok_or_else(|| no_story(path, "holds no Lute story", &stories_under(path)))?;
            return Ok(Self::new(form, path, path));
        }
        let folder = folder_of(path);
        if is_lute_file(path) {
            let project = folders_from(folder).find(|above| above.join(PROJECT_FILE).is_file());
            Ok(Self::new(
                Form::File,
                path,
                project.as_deref().unwrap_or(folder),
            ))
        } else if path.ends_with(PROJECT_FILE) {
            Ok(Self::new(Form::Project, folder, folder))
        } else if path.ends_with(INDEX_FILE) {
            Ok(Self::new(Form::Compiled, folder, folder))
        } else {
            Err(no_story(path, "is not a Lute story", &[]))
        }
    }

    pub(super) fn of_demo() -> Outcome<Self> {
        let demo = Unpacked::new()
            .map_err(|error| Failure::input(format_args!("cannot unpack the demo: {error}")))?;
        let location = Self::new(Form::Project, demo.path(), demo.path());
        Ok(Self {
            demo: Some(Arc::new(demo)),
            ..location
        })
    }

    fn new(form: Form, path: &Path, root: &Path) -> Self {
        let (bindings, locale_bundle) = match form {
            Form::Compiled => (bindings_of_bundle(root), None),
            Form::Project | Form::File => (
                existing(root, Bindings::FILE_NAME),
                existing(root, LOCALE_BUNDLE),
            ),
        };
        Self {
            form,
            path: path.to_owned(),
            root: root.to_owned(),
            bindings,
            locale_bundle,
            demo: None,
        }
    }

    pub fn is_demo(&self) -> bool {
        self.demo.is_some()
    }

    /// The folder that the bindings' `assetsBase` is relative to.
    pub fn bindings_folder(&self) -> &Path {
        self.bindings.as_deref().map_or(&self.root, folder_of)
    }

    /// All that came with the story: for a bundle, the project it was built in, if it is in one.
    pub fn whole_folder(&self) -> PathBuf {
        let mut above = folders_from(&self.root).filter(|_| self.form == Form::Compiled);
        above
            .find(|folder| folder.join(PROJECT_FILE).exists())
            .unwrap_or_else(|| self.root.clone())
    }

    /// What to call a story that gives itself no title.
    pub fn name(&self) -> String {
        let folder = self.whole_folder().canonicalize().unwrap_or_default();
        let name = if self.form == Form::File {
            self.path.file_stem()
        } else {
            folder.file_name()
        };
        name.unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// The project that a file, or a folder that is no story itself, lies in.
pub(super) fn project_around(path: &Path) -> Option<PathBuf> {
    let is_story = form_of_folder(path).is_some()
        || path.ends_with(PROJECT_FILE)
        || path.ends_with(INDEX_FILE);
    let mut above = folders_from(if path.is_dir() { path } else { folder_of(path) });
    above
        .find(|folder| folder.join(PROJECT_FILE).is_file())
        .filter(|_| path.exists() && !is_story)
}

fn existing(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(name)).filter(|file| file.exists())
}

/// Bindings in a bundle's folder or above it, but never above the project it was built in.
fn bindings_of_bundle(bundle: &Path) -> Option<PathBuf> {
    let folders: Vec<_> = folders_from(bundle).collect();
    let project = folders
        .iter()
        .position(|folder| folder.join(PROJECT_FILE).exists());
    let reach = project.unwrap_or(BINDINGS_REACH);
    folders
        .iter()
        .take(1 + reach)
        .find_map(|folder| existing(folder, Bindings::FILE_NAME))
}

fn form_of_folder(folder: &Path) -> Option<Form> {
    if folder.join(PROJECT_FILE).exists() {
        Some(Form::Project)
    } else if folder.join(INDEX_FILE).exists() {
        Some(Form::Compiled)
    } else {
        None
    }
}

fn is_lute_file(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("lute"))
}

/// `folder` as it was written, then each folder above it.
fn folders_from(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let real = folder.canonicalize().ok();
    let above = std::iter::successors(real, |folder| folder.parent().map(Path::to_owned));
    std::iter::once(folder.to_owned()).chain(above.skip(1))
}

/// The stories directly inside `folder`, by name.
fn stories_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut stories: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| is_lute_file(path) || form_of_folder(path).is_some())
        .collect();
    stories.sort();
    stories
}

/// The story beside a missing `path` whose name it is a slip of.
fn near_miss(path: &Path) -> Vec<PathBuf> {
    let siblings = stories_under(folder_of(path));
    let names = siblings
        .iter()
        .filter_map(|story| story.file_name()?.to_str());
    let typed = path.file_name().unwrap_or_default().to_string_lossy();
    let with_extension = format!("{typed}.lute");
    let near = closest(&typed, names.clone()).or_else(|| closest(&with_extension, names));
    near.map(|name| path.with_file_name(name))
        .into_iter()
        .collect()
}

fn no_story(path: &Path, problem: &str, nearby: &[PathBuf]) -> Failure {
    let mut lines = vec![
        format!("`{}` {problem}", path.display()),
        format!(
            "Looked for a folder with {PROJECT_FILE} (a project), \
             a folder with {INDEX_FILE} (a compiled bundle) or a .lute file."
        ),
    ];
    let suggestions = nearby.iter().take(SUGGESTIONS);
    lines.extend(suggestions.map(|story| format!("There is a story at `{}`.", story.display())));
    lines.push("To try the player on its own story, run `lute-tui --demo`.".to_owned());
    Failure::Input(lines.join("\n"))
}
