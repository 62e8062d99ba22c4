//! The hash that ties a snapshot to one version of one story.

use std::io::{self, BufWriter, Write};

use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::bundle::{Artifact, CommandKind, IR_VERSION};
use crate::runtime::Runtime;

/// A byte that no text contains.
const SEPARATOR: &[u8] = &[0xff];

impl Runtime {
    /// A hash of the whole story, the same from source as from its bundle. It is worked out on first use.
    pub fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| {
            let bundle = self.bundle();
            let state: Vec<_> = self
                .program
                .paths
                .values()
                .map(|path| &path.declared)
                .collect();
            let documents: Vec<_> = bundle
                .artifacts
                .par_iter()
                .map(|artifact| hash(|out| write_document(out, artifact)))
                .collect();
            let [world, documents] = [
                hash(|out| write_json(out, &(&bundle.index, state))),
                hash(|out| write_json(out, &documents)),
            ];
            format!("{IR_VERSION}:{world}:{documents}")
        })
    }
}

/// Leaves out what the document only repeats from the project's schemas.
fn write_document(out: &mut impl Write, artifact: &Artifact) -> io::Result<()> {
    let own_state: Vec<_> = artifact.state.under("scene.").collect();
    write_json(out, &(&artifact.meta, &artifact.sections, own_state))?;
    artifact
        .commands
        .iter()
        .try_for_each(|command| match &command.kind {
            // Most of a story is lines, which need no escaping to be hashed.
            CommandKind::Line(line) => {
                for text in [&line.speaker, &line.text, &line.line_id, &line.voice_key] {
                    out.write_all(text.as_bytes())?;
                    out.write_all(SEPARATOR)?;
                }
                write_json(out, &(line.role, &line.details, &command.marks))
            }
            _ => write_json(out, command),
        })
}

fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(serde_json::to_writer(out, value)?)
}

/// The SHA-256 of what `write` writes, in hexadecimal.
fn hash(write: impl FnOnce(&mut BufWriter<&mut Hasher>) -> io::Result<()>) -> String {
    let mut hasher = Hasher(Sha256::new());
    // Neither writing to a hasher nor serializing a bundle can fail.
    let _ = write(&mut BufWriter::new(&mut hasher));
    hasher
        .0
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

struct Hasher(Sha256);

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
