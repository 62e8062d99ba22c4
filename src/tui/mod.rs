//! The full-screen presenter.
