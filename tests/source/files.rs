//! Projects as people really keep them.

use lute_tui::source::{self, Options};

use crate::story::Story;
use crate::support::Folder;

const FILES: [(&str, &str); 4] = [
    (
        "lute.project.yaml",
        "defaults:\n  uses: [mon monde/été.yaml]\n",
    ),
    (
        "mon monde/été.yaml",
        "state:\n  run.n: { type: int, default: 1 }\n",
    ),
    (
        "parts/hi.component.lute",
        "---\ncomponent: hi\n---\n## Hi\n@ida: Hi.\n",
    ),
    (
        "scènes/a b.lute",
        "---\nid: a\non: start\ncomponents: [../parts/hi.component.lute]\n---\n\
        ## Début {#x}\n::use{component=\"hi\"}\n@ida: {{run.n}}\n",
    ),
];

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let clean = Story::of(&FILES).bundle();
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.trim_end().into(),
        |text| format!("\n{}\n", text.replace('\n', " \t\n")).into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for (way, save) in ways.into_iter().enumerate() {
        let story = Story::of(&[]);
        for (name, text) in FILES {
            story.0.write(name, save(text));
        }
        assert_eq!(story.bundle(), clean, "way {way}");
    }
}

#[test]
fn backups_packages_build_output_and_other_projects_are_passed_over() {
    let clutter = [
        "scènes/a b.lute~",
        "scènes/a b.lute.bak",
        "scènes/.a b.lute.swp",
        "scènes/._a b.lute",
        "scènes/#a b.lute#",
        ".git/a.lute",
        "dist/a.lute",
        "web/node_modules/lute/a.lute",
        "sequel/a.lute",
        "sequel/lute.project.yaml",
    ];
    let cluttered = Story::of(&FILES).with_all(&clutter.map(|name| (name, "not Lute")));
    assert_eq!(cluttered.bundle(), Story::of(&FILES).bundle());
}

#[test]
fn a_spare_copy_of_a_scene_is_named() {
    Story::of(&FILES)
        .with("scènes/a b copy.LUTE", FILES[3].1)
        .assert_refused("is declared in `scènes/a b copy.LUTE` too");
}

#[test]
fn a_legacy_encoding_or_line_ending_is_named() {
    let story = Story::of(&[]);
    story.0.write("a.lute", b"@ida: one\n@ida: caf\xe9");
    assert_eq!(
        story.error(),
        "a.lute: line 2 is not valid UTF-8; save the file as UTF-8"
    );
    story
        .with("a.lute", "@ida: one\r@ida: two\r")
        .assert_refused("the lines end in CR alone");
}

#[cfg(unix)]
#[test]
fn linked_folders_are_read_once_even_when_they_loop() {
    use std::os::unix::fs::symlink;
    let (story, elsewhere) = (
        Story::scene("", "@ida: a"),
        Folder::with(&[("t.lute", "@ida: b")]),
    );
    symlink(elsewhere.path(), story.0.join("more")).unwrap();
    symlink(story.0.path(), elsewhere.join("back")).unwrap();
    symlink("s.lute", story.0.join("current.lute")).unwrap();
    assert_eq!(story.all("text"), ["b", "a"]);
}

#[test]
fn one_file_is_read_under_the_project_above_it() {
    let story = Story::of(&FILES).with("broken.lute", "not Lute");
    let project = source::load(&story.0.join("scènes/a b.lute"), &Options::default()).unwrap();
    assert_eq!(project.bundle.index.documents[0].path, "scènes/a b.lute");
    let places = [0, 1].map(|command| project.map.command(0, command).unwrap());
    assert!(places[0].file == story.0.join("parts/hi.component.lute") && places[0].line == 5);
    assert!(places[1].file.ends_with("a b.lute") && places[1].line == 8);
}

#[test]
fn a_first_scene_plays_with_no_project_around_it() {
    let folder = Folder::with(&[(
        "my first.lute",
        "---\nkind: scene\nid: first\n---\n## One\n@narrator: It begins.",
    )]);
    let ran = folder.run(&["--no-audio", "my first.lute"], "1\n");
    assert!(
        ran.status == Some(0) && ran.stdout.contains("It begins."),
        "{ran:?}"
    );
}
