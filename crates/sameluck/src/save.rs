//! Saved sessions: the replay so far, the generators and, if JSON can hold it, the state.

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::host::{Chance, Host};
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
    #[serde(borrow, default, deserialize_with = "even_null")]
    state: Option<&'a RawValue>,
    generators: Json,
}

/// A state may be `null`, which is not the same as none.
fn even_null<'de, D: Deserializer<'de>>(state: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(state).map(Some)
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
    ///
    /// A state that JSON would not bring back whole is left out, and comes back by replay.
    pub fn save(&self) -> Result<String, Error> {
        self.require_intact()?;
        let replay = self.replay();
        let generators = self.chance.positions();
        let state = self.host.whole_state()?.map(|state| format!(r#""state":{state},"#));
        let state = state.unwrap_or_default();
        Ok(format!(
            r#"{{"sameluck_save":{FORMAT},"replay":{replay},{state}"generators":{generators}}}"#
        ))
    }

    /// Continues a saved session by playing its replay again, so the state's layout may have
    /// changed since.
    pub fn resume_on(host: Box<H>, save: &str) -> Result<Self, Error> {
        let (save, replay) = Save::read(save)?;
        let session = Self::from_replay_on(host, &replay)?;
        if !session.has_reached(&save.generators, &replay) {
            return Err(Reason::Diverged.because(
                "the save's actions no longer lead to its generators: the rules changed and their version did not, \
                 or the save was edited",
            ));
        }
        Ok(session)
    }

    /// Continues from a save's state. It trusts the save, and the state's layout must be unchanged. A
    /// save that holds no state is resumed.
    ///
    /// A Rust state may have fields that no save holds. So unless the game keeps its snapshots
    /// [by JSON](crate::Snapshots::BY_JSON), the replay is played too, which brings those back.
    pub fn restore_on(host: Box<H>, save: &str) -> Result<Self, Error> {
        let (Save { state, generators, .. }, replay) = Save::read(save)?;
        let Some(state) = state.filter(|_| host.info().loads_state()) else {
            return Self::resume_on(host, save);
        };
        require_same_game(host.info(), &replay)?;
        let mut session = Self::start_unrecorded(host, Setup::of(&replay))?;
        session.steps = replay.actions.steps();
        session.record.actions = replay.actions;
        session.return_to_saved(state.get())?;
        session.chance.restore(&generators)?;
        session.scores = session.conditions.scores(&*session.host)?;
        session.record.checkpoints = replay.checkpoints;
        session.record.checkpoints.retain(|checkpoint| is_checkpoint(checkpoint.steps));
        Ok(session)
    }

    /// Reaches a saved state by playing if that could bring back more of it, and otherwise loads it.
    /// The actions do not lead to a state that was edited, or saved under other rules.
    fn return_to_saved(&mut self, saved: &str) -> Result<(), Error> {
        self.host.load(saved)?;
        if !self.host.may_hide_state() {
            return Ok(());
        }
        let state_of = |host: &H| Json::parse(&host.state().ok()?).ok();
        // They differ if the state has gained a field since, or has one that is written and not read.
        let saved_and_loaded = [Json::parse(saved).ok(), state_of(&self.host)];
        let played = self.return_to(None).ok().and_then(|()| state_of(&self.host));
        if played.is_some() && saved_and_loaded.contains(&played) {
            return Ok(());
        }
        self.host.load(saved)
    }

    /// Whether playing a save's actions again has led to where it was made. Streams that differ
    /// were only for show if the state is still the one that was saved.
    fn has_reached(&self, generators: &Json, replay: &Replay) -> bool {
        let mut saved = self.chance.clone();
        let has_saved_state = |saved: &Chance| {
            let digest = self.host.fingerprint().and_then(|state| saved.digest(&state));
            replay.checkpoints.last().is_some_and(|last| digest.as_ref() == Ok(&last.digest))
        };
        self.chance.positions() == *generators
            || (saved.restore(generators).is_ok()
                && saved.generators[0].1.state() == self.chance.generators[0].1.state()
                && has_saved_state(&saved))
    }
}
