use serde::{Deserialize, Serialize};

/// Why the server refused a request (RFC 9457).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "server"), non_exhaustive)]
pub struct Problem {
    /// The name of the status.
    pub title: String,
    /// The HTTP status.
    pub status: u16,
    /// The cause, in words.
    pub detail: String,
    /// A verdict's, or `banned`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The step at which a run was rejected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u64>,
}
