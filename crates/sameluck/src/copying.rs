//! How a Rust game's state is kept for undo and rollback.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

/// Gives a fresh copy of a kept state each time that it is called.
pub type KeptCopy = Arc<dyn Fn() -> Box<dyn Any> + Send + Sync>;

type Copier<G> = fn(&G) -> G;

/// The type of [`Game::SNAPSHOTS`](crate::Game::SNAPSHOTS).
///
/// JSON is never the default, because nothing shows whether it holds all of a state: a field with
/// `#[serde(skip)]` leaves no trace.
pub struct Snapshots<G>(pub(crate) Method<G>);

pub(crate) enum Method<G> {
    Automatic,
    Replay,
    Json,
    Copy {
        copy: Copier<G>,
        /// It is chosen where `G` is known to be `Send`.
        keep: fn(&G, Copier<G>) -> KeptCopy,
    },
}

impl<G> Snapshots<G> {
    /// By `clone` where the state is known to be `Clone` and `Send`, and otherwise by replay. It is
    /// known in a [`Session`](crate::Session) of a named game, and not in code that takes any game.
    pub const AUTOMATIC: Self = Self(Method::Automatic);

    /// By playing the game again from its start. This suits a state whose clones share something
    /// that changes.
    pub const BY_REPLAY: Self = Self(Method::Replay);

    /// By the state's JSON, which you promise to hold all of it. [`restore`](crate::Session::restore)
    /// then plays no step either. `sameluck-check` tests the promise.
    pub const BY_JSON: Self = Self(Method::Json);
}

impl<G: Send + 'static> Snapshots<G> {
    /// By this function, whose result must play on exactly as its argument does.
    pub const fn by(copy: fn(&G) -> G) -> Self {
        Self(Method::Copy { copy, keep })
    }
}

fn keep<G: Send + 'static>(state: &G, copy: Copier<G>) -> KeptCopy {
    // The lock makes a snapshot `Sync` even if the state is not.
    let kept = Mutex::new(copy(state));
    Arc::new(move || Box::new(copy(&kept.lock().unwrap_or_else(PoisonError::into_inner))))
}
