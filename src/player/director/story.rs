//! The story being played, with what is worked out from it on first use.

use std::sync::{Arc, OnceLock};

use crate::player::bindings::Bindings;
use crate::player::cues::locales;
use crate::player::flow::Flow;
use crate::player::saves::Profile;
use crate::player::session::{History, Voices};
use crate::player::words::as_name;
use crate::player::{AssetLoader, CueContext, Settings};
use crate::runtime::{Runtime, Stage};

pub(super) struct Story {
    pub runtime: Arc<Runtime>,
    pub voices: Voices,
    flow: OnceLock<Flow>,
    locales: OnceLock<Vec<String>>,
}

impl Story {
    pub fn new(
        runtime: Arc<Runtime>,
        bindings: Arc<Bindings>,
        assets: Arc<dyn AssetLoader>,
    ) -> Self {
        Self {
            runtime,
            voices: Voices { bindings, assets },
            flow: OnceLock::new(),
            locales: OnceLock::new(),
        }
    }

    pub fn bindings(&self) -> &Bindings {
        &self.voices.bindings
    }

    pub fn flow(&self) -> &Flow {
        self.flow
            .get_or_init(|| Flow::new(&self.runtime, self.bindings()))
    }

    pub fn locales(&self) -> &[String] {
        self.locales.get_or_init(|| locales(self.runtime.bundle()))
    }

    /// The bound title, else a lone document's, else the one the host gave.
    pub fn name(&self, given: Option<&str>) -> String {
        let bound = self
            .bindings()
            .ui
            .title
            .as_ref()
            .and_then(|title| title.text.clone());
        let lone = match self.runtime.bundle().artifacts.as_slice() {
            [only] => only.meta.title.as_ref().map(ToString::to_string),
            _ => None,
        };
        let as_written = |name: &str| {
            if name.contains(' ') {
                name.to_owned()
            } else {
                as_name(name)
            }
        };
        bound
            .or(lone)
            .unwrap_or_else(|| as_written(given.unwrap_or("A Lute story")))
    }

    /// Borrows the director's parts one by one, so that its ports stay free.
    pub fn context<'a>(
        &'a self,
        history: &'a History,
        profile: &'a Profile,
        settings: &'a Settings,
        stage: &'a Stage,
    ) -> CueContext<'a> {
        CueContext {
            runtime: &self.runtime,
            state: history.session().state(),
            bindings: self.bindings(),
            locale: &settings.locale,
            stage,
            tokens: &profile.tokens,
            read_lines: &profile.read_lines,
            voices: &self.voices,
        }
    }
}

impl super::Director {
    pub(super) fn context(&self) -> CueContext<'_> {
        self.story
            .context(&self.history, &self.profile, &self.settings, &self.stage)
    }
}
