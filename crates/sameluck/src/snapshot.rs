//! Undo and rollback.

use std::fmt;

use crate::host::{Chance, Host, KeptState};
use crate::past::Past;
use crate::session::set_up;
use crate::{ActionLog, Error, Events, HostedSession, Reason, Replay};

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
    /// This moment, for [`rewind`](Self::rewind). It costs one copy of the state, however long
    /// the game is.
    pub fn snapshot(&mut self) -> Result<Snapshot, Error> {
        self.require_intact()?;
        let state = self.host.snapshot()?;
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
    /// A state that JSON cannot hold, or a sealed game's, is played again from its start.
    pub fn rewind(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let (ours, theirs) = (&self.record, &snapshot.record);
        if (&ours.game, ours.version, &ours.seed, &ours.options, &ours.generator)
            != (&theirs.game, theirs.version, &theirs.seed, &theirs.options, &theirs.generator)
        {
            return Err(Reason::Malformed.because("the snapshot is of another game or seed"));
        }
        (self.record, self.past) = (snapshot.record.clone(), snapshot.past.clone());
        self.events.take();
        let rewound = match &snapshot.state {
            Some(state) => self.host.restore(state),
            None => self.play_again(),
        };
        (self.chance, self.scores) = (snapshot.chance.clone(), snapshot.scores.clone());
        (self.steps, self.failure) = (snapshot.steps, rewound.clone().err());
        rewound
    }

    fn play_again(&mut self) -> Result<(), Error> {
        (self.conditions, self.chance, self.scores) =
            set_up(&mut *self.host, &self.record, &mut Events::default())?;
        self.steps = 0;
        self.play(&self.past.followed_by(ActionLog::default()))
    }
}
