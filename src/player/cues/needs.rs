//! Looks ahead for what a story needs: files and host tokens for a batch, and its languages.

use std::collections::BTreeSet;

use super::{CueContext, SoundChange};
use crate::bundle::{Bundle, CommandKind, Placeholder, PlaceholderValue, Text};
use crate::player::session::dress;
use crate::runtime::{Event, Stage};

/// What has to be at hand before some events are played.
#[derive(Debug, Default)]
pub(crate) struct Needs {
    /// In the order they are first shown.
    pub pictures: Vec<String>,
    pub sounds: BTreeSet<String>,
    /// The host tokens that have no value yet.
    pub tokens: BTreeSet<Text>,
    seen_pictures: BTreeSet<String>,
}

impl Needs {
    /// The needs of the context's stage, of `events` after it, and of the await.
    pub fn of(events: &[Event], context: &CueContext) -> Self {
        let mut needs = Self::default();
        let mut stage = context.stage.clone();
        needs.add_stage(&stage, context);
        needs.add_sound(context.stage_music());
        for event in events {
            if dress(&mut stage, context.runtime, event) {
                needs.add_stage(&stage, context);
            }
            let Event::Record(record) = event else {
                continue;
            };
            let Some(command) = context.runtime.command(record.site) else {
                continue;
            };
            match &command.kind {
                CommandKind::Music(music) => {
                    needs.add_sound(context.music_cue(music, command).change)
                }
                CommandKind::Sfx(sfx) => needs.add_sound(context.sfx_cue(sfx).change),
                CommandKind::Line(_) | CommandKind::Plugin(_) => {
                    needs.add_tokens(&command.kind, context)
                }
                _ => {}
            }
        }
        if let Some(awaited) = context
            .state
            .site()
            .and_then(|site| context.runtime.command(site))
        {
            needs.add_tokens(&awaited.kind, context);
        }
        needs
    }

    fn add_stage(&mut self, stage: &Stage, context: &CueContext) {
        for picture in context.stage_view(stage).pictures() {
            if self.seen_pictures.insert(picture.clone()) {
                self.pictures.push(picture.clone());
            }
        }
    }

    fn add_sound(&mut self, change: SoundChange) {
        if let SoundChange::Play(sound) = change {
            self.sounds.insert(sound.file);
        }
    }

    fn add_tokens(&mut self, command: &CommandKind, context: &CueContext) {
        let mut add = |placeholders: &[Placeholder]| {
            for placeholder in placeholders {
                if let PlaceholderValue::Reserved { token } = &placeholder.value
                    && !context.tokens.contains_key(token)
                {
                    self.tokens.insert(token.clone());
                }
            }
        };
        match command {
            CommandKind::Line(line) => add(&line.details().placeholders),
            CommandKind::Choice(choice) => add(&choice.prompt_placeholders),
            CommandKind::Hub(hub) => add(&hub.prompt_placeholders),
            CommandKind::Plugin(call) => call
                .localized
                .values()
                .for_each(|text| add(&text.placeholders)),
            _ => {}
        }
        command
            .options()
            .iter()
            .for_each(|option| add(&option.placeholders));
    }
}

/// The story's source locale, then the compiled ones in order.
pub(crate) fn locales(bundle: &Bundle) -> Vec<String> {
    let declared = || {
        bundle
            .artifacts
            .iter()
            .find_map(|artifact| artifact.meta.content_lang.as_deref())
    };
    let source = bundle
        .index
        .content_lang
        .as_deref()
        .or_else(declared)
        .unwrap_or("en");
    let mut compiled = BTreeSet::new();
    for command in bundle.commands() {
        match &command.kind {
            CommandKind::Line(line) => compiled.extend(line.details().texts.keys()),
            CommandKind::Choice(choice) => compiled.extend(choice.prompt_texts.keys()),
            CommandKind::Hub(hub) => compiled.extend(hub.prompt_texts.keys()),
            CommandKind::Plugin(call) => {
                compiled.extend(call.localized.values().flat_map(|text| text.texts.keys()))
            }
            _ => {}
        }
        compiled.extend(
            command
                .kind
                .options()
                .iter()
                .flat_map(|option| option.texts.keys()),
        );
    }
    let translations = compiled
        .into_iter()
        .map(Text::as_str)
        .filter(|locale| *locale != source);
    std::iter::once(source)
        .chain(translations)
        .map(str::to_owned)
        .collect()
}
