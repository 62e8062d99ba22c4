//! Staging records: those that are written, those that are implied, and timelines.

use serde_json::json;

use crate::story::{Story, assert_has};

const VOCABULARY: &str = "enums:
  anchor: { members: [left, mid], default: mid }
  action: { members: [enter, leave], exits: [leave] }
  emotion: [glad, cross]
  musicPlayback: { members: [start, fade], stops: [fade] }
defs: { brief: \"0.25 * 2.0\" }";

/// The rule behind each implied record, and `-` for each written one.
fn rules(body: &str) -> Vec<String> {
    let commands = Story::scene(VOCABULARY, body).commands();
    let actors = commands.iter().filter(|command| command["kind"] == "actor");
    actors
        .map(|actor| actor["provenance"]["by"].as_str().unwrap_or("-").to_owned())
        .collect()
}

#[test]
fn each_directive_has_its_own_defaults() {
    let body = "::bg{location=\"yard\"}\n::cg{assetId=\"a\" duration=@brief}\n::video{assetId=\"v\" wait=\"false\"}\n\
        ::music{playback=\"fade\"}\n::actor{character=\"ida\" action=\"leave\"}";
    assert_has(
        Story::scene(VOCABULARY, body).commands(),
        json!([
            {"kind": "bg", "timing": {"wait": true}},
            {"display": "show", "timing": {"wait": false, "duration": 0.5}},
            {"display": "show", "timing": {"wait": false}},
            {"stop": true, "timing": null},
            {"exit": true},
        ]),
    );
}

#[test]
fn an_entrance_gets_an_anchor_and_the_first_emotion_and_a_plain_line_resets_the_pose() {
    let body = "::actor{character=\"ida\"}\n@ida{emotion=\"glad\"}: a\n@ida: b\n@ida: c";
    assert_eq!(
        rules(body),
        [
            "-",
            "auto-anchor-on-show",
            "entry-emotion-lookahead",
            "auto-pose-reset"
        ]
    );
}

#[test]
fn a_new_backdrop_or_a_clear_takes_everyone_off() {
    let enter = "::actor{character=\"ida\" anchor=\"left\"}";
    assert_eq!(
        rules(&format!(
            "{enter}\n::bg{{location=\"a\"}}\n::clear\n{enter}\n::clear"
        )),
        ["-", "stage-bookkeeping", "-", "stage-clear"]
    );
}

#[test]
fn someone_whom_one_option_sends_off_enters_afresh_in_another() {
    let body = r#"::actor{character="ida" anchor="left"}
<hub id="h">
<choice id="call" text="Call">
::actor{character="ida" action="enter"}
</choice>
<choice id="send" text="Send">
::actor{character="ida" action="leave"}
</choice>
<choice id="bye" text="Bye" exit>
</choice>
</hub>"#;
    assert_eq!(rules(body), ["-", "-", "auto-anchor-on-show", "-"]);
}

#[test]
fn a_timeline_orders_its_clips_by_time_and_ends_in_a_barrier() {
    let body = r#"<timeline>
<track channel="sfx">
::sfx{sound="a" duration="0.1"}
::sfx{sound="b" duration="0.2"}
::sfx{sound="d" duration="1"}
</track>
<track channel="far">
::sfx{sound="c" at="0.2"}
</track>
</timeline>
<timeline duration="2">
</timeline>"#;
    assert_has(
        Story::scene("", body).commands(),
        json!([
            {"sound": "a", "timing": {"at": 0.0, "timeline": 0}},
            {"sound": "b", "timing": {"at": 0.1}},
            {"sound": "c", "timing": {"at": 0.2}},
            {"sound": "d", "timing": {"at": 0.3}},
            {"kind": "barrier", "timeline": 0, "at": 1.3},
            {"kind": "barrier", "timeline": 1, "at": 2.0},
        ]),
    );
    Story::scene(
        "",
        &body.replace("::sfx{sound=\"c\" at=\"0.2\"}", "@ida: no"),
    )
    .assert_refused("a track holds staging");
}
