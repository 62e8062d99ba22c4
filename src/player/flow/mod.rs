//! Plays the game engine's part: what to raise, and when.
