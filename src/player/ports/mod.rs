//! The seams between the director and the world: presenter, audio, assets, host and store.
//!
//! Port methods return at once. Work that takes time is handed back as a [`Pending`],
//! which the director drops when it no longer cares.

mod assets;
mod audio;
mod host;
mod inspector;
mod presenter;
mod store;

use std::pin::Pin;

pub use assets::{AssetLoader, AssetMissing, FolderAssets, NoAssets, Progress, ProgressSink};
pub use audio::{AudioPort, Channel, Silence, Sound, SoundError, Volumes};
pub use host::{BridgeAnswer, BridgeCall, Handler, NoHost, PlayerHost, PluginCall};
pub use inspector::{Inspection, Inspector, InspectorEffect, InspectorReply};
pub use presenter::{LinePacing, Pace, Presenter, PresenterStyle};
pub use store::{Change, KeyValueStore, MemoryStore, Prefixed};

/// Work in progress that yields a `T`.
pub type Pending<T = ()> = Pin<Box<dyn Future<Output = T> + Send>>;

/// Work that is already finished.
pub fn ready<T: Send + 'static>(value: T) -> Pending<T> {
    Box::pin(std::future::ready(value))
}

/// Work that finishes when the returned token is dropped.
///
/// ```
/// # use futures_util::FutureExt;
/// let (token, mut typing) = lute_tui::player::until_dropped();
/// assert!((&mut typing).now_or_never().is_none());
/// drop(token);
/// assert!(typing.now_or_never().is_some());
/// ```
pub fn until_dropped() -> (Unfinished, Pending) {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    (
        Unfinished { _sender: sender },
        Box::pin(async { receiver.await.unwrap_or(()) }),
    )
}

/// Held while work is in progress; see [`until_dropped`].
#[derive(Debug)]
pub struct Unfinished {
    _sender: tokio::sync::oneshot::Sender<()>,
}
