//! Expressions, writes, matches and the rendering of lines.

use lute_tui::runtime::HaltKind;
use serde_json::json;

use crate::game::{NOTHING, one_scene};

const STATE: &str = r#"
state:
  run.n: { type: int, default: 7 }
  run.zero: { type: int, default: 0 }
  run.half: { type: double, default: 0.5 }
  run.name: { type: string, default: ada }
  run.blank: { type: int }
  run.mood: { type: { enum: [calm, cross] } }
  run.day: { type: { domain: weekday }, default: sun }
  run.spot: { type: { domain: spot }, default: inn }
enums:
  weekday: { members: [sun, mon], labels: { sun: Sunday } }
  textStyle: [loud]
entities:
  spot:
    members: [inn, hour]
    labels: { inn: old inn, hour: { text: hour house, start: THE hour house, indefinite: an hour house } }
defs:
  twice: "run.n * 2"
"#;

fn holds(condition: &str) -> bool {
    let mut game = one_scene(
        STATE,
        &format!("@narrator{{when=\"{condition}\"}}: yes\n@narrator: end"),
    )
    .begin();
    let said = game.raise("go");
    assert_eq!(said.last().map(String::as_str), Some("end"), "{condition}");
    said.len() == 2
}

#[test]
fn operators_follow_cel() {
    for condition in [
        "run.n / 2 == 3 && -run.n / 2 == -3",
        "-run.n % 3 == -1 && run.n % -3 == 1",
        "run.half * 3.0 == 1.5 && int(run.half + 2.4) == 2 && double(run.n) / 2.0 == 3.5",
        "run.half / 0.0 > 1000000.0",
        "run.name + '!' == 'ada!' && run.name < 'bob'",
        "run.n in [1, 7] && !(run.name in ['eve'])",
        "(run.n > 9 ? 1 : 2) == 2",
        "has(run.n) && !has(run.blank)",
    ] {
        assert!(holds(condition), "{condition}");
    }
}

#[test]
fn a_condition_that_cannot_be_computed_is_not_satisfied_either_way() {
    assert!(!holds("run.n / run.zero == 1"));
    assert!(!holds("!(run.n / run.zero == 1)"));
}

#[test]
fn a_decisive_side_outweighs_an_unknown_or_an_error_on_the_other() {
    assert!(holds("run.blank > 1 || run.n == 7"));
    assert!(holds("run.n / run.zero > 1 || run.n == 7"));
    assert!(!holds("run.blank > 1 && run.n == 0"));
}

#[test]
fn a_guard_over_a_path_with_no_value_halts_and_names_the_path() {
    let mut game = one_scene(
        STATE,
        "@narrator: before\n@narrator{when=\"run.blank > 1\"}: maybe",
    )
    .begin();
    assert_eq!(game.raise("go"), ["before"]);
    assert_eq!(game.halt().kind, HaltKind::Incomplete);
    assert!(game.halt().message.contains("run.blank"));
    assert_eq!(game.halt().site.as_deref(), Some("only.lute:001-0200"));
}

#[test]
fn writes_combine_with_the_old_value_and_may_be_guarded() {
    let body = "::set{run.n += 3}\n::set{run.n *= 2}\n::set{run.n -= 5}\n\
        ::set{run.n = 0 when=\"run.zero > 0\"}\n::set{run.half *= 4.0}";
    let mut game = one_scene(STATE, body).begin();
    game.raise("go");
    let values: Vec<_> = game
        .records("set")
        .into_iter()
        .map(|set| set["value"].clone())
        .collect();
    assert_eq!(values, [10, 20, 15, 2]);
}

#[test]
fn a_write_that_cannot_be_computed_halts_without_writing() {
    let mut game = one_scene(STATE, "::set{run.n = run.n / run.zero}\n@narrator: after").begin();
    assert_eq!(game.raise("go"), NOTHING);
    assert_eq!(
        (game.halt().kind, game.value("run.n")),
        (HaltKind::Error, "7".into())
    );
}

#[test]
fn a_match_takes_its_first_arm_that_holds_and_knows_an_unset_subject() {
    let body = r#"<match subject="run.mood">
  <when is="calm">
    @narrator: calm
  </when>
  <when is="unset">
    @narrator: unset
  </when>
  <otherwise>
    @narrator: other
  </otherwise>
</match>
<match subject="run.n">
  <when is="1..7">
    @narrator: few
  </when>
  <when is="5..">
    @narrator: many
  </when>
</match>"#;
    let mut game = one_scene(STATE, body).begin();
    assert_eq!(game.raise("go"), ["unset", "few"]);
    game.set("run.mood", "cross");
    game.set("run.n", 8);
    assert_eq!(game.raise("go"), ["other", "many"]);
}

#[test]
fn numbers_are_worded_as_their_hints_ask() {
    let line = "@narrator: {{run.n:ordinal}} {{run.n:ordinalWord}} {{run.n:cardinalWord}} \
        {{run.n:plural(one cat|#Word, or # cats)}}";
    let mut game = one_scene(STATE, line).begin();
    for (number, expected) in [
        (1, "1st first one one cat"),
        (12, "12th twelfth twelve Twelve, or 12 cats"),
        (22, "22nd 22nd 22 22, or 22 cats"),
        (0, "0th 0th 0 0, or 0 cats"),
        (-3, "-3 -3 -3 -3, or -3 cats"),
    ] {
        game.set("run.n", number);
        assert_eq!(game.raise("go"), [expected]);
    }
}

#[test]
fn members_are_shown_by_their_labels_and_forms() {
    let mut game = one_scene(
        STATE,
        "@narrator: {{run.day}}/{{run.spot:start}}/{{run.spot:indefinite}}/{{run.name:capitalize}}",
    )
    .begin();
    assert_eq!(game.raise("go"), ["Sunday/Old inn/an old inn/Ada"]);
    game.set("run.day", "mon");
    game.set("run.spot", "hour");
    assert_eq!(game.raise("go"), ["mon/THE hour house/an hour house/Ada"]);
}

#[test]
fn host_tokens_escapes_and_unset_markers_stay_as_written() {
    let mut game = one_scene(
        STATE,
        r"@narrator: {{userName}} {{petName}} \{{run.n}} {{ run.n }} {{@twice}} {{run.blank}}",
    )
    .begin();
    assert_eq!(
        game.raise("go"),
        ["{{userName}} {{petName}} {{run.n}} 7 14 {{run.blank}}"]
    );
}

#[test]
fn a_value_that_looks_like_a_marker_is_not_read_as_one() {
    let mut game = one_scene(STATE, "@narrator: {{run.name}} {{run.n}}").begin();
    game.set("run.name", "{{run.n}}");
    assert_eq!(game.raise("go"), ["{{run.n}} 7"]);
}

#[test]
fn segments_and_translations_take_the_values_of_the_source_in_any_order() {
    let story = one_scene(
        STATE,
        "@narrator{code=\"a\"}: :loud[{{run.name}}] has {{run.n}}.",
    );
    let entries = json!({ "only.narrator_a": { "de": "{{run.n}} hat :loud[{{run.name}}]." } });
    story.file(
        "locales.json",
        &json!({ "schemaVersion": 2, "locales": ["de"], "entries": entries }).to_string(),
    );
    let mut game = story.begin();
    game.raise("go");
    let line = &game.records("line")[0];
    assert_eq!(
        line["segments"],
        json!([{ "text": "ada", "styles": ["loud"] }, { "text": " has 7." }])
    );
    assert_eq!(line["texts"], json!({ "de": "7 hat ada." }));
    assert_eq!(line["localeSegments"]["de"][0], json!({ "text": "7 hat " }));
}

#[test]
fn an_unset_arm_with_a_guard_needs_both() {
    let body = "<match subject=\"run.mood\">\n<when is=\"unset\" test=\"run.n > 7\">\n@narrator: both\n\
        </when>\n<otherwise>\n@narrator: other\n</otherwise>\n</match>";
    let mut game = one_scene(STATE, body).begin();
    assert_eq!(game.raise("go"), ["other"]);
    game.set("run.n", 8);
    assert_eq!(game.raise("go"), ["both"]);
}
