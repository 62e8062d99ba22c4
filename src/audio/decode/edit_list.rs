//! Reads an MP4 file's edit list, which symphonia ignores. An AAC encoder pads both ends
//! of a sound and notes the real extent there; without it every loop would have a gap.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

/// How many sibling boxes are looked at before giving up.
const MAX_BOXES: usize = 64;

/// The part of the first track that is meant to be heard.
pub(super) struct Edit {
    /// In frames.
    start: u64,
    /// In ticks of the movie's clock, which may be as coarse as a millisecond.
    duration: u64,
    ticks_per_second: u64,
}

impl Edit {
    /// `None` unless the file is MP4 with exactly one edit.
    pub fn read(file: &mut File) -> Option<Self> {
        let whole = 0..file.metadata().ok()?.len();
        if &bytes_at(file, 4)? != b"ftyp" {
            return None;
        }
        let movie = find(file, whole, b"moov")?;
        let header = find(file, movie.clone(), b"mvhd")?.start;
        let ticks_per_second = match bytes_at(file, header)? {
            [0] => word_at(file, header + 12)?,
            _ => word_at(file, header + 20)?,
        };
        let list = [b"trak", b"edts", b"elst"]
            .into_iter()
            .try_fold(movie, |parent, name| find(file, parent, name))?
            .start;
        let (duration, start) = match (bytes_at(file, list)?, word_at(file, list + 4)?) {
            ([0], 1) => (word_at(file, list + 8)?, word_at(file, list + 12)?),
            ([1], 1) => (long_at(file, list + 8)?, long_at(file, list + 16)?),
            _ => return None,
        };
        Some(Self {
            start,
            duration,
            ticks_per_second,
        })
    }

    /// The frames to play, of a track `length` frames long with its padding.
    pub fn frames(&self, sample_rate: u32, length: Option<u64>) -> Option<Range<u64>> {
        let length = length.filter(|&length| self.start < length && self.duration > 0)?;
        let frames_in = |ticks: u64| {
            ticks
                .checked_mul(sample_rate.into())?
                .checked_div(self.ticks_per_second)
        };
        let end = self.start.checked_add(frames_in(self.duration)?)?;
        // Where the two agree to within a tick, the track's own length is the exact one.
        let agree = end.abs_diff(length) <= frames_in(1)?;
        Some(self.start..if agree { length } else { end })
    }
}

/// The byte range of the content of the box called `name` among those in `within`.
fn find(file: &mut File, within: Range<u64>, name: &[u8; 4]) -> Option<Range<u64>> {
    let mut at = within.start;
    for _ in 0..MAX_BOXES {
        let (header, size) = match word_at(file, at)? {
            1 => (16, long_at(file, at + 8)?),
            size => (8, size),
        };
        let end = at
            .checked_add(size)
            .filter(|&end| size >= header && end <= within.end)?;
        if &bytes_at(file, at + 4)? == name {
            return Some(at + header..end);
        }
        at = end;
    }
    None
}

fn word_at(file: &mut File, at: u64) -> Option<u64> {
    Some(u32::from_be_bytes(bytes_at(file, at)?).into())
}

fn long_at(file: &mut File, at: u64) -> Option<u64> {
    bytes_at(file, at).map(u64::from_be_bytes)
}

fn bytes_at<const N: usize>(file: &mut File, at: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(at)).ok()?;
    file.read_exact(&mut bytes).ok()?;
    Some(bytes)
}
