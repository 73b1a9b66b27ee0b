//! A game that the server deals, played one request at a time.

use std::marker::PhantomData;
use std::path::PathBuf;

use sameluck::{Game, Json, Reason, Replay};
use sameluck_wire::Challenge;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::run::Assignment;
use crate::{BoardPeriod, Client, Error};

/// The server's answer to a join or an action.
#[derive(Debug, Deserialize)]
struct Position {
    step: u32,
    view: Json,
    events: Vec<Json>,
    actions: Vec<Json>,
    scores: Option<Vec<i64>>,
    commitment: String,
    rank: Option<i64>,
    replay: Option<Box<RawValue>>,
}

/// The player's one attempt at a `HIDDEN` game, which [`Profile::start_dealt`](crate::Profile::start_dealt)
/// gives. The server holds the game, and ranks it when it ends. The player is seat 0.
#[derive(Debug)]
pub struct DealtRun<G> {
    client: Client,
    token: String,
    assignment: Assignment,
    position: Position,
    /// The file that leads back to this attempt after its period has turned.
    reminder: PathBuf,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> DealtRun<G> {
    pub(crate) fn join(
        client: &Client,
        token: &str,
        assignment: &Assignment,
        reminder: PathBuf,
    ) -> Result<Self, Error> {
        // This goes into the seed, so that the server cannot pick a bad deal for the player.
        let text = sameluck_rng::fresh_seed().map_err(|error| Error::Invalid(error.to_string()))?;
        let joining = serde_json::json!({ "text": text.to_string() });
        let request = client.post(&assignment.board_period.route(&["attempt"]));
        let run = Self {
            position: request.token(token).json(joining.to_string()).ask()?,
            client: client.clone(),
            token: token.to_owned(),
            assignment: assignment.clone(),
            reminder,
            game: PhantomData,
        };
        run.review()?;
        Ok(run)
    }

    /// Plays one action, and blocks until the server has answered. If no answer came, it is safe to
    /// call this again with the same action. An illegal one is [rejected](Error::Rejected), and
    /// changes nothing. The status 409 means that the game has moved on, and this run has now caught up.
    pub fn act(&mut self, action: G::Action) -> Result<(), Error> {
        let action = Json::of(&action)
            .map_err(|error| Error::Invalid(format!("the action is not JSON: {error}")))?;
        let acting = format!(r#"{{"step":{},"action":{action}}}"#, self.position.step);
        let request =
            self.client.post(&self.assignment.board_period.route(&["attempt", "actions"]));
        match request.token(&self.token).json(acting).ask() {
            Err(error) if error.status() == Some(409) => {
                *self =
                    Self::join(&self.client, &self.token, &self.assignment, self.reminder.clone())?;
                Err(error)
            }
            answer => {
                self.position = answer?;
                self.review()
            }
        }
    }

    /// The challenge, with the commitment that the server published before play.
    pub fn challenge(&self) -> &Challenge {
        &self.assignment.challenge
    }

    /// Where it is ranked.
    pub fn board_period(&self) -> &BoardPeriod {
        &self.assignment.board_period
    }

    /// How many actions the player has played.
    pub fn steps(&self) -> u64 {
        self.position.step.into()
    }

    /// What the player may see, as any type that the JSON of [`Game::view`] reads into.
    pub fn view<View: DeserializeOwned>(&self) -> Result<View, Error> {
        read("view", &self.position.view)
    }

    /// The player's legal actions.
    pub fn actions(&self) -> Result<Vec<G::Action>, Error> {
        self.position.actions.iter().map(|action| read("action", action)).collect()
    }

    /// The events from the player's last action onwards.
    pub fn events<Event: DeserializeOwned>(&self) -> Result<Vec<Event>, Error> {
        self.position.events.iter().map(|event| read("event", event)).collect()
    }

    /// Each seat's score, once the game has ended.
    pub fn scores(&self) -> Option<&[i64]> {
        self.position.scores.as_deref()
    }

    /// The player's rank, once the game has ended.
    pub fn rank(&self) -> Option<i64> {
        self.position.rank
    }

    /// The replay, once the server has revealed the deal. It is an error unless the deal is the one
    /// that the server committed to, and `G`'s rules accept the replay.
    pub fn replay(&self) -> Result<Option<Replay>, Error> {
        let Some(text) = &self.position.replay else { return Ok(None) };
        let replay = Replay::parse(text.get())?;
        replay.require_commitment(&self.position.commitment)?;
        sameluck::verify(&*sameluck::rules::<G>(), &replay)?;
        Ok(Some(replay))
    }

    /// Holds the server to its commitment, and forgets an attempt that has ended.
    fn review(&self) -> Result<(), Error> {
        if self.position.scores.is_some() {
            _ = std::fs::remove_file(&self.reminder);
        }
        let published =
            self.assignment.challenge.deal.as_ref().and_then(|it| it.commitment.as_ref());
        if published.is_some_and(|published| *published != self.position.commitment) {
            let cause = "the server's deal is not the one that it committed to before play";
            return Err(Reason::WrongChallenge.because(cause).into());
        }
        Ok(())
    }
}

fn read<T: DeserializeOwned>(what: &str, json: &Json) -> Result<T, Error> {
    let unfit = |error| format!("the {what} {} does not fit its type: {error}", json.brief());
    json.to().map_err(|error| Error::Invalid(unfit(error)))
}
