//! Hands a story's bridge and plugin calls to programs that the user has named, on the
//! command line or in their own configuration. A story can name none.

mod call;
#[cfg(unix)]
mod job;
mod run;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use self::call::Call;
use self::call::Role;
use super::config;
use crate::intake::{CommandLine, Program, did_you_mean};
use crate::player::{BridgeAnswer, BridgeCall, Handler, PlayerHost, PluginCall};
use crate::runtime::Runtime;

/// A command, and the calls that it is for: those of a role, named `TAG` or `PLUGIN/TAG`.
type Assignment<'a> = (Role, &'a str, &'a CommandLine);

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

impl Args {
    fn assignments(&self) -> impl Iterator<Item = Assignment<'_>> {
        let roles = [(Role::Bridge, &self.bridge), (Role::Plugin, &self.plugin)].into_iter();
        roles.flat_map(|(role, list)| {
            list.iter()
                .map(move |(key, command)| (role, key.as_str(), command))
        })
    }

    /// A message for each option that is for none of the calls in `story`.
    pub fn unused(&self, story: &Runtime) -> Vec<String> {
        let calls = LazyCell::new(|| Call::all_in(story));
        let complaint = |(role, key, _): Assignment| {
            let named = || {
                calls
                    .iter()
                    .filter(|call| call.keys().any(|known| known == key))
            };
            if named().any(|call| call.role.served_by().contains(&role)) {
                return None;
            }
            let hint = match named().next() {
                Some(other) => format!("; use {} for {other}", other.role.option()),
                None => did_you_mean(key, calls.iter().map(|call| call.tag)),
            };
            Some(format!(
                "{} names `{key}`, but the story has no such {role}{hint}",
                role.option()
            ))
        };
        self.assignments().filter_map(complaint).collect()
    }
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

impl Config {
    fn assignments(&self) -> impl Iterator<Item = Assignment<'_>> {
        let roles = [(Role::Bridge, &self.bridge), (Role::Plugin, &self.plugin)].into_iter();
        roles.flat_map(|(role, table)| {
            table
                .iter()
                .map(move |(key, command)| (role, key.as_str(), command))
        })
    }
}

/// The [`PlayerHost`] that runs the user's programs.
pub struct Programs {
    /// The command line's, then the configuration's.
    tables: [BTreeMap<(Role, String), Program>; 2],
}

impl Programs {
    /// The programs for the story in the folder `story`. Call it before starting a presenter.
    pub fn new(args: &Args, config: &config::Config, story: &Path) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let written_in = config.written_in.as_deref().unwrap_or(&here);
        let tables = [
            table(args.assignments(), &here, story),
            table(config.programs.assignments(), written_in, story),
        ];
        #[cfg(unix)]
        if tables.iter().any(|table| !table.is_empty()) {
            job::allow_taking_the_terminal_back();
        }
        Self { tables }
    }

    /// The program that `call` is handed to.
    pub fn find(&self, call: &Call) -> Option<&Program> {
        let mut places = call.role.served_by().iter().cartesian_product(&self.tables);
        places.find_map(|(&role, table)| call.keys().find_map(|key| table.get(&(role, key))))
    }
}

fn table<'a>(
    assignments: impl Iterator<Item = Assignment<'a>>,
    written_in: &Path,
    story: &Path,
) -> BTreeMap<(Role, String), Program> {
    assignments
        .map(|(role, key, command)| {
            (
                (role, key.to_owned()),
                Program::new(command, written_in, story),
            )
        })
        .collect()
}

impl PlayerHost for Programs {
    fn bridge(&mut self, call: &BridgeCall) -> Option<Handler<BridgeAnswer>> {
        let program = self
            .find(&Call {
                role: Role::Bridge,
                plugin: call.plugin.as_deref(),
                tag: &call.tag,
            })?
            .clone();
        let request = json_line(call);
        Some(on_the_terminal(async move {
            let answer = run::for_answer(&program, &request?).await?;
            read_answer(&answer).map_err(|why| format!("{program} {why}"))
        }))
    }

    fn plugin(&mut self, call: &PluginCall) -> Option<Handler<()>> {
        let program = self
            .find(&Call {
                role: Role::Plugin,
                plugin: call.plugin.as_deref(),
                tag: &call.tag,
            })?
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
