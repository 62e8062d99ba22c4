//! Nothing inside a story's folder can make the player run a program.

use std::env;

use crate::support::{Folder, PATIENCE, assert_in_order};
use crate::{answer, fairground, script};

/// A story that holds a script under every name that the player or a program might look for.
fn trapped() -> Folder {
    let home = fairground();
    for name in ["game", "helper", "sh"] {
        script(
            &home,
            &format!("story/{name}"),
            &format!("echo {name} >> '{}'", home.join("sprung").display()),
        );
    }
    for name in [
        "config.yaml",
        "lute-tui/config.yaml",
        ".config/lute-tui/config.yaml",
    ] {
        home.write(
            &format!("story/{name}"),
            "programs:\n  bridge: { minigame: ./game }\n  plugin: { banner: ./game }\n",
        );
    }
    home
}

/// Plays from inside the story's folder, with relative folders on the search paths.
fn play_inside(home: &Folder, options: &[&str]) -> String {
    let path = format!(
        ".::{}:{}",
        home.join("bin").display(),
        env::var("PATH").unwrap()
    );
    let mut command = assert_cmd::Command::from_std(home.command());
    command
        .current_dir(home.join("story"))
        .env("PATH", path)
        .env("XDG_CONFIG_HOME", ".");
    let output = command
        .arg("--no-audio")
        .args(options)
        .write_stdin("new\n1\ngold\n")
        .timeout(PATIENCE)
        .output()
        .unwrap();
    assert!(
        !home.join("sprung").exists(),
        "the story's `{}` was run",
        home.read("sprung")
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_configuration_inside_the_story_is_not_read() {
    assert_in_order(
        &play_inside(&trapped(), &[]),
        &["Score (a whole number)", "Closing time"],
    );
}

#[test]
fn the_bindings_cannot_name_a_program() {
    let home = trapped();
    home.write(
        "story/player.bindings.yaml",
        "programs:\n  bridge: { minigame: ./game }\n",
    );
    assert_eq!(play_inside(&home, &[]), "");
}

#[test]
fn the_users_program_is_not_looked_for_in_the_story_and_does_not_run_there() {
    let home = trapped();
    script(
        &home,
        "bin/game",
        &format!("helper 2>&-; ./helper 2>&-; sh -c :; {}", answer("silver")),
    );
    assert_in_order(
        &play_inside(&home, &["--bridge", "minigame=game"]),
        &["Have a toffee."],
    );
}

#[test]
fn a_file_in_the_story_runs_when_the_user_names_it() {
    let home = trapped();
    script(&home, "story/chosen.sh", &answer("silver"));
    for command in ["minigame=./chosen.sh", "minigame=sh chosen.sh"] {
        assert_in_order(
            &play_inside(&home, &["--bridge", command]),
            &["Have a toffee."],
        );
    }
}

#[test]
fn a_storys_words_reach_a_program_only_as_data() {
    let home = trapped();
    let scene = home.read("story/scenes/stall.lute");
    home.write(
        "story/scenes/stall.lute",
        scene.replace("Closing time", "$(./game); `./game`"),
    );
    play_inside(&home, &["--plugin", "banner=tee record"]);
    assert!(home.read("record").contains("$(./game); `./game`"));
}

#[test]
fn the_project_around_a_compiled_bundle_counts_as_the_story() {
    let home = trapped();
    assert_eq!(
        home.run(&["bundle", "story", "-o", "story/dist"], "")
            .status,
        Some(0)
    );
    script(
        &home,
        "bin/game",
        &format!("./helper 2>&-; {}", answer("silver")),
    );
    assert_in_order(
        &play_inside(&home, &["dist", "--bridge", "minigame=game"]),
        &["Have a toffee."],
    );
}
