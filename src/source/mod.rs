//! Lowers a `.lute` project to a bundle.
