use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::Store;

/// Tokens are random and long, so a plain hash keeps a stolen database from giving them away.
fn hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

impl Store {
    pub async fn add_player(&self, name: &str, token: &str, now: Timestamp) -> sqlx::Result<()> {
        let query =
            sqlx::query("INSERT INTO players (name, token_sha256, created_at) VALUES ($1, $2, $3)");
        query.bind(name).bind(hash(token)).bind(now.to_string()).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn player_with(&self, token: &str) -> sqlx::Result<Option<i64>> {
        let query = sqlx::query_scalar("SELECT id FROM players WHERE token_sha256 = $1");
        query.bind(hash(token)).fetch_optional(&self.readers).await
    }
}
