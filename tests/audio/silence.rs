//! The real program without sound, beside a socket that stands where a server would.

use std::os::unix::net::UnixListener;

use crate::pty::{self, Pty};
use crate::recital::{Reader, Recital};

const STORY: &str = r#"::music{playback="start" mood="low" wait="true"}
@narrator: One.
::sfx{sound="bell" wait="true"}
::music{playback="change" mood="high" duration="100" wait="true"}
@narrator{code="0001"}: Two.
"#;

/// A server that never answers, and its address.
fn deaf_server(recital: &Recital) -> (UnixListener, String) {
    let socket = recital.home.join("socket");
    let listener = UnixListener::bind(&socket).unwrap();
    listener.set_nonblocking(true).unwrap();
    (listener, format!("unix:{}", socket.display()))
}

/// Reads both lines and quits. Returns all that was on the terminal.
fn read_through(mut reader: Reader) -> String {
    reader.read_to("One.");
    reader.enter("", "Two.");
    reader.terminal.send("quit\r");
    assert_eq!(reader.terminal.wait_for_exit(), 0);
    reader.terminal.text()
}

#[test]
fn no_audio_opens_nothing_and_says_nothing_of_it() {
    let recital = Recital::of(STORY);
    let (server, address) = deaf_server(&recital);
    let screen = read_through(Reader::of_new_game(
        recital.command(&address, &["--plain", "--no-audio"]),
    ));
    assert!(
        screen.contains("Sound: bell.") && !screen.contains("captions"),
        "{screen}"
    );
    assert!(server.accept().is_err());
}

#[test]
fn a_story_without_sound_opens_nothing() {
    let recital = Recital::of("@narrator: One.\n@narrator: Two.\n");
    let (server, address) = deaf_server(&recital);
    read_through(recital.play(&address));
    assert!(server.accept().is_err());
}

#[test]
fn a_server_that_never_answers_is_told_of_once_and_holds_no_cue() {
    let recital = Recital::of(STORY);
    let (server, address) = deaf_server(&recital);
    let mut screen = Pty::spawn(recital.command(&address, &[]), 200, 24);
    screen.wait_for("New game");
    screen.press(pty::ENTER);
    screen.wait_for("does not answer");
    screen.wait_for("One.");
    screen.press(" ");
    screen.wait_for("Two.");
    screen.wait_for("Music: high.");
    assert!(server.accept().is_ok());
}

#[test]
fn with_no_server_there_is_one_notice() {
    let recital = Recital::of(STORY);
    let mut reader = recital.play(&format!("unix:{}", recital.home.join("nothing").display()));
    reader.terminal.wait_for("goes on with captions");
    let screen = read_through(reader);
    assert_eq!(
        screen.matches("goes on with captions").count(),
        1,
        "{screen}"
    );
}

#[test]
fn a_damaged_file_and_a_pipe_are_captioned_and_hold_no_cue() {
    let recital = Recital::of(STORY);
    let (server, address) = deaf_server(&recital);
    for name in ["low", "high", "recital.narrator-0001"] {
        recital.home.write(
            &format!("story/assets/{name}.wav"),
            "RIFF, and nothing like it",
        );
    }
    let bell = recital.home.join("story/assets/bell.wav");
    std::fs::remove_file(&bell).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, &bell, rustix::fs::Mode::RWXU).unwrap();
    let mut screen = Pty::spawn(recital.command(&address, &[]), 200, 24);
    screen.wait_for("New game");
    screen.press(pty::ENTER);
    screen.wait_for("One.");
    screen.wait_for("Music: low.");
    screen.press(" ");
    screen.wait_for("Two.");
    screen.wait_for("Sound: bell.");
    assert!(server.accept().is_err());
}
