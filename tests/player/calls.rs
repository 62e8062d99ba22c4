//! Bridges, plugin records and the idle hook.

use std::sync::Arc;
use std::time::Duration;

use lute_tui::player::*;
use lute_tui::runtime::{Input, Runtime, Scalar, StateWrite};

use crate::rig::{Recorder, Rig, pass};
use crate::story::{scene, story, story_with};

const DICE: &str = "@narrator: Roll.\n::dice{ask=\"Roll the bones.\" tone=\"low\"}\n\
        @narrator: {{run.roll}} pips, {{run.coins}} coins.";

/// A host whose handlers take two seconds. Its bridge gives these answers in turn.
struct Table {
    ports: Recorder,
    answers: Vec<Result<Scalar, String>>,
    idle: Vec<Input>,
}

impl PlayerHost for Table {
    fn bridge(&mut self, call: &BridgeCall) -> Option<Handler<BridgeAnswer>> {
        self.ports
            .note(format!("bridge {}", serde_json::to_string(call).unwrap()));
        let (answer, ports) = (self.answers.remove(0), self.ports.clone());
        let work = async move {
            pass(2.0).await;
            ports.note("answered".to_owned());
            let mut answer = BridgeAnswer {
                fields: [("pips".into(), answer?)].into(),
                ..BridgeAnswer::default()
            };
            answer
                .writes
                .state
                .push(StateWrite::set("run.coins", Scalar::Int(9)));
            Ok(answer)
        };
        Some(Handler {
            work: Box::pin(work),
            needs_terminal: true,
        })
    }

    fn plugin(&mut self, call: &PluginCall) -> Option<Handler<()>> {
        let (ports, text) = (self.ports.clone(), call.localized.get("words")?.clone());
        (call.plugin.as_deref() == Some("ferry") && call.tag == "sign").then(|| {
            Handler::new(async move {
                ports.note(format!("plugin {text}"));
                pass(2.0).await;
                Ok(())
            })
        })
    }

    fn idle(&mut self) -> Option<Pending<Option<Input>>> {
        let input = self.idle.pop();
        Some(Box::pin(async move {
            tokio::time::sleep(Duration::from_secs(2)).await;
            input
        }))
    }
}

async fn hosted(
    story: &Arc<Runtime>,
    answers: Vec<Result<Scalar, String>>,
    idle: Vec<Input>,
) -> Rig {
    let ports = Recorder::default();
    let host = Table {
        ports: ports.clone(),
        answers,
        idle,
    };
    Rig::playing_with(story, ports, |builder| {
        builder.host(Box::new(host)).ask_reader()
    })
    .await
}

#[tokio::test(start_paused = true)]
async fn a_handler_gets_the_typed_request_and_its_writes_land_before_the_next_line() {
    let rig = hosted(&story(DICE), vec![Ok(Scalar::Int(4))], vec![]).await;
    rig.acts([Action::Advance, Action::OpenMenu]).await;
    assert!(matches!(rig.screen(), Some(Screen::GameMenu(_))));
    rig.act(Action::Close).await;
    pass(3.0).await;
    assert_eq!(rig.line(), "4 pips, 9 coins.");
    let request: serde_json::Value = serde_json::from_str(&rig.calls("bridge")[0]).unwrap();
    let parts = ["plugin", "tag", "attrs", "stamps", "results"].map(|key| request[key].to_string());
    assert_eq!(
        parts,
        [
            r#""ferry""#,
            r#""dice""#,
            r#"{"ask":"Roll the bones."}"#,
            r#"{"tone":"low"}"#,
            r#"{"pips":"int"}"#
        ]
    );
    assert_eq!(rig.calls("terminal"), ["lent", "reclaimed"]);
}

#[tokio::test(start_paused = true)]
async fn neither_a_load_nor_stepping_back_calls_out_again() {
    let rig = hosted(&story(DICE), vec![Ok(Scalar::Int(4))], vec![]).await;
    rig.act(Action::Advance).await;
    pass(3.0).await;
    rig.acts([Action::QuickSave, Action::StepBack, Action::Advance])
        .await;
    assert_eq!(rig.line(), "4 pips, 9 coins.");
    rig.act(Action::QuickLoad).await;
    assert_eq!(
        (rig.line().as_str(), rig.calls("bridge").len()),
        ("4 pips, 9 coins.", 1)
    );
}

#[tokio::test(start_paused = true)]
async fn a_load_or_a_rollback_cancels_the_handler() {
    for interruption in [Action::QuickLoad, Action::Rollback] {
        let rig = hosted(&story(DICE), vec![Ok(Scalar::Int(4))], vec![]).await;
        rig.acts([Action::QuickSave, Action::Advance, interruption])
            .await;
        pass(9.0).await;
        assert_eq!(
            (rig.line().as_str(), rig.time_of("answered")),
            ("Roll.", None)
        );
        assert_eq!(rig.calls("terminal"), ["lent", "reclaimed"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_failed_or_ill_typed_answer_changes_nothing_and_offers_retry_and_hand() {
    let rig = hosted(
        &story(DICE),
        vec![Err("it fell off".to_owned()), Ok(Scalar::Bool(true))],
        vec![],
    )
    .await;
    rig.act(Action::Advance).await;
    pass(3.0).await;
    assert!(rig.menu().text.contains("it fell off"));
    rig.pick("Try again").await;
    pass(3.0).await;
    assert!(rig.menu().text.contains("pips"));
    rig.pick("Answer by hand").await;
    rig.act(Action::Answer("six".to_owned())).await;
    let Some(Screen::Question(question)) = rig.screen() else {
        panic!()
    };
    assert_eq!(
        (question.menu.text.as_str(), question.prompt.as_str()),
        ("Roll the bones.", "Pips (a whole number)")
    );
    assert!(question.problem.is_some());
    rig.act(Action::Answer("6".to_owned())).await;
    assert_eq!(rig.line(), "6 pips, 0 coins.");
}

#[tokio::test(start_paused = true)]
async fn with_no_handler_the_core_invents_nothing() {
    let rig = Rig::playing(&story(DICE)).await;
    rig.read_on().await;
    assert_eq!(rig.player.view().phase, Phase::Failed);
    assert!(rig.menu().text.contains("`dice` (bridge-unhandled)"));
    assert_eq!(rig.player.session().await.unwrap().log().count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_plugin_handler_runs_at_its_place_in_skip_mode_too_and_only_once() {
    let rig = hosted(
        &story("@narrator: A.\n::sign{words=\"{{run.coins}} aboard\"}\n@narrator: B."),
        vec![],
        vec![],
    )
    .await;
    rig.act(Action::ToggleSkip).await;
    pass(3.0).await;
    assert_eq!(
        (rig.time_of("plugin 0 aboard"), rig.time_of("line B")),
        (Some(0), Some(20))
    );
    rig.acts([
        Action::StepBack,
        Action::QuickSave,
        Action::QuickLoad,
        Action::Advance,
    ])
    .await;
    assert_eq!((rig.line().as_str(), rig.calls("plugin").len()), ("B.", 1));
}

#[tokio::test(start_paused = true)]
async fn the_idle_hook_goes_first_and_the_flow_takes_over_when_it_has_nothing() {
    let story = story_with("", &[scene("gull", "@narrator: A gull.")]);
    let rig = hosted(&story, vec![], vec![Input::raise("gull", None)]).await;
    rig.read_on().await;
    assert_eq!(
        (rig.time_of("line A gull"), rig.labels()[0].as_str()),
        (Some(20), "Deck")
    );
}

#[tokio::test(start_paused = true)]
async fn a_send_interrupts_the_idle_hook() {
    let story = story_with("", &[scene("gull", "@narrator: A gull.")]);
    let rig = hosted(&story, vec![], vec![Input::raise("gull", None)]).await;
    rig.player.send(Input::raise("deck", None)).await.unwrap();
    pass(9.0).await;
    assert_eq!(rig.calls("line"), ["On deck."]);
}
