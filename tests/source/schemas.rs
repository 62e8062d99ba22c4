//! Schemas and how they combine: state, kinds, rules, the clock, seasons and the ending.

use serde_json::json;

use crate::story::{Story, assert_has};

fn world(yaml: &str, body: &str) -> Story {
    Story::scene("uses: w.yaml", body).with("w.yaml", yaml)
}

#[test]
fn a_nearer_schema_overrides_its_base_and_a_written_path_its_family() {
    let base = "entities: { hen: { members: [dot, meg] } }\n\
        state: { run.eggs: { type: int, default: 1, per: hen } }\ndefs: { n: '1' }";
    let child = "extends: base/b.yaml\ndefs: { n: '2' }\n\
        state: { run.eggs.meg: { type: int, default: 7 }, run.eggs: { type: int, default: 3, per: hen } }";
    let story =
        world(child, "@ida: {{run.eggs.dot}} {{run.eggs.meg}} {{@n}}").with("base/b.yaml", base);
    assert_eq!(story.lines(&[]), ["3 7 2"]);
}

#[test]
fn default_imports_may_be_globs_and_a_documents_own_replace_them() {
    let story = Story::of(&[
        (
            "lute.project.yaml",
            "defaults: { uses: [world.yaml, 'areas/**/*.schema.yaml', 'none/*.yaml'] }",
        ),
        (
            "world.yaml",
            "entities:\n  beast: { members: [ox] }\n  bird: { subsetOf: beast, members: [hen], labels: { hen: the hen } }",
        ),
        (
            "areas/a/pond.schema.yaml",
            "entities: { bird: { add: [duck] }, beast: { add: [frog] } }",
        ),
        ("areas/notes.yaml", "not: a schema"),
        ("a.lute", "@ida: a"),
        ("b.lute", "---\nuses: []\n---\n@ida: b"),
    ]);
    let bundle = story.bundle();
    assert_has(
        &bundle.artifacts[0].entities,
        json!([{"members": ["ox", "frog", "hen", "duck"], "labels": {"hen": "the hen"}}, {"members": ["hen", "duck"]}]),
    );
    assert!(bundle.artifacts[1].entities.is_empty());
}

#[test]
fn a_path_typed_by_a_domain_shows_its_labels() {
    let yaml = "enums: { day: { members: [mon], labels: { mon: Monday } } }
entities: { spot: { members: [inn], labels: { inn: { text: hour glass, indefinite: an hour glass } } } }
state: { run.day: { type: { domain: day }, default: mon }, run.at: { type: { domain: spot }, default: inn } }";
    assert_eq!(
        world(yaml, "@ida: {{run.day}}, {{run.at:indefinite}}").lines(&[]),
        ["Monday, an hour glass"]
    );
}

const RULES: &str = r#"entities: { hen: { members: [dot, meg, pip] } }
state: { run.eggs: { type: int, default: { _: 0, meg: 4 }, per: hen } }
relations:
  pecks: { args: [hen, hen], excludes: [grooms] }
  grooms: { args: [hen, hen] }
  boss: { args: [hen], derive: true }
  layer: { args: [hen], derive: true }
facts: ["pecks(dot, meg)", "pecks(dot, pip)", "pecks(meg, pip)"]
rules:
  - "boss(H) :- hen(H), not pecks(_, H), count(pecks(H, _)) >= 2"
  - "layer(H) :- pecks(G, H), G != H, cel(\"run.eggs[H] > 3\")"
"#;

#[test]
fn rules_derive_and_a_guard_over_a_variable_is_grounded() {
    let story = world(
        RULES,
        "@ida{when=\"holds('boss', ['dot']) && holds('layer', ['meg']) && count('layer', ['_']) == 1\"}: yes",
    );
    assert_eq!(story.lines(&[]), ["yes"]);
    let index = story.bundle().index;
    assert_eq!(
        index
            .rules
            .iter()
            .filter(|rule| rule.raw.ends_with("[H = pip]"))
            .count(),
        1
    );
    assert_has(
        &index.relations[1],
        json!({"name": "grooms", "excludes": ["pecks"]}),
    );
}

#[test]
fn a_fact_is_held_to_its_relation() {
    world(RULES, "::assert{peks(dot, meg)}").assert_refused("did you mean `pecks`?");
    world(RULES, "::assert{pecks(dot)}").assert_refused("takes 2 argument(s)");
    world(RULES, "::retract{pecks(_, megg)}").assert_refused("did you mean `meg`?");
    world(RULES, "::assert{boss(dot)}").assert_refused("derived or reserved");
}

const TIME: &str = "state:
  run.day: { type: int, default: 1, owner: engine }
  season.fair.prizes: { type: int, default: 0 }
defs: { fairDay: clock.weekday == 1 }
clock: { day: run.day, week: { length: 2, labels: [Odd, Even] }, raise: { dayStart: dawn }, days: 9 }
seasons: { fair: '@fairDay', lent: { live: 'false' } }
terminal: { when: run.day > 5, persists: true }";

#[test]
fn the_clock_seasons_and_endings_reach_the_index() {
    let story = Story::scene("uses: [w.yaml, more.yaml]", "@ida: {{clock.weekdayLabel}}");
    let story = story
        .with("w.yaml", TIME)
        .with("more.yaml", "terminal: run.day == 4");
    assert_has(
        story.bundle().index,
        json!({
            "clock": {"day": "run.day", "raise": {"dayStart": "dawn"}, "days": 9},
            "seasons": [{"name": "fair", "live": {"cel": "(clock.weekday == 1)"}}, {"name": "lent"}],
            "terminal": {"cel": "(run.day > 5) || (run.day == 4)"},
            "terminalPersists": null,
            "defs": {"fairDay": {"cel": "clock.weekday == 1"}},
        }),
    );
    assert_eq!(story.lines(&[]), ["Odd"]);
}

#[test]
fn a_slip_in_the_clock_is_not_passed_over() {
    world(&TIME.replace("dayStart", "dayStrat"), "")
        .assert_refused("unknown key `dayStrat`; did you mean `dayStart`?");
    world(TIME, "::set{run.day = 2}").assert_refused("the engine's to write");
}

#[test]
fn two_documents_cannot_disagree_on_a_paths_type() {
    let story = Story::scene("state: { run.n: { type: int } }", "")
        .with("t.lute", "---\nstate: { run.n: { type: bool } }\n---");
    assert_eq!(
        story.error(),
        "t.lute:2:10: `run.n` is bool here, and int in `s.lute`"
    );
}

#[test]
fn a_member_may_be_a_number() {
    let yaml = "entities: { floor: { members: [1, 2] } }\n\
        state: { run.rats: { type: int, per: floor, default: { _: 0, 2: 5 } } }";
    assert_eq!(
        world(yaml, "@ida: {{run.rats['1']}} {{run.rats['2']}}").lines(&[]),
        ["0 5"]
    );
}
