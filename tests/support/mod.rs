//! Helpers shared by the integration tests. A test crate takes them in with
//! `#[path = "../support/mod.rs"] pub mod support;`.

pub mod ferry;
pub mod tale;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// The program under test.
pub const BINARY: &str = env!("CARGO_BIN_EXE_lute-tui");

/// How long a test waits for something that should happen at once.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A temporary folder, removed when dropped.
pub struct Folder(TempDir);

impl Folder {
    /// A folder holding these `(relative path, text)` files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn empty() -> Self {
        Self::with(&[])
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// Writes a file, and any folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.join(name)).unwrap()
    }

    /// The environment that makes this folder the program's home, so that a test
    /// never meets the configuration or saves of whoever runs it.
    pub fn as_home(&self) -> Vec<(&'static str, PathBuf)> {
        vec![
            ("HOME", self.path().to_owned()),
            ("XDG_CONFIG_HOME", self.join(".config")),
            ("XDG_DATA_HOME", self.join(".local/share")),
            ("XDG_CACHE_HOME", self.join(".cache")),
        ]
    }

    /// The program, run in this folder and with it as home.
    pub fn command(&self) -> Command {
        let mut command = Command::new(BINARY);
        command
            .current_dir(self.path())
            .envs(self.as_home())
            .env_remove("ACCESSIBLE");
        command
    }

    /// Runs the program here to its end, with `input` piped in.
    pub fn run(&self, args: &[&str], input: &str) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command());
        let output = command
            .args(args)
            .write_stdin(input)
            .timeout(PATIENCE)
            .output()
            .unwrap();
        Ran {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// A finished run of the program. `status` is `None` if it was killed.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A path inside the checkout of Lute's repository that `LUTE_CORPUS` names.
pub fn corpus(relative: &str) -> PathBuf {
    let root = std::env::var_os("LUTE_CORPUS").expect("set LUTE_CORPUS to a checkout of Lute");
    let path = Path::new(&root).join(relative);
    path.canonicalize()
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Waits until `condition` holds, and fails the test if it never does.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Asserts that `parts` appear in `text` in this order.
#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else {
            panic!("{part:?} is missing or out of order in:\n{text}");
        };
        rest = after;
    }
}
