//! Lute's event contract.
