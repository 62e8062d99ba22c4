//! Documents, and when their code is made and kept.
//!
//! Most of a large story is entered once or not at all, and linking a document is quick. So loading
//! only checks it, a first entry borrows code for as long as it lasts, and a second entry keeps it.

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::linker::{Checked, Linker};
use super::{LoadError, Op, PathId, Program, QuestId};
use crate::runtime::Value;

/// The code of a longer document is kept from loading, since linking it on entry would hold up a frame.
const MOST_COMMANDS_LINKED_ON_ENTRY: usize = 4096;

/// A linked document.
#[derive(Default)]
pub struct Document {
    code: OnceLock<Box<[Op]>>,
    was_entered: AtomicBool,
    /// What its `scene.*` paths start as, sorted by path.
    pub scene_defaults: Vec<(PathId, Value)>,
    pub quests: Range<QuestId>,
}

/// One operation for each of a document's commands.
pub enum Code<'a> {
    Kept(&'a [Op]),
    Lent(Arc<[Op]>),
}

impl Deref for Code<'_> {
    type Target = [Op];

    fn deref(&self) -> &[Op] {
        match self {
            Self::Kept(ops) => ops,
            Self::Lent(ops) => ops,
        }
    }
}

impl Program {
    /// Finds the faults of every document, and what it reads. No name may be added after this.
    pub(super) fn check_documents(&mut self) -> Result<(), LoadError> {
        let checked: Vec<_> = (self.bundle.artifacts.par_iter().enumerate())
            .map(|(document, artifact)| {
                let keeps_code = artifact.commands.len() > MOST_COMMANDS_LINKED_ON_ENTRY;
                Linker::new(self, document).check(keeps_code)
            })
            .collect();
        for (index, checked) in checked.into_iter().enumerate() {
            let Checked {
                code,
                reads,
                scene_defaults,
                call_sites,
            } = checked?;
            self.note_reads(reads);
            self.call_sites.extend(call_sites);
            self.size += self.bundle.artifacts[index].commands.len();
            let document = &mut self.documents[index];
            document.scene_defaults = scene_defaults;
            document.code = code.map(OnceLock::from).unwrap_or_default();
        }
        Ok(())
    }

    /// The code for one entry of a document, which holds in `lent` what the program does not keep.
    pub fn code(&self, index: usize, lent: &mut Option<Arc<[Op]>>) -> Code<'_> {
        let document = &self.documents[index];
        match (document.code.get(), &lent) {
            (Some(kept), _) => Code::Kept(kept),
            (None, Some(ops)) => Code::Lent(ops.clone()),
            _ if document.was_entered.swap(true, Ordering::Relaxed) => {
                Code::Kept(self.keep_code(index))
            }
            _ => Code::Lent(lent.insert(self.link_document(index).into()).clone()),
        }
    }

    pub fn keep_all_code(&self) {
        let documents = (0..self.documents.len()).into_par_iter();
        documents.for_each(|document| _ = self.keep_code(document));
    }

    fn keep_code(&self, document: usize) -> &[Op] {
        self.documents[document]
            .code
            .get_or_init(|| self.link_document(document))
    }

    fn link_document(&self, document: usize) -> Box<[Op]> {
        let code = Linker::new(self, document).link();
        code.expect("loading checked the same commands against the same names")
    }
}
