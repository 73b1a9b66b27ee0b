use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::Store;
use super::sql::{Result, values};

/// What a request shows in order to be known.
#[derive(Clone, Copy)]
pub(crate) enum Identity<'a> {
    Token(&'a str),
    /// The subject of a JSON Web Token.
    Account(&'a str),
}

impl Identity<'_> {
    /// Tokens are random and long, so a plain hash keeps a stolen database from giving them away.
    /// No header can hold a NUL, so no token passes for an account.
    fn hash(self) -> Vec<u8> {
        match self {
            Self::Token(token) => Sha256::digest(token).to_vec(),
            Self::Account(subject) => Sha256::digest(format!("\0account {subject}")).to_vec(),
        }
    }
}

impl Store {
    /// Does nothing if the identity has its player already, or is banned.
    pub async fn add_player(
        &self,
        name: &str,
        identity: Identity<'_>,
        now: Timestamp,
    ) -> Result<()> {
        let statement = "INSERT INTO players (name, token_sha256, created_at) SELECT $1, $2, $3
                         WHERE NOT EXISTS (SELECT 1 FROM bans WHERE token_sha256 = $2) ON CONFLICT DO NOTHING";
        let adding =
            self.writing().await?.run(statement, values![name, identity.hash(), now]).await;
        adding.or_else(|error| self.health.note(Err(error)))
    }

    pub async fn player_with(&self, identity: Identity<'_>) -> Result<Option<i64>> {
        self.reading()
            .await?
            .first("SELECT id FROM players WHERE token_sha256 = $1", values![identity.hash()])
            .await
    }

    pub async fn is_banned(&self, identity: Identity<'_>) -> Result<bool> {
        self.reading()
            .await?
            .one(
                "SELECT EXISTS (SELECT 1 FROM bans WHERE token_sha256 = $1)",
                values![identity.hash()],
            )
            .await
    }

    pub async fn name_of(&self, player: i64) -> Result<Option<String>> {
        self.reading().await?.first("SELECT name FROM players WHERE id = $1", values![player]).await
    }

    /// False if there is no such player.
    pub async fn rename_player(&self, player: i64, name: &str) -> Result<bool> {
        let statement = "UPDATE players SET name = $2 WHERE id = $1 RETURNING id";
        Ok(self.writing().await?.first::<i64>(statement, values![player, name]).await?.is_some())
    }

    pub async fn refused_names(&self) -> Result<Vec<String>> {
        self.reading().await?.all("SELECT part FROM refused_names ORDER BY part", values![]).await
    }

    pub async fn set_name_refused(&self, part: &str, is_refused: bool) -> Result<()> {
        let statement = match is_refused {
            true => "INSERT INTO refused_names (part) VALUES ($1) ON CONFLICT DO NOTHING",
            false => "DELETE FROM refused_names WHERE part = $1",
        };
        self.writing().await?.run(statement, values![part]).await
    }
}
