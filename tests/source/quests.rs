//! Quest and lore documents.

use serde_json::json;

use crate::story::{Story, assert_has};

const QUESTS: &str = r#"---
kind: quest
state: { run.hay: { type: int, default: 0 } }
---
<quest id="winter" title="Winter" start="true" fail="run.hay < 0" follows="visited('s')">
  <objective id="feed" title="Feed" quest="hay-in"/>
  <objective id="wood" done="false" by="run.hay > 9" optional/>
  <on event="questComplete">
    @narrator: Ready.
  </on>
</quest>
<quest id="hay-in" activate="accept">
  <objective id="cut" done="run.hay > 0">
    <reward kind="XP" amount="1..3"/>
    @narrator: Cut.
  </objective>
  <on event="questActive">
    ::set{run.hay = 1}
  </on>
</quest>"#;

fn with_quests(quests: &str) -> Story {
    Story::scene("", "::accept{quest=\"hay-in\"}").with("q.lute", quests)
}

#[test]
fn a_subquest_completes_its_parents_objective() {
    assert_eq!(with_quests(QUESTS).lines(&[]), ["Cut.", "Ready."]);
}

#[test]
fn a_parent_fails_with_a_required_child_or_once_every_route_is_lost() {
    assert_has(
        with_quests(QUESTS).all("fail"),
        json!([{"cel": "(run.hay < 0) || quest[\"hay-in\"].state == 'failed'"}]),
    );
    let any = QUESTS
        .replace("fail=\"run.hay < 0\"", "complete=\"any\"")
        .replace(" optional", "");
    assert_has(
        with_quests(&any).all("fail"),
        json!([{"cel": "quest[\"hay-in\"].state == 'failed' && quest.winter.objectives.wood.failed"}]),
    );
}

#[test]
fn the_project_gives_quests_their_tier_and_carries_their_renames() {
    let manifest =
        "defaults: { questTier: run }\nidentity: { renames: { 'quest:cold': 'quest:winter' } }";
    let story = with_quests(QUESTS).with("lute.project.yaml", manifest);
    assert_eq!(story.all("tier"), ["run", "run"]);
    let renamed: Vec<_> = story
        .bundle()
        .index
        .identity_renames
        .into_iter()
        .map(|rename| rename.from)
        .collect();
    assert_eq!(
        renamed,
        [
            "objective:cold.feed",
            "objective:cold.wood",
            "quest:cold",
            "state:quest.cold.state"
        ]
    );
}

#[test]
fn a_name_that_no_document_declares_is_refused() {
    let beside_quests = |front, body| Story::scene(front, body).with("q.lute", QUESTS).error();
    assert_eq!(
        beside_quests("", "::accept{quest=\"hay-inn\"}"),
        "s.lute:7:17: unknown quest `hay-inn`; did you mean `hay-in`?"
    );
    assert_eq!(
        beside_quests("after: completed('wintr')", ""),
        "s.lute:5:19: unknown quest `wintr`; did you mean `winter`?"
    );
    assert_eq!(
        beside_quests("", "@ida: {{quest.wintr.state}}"),
        "s.lute:7:15: unknown quest `wintr`; did you mean `winter`?"
    );
    assert_eq!(
        beside_quests("when: visited('ss')", ""),
        "s.lute:5:16: unknown scene `ss`; did you mean `s`?"
    );
    assert_eq!(
        beside_quests("once: season:fair", ""),
        "s.lute:5:14: unknown season `fair`"
    );
    assert_eq!(
        beside_quests("once: day", ""),
        "s.lute:5:7: `day` needs a `clock:` in a schema"
    );
}

#[test]
fn entries_take_their_order_from_the_documents_series() {
    let lore = r#"---
kind: lore
id: diary
series: diary
---
<entry id="p1" title="Page 1" target="item.diary">
  @ida: One.
</entry>
<beat id="found" on="start" when="!entry.p1.read" advances="slot" once="false">
  @ida: A diary!
</beat>
<entry id="p2" on="read" once="user" when="entry.p1.read"/>"#;
    let story = Story::of(&[("diary.lute", lore)]);
    assert_has(
        story.commands(),
        json!([
            {"kind": "entry", "position": "001-0100", "order": 1, "titleLineId": "p1.title", "once": null},
            {"lineId": "p1.ida_0010"},
            {"kind": "beat", "position": "002-0100", "id": "diary.found", "once": "none", "advances": "slot"},
            {"lineId": "diary.found.ida_0010"},
            {"id": "p2", "series": "diary", "order": 2, "once": "user"},
        ]),
    );
    assert_has(
        &story.bundle().index.beats,
        json!([{"kind": "bundle"}, {"kind": "entry"}]),
    );
}

#[test]
fn an_id_is_declared_once() {
    with_quests(QUESTS)
        .with("r.lute", QUESTS)
        .assert_refused("the quest `winter` is declared in `q.lute` too");
}

#[test]
fn beats_of_one_document_may_each_have_a_menu_of_the_same_id() {
    let beat = |id: &str| {
        let menu = format!(
            "<branch id=\"ask\">\n<choice id=\"{id}\" text=\"A\"/>\n<choice id=\"no\" text=\"B\"/>\n</branch>"
        );
        format!("<beat id=\"{id}\" on=\"start\">\n{menu}\n</beat>\n")
    };
    let bundle = Story::of(&[("talk.lute", &(beat("tea") + &beat("ale")))]).bundle();
    assert_has(
        &bundle.artifacts[0].state,
        json!([{"domain": ["tea", "no", "ale", "unset"]}]),
    );
}
