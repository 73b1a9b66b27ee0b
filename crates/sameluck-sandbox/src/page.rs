//! What a page game's rules have beyond those of any sealed game.

use std::sync::Arc;

use sameluck::host::{GameInfo, Host, Rules};
use serde::Deserialize;

/// A page game's rules, which can say more about a rejected run than others.
pub(crate) struct PageRules(pub Arc<dyn Rules>);

impl Rules for PageRules {
    fn info(&self) -> &GameInfo {
        self.0.info()
    }

    fn open(&self) -> Result<Box<dyn Host>, sameluck::Error> {
        self.0.open()
    }

    fn divergence_advice(&self, host: &dyn Host) -> Option<String> {
        #[derive(Deserialize)]
        struct View {
            read: Vec<String>,
        }
        let View { read } = host.view(0).ok()?.to().ok()?;
        let clue = format!("it had read {}, which only a browser knows", read.join(", and "));
        (!read.is_empty()).then_some(clue)
    }

    /// Its digest costs less than a tick, and a run on a development server has one for each.
    fn explaining_checkpoints(&self) -> usize {
        usize::MAX
    }
}
