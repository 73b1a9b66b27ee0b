use std::sync::Arc;

use crate::error::list_briefly;
use crate::host::Rules;
use crate::{Error, Json, Reason};

/// The games that a verifier knows, in any number of versions each.
#[derive(Clone, Default)]
pub struct Catalog(Vec<Arc<dyn Rules>>);

impl Catalog {
    /// Adds a game. It replaces one with the same id and version.
    pub fn add(&mut self, rules: Arc<dyn Rules>) {
        let info = rules.info();
        self.0.retain(|known| (&known.info().id, known.info().version) != (&info.id, info.version));
        self.0.push(rules);
    }

    /// Every version of every game, in the order of adding.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<dyn Rules>> {
        self.0.iter()
    }

    /// The version of `id` that was added last.
    pub fn latest(&self, id: &str) -> Result<&Arc<dyn Rules>, Error> {
        self.0.iter().rfind(|rules| rules.info().id == id).ok_or_else(|| {
            let mut ids: Vec<_> = self.iter().map(|rules| &rules.info().id).collect();
            ids.sort();
            ids.dedup();
            let id = Json::text(id).brief();
            let known = list_briefly(ids.iter());
            Reason::UnknownGame.because(format!("there is no game {id}; games: {known}"))
        })
    }

    /// The rules that a replay names.
    pub fn find(&self, id: &str, version: u32) -> Result<&Arc<dyn Rules>, Error> {
        self.latest(id)?;
        let versions = || self.iter().filter(|rules| rules.info().id == id);
        versions().find(|rules| rules.info().version == version).ok_or_else(|| {
            let known: Vec<_> = versions().map(|rules| rules.info().version).collect();
            let known = list_briefly(known.iter());
            Reason::WrongVersion
                .because(format!("there is no version {version} of {id}; versions: {known}"))
        })
    }
}

impl FromIterator<Arc<dyn Rules>> for Catalog {
    fn from_iter<I: IntoIterator<Item = Arc<dyn Rules>>>(games: I) -> Self {
        let mut catalog = Self::default();
        games.into_iter().for_each(|rules| catalog.add(rules));
        catalog
    }
}
