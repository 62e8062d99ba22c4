//! A write wakes only the conditions whose constants it crosses. That must never show.

use fastrand::Rng;
use serde_json::json;

use crate::game::{Game, Story, beat, raising, setting};

const WORLD: &str = "
state:
  run.n: { type: int, default: 0 }
  run.d: { type: double, default: 0.5 }
  run.s: { type: string, default: b }
entities:
  sign: { members: [sun, moon] }
relations:
  up: { args: [sign], derive: true }
";

/// Near the top of the whole numbers that a story can hold.
const HUGE: i64 = (1 << 53) - 2;
const WORDS: [&str; 5] = ["a", "ab", "b", "c", "d"];

/// Writes conditions. With `disguised`, a sum hides each path from the runtime's view of comparisons.
struct Author {
    random: Rng,
    disguised: bool,
}

impl Author {
    fn comparison(&mut self) -> String {
        let random = &mut self.random;
        let (path, nothing, constant) = match random.u8(..8) {
            0 => ("run.n", "0", (HUGE + random.i64(-1..=1)).to_string()),
            1..5 => ("run.n", "0", random.u8(..6).to_string()),
            5 => ("run.d", "0.0", format!("{}.5", random.u8(..4))),
            _ => (
                "run.s",
                "''",
                format!("'{}'", random.choice(WORDS).unwrap()),
            ),
        };
        let op = random.choice(["==", "!=", "<", "<=", ">", ">="]).unwrap();
        let read = if self.disguised {
            format!("({path} + {nothing})")
        } else {
            path.to_owned()
        };
        if random.bool() {
            format!("{read} {op} {constant}")
        } else {
            format!("{constant} {op} {read}")
        }
    }

    fn condition(&mut self) -> String {
        let (a, b) = (self.comparison(), self.comparison());
        match self.random.u8(..5) {
            0 => format!("{a} && {b}"),
            1 => format!("!({a}) || {b}"),
            2 => format!("{a} && run.n % 2 == 0"),
            _ => a,
        }
    }

    fn quest(&mut self, id: usize) -> String {
        let [start, fail, rearm, done, by] = [(); 5].map(|()| self.condition());
        let fact = self
            .random
            .choice(["true", "holds('up', ['sun'])"])
            .unwrap();
        format!(
            "<quest id=\"q{id}\" start=\"{start}\" fail=\"{fail} && run.n > 3\" rearm=\"{rearm}\">\n\
             <objective id=\"o\" done=\"({done}) && {fact}\" by=\"{by} && run.d > 2.0\"/>\n\
             <on event=\"questComplete\">\n@narrator: q{id}\n</on>\n</quest>\n"
        )
    }

    fn game(mut self) -> Game {
        let rule = format!(
            "rules:\n  - \"up(sun) :- cel(\\\"{}\\\")\"",
            self.condition()
        );
        let quests: String = (0..12).map(|id| self.quest(id)).collect();
        let mut latched = |id| {
            let attributes = format!("on=\"go\" spentBy=\"{}\"", self.condition());
            beat(&format!("b{id}"), &attributes)
        };
        let beats: String = (0..6).map(&mut latched).collect();
        let story = Story::new(&format!("{WORLD}{rule}"));
        story.quests("quests", &quests).lore(&beats).begin()
    }
}

#[test]
fn conditions_that_compare_with_constants_turn_just_when_any_other_would() {
    let mut quest_changes = 0;
    for seed in 0..12 {
        let [mut plain, mut disguised] = [false, true].map(|disguised| {
            let random = Rng::with_seed(seed);
            Author { random, disguised }.game()
        });
        let mut random = Rng::with_seed(seed);
        for _ in 0..50 {
            let write = |writes| json!({ "type": "hostWrite", "writes": writes });
            let input = match random.u8(..12) {
                0 => json!({ "type": "newRun" }),
                1 => raising("go"),
                2 | 3 => write(setting("run.n", HUGE + random.i64(-1..=1))),
                4..8 => write(setting("run.n", random.i64(-1..7))),
                8 | 9 => write(setting("run.d", f64::from(random.u8(..9)) / 2.0)),
                _ => write(setting("run.s", random.choice(WORDS))),
            };
            plain.send(input.clone());
            disguised.send(input);
            assert_eq!(plain.output, disguised.output, "seed {seed}");
            let [a, b] = [&plain, &disguised].map(|game| game.runtime.snapshot(&game.state).world);
            assert_eq!(a, b, "seed {seed}");
            quest_changes += plain.records("quest").len();
        }
    }
    assert!(quest_changes > 500, "only {quest_changes}");
}
