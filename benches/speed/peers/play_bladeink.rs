//! Plays a compiled ink story with bladeink, choosing at random, and prints what it took.
//! Usage: `play-bladeink STORY.json SECONDS`. The benchmark builds this as a crate of its own.

use std::{env, error::Error, fs, hint::black_box, time::Instant};

use bladeink::story::Story;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = env::args().skip(1);
    let path = args.next().ok_or("no story")?;
    let seconds: f64 = args.next().ok_or("no duration")?.parse()?;

    let loading = Instant::now();
    let mut story = Story::new_with_seed(&fs::read_to_string(path)?, 1)?;
    black_box(story.cont()?);
    let load = loading.elapsed().as_secs_f64();

    let playing = Instant::now();
    let (mut lines, mut random) = (0u64, 1u64);
    while playing.elapsed().as_secs_f64() < seconds {
        while story.can_continue() {
            black_box(story.cont()?);
            lines += 1;
        }
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        match story.get_current_choices().len() {
            0 => story.reset_state()?,
            open => story.choose_choice_index((random >> 33) as usize % open)?,
        }
    }
    let seconds = playing.elapsed().as_secs_f64();
    println!(r#"{{"load":{load},"lines":{lines},"seconds":{seconds}}}"#);
    Ok(())
}
