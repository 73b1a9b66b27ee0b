use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::Store;
use super::sql::{Result, values};

/// Tokens are random and long, so a plain hash keeps a stolen database from giving them away.
fn hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

impl Store {
    pub async fn add_player(&self, name: &str, token: &str, now: Timestamp) -> Result<()> {
        let statement = "INSERT INTO players (name, token_sha256, created_at) VALUES ($1, $2, $3)";
        let adding = self.writing().await?.run(statement, values![name, hash(token), now]).await;
        adding.or_else(|error| self.health.note(Err(error)))
    }

    pub async fn player_with(&self, token: &str) -> Result<Option<i64>> {
        self.reading()
            .await?
            .first("SELECT id FROM players WHERE token_sha256 = $1", values![hash(token)])
            .await
    }
}
