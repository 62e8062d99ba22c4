//! A seeded monkey at the director. `LUTE_MONKEY_ACTIONS=100000` makes it a long run.

use std::sync::Arc;

use fastrand::Rng;
use lute_tui::player::*;
use lute_tui::runtime::{Await, Input, Runtime};

use crate::rig::{Recorder, Rig, pass};
use crate::story::{FARE, scene, story_with};

const ACTIONS_PER_SITTING: usize = 500;

/// Each `::ring` is counted in `run.roll`, and each bell that it raises in `run.bells`.
const DECK: &str = r#"
::bg{location="deck" duration="1"}
::music{mood="storm" playback="start" duration="2"}
<hub id="deck">
  <choice id="ring" text="Ring">
    ::ring{}
    ::set{run.roll += 1}
    @ove{wait="false"}: Who rang, {{userName}}?
    ::sfx{sound="horn" wait="true"}
  </choice>
  <choice id="rope" text="Rope" once>
    <timeline>
      <track channel="vfx">
        ::vfx{type="flash" duration="1" at="1"}
      </track>
    </timeline>
    <branch id="rope" timeout="3" default="miss">
      <choice id="catch" text="Catch">
        ::sign{words="Caught"}
      </choice>
      <choice id="miss" text="Miss">
        @narrator: Missed.
      </choice>
    </branch>
  </choice>
  <choice id="land" text="Land" when="run.bells > 1" exit>
    ::set{user.trips += 1}
    ::set{run.ending = 'ashore'}
  </choice>
  <choice id="below" text="Go below" exit>
  </choice>
</hub>"#;

pub fn busy_story() -> Arc<Runtime> {
    let bell = scene("bell", "::set{run.bells += 1}\n@narrator: Bell.");
    story_with(FARE, &[scene("deck", DECK), bell])
}

/// What a reader who wants to get on would do.
fn onward(rig: &Rig, rng: &mut Rng) -> Action {
    let seen = rig.ports.seen();
    let picked = match (&seen.screen, &seen.choice) {
        (Some(Screen::Question(_)), _) => Some(Action::Answer("Ida".to_owned())),
        (Some(screen), _) => {
            let items = screen.menu().into_iter().flat_map(|menu| &menu.items);
            let actions: Vec<_> = items.filter(|item| item.action != Action::Quit).collect();
            Some(
                rng.choice(actions)
                    .map_or(Action::Close, |item| item.action.clone()),
            )
        }
        (None, Some((choice, _))) => rng.choice(&choice.options).map(ChoiceOption::action),
        (None, None) => None,
    };
    picked.unwrap_or(Action::Advance)
}

fn anything(rng: &mut Rng) -> Action {
    let slot = *rng
        .choice(&[
            Slot::Auto,
            Slot::Quick,
            Slot::Numbered(1),
            Slot::Numbered(99),
        ])
        .unwrap();
    let setting = *rng.choice(Setting::ALL).unwrap();
    let value = rng
        .choice(["on", "off", "all", "wait", "timed", "0", "2", "\u{1b}"])
        .unwrap();
    let mut actions = vec![
        Action::Choose("ring".to_owned()),
        Action::TimeOut,
        Action::PickIdle(rng.usize(..3)),
        Action::Answer(value.to_owned()),
        Action::Confirm(rng.bool()),
        Action::HoldSkip(rng.bool()),
        Action::SaveSlot(slot),
        Action::LoadSlot(slot),
        Action::DeleteSlot(slot),
        Action::Set(setting, value.to_owned()),
        Action::Send(Box::new(Input::raise("deck", None))),
        Action::RetryBridge,
        Action::Continue,
        Action::NewGame,
        Action::Close,
    ];
    actions.extend(Command::ALL.iter().filter_map(|command| command.action()));
    actions.retain(|action| *action != Action::Quit);
    rng.choice(actions).unwrap()
}

fn replayed(session: &RuntimeSession) -> RuntimeSession {
    let story = session.runtime().clone();
    let mut again = match session.log().start().clone() {
        LogStart::Seed(seed) => RuntimeSession::begin(story, *seed),
        LogStart::Snapshot(snapshot) => RuntimeSession::restore(story, *snapshot),
    }
    .unwrap();
    for logged in session.log().inputs() {
        again.step(logged.input.clone()).unwrap();
    }
    again
}

/// Says whether the story was at rest between scenes, where the bells can be counted.
async fn check(rig: &Rig) -> bool {
    let view = rig.player.settled().await;
    assert_ne!(view.phase, Phase::Failed, "{:?}", rig.screen());
    let is_asked = rig.screen().is_some() || rig.choice_id().is_some();
    assert!(
        is_asked || view.ui_hidden || view.waiting == Waiting::Line,
        "stuck at {view:?}"
    );

    let (session, save) = (
        rig.player.session().await.unwrap(),
        rig.player.snapshot().await.unwrap(),
    );
    let story = session.runtime();
    assert_eq!(
        story.snapshot(replayed(&session).state()),
        story.snapshot(session.state())
    );

    let is_idle = *session.waiting() == Await::Idle;
    if is_idle {
        let owed = save.pending_raises.len() as i64;
        assert_eq!(rig.int("run.bells").await + owed, rig.int("run.roll").await);
    }
    is_idle
}

#[tokio::test(start_paused = true)]
async fn a_monkey_never_leaves_the_player_stuck_or_out_of_step_with_its_log() {
    let actions = std::env::var("LUTE_MONKEY_ACTIONS").map_or(4000, |count| count.parse().unwrap());
    let story = busy_story();
    let mut bells_counted = 0;
    let mut store = Arc::default();
    for seed in 0..actions / ACTIONS_PER_SITTING {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed as u64);
        if seed % 4 == 0 {
            store = Arc::default();
        }
        let mut ports = Recorder::default();
        (ports.has_voices, ports.style.words_only) = (rng.bool(), rng.bool());
        let rig = Rig::build(&story, ports, &store, PlayerBuilder::ask_reader).await;
        for _ in 0..ACTIONS_PER_SITTING {
            let action = if rng.u8(..4) == 0 {
                anything(&mut rng)
            } else {
                onward(&rig, &mut rng)
            };
            rig.player.act(action);
            match rng.u8(..8) {
                // The next action follows at once, whatever is under way.
                0 => {}
                1 => pass(rng.f64() * 4.0).await,
                2 if check(&rig).await => bells_counted += rig.int("run.bells").await,
                _ => pass(0.001).await,
            }
        }
        rig.player.shutdown().await.unwrap();
        let warnings = rig.calls("notice");
        assert!(
            !warnings.iter().any(|notice| notice.contains("damaged")),
            "{warnings:?}"
        );
    }
    assert!(bells_counted > 0);
}
