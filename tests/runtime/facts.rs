//! Facts, keys, exclusions and the rules that derive more.

use std::collections::BTreeSet;

use lute_tui::runtime::{HaltKind, Input, Value, Writes};
use lute_tui::source;
use serde_json::json;

use crate::game::{Story, one_scene};

const WORLD: &str = r#"
state:
  run.act: { type: int, default: 1 }
  run.blank: { type: int }
  run.trust: { type: int, default: 0, per: person }
entities:
  person: { members: [ada, bo] }
  town: { members: [a, b, c, d, e] }
relations:
  at: { args: [person, town], tier: run, key: [0] }
  road: { args: [town, town], tier: run }
  calm: { args: [person], tier: run, excludes: [angry, lost] }
  angry: { args: [person], tier: run }
  reach: { args: [town, town], derive: true }
  lost: { args: [person], derive: true }
  cut: { args: [town], derive: true }
  fork: { args: [town], derive: true }
  together: { args: [person, person], derive: true }
  loyal: { args: [person], derive: true }
  fated: { args: [person], derive: true }
facts: ["at(ada, a)"]
rules:
  - "reach(X, Y) :- road(X, Y)"
  - "reach(X, Z) :- reach(X, Y), road(Y, Z)"
  - "lost(P) :- person(P), not at(P, _)"
  - "cut(T) :- town(T), not reach(a, T)"
  - "fork(T) :- town(T), count(road(T, _)) >= 2"
  - "together(P, Q) :- at(P, T), at(Q, T), P != Q"
  - "loyal(P) :- person(P), cel(\"run.trust[P] >= run.act\")"
  - "fated(ada) :- cel(\"run.blank > 0\")"
"#;

fn story(body: &str) -> Story {
    one_scene(WORLD, body)
}

#[test]
fn a_key_replaces_the_old_fact_and_a_wildcard_retracts_every_match() {
    let mut game = story("::assert{at(ada, b)}\n::assert{at(bo, b)}\n::retract{road(a, _)}")
        .begin_from(json!({ "facts": ["road(a, b)", "road(a, c)", "road(b, a)"] }));
    game.raise("go");
    assert_eq!(game.facts("at"), ["at(ada, b)", "at(bo, b)"]);
    assert_eq!(game.facts("road"), ["road(b, a)"]);
    assert_eq!(
        game.facts("together"),
        ["together(ada, bo)", "together(bo, ada)"]
    );
}

#[test]
fn a_guard_sees_what_the_write_before_it_derives() {
    let ask = "@narrator{when=\"holds('lost', ['bo'])\"}: lost\n@narrator{when=\"count('lost', ['_']) == 0\"}: found\n";
    assert_eq!(
        story(&format!("{ask}::assert{{at(bo, e)}}\n{ask}"))
            .begin()
            .raise("go"),
        ["lost", "found"]
    );
}

#[test]
fn count_distinct_counts_the_values_of_one_column() {
    let line = "@narrator{when=\"count('road', ['_', '_']) == 3 \
        && countDistinct('road', ['_', '_'], 0) == 2 && count('road', ['_', 'c']) == 2\"}: right";
    assert_eq!(
        story(line)
            .begin_from(json!({ "facts": ["road(a, b)", "road(a, c)", "road(b, c)"] }))
            .raise("go"),
        ["right"]
    );
}

#[test]
fn a_rule_follows_the_state_that_its_guard_reads() {
    let mut game = story("@narrator: x").begin();
    game.set("run.trust.bo", 1);
    assert_eq!(game.facts("loyal"), ["loyal(bo)"]);
    game.set("run.act", 2);
    assert!(game.facts("loyal").is_empty());
}

#[test]
fn a_relation_is_undecided_under_an_undecided_guard_or_without_derivation() {
    for (relation, seed) in [("fated", json!({})), ("lost", json!({ "derive": false }))] {
        let mut game = story(&format!(
            "@narrator{{when=\"holds('{relation}', ['ada'])\"}}: x"
        ))
        .begin_from(seed);
        game.raise("go");
        assert_eq!(game.halt().kind, HaltKind::Incomplete, "{relation}");
    }
}

#[test]
fn exclusive_relations_halt_at_the_write_that_makes_both_hold_even_through_a_rule() {
    for (write, both) in [
        ("::assert{angry(ada)}", "angry(ada) and calm(ada)"),
        ("::retract{at(ada, _)}", "calm(ada) and lost(ada)"),
    ] {
        let mut game = story(&format!(
            "::assert{{calm(ada)}}\n@narrator: before\n{write}\n::retract{{calm(ada)}}"
        ))
        .begin();
        assert_eq!(game.raise("go"), ["before"]);
        assert_eq!(game.halt().kind, HaltKind::Error);
        assert!(
            game.halt().message.contains(both),
            "{}",
            game.halt().message
        );
    }
}

#[test]
fn derived_facts_match_a_plain_search_after_every_change_to_the_roads() {
    const TOWNS: [&str; 5] = ["a", "b", "c", "d", "e"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut game = story("@narrator: x").begin();
    let mut roads = BTreeSet::new();
    for _ in 0..300 {
        let road @ (from, to) = (TOWNS[random.usize(..5)], TOWNS[random.usize(..5)]);
        let adds = roads.len() < random.usize(..12);
        let _ = if adds {
            roads.insert(road)
        } else {
            roads.remove(&road)
        };
        game.write(
            json!({ if adds { "facts" } else { "retract" }: [format!("road({from}, {to})")] }),
        );

        let mut reach = roads.clone();
        for _ in TOWNS {
            let further =
                itertools::iproduct!(reach.clone(), &roads).filter(|(near, far)| near.1 == far.0);
            reach.extend(further.map(|(near, far)| (near.0, far.1)));
        }
        let towns = |relation: &str, has: &dyn Fn(&str) -> bool| -> Vec<_> {
            TOWNS
                .iter()
                .filter(|town| has(town))
                .map(|town| format!("{relation}({town})"))
                .collect()
        };
        assert_eq!(
            game.facts("reach"),
            reach
                .iter()
                .map(|(from, to)| format!("reach({from}, {to})"))
                .collect::<Vec<_>>()
        );
        assert_eq!(
            game.facts("cut"),
            towns("cut", &|town| !reach.contains(&("a", town)))
        );
        assert_eq!(
            game.facts("fork"),
            towns("fork", &|town| roads
                .iter()
                .filter(|road| road.0 == town)
                .count()
                >= 2)
        );
    }
}

#[test]
fn a_long_road_is_followed_as_it_is_laid_in_any_order() {
    const LENGTH: usize = 400;
    let towns = itertools::join((0..=LENGTH).map(|n| format!("t{n}")), ", ");
    let world = format!(
        "entities:\n  town: {{ members: [{towns}] }}\n\
         relations:\n  road: {{ args: [town, town], tier: run }}\n  reach: {{ args: [town], derive: true }}\n\
         rules: [\"reach(B) :- road(t0, B)\", \"reach(B) :- reach(A), road(A, B)\"]"
    );
    let runtime = one_scene(&world, "@narrator: x").runtime();
    let (mut state, _) = runtime.begin(&Default::default()).unwrap();
    let reached = source::expression("count('reach', ['_'])", runtime.bundle())
        .unwrap()
        .expr;
    let mut order: Vec<_> = (0..LENGTH).collect();
    order
        .chunks_mut(7)
        .for_each(|chunk| fastrand::Rng::with_seed(chunk[0] as u64).shuffle(chunk));
    let mut laid = [false; LENGTH];
    for from in order {
        laid[from] = true;
        let writes = Writes {
            facts: vec![format!("road(t{from}, t{})", from + 1).into()],
            ..Writes::default()
        };
        runtime
            .step(&mut state, &Input::HostWrite { writes })
            .unwrap();
        let unbroken = laid.iter().take_while(|laid| **laid).count();
        assert_eq!(
            runtime.evaluate(&state, &reached).unwrap().value,
            Value::Int(unbroken as i64)
        );
    }
}
