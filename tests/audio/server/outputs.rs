//! Finding the server, losing it, and leaving it alone over SSH.

use super::daemon::Server;
use crate::recital::{HIGH, LOW, MUSIC, Reader, Recital};

const STORY: &str = r#"::music{playback="start" mood="low"}
@narrator: One.
::sfx{sound="bell" wait="true"}
::music{playback="change" mood="high"}
@narrator: Two.
"#;

#[test]
#[ignore = "needs pulseaudio"]
fn the_story_outlives_the_server_and_the_music_returns_with_it() {
    let (mut server, recital) = (Server::running(), Recital::of(STORY));
    let mut reader = recital.play(&server.address());
    reader.read_to("One.");
    server.wait_to_hear(&[(LOW, MUSIC)]);
    server.kill();
    server.start();
    server.wait_to_hear(&[(LOW, MUSIC)]);

    server.kill();
    reader.enter("", "Two.");
    server.start();
    server.wait_to_hear(&[(LOW, 0.0), (HIGH, MUSIC)]);
    reader.terminal.send("quit\r");
    assert_eq!(reader.terminal.wait_for_exit(), 0);
    let screen = reader.terminal.text();
    assert_eq!(
        screen.matches("goes on with captions").count(),
        1,
        "{screen}"
    );
    assert!(!screen.contains("ALSA lib"), "{screen}");
}

#[test]
#[ignore = "needs pulseaudio"]
fn a_server_that_starts_late_gets_the_music() {
    let (mut server, recital) = (Server::not_running(), Recital::of(STORY));
    let mut reader = recital.play(&server.address());
    reader.read_to("goes on with captions");
    server.start();
    server.wait_to_hear(&[(LOW, MUSIC)]);
}

#[test]
#[ignore = "needs pulseaudio"]
fn the_sessions_server_is_used_except_over_ssh_where_it_has_to_be_named() {
    let (server, recital) = (Server::running(), Recital::of(STORY));
    let play = |address: &str, login: &str| {
        let mut command = recital.command(address, &["--plain"]);
        if address.is_empty() {
            command.env_remove("PULSE_SERVER");
        }
        command.env("XDG_RUNTIME_DIR", server.folder.path());
        command.env("SSH_CONNECTION", login);
        command.env(
            "XDG_DATA_HOME",
            recital
                .home
                .join(&format!("data{}{}", address.len(), login.len())),
        );
        Reader::of_new_game(command)
    };
    let mut remote = play("", "a login");
    remote.read_to("off over SSH");
    assert_eq!(server.streams(), "");

    for (address, login) in [(server.address().as_str(), "a login"), ("", "")] {
        let reader = play(address, login);
        server.wait_to_hear(&[(LOW, MUSIC)]);
        drop(reader);
        server.wait_to_hear(&[(LOW, 0.0)]);
    }
}

#[test]
#[ignore = "needs pulseaudio"]
fn the_doctor_finds_the_output() {
    let (server, recital) = (Server::running(), Recital::of(STORY));
    let mut command = recital.home.command();
    let output = command
        .arg("doctor")
        .env("PULSE_SERVER", server.address())
        .output()
        .unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(report.contains("Sound\n  ok: plays on "), "{report}");
}
