//! The life of quests: starts, objectives, deadlines, sub-quests, handlers and rewards.

use serde_json::json;

use crate::game::{NOTHING, Story, beat};

const WORLD: &str = "
state:
  run.a: { type: bool, default: false }
  run.b: { type: bool, default: false }
  run.n: { type: int, default: 0 }
  user.coins: { type: int, default: 0 }
entities:
  person: { members: [ada, bo] }
relations:
  met: { args: [person], tier: run }
";

fn story(quests: &str) -> Story {
    Story::new(WORLD)
        .occasions(
            "go: {}, talk: { target: { prefix: npc, entity: person } }, finale: { judge: before }",
        )
        .export(
            "events",
            "events:\n  - name: storm\n  - name: talk\n  - name: finale",
        )
        .export(
            "rewardKinds",
            r#"rewardKinds:
  COINS: { credits: user.coins }
  FRIEND:
    target: { entity: person, required: true }
    effects: { asserts: ["met(@target)"], raises: [{ occasion: talk, target: "@target" }] }
  OFFER: { target: { required: true }, effects: { accepts: ["@target"] } }"#,
        )
        .quests("quests", quests)
}

/// A quest with one objective, whose attributes are `objective`, and then `rest`.
fn quest(id: &str, attributes: &str, objective: &str, rest: &str) -> String {
    format!("<quest id=\"{id}\" {attributes}>\n<objective id=\"o\" {objective}/>\n{rest}</quest>\n")
}

fn on(event: &str, body: &str) -> String {
    format!("<on event=\"{event}\">\n{body}\n</on>\n")
}

#[test]
fn a_quest_starts_runs_each_objective_once_and_completes_without_its_optional_ones() {
    let rest = r#"<objective id="body" done="run.n > 1">
@narrator: objective
</objective>
<objective id="extra" done="run.n > 9" optional/>
"#
    .to_owned()
        + &on("questActive", "@narrator: started")
        + &on("questComplete", "@narrator: completed");
    let mut game = story(&quest(
        "q",
        r#"start="run.n > 0""#,
        r#"done="run.a""#,
        &rest,
    ))
    .begin();
    assert_eq!(game.quest("q"), "unset");
    assert_eq!(game.set("run.n", 2), ["started", "objective"]);
    assert_eq!(
        [game.set("run.n", 3), game.set("run.n", 0)],
        [NOTHING, NOTHING]
    );
    assert_eq!(game.set("run.a", true), ["completed"]);
}

#[test]
fn failing_comes_before_completing_and_being_done_before_a_deadline() {
    let quests = quest(
        "fails",
        r#"start="true" fail="run.a""#,
        r#"done="run.a""#,
        "",
    ) + &quest("ties", r#"start="true""#, r#"done="run.a" by="run.a""#, "")
        + &quest(
            "late",
            r#"start="true" fail="run.a""#,
            r#"done="run.b" by="run.a""#,
            "",
        );
    let mut game = story(&quests).begin();
    game.set("run.a", true);
    assert_eq!(
        ["fails", "ties", "late"].map(|id| game.quest(id)),
        ["failed by fail", "complete", "failed by by"]
    );
    assert_eq!(game.value("quest.late.objectives.o.failed"), "true");
}

#[test]
fn an_objective_on_an_occasion_and_its_until_are_judged_only_at_the_raise_for_its_target() {
    let quests = quest(
        "done",
        r#"start="true""#,
        r#"on="talk" target="npc.ada" done="run.a" until="run.a""#,
        "",
    ) + &quest(
        "late",
        r#"start="true""#,
        r#"on="talk" done="run.b" until="run.a""#,
        "",
    );
    let mut game = story(&quests).begin();
    game.set("run.a", true);
    assert_eq!(
        [game.quest("done"), game.quest("late")],
        ["active", "active"]
    );
    game.raise("talk@npc.bo");
    assert_eq!(
        [game.quest("done"), game.quest("late")],
        ["active", "failed by until"]
    );
    game.raise("talk@npc.ada");
    assert_eq!(game.quest("done"), "complete");
}

#[test]
fn a_deadline_waits_for_the_raise_under_way_to_judge_its_objective() {
    let quests = quest(
        "right",
        r#"start="true""#,
        r#"on="go" done="run.a" by="run.a""#,
        "",
    ) + &quest(
        "wrong",
        r#"start="true""#,
        r#"on="go" done="run.b" by="run.a""#,
        "",
    );
    let mut game = story(&quests)
        .scene("hearing", "on: go", "::set{run.a = true}")
        .begin();
    game.raise("go");
    assert_eq!(
        [game.quest("right"), game.quest("wrong")],
        ["complete", "failed by by"]
    );
}

#[test]
fn a_raise_presents_its_beats_then_runs_handlers_and_then_judges() {
    let handlers =
        "<on event=\"talk\" target=\"npc.bo\">\n::set{run.a = true}\n@narrator: handler\n</on>\n"
            .to_owned()
            + &on("questComplete", "@narrator: completed");
    let story = story(&quest(
        "q",
        r#"start="true""#,
        r#"on="talk" done="run.a""#,
        &handlers,
    ));
    let mut game = story
        .lore(&beat("chat", r#"on="talk" once="false""#))
        .begin();
    assert_eq!(game.raise("talk@npc.ada"), ["chat"]);
    assert_eq!(game.raise("talk@npc.bo"), ["chat", "handler", "completed"]);
}

#[test]
fn an_occasion_that_judges_first_still_runs_handlers_after_its_beats() {
    let handlers = on("questComplete", "@narrator: completed") + &on("finale", "@narrator: heard");
    let story = story(&quest(
        "q",
        r#"start="true""#,
        r#"on="finale" done="true""#,
        &handlers,
    ));
    let mut game = story
        .lore(&beat(
            "epilogue",
            r#"on="finale" when="quest.q.state == 'complete'""#,
        ))
        .begin();
    assert_eq!(game.raise("finale"), ["epilogue", "heard", "completed"]);
}

#[test]
fn handlers_of_active_quests_hear_an_event_by_the_world_before_it() {
    let handlers = on("storm", "::set{run.n += 1}\n@narrator: first")
        + "<on event=\"storm\" when=\"run.n == 0\">\n@narrator: second sees {{run.n}}\n</on>\n";
    let mut game = story(&quest("q", r#"start="true""#, r#"done="run.a""#, &handlers)).begin();
    let storm = json!({ "type": "worldEvent", "name": "storm" });
    assert_eq!(game.send(storm.clone()), ["first", "second sees 1"]);
    game.set("run.a", true);
    assert_eq!(game.send(storm), NOTHING);
}

#[test]
fn a_later_document_is_settled_before_an_earlier_one_looks_again() {
    let says = |id: &str, start: &str| {
        quest(
            id,
            &format!("start=\"{start}\""),
            r#"done="true""#,
            &on("questActive", &format!("@narrator: {id}")),
        )
    };
    let story = story(&says("middle", "run.a"))
        .quests("a", &says("early", "quest.middle.state == 'complete'"))
        .quests("z", &says("late", "quest.middle.state == 'complete'"));
    assert_eq!(
        story.begin().set("run.a", true),
        ["middle", "late", "early"]
    );
}

#[test]
fn a_handler_can_stop_at_a_menu_even_before_the_first_input() {
    let menu = "<branch id=\"b\">\n<choice id=\"yes\" text=\"Yes\">\n::set{run.a = true}\n</choice>\n</branch>";
    let mut game = story(&quest(
        "q",
        r#"start="true""#,
        r#"done="run.a""#,
        &on("questActive", menu),
    ))
    .begin();
    game.choose("yes");
    assert_eq!(game.quest("q"), "complete");
}

#[test]
fn a_sub_quest_starts_with_its_parent_and_takes_it_and_its_siblings_down() {
    let quests = quest(
        "parent",
        r#"start="run.n > 0""#,
        r#"quest="first""#,
        "<objective id=\"p\" quest=\"second\"/>\n",
    ) + &quest("first", r#"fail="run.a""#, r#"done="run.b""#, "")
        + &quest("second", "", r#"done="run.b""#, "");
    let mut game = story(&quests).begin();
    assert_eq!(game.quest("first"), "unset");
    game.set("run.n", 1);
    game.set("run.a", true);
    assert_eq!(
        ["first", "parent", "second"].map(|id| game.quest(id)),
        ["failed by fail", "failed by subquest", "failed by cascade"]
    );
}

#[test]
fn one_alternative_completes_its_parent_and_supersedes_those_under_way() {
    let others = "<objective id=\"p\" quest=\"toll\"/>\n<objective id=\"q\" quest=\"swim\"/>\n\
        <objective id=\"r\" quest=\"fight\"/>\n";
    let quests = quest(
        "cross",
        r#"start="true" complete="any""#,
        r#"quest="talk""#,
        others,
    ) + &quest("talk", "", r#"done="run.a""#, "")
        + &quest("toll", "", r#"done="run.b""#, "")
        + &quest("swim", r#"activate="accept""#, r#"done="run.b""#, "")
        + &quest("fight", r#"fail="true""#, r#"done="run.b""#, "");
    let mut game = story(&quests).begin();
    assert_eq!(game.quest("cross"), "active");
    game.set("run.a", true);
    assert_eq!(
        ["cross", "toll", "swim"].map(|id| game.quest(id)),
        ["complete", "failed by superseded", "unset"]
    );
}

#[test]
fn an_accept_starts_a_quest_once_and_is_spent_while_its_parent_is_not_active() {
    let quests = quest("parent", "", r#"quest="child""#, "")
        + &quest("child", r#"activate="accept""#, r#"done="run.a""#, "");
    let mut game = story(&quests)
        .scene("offer", "on: go\nonce: false", "::accept{quest=\"child\"}")
        .begin();
    game.raise("go");
    assert_eq!(
        game.records("acceptSpent"),
        [
            json!({ "kind": "acceptSpent", "quest": "child", "parent": "parent", "parentStatus": "unset" })
        ]
    );
    game.write(json!({ "accept": ["parent"] }));
    assert_eq!(
        [game.quest("parent"), game.quest("child")],
        ["active", "unset"]
    );
    game.raise("go");
    assert_eq!(game.quest("child"), "active");
    game.raise("go");
    assert_eq!(game.records("accept")[0]["ignored"], "already active");
}

#[test]
fn rewards_credit_assert_accept_and_declare_raises_before_the_handler_runs() {
    let rewards = r#"<reward kind="COINS" amount="5"/>
<reward kind="COINS" amount="100" when="run.b"/>
<reward kind="COINS" amount="1000" outcome="failed"/>
<reward kind="FRIEND" target="ada"/>
<reward kind="OFFER" target="next"/>
"#
    .to_owned()
        + &on(
            "questComplete",
            "@narrator{when=\"holds('met', ['ada'])\"}: {{user.coins}} coins",
        );
    let mut game = story(
        &(quest("q", r#"start="true""#, r#"done="run.a""#, &rewards)
            + &quest("next", "", r#"done="run.b""#, "")),
    )
    .begin();
    assert_eq!(game.set("run.a", true), ["5 coins"]);
    assert_eq!(game.quest("next"), "active");
    let grants = game.records("grant");
    assert_eq!(
        grants
            .iter()
            .map(|grant| &grant["index"])
            .collect::<Vec<_>>(),
        [0, 3, 4]
    );
    assert_eq!(
        grants[0]["credited"],
        json!({ "path": "user.coins", "value": 5 })
    );
    assert_eq!(
        grants[1]["raises"],
        json!([{ "occasion": "talk", "target": "npc.ada" }])
    );
    assert_eq!(
        game.records("assert")[0]["grant"],
        json!({ "quest": "q", "instance": 1, "index": 3, "kind": "FRIEND" })
    );
}

#[test]
fn a_rearm_starts_a_new_instance_each_time_it_turns_true_after_the_first_look() {
    let story = story(&quest(
        "q",
        r#"start="true" rearm="run.n == 0""#,
        r#"done="run.a""#,
        "<reward kind=\"COINS\" amount=\"1\"/>\n",
    ));
    let mut game = story.begin();
    game.set("run.a", true);
    game.set("run.n", 1);
    assert_eq!(game.value("user.coins"), "1");
    game.set("run.n", 0);
    assert_eq!(game.records("grant")[0]["instance"], 2);
}
