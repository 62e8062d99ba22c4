//! The director and its ports.
