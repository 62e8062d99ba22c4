//! Decodes a file on a thread of its own, a little ahead of the mixer, so that a slow disk
//! never holds up the device and a long track is never in memory whole.

use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use super::decode::{Chunk, DecodeError, Decoder, contained};
use crate::intake::{FileProblem, file_inside};
use crate::player::Sound;

/// How many chunks wait for the mixer: most of a second, in the usual formats.
const CHUNKS_AHEAD: usize = 32;
/// A loop up to this long is repeated from memory instead of being read again.
const SHORT_LOOP_FRAMES: usize = 8_192;

/// Starts decoding. `report` hears `Ok` once the first frames are ready, and of any failure,
/// so it always hears something. The thread ends with the file, or when the receiver is dropped.
pub(super) fn start(
    assets: &Path,
    sound: &Sound,
    report: impl Fn(Result<(), DecodeError>) + Clone + Send + 'static,
) -> Receiver<Chunk> {
    let (sender, receiver) = sync_channel(CHUNKS_AHEAD);
    let (assets, Sound { file, looped, .. }, tell) =
        (assets.to_owned(), sound.clone(), report.clone());
    let decode = move || {
        let outcome = contained(|| {
            let path = file_inside(&assets, &file).map_err(|error| error.problem)?;
            feed(&path, looped, &sender, || tell(Ok(())))
        });
        if outcome.is_err() {
            tell(outcome);
        }
    };
    if let Err(error) = thread::Builder::new()
        .name("sound decoder".into())
        .spawn(decode)
    {
        report(Err(FileProblem::Io(error).into()));
    }
    receiver
}

fn feed(
    path: &Path,
    looped: bool,
    mixer: &SyncSender<Chunk>,
    ready: impl FnOnce(),
) -> Result<(), DecodeError> {
    let mut ready = Some(ready);
    loop {
        // Opening again is exact to the frame in every format, which seeking is not.
        let mut decoder = Decoder::open(path)?;
        let mut next = Some(decoder.first_chunk()?);
        let mut lap = Chunk::default();
        while let Some(chunk) = next {
            if looped && lap.frames.len() <= SHORT_LOOP_FRAMES {
                lap.sample_rate = chunk.sample_rate;
                lap.frames.extend(&chunk.frames);
            }
            let sent = mixer.send(chunk);
            if let Some(ready) = ready.take() {
                ready();
            }
            if sent.is_err() {
                return Ok(());
            }
            next = decoder.next_chunk()?;
        }
        if !looped {
            return Ok(());
        }
        if let Some(laps @ 1..) = SHORT_LOOP_FRAMES.checked_div(lap.frames.len()) {
            lap.frames = lap.frames.repeat(laps);
            while mixer.send(lap.clone()).is_ok() {}
            return Ok(());
        }
    }
}
