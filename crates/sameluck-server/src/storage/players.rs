use std::collections::HashMap;

use jiff::Timestamp;
use sha2::{Digest, Sha256};
use sqlx::AssertSqlSafe;

use super::batching::Batched;
use super::{Store, parameters};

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
        self.tokens.ask(self, TokenHash(hash(token))).await
    }
}

#[derive(Clone)]
pub(super) struct TokenHash(Vec<u8>);

impl Batched for TokenHash {
    type Answer = Option<i64>;

    async fn answer_all(store: &Store, batch: Vec<Self>) -> sqlx::Result<Vec<Self::Answer>> {
        let mut query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT token_sha256, id FROM players WHERE token_sha256 IN {}",
            parameters(1, batch.len())
        )));
        for Self(hash) in &batch {
            query = query.bind(hash.clone());
        }
        let players: HashMap<Vec<u8>, i64> =
            query.fetch_all(&store.readers).await?.into_iter().collect();
        Ok(batch.iter().map(|Self(hash)| players.get(hash).copied()).collect())
    }
}
