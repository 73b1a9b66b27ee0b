//! The lines that go to a worker and come from it, as `js/README.md` describes them.

use sameluck::host::Chance;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(super) enum Request<'a> {
    Start { scripts: &'a RawValue, linker: &'a str, size: Size, parent: u32 },
    Compile { compile: u64, forget: bool, code: &'a RawValue },
    Open { open: u64, console_room: usize },
    Calls { calls: &'a [Call<'a>] },
}

/// What a worker is started with, and so which games it can serve.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Size {
    pub memory_bytes: usize,
    pub code_bytes: usize,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Call<'a> {
    pub method: &'a str,
    pub texts: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<&'a Chance>,
    /// Whether to leave it out once a call of `scores` in this request has shown the game's end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub while_running: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub(super) enum Line {
    Progress(Progress),
    Print(String),
    /// The call that is under way fails, whatever the rules go on to do.
    Fatal {
        cause: Cause,
        steps: u64,
    },
    Done {
        outcomes: Vec<Option<Outcome>>,
        progress: Progress,
        is_bloated: bool,
    },
}

/// What the request has taken so far.
#[derive(Deserialize)]
pub(super) struct Progress {
    pub steps: u64,
    /// In microseconds.
    pub cpu: u64,
}

#[derive(Deserialize)]
pub(super) struct Outcome {
    pub value: Option<String>,
    pub cause: Option<Cause>,
    pub chance: Option<Chance>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Cause {
    Stack,
    Memory,
    #[serde(untagged)]
    Rules(Fault),
}

/// A failure of the rules that the worker survives.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Fault {
    Threw {
        message: String,
        stack: String,
        thrown_at: Option<(String, u32)>,
    },
    /// The message is the name of a built-in that this Node does not have.
    Lacks {
        message: String,
        stack: String,
    },
    LeftWork,
    NeverLoads,
}
