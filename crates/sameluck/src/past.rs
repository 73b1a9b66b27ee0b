use std::sync::Arc;

use crate::ActionLog;

/// The actions up to the latest snapshot, as a chain that snapshots share.
#[derive(Clone, Default)]
pub(crate) struct Past(Option<Arc<(ActionLog, Past)>>);

impl Past {
    pub fn push(&mut self, actions: ActionLog) {
        if !actions.runs().is_empty() {
            self.0 = Some(Arc::new((actions, Self(self.0.take()))));
        }
    }

    pub fn followed_by(&self, latest: ActionLog) -> ActionLog {
        if self.0.is_none() {
            return latest;
        }
        let chain = std::iter::successors(self.0.as_deref(), |(_, before)| before.0.as_deref());
        let stretches: Vec<_> = [&latest].into_iter().chain(chain.map(|(log, _)| log)).collect();
        let mut all = ActionLog::default();
        for (action, count) in stretches.into_iter().rev().flat_map(ActionLog::iter) {
            all.push(action, count);
        }
        all
    }
}

/// In a loop, since a chain can have a link for every tick.
impl Drop for Past {
    fn drop(&mut self) {
        while let Some((_, mut before)) = self.0.take().and_then(Arc::into_inner) {
            self.0 = before.0.take();
        }
    }
}
