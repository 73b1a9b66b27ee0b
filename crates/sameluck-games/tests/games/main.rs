//! The bundled games, against their published figures and what earlier releases stored.

mod awkward_replays;
mod casino;
mod fixed_rules;
mod releases;
