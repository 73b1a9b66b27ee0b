//! A ticket is one player's one run on a fresh seed. It is signed, so issuing one stores nothing.

use std::time::Duration;

use jiff::Timestamp;
use sameluck::{Error, Reason};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{BoardPeriod, derive};

/// A page's clock may run a little fast, and servers' clocks differ.
const SLACK: f64 = 0.02;
const SLACK_SECONDS: f64 = 0.1;

/// A ticket that has come back with a run.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub seed: String,
    /// From its issue to the run's arrival. `None` where the time no longer matters.
    pub seconds: Option<f64>,
    /// How much longer than the game itself that may be.
    lateness: Option<Duration>,
}

impl Ticket {
    /// The text for the player.
    pub fn issue(
        secret: &str,
        game: &str,
        name: &BoardPeriod,
        player: i64,
        seed: &str,
        now: Timestamp,
    ) -> String {
        let issued = now.as_millisecond();
        // It stays good when its challenge is replaced.
        let name = name.without_edition();
        format!(
            "{issued}_{seed}_{}",
            &derive(secret, &format!("ticket {game} {name} {player} {issued} {seed}"))[..32]
        )
    }

    pub fn redeem(
        text: Option<&str>,
        secret: &str,
        game: &str,
        name: &BoardPeriod,
        player: i64,
        now: Timestamp,
        lateness: Option<Duration>,
    ) -> Result<Self, Error> {
        let refusal = |why| Reason::WrongChallenge.because(why);
        let text = text.ok_or_else(|| refusal("this board issues its seeds: get a ticket, and send it as the header Sameluck-Ticket"))?;
        let read = || {
            let (issued, rest) = text.split_once('_')?;
            let issued = Timestamp::from_millisecond(issued.parse().ok()?).ok()?;
            let (seed, _) = rest.split_once('_')?;
            // By their hashes, so that the comparison's time says nothing of the signature.
            let is_ours = Sha256::digest(Self::issue(secret, game, name, player, seed, issued))
                == Sha256::digest(text);
            is_ours.then(|| Self {
                seed: seed.to_owned(),
                seconds: Some(now.duration_since(issued).as_secs_f64()),
                lateness,
            })
        };
        read().ok_or_else(|| {
            refusal("the ticket was not issued to this player for this board and period")
        })
    }

    pub(super) fn require_timely(
        &self,
        steps: u64,
        ticks_per_second: Option<f64>,
    ) -> Result<(), Error> {
        let Some((seconds, pace)) = self.seconds.zip(ticks_per_second) else { return Ok(()) };
        let playing = steps as f64 / pace;
        let reason = match self.lateness {
            _ if seconds < playing * (1.0 - SLACK) - SLACK_SECONDS => Reason::TooSoon,
            Some(lateness) if seconds > playing + lateness.as_secs_f64() => Reason::TooLate,
            _ => return Ok(()),
        };
        Err(reason.because(format!("{steps} steps take {playing:.1} s to play, and the run came {seconds:.1} s after its ticket")))
    }
}
