//! Measures the real binary beside ink's runtimes, and prints the tables of `docs/performance.md`.
//!
//! `cargo bench --bench speed -- --help` lists the options. Memory is read from `/proc`, so it
//! is shown on Linux only.

mod bench;
mod headless;
mod library;
mod measure;
mod novel;
mod peers;
mod project;
#[allow(clippy::unwrap_used, reason = "it is the tests' helper")]
#[path = "../../tests/support/pty.rs"]
pub mod pty;
mod screen;
mod shapes;
mod table;
mod terminal;
mod wide;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

use bench::Bench;
use shapes::SHAPES;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Measure lute-tui and print Markdown tables
#[derive(Parser)]
struct Args {
    /// The tables to measure [default: all]
    tables: Vec<Table>,
    /// The sizes of the novel, in lines
    #[arg(long, value_delimiter = ',', default_values_t = [1_000, 100_000, 1_000_000])]
    sizes: Vec<usize>,
    /// Measure only the rows whose name holds this text
    #[arg(long, value_name = "TEXT", default_value = "")]
    rows: String,
    /// Leave out bladeink, rinklecate and inkjs, which the first run installs
    #[arg(long)]
    no_peers: bool,
    /// The program to measure
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_lute-tui"))]
    binary: PathBuf,
    /// Write the generated stories into a folder, and measure nothing
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
    /// Play a story through the library, in a process of its own so that its memory shows
    #[arg(long, hide = true)]
    library: Option<PathBuf>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Table {
    /// Lines per second, loading and memory, beside the peers
    Novel,
    /// What a reader of the full screen waits for
    Screen,
    /// Unusual shapes of story through each interface
    Wide,
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, with the test harness's arguments.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let args = Args::parse();
    if let Some(story) = &args.library {
        return library::play(story).map(drop);
    }
    if let Some(folder) = &args.write {
        return write_stories(folder, &args.sizes);
    }
    let bench = Bench::new(&args.binary, args.rows)?;
    let is_wanted = |table| args.tables.is_empty() || args.tables.contains(&table);
    if is_wanted(Table::Novel) {
        let peers = (!args.no_peers).then(peers::Peers::install).transpose()?;
        headless::measure(&bench, peers.as_ref(), &args.sizes);
    }
    if is_wanted(Table::Screen) {
        screen::measure(&bench, &args.sizes);
    }
    if is_wanted(Table::Wide) {
        wide::measure(&bench)?;
    }
    Ok(())
}

fn write_stories(folder: &Path, sizes: &[usize]) -> Result<()> {
    for &lines in sizes {
        novel::write_lute(&folder.join(format!("novel-{lines}")), lines)?;
        fs::write(folder.join(format!("novel-{lines}.ink")), novel::ink(lines))?;
    }
    for shape in &SHAPES {
        for size in shape.sizes() {
            (shape.write)(&folder.join(format!("{}-{size}", shape.id)), size)?;
        }
    }
    Ok(())
}
