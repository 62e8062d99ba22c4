//! Markdown tables, and the units of their figures.

use indicatif::HumanCount;

/// The cell of a figure that could not be measured.
pub const MISSING: &str = "–";

/// Prints a table, unless it has no rows.
pub fn print(title: &str, heading: &[String], rows: &[Vec<String>]) {
    if rows.is_empty() {
        return;
    }
    println!(
        "## {title}\n\n| {} |\n|{}",
        heading.join(" | "),
        "---|".repeat(heading.len())
    );
    rows.iter()
        .for_each(|row| println!("| {} |", row.join(" | ")));
    println!();
}

/// A heading with a column for each size of the novel, between the row's name and its target.
pub fn by_size(sizes: &[usize]) -> Vec<String> {
    let sizes = sizes
        .iter()
        .map(|&lines| format!("{} lines", count(lines as f64)));
    [String::new()]
        .into_iter()
        .chain(sizes)
        .chain(["target".to_owned()])
        .collect()
}

/// A row of such a table.
pub fn row(
    name: &str,
    figures: impl Iterator<Item = Option<f64>>,
    unit: fn(f64) -> String,
    target: &str,
) -> Vec<String> {
    let cells = figures.map(|figure| figure.map_or_else(|| MISSING.to_owned(), unit));
    [name.to_owned()]
        .into_iter()
        .chain(cells)
        .chain([target.to_owned()])
        .collect()
}

/// A whole number, to three figures.
pub fn count(number: f64) -> String {
    let step = 10f64.powf(number.log10().floor() - 2.0).max(1.0);
    HumanCount(((number / step).round() * step) as u64).to_string()
}

pub fn time(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

pub fn memory(bytes: f64) -> String {
    format!("{} MB", count(bytes / 1e6))
}

pub fn ratio(ratio: f64) -> String {
    format!("{ratio:.0$}×", if ratio < 3.0 { 2 } else { 1 })
}
