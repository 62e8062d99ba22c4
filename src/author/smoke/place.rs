//! Where in a story's files something is.

use std::fmt;

use serde::Serialize;

use super::Subject;
use crate::bundle::Position;
use crate::intake::printable_line;
use crate::runtime::Site;

/// A place in a source file or, for a compiled bundle, in a document.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Place {
    pub file: String,
    /// None in a compiled bundle, which keeps no line numbers.
    pub line: Option<u32>,
    /// The command's address, where there is no line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&printable_line(&self.file))?;
        self.line.map_or(Ok(()), |line| write!(out, ":{line}"))?;
        self.position
            .map_or(Ok(()), |position| write!(out, " at {position}"))
    }
}

impl Subject<'_> {
    pub(super) fn place(&self, site: Site) -> Place {
        self.place_in(site.document, Some(site.command))
    }

    /// The place of a command, or the start of its document.
    pub(super) fn place_in(&self, document: usize, command: Option<usize>) -> Place {
        let written = self.map.and_then(|map| {
            command.map_or_else(
                || map.document(document),
                |command| map.command(document, command),
            )
        });
        if let Some(written) = written {
            return Place {
                file: written.file.display().to_string(),
                line: Some(written.line),
                position: None,
            };
        }
        let row = self.runtime.bundle().index.documents.get(document);
        let command = command.and_then(|command| self.runtime.command(Site { document, command }));
        Place {
            file: row.map(|row| row.path.to_string()).unwrap_or_default(),
            line: None,
            position: command.map(|command| command.position),
        }
    }

    /// What no command is to blame for comes from the bindings, or from the story as a whole.
    pub(super) fn place_or_bindings(&self, site: Option<Site>) -> Place {
        match (site, self.bindings_file) {
            (Some(site), _) => self.place(site),
            (None, Some(file)) => Place {
                file: file.display().to_string(),
                line: Some(1),
                position: None,
            },
            (None, None) => self.place_in(0, None),
        }
    }
}
