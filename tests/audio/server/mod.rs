//! Recordings of the real program on a private PulseAudio server. `.ci/sound` runs these
//! in both Linux builds.

mod cues;
mod daemon;
mod outputs;
