//! Kills, full disks, damaged files and second players.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use crate::support::ferry::ferry;
use crate::support::{BINARY, Folder, assert_in_order};
use crate::{play, story_folder};

pub const FERRY: &str = "ferry --data-dir data";

/// A player whose input stays open.
pub struct Running {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    pub fn start(home: &Folder) -> Self {
        let mut command = home.command();
        command
            .args(FERRY.split(' '))
            .arg("--no-audio")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self {
            lines: BufReader::new(child.stdout.take().unwrap()).lines(),
            child,
        }
    }

    pub fn answer(&mut self, answers: &str, until: &str) {
        writeln!(
            self.child.stdin.as_mut().unwrap(),
            "{}",
            answers.replace('|', "\n")
        )
        .unwrap();
        assert!(
            self.lines.any(|line| line.unwrap().contains(until)),
            "never saw {until}"
        );
    }
}

fn json_files(home: &Folder) -> Vec<(PathBuf, String)> {
    let files = fs::read_dir(story_folder(home))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let json = files.filter(|file| {
        file.extension()
            .is_some_and(|extension| extension == "json")
    });
    json.map(|file| (file.clone(), fs::read_to_string(file).unwrap()))
        .collect()
}

#[track_caller]
pub fn assert_resumes_at(home: &Folder, answers: &str, text: &str) {
    let ran = play(home, FERRY, answers);
    assert!(
        ran.stdout.contains(text) && ran.stderr.is_empty(),
        "{ran:?}"
    );
}

#[test]
fn a_kill_in_the_middle_of_saving_loses_no_save() {
    let home = ferry();
    play(&home, FERRY, "1|save 1|quicksave");
    for round in 0..20 {
        let mut player = Running::start(&home);
        player.answer(
            &format!("load 1{}", "|quicksave".repeat(500)),
            "> quicksave",
        );
        std::thread::sleep(Duration::from_micros(round * 370));
        player.child.kill().unwrap();
        player.child.wait().unwrap();
        for (file, text) in json_files(&home) {
            assert!(
                serde_json::from_str::<serde_json::Value>(&text).is_ok(),
                "{}",
                file.display()
            );
        }
    }
    assert_resumes_at(&home, "load quick|4", "Mind the paint.");
}

#[test]
fn a_full_disk_is_reported_and_earlier_saves_stay_whole() {
    let home = ferry();
    play(&home, FERRY, "1|quicksave");
    let before = json_files(&home);
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        &format!("ulimit -f 0; exec \"$0\" {FERRY} --no-audio"),
        BINARY,
    ]);
    limited.current_dir(home.path()).envs(home.as_home());
    let output = assert_cmd::Command::from_std(limited)
        .write_stdin("continue\n4\nquicksave\n1\n")
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("disk is full"),
        "{output:?}"
    );
    assert_in_order(
        &String::from_utf8_lossy(&output.stdout),
        &["> quicksave\nChoose", "far bank"],
    );
    assert_eq!(json_files(&home), before);
    assert!(!story_folder(&home).join(".draft").exists());
}

#[test]
fn a_data_folder_that_cannot_be_written_still_loads_and_plays() {
    let home = ferry();
    play(&home, FERRY, "1|save 1");
    let (folder, before) = (story_folder(&home), json_files(&home));
    // Permissions do not stop root, but a folder in place of the lock does.
    fs::remove_file(folder.join(".lock")).unwrap();
    if rustix::process::geteuid().is_root() {
        fs::create_dir(folder.join(".lock")).unwrap();
    }
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o500)).unwrap();
    let ran = play(&home, FERRY, "load 1|4|save 2|1");
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o700)).unwrap();
    assert!(
        ran.stdout.contains("far bank") && ran.stderr.contains("data/stories"),
        "{ran:?}"
    );
    assert_eq!(json_files(&home), before);
}

#[test]
fn a_damaged_save_is_set_aside_and_never_overwritten() {
    for answers in ["load 1", "1|save 1|y"] {
        let home = ferry();
        play(&home, FERRY, "");
        fs::write(
            story_folder(&home).join("save-1.json"),
            "{\"saveVersion\": \"0.5",
        )
        .unwrap();
        let ran = play(&home, FERRY, answers);
        assert!(ran.stderr.contains("save-1.corrupt-1.json"), "{ran:?}");
        assert_eq!(
            fs::read_to_string(story_folder(&home).join("save-1.corrupt-1.json")).unwrap(),
            "{\"saveVersion\": \"0.5"
        );
    }
}

#[test]
fn two_players_at_once_keep_each_others_saves_and_read_marks() {
    let home = ferry();
    let (mut first, mut second) = (Running::start(&home), Running::start(&home));
    first.answer("look", "title screen");
    second.answer("look", "title screen");
    first.answer("new|1|save 1", "Slot 1");
    second.answer("new|4|save 2", "Slot 2");
    for mut player in [first, second] {
        assert!(player.child.wait().unwrap().success());
    }
    assert_in_order(
        &play(&home, FERRY, "saves").stdout,
        &["Slot 1: ", "Slot 2: "],
    );
    let files = json_files(&home);
    let (_, profile) = files
        .iter()
        .find(|(_, text)| text.contains("readLines"))
        .unwrap();
    assert!(
        profile.contains("crossing.narrator_0020") && profile.contains("crossing.ida_0040"),
        "{profile}"
    );
}

#[test]
fn damaged_settings_profiles_and_records_are_set_aside_and_hide_no_save() {
    let home = ferry();
    play(&home, FERRY, "set verbosity full|1|save 1");
    let others = json_files(&home)
        .into_iter()
        .map(|(file, _)| file)
        .filter(|file| !file.ends_with("save-1.json"));
    for file in others.chain([home.join("data/settings.json")]) {
        fs::write(file, "{").unwrap();
    }
    let ran = play(&home, FERRY, "set verbosity brief|load 1|4");
    assert!(
        ran.status == Some(0) && ran.stdout.contains("Mind the paint."),
        "{ran:?}"
    );
    assert_eq!(home.read("data/settings.corrupt-1.json"), "{");
    let kept = json_files(&home)
        .into_iter()
        .filter(|(_, text)| text == "{");
    assert_eq!(kept.count(), ["profile", "autosave", "record"].len());
}

#[test]
fn escapes_in_a_save_or_a_file_name_are_not_printed() {
    let (home, name) = (ferry(), "fer\u{1b}[2J\u{9b}ry");
    fs::rename(home.join("ferry"), home.join(name)).unwrap();
    let arguments = format!("{name} --data-dir data");
    let mut runs = vec![play(&home, &arguments, "1|save 1")];
    let save = story_folder(&home).join("save-1.json");
    let text = fs::read_to_string(&save).unwrap();
    fs::write(
        &save,
        text.replace("coin", r"\u001b[31mcoin")
            .replace("The crossing", r"\u009bThe crossing"),
    )
    .unwrap();
    runs.push(play(&home, &arguments, "saves|load 1|history"));
    assert!(runs[1].stdout.contains("\u{fffd}[31mcoin"), "{runs:?}");
    runs.push(play(&home, &format!("{name}/missing"), ""));
    runs.push(play(&home, "", ""));
    runs.push(play(&home, &format!("--{name}"), ""));
    home.write(&format!("{name}/{name}.lute"), format!("::{name}"));
    runs.push(play(&home, &arguments, ""));
    for ran in runs {
        let printed = ran.stdout + &ran.stderr;
        assert!(
            !printed.is_empty() && !printed.contains(|c: char| c.is_control() && c != '\n'),
            "{printed:?}"
        );
    }
}
