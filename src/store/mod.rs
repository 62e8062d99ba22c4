//! The key-value store on disk.
