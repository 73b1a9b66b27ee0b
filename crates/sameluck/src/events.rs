use serde::{Deserialize, Serialize};

use crate::Json;
use crate::failure::fail;

/// Something that happened, for animation and sound.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// What the rules emitted.
    pub event: Json,
    /// The one seat that may see it, or `None` for all.
    pub seat: Option<usize>,
}

/// Where rules report what happened. Events are no part of the state, and are not even
/// serialised unless someone listens.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Events(pub(crate) Option<Vec<Event>>);

impl Events {
    /// Reports `event` to every seat.
    #[inline]
    pub fn emit(&mut self, event: impl Serialize) {
        self.record(event, None);
    }

    /// Reports `event` to one seat.
    #[inline]
    pub fn emit_to(&mut self, seat: usize, event: impl Serialize) {
        self.record(event, Some(seat));
    }

    /// Keeps what is emitted, where the default drops it.
    pub fn listening() -> Self {
        Self(Some(Vec::new()))
    }

    /// Whether events are kept.
    pub fn is_listening(&self) -> bool {
        self.0.is_some()
    }

    /// The events since the last call.
    pub fn take(&mut self) -> Vec<Event> {
        self.0.as_mut().map(std::mem::take).unwrap_or_default()
    }

    #[inline]
    fn record(&mut self, event: impl Serialize, seat: Option<usize>) {
        if let Some(events) = &mut self.0 {
            let event = Json::of(&event)
                .unwrap_or_else(|error| fail(format!("an event is not JSON: {error}")));
            events.push(Event { event, seat });
        }
    }
}
