//! Help, completions, the manual page and the configuration file.

use crate::play;
use crate::support::Folder;
use crate::support::ferry::ferry;

const COMMANDS: [&str; 7] = [
    "test",
    "smoke",
    "events",
    "bundle",
    "doctor",
    "completions",
    "man",
];

#[test]
fn every_command_has_help_with_an_example() {
    let home = Folder::empty();
    let help = home.run(&["--help"], "").stdout;
    assert!(
        help.lines().take(3).any(|line| line.contains("--plain")),
        "{help}"
    );
    for command in COMMANDS {
        assert!(help.contains(&format!("\n  {command} ")));
        let own = home.run(&[command, "--help"], "").stdout;
        let (_, examples) = own.split_once("Examples:").expect(&own);
        assert!(examples.contains(&format!("lute-tui {command}")), "{own}");
    }
}

#[test]
fn completions_and_the_manual_know_the_options() {
    let home = Folder::empty();
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            home.run(&["completions", shell], "")
                .stdout
                .contains("data-dir")
        );
    }
    assert!(home.run(&["man"], "").stdout.contains(r"\-\-data\-dir"));
    home.run(&["man", "--out", "man1"], "");
    assert!(
        home.read("man1/lute-tui-smoke.1")
            .contains(".SH EXAMPLES\n.nf\n")
    );
}

#[test]
fn bad_usage_exits_with_two() {
    let home = ferry();
    for (arguments, cause) in [
        ("--plane", "--plain"),
        ("tset ferry", "did you mean `test`?"),
        ("play ferry", "run `lute-tui STORY`"),
        ("ferry --data-dir ferry/crossing.lute", "not a folder"),
        ("ferry --locale de", "en, fr"),
        ("ferry --theme nope", "default"),
    ] {
        let ran = play(&home, arguments, "");
        assert!(
            ran.status == Some(2) && ran.stderr.contains(cause),
            "{ran:?}"
        );
    }
}

#[test]
fn a_mistake_in_the_configuration_is_named_with_its_place() {
    let home = ferry();
    home.write("config.yaml", "# mine\nspeach: say\n");
    let ran = play(&home, "ferry --config config.yaml", "");
    assert!(
        ran.status == Some(2)
            && ran.stderr.contains("config.yaml:2:1")
            && ran.stderr.contains("speach"),
        "{ran:?}"
    );
    home.write("config.yaml", "\u{feff}# nothing yet\r\n");
    assert_eq!(
        play(&home, "ferry --config config.yaml", "").status,
        Some(0)
    );
}

#[test]
fn a_home_folder_that_is_out_of_reach_does_not_stop_a_script() {
    let home = ferry();
    home.write(".config", "");
    assert_eq!(play(&home, "ferry", "1").status, Some(0));
}
