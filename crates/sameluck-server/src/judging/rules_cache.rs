//! Finds and caches the rules that the database has for a version.
//!
//! Several servers can share a database, and be given different code under one version. The stored
//! code is the one that counts, and the stored settings too, so that a run gets one verdict from all.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use sameluck::host::Rules;
use sameluck::{Error, Reason};
use sameluck_sandbox::{Engine, Source};

use super::games::load_stored_source;
use super::{Games, JudgingSettings, RulesWithFallbacks};
use crate::storage::{DatabaseError, Store};

/// The code that has been fetched, by game and version.
#[derive(Default)]
pub(super) struct RulesCache(Mutex<HashMap<(String, u32), Arc<CachedRules>>>);

/// One version's code, with one set of limits and one budget.
pub(crate) struct CachedRules {
    /// The fingerprint and the settings, as they were stored.
    stamp: (Vec<u8>, String),
    pub settings: JudgingSettings,
    engine: Engine,
    /// Linked rules may have none.
    pub source: Option<Source>,
    rules: OnceLock<Arc<dyn Rules>>,
}

impl CachedRules {
    /// The rules, if that takes no work.
    pub fn loaded(&self) -> Option<Arc<dyn Rules>> {
        self.rules.get().cloned()
    }

    /// It may compile the code, so it is for a verifier's thread.
    pub fn rules(&self) -> Result<Arc<dyn Rules>, Error> {
        if let Some(rules) = self.loaded() {
            return Ok(rules);
        }
        // That is this machine's trouble, and no verdict on the run.
        let unusable = |cause: &str| {
            Reason::OutOfTime.because(format!("cannot load the stored rules: {cause}"))
        };
        let source = self.source.as_ref().ok_or_else(|| unusable("they are damaged"))?;
        let rules = load_stored_source(source, self.engine, &self.settings.budget)
            .map_err(|error| unusable(&error.message))?;
        Ok(self.rules.get_or_init(|| rules).clone())
    }

    /// For a run that was accepted under the `earlier` code of this version.
    pub fn with_earlier_code(&self, earlier: &[u8]) -> Result<RulesWithFallbacks, Error> {
        Ok(RulesWithFallbacks::new(self.rules()?, self.settings.budget).or_else(
            "by its earlier code",
            Source::from_bytes(earlier).ok(),
            self.engine,
        ))
    }
}

impl RulesCache {
    /// `None` if the rules were linked into a server, and not into this program.
    pub async fn find(
        &self,
        game: &str,
        version: u32,
        store: &Store,
        games: &Games,
    ) -> Result<Option<Arc<CachedRules>>, DatabaseError> {
        let Some((fingerprint, has_source, settings)) =
            store.fingerprint_and_terms(game, version).await?
        else {
            return Ok(None);
        };
        let key = (game.to_owned(), version);
        let is_own_code = games.fingerprints.get(&key) == Some(&fingerprint);
        let stamp = (fingerprint, settings);
        let cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) = cache().get(&key).filter(|cached| cached.stamp == stamp) {
            return Ok(Some(cached.clone()));
        }
        let settings = JudgingSettings::from_json(&stamp.1).unwrap_or_default();
        let own = games.catalog.find(game, version).ok().filter(|rules| {
            if games.is_linked(rules) {
                is_own_code || !has_source
            } else {
                is_own_code && games.budget == settings.budget
            }
        });
        let rules = own.map_or_else(OnceLock::new, |rules| rules.clone().into());
        let source = if own.is_some() {
            games.sources.get(&key).cloned()
        } else {
            let Some(bytes) = store.source(game, version).await? else { return Ok(None) };
            Source::from_bytes(&bytes).ok()
        };
        let cached = Arc::new(CachedRules { stamp, settings, engine: games.engine, source, rules });
        cache().insert(key, cached.clone());
        Ok(Some(cached))
    }
}
