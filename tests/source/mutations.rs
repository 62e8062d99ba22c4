//! Seeded damage to sound input: it may be refused, but never panics, and what loads also runs.
//!
//! `LUTE_FUZZ_ROUNDS` multiplies the number of cases, and `LUTE_FUZZ_SEED` is the first one's seed.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use lute_tui::bundle::{Artifact, Bundle, Cel};
use lute_tui::runtime::{Runtime, Seed};
use lute_tui::source::{self, Options};
use serde_json::json;
use walkdir::WalkDir;

use crate::support::Folder;

const SPLINTERS: &str = r#"{{ }} \ " ' @ @@ $ :: < > </ /> [ ] ( ) { } /* */ // ## --- - . .. , : = | && ! ? _ * &a *a é
    🐔 0 -1 1e999 4294967296 9223372036854775807 null true [] {} unset occasion.target
    kind: when="true" :pause{s=1} :speed[ &#0; 000-0000"#;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Runs `case` with a generator for each seed, and names the seed that fails.
fn for_each_seed(cases: u64, mut case: impl FnMut(&mut Rng)) {
    let first = setting("LUTE_FUZZ_SEED", 0);
    for seed in first..first + cases * setting("LUTE_FUZZ_ROUNDS", 1) {
        let outcome = catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "LUTE_FUZZ_SEED={seed} fails");
    }
}

/// `text` with a few words or lines dropped, swapped, repeated or replaced.
fn mutated(text: &str, rng: &mut Rng) -> String {
    let splinters: Vec<_> = SPLINTERS.split_whitespace().collect();
    let mut parts: Vec<_> = match rng.u8(..4) {
        0 => text.split_inclusive(['\n', '}']).collect(),
        _ => text
            .split_inclusive(|c: char| !c.is_alphanumeric())
            .flat_map(word_and_mark)
            .collect(),
    };
    for _ in 0..rng.usize(1..4).min(parts.len()) {
        let (here, there) = (rng.usize(..parts.len()), rng.usize(..parts.len()));
        let splinter = splinters[rng.usize(..splinters.len())];
        match rng.u8(..6) {
            0 => parts[here] = "",
            1 => parts.swap(here, there),
            2 => parts.insert(here, parts[there]),
            3 => parts.insert(here, splinter),
            4 => parts[here] = splinter,
            _ => parts[here] = parts[there],
        }
    }
    parts.concat()
}

fn word_and_mark(part: &str) -> impl Iterator<Item = &str> {
    <[_; 2]>::from(part.split_at(part.trim_end_matches(|c: char| !c.is_alphanumeric()).len()))
        .into_iter()
        .filter(|part| !part.is_empty())
}

fn files_in(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| {
            extensions
                .iter()
                .any(|wanted| path.extension().is_some_and(|found| found == *wanted))
        })
        .collect()
}

/// A copy of the demo's source, or of the project that `LUTE_FUZZ_STORY` names.
fn sample() -> Folder {
    let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("demo");
    let (story, copy) = (
        std::env::var_os("LUTE_FUZZ_STORY").map_or(demo, PathBuf::from),
        Folder::empty(),
    );
    for path in files_in(&story, &["lute", "yaml"]) {
        let name = path.strip_prefix(&story).unwrap();
        if !name.starts_with("plays") && !name.starts_with("tests") {
            copy.write(&name.to_string_lossy(), fs::read(&path).unwrap());
        }
    }
    copy
}

/// Damages one of `files` while `check` runs.
fn with_damage(files: &[PathBuf], rng: &mut Rng, check: impl FnOnce()) {
    let file = &files[rng.usize(..files.len())];
    let sound = fs::read_to_string(file).unwrap();
    fs::write(file, mutated(&sound, rng)).unwrap();
    check();
    fs::write(file, sound).unwrap();
}

/// Links a bundle and raises the occasion of each of its beats.
fn run(bundle: Bundle) {
    let Ok(runtime) = Runtime::load(bundle) else {
        return;
    };
    let Ok((state, _)) = runtime.begin(&Seed::default()) else {
        return;
    };
    for beat in &runtime.bundle().index.beats {
        let raise = json!({"type": "raiseOccasion", "occasion": beat.on, "target": beat.target});
        _ = runtime.step(&mut state.clone(), &serde_json::from_value(raise).unwrap());
    }
}

#[test]
fn damaged_source_is_refused_with_a_message_or_lowers_to_a_readable_bundle() {
    let story = sample();
    let files = files_in(story.path(), &["lute", "yaml"]);
    for_each_seed(100, |rng| {
        with_damage(&files, rng, || {
            match source::load(story.path(), &Options::default()) {
                Ok(project) => {
                    for artifact in &project.bundle.artifacts {
                        let text = serde_json::to_string(artifact).unwrap();
                        serde_json::from_str::<Artifact>(&text).unwrap();
                    }
                    run(project.bundle);
                }
                Err(errors) => assert!(errors.to_string().starts_with("error")),
            }
        });
    });
}

#[test]
fn a_damaged_bundle_is_refused_or_runs() {
    let out = Folder::empty();
    source::load(sample().path(), &Options::default())
        .unwrap()
        .bundle
        .write(out.path())
        .unwrap();
    let files = files_in(out.path(), &["json"]);
    for_each_seed(100, |rng| {
        with_damage(&files, rng, || {
            Bundle::read(out.path()).into_iter().for_each(run)
        })
    });
}

#[test]
fn a_damaged_expression_is_refused_or_reads_back_from_its_own_text_and_its_json() {
    let samples = [
        "run.a + 2 * -run.b % 0x1f >= int(1.5e3) || !has(user.x) && 'k\\u00e9' in run.m",
        "holds('at', [occasion.target, '_']) ? run.m[occasion.target] : count(\"at\", ['a', true]) / 3",
        "!(quest[\"a-b\"].state != 'unset') == validAt('r', [], now())",
    ];
    let bundle = Bundle::default();
    for_each_seed(5000, |rng| {
        if let Ok(cel) =
            source::expression(&mutated(samples[rng.usize(..samples.len())], rng), &bundle)
        {
            assert_eq!(
                source::expression(&cel.cel, &bundle).unwrap().expr,
                cel.expr
            );
            assert_eq!(
                serde_json::from_str::<Cel>(&json!(cel).to_string()).unwrap(),
                cel
            );
        }
    });
}
