//! How a run starts when the bindings do not say.

use std::sync::Arc;

use itertools::Itertools;

use super::menu::Moment;
use super::offer::OfferKind;
use super::roles::Role;
use crate::runtime::Input;

impl Moment<'_> {
    /// The title's occasion, then those that start a run, or else the story's evident first scene.
    pub(super) fn opening(self) -> Vec<Input> {
        let raise = |role| {
            self.occasions(role)
                .find_map(|occasion| occasion.plain_raise(self.runtime, self.state))
        };
        let steps = match (raise(Role::RunStart), raise(Role::Start)) {
            (None, None) => [
                raise(Role::Title),
                None,
                self.first_chapter().or_else(|| self.overture()),
            ],
            (run, start) => [raise(Role::Title), run, start],
        };
        steps
            .iter()
            .flatten()
            .flat_map(|inputs| inputs.iter().cloned())
            .collect()
    }

    fn first_chapter(self) -> Option<Arc<[Input]>> {
        self.prospects()
            .first()
            .filter(|first| first.offer.kind == OfferKind::Continue)?
            .inputs()
    }

    /// The one occasion that looks like the start, if there is only one.
    fn overture(self) -> Option<Arc<[Input]>> {
        let likely = self
            .occasions(Role::Ordinary)
            .filter(|occasion| occasion.may_open);
        likely
            .filter_map(|occasion| occasion.plain_raise(self.runtime, self.state))
            .exactly_one()
            .ok()
    }
}
