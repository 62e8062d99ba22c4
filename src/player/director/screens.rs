//! Builds the screen that the moment calls for.

use super::awaits::{Failure, Purpose};
use super::idle::OpenMenu;
use super::{Activity, Director};
use crate::player::machine::{Confirmation, Overlay};
use crate::player::{
    Action, EndingScreen, Menu, MenuItem, Phase, SavesPurpose, SavesScreen, Screen, Setting, Slot,
    SlotRow, TitleScreen, humanise,
};

/// The items whose condition holds.
fn items<const N: usize>(rows: [(bool, &str, Action); N]) -> Vec<MenuItem> {
    rows.into_iter()
        .filter(|(shown, ..)| *shown)
        .map(|(_, label, action)| MenuItem::new(label, action))
        .collect()
}

impl Director {
    pub(super) fn screen(&self) -> Option<Screen> {
        if let Some(overlay) = self.machine.overlay() {
            return Some(self.overlay_screen(overlay));
        }
        match &self.activity {
            Activity::Title => Some(Screen::Title(self.title())),
            Activity::Loading(loading) => loading.progress.map(Screen::Loading),
            Activity::Asking(form, purpose) => form
                .question(matches!(purpose, Purpose::Offer(_)))
                .map(Screen::Question),
            Activity::Idle(menus) => menus.last().map(idle_menu).map(Screen::Idle),
            Activity::Ended => Some(Screen::Ending(self.ending())),
            Activity::Failed(failure) => Some(Screen::Error(self.failure_menu(failure))),
            Activity::Batch(_) | Activity::Settling | Activity::Choice(_) | Activity::Calling => {
                None
            }
        }
    }

    fn overlay_screen(&self, overlay: &Overlay) -> Screen {
        match overlay {
            Overlay::Menu => Screen::GameMenu(self.game_menu()),
            Overlay::Backlog => {
                let context = self.context();
                let mut lines: Vec<_> = self
                    .history
                    .lines(true)
                    .map(|entry| context.line_view(&entry))
                    .collect();
                lines.reverse();
                Screen::Backlog(lines)
            }
            Overlay::Journal => Screen::Journal(self.journal()),
            Overlay::Saves(purpose) => Screen::Saves(self.saves_screen(*purpose)),
            Overlay::Settings => {
                let row =
                    |setting: &Setting| self.settings.row(*setting, &self.choices_for(*setting));
                Screen::Settings(Setting::ALL.iter().map(row).collect())
            }
            Overlay::Help => Screen::Help,
            Overlay::Inspector => Screen::Inspector(self.inspections.clone()),
            Overlay::Confirm(confirmation) => Screen::Confirm(confirmation_menu(*confirmation)),
            Overlay::Report(title, text) => Screen::Error(Menu::new(
                title,
                text,
                items([(true, "Close", Action::Close)]),
            )),
        }
    }

    fn title(&self) -> TitleScreen {
        let items = items([
            (
                self.facts().continue_from.is_some(),
                "Continue",
                Action::Continue,
            ),
            (true, "New game", Action::NewGame),
            (!self.saves.is_empty(), "Load", Action::OpenLoad),
            (self.has_earlier_runs(), "Start afresh", Action::StartAfresh),
            (true, "Settings", Action::OpenSettings),
            (true, "Help", Action::OpenHelp),
            (true, "Quit", Action::Quit),
        ]);
        let bindings = self.story.bindings();
        let background = bindings
            .ui
            .title
            .as_ref()
            .and_then(|title| title.background.as_deref());
        TitleScreen {
            menu: Menu::new(&self.story.name(self.options.name.as_deref()), "", items),
            background: background.map(|id| bindings.asset_file(id).to_owned()),
        }
    }

    fn game_menu(&self) -> Menu {
        let items = items([
            (true, "Resume", Action::Close),
            (
                self.machine.phase == Phase::Playing,
                "Save",
                Action::OpenSave,
            ),
            (true, "Load", Action::OpenLoad),
            (true, "History", Action::OpenBacklog),
            (true, "Journal", Action::OpenJournal),
            (true, "Settings", Action::OpenSettings),
            (true, "Help", Action::OpenHelp),
            (true, "Title screen", Action::ToTitle),
            (true, "Quit", Action::Quit),
        ]);
        Menu::new("Menu", "", items)
    }

    fn ending(&self) -> EndingScreen {
        let (bindings, session) = (self.story.bindings(), self.history.session());
        let bound = bindings.ui.ended.as_ref().and_then(|ended| {
            let member = session.runtime().value(session.state(), &ended.by)?;
            ended.screens.get(member.as_str()?)
        });
        let items = items([
            (true, "New game", Action::NewGame),
            (
                self.facts().can_roll_back,
                "Undo my last choice",
                Action::Rollback,
            ),
            (true, "Title screen", Action::ToTitle),
            (true, "Quit", Action::Quit),
        ]);
        let (title, text) = bound.map_or(("The End", ""), |screen| (&screen.title, &screen.text));
        // A background may be named by its place, as well as by asset id or path.
        let file = |name: &str| match bindings.assets.get(name) {
            Some(file) => file.clone(),
            None => bindings
                .background_file(name, None)
                .unwrap_or(name)
                .to_owned(),
        };
        let background = bound
            .and_then(|screen| screen.background.as_deref())
            .map(file);
        EndingScreen {
            menu: Menu::new(title, &self.context().worded(text), items),
            background,
        }
    }

    fn failure_menu(&self, failure: &Failure) -> Menu {
        let (title, text) = match failure {
            Failure::Halted(why) => ("The story has stopped".to_owned(), why.clone()),
            Failure::BridgeUnhandled { tag } => (
                "The story has stopped".to_owned(),
                format!("Nothing handles the bridge `{tag}` (bridge-unhandled)."),
            ),
            Failure::Bridge { tag, why } => (
                format!("{} gave no answer", humanise(tag)),
                format!("{why}\nNothing has changed."),
            ),
        };
        let can_retry = matches!(failure, Failure::Bridge { .. });
        let items = items([
            (can_retry, "Try again", Action::RetryBridge),
            (
                can_retry && self.options.ask_reader,
                "Answer by hand",
                Action::AnswerBridgeByHand,
            ),
            (
                self.facts().can_roll_back,
                "Undo my last choice",
                Action::Rollback,
            ),
            (true, "Load", Action::OpenLoad),
            (true, "Title screen", Action::ToTitle),
            (true, "Quit", Action::Quit),
        ]);
        Menu::new(&title, &text, items)
    }

    fn saves_screen(&self, purpose: SavesPurpose) -> SavesScreen {
        let saved = |slot| self.saves.iter().find(|save| save.slot == slot);
        let mut slots: Vec<Slot> = match purpose {
            SavesPurpose::Save => (1..=Slot::COUNT).map(Slot::Numbered).collect(),
            SavesPurpose::Load => self.saves.iter().map(|save| save.slot).collect(),
        };
        slots.sort();
        let selected = slots.iter().position(|slot| match purpose {
            SavesPurpose::Save => saved(*slot).is_none(),
            SavesPurpose::Load => self
                .saves
                .first()
                .is_some_and(|newest| newest.slot == *slot),
        });
        let rows = slots.into_iter().map(|slot| SlotRow {
            slot,
            save: saved(slot).map(|save| save.summary(self.story.runtime.fingerprint())),
            action: if purpose == SavesPurpose::Save {
                Action::SaveSlot(slot)
            } else {
                Action::LoadSlot(slot)
            },
        });
        SavesScreen {
            purpose,
            rows: rows.collect(),
            selected: selected.unwrap_or(0),
        }
    }
}

fn idle_menu(menu: &OpenMenu) -> Menu {
    let labels = menu
        .offers
        .iter()
        .map(|offer| &*offer.label)
        .chain(menu.title.as_ref().map(|_| "Go back"));
    let items = labels
        .enumerate()
        .map(|(index, label)| MenuItem::new(label, Action::PickIdle(index)));
    Menu::new(
        menu.title.as_deref().unwrap_or("What next?"),
        "",
        items.collect(),
    )
}

fn confirmation_menu(confirmation: Confirmation) -> Menu {
    let name = |slot: Slot| slot.label().to_lowercase();
    let (title, text) = match confirmation {
        Confirmation::NewGame => (
            "Start a new game?".to_owned(),
            "It replaces the run in progress. Saves in slots are kept.",
        ),
        Confirmation::StartAfresh => (
            "Start afresh?".to_owned(),
            "The story forgets your earlier runs, and the one in progress. Saves in slots are kept.",
        ),
        Confirmation::ToTitle => ("Return to the title screen?".to_owned(), ""),
        Confirmation::Overwrite(slot) => (format!("Overwrite {}?", name(slot)), ""),
        Confirmation::Delete(slot) => (format!("Delete {}?", name(slot)), "This cannot be undone."),
        Confirmation::CarryOver(_) => (
            "Carry this save over?".to_owned(),
            "The story has changed since it was made. Your choices can be replayed as far as they still apply. \
             The save itself is kept as it is.",
        ),
    };
    let menu = Menu::new(
        &title,
        text,
        items([
            (true, "Yes", Action::Confirm(true)),
            (true, "No", Action::Confirm(false)),
        ]),
    );
    // Enter alone never destroys anything.
    let is_harmless = matches!(
        confirmation,
        Confirmation::CarryOver(_) | Confirmation::ToTitle
    );
    Menu {
        selected: usize::from(!is_harmless),
        ..menu
    }
}
