//! Undo and rollback.

use std::fmt;

use crate::host::{Chance, Host, KeptState};
use crate::past::Past;
use crate::{Error, HostedSession, Reason, Replay};

/// A moment of a session, for [`HostedSession::rewind`].
#[derive(Clone)]
pub struct Snapshot {
    /// With the checkpoints, and no actions.
    record: Replay,
    past: Past,
    /// `None` if the host cannot keep it.
    state: Option<KeptState>,
    chance: Chance,
    steps: u64,
    scores: Option<Vec<i64>>,
}

impl Snapshot {
    /// How many actions had been played.
    pub fn steps(&self) -> u64 {
        self.steps
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.steps).finish_non_exhaustive()
    }
}

impl<H: Host + ?Sized> HostedSession<H> {
    /// This moment, for [`rewind`](Self::rewind). It costs at most one copy of the state, however long
    /// the game is.
    pub fn snapshot(&mut self) -> Result<Snapshot, Error> {
        self.snapshot_with(H::snapshot)
    }

    pub(crate) fn snapshot_with(
        &mut self,
        keep: impl FnOnce(&H) -> Result<Option<KeptState>, Error>,
    ) -> Result<Snapshot, Error> {
        self.require_intact()?;
        let state = keep(&self.host)?;
        self.past.push(std::mem::take(&mut self.record.actions));
        Ok(Snapshot {
            record: self.record.clone(),
            past: self.past.clone(),
            state,
            chance: self.chance.clone(),
            steps: self.steps,
            scores: self.scores.clone(),
        })
    }

    /// Takes the state, the generators and the recording to a snapshot, as often as you like. The
    /// same luck then comes again, and events that were not taken are dropped.
    ///
    /// A state that could not be [copied](crate::Snapshots) is played again from its start.
    pub fn rewind(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if !begin_alike(&self.record, &snapshot.record) {
            return Err(Reason::Malformed.because("the snapshot is of another game or seed"));
        }
        self.record = snapshot.record.clone();
        self.past = snapshot.past.clone();
        self.chance = snapshot.chance.clone();
        self.scores = snapshot.scores.clone();
        self.steps = snapshot.steps;
        self.events.take();
        let rewound = self.return_to(snapshot.state.as_ref());
        self.failure = rewound.clone().err();
        rewound
    }
}

fn begin_alike(one: &Replay, other: &Replay) -> bool {
    one.game == other.game
        && one.version == other.version
        && one.seed == other.seed
        && one.options == other.options
        && one.generator == other.generator
}
