//! Finds and caches the rules for a queued run, which any server may have accepted.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use sameluck::host::Rules;
use sameluck::{Error, Limits, Reason};
use sameluck_sandbox::{Engine, Source};

use super::{Games, RulesWithFallbacks, Terms};
use crate::boards::Challenge;
use crate::storage::{DatabaseError, Store};

/// The code that has been fetched, by game and version.
#[derive(Default)]
pub(super) struct RulesCache(Mutex<HashMap<(String, u32), Arc<CachedRules>>>);

/// One version's code, on one set of terms.
pub(super) struct CachedRules {
    /// The fingerprint and the terms, as they were stored.
    stamp: (Vec<u8>, String),
    terms: Terms,
    engine: Engine,
    source: Vec<u8>,
    rules: OnceLock<Arc<dyn Rules>>,
}

impl CachedRules {
    /// It may compile the code, so it is for a verifier's thread.
    pub fn rules(&self) -> Result<Arc<dyn Rules>, Error> {
        if let Some(rules) = self.rules.get() {
            return Ok(rules.clone());
        }
        let source = Source::from_bytes(&self.source).map_err(|error| error.to_string());
        let rules = source.and_then(|source| {
            source.load_on(self.engine, &self.terms.budget).map_err(|error| error.to_string())
        });
        // That is this machine's trouble, and no verdict on the run.
        let rules = rules.map_err(|error| {
            Reason::OutOfTime.because(format!("cannot load the stored rules: {error}"))
        })?;
        Ok(self.rules.get_or_init(|| rules).clone())
    }

    /// For a run that was accepted under the `earlier` code of this version.
    pub fn with_earlier_code(&self, earlier: &[u8]) -> Result<RulesWithFallbacks, Error> {
        Ok(RulesWithFallbacks::new(self.rules()?, self.terms.budget).or_else(
            "by its earlier code",
            Source::from_bytes(earlier).ok(),
            self.engine,
        ))
    }

    /// The run's size was checked when it was accepted.
    pub fn limits(&self) -> Limits {
        let mut limits = self.terms.limits;
        limits.bytes = usize::MAX;
        limits
    }
}

impl RulesCache {
    /// `None` if the rules were linked into a server, and not into this program.
    pub async fn find(
        &self,
        Challenge { game, version, .. }: &Challenge,
        store: &Store,
        games: &Games,
        own_terms: Terms,
        is_worker: bool,
    ) -> Result<Option<Arc<CachedRules>>, DatabaseError> {
        let Some((fingerprint, has_source, terms)) =
            store.fingerprint_and_terms(game, *version).await?
        else {
            return Ok(None);
        };
        let (key, stamp) = ((game.clone(), *version), (fingerprint, terms));
        let cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) = cache().get(&key).filter(|cached| cached.stamp == stamp) {
            return Ok(Some(cached.clone()));
        }
        // A worker loads sandboxed rules again, with the server's budget. Linked rules have none.
        let own = games.catalog.find(game, *version).ok().filter(|rules| {
            let is_same = games.fingerprints.get(&key) == Some(&stamp.0);
            match games.is_linked(rules) {
                true => is_same || !has_source,
                false => is_same && !is_worker,
            }
        });
        let (rules, source) = match own {
            Some(rules) => (rules.clone().into(), Some(Vec::new())),
            None => (OnceLock::new(), store.source(game, *version).await?),
        };
        let Some(source) = source else { return Ok(None) };
        let terms = Terms::from_json(&stamp.1).filter(|_| is_worker).unwrap_or(own_terms);
        let cached = Arc::new(CachedRules { stamp, terms, engine: games.engine, source, rules });
        cache().insert(key, cached.clone());
        Ok(Some(cached))
    }
}
