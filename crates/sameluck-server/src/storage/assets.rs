//! The files of page games, each stored once under its hash.

use super::Store;
use super::sql::{Result, values};

impl Store {
    pub async fn asset(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        let statement = "SELECT content FROM assets WHERE hash = $1";
        self.reading().await?.first(statement, values![hash]).await
    }

    pub async fn put_asset(&self, hash: &str, content: &[u8]) -> Result<()> {
        let lookup = "SELECT hash FROM assets WHERE hash = $1";
        if self.reading().await?.first::<String>(lookup, values![hash]).await?.is_some() {
            return Ok(());
        }
        let statement = "INSERT INTO assets (hash, content) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.writing().await?.run(statement, values![hash, content.to_vec()]).await
    }
}
