//! The games on offer, with every version that replays may name.

use std::collections::BTreeMap;
use std::sync::Arc;

use sameluck::Catalog;
use sameluck::host::Rules;
use sameluck_sandbox::{Budget, Engine, Source};

use crate::Error;
use crate::judging::Judges;

/// A game as the operator gives it.
pub(crate) enum Offer {
    /// Native rules, and the same rules as a module where there is one.
    Linked(Arc<dyn Rules>, Option<Source>),
    Sandboxed(Source),
}

pub(crate) struct Games {
    /// The offered versions, and the stored ones of the same games.
    pub catalog: Catalog,
    pub engine: Engine,
    pub budget: Budget,
    /// The offered versions, by id and version.
    pub offered: BTreeMap<(String, u32), Arc<dyn Rules>>,
    pub sources: BTreeMap<(String, u32), Source>,
    linked: Vec<Arc<dyn Rules>>,
}

impl Games {
    /// A later offer replaces an earlier one of the same id and version.
    pub fn load(offers: Vec<Offer>, engine: Engine, budget: Budget) -> Result<Self, Error> {
        let mut games = Self {
            catalog: Catalog::default(),
            engine,
            budget,
            offered: BTreeMap::new(),
            sources: BTreeMap::new(),
            linked: Vec::new(),
        };
        for offer in offers {
            let (rules, source) = match offer {
                Offer::Linked(rules, source) => (games.linked.push_mut(rules).clone(), source),
                Offer::Sandboxed(source) => (
                    source
                        .load_on(engine, &games.budget)
                        .map_err(|error| Error::Refused(error.to_string()))?,
                    Some(source),
                ),
            };
            let info = rules.info();
            info.validate().map_err(|error| Error::Refused(format!("{}: {error}", info.id)))?;
            if !fits_a_route(&info.id) {
                return Err(Error::Refused(format!(
                    "the id {:?} cannot be served: use up to 64 letters, digits, '-' and '_'",
                    info.id
                )));
            }
            games.offered.insert((info.id.clone(), info.version), rules.clone());
            games.add(rules, source);
        }
        Ok(games)
    }

    pub fn add(&mut self, rules: Arc<dyn Rules>, source: Option<Source>) {
        let key = (rules.info().id.clone(), rules.info().version);
        match source {
            Some(source) => self.sources.insert(key, source),
            None => self.sources.remove(&key),
        };
        self.catalog.add(rules);
    }

    /// The rules of one version, to hold stored runs against.
    pub fn judges_of(&self, rules: Arc<dyn Rules>, source: Option<&Source>) -> Judges {
        let is_linked = self.linked.iter().any(|linked| Arc::ptr_eq(linked, &rules));
        let second = source.filter(|_| !is_linked && self.engine != Engine::QuickJs);
        Judges::new(rules, second.cloned(), self.budget)
    }

    /// For each game, the version that new challenges get: the highest on offer.
    pub fn current(&self) -> BTreeMap<&str, &Arc<dyn Rules>> {
        self.offered.iter().map(|((id, _), rules)| (id.as_str(), rules)).collect()
    }
}

fn fits_a_route(id: &str) -> bool {
    (1..=64).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}
