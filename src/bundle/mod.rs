//! Lute's compiled IR as typed data.
