/// A state that a host can [go back to](super::Host::restore).
#[derive(Clone)]
pub enum KeptState {
    /// Its JSON text, which holds all of it.
    Json(String),
}
