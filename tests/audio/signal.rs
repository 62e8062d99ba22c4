//! Makes test sounds and measures rendered ones.

use std::f64::consts::TAU;
use std::io::Cursor;

/// The sample rate of everything that is measured.
pub const RATE: u32 = 48_000;

/// A mono WAV file of a sine at half of full scale.
pub fn tone(hertz: f64, seconds: f64, sample_rate: u32) -> Vec<u8> {
    let rate = f64::from(sample_rate);
    let samples = (0..(seconds * rate).round() as u32)
        .map(|index| (0.5 * (TAU * hertz * f64::from(index) / rate).sin()) as f32);
    wav(1, sample_rate, samples)
}

/// A floating-point WAV file of interleaved `samples`.
pub fn wav(channels: u16, sample_rate: u32, samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Float;
    let spec = hound::WavSpec {
        channels,
        sample_rate,
        bits_per_sample: 32,
        sample_format,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples
        .into_iter()
        .for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// The amplitude of one pitch in `samples`.
pub fn level(samples: &[f32], hertz: f64) -> f64 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, &sample) in samples.iter().enumerate() {
        let (sine, cosine) = (TAU * hertz * index as f64 / f64::from(RATE)).sin_cos();
        real += f64::from(sample) * cosine;
        imaginary += f64::from(sample) * sine;
    }
    2.0 * real.hypot(imaginary) / samples.len() as f64
}

/// The amplitude of one pitch in each tenth of a second.
pub fn envelope(samples: &[f32], hertz: f64) -> Vec<f64> {
    samples
        .chunks_exact(RATE as usize / 10)
        .map(|tenth| level(tenth, hertz))
        .collect()
}

pub fn peak(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

#[track_caller]
pub fn assert_near(measured: f64, expected: f64) {
    assert!(
        (measured - expected).abs() < 0.02,
        "measured {measured}, expected {expected}"
    );
}
