//! A seeded monkey at the keyboard. `LUTE_MONKEY_ACTIONS=100000` makes it type that many lines.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::forms::asking_ferry;
use crate::support::Folder;

/// Follows each line, so that the monkey knows where the reply ends. It changes nothing.
const MARKER: &str = "/#";

const COMMANDS: &str = "help|repeat|look|history|history 3|search the|back|back|rollback|next|menu|cancel|journal|skip|auto|\
    voice|save|save 1|save 2|save auto|load|load 1|load 2|load auto|saves|delete 2|quicksave|quickload|title|settings|\
    set pace|set pace line|set pace choice|set skip all|set skip read|set verbosity full|set verbosity brief|\
    set captions off|set plain off|language|language en|language ja|language fr|inspect|/back|/save 1|/menu|/title";
const NONSENSE: &str = "0|-1|99999999999999999999|1.5|new|co|\u{1b}[2J|\u{9b}1m\0|\u{202e}é語|/|//|\
    set|set x y|save -1|history 0| \t ";

fn pick(random: &mut fastrand::Rng, choices: &str) -> String {
    let choices: Vec<_> = choices.split('|').collect();
    choices[random.usize(..choices.len())].to_owned()
}

fn random_line(random: &mut fastrand::Rng) -> String {
    match random.u8(..100) {
        0..40 => random.u8(1..=4).to_string(),
        40..45 => random.u8(5..=9).to_string(),
        45..60 => String::new(),
        60..68 => pick(random, "y|y|n"),
        68..94 => pick(random, COMMANDS),
        _ => pick(random, NONSENSE),
    }
}

/// Types `count` lines, and returns them with the transcript.
fn monkey(home: &Folder, arguments: &[&str], count: usize) -> (String, String) {
    let mut command = home.command();
    let mut player = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keyboard = player.stdin.take().unwrap();
    let mut lines = BufReader::new(player.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let (mut input, mut transcript) = (String::new(), String::new());
    let (mut random, mut typed, mut quit) = (fastrand::Rng::with_seed(53), "help".to_owned(), None);
    for _ in 0..count {
        let keys = format!("{typed}\n{MARKER}\n");
        keyboard.write_all(keys.as_bytes()).unwrap();
        input += &keys;
        loop {
            let line = lines
                .next()
                .unwrap_or_else(|| panic!("the player left after {typed:?}"));
            transcript.extend([&line, "\n"]);
            match line.split_once(". ") {
                Some(("1", _)) => quit = None,
                Some((number, "Quit")) => quit = Some(number.to_owned()),
                _ if line.strip_prefix("> ") == Some(MARKER) => break,
                _ => {}
            }
        }
        typed = std::iter::repeat_with(|| random_line(&mut random))
            .find(|line| Some(line) != quit.as_ref())
            .unwrap();
    }
    drop(keyboard);
    transcript.extend(lines.map(|line| line + "\n"));
    assert!(player.wait().unwrap().success());
    (input, transcript)
}

#[test]
fn random_typing_never_breaks_the_player_and_replays_to_the_same_transcript() {
    let count = std::env::var("LUTE_MONKEY_ACTIONS").map_or(1000, |count| count.parse().unwrap());
    for story in ["--demo", "ferry"] {
        let (home, arguments) = (asking_ferry(), [story, "--no-audio"]);
        let (input, transcript) = monkey(&home, &arguments, count);
        assert!(!transcript.contains(|c: char| c.is_control() && c != '\n'));
        let last_third = &transcript[transcript.floor_char_boundary(transcript.len() * 2 / 3)..];
        for sign_of_life in ["\nPlace: ", "\nSaved: ", "\nLoaded: "] {
            assert!(
                last_third.contains(sign_of_life),
                "{story} got stuck before {sign_of_life:?}"
            );
        }

        let replay = assert_cmd::Command::from_std(home.command())
            .args(arguments)
            .write_stdin(input)
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&replay.stderr), "");
        let replayed = String::from_utf8(replay.stdout).unwrap();
        let difference = transcript
            .lines()
            .zip(replayed.lines())
            .enumerate()
            .find(|(_, (first, second))| first != second);
        assert_eq!(
            (difference, replayed.len()),
            (None, transcript.len()),
            "{story}"
        );
    }
}
