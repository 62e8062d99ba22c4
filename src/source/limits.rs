//! Limits, far above real use, that keep a hostile project from exhausting time or memory.

use std::sync::atomic::{AtomicUsize, Ordering};

/// The most text in all of a project's files, and so in any one.
pub const MAX_SOURCE_BYTES: u64 = 256 << 20;
/// The most lines in all of a project's files.
pub const MAX_SOURCE_LINES: usize = 4_000_000;
/// The largest schema, manifest, component or plugin file, and the largest frontmatter.
pub const MAX_YAML_BYTES: u64 = 16 << 20;
/// The most files and folders looked at while searching a project.
pub const MAX_FOLDER_ENTRIES: usize = 500_000;
/// The longest id or identity template, since each line repeats them.
const MAX_ID_BYTES: usize = 256;
/// How deep tags, components, imports, defs and inline modifiers may nest.
pub const MAX_DEPTH: usize = 64;
/// How deep an expression may be. A deeper one would not read back from JSON.
pub const MAX_EXPRESSION_DEPTH: usize = 100;
/// About how much memory components, defs, families and rules may expand to in any project.
const BASE_EXPANSION_BYTES: usize = 256 << 20;
/// How much more they may take for each byte of the project's source.
const EXPANSION_PER_BYTE: usize = 32;
/// About what one expanded command or declaration takes.
pub const RECORD_BYTES: usize = 256;

/// A project's allowance for expansion.
pub struct Budget {
    limit: usize,
    spent: AtomicUsize,
}

impl Budget {
    /// The allowance of a project with this many bytes of source.
    pub fn for_source(bytes: usize) -> Self {
        Self {
            limit: bytes
                .saturating_mul(EXPANSION_PER_BYTE)
                .saturating_add(BASE_EXPANSION_BYTES),
            spent: AtomicUsize::new(0),
        }
    }

    /// Accounts for `bytes` that were not written out in the source.
    pub fn spend(&self, bytes: usize) -> Result<(), String> {
        let bytes = bytes.min(self.limit.saturating_add(1));
        if self
            .spent
            .fetch_add(bytes, Ordering::Relaxed)
            .saturating_add(bytes)
            > self.limit
        {
            return Err(format!(
                "the project's components, defs and rules expand past the limit of {} MB",
                self.limit >> 20
            ));
        }
        Ok(())
    }
}

/// One level below `depth`, unless that is too deep for `what`.
pub fn deeper(depth: usize, what: &str) -> Result<usize, String> {
    if depth >= MAX_DEPTH {
        return Err(format!("{what} nest deeper than the limit of {MAX_DEPTH}"));
    }
    Ok(depth + 1)
}

/// Refuses an id or identity template that is too long.
pub fn check_id(id: &str) -> Result<(), String> {
    if id.len() > MAX_ID_BYTES {
        return Err(format!(
            "an id is longer than the limit of {MAX_ID_BYTES} bytes"
        ));
    }
    Ok(())
}
