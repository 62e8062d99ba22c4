//! What presenters are given to show. Text in these models is safe to print.

mod choice;
mod line;
mod notice;
mod screen;
mod stage;
mod view;

pub use choice::{Availability, ChoiceOption, ChoiceView, TimeLimit};
pub use line::{LineView, Role, Span};
pub use notice::{Notice, NoticeKind};
pub use screen::{
    EndingScreen, Journal, JournalEntry, JournalObjective, JournalQuest, Menu, MenuItem, Question,
    SaveSummary, SavesPurpose, SavesScreen, Screen, SlotRow, Standing, TitleScreen,
};
pub use stage::{ActorView, BackgroundView, CgView, StageChange, StageCue, StageView, VideoView};
pub use view::{Mode, Phase, PlayerView, Waiting};
