//! Saved sessions: the replay so far, the state and the generators.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::host::Host;
use crate::session::{is_checkpoint, require_same_game};
use crate::{Error, HostedSession, Json, Limits, Reason, Replay, Setup};

const FORMAT: i64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Save<'a> {
    #[serde(rename = "sameluck_save")]
    _format: i64,
    #[serde(borrow)]
    replay: &'a RawValue,
    #[serde(borrow)]
    state: &'a RawValue,
    generators: Json,
}

impl<'a> Save<'a> {
    fn read(text: &'a str) -> Result<(Self, Replay), Error> {
        #[derive(Deserialize)]
        struct Header {
            sameluck_save: i64,
        }

        let text = text.trim_start_matches('\u{feff}');
        let damaged =
            |error| Reason::Malformed.because(format!("this is not a saved session: {error}"));
        let format = serde_json::from_str::<Header>(text).map_err(damaged)?.sameluck_save;
        if format != FORMAT {
            let message =
                format!("the save has format {format}, and this release reads format {FORMAT}");
            return Err(Reason::Malformed.because(message));
        }
        let save: Self = serde_json::from_str(text).map_err(damaged)?;
        let replay = Replay::parse_within(save.replay.get(), &Limits::WIDEST)?;
        Ok((save, replay))
    }
}

impl<H: Host + ?Sized> HostedSession<H> {
    /// The session as plain JSON. It holds the seed, so keep it from players of a hidden game.
    pub fn save(&self) -> Result<String, Error> {
        self.require_intact()?;
        let (replay, state, generators) =
            (self.replay(), self.host.state()?, self.chance.positions());
        Ok(format!(
            r#"{{"sameluck_save":{FORMAT},"replay":{replay},"state":{state},"generators":{generators}}}"#
        ))
    }

    /// Continues a saved session by playing its replay again, so the state's layout may have
    /// changed since.
    pub fn resume_on(host: Box<H>, save: &str) -> Result<Self, Error> {
        let (save, replay) = Save::read(save)?;
        let session = Self::from_replay_on(host, &replay)?;
        if session.chance.positions() != save.generators {
            return Err(Reason::Diverged.because(
                "the save's actions no longer lead to its generators: the rules changed and their version did not, \
                 or the save was edited",
            ));
        }
        Ok(session)
    }

    /// Continues from a save's state without playing its replay. This is quick however long the
    /// game is, but it trusts the save, and the state's layout must be unchanged.
    pub fn restore_on(host: Box<H>, save: &str) -> Result<Self, Error> {
        let (save, replay) = Save::read(save)?;
        require_same_game(host.info(), &replay)?;
        let mut session = Self::start_unrecorded(host, Setup::of(&replay))?;
        session.host.load(save.state.get())?;
        session.chance.restore(&save.generators)?;
        session.scores = session.table.scores(&*session.host)?;
        session.steps = replay.actions.steps();
        session.record.actions = replay.actions;
        session.record.checkpoints = replay.checkpoints;
        session.record.checkpoints.retain(|checkpoint| is_checkpoint(checkpoint.steps));
        Ok(session)
    }
}
