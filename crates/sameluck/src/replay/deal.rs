use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Json;

/// Without it the commitment would be the SHA-256 of the seed, which is chacha20's key.
const COMMITMENT_PREFIX: &str = "sameluck commitment:";

/// A server-dealt game's commitment, and what opens it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Deal {
    /// Published before play: the SHA-256, in hex, of `sameluck commitment:` and the secret.
    pub commitment: String,
    /// Revealed after play.
    pub secret: String,
    /// What the player mixed into the seed, if each player had a deal of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Deal {
    /// The deal that commits to `secret`.
    pub fn new(secret: &str, text: Option<&str>) -> Self {
        let hash = Sha256::new().chain_update(COMMITMENT_PREFIX).chain_update(secret).finalize();
        Self {
            commitment: hash.iter().map(|byte| format!("{byte:02x}")).collect(),
            secret: secret.to_owned(),
            text: text.map(str::to_owned),
        }
    }

    /// The game's seed: the secret, and after a colon the player's text if there is one.
    pub fn seed(&self) -> String {
        match &self.text {
            Some(text) => format!("{}:{text}", self.secret),
            None => self.secret.clone(),
        }
    }

    pub(super) fn from_json(json: &Json) -> Option<Self> {
        json.to().ok().filter(|_| json.as_str().starts_with('{'))
    }
}
