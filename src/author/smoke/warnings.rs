//! What a story lacks but plays without: pictures, sounds, recordings and translations.

use std::collections::BTreeSet;

use super::Subject;
use super::report::{Warning, WarningKind};
use super::story::commands;
use crate::author::assets::{AssetKind, used_files};
use crate::bundle::{CommandKind, Map, Text};
use crate::intake::file_inside;
use crate::runtime::Site;

/// The files that are not there. A story with no bindings and no assets folder expects none.
pub(super) fn missing_files(subject: Subject) -> Vec<Warning> {
    if subject.bindings_file.is_none() && !subject.assets.is_dir() {
        return Vec::new();
    }
    let mut files = used_files(subject.runtime.bundle(), subject.bindings);
    files.retain(|used| !file_inside(subject.assets, &used.file).is_ok_and(|path| path.is_file()));
    let warnings = files.into_iter().map(|used| Warning {
        kind: if used.kind == AssetKind::Voice {
            WarningKind::MissingVoice
        } else {
            WarningKind::MissingAsset
        },
        place: subject.place_or_bindings(used.first_use),
        message: used.file,
    });
    warnings.collect()
}

/// The texts that lack one of the story's languages.
pub(super) fn missing_translations(subject: Subject) -> Vec<Warning> {
    let bundle = subject.runtime.bundle();
    let all = || commands(bundle).flat_map(|(site, kind)| texts(site, kind));
    let mut locales: BTreeSet<_> = all().flat_map(|(.., texts)| texts.keys()).collect();
    locales.retain(|locale| Some(*locale) != bundle.index.content_lang.as_ref());
    if locales.is_empty() {
        return Vec::new();
    }
    let warnings = all().filter_map(|(site, id, texts)| {
        let lacking = itertools::join(
            locales
                .iter()
                .filter(|locale| !texts.contains_key(**locale)),
            ", ",
        );
        (!lacking.is_empty()).then(|| Warning {
            kind: WarningKind::MissingTranslation,
            place: subject.place(site),
            message: format!("{id} ({lacking})"),
        })
    });
    warnings.collect()
}

/// The line id and translations of each text that a command shows.
fn texts(site: Site, kind: &CommandKind) -> impl Iterator<Item = (Site, &Text, &Map<Text>)> {
    let (own, call) = match kind {
        CommandKind::Line(line) => (Some((&line.line_id, &line.details().texts)), None),
        CommandKind::Choice(branch) => (
            branch
                .prompt_line_id
                .as_ref()
                .zip(Some(&branch.prompt_texts)),
            None,
        ),
        CommandKind::Hub(hub) => (
            hub.prompt_line_id.as_ref().zip(Some(&hub.prompt_texts)),
            None,
        ),
        CommandKind::Plugin(call) => (None, Some(call)),
        _ => (None, None),
    };
    let options = kind
        .options()
        .iter()
        .map(|option| (&option.line_id, &option.texts));
    let attributes = call
        .into_iter()
        .flat_map(|call| call.localized.values())
        .map(|text| (&text.line_id, &text.texts));
    own.into_iter()
        .chain(options)
        .chain(attributes)
        .map(move |(id, texts)| (site, id, texts))
}
