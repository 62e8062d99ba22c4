//! Runs a program and measures its time and memory.

use std::fs;
use std::io::{BufRead, BufReader, Read, Seek};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::Result;

/// Long enough to build a peer on a slow machine.
const TIME_LIMIT: Duration = Duration::from_secs(900);

/// A program that ran to a successful end.
pub struct Run {
    pub seconds: f64,
    /// Peak resident memory, where `/proc` tells it.
    pub peak_bytes: Option<f64>,
    pub output: String,
}

/// Runs `command` to its end; a failure carries what it printed.
pub fn run(command: &mut Command) -> Result<Run> {
    let mut log = tempfile::tempfile()?;
    command.stdout(log.try_clone()?).stderr(log.try_clone()?);
    let started = Instant::now();
    let mut child = command
        .spawn()
        .map_err(|error| format!("{command:?}: {error}"))?;
    let mut peak_bytes = None;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        peak_bytes = self::peak_bytes(child.id()).or(peak_bytes);
        if started.elapsed() > TIME_LIMIT {
            child.kill()?;
        }
        // Looking more often would take time from the program; less often would blur its end.
        thread::sleep(started.elapsed() / 100);
    };
    let seconds = started.elapsed().as_secs_f64();

    let mut output = String::new();
    log.rewind()?;
    log.read_to_string(&mut output)?;
    if !status.success() {
        let tail: Vec<_> = output.lines().rev().take(5).collect();
        return Err(format!("{command:?}: {status}: {tail:?}").into());
    }
    Ok(Run {
        seconds,
        peak_bytes,
        output,
    })
}

/// Seconds from launching `command` until it prints a line that holds `text`.
pub fn until_printed(command: &mut Command, text: &str) -> Result<f64> {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.as_mut().ok_or("no output")?).lines();
    let found = lines.any(|line| line.is_ok_and(|line| line.contains(text)));
    let seconds = started.elapsed().as_secs_f64();
    child.kill()?;
    child.wait()?;
    Ok(found
        .then_some(seconds)
        .ok_or_else(|| format!("{command:?} never printed {text:?}"))?)
}

/// The median of `times` measurements.
pub fn median(times: usize, measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    middle(times, measure, |sample| *sample)
}

/// Of `times` measurements, the one whose `figure` is the median.
pub fn middle<T>(
    times: usize,
    mut measure: impl FnMut() -> Result<T>,
    figure: impl Fn(&T) -> f64,
) -> Result<T> {
    let mut samples = (0..times).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    samples.sort_by(|a, b| figure(a).total_cmp(&figure(b)));
    Ok(samples.into_iter().nth(times / 2).ok_or("no samples")?)
}

pub fn percentile(mut samples: Vec<f64>, percent: usize) -> Result<f64> {
    samples.sort_by(f64::total_cmp);
    Ok(*samples
        .get(samples.len() * percent / 100)
        .ok_or("no samples")?)
}

/// The most memory that a live process has held so far.
pub fn peak_bytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let field = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = field.trim().strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes * 1024.0)
}
