//! Who decides that a stored run no longer stands.

use std::sync::{Arc, OnceLock};

use sameluck::host::Rules;
use sameluck::{Error, Reason};
use sameluck_sandbox::{Budget, Engine, Source};

/// A run may have been accepted under QuickJS, and careless rules can end otherwise in Node. So
/// what fails in Node gets a second hearing before it blocks a start or is removed.
pub(crate) struct Judges {
    pub first: Arc<dyn Rules>,
    source: Option<Source>,
    budget: Budget,
    in_quickjs: OnceLock<Option<Arc<dyn Rules>>>,
}

impl Judges {
    pub fn new(first: Arc<dyn Rules>, source: Option<Source>, budget: Budget) -> Self {
        Self { first, source, budget, in_quickjs: OnceLock::new() }
    }

    /// What `judge` gives for the first rules, unless it fails there and passes in QuickJS.
    pub fn hear<T>(&self, judge: impl Fn(&dyn Rules) -> Result<T, Error>) -> Result<T, Error> {
        judge(&*self.first).or_else(|first| {
            let load = || self.source.as_ref()?.load_on(Engine::QuickJs, &self.budget).ok();
            match self.in_quickjs.get_or_init(load).as_deref().map(&judge) {
                Some(Ok(passed)) => Ok(passed),
                // Without its word, the run may still be sound.
                Some(Err(second)) if second.reason == Reason::OutOfTime => {
                    Err(second.within(format!("it fails in Node ({first}), and in QuickJS")))
                }
                _ => Err(first),
            }
        })
    }
}
