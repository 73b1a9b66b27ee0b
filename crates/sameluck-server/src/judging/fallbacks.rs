//! Gives a run that fails a second opinion, from another engine or from earlier code.

use std::sync::{Arc, OnceLock};

use sameluck::host::Rules;
use sameluck::{Error, Reason};
use sameluck_sandbox::{Budget, Engine, Source};

/// A run may have been accepted under QuickJS, and careless rules can end otherwise in Node. So
/// a run that fails is tried on the fallbacks before it blocks a start or is removed.
pub(crate) struct RulesWithFallbacks {
    pub first: Arc<dyn Rules>,
    fallbacks: Vec<Fallback>,
    budget: Budget,
}

struct Fallback {
    label: &'static str,
    source: Source,
    engine: Engine,
    rules: OnceLock<Option<Arc<dyn Rules>>>,
}

impl RulesWithFallbacks {
    pub fn new(first: Arc<dyn Rules>, budget: Budget) -> Self {
        Self { first, fallbacks: Vec::new(), budget }
    }

    /// `label` ends the sentence "it fails here, and …".
    pub fn or_else(mut self, label: &'static str, source: Option<Source>, engine: Engine) -> Self {
        self.fallbacks.extend(source.map(|source| Fallback {
            label,
            source,
            engine,
            rules: OnceLock::new(),
        }));
        self
    }

    /// What `judge` gives for the first rules, unless it fails there and passes on a fallback.
    pub fn try_each<T>(&self, judge: impl Fn(&dyn Rules) -> Result<T, Error>) -> Result<T, Error> {
        judge(&*self.first).or_else(|mut failure| {
            for Fallback { label, source, engine, rules } in &self.fallbacks {
                match rules
                    .get_or_init(|| source.load_on(*engine, &self.budget).ok())
                    .as_deref()
                    .map(&judge)
                {
                    Some(Ok(passed)) => return Ok(passed),
                    // This fallback could not decide, so the run may still be sound.
                    Some(Err(error))
                        if Self::is_undecided(&error) && !Self::is_undecided(&failure) =>
                    {
                        failure = error.within(format!("it fails ({failure}), and {label}"));
                    }
                    _ => {}
                }
            }
            Err(failure)
        })
    }

    /// A stored run fitted the budget of its day, so missing today's says nothing about it.
    pub fn is_undecided(error: &Error) -> bool {
        matches!(error.reason, Reason::OutOfTime | Reason::OverLimit)
    }
}
