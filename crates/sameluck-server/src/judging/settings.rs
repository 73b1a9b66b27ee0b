//! The limits and the budget under which runs are judged. A server stores its own for the workers,
//! so that a run gets the same verdict from each.

use std::time::Duration;

use sameluck::Limits;
use sameluck_sandbox::{Budget, Engine};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default)]
pub(crate) struct JudgingSettings {
    pub limits: Limits,
    pub budget: Budget,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    /// Nothing reads it. A start with another release or engine changes the text, and so gives the
    /// runs that were set aside another try.
    #[serde(default)]
    judged_with: String,
    /// Release 0.2.0 did not store it.
    bytes: Option<usize>,
    steps: u32,
    nesting: usize,
    seed_characters: usize,
    values: usize,
    time: Duration,
    time_per_step: Duration,
    time_cap: Duration,
    memory_bytes: usize,
}

impl JudgingSettings {
    pub fn to_json(self, engine: Engine) -> String {
        let Limits { bytes, steps, nesting, seed_characters, values, .. } = self.limits;
        let Budget { time, time_per_step, time_cap, memory_bytes, .. } = self.budget;
        let stored = Stored {
            judged_with: format!("{} on {engine:?}", env!("CARGO_PKG_VERSION")),
            bytes: Some(bytes),
            steps,
            nesting,
            seed_characters,
            values,
            time,
            time_per_step,
            time_cap,
            memory_bytes,
        };
        serde_json::to_string(&stored).expect("numbers are always JSON")
    }

    pub fn from_json(json: &str) -> Option<Self> {
        let stored: Stored = serde_json::from_str(json).ok()?;
        let Self { mut limits, mut budget } = Self::default();
        limits.bytes = stored.bytes.unwrap_or(limits.bytes);
        limits.steps = stored.steps;
        limits.nesting = stored.nesting;
        limits.seed_characters = stored.seed_characters;
        limits.values = stored.values;
        budget.time = stored.time;
        budget.time_per_step = stored.time_per_step;
        budget.time_cap = stored.time_cap;
        budget.memory_bytes = stored.memory_bytes;
        Some(Self { limits, budget })
    }
}
