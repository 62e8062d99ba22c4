//! Hands a story's bridge and plugin calls to programs that the user has named, on the
//! command line or in their own configuration. A story can name none.

mod command;
#[cfg(unix)]
mod job;
mod run;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use self::command::{CommandLine, Program};
use crate::player::{BridgeAnswer, BridgeCall, Handler, PlayerHost, PluginCall};

#[derive(clap::Args)]
#[group(id = "programs")]
#[command(next_help_heading = "Outside programs")]
pub struct Args {
    /// Answer the bridge calls of TAG, or of PLUGIN/TAG, by running COMMAND
    #[arg(long, value_name = "TAG=COMMAND", value_parser = assignment)]
    bridge: Vec<(String, CommandLine)>,
    /// Hand the plugin records of TAG, or of PLUGIN/TAG, to COMMAND
    #[arg(long, value_name = "TAG=COMMAND", value_parser = assignment)]
    plugin: Vec<(String, CommandLine)>,
}

fn assignment(text: &str) -> Result<(String, CommandLine), String> {
    match text.split_once('=') {
        Some((tag, command)) if !tag.trim().is_empty() => {
            Ok((tag.trim().to_owned(), command.to_owned().try_into()?))
        }
        _ => Err("write TAG=COMMAND, such as minigame=./my-game".into()),
    }
}

/// The `programs` section of the user's configuration.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    bridge: BTreeMap<String, CommandLine>,
    plugin: BTreeMap<String, CommandLine>,
}

/// Programs by `TAG` or `PLUGIN/TAG`.
#[derive(Default)]
pub struct Table(BTreeMap<String, Program>);

impl Table {
    /// The program for a call; one named for its plugin comes before one for any.
    pub fn find(&self, plugin: Option<&str>, tag: &str) -> Option<&Program> {
        let owned = plugin.and_then(|plugin| self.0.get(&format!("{plugin}/{tag}")));
        owned.or_else(|| self.0.get(tag))
    }

    fn add<'a>(
        &mut self,
        commands: impl IntoIterator<Item = (&'a String, &'a CommandLine)>,
        written_in: &Path,
        story: &Path,
    ) {
        for (key, command) in commands {
            self.0
                .insert(key.clone(), Program::new(command, written_in, story));
        }
    }
}

/// The [`PlayerHost`] that runs the user's programs.
#[derive(Default)]
pub struct Programs {
    pub bridges: Table,
    pub plugins: Table,
}

impl Programs {
    /// The programs of the configuration in `config_folder` and of the command line, for
    /// the story in the folder `story`. Call it before starting a presenter.
    pub fn new(args: &Args, config: &Config, config_folder: Option<&Path>, story: &Path) -> Self {
        let mut programs = Self::default();
        if let Some(folder) = config_folder {
            programs.bridges.add(&config.bridge, folder, story);
            programs.plugins.add(&config.plugin, folder, story);
        }
        let here = std::env::current_dir().unwrap_or_default();
        programs
            .bridges
            .add(args.bridge.iter().map(|(key, it)| (key, it)), &here, story);
        programs
            .plugins
            .add(args.plugin.iter().map(|(key, it)| (key, it)), &here, story);
        #[cfg(unix)]
        if !(programs.bridges.0.is_empty() && programs.plugins.0.is_empty()) {
            job::allow_taking_the_terminal_back();
        }
        programs
    }
}

impl PlayerHost for Programs {
    fn bridge(&mut self, call: &BridgeCall) -> Option<Handler<BridgeAnswer>> {
        let program = self
            .bridges
            .find(call.plugin.as_deref(), &call.tag)?
            .clone();
        let request = json_line(call);
        Some(on_the_terminal(async move {
            let answer = run::for_answer(&program, &request?).await?;
            read_answer(&answer).map_err(|why| format!("{program} {why}"))
        }))
    }

    fn plugin(&mut self, call: &PluginCall) -> Option<Handler<()>> {
        let program = self
            .plugins
            .find(call.plugin.as_deref(), &call.tag)?
            .clone();
        let request = json_line(call);
        Some(on_the_terminal(async move {
            run::for_effect(&program, &request?).await
        }))
    }
}

fn on_the_terminal<T>(
    work: impl Future<Output = Result<T, String>> + Send + 'static,
) -> Handler<T> {
    Handler {
        needs_terminal: true,
        ..Handler::new(work)
    }
}

fn json_line(call: &impl Serialize) -> Result<String, String> {
    serde_json::to_string(call)
        .map(|json| json + "\n")
        .map_err(|error| error.to_string())
}

fn read_answer(bytes: &[u8]) -> Result<BridgeAnswer, String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.trim().is_empty() {
        return Err("gave no answer".into());
    }
    serde_json::from_str(&text)
        .map_err(|error| format!("did not answer with {{\"fields\": {{…}}}}: {error}"))
}
