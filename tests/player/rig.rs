//! Recording ports, and a reader to drive a player with.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use lute_tui::player::bindings::Bindings;
use lute_tui::player::*;
use lute_tui::runtime::{Runtime, Value};
use tokio::time::{Instant, sleep};

use crate::story::BINDINGS;

/// How long every sound that does not loop lasts.
const SOUND_LENGTH: Duration = Duration::from_secs(3);

/// What the ports have been told.
#[derive(Default)]
pub struct Seen {
    /// Each call in words, with the millisecond it came at.
    pub calls: Vec<(u128, String)>,
    pub line: Option<LineView>,
    pub recent: Vec<String>,
    pub choice: Option<(ChoiceView, Option<Duration>)>,
    pub screen: Option<Screen>,
    pub stage: StageView,
    pub cues: Vec<StageCue>,
    pub typing: Option<Unfinished>,
    pub captures: usize,
}

/// A presenter, audio port and asset loader in one.
#[derive(Clone)]
pub struct Recorder {
    seen: Arc<Mutex<Seen>>,
    start: Instant,
    pub style: PresenterStyle,
    /// Lines are typed until they are revealed.
    pub types: bool,
    pub has_voices: bool,
    pub sound_error: Option<SoundError>,
    pub load_time: Duration,
}

impl Default for Recorder {
    fn default() -> Self {
        Self {
            seen: Arc::default(),
            start: Instant::now(),
            style: PresenterStyle::default(),
            types: false,
            has_voices: false,
            sound_error: None,
            load_time: Duration::ZERO,
        }
    }
}

fn lasting(time: Duration) -> Pending {
    if time.is_zero() {
        ready(())
    } else {
        Box::pin(sleep(time))
    }
}

impl Recorder {
    pub fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap()
    }

    pub fn note(&self, call: String) {
        self.seen()
            .calls
            .push((self.start.elapsed().as_millis(), call));
    }
}

impl Presenter for Recorder {
    fn style(&self) -> PresenterStyle {
        self.style
    }

    fn stage(&mut self, cue: &StageCue, stage: &StageView, pace: Pace) -> Pending {
        let snap = if pace == Pace::Skip { " (snap)" } else { "" };
        self.note(format!(
            "stage {}{snap}",
            cue.description.as_deref().unwrap_or("-")
        ));
        self.seen().stage = stage.clone();
        self.seen().cues.push(cue.clone());
        lasting(cue.duration.unwrap_or_default())
    }

    fn show_line(&mut self, line: &LineView, pace: Pace) -> Pending {
        self.note(format!(
            "line {}{}",
            line.text,
            if pace == Pace::Skip { " (snap)" } else { "" }
        ));
        self.seen().line = Some(line.clone());
        let (typing, typed) = until_dropped();
        self.seen().typing = self.types.then_some(typing);
        typed
    }

    fn reveal_line(&mut self) {
        self.seen().typing = None;
    }

    fn clear_line(&mut self) {
        self.seen().line = None;
    }

    fn restore(&mut self, stage: &StageView) {
        self.note("restore".to_owned());
        self.seen().stage = stage.clone();
    }

    fn restore_lines(&mut self, recent: &[LineView]) {
        self.seen().recent = recent.iter().map(|line| line.text.clone()).collect();
    }

    fn show_choice(&mut self, choice: &ChoiceView, remaining: Option<Duration>) {
        self.seen().choice = Some((choice.clone(), remaining));
    }

    fn hide_choice(&mut self) {
        self.seen().choice = None;
    }

    fn show_screen(&mut self, screen: &Screen) {
        self.seen().screen = Some(screen.clone());
    }

    fn hide_screen(&mut self) {
        self.seen().screen = None;
    }

    fn notice(&mut self, notice: &Notice) {
        self.note(format!("notice {}", notice.text));
    }

    fn capture(&mut self) -> Pending<Option<Vec<u8>>> {
        self.seen().captures += 1;
        ready(Some(b"png".to_vec()))
    }

    fn lend_terminal(&mut self) -> Pending {
        self.note("terminal lent".to_owned());
        ready(())
    }

    fn reclaim_terminal(&mut self) {
        self.note("terminal reclaimed".to_owned());
    }
}

impl AudioPort for Recorder {
    fn play(&mut self, channel: Channel, sound: Sound) -> Pending<Result<(), SoundError>> {
        let Sound {
            file,
            looped,
            volume,
            fade,
            restart,
        } = sound;
        let how = if looped {
            format!(
                " x{volume} over {fade:?}{}",
                if restart { " restart" } else { "" }
            )
        } else {
            String::new()
        };
        self.note(format!("{channel:?} {file}{how}"));
        if let Some(error) = self.sound_error.clone() {
            return ready(Err(error));
        }
        let playing = lasting(if looped { fade } else { SOUND_LENGTH });
        Box::pin(async {
            playing.await;
            Ok(())
        })
    }

    fn stop(&mut self, channel: Channel, fade: Duration) -> Pending {
        self.note(format!("{channel:?} stop over {fade:?}"));
        lasting(fade)
    }

    fn set_volumes(&mut self, volumes: Volumes) {
        self.note(format!("volumes {}", volumes.music));
    }
}

impl AssetLoader for Recorder {
    fn ensure(
        &self,
        files: Vec<String>,
        progress: ProgressSink,
    ) -> Pending<Result<(), AssetMissing>> {
        self.note(format!("ensure {}", files.join(" ")));
        progress(Progress {
            loaded: 1,
            total: files.len(),
        });
        let loading = lasting(self.load_time);
        Box::pin(async {
            loading.await;
            let files: Vec<String> = files
                .into_iter()
                .filter(|file| file.contains("lost"))
                .collect();
            if files.is_empty() {
                Ok(())
            } else {
                Err(AssetMissing { files })
            }
        })
    }

    fn has(&self, _: &str) -> bool {
        self.has_voices
    }
}

/// A reader at a player.
pub struct Rig {
    pub player: Player,
    pub ports: Recorder,
    pub store: Arc<MemoryStore>,
}

impl Rig {
    /// A player at its title.
    pub async fn build(
        story: &Arc<Runtime>,
        ports: Recorder,
        store: &Arc<MemoryStore>,
        adjust: impl FnOnce(PlayerBuilder) -> PlayerBuilder,
    ) -> Self {
        let builder = Player::builder(story.clone(), Box::new(ports.clone()))
            .bindings(Bindings::parse(BINDINGS).unwrap())
            .audio(Box::new(ports.clone()))
            .assets(Box::new(ports.clone()))
            .store(store.clone());
        Self {
            player: adjust(builder).start().await.unwrap(),
            ports,
            store: store.clone(),
        }
    }

    /// A player that has just started a new game.
    pub async fn playing_with(
        story: &Arc<Runtime>,
        ports: Recorder,
        adjust: impl FnOnce(PlayerBuilder) -> PlayerBuilder,
    ) -> Self {
        let rig = Self::build(story, ports, &Arc::default(), adjust).await;
        rig.act(Action::NewGame).await;
        rig
    }

    pub async fn playing(story: &Arc<Runtime>) -> Self {
        Self::playing_with(story, Recorder::default(), |builder| builder).await
    }

    /// Quits, and starts another player on the same store.
    pub async fn relaunch(self, story: &Arc<Runtime>) -> Self {
        self.player.shutdown().await.unwrap();
        Self::build(story, Recorder::default(), &self.store, |builder| builder).await
    }

    /// Acts, and lets everything happen that takes no story time. Paused time only moves
    /// on, by this one millisecond, once every task and store job is at rest.
    pub async fn act(&self, action: Action) {
        self.player.act(action);
        sleep(Duration::from_millis(1)).await;
    }

    pub async fn acts(&self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.act(action).await;
        }
    }

    pub async fn set(&self, setting: Setting, value: &str) {
        self.act(Action::Set(setting, value.to_owned())).await;
    }

    /// Releases lines until something else is waited for.
    pub async fn read_on(&self) {
        while self.player.settled().await.waiting == Waiting::Line {
            self.player.act(Action::Advance);
        }
        sleep(Duration::from_millis(1)).await;
    }

    /// Reads on to a choice, and picks an option.
    pub async fn choose(&self, option: &str) {
        self.read_on().await;
        self.act(Action::Choose(option.to_owned())).await;
    }

    /// Picks the item of the screen's menu that has this label.
    pub async fn pick(&self, label: &str) {
        let menu = self.menu();
        let item = menu
            .items
            .iter()
            .find(|item| item.label == label)
            .unwrap_or_else(|| panic!("no {label} in {menu:?}"));
        self.act(item.action.clone()).await;
    }

    pub fn menu(&self) -> Menu {
        let screen = self.screen();
        screen
            .as_ref()
            .and_then(Screen::menu)
            .unwrap_or_else(|| panic!("no menu on {screen:?}"))
            .clone()
    }

    pub fn labels(&self) -> Vec<String> {
        self.menu()
            .items
            .into_iter()
            .map(|item| item.label)
            .collect()
    }

    pub fn screen(&self) -> Option<Screen> {
        self.ports.seen().screen.clone()
    }

    pub fn line(&self) -> String {
        self.ports
            .seen()
            .line
            .as_ref()
            .map(|line| line.text.clone())
            .unwrap_or_default()
    }

    pub fn choice_id(&self) -> Option<String> {
        self.ports
            .seen()
            .choice
            .as_ref()
            .map(|(choice, _)| choice.id.clone())
    }

    pub fn waiting(&self) -> Waiting {
        self.player.view().waiting
    }

    /// The calls of one kind so far, without the word that names it.
    pub fn calls(&self, kind: &str) -> Vec<String> {
        let seen = self.ports.seen();
        seen.calls
            .iter()
            .filter_map(|(_, call)| Some(call.strip_prefix(kind)?.trim().to_owned()))
            .collect()
    }

    /// When the first call that starts so came, in tenths of a second.
    pub fn time_of(&self, start: &str) -> Option<u128> {
        self.ports
            .seen()
            .calls
            .iter()
            .find(|(_, call)| call.starts_with(start))
            .map(|(time, _)| time / 100)
    }

    pub fn forget_calls(&self) {
        self.ports.seen().calls.clear();
    }

    pub async fn backlog(&self) -> Vec<String> {
        self.act(Action::OpenBacklog).await;
        let Some(Screen::Backlog(lines)) = self.screen() else {
            panic!("no backlog")
        };
        self.act(Action::Close).await;
        lines.into_iter().map(|line| line.text).collect()
    }

    pub async fn int(&self, path: &str) -> i64 {
        let session = self.player.session().await.unwrap();
        match session.runtime().value(&session.state().live(), path) {
            Some(Value::Int(number)) => number,
            other => panic!("{path} is {other:?}"),
        }
    }

    pub fn stored(&self, key: &str) -> Option<serde_json::Value> {
        self.store
            .get(key)
            .unwrap()
            .map(|json| serde_json::from_slice(&json).unwrap())
    }
}

pub async fn pass(seconds: f64) {
    sleep(Duration::from_secs_f64(seconds)).await;
}
