//! The views of what the story waits for: a menu, or a bridge call as a form.

use std::time::Duration;

use itertools::Itertools;

use super::CueContext;
use crate::bundle::{self, Command, CommandKind};
use crate::intake::printable_line;
use crate::player::form::{Field, FieldKind, Form};
use crate::player::{
    Availability, BridgeCall, ChoiceOption, ChoiceView, TimeLimit, humanise, in_words,
};
use crate::runtime::{self, Construct, Menu, OptionVerdict};

/// The options of a branch or hub, as they were written.
impl CueContext<'_> {
    fn awaited(&self) -> Option<&Command> {
        self.runtime.command(self.state.site()?)
    }

    pub(super) fn choice_view(&self, request: u64, menu: &Menu) -> ChoiceView {
        let command = self.awaited();
        let written = command
            .map(|command| command.kind.options())
            .unwrap_or_default();
        let options = menu
            .options
            .iter()
            .enumerate()
            .map(|(index, option)| ChoiceOption {
                id: option.id.to_string(),
                text: printable_line(
                    &self.with_tokens(self.translated(&option.text, &option.texts)),
                )
                .into_owned(),
                availability: match option.verdict {
                    OptionVerdict::Open => Availability::Open,
                    OptionVerdict::Closed => Availability::Closed,
                    OptionVerdict::Spent => Availability::Spent,
                },
                once: option.once,
                exit: option.exit,
                stamps: written
                    .get(index)
                    .map(|option| option.stamps.clone())
                    .unwrap_or_default(),
            });
        let time_limit = menu
            .timeout
            .zip(menu.default.as_ref())
            .map(|(seconds, default)| TimeLimit {
                total: Duration::from_secs(seconds.into()),
                default: default.to_string(),
                counts_down: true,
            });
        ChoiceView {
            request,
            id: menu.id.to_string(),
            is_hub: menu.construct == Construct::Hub,
            prompt: menu
                .prompt
                .as_ref()
                .map(|prompt| self.worded(self.translated(prompt, &menu.prompt_texts))),
            options: options.collect(),
            time_limit,
            stamps: command
                .and_then(|command| Some(command.marks.as_ref()?.stamps.clone()))
                .unwrap_or_default(),
        }
    }

    fn awaited_call(&self) -> Option<&bundle::PluginCall> {
        if let CommandKind::Plugin(call) = &self.awaited()?.kind {
            Some(call)
        } else {
            None
        }
    }

    pub(crate) fn bridge_call(&self, request: u64, call: &runtime::BridgeCall) -> BridgeCall {
        BridgeCall {
            request,
            plugin: self.awaited_call().and_then(|call| call.plugin.clone()),
            tag: call.tag.clone(),
            document: call.document.clone(),
            position: call.position.to_string(),
            attrs: call.attrs.clone(),
            stamps: call.stamps.clone(),
            results: call.results.clone(),
        }
    }

    /// Asks the reader for a call's results, in the order that they are declared.
    /// Attributes that read as sentences introduce the form; those that are ids follow its title.
    pub(crate) fn bridge_form(&self, call: &runtime::BridgeCall) -> Form {
        let declared = self.awaited_call();
        let writes = || declared.into_iter().flat_map(bundle::PluginCall::results);
        let is_text = |attr| declared.is_some_and(|call| call.localized.contains_key(attr));
        let (sentences, ids): (Vec<_>, Vec<_>) = (call.attrs.iter())
            .filter_map(|(attr, value)| Some((attr, value.as_str()?)))
            .partition(|(attr, text)| is_text(*attr) || text.contains(' ') || !text.is_ascii());
        // The name of the result's slot is for the author, unless nothing else names the call.
        let (slots, names): (Vec<_>, Vec<_>) =
            (ids.into_iter().map(|(_, id)| id)).partition(|id| {
                writes().any(|(_, effect)| effect.path.split('.').any(|part| part == *id))
            });
        let names = if names.is_empty() { slots } else { names };
        let mut title = humanise(&call.tag);
        if sentences.is_empty() && !names.is_empty() {
            title = format!(
                "{title}: {}",
                names.into_iter().map(in_words).unique().join(", ")
            );
        }

        let index = &self.runtime.bundle().index;
        let fields: Vec<_> = (call.results.iter())
            .sorted_by_key(|(name, _)| writes().position(|(field, _)| field == *name))
            .map(|(name, declared)| Field::new(name, FieldKind::of(declared, index)))
            .collect();
        let text =
            if sentences.is_empty() && fields.iter().any(|field| field.kind != FieldKind::Text) {
                "Say how it went.".to_owned()
            } else {
                sentences
                    .into_iter()
                    .map(|(_, text)| self.worded(text))
                    .join("\n")
            };
        Form {
            title,
            text,
            fields,
        }
    }
}
