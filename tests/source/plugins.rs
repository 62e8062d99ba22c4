//! Profiles, and what plugins declare.

use serde_json::json;

use crate::story::{Story, assert_has};

const WORLD: &str = "entities: { tool: { members: [hoe, axe] } }
relations: { has-tool: { args: [tool] } }
state: { run.vigour: { type: int, default: 9 } }";

const KIT: &str = r#"occasions:
  start: {}
  used: { target: { prefix: tool, entity: tool }, raisedBy: declared, raisedWhen: "@fresh", payload: { times: int } }
defs: [{ name: fresh, type: bool, cel: run.vigour > 0 }]
events: [{ name: storm }]
cast: { ida: { name: Ida } }
hostTokens: { farm: { type: string } }
frontmatter: [{ key: weather, schema: string }]
stampAttrs:
  - { name: cue, type: int }
  - { name: key, type: string, on: [choice] }
rewardKinds:
  TOOL:
    attrs: [{ name: worn, type: bool, default: false }]
    credits: run.vigour
    effects: { asserts: ["has-tool(@target)"], raises: [{ occasion: used, target: "@target" }] }
directives:
  - name: take
    attrs: [{ name: tool, type: { entity: tool }, required: true }, { name: cost, type: int, default: 2 }]
    effects:
      writes: [{ scope: run, path: [vigour], value: { op: decrement, by: { fromAttr: cost } } }]
      retracts: ["has-tool(_)"]
      asserts: ["has-tool(@tool)"]
      raises: [{ occasion: used, target: "@tool" }]
  - name: sign
    attrs: [{ name: words, type: text }]
  - name: backdrop
    attrs: [{ name: img, type: string }]
    lower: { record: bg, fields: { assetId: { fromAttr: img }, time: dusk } }
  - { name: stop, lower: { kind: builtin, name: end } }
"#;

fn story(front: &str, body: &str) -> Story {
    Story::scene(&format!("uses: w.yaml\n{front}"), body)
        .with("w.yaml", WORLD)
        .with_plugin(KIT)
}

#[test]
fn a_call_carries_its_owner_typed_fields_effects_and_stamps_apart() {
    let story = story(
        "",
        "::take{tool=\"hoe\" cue=\"4\" delay=\"1\"}\n@ida: {{run.vigour}} at {{farm}}",
    );
    assert_eq!(story.all("fields"), [json!({"tool": "hoe", "cost": 2})]);
    assert_has(
        &story.commands()[0],
        json!({
            "tag": "take", "plugin": "kit", "stamps": {"cue": 4}, "timing": {"delay": 1.0},
            "retracts": [{"args": ["_"]}], "asserts": [{"args": ["hoe"]}],
            "raises": [{"occasion": "used", "target": "tool.hoe"}],
        }),
    );
    assert_eq!(story.lines(&[]), ["7 at {{farm}}"]);
}

#[test]
fn a_text_attribute_has_a_line_id_and_translations() {
    let story = story("", "::sign{words=\"{{run.vigour}} left\"}").with(
        "locales/bundle.json",
        r#"{"entries": {"s~sign~0010~words": {"de": "noch {{run.vigour}}"}}}"#,
    );
    assert_has(
        story.all("localized"),
        json!([{"words": {"lineId": "s~sign~0010~words", "placeholders": [{}], "texts": {"de": "noch {{run.vigour}}"}}}]),
    );
}

#[test]
fn a_lowered_directive_becomes_the_core_record() {
    assert_has(
        story("", "::backdrop{img=\"barn\"}\n::stop").commands(),
        json!([{"kind": "bg", "assetId": "barn", "time": "dusk", "timing": {"wait": true}}, {"kind": "end"}]),
    );
}

#[test]
fn a_scoped_stamp_stands_only_on_its_surfaces() {
    let menu = "<branch id=\"b\">\n<choice id=\"a\" text=\"A\" key=\"F1\">\n</choice>\n</branch>";
    assert_has(
        story("", menu).all("options"),
        json!([[{"stamps": {"key": "F1"}}]]),
    );
    story("", "@ida{key=\"F1\"}: a").assert_refused("has no attribute `key`");
    story("", &menu.replace("key=\"F1\"", "cue=\"1\"")).assert_refused("has no attribute `cue`");
}

#[test]
fn a_reward_takes_its_kinds_attributes_and_effects() {
    let quest = "---\nuses: w.yaml\n---\n<quest id=\"q\">\n\
        <reward kind=\"TOOL\" target=\"axe\"/>\n<on event=\"storm\"/>\n</quest>";
    assert_has(
        story("", "").with("q.lute", quest).all("rewards"),
        json!([[{
            "amount": 1, "credits": "run.vigour", "attrs": {"worn": false},
            "asserts": [{"args": ["axe"]}], "raises": [{"target": "tool.axe"}],
        }]]),
    );
}

#[test]
fn the_index_lists_what_a_host_needs_of_the_plugins() {
    let bundle = story("weather: wet", "").bundle();
    assert_has(
        &bundle.index,
        json!({
            "occasions": {"used": {"target": {"prefix": "tool"}, "payload": {"times": "int"}}},
            "gates": [{"occasion": "used", "raisedWhen": {"cel": "(run.vigour > 0)"}}],
            "worldEvents": ["storm"],
            "cast": {"ida": "Ida"},
        }),
    );
    assert_has(&bundle.artifacts[0].meta.plugin, json!({"weather": "wet"}));
}

fn profiled(front: &str, size: &str) -> Story {
    let manifest = "defaultProfile: bare
profiles:
  bare: {}
  shop: { plugins: { shop: { sizes: [m] } } }
  market: { extends: shop }";
    let shop = "id: shop\ndepends: [{ id: kit, range: ^1.0.0 }]\nexports: { directives: d/ }\n\
        options: [{ name: sizes, type: { list: string }, default: [s] }]";
    story(front, &format!("::sell{{size=\"{size}\"}}\n::stop")).with_all(&[
        ("lute.project.yaml", manifest),
        ("plugins/shop/plugin.yaml", shop),
        ("plugins/shop/d/sell.yaml", "directives: [{ name: sell, attrs: [{ name: size, type: { enumFromOption: sizes } }] }]"),
    ])
}

#[test]
fn a_profile_activates_its_parents_plugins_and_their_dependencies() {
    assert_eq!(
        profiled("profile: market", "m").all("kind"),
        ["plugin", "end"]
    );
    profiled("", "m").assert_refused("unknown directive `sell`");
    profiled("profile: markt", "m").assert_refused("did you mean `market`?");
}

#[test]
fn the_nearest_value_of_an_option_stands() {
    profiled("plugins: { shop: true }", "s").bundle();
    profiled("profile: market", "s").assert_refused("unknown member of `sizes` `s`");
    profiled("profile: market\nplugins: { shop: { sizes: [xl] } }", "xl").bundle();
}
