use crate::copying::KeptCopy;

/// A state that a [`Host`](super::Host) can go back to.
#[derive(Clone)]
#[non_exhaustive]
pub enum KeptState {
    /// Its JSON text, which holds all of it.
    Json(String),
    /// A copy, which only a native host of the same game can take back.
    Copy(KeptCopy),
}
