//! Slips that would leave a story running, but not as its author means.

use crate::story::Story;

const STATE: &str = "state: { run.oil: { type: int }, run.lit: { type: bool }, \
    run.sea: { type: { enum: [calm, rough] } } }";

const SHIPS: &str = "entities: { ship: { members: [tern] } }\n\
    relations: { seen: { args: [ship] }, near: { args: [ship], derive: true } }";

#[test]
fn a_condition_that_can_never_be_as_meant_is_refused() {
    for (condition, error) in [
        (
            "run.sea == 'clam'",
            "7:24: `run.sea`: unknown member `clam`; did you mean `calm`?",
        ),
        ("prev.run.sea in ['calm', 'ruogh']", "did you mean `rough`?"),
        ("run.sea == 'unset'", "`!has(run.sea)`"),
        ("run.oil == '3'", "`run.oil` holds a number, not text"),
        ("run.oil", "`run.oil` holds a number, so it is no condition"),
        (
            "run.lit && !run.sea",
            "`run.sea` holds text, so it is no condition",
        ),
        ("run.lit and run.oil > 1", "write `&&`"),
        ("not run.lit", "write `!`"),
    ] {
        Story::scene(STATE, &format!("@ida{{when=\"{condition}\"}}: Hello.")).assert_refused(error);
    }
}

#[test]
fn a_misspelt_quest_state_is_refused() {
    let quest = "<quest id=\"q\" fail=\"'actve' != quest.q.state\">\n</quest>";
    Story::of(&[("q.lute", quest)]).assert_refused("did you mean `active`?");
}

#[test]
fn a_line_from_another_story_language_is_told_its_form() {
    for (line, form) in [
        ("* [Row]", "<choice"),
        ("~ oil = 2", "::set"),
        ("-> END", "::end"),
    ] {
        Story::scene("", line).assert_refused(form);
    }
}

#[test]
fn a_def_may_compare_a_path_with_a_name_from_outside_its_enum() {
    let front = format!(
        "{STATE}\ndefs: {{ sea: {{ type: bool, params: {{ is: string }}, cel: run.sea == is }} }}"
    );
    let body = "::set{run.sea = 'calm'}\n@ida{when=\"!@sea('ice')\"}: Open water.";
    assert_eq!(Story::scene(&front, body).lines(&[]), ["Open water."]);
}

#[test]
fn a_component_may_test_its_param_for_a_name_that_one_argument_never_holds() {
    let component = "---\ncomponent: sky\nparams: { over: string }\n---\n\
        @ida{when=\"@over == 'ice'\"}: White.\n\
        <match subject=\"@over\">\n<when is=\"ice\">\n</when>\n<otherwise>\n@ida: Blue.\n</otherwise>\n</match>";
    let front = format!("{STATE}\ndefs: {{ sea: run.sea }}\ncomponents: [sky.component.lute]");
    let story = Story::scene(
        &front,
        "::set{run.sea = 'calm'}\n::use{component=\"sky\" over=@sea}",
    );
    assert_eq!(
        story.with("sky.component.lute", component).lines(&[]),
        ["Blue."]
    );
}

#[test]
fn a_pattern_or_a_write_of_the_wrong_sort_is_refused() {
    for (subject, is, error) in [
        (
            "run.lit",
            "yes",
            "`run.lit` holds `true` or `false`, not text",
        ),
        ("run.oil", ">2", "a range is written `2..`"),
        ("run.oil", "5..1", "`5..1` is no range"),
    ] {
        let body = format!("<match subject=\"{subject}\">\n<when is=\"{is}\">\n</when>\n</match>");
        Story::scene(STATE, &body).assert_refused(error);
    }
    Story::scene(STATE, "::set{run.lit = 1}").assert_refused("not a number");
    Story::scene(STATE, "::set{run.oil += 0.5}").assert_refused("cannot hold 0.5");
}

#[test]
fn a_schema_that_names_what_nothing_declares_is_refused() {
    for (schema, error) in [
        (
            "terminal: run.oli < 1",
            "unknown state path `run.oli`; did you mean `run.oil`?",
        ),
        (
            "seasons: { fog: { live: run.ilt } }",
            "unknown state path `run.ilt`",
        ),
        ("clock: { day: run.day }", "unknown state path `run.day`"),
        (
            "rules: [\"near(S) :- seen(S), cel('run.ilt')\"]",
            "unknown state path `run.ilt`",
        ),
        (
            "rules: ['near(S) :- seen(S), seen(tren)']",
            "did you mean `tern`?",
        ),
        ("rules: ['seen(S) :- ship(S)']", "needs `derive: true`"),
    ] {
        let story = Story::scene(&format!("uses: w.schema.yaml\n{STATE}"), "")
            .with("w.schema.yaml", &format!("{SHIPS}\n{schema}"));
        story.assert_refused("w.schema.yaml:3:");
        story.assert_refused(error);
    }
    Story::scene(&SHIPS.replace("[ship] }", "[shpi] }"), "").assert_refused("did you mean `ship`?");
}

#[test]
fn an_attribute_that_would_do_nothing_is_refused() {
    let refuses = |text: &str, error: &str| Story::of(&[("d.lute", text)]).assert_refused(error);
    let quest = |objectives: &str| format!("<quest id=\"q\">\n{objectives}\n</quest>");
    let objective = "<objective id=\"o\" done=\"false\"/>";
    refuses(
        "<entry id=\"e\" once=\"run\"/>",
        "1:15: `once=` needs `on=`",
    );
    refuses(
        &quest(&objective.replace('/', " until=\"true\"/")),
        "`until=` needs `on=`",
    );
    refuses(
        &quest(&format!("{objective}\n{objective}")),
        "has an objective `o` already",
    );
}

#[test]
fn a_condition_that_yaml_misreads_is_told_to_take_quotes() {
    for when in ["!run.lit", "@dark"] {
        Story::scene(&format!("when: {when}"), "").assert_refused("YAML needs quotes");
    }
}
