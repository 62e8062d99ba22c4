//! Tools for a story's author.
