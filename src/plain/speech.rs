//! Self-voicing: hands each printed line to a speech program, as data.

use std::collections::VecDeque;
use std::io;
use std::process::Stdio;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::printer::warn_now;
use crate::intake::{CommandLine, Program, printable_line};

const DISPATCHER: &str = "spd-say";
/// The commands that are tried when Speech Dispatcher is not installed, in order.
const SYNTHESISERS: [&str; 3] = ["espeak-ng --stdin", "espeak --stdin", "say -f -"];

/// A program that speaks text and exits when it has finished.
#[derive(Debug, Clone)]
pub enum SpeechProgram {
    /// Speech Dispatcher's `spd-say`. Its pipe mode obeys commands found in the text,
    /// so the text is an argument after `--`.
    Dispatcher(Program),
    /// A program that reads the text on its standard input.
    Piped(Program),
}

impl SpeechProgram {
    /// The first of `spd-say`, `espeak-ng`, `espeak` and `say` that is installed.
    /// `program` makes a command ready to run.
    pub fn installed(program: impl Fn(&CommandLine) -> Program) -> Option<Self> {
        let find = |command: &str| {
            Some(program(&command.to_owned().try_into().ok()?)).filter(Program::exists)
        };
        let synthesiser = || SYNTHESISERS.into_iter().find_map(find).map(Self::Piped);
        find(DISPATCHER).map(Self::Dispatcher).or_else(synthesiser)
    }

    /// Speaks `text`. Dropping the future kills the program.
    async fn speak(&self, text: &str) -> io::Result<()> {
        // espeak and say take what is in double brackets for phonemes or commands.
        let text = text.replace("[[", "[ [ ");
        let mut child = match self {
            Self::Dispatcher(program) => quiet(program).args(["--wait", "--", &text]).spawn()?,
            Self::Piped(program) => quiet(program).stdin(Stdio::piped()).spawn()?,
        };
        if let Some(mut stdin) = child.stdin.take() {
            // A program that stopped reading is judged by its exit status.
            let _ = stdin.write_all(format!("{text}\n").as_bytes()).await;
        }
        let status = child.wait().await?;
        if status.success() {
            Ok(())
        } else {
            Err(io::Error::other(status.to_string()))
        }
    }

    /// Speech Dispatcher's server goes on speaking after its client is killed.
    async fn silence(&self) {
        if let Self::Dispatcher(program) = self {
            let _ = quiet(program).arg("--stop").status().await;
        }
    }
}

fn quiet(program: &Program) -> Command {
    let mut command = program.command();
    // Ctrl-C is for the player, which then stops the speech itself.
    #[cfg(unix)]
    command.process_group(0);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .kill_on_drop(true);
    command
}

enum Order {
    Say(String),
    Hush,
}

/// Speaks lines in turn, on a task of its own.
pub struct Speech {
    orders: mpsc::UnboundedSender<Order>,
    task: JoinHandle<()>,
}

impl Speech {
    pub fn start(program: SpeechProgram) -> Self {
        let (orders, received) = mpsc::unbounded_channel();
        let task = tokio::spawn(async move {
            if let Err(error) = obey(&program, received).await {
                let (SpeechProgram::Dispatcher(name) | SpeechProgram::Piped(name)) = program;
                warn_now(&printable_line(&format!(
                    "Speech has stopped, because {name} failed: {error}"
                )));
            }
        });
        Self { orders, task }
    }

    pub fn say(&self, line: &str) {
        let _ = self.orders.send(Order::Say(line.to_owned()));
    }

    /// Stops the line being spoken and forgets those waiting.
    pub fn hush(&self) {
        let _ = self.orders.send(Order::Hush);
    }

    /// Waits until the lines that are waiting have been spoken.
    pub async fn finish(self) {
        drop(self.orders);
        let _ = self.task.await;
    }
}

async fn obey(
    program: &SpeechProgram,
    mut orders: mpsc::UnboundedReceiver<Order>,
) -> io::Result<()> {
    let mut waiting = VecDeque::new();
    loop {
        let Some(line) = waiting.pop_front() else {
            match orders.recv().await {
                Some(Order::Say(line)) => waiting.push_back(line),
                Some(Order::Hush) => {}
                None => return Ok(()),
            }
            continue;
        };
        tokio::select! {
            biased;
            () = queue_until_hush(&mut orders, &mut waiting) => {}
            spoken = program.speak(&line) => { spoken?; continue; }
        }
        waiting.clear();
        program.silence().await;
    }
}

async fn queue_until_hush(
    orders: &mut mpsc::UnboundedReceiver<Order>,
    waiting: &mut VecDeque<String>,
) {
    loop {
        match orders.recv().await {
            Some(Order::Say(line)) => waiting.push_back(line),
            Some(Order::Hush) => return,
            None => std::future::pending().await,
        }
    }
}
