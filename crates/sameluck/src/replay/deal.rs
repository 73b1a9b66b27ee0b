use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Replay;
use crate::{Error, GeneratorSpec, Json, Reason};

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

impl Replay {
    /// Refuses a replay that was not dealt under `commitment`, which a server published before play.
    pub fn require_commitment(&self, commitment: &str) -> Result<(), Error> {
        self.require_true_deal()?;
        let message = match &self.deal {
            Some(deal) if deal.commitment.eq_ignore_ascii_case(commitment) => return Ok(()),
            Some(deal) => format!("the replay has another commitment: {}", deal.commitment),
            None => "the replay has no deal, so it has no commitment".to_owned(),
        };
        Err(Reason::WrongChallenge.because(message))
    }

    pub(crate) fn require_true_deal(&self) -> Result<(), Error> {
        let Some(deal) = &self.deal else { return Ok(()) };
        let fault = if self.generator != Some(GeneratorSpec::chacha20()) {
            r#"a dealt game must have the generator "chacha20""#
        } else if !Deal::new(&deal.secret, None).commitment.eq_ignore_ascii_case(&deal.commitment) {
            "the deal's secret does not open its commitment"
        } else if deal.seed() != self.seed {
            "the seed is not the one that the deal commits to"
        } else {
            return Ok(());
        };
        Err(Reason::Malformed.because(fault))
    }
}
