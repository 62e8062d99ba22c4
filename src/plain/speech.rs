//! Self-voicing: hands each printed line to a speech program, as data.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::output::print_warning;

/// A program that speaks text and exits when it has finished.
#[derive(Debug, Clone)]
pub enum SpeechProgram {
    /// Speech Dispatcher's `spd-say`. Its pipe mode obeys commands found in the text,
    /// so the text is an argument after `--`.
    Dispatcher(PathBuf),
    /// A program that reads the text on its standard input.
    Piped {
        program: PathBuf,
        arguments: Vec<String>,
    },
}

impl SpeechProgram {
    /// The first of `spd-say`, `espeak-ng`, `espeak` and `say` that is installed.
    pub fn installed() -> Option<Self> {
        let path = std::env::var_os("PATH")?;
        // A relative entry could reach into the story's folder.
        let folders: Vec<_> = std::env::split_paths(&path)
            .filter(|folder| folder.is_absolute())
            .collect();
        let find = |name: &str| {
            let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
            folders
                .iter()
                .map(|folder| folder.join(&file))
                .find(|file| file.is_file())
        };
        let piped = |name, arguments: &[&str]| {
            let arguments = arguments
                .iter()
                .map(|&argument| argument.to_owned())
                .collect();
            find(name).map(|program| Self::Piped { program, arguments })
        };
        find("spd-say")
            .map(Self::Dispatcher)
            .or_else(|| piped("espeak-ng", &["--stdin"]))
            .or_else(|| piped("espeak", &["--stdin"]))
            .or_else(|| piped("say", &["-f", "-"]))
    }

    /// Speaks `text`. Dropping the future kills the program.
    async fn speak(&self, text: &str) -> io::Result<()> {
        // espeak and say take what is in double brackets for phonemes or commands.
        let text = text.replace("[[", "[ [ ");
        let mut child = match self {
            Self::Dispatcher(program) => quiet(program).args(["--wait", "--", &text]).spawn()?,
            Self::Piped { program, arguments } => quiet(program)
                .args(arguments)
                .stdin(Stdio::piped())
                .spawn()?,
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

fn quiet(program: &Path) -> Command {
    let mut command = Command::new(program);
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
                let (SpeechProgram::Dispatcher(name) | SpeechProgram::Piped { program: name, .. }) =
                    program;
                print_warning(&format!(
                    "Speech has stopped, because {} failed: {error}",
                    name.display()
                ));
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
