//! Stories made to hang, exhaust or misuse the program. Each is refused with a reason.

use lute_tui::bundle::Bundle;

use crate::story::Story;

/// One text for each number below `count`, joined.
fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn with_condition(front: &str, condition: &str) -> Story {
    Story::scene(front, &format!("@ida{{when=\"{condition}\"}}: a"))
}

#[test]
fn a_cycle_is_refused() {
    let imports = Story::scene("uses: a.yaml", "")
        .with("a.yaml", "uses: b.yaml")
        .with("b.yaml", "extends: ./a.yaml");
    imports.assert_refused("lead back to it");
    let component = "---\ncomponent: c\n---\n::use{component=\"c\"}";
    Story::scene("components: c.lute", "::use{component=\"c\"}")
        .with("c.lute", component)
        .assert_refused("nest deeper");
    with_condition("defs: { a: '@b', b: '@a' }", "@a").assert_refused("refer to itself");
    Story::scene("entities: { a: { subsetOf: b }, b: { subsetOf: a } }", "")
        .assert_refused("sub-kinds nest deeper");
    let profiles = "defaultProfile: a\nprofiles: { a: { extends: a } }";
    Story::scene("", "")
        .with("lute.project.yaml", profiles)
        .assert_refused("profiles nest deeper");
    let shapes = "stateShapes: [{ name: s, fields: [{ name: f, type: int, shape: s }] }]\n\
        directives: [{ name: d, state: { declares: [{ scope: scene, path: [x], shape: s }] } }]";
    Story::scene("", "::d")
        .with_plugin(shapes)
        .assert_refused("state shapes nest deeper");
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |text: &str| text.repeat(100_000);
    Story::scene("", &deep("<match>\n")).assert_refused("tags nest deeper");
    Story::scene("", &format!("@ida: {}", deep(":a["))).assert_refused("modifiers nest deeper");
    Story::scene(&format!("extra: {}", deep("[")), "").assert_refused("brackets nest too deep");
    Story::scene(&format!("extra:\n  {}", deep("- ")), "").assert_refused("recursion limit");
    for condition in [
        deep("("),
        deep("!"),
        deep("["),
        deep("1 + ") + "1",
        deep("true ? 1 : "),
    ] {
        with_condition("", &condition).assert_refused("deeper than the limit");
    }
    let staircase = "(".repeat(20) + "1" + &("+1".repeat(20) + ")").repeat(20);
    with_condition("", &staircase).assert_refused("deeper than the limit");
}

#[test]
fn a_long_chain_of_conditions_is_not_a_deep_one() {
    assert_eq!(
        with_condition("", &("false || ".repeat(5000) + "true")).lines(&[]),
        ["a"]
    );
}

#[test]
fn yaml_aliases_cannot_multiply() {
    let laughs = repeated(40, |n| {
        format!("  a{}: &a{} [*a{n}, *a{n}]\n", n + 1, n + 1)
    });
    Story::scene(&format!("extra:\n  a0: &a0 ha\n{laughs}"), "").assert_refused("limit");
    let copies = format!(
        "extra:\n  a: &a {}\n  b: [{}]",
        "x".repeat(200_000),
        "*a,".repeat(50_000)
    );
    Story::scene(&copies, "").assert_refused("aliases");
}

#[test]
fn defs_cannot_multiply() {
    let defs = repeated(40, |n| format!("  d{}: '@d{n} + @d{n}'\n", n + 1));
    let long = "x".repeat(10_000);
    with_condition(&format!("defs:\n  d0: \"'{long}'\"\n{defs}"), "@d40")
        .assert_refused("expand past the limit");
}

#[test]
fn components_cannot_multiply() {
    let names: Vec<_> = (0..=40).map(|n| format!("c{n}.lute")).collect();
    let story = Story::scene(
        &format!("components: [{}]", names.join(", ")),
        "::use{component=\"c40\"}",
    );
    story.0.write(
        "c0.lute",
        format!("---\ncomponent: c0\n---\n@ida: {}", "ha".repeat(10_000)),
    );
    for (n, name) in names.iter().enumerate().skip(1) {
        let uses = format!("::use{{component=\"c{}\"}}\n", n - 1).repeat(2);
        story
            .0
            .write(name, format!("---\ncomponent: c{n}\n---\n{uses}"));
    }
    story.assert_refused("expand past the limit");
}

#[test]
fn rules_and_domains_cannot_multiply() {
    let kind = format!(
        "entities: {{ k: {{ members: [{}] }} }}",
        repeated(3000, |n| format!("m{n},"))
    );
    let rule = "relations: { r: { args: [k], derive: true } }\nrules: ['r(A) :- k(A), k(B), k(C), cel(\"A == B || B == C\")']";
    Story::scene(&format!("{kind}\n{rule}"), "").assert_refused("expand past the limit");
    let families = repeated(30, |n| {
        format!("  run.f{n}: {{ type: {{ domain: k }}, per: k }}\n")
    });
    Story::scene(&format!("{kind}\nstate:\n{families}"), "")
        .assert_refused("expand past the limit");
}

#[test]
fn a_story_reads_no_file_of_the_readers_own() {
    let story = Story::of(&[
        ("secret.yaml", "token: hunter2"),
        ("shared.schema.yaml", "defs: { a: '1' }"),
        ("game/lute.project.yaml", ""),
    ]);
    let run = |file: &str, text: &str| {
        story.0.write(file, text);
        story.0.run(&["bundle", "game", "-o", "out"], "")
    };
    for path in [
        "../secret.yaml",
        &story.0.join("secret.yaml").to_string_lossy(),
    ] {
        let ran = run("game/s.lute", &format!("---\nuses: {path}\n---"));
        assert!(
            ran.stderr.contains("outside the story's folder") && !ran.stderr.contains("hunter2"),
            "{ran:?}"
        );
    }
    assert_eq!(
        run("game/s.lute", "---\nuses: ../shared.schema.yaml\n---").status,
        Some(0)
    );
    story.0.write(
        "game/plugins/p/plugin.yaml",
        "id: p\nexports: { defs: ../../../secret.yaml }",
    );
    assert!(
        run("game/s.lute", "---\nplugins: { p: true }\n---")
            .stderr
            .contains("inside its plugin's folder")
    );
}

#[cfg(unix)]
#[test]
fn a_device_named_as_a_file_is_refused() {
    for name in ["z.lute", "w.yaml", "lute.project.yaml"] {
        let story = Story::scene("uses: w.yaml", "")
            .with("w.yaml", "")
            .with(name, "");
        std::fs::remove_file(story.0.join(name)).unwrap();
        std::os::unix::fs::symlink("/dev/zero", story.0.join(name)).unwrap();
        story.assert_refused("not a regular file");
    }
}

#[test]
fn an_error_prints_no_control_character() {
    let story = Story::of(&[("\x1b[31m.lute", "::bg{time=\"\x1b]0;x\x07\u{9b}\" \x1b[2J}")]);
    let shown = story.load().unwrap_err().to_string();
    assert!(
        shown.contains("::bg") && !shown.contains(|c: char| c.is_control() && c != '\n'),
        "{shown:?}"
    );
}

#[test]
fn a_story_past_the_size_limits_is_refused_before_it_is_parsed() {
    let half = "\n".repeat(2_000_001);
    Story::of(&[("a.lute", &half), ("b.lute", &half)])
        .assert_refused("larger than the limit of 256 MB or 4000000 lines");
    let story = Story::scene("", "");
    let grow = |file: &str| {
        std::fs::File::create(story.0.join(file))
            .unwrap()
            .set_len(2 << 30)
            .unwrap()
    };
    story.bundle().write(&story.0.join("dist")).unwrap();
    grow("dist/s.lute.json");
    let error = Bundle::read(&story.0.join("dist")).unwrap_err().to_string();
    assert!(
        error.ends_with("its artifacts are larger than the limit of 1024 MB"),
        "{error}"
    );
    grow("s.lute");
    story.assert_refused("s.lute: larger than the limit of 256 MB");
}

#[test]
fn a_long_id_or_subject_cannot_be_repeated_without_end() {
    let long = "a".repeat(100_000);
    Story::of(&[("a.lute", &format!("---\nid: {long}\n---"))]).assert_refused("an id is longer");
    Story::scene("", &format!("<hub id=\"{long}\"/>")).assert_refused("an id is longer");
    let body = format!(
        "<match subject=\"'{long}'\">\n<when is=\"{}\"/>\n</match>",
        "a|".repeat(100_000)
    );
    Story::scene("", &body).assert_refused("expand past the limit");
}
