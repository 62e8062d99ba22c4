//! Opens each picture and sound that a story uses, and groups what is wrong by its fix.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::report::{Finding, count};
use crate::audio::{DecodeError, check_file};
use crate::author::assets::{AssetKind, UsedFile, unbound_names, used_files};
use crate::cli::story::Story;
use crate::intake::{FileProblem, file_inside, printable_line, read_text};
use crate::player::bindings::Bindings;
use crate::tui::{PictureError, check_picture};

/// A decoded picture can take 160 MB, so few are opened at once.
const PICTURES_AT_ONCE: usize = 4;
/// How many missing files are matched against the names beside them.
const SUGGESTIONS: usize = 100;

/// What is to be done about a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Remedy {
    Supply,
    MoveInside,
    Fetch,
    Permit,
    ExportPicture,
    ExportSound,
}

struct Fault {
    remedy: Remedy,
    why: String,
}

pub fn check(story: &Story) -> Vec<Finding> {
    if story.location.bindings.is_none() && !story.assets.is_dir() {
        return vec![Finding::fine(format_args!(
            "there is no {}, so they are shown in words",
            Bindings::FILE_NAME
        ))];
    }
    let files = used_files(story.runtime.bundle(), &story.bindings);
    let shares = files.len().div_ceil(PICTURES_AT_ONCE).max(1);
    let faults: Vec<_> = files
        .par_iter()
        .with_min_len(shares)
        .map(|file| open(file, &story.assets).err())
        .collect();

    let (mut usable, mut unvoiced) = (Vec::new(), Vec::new());
    let mut faulty = IndexMap::<_, Vec<_>>::new();
    for (file, fault) in files.iter().zip(faults) {
        match fault {
            None => usable.push(file.kind),
            Some(fault) if fault.remedy == Remedy::Supply && file.kind == AssetKind::Voice => {
                unvoiced.push(file)
            }
            Some(fault) => {
                let lines = faulty.entry(fault.remedy).or_default();
                lines.push(describe(file, &fault, lines.len() < SUGGESTIONS, story));
            }
        }
    }
    let mut findings = vec![summary(&usable, &story.assets)];
    if let Some(first) = unvoiced
        .first()
        .filter(|_| !usable.contains(&AssetKind::Voice))
    {
        findings.push(Finding::warning(
            format_args!(
                "no line has a recording; the first would be {}",
                printable_line(&first.file)
            ),
            "add the recordings, or correct `voice.pattern` in the bindings",
        ));
    }
    findings.extend(faulty.into_iter().map(|(remedy, lines)| {
        let text = format!(
            "{} cannot be used\n{}",
            count(lines.len(), "file"),
            lines.join("\n")
        );
        Finding::problem(text, remedy.advice(&story.assets))
    }));
    findings.extend(unbound(story));
    findings
}

fn summary(usable: &[AssetKind], folder: &Path) -> Finding {
    let of = |kind, noun| {
        count(
            usable.iter().filter(|&&usable| usable == kind).count(),
            noun,
        )
    };
    Finding::fine(format_args!(
        "{}, {} and {} open, from {}",
        of(AssetKind::Picture, "picture"),
        of(AssetKind::Sound, "sound"),
        of(AssetKind::Voice, "voice recording"),
        folder.display()
    ))
}

fn unbound(story: &Story) -> Option<Finding> {
    let names = unbound_names(story.runtime.bundle(), &story.bindings);
    let list = names.iter().map(|name| printable_line(name)).join("\n");
    (!names.is_empty()).then(|| {
        Finding::warning(
            format_args!(
                "no file is bound to {}, so words are shown instead\n{list}",
                count(names.len(), "name")
            ),
            format_args!("add these keys to {}", Bindings::FILE_NAME),
        )
    })
}

fn open(file: &UsedFile, folder: &Path) -> Result<(), Fault> {
    let path = file_inside(folder, &file.file).map_err(|error| Fault::of_file(&error.problem))?;
    let undecodable = |remedy, why| {
        if is_lfs_pointer(&path) {
            return Fault {
                remedy: Remedy::Fetch,
                why: "only a Git LFS pointer".to_owned(),
            };
        }
        Fault { remedy, why }
    };
    if file.kind == AssetKind::Picture {
        return check_picture(&path).map_err(|error| match error {
            PictureError::File(problem) => Fault::of_file(&problem),
            error => undecodable(Remedy::ExportPicture, error.to_string()),
        });
    }
    check_file(&path).map_err(|error| match error {
        DecodeError::File(problem) => Fault::of_file(&problem),
        error => undecodable(Remedy::ExportSound, error.to_string()),
    })
}

/// What a clone holds in a large file's place until it is fetched.
fn is_lfs_pointer(path: &Path) -> bool {
    read_text(path, 1024).is_ok_and(|text| text.starts_with("version https://git-lfs"))
}

fn describe(file: &UsedFile, fault: &Fault, suggests: bool, story: &Story) -> String {
    let place = file
        .first_use
        .zip(story.map.as_ref())
        .and_then(|(site, map)| map.command(site.document, site.command));
    let near = (suggests && fault.remedy == Remedy::Supply)
        .then(|| lookalike(&story.assets.join(&file.file)));
    let parts = [
        Some(format!("{}: {}", file.file, fault.why)),
        near.flatten().map(|name| format!(", but there is {name}")),
        place.map(|place| format!(" (used at {place})")),
    ];
    printable_line(&parts.into_iter().flatten().join("")).into_owned()
}

/// The file beside `missing` that has its name in another letter case, or another extension.
fn lookalike(missing: &Path) -> Option<String> {
    let stem = |path: &Path| Some(path.file_stem()?.to_string_lossy().to_lowercase());
    let wanted = stem(missing)?;
    let siblings = missing
        .parent()?
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| entry.path());
    let twin = siblings
        .filter(|path| path.is_file() && stem(path).as_ref() == Some(&wanted))
        .min()?;
    Some(twin.file_name()?.to_string_lossy().into_owned())
}

impl Fault {
    fn of_file(problem: &FileProblem) -> Self {
        let remedy = match problem {
            FileProblem::Missing => Remedy::Supply,
            FileProblem::Outside => Remedy::MoveInside,
            _ => Remedy::Permit,
        };
        Self {
            remedy,
            why: problem.to_string(),
        }
    }
}

impl Remedy {
    fn advice(self, assets: &Path) -> String {
        let assets = assets.display();
        match self {
            Self::Supply => format!("put each in {assets}, or correct its name in the bindings"),
            Self::MoveInside => format!("copy each into {assets}, and name it from there"),
            Self::Fetch => "run `git lfs pull`".to_owned(),
            Self::Permit => {
                "make each an ordinary file that you can read, within the limit".to_owned()
            }
            Self::ExportPicture => {
                "export each again as PNG or JPEG, at the size of the story's canvas".to_owned()
            }
            Self::ExportSound => {
                "export each again, or convert it: ffmpeg -i IN -c:a libvorbis OUT.ogg".to_owned()
            }
        }
    }
}
