//! Lines: their ids, roles, markers, modifiers and translations.

use serde_json::json;

use crate::story::{Story, assert_has};

const EGGS: &str =
    "state: { run.eggs: { type: int, default: 3 }, run.pen-2: { type: int, default: 9 } }";

#[test]
fn untagged_lines_count_on_from_their_speakers_highest_code() {
    let story = Story::scene(
        "",
        "@ida: One.\n@ida{code=\"0050\"}: Two.\n@bo: Three.\n@ida: Four.",
    );
    assert_eq!(
        story.all("lineId"),
        ["s.ida_0060", "s.ida_0050", "s.bo_0010", "s.ida_0070"]
    );
    assert_eq!(story.all("voiceKey")[2], "s.bo-0010");
}

#[test]
fn the_project_shapes_line_ids_and_a_scene_may_be_named_by_its_episode() {
    let story = Story::of(&[
        (
            "lute.project.yaml",
            "identity: { voiceKey: \"vo/{speaker}{code}\" }\ndefaults: { kind: scene, character: ida, season: 1 }",
        ),
        ("a.lute", "---\nepisode: 2\n---\n## A\n@ida: Hello."),
    ]);
    assert_has(
        story.commands(),
        json!([{"lineId": "ida.s01ep02.ida_0010", "voiceKey": "vo/ida0010"}]),
    );
}

#[test]
fn a_role_follows_from_the_speaker_and_the_delivery() {
    let story = Story::scene(
        "pov: ida",
        "@narrator: a\n@ida: b\n@ida{mono}: c\n@ida{os}: d\n@ida{vo}: e",
    );
    assert_eq!(
        story.all("role"),
        ["narration", "dialogue", "mono", "os", "vo"]
    );
}

#[test]
fn a_line_is_literal_to_its_end_and_comments_stand_anywhere_else() {
    let body = "// gone\n/* gone\n@ida: too */\n## Yard {#yard} /* gone */\n::sfx{sound=\"a /* b\" /* gone */} // gone\n\
        @ida: At 10:30 :) {so} [it] <goes> // kept /* kept */ &amp;";
    let story = Story::scene("", body);
    assert_has(
        story.commands(),
        json!([{"sound": "a /* b"}, {"text": "At 10:30 :) {so} [it] <goes> // kept /* kept */ &amp;"}]),
    );
    assert_has(
        &story.bundle().artifacts[0].sections,
        json!([{"heading": "Yard", "id": "yard"}]),
    );
}

#[test]
fn a_quoted_value_decodes_escapes_and_character_references_once() {
    let story = Story::scene(
        "",
        r#"::sfx{sound="\"a\" &quot;b&quot; &amp;quot; &#x41;&#66; & &nbsp;"}"#,
    );
    assert_eq!(story.all("sound"), [r#""a" "b" &quot; AB & &nbsp;"#]);
}

#[test]
fn markers_show_paths_defs_and_formats() {
    let front = format!(
        "{EGGS}\ndefs: {{ times: {{ type: int, params: {{ n: int }}, cel: run.eggs * n }} }}"
    );
    let body = "@ida: {{ run.eggs }}, {{@times(2):ordinal}}, {{run.eggs:plural(one egg|#Word eggs)}}, \
        {{run[\"pen-2\"]}}, {{userName}}";
    assert_eq!(
        Story::scene(&front, body).lines(&[]),
        ["3, 6th, Three eggs, 9, {{userName}}"]
    );
}

#[test]
fn a_hyphen_is_part_of_a_name_outside_conditions() {
    assert_eq!(
        Story::scene(EGGS, "::set{run.pen-2 -= 1}\n@ida: {{run.pen-2}}").lines(&[]),
        ["8"]
    );
}

#[test]
fn an_odd_backslash_makes_a_marker_literal() {
    let story = Story::scene(
        EGGS,
        r"@ida: \{{run.eggs}} \\{{run.eggs}} \:pause{s=1} ¯\_(ツ)_/¯",
    );
    assert_eq!(
        story.lines(&[]),
        [r"{{run.eggs}} \3 :pause{s=1} ¯\_(ツ)_/¯"]
    );
}

#[test]
fn unclosed_braces_are_text_in_a_label_and_an_error_in_a_line() {
    let menu = "<branch id=\"b\" prompt=\"{{run.eggs}} left\">\n\
        <choice id=\"a\" text=\"{{run.eggs}} then {{\">\n</choice>\n</branch>";
    assert_has(
        &Story::scene(EGGS, menu).commands()[0],
        json!({
            "promptPlaceholders": [{"path": "run.eggs"}],
            "options": [{"text": "{{run.eggs}} then {{", "placeholders": [{}]}],
        }),
    );
    Story::scene("", "@ida: then {{").assert_refused("has no closing `}}`");
    Story::scene(EGGS, "@ida: {{{run.eggs}}").assert_refused("a literal `{`");
}

#[test]
fn modifiers_become_segments_and_leave_plain_text() {
    let body = "@ida: :soft[Hush :speed[:loud[now]]{rate=0.5}]:pause{s=@beat}, hen.";
    assert_has(
        Story::scene(
            "enums: { textStyle: [soft, loud] }\ndefs: { beat: '1.5' }",
            body,
        )
        .commands(),
        json!([{"text": "Hush now, hen.", "segments": [
            {"text": "Hush ", "styles": ["soft"], "rate": null},
            {"text": "now", "styles": ["soft", "loud"], "rate": 0.5},
            {"pause": 1.5},
            {"text": ", hen.", "styles": null},
        ]}]),
    );
}

fn translated(line: &str) -> Story {
    let body = "@ida: :speed[{{run.eggs}}]{rate=2} eggs.\n<hub id=\"h\" prompt=\"Well?\">\n\
        <choice id=\"go\" text=\"Go\" exit>\n</choice>\n</hub>";
    let entries = json!({"s.ida_0010": {"fr": line}, "s.h.prompt": {"fr": "Alors ?"}, "s.h.go": {"fr": "Partir"}});
    Story::scene(EGGS, body).with(
        "locales/bundle.json",
        &json!({"schemaVersion": 2, "entries": entries}).to_string(),
    )
}

#[test]
fn a_locale_bundle_translates_lines_prompts_and_options() {
    assert_has(
        &translated(":speed[{{ run.eggs }}]{rate=2} œufs.").commands()[..2],
        json!([
            {"texts": {"fr": "{{ run.eggs }} œufs."}, "localeSegments": {"fr": [{"rate": 2.0}, {"text": " œufs."}]}},
            {"promptTexts": {"fr": "Alors ?"}, "options": [{"texts": {"fr": "Partir"}}]},
        ]),
    );
}

#[test]
fn a_translation_cannot_show_what_its_source_does_not() {
    translated("{{run.hens}} œufs.")
        .assert_refused("the `fr` text of `s.ida_0010`: its source has no `{{run.hens}}`");
}
