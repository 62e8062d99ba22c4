//! Installs and runs the ink tools that we are measured against.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustc_hash::FxBuildHasher;
use serde::Deserialize;

use crate::measure::{self, Run};
use crate::{Result, novel};

const RINKLECATE: &str = "rinklecate@2.1.0";
const INKJS: &str = "inkjs@2.4.0";
const PLAY_SECONDS: &str = "2";

const DRIVERS: [(&str, &str); 3] = [
    ("Cargo.toml", include_str!("peers/Cargo.toml.in")),
    ("play_bladeink.rs", include_str!("peers/play_bladeink.rs")),
    ("inkjs.cjs", include_str!("peers/inkjs.cjs")),
];

/// The folder that holds bladeink's driver, rinklecate and inkjs.
pub struct Peers(PathBuf);

/// What a peer's driver measured.
#[derive(Deserialize)]
pub struct Played {
    /// Seconds from the compiled file to the first line.
    pub load: f64,
    lines: f64,
    seconds: f64,
    #[serde(skip)]
    pub peak_bytes: Option<f64>,
}

impl Played {
    pub fn lines_per_second(&self) -> f64 {
        self.lines / self.seconds
    }

    fn from_run(run: &Run) -> Result<Self> {
        Ok(Self {
            peak_bytes: run.peak_bytes,
            ..serde_json::from_str(&run.output)?
        })
    }
}

impl Peers {
    /// Installs under `target` whichever of the three is missing. Needs `cargo` and `npm`.
    pub fn install() -> Result<Self> {
        let folder = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed/peers");
        fs::create_dir_all(folder)?;
        for (name, text) in DRIVERS {
            fs::write(folder.join(name), text)?;
        }
        let peers = Self(folder.to_owned());
        if !peers.program("play-bladeink").exists() {
            peers.cargo_install(&["--path", "."])?;
        }
        if !peers.program("rinklecate").exists() {
            peers.cargo_install(&[RINKLECATE])?;
        }
        if !folder.join("node_modules/inkjs").exists() {
            measure::run(
                peers
                    .command("npm")
                    .args(["install", "--prefix", ".", INKJS]),
            )?;
        }
        Ok(peers)
    }

    /// Seconds that rinklecate takes to compile the novel of that many lines.
    pub fn rinklecate(&self, lines: usize) -> Result<f64> {
        let mut command = self.command(self.program("rinklecate"));
        Ok(measure::run(
            command
                .args(["-o", "rinklecate.json"])
                .arg(self.ink(lines)?),
        )?
        .seconds)
    }

    pub fn bladeink(&self, lines: usize) -> Result<Played> {
        let mut command = self.command(self.program("play-bladeink"));
        Played::from_run(&measure::run(
            command.arg(self.compiled(lines)?).arg(PLAY_SECONDS),
        )?)
    }

    pub fn inkjs(&self, lines: usize) -> Result<Played> {
        Played::from_run(&measure::run(
            self.node("play")
                .arg(self.compiled(lines)?)
                .arg(PLAY_SECONDS),
        )?)
    }

    /// The novel's ink file. It is named by its text, so that its compiled form can be kept.
    fn ink(&self, lines: usize) -> Result<PathBuf> {
        let text = novel::ink(lines);
        let file = self
            .0
            .join(format!("novel-{:x}.ink", FxBuildHasher.hash_one(&text)));
        if !file.exists() {
            fs::write(&file, text)?;
        }
        Ok(file)
    }

    /// The novel as inkjs compiles it, which bladeink plays fastest.
    fn compiled(&self, lines: usize) -> Result<PathBuf> {
        let ink = self.ink(lines)?;
        let json = ink.with_extension("json");
        if !json.exists() {
            measure::run(self.node("compile").arg(ink).arg(&json))?;
        }
        Ok(json)
    }

    fn cargo_install(&self, what: &[&str]) -> Result<()> {
        eprintln!("cargo install {} (once)", what.join(" "));
        let mut cargo = self.command("cargo");
        cargo.args(["install", "--root", "."]).args(what);
        cargo.env("CARGO_PROFILE_RELEASE_LTO", "fat");
        cargo.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
        measure::run(&mut cargo).map(drop)
    }

    fn node(&self, action: &str) -> Command {
        let mut node = self.command("node");
        node.args(["--max-old-space-size=8192", "inkjs.cjs", action]);
        node
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0);
        command
    }

    fn program(&self, name: &str) -> PathBuf {
        self.0
            .join("bin")
            .join(name)
            .with_extension(std::env::consts::EXE_EXTENSION)
    }
}
