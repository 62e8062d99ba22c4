//! The line-by-line presenter.
