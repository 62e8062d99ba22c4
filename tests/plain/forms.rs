//! Questions that a story leaves to its host, and the inspector.
