//! Links the markers of a text.

use std::ops::Range;
use std::sync::Arc;

use super::Linker;
use crate::bundle::{Placeholder, PlaceholderValue, StateEntry, Text};
use crate::runtime::program::{Hole, Labels, Node, PathId, Piece, Template, Wording, scan};

impl<'a> Linker<'a> {
    /// Takes apart a text whose markers are `placeholders`, in order.
    pub(super) fn template(
        &mut self,
        written: &str,
        placeholders: &[Placeholder],
        has_other_forms: bool,
    ) -> Result<Template, String> {
        let mut text = Text::with_capacity(written.len());
        let mut markers = smallvec::SmallVec::<[_; 4]>::new();
        scan(written, |piece| match piece {
            Piece::Plain(plain) => text.push_str(plain),
            Piece::Marker(marker) => {
                markers.push(text.len()..text.len() + marker.len());
                text.push_str(marker);
            }
        });
        let mut holes = Vec::with_capacity(placeholders.len());
        for (at, placeholder) in markers.into_iter().zip(placeholders) {
            holes.extend(self.hole(at, placeholder)?);
        }
        Ok(Template {
            text,
            holes: holes.into(),
            has_other_forms,
        })
    }

    /// None for a marker that the host replaces.
    fn hole(
        &mut self,
        at: Range<usize>,
        placeholder: &Placeholder,
    ) -> Result<Option<Hole>, String> {
        let (value, labels) = match &placeholder.value {
            PlaceholderValue::Path { path } => {
                let value = self.compiler.path(path);
                let labels = self.labels(&value);
                (value, labels)
            }
            PlaceholderValue::Ref {
                expr: Some(cel), ..
            } => (self.compiler.compile(&cel.expr)?, None),
            PlaceholderValue::OccasionTarget { entity_kind } => {
                (Node::Target, Some(Labels::Kind(entity_kind.clone())))
            }
            PlaceholderValue::Ref { expr: None, .. } | PlaceholderValue::Reserved { .. } => {
                return Ok(None);
            }
        };
        let wording = (labels.is_some() || placeholder.format.is_some()).then(|| {
            Box::new(Wording {
                labels,
                format: placeholder.format,
                forms: placeholder.forms.clone(),
            })
        });
        Ok(Some(Hole { at, value, wording }))
    }

    /// The labels of the path that is read; the members of a family all have the same.
    fn labels(&self, read: &Node) -> Option<Labels> {
        let path = match read {
            Node::Path(path) => *path,
            Node::Member(family, _) => self.program.paths_under(family).next()?,
            _ => return None,
        };
        let entry = self.declaration(path)?;
        (!entry.labels.is_empty() || !entry.label_forms.is_empty())
            .then(|| Labels::Path(entry.clone()))
    }

    fn declaration(&self, path: PathId) -> Option<&'a Arc<StateEntry>> {
        match self
            .own_paths
            .binary_search_by_key(&path, |(path, _)| *path)
        {
            Ok(index) => Some(self.own_paths[index].1),
            Err(_) => self.program.paths[path].declared.as_ref(),
        }
    }
}
