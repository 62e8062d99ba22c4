//! Components and beat templates.

use serde_json::json;

use crate::story::{Story, assert_has};

const WORLD: &str = "cast: { ida: { name: Ida Penn }, bo: {} }
entities: { hand: { members: [ida, bo] } }
relations: { paid: { args: [hand] } }
state:
  run.wage: { type: int, default: { _: 0, bo: 5 }, per: hand }
  run.bonus: { type: int, per: hand }
defs: { rich: run.wage.ida > 1, poor: run.wage.ida == 0 }";

const PAY: &str = r#"---
component: pay
effects: true
params:
  who: speaker
  sum: { type: int, default: 1 }
  says: { type: string, default: Thanks }
  glad: { type: bool, default: "@rich" }
---
## Pay
::set{run.wage[@who] += @sum}
::assert{paid(@who)}
@@who: {{@says}}, says {{@who}}.
@narrator{when="@glad"}: A smile.
"#;

const IMPORTS: &str = "uses: world.schema.yaml\ncomponents: [pay.component.lute]";

fn using(body: &str) -> Story {
    Story::scene(IMPORTS, body)
        .with("world.schema.yaml", WORLD)
        .with("pay.component.lute", PAY)
}

#[test]
fn a_use_binds_speakers_literals_defaults_and_the_hosts_defs() {
    let body = r#"::use{component="pay" who="ida"}
::use{component="pay" who="ida" sum="4" says="{{run.wage.ida}} \\{{coins}}"}
::use{component="pay" who="bo" glad="false" when="holds('paid', ['ida'])"}"#;
    assert_eq!(
        using(body).lines(&[]),
        [
            "Thanks, says Ida Penn.",
            "5 {{coins}}, says Ida Penn.",
            "A smile.",
            "Thanks, says bo."
        ]
    );
}

#[test]
fn each_use_has_its_own_line_ids_and_labels() {
    let twice = "---\ncomponent: twice\ncomponents: [pay.component.lute]\n---\n::label{name=\"a\"}\n\
        ::use{component=\"pay\" who=\"bo\" glad=\"false\"}\n::jump{to=\"a\" max=\"1\"}";
    let story = Story::scene(
        "uses: world.schema.yaml\ncomponents: twice.lute",
        "::use{component=\"twice\"}\n::use{component=\"twice\" instance=\"late\"}",
    )
    .with_all(&[
        ("world.schema.yaml", WORLD),
        ("pay.component.lute", PAY),
        ("twice.lute", twice),
    ]);
    assert_eq!(
        story.all("lineId"),
        ["s.twice#1.pay#1.bo_0010", "s.twice#late.pay#1.bo_0010"]
    );
    assert_eq!(story.lines(&[]).len(), 4);
}

#[test]
fn a_match_on_a_literal_argument_keeps_only_its_arm() {
    let mood = "---\ncomponent: mood\nparams: { tier: { enum: [cold, warm] } }\n---\n<match subject=\"@tier\">\n\
        <when is=\"cold\">\n@ida: Hm.\n</when>\n<when is=\"warm\">\n@ida: Oh!\n</when>\n</match>";
    let story = Story::scene(
        "components: [mood.lute]",
        "::use{component=\"mood\" tier=\"warm\"}",
    )
    .with("mood.lute", mood);
    assert_has(
        story.commands(),
        json!([{"text": "Oh!", "source": {"component": "mood"}}]),
    );
}

#[test]
fn a_wrong_argument_is_refused_at_the_use() {
    assert_eq!(
        using("::use{component=\"pay\" who=\"idda\"}").error(),
        "s.lute:8:23: unknown cast member `idda`; did you mean `ida`?"
    );
    using("::use{component=\"pay\"}").assert_refused("needs `who=");
    using("::use{component=\"pay\" who=\"bo\" summ=\"1\"}").assert_refused("did you mean `sum`?");
    using("::use{component=\"pya\"}").assert_refused("did you mean `pay`?");
}

fn lore(body: &str) -> Story {
    let text = format!(
        "---\nkind: lore\nid: farm\nuses: world.schema.yaml\ncomponents: [pay.component.lute, t.lute]\n---\n{body}"
    );
    let occasions = "occasions: { talk: { target: { prefix: npc, entity: hand } }, dawn: { select: sequence } }";
    Story::of(&[
        ("farm.lute", &text),
        ("world.schema.yaml", WORLD),
        ("pay.component.lute", PAY),
        ("t.lute", TEMPLATE),
    ])
    .with_plugin(occasions)
}

const TEMPLATE: &str = r#"---
component: chat
params:
  who: speaker
  need: { type: string, default: "0" }
  prev: { type: string, default: "" }
  only: { type: string, default: "" }
beat:
  on: talk
  target: npc.@who
  title: "{{@who}} talks"
  when: "run.wage[@who] >= @need && (@only)"
  after: "@prev"
---
@@who: Hello.
::body
@@who: Bye.
"#;

#[test]
fn a_template_gives_a_beat_its_header_and_frames_its_body() {
    let story = lore(
        r#"<beat use="chat" id="one" who="ida">
@ida: Middle.
</beat>
<beat use="chat" id="two" who="bo" need="run.wage.ida" prev="farm.one" only="@poor" once="user"/>"#,
    );
    assert_has(
        &story.bundle().index.beats,
        json!([
            {"id": "farm.one", "target": "npc.ida", "title": "Ida Penn talks", "when": "run.wage['ida'] >= 0", "once": "run"},
            {"id": "farm.two", "when": "run.wage['bo'] >= run.wage.ida && ((run.wage.ida == 0))", "once": "user"},
        ]),
    );
    let mut play = story.play();
    let talks =
        ["talk@npc.bo", "talk@npc.ida", "talk@npc.bo"].map(|raise| play.raise(raise).join(" "));
    assert_eq!(talks, ["", "Hello. Middle. Bye.", "Hello. Bye."]);
}

#[test]
fn a_beat_for_a_kind_reads_writes_and_speaks_as_each_member() {
    let story = lore(
        r#"<beat id="round" on="dawn" for="kind:hand">
::use{component="pay" who=occasion.target glad="false"}
::set{run.wage[occasion.target] *= 2}
<match subject="run.bonus[occasion.target]">
<when is="unset">
@narrator: {{occasion.target}} has {{run.wage[occasion.target]}}.
</when>
</match>
</beat>"#,
    );
    assert_eq!(
        story.play().raise("dawn"),
        [
            "Thanks, says Ida Penn.",
            "Ida Penn has 2.",
            "Thanks, says bo.",
            "bo has 12."
        ]
    );
}

#[test]
fn a_kind_target_lists_its_members_and_a_wrong_target_is_refused() {
    assert_has(
        lore("<entry id=\"e\" on=\"talk\" target=\"kind:hand\"/>").all("targetKind"),
        json!([{"kind": "hand", "prefix": "npc", "members": ["ida", "bo"]}]),
    );
    lore("<beat id=\"b\" on=\"talk\" target=\"npc.boo\"/>").assert_refused("did you mean `bo`?");
}
