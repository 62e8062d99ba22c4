//! "Act as the game…".

use crate::reading::read;
use crate::support::tale::Tale;

#[test]
fn state_that_the_engine_owns_can_be_set_by_hand() {
    let schema = "state:
  run.kills: { type: int, default: 0, owner: engine }
  run.unread: { type: int, default: 0, owner: engine }";
    let tale = Tale::new(schema).line("medal", "on: parade; when: run.kills >= 3");
    assert_eq!(read(&tale, "").menu(), ["End the story", "Act as the game"]);
    assert_eq!(read(&tale, "2").menu(), ["Set: kills", "Go back"]);
    assert_eq!(read(&tale, "2 1 3 1").said(), ["medal"]);
}

#[test]
fn a_reserved_fact_can_be_added() {
    let schema = "entities: { item: { members: [rope, lamp] } }\nrelations: { carried: { args: [item], reserved: true } }";
    let tale = Tale::new(schema).line("cave", "on: descend; when: \"holds('carried', ['lamp'])\"");
    assert_eq!(
        read(&tale, "2").menu(),
        ["Add a fact: carried", "Remove a fact: carried", "Go back"]
    );
    assert_eq!(read(&tale, "2 1 2 1").said(), ["cave"]);
}

#[test]
fn an_entry_that_answers_no_occasion_can_be_shown_once_it_is_eligible() {
    let entries =
        "<entry id=\"map\" title=\"A map\" when=\"run.found\">\n@narrator: roads\n</entry>
        <entry id=\"will\" title=\"A will\" when=\"!run.found\">\n@narrator: heirs\n</entry>";
    let tale =
        Tale::new("state: { run.found: { type: bool, default: false } }").document("lore", entries);
    let tale =
        tale.line("arrive", "on: start")
            .scene("dig", "on: search", "::set{run.found = true}");
    assert_eq!(read(&tale, "2 1").menu(), ["A map", "Go back"]);
    assert_eq!(read(&tale, "2 1 1").said(), ["roads"]);
}

#[test]
fn state_that_the_story_merely_never_writes_is_not_the_engines() {
    let tale = Tale::new("state: { run.key: { type: bool, default: false } }")
        .line("vault", "on: unlock; when: run.key");
    assert!(read(&tale.line("arrive", "on: start"), "").has_ended());
}

#[test]
fn only_the_members_of_a_family_that_are_read_can_be_set() {
    let schema = "entities: { crew: { members: [ana, ben] } }
state: { run.rank: { type: int, default: 0, per: crew, owner: engine } }";
    let tale = Tale::new(schema).line("medal", "on: parade; when: \"run.rank['ben'] > 2\"");
    assert_eq!(read(&tale, "2").menu(), ["Set: rank ben", "Go back"]);
}

#[test]
fn a_reserved_fact_that_only_a_rule_reads_can_be_added() {
    let schema = "entities: { item: { members: [lamp] } }
relations:
  carried: { args: [item], reserved: true }
  sold: { args: [item], reserved: true }
  lit: { args: [item], derive: true }
rules: [\"lit(A) :- carried(A)\"]";
    let tale = Tale::new(schema).line("cave", "on: descend; when: \"holds('lit', ['lamp'])\"");
    assert_eq!(
        read(&tale, "2").menu(),
        ["Add a fact: carried", "Remove a fact: carried", "Go back"]
    );
}
