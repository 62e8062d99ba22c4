//! Turns a sound file into stereo frames, one packet at a time.

mod edit_list;

use std::io::{ErrorKind, Seek};
use std::ops::Range;
use std::path::Path;

use kira::Frame;
use symphonia::core::audio::{Channels, GenericAudioBufferRef, Position};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::common::Limit;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType, probe::Hint};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::meta::MetadataOptions;

use self::edit_list::Edit;
use crate::intake::{FileProblem, open_file};

/// The largest sound file that is opened.
const MAX_FILE_BYTES: u64 = 2 << 30;
/// The sample rates that are played, in hertz.
const SAMPLE_RATES: Range<u32> = 1_000..768_001;
/// How many packets in a row may hold no sound before a file counts as damaged.
const MAX_BARREN_PACKETS: usize = 1_000;

/// Why a file cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("{0}")]
    File(#[from] FileProblem),
    #[error("Opus is not supported")]
    Opus,
    #[error("not Ogg Vorbis, MP3, WAV, FLAC or AAC sound")]
    Unsupported,
    #[error("a sample rate of {0} Hz is not supported")]
    SampleRate(u32),
    #[error("damaged ({0})")]
    Damaged(&'static str),
}

impl From<Error> for DecodeError {
    fn from(error: Error) -> Self {
        match error {
            Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
                Self::Damaged("it is cut short")
            }
            // Not the disk's doing: a length or an offset in the file made no sense.
            Error::IoError(error)
                if error.raw_os_error().is_none() || error.kind() == ErrorKind::InvalidInput =>
            {
                Self::Damaged("its parts do not fit together")
            }
            Error::IoError(error) => Self::File(error.into()),
            Error::DecodeError(why) | Error::LimitError(why) => Self::Damaged(why),
            _ => Self::Unsupported,
        }
    }
}

/// A run of frames at one sample rate.
#[derive(Clone, Default)]
pub(super) struct Chunk {
    pub sample_rate: u32,
    pub frames: Vec<Frame>,
}

/// Reads one sound file from start to end.
pub(super) struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    /// The decoded frames that are sound rather than an encoder's padding.
    wanted: Range<u64>,
    decoded: u64,
    samples: Vec<f32>,
}

impl Decoder {
    /// Opens `path`. The content decides the format, not the extension.
    pub fn open(path: &Path) -> Result<Self, DecodeError> {
        let mut file = open_file(path, MAX_FILE_BYTES).map_err(|error| error.problem)?;
        let edit = Edit::read(&mut file);
        file.rewind().map_err(FileProblem::from)?;

        let source = MediaSourceStream::new(Box::new(file), Default::default());
        let no_cover_art = MetadataOptions::default().limit_visual_bytes(Limit::Maximum(0));
        let format = symphonia::default::get_probe().probe(
            &Hint::new(),
            source,
            Default::default(),
            no_cover_art,
        )?;
        let (track, codec) = codec_for(format.as_ref())?;
        let length = format
            .default_track(TrackType::Audio)
            .and_then(|track| track.num_frames);
        let wanted = edit
            .zip(codec.codec_params().sample_rate)
            .and_then(|(edit, rate)| edit.frames(rate, length));
        Ok(Self {
            format,
            codec,
            track,
            wanted: wanted.unwrap_or(0..u64::MAX),
            decoded: 0,
            samples: Vec::new(),
        })
    }

    /// The next frames, never none of them, or `None` at the end of the sound.
    /// Damaged packets are passed over, and a file cut short plays as far as it goes.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk>, DecodeError> {
        for _ in 0..MAX_BARREN_PACKETS {
            match self.decode_packet() {
                Ok(Some(chunk)) if chunk.frames.is_empty() => {}
                Ok(Some(chunk)) if !SAMPLE_RATES.contains(&chunk.sample_rate) => {
                    return Err(DecodeError::SampleRate(chunk.sample_rate));
                }
                Ok(chunk) => return Ok(chunk),
                Err(Error::DecodeError(_)) => {}
                // The next link of a chained Ogg file.
                Err(Error::ResetRequired) => {
                    (self.track, self.codec) = codec_for(self.format.as_ref())?;
                }
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                Err(error) => return Err(error.into()),
            }
        }
        Err(DecodeError::Damaged("its packets do not decode"))
    }

    /// The first frames; a file without any is damaged.
    pub fn first_chunk(&mut self) -> Result<Chunk, DecodeError> {
        self.next_chunk()?
            .ok_or(DecodeError::Damaged("it holds no sound"))
    }

    fn decode_packet(&mut self) -> Result<Option<Chunk>, Error> {
        if self.decoded >= self.wanted.end {
            return Ok(None);
        }
        let Some(packet) = self.format.next_packet()? else {
            return Ok(None);
        };
        if packet.track_id != self.track {
            return Ok(Some(Chunk::default()));
        }
        let buffer = self.codec.decode(&packet)?;
        let frames = stereo_frames(&buffer, &mut self.samples)
            .zip(self.decoded..)
            .filter_map(|(frame, index)| self.wanted.contains(&index).then_some(frame))
            .collect();
        self.decoded += buffer.frames() as u64;
        Ok(Some(Chunk {
            sample_rate: buffer.spec().rate(),
            frames,
        }))
    }
}

/// The id of the sound track, and a decoder for it.
fn codec_for(format: &dyn FormatReader) -> Result<(u32, Box<dyn AudioDecoder>), DecodeError> {
    let track = format
        .default_track(TrackType::Audio)
        .ok_or(DecodeError::Unsupported)?;
    match &track.codec_params {
        Some(CodecParameters::Audio(params)) if params.codec == CODEC_ID_OPUS => {
            Err(DecodeError::Opus)
        }
        Some(CodecParameters::Audio(params)) => {
            let codecs = symphonia::default::get_codecs();
            Ok((
                track.id,
                codecs.make_audio_decoder(params, &Default::default())?,
            ))
        }
        _ => Err(DecodeError::Unsupported),
    }
}

/// Mono goes to both sides. Of surround sound, the front channels are kept.
fn stereo_frames<'a>(
    buffer: &GenericAudioBufferRef,
    samples: &'a mut Vec<f32>,
) -> impl Iterator<Item = Frame> + use<'a> {
    buffer.copy_to_vec_interleaved(samples);
    for sample in samples.iter_mut() {
        // Floating-point files can hold values that would silence or swamp the whole mix.
        *sample = if sample.is_finite() {
            sample.clamp(-2.0, 2.0)
        } else {
            0.0
        };
    }
    let has_centre = matches!(
        buffer.spec().channels(),
        Channels::Positioned(positions) if positions.contains(Position::FRONT_CENTER)
    );
    samples
        .chunks_exact(buffer.num_planes().max(1))
        .map(move |channels| match *channels {
            [left, right, centre, ..] if has_centre => {
                Frame::new(left, right) + Frame::from_mono(centre * std::f32::consts::FRAC_1_SQRT_2)
            }
            [left, right, ..] => Frame::new(left, right),
            [mono] => Frame::from_mono(mono),
            [] => Frame::ZERO,
        })
}

/// Checks that a file opens and begins with sound that can be played.
pub fn check_file(path: &Path) -> Result<(), DecodeError> {
    contained(|| Decoder::open(path)?.first_chunk().map(drop))
}

/// Runs decoding work, so that a decoder's panic on a malformed file is that file's error.
pub(super) fn contained<T>(
    work: impl FnOnce() -> Result<T, DecodeError>,
) -> Result<T, DecodeError> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
        .unwrap_or(Err(DecodeError::Damaged("the decoder gave up on it")))
}
