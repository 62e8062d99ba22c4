//! `lute-tui doctor`: each thing that it finds comes with a fix.

use std::fs;
use std::path::Path;

use crate::pty::{self, Pty};
use crate::support::{Folder, Ran, assert_in_order};

const SCENE: &str = r#"---
kind: scene
id: hall
enums: { mood: [calm, tense] }
---

## Hall

::bg{location="hall"}
::music{mood="calm"}
::music{mood="tense"}
@narrator{code="0010"}: Dust.
"#;

/// The doctor, with `arguments` parted by spaces, on a machine with no sound server.
fn doctor(home: &Folder, arguments: &str, variables: &[(&str, &str)]) -> Ran {
    let mut command = home.command();
    command
        .env("PULSE_SERVER", home.join("no-server"))
        .envs(variables.iter().copied());
    let output = command
        .arg("doctor")
        .args(arguments.split_whitespace())
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

fn story_with(bindings: &str) -> Folder {
    Folder::with(&[
        ("story/lute.project.yaml", "{}"),
        ("story/hall.lute", SCENE),
        ("story/player.bindings.yaml", bindings),
    ])
}

fn repository_file(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

#[test]
fn with_no_story_it_checks_the_machine_and_leaves_no_trace() {
    let home = Folder::empty();
    let ran = doctor(&home, "", &[]);
    assert_in_order(
        &ran.stdout,
        &[
            "not a terminal",
            "fix: ",
            "Sound",
            "Saves",
            "lute-tui",
            "none here",
            "0 problems",
        ],
    );
    assert_eq!(ran.status, Some(0));
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
}

#[test]
fn over_ssh_it_says_how_to_hear_the_story() {
    let ran = doctor(
        &Folder::empty(),
        "",
        &[("SSH_TTY", "a terminal"), ("PULSE_SERVER", "")],
    );
    assert_in_order(
        &ran.stdout,
        &["warning: sound is off in an SSH login", "fix: ", "ssh -R"],
    );
}

#[test]
fn it_describes_a_good_terminal_and_a_poor_one() {
    let home = Folder::empty();
    let report = |variables: &[(&str, &str)], columns| {
        let mut command = pty::lute_tui(home.path(), ["doctor"]);
        command.cwd(home.path());
        command.env("PULSE_SERVER", home.join("no-server"));
        variables
            .iter()
            .for_each(|(name, value)| command.env(name, value));
        let mut terminal = Pty::spawn(command, columns, 60);
        assert_eq!(terminal.wait_for_exit(), 0);
        String::from_utf8_lossy(terminal.received()).into_owned()
    };
    assert_in_order(
        &report(&[], 100),
        &[
            "ok: 100 columns by 60 rows",
            "ok: 24-bit colour",
            "half-blocks",
        ],
    );
    let poor = report(&[("NO_COLOR", "1"), ("LANG", "en_GB.ISO-8859-1")], 30);
    assert_in_order(
        &poor,
        &[
            "little room",
            "fix: enlarge",
            "no colour",
            "fix: unset NO_COLOR",
            "ASCII",
            "fix: ",
            "UTF-8",
        ],
    );
}

#[test]
fn the_demo_has_no_problems() {
    let ran = doctor(&Folder::empty(), "--demo", &[]);
    assert_in_order(
        &ran.stdout,
        &[
            "this story's",
            "7 voice recordings open",
            "the bridge `exchange/minigame`",
            "0 problems",
        ],
    );
    assert!(!ran.stdout.contains("no file is bound"));
}

#[test]
fn files_that_cannot_be_used_are_listed_by_their_fix() {
    let home = story_with(
        r#"backgrounds: { hall: { image: hall.png } }
music: { moods: { calm: calm.ogg } }
sfx: { a: ../../a.ogg, b: b.ogg, c: pipe.ogg, d: "\e[2J.ogg", e: good.ogg }
ui: { title: { background: title.png } }
voice: { pattern: "{voiceKey}.ogg" }
"#,
    );
    home.write(
        "story/assets/Hall.PNG",
        repository_file("demo/assets/bg/roof.png"),
    );
    home.write(
        "story/assets/title.png",
        &repository_file("demo/assets/bg/roof.png")[..200],
    );
    home.write(
        "story/assets/calm.ogg",
        repository_file("tests/audio/fixtures/tone.opus"),
    );
    home.write(
        "story/assets/good.ogg",
        repository_file("tests/audio/fixtures/tone.ogg"),
    );
    home.write(
        "story/assets/b.ogg",
        "version https://git-lfs.github.com/spec/v1\n",
    );
    assert!(
        std::process::Command::new("mkfifo")
            .arg(home.join("story/assets/pipe.ogg"))
            .status()
            .unwrap()
            .success()
    );

    let ran = doctor(&home, "story", &[]);
    for parts in [
        &["0 pictures, 1 sound and 0 voice recordings open"][..],
        &[
            "the first would be hall.narrator-0010.ogg",
            "fix: add the recordings",
        ],
        &[
            "calm.ogg: Opus is not supported (used at story/hall.lute:10:",
            "ffmpeg",
        ],
        &[
            "title.png: a damaged picture",
            "fix: export each again as PNG",
        ],
        &["../../a.ogg: leads outside", "fix: copy each into"],
        &["b.ogg: only a Git LFS pointer", "fix: run `git lfs pull`"],
        &[
            "pipe.ogg: not a regular file",
            "fix: make each an ordinary file",
        ],
        &["music.moods.tense", "fix: add these keys"],
    ] {
        assert_in_order(&ran.stdout, parts);
    }
    if !home.join("story/assets/hall.png").exists() {
        assert_in_order(
            &ran.stdout,
            &[
                "hall.png: no such file, but there is Hall.PNG",
                "fix: put each in",
            ],
        );
    }
    assert!(!ran.stdout.contains('\x1b'));
    assert_eq!(ran.status, Some(1));
}

#[test]
fn a_story_that_does_not_load_is_a_problem_and_a_wrong_path_is_bad_usage() {
    let home = story_with("musik: {}");
    let ran = doctor(&home, "story", &[]);
    assert_in_order(
        &ran.stdout,
        &[
            "problem: it does not load",
            "player.bindings.yaml:1:",
            "musik",
            "fix: ",
        ],
    );
    assert_eq!(ran.status, Some(1));
    assert_eq!(doctor(&home, "stroy", &[]).status, Some(2));
}

#[test]
fn a_bad_configuration_and_a_data_folder_that_cannot_be_written_are_problems() {
    let home = Folder::with(&[("config.yaml", "programz: {}"), ("file", "")]);
    let ran = doctor(&home, "--config config.yaml --data-dir file/saves", &[]);
    assert_in_order(
        &ran.stdout,
        &[
            "problem: config.yaml:1:",
            "fix: ",
            "cannot be written",
            "--data-dir",
            "2 problems",
        ],
    );
}

#[test]
fn a_program_is_looked_for_and_not_run() {
    let home = Folder::with(&[("game", "not executable")]);
    let found = doctor(
        &home,
        "--demo --bridge minigame=false --bridge minigane=true",
        &[],
    );
    assert_in_order(
        &found.stdout,
        &[
            "ok: the bridge `exchange/minigame` is handed to `false`",
            "did you mean `minigame`?",
        ],
    );
    assert_eq!(found.status, Some(0));
    let ran = doctor(&home, "--demo --bridge minigame=./game", &[]);
    assert_in_order(
        &ran.stdout,
        &["problem: the bridge", "fix: install it, make it executable"],
    );
}

#[test]
fn a_missing_speech_program_and_a_broken_theme_are_problems() {
    let home = Folder::with(&[("config.yaml", "speech: ./voice")]);
    let theme = if cfg!(target_os = "macos") {
        "Library/Application Support"
    } else {
        ".config"
    };
    home.write(&format!("{theme}/lute-tui/themes/mine.yaml"), "[");
    let ran = doctor(&home, "--config config.yaml", &[]);
    assert_in_order(
        &ran.stdout,
        &[
            "`./voice` is not found",
            "fix: install it",
            "mine.yaml",
            "fix: correct the theme",
        ],
    );
}
