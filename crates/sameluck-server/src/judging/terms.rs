//! The limits and the budget under which runs are judged. A server stores its own for the workers,
//! so that a run gets the same verdict from each.

use std::time::Duration;

use sameluck::Limits;
use sameluck_sandbox::Budget;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default)]
pub(crate) struct Terms {
    pub limits: Limits,
    pub budget: Budget,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    steps: u32,
    nesting: usize,
    seed_characters: usize,
    values: usize,
    time: Duration,
    time_per_step: Duration,
    time_cap: Duration,
    memory_bytes: usize,
}

impl Terms {
    pub fn to_json(self) -> String {
        let Limits { steps, nesting, seed_characters, values, .. } = self.limits;
        let Budget { time, time_per_step, time_cap, memory_bytes, .. } = self.budget;
        let stored = Stored {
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
        let (it, Self { mut limits, mut budget }): (Stored, _) =
            (serde_json::from_str(json).ok()?, Self::default());
        (limits.steps, limits.nesting, limits.seed_characters, limits.values) =
            (it.steps, it.nesting, it.seed_characters, it.values);
        (budget.time, budget.time_per_step, budget.time_cap, budget.memory_bytes) =
            (it.time, it.time_per_step, it.time_cap, it.memory_bytes);
        Some(Self { limits, budget })
    }
}
