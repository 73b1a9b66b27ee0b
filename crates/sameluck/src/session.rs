use std::cell::Cell;
use std::ops::DerefMut;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::list_briefly;
use crate::host::{Chance, Conditions, GameInfo, Host, KeptState, Question};
use crate::past::Past;
use crate::{
    ActionLog, Checkpoint, Error, Event, Events, GeneratorSpec, Json, Options, Reason, Replay,
};

/// How a game starts.
///
/// ```
/// # use sameluck::Setup;
/// Setup::new("2026-10-23").option("max", 500).listen();
/// ```
#[derive(Debug, Clone)]
pub struct Setup {
    seed: String,
    options: Options,
    generator: Option<GeneratorSpec>,
    listens: bool,
}

impl Setup {
    /// The game of `seed`, with the default options.
    pub fn new(seed: &str) -> Self {
        Self { seed: seed.to_owned(), options: Options::default(), generator: None, listens: false }
    }

    /// The game that `replay` records, before its first action.
    pub fn of(replay: &Replay) -> Self {
        Self {
            generator: replay.generator.clone(),
            ..Self::new(&replay.seed).options(replay.options.clone())
        }
    }

    /// Sets one option.
    pub fn option(self, name: &str, value: impl Serialize) -> Self {
        Self { options: self.options.with(name, value), ..self }
    }

    /// Replaces all options.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Replaces the game's own generator, salts included.
    pub fn generator(self, generator: GeneratorSpec) -> Self {
        Self { generator: Some(generator), ..self }
    }

    /// Keeps the events, those of the set-up too, for [`HostedSession::take_events`].
    pub fn listen(self) -> Self {
        Self { listens: true, ..self }
    }
}

/// One game in progress, on the host that any [`Rules`](crate::Rules) open. It owns the generators
/// and records the replay.
///
/// For a Rust game, use the typed [`Session`](crate::Session).
pub struct HostedSession<H: ?Sized = dyn Host> {
    pub(crate) host: Box<H>,
    pub(crate) chance: Chance,
    /// What has been played since `past`, with no claim and no final checkpoint.
    pub(crate) record: Replay,
    pub(crate) past: Past,
    pub(crate) steps: u64,
    pub(crate) scores: Option<Vec<i64>>,
    pub(crate) conditions: Conditions,
    pub(crate) events: Events,
    pub(crate) failure: Option<Error>,
}

/// A replay gets a checkpoint after 0, 16, 64, 256, … steps: a few, however long it is.
pub(crate) fn is_checkpoint(steps: u64) -> bool {
    steps == 0
        || (steps >= 16 && steps.is_power_of_two() && steps.trailing_zeros().is_multiple_of(2))
}

impl<H: Host + ?Sized> HostedSession<H> {
    /// Starts a game on `host`.
    pub fn start_on(host: Box<H>, setup: Setup) -> Result<Self, Error> {
        let mut session = Self::start_unrecorded(host, setup)?;
        session.add_checkpoint();
        Ok(session)
    }

    /// Plays `replay` on `host`, and gives the session at its end. Its claim is not looked at.
    pub fn from_replay_on(host: Box<H>, replay: &Replay) -> Result<Self, Error> {
        require_same_game(host.info(), replay)?;
        let mut session = Self::start_on(host, Setup::of(replay))?;
        let total = replay.actions.steps();
        let mut cursor = replay.actions.cursor();
        for steps in (2..32).map(|power| 4_u64.pow(power)).take_while(|&steps| steps <= total) {
            session.play(&cursor.take(steps - session.steps))?;
            session.add_checkpoint();
        }
        session.play(&cursor.take(u64::MAX))?;
        session.record.actions = replay.actions.first(total);
        Ok(session)
    }

    /// Starts a game without the cost of a digest.
    pub(crate) fn start_unrecorded(mut host: Box<H>, setup: Setup) -> Result<Self, Error> {
        let in_setup = |error: Error| Error { step: Some(0), ..error.within("setup") };
        let info = host.info();
        info.validate().map_err(in_setup)?;
        let mut record = Replay::new(&info.id, info.version, &setup.seed);
        record.options = setup.options.resolve(&info.options)?;
        record.generator = setup.generator;
        let mut events = if setup.listens { Events::listening() } else { Events::default() };
        let (conditions, chance, scores) =
            set_up(host.deref_mut(), &record, &mut events).map_err(in_setup)?;
        let past = Past::default();
        Ok(Self { host, chance, record, past, steps: 0, scores, conditions, events, failure: None })
    }

    /// Plays one action. An illegal one is an error that changes nothing.
    ///
    /// If the rules fail, the session refuses to act or save from then on. Its replay then ends
    /// with the action that failed.
    pub fn act_json(&mut self, action: &Json) -> Result<(), Error> {
        self.require_intact()?;
        let allowed = if self.scores.is_some() { Ok(false) } else { self.host.allows(action) };
        let played = match allowed {
            Ok(true) => {
                self.host.foresee(&[Question::Scores]);
                self.host.step(action, &mut self.chance, &mut self.events)
            }
            Ok(false) => match self.refusal(action) {
                Ok(refusal) => return Err(refusal),
                Err(fault) => Err(fault),
            },
            Err(fault) => Err(fault),
        };
        self.record.actions.push(action, 1);
        match played.and_then(|()| self.conditions.scores(&*self.host)) {
            Ok(scores) => self.scores = scores,
            Err(fault) => {
                return Err(self.failure.insert(failed_at(self.steps, action, fault)).clone());
            }
        }
        self.steps += 1;
        if is_checkpoint(self.steps) {
            self.add_checkpoint();
        }
        Ok(())
    }

    /// The actions that the rules list; none once the game has ended.
    pub fn actions_json(&self) -> Result<Vec<Json>, Error> {
        if self.scores.is_some() { Ok(Vec::new()) } else { self.host.actions() }
    }

    /// The action that the bot `name` chooses. It is not played. Every game also has `search`, a
    /// tree search, and `search:200` is that with 200 playouts.
    pub fn bot_action_json(&mut self, name: &str) -> Result<Json, Error> {
        self.bot_action_with(name, &mut Chance::for_bot(&self.record.seed, self.steps))
    }

    /// Like [`bot_action_json`](Self::bot_action_json), with `luck` as the bot's own.
    ///
    /// **Unstable.** It is part of [the host interface](crate::host).
    pub fn bot_action_with(&mut self, name: &str, luck: &mut Chance) -> Result<Json, Error> {
        self.require_intact()?;
        let playouts = self.host.info().playouts_of(name)?;
        if self.scores.is_some() {
            return Err(Reason::AfterEnd.because("the game has ended").at_step(self.steps));
        }
        let chosen = match playouts {
            Some(playouts) => self.search(playouts),
            None => self.host.bot(name, luck),
        };
        chosen.map_err(|fault| {
            fault.within(format_args!("the bot {name} failed")).at_step(self.steps)
        })
    }

    /// The whole state, as JSON text. That of a sealed game is a portrait, for reading only.
    pub fn state_json(&self) -> Result<String, Error> {
        self.host.state()
    }

    /// What `seat` may see.
    pub fn view(&self, seat: usize) -> Result<Json, Error> {
        if seat >= self.conditions.seats {
            let last = self.conditions.seats - 1;
            return Err(Reason::BadOptions
                .because(format!("there is no seat {seat}; seats go from 0 to {last}")));
        }
        self.host.view(seat)
    }

    /// Whose action is next.
    pub fn turn(&self) -> Result<usize, Error> {
        self.conditions.turn(&*self.host)
    }

    /// How many play.
    pub fn seats(&self) -> usize {
        self.conditions.seats
    }

    /// Each seat's score, once the game has ended.
    pub fn scores(&self) -> Option<&[i64]> {
        self.scores.as_deref()
    }

    /// How many actions have been played.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Keeps events from now on, as [`Setup::listen`] does from the start.
    pub fn listen(&mut self) {
        if !self.events.is_listening() {
            self.events = Events::listening();
        }
    }

    /// The events since the last call, if the session [listens](Setup::listen).
    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.take()
    }

    /// Like [`take_events`](Self::take_events), and gives those that `seat` may see as the game's own
    /// type. If one does not fit it, none is taken.
    pub fn take_events_as<E: DeserializeOwned>(&mut self, seat: usize) -> Result<Vec<E>, Error> {
        let seen =
            self.events.0.iter().flatten().filter(|event| event.seat.is_none_or(|to| to == seat));
        let read = |Event { event, .. }: &Event| {
            let unfit =
                |error| format!("the event {} does not fit its type: {error}", event.brief());
            event.to().map_err(|error| Reason::Malformed.because(unfit(error)))
        };
        let events = seen.map(read).collect::<Result<_, _>>()?;
        self.events.take();
        Ok(events)
    }

    /// A hash of the state and the generators, the same on every platform.
    pub fn digest(&self) -> Result<String, Error> {
        self.chance.digest(&self.host.fingerprint()?)
    }

    /// The replay so far, with the scores if the game has ended.
    pub fn replay(&self) -> Replay {
        let mut replay = self.record.clone();
        replay.actions = self.past.followed_by(replay.actions);
        if self.failure.is_none() {
            replay.claim = self.scores.clone().map(Some);
            if replay.checkpoints.last().is_none_or(|last| last.steps != self.steps) {
                replay.checkpoints.extend(self.checkpoint());
            }
        }
        replay
    }

    /// Takes the host back to a kept state or, without one, plays the recorded actions again. Only the
    /// host's state changes.
    pub(crate) fn return_to(&mut self, state: Option<&KeptState>) -> Result<(), Error> {
        if let Some(state) = state {
            return self.host.restore(state);
        }
        let generator = self.record.generator.as_ref().unwrap_or(&self.conditions.generator);
        let mut chance = Chance::new(&self.record.seed, generator)?;
        self.host.set_up_again(&self.record.options, &mut chance)?;
        let actions = self.past.followed_by(self.record.actions.clone());
        let played = Cell::new(0);
        if actions.steps() > 0 {
            self.host.play(&actions, &mut chance, &played)?;
        }
        if played.get() < actions.steps() {
            let cause = "the game went otherwise when it was played again";
            return Err(Reason::Diverged.because(cause).at_step(played.get()));
        }
        Ok(())
    }

    /// Plays all of `actions` on the batch path, without recording them.
    pub(crate) fn play(&mut self, actions: &ActionLog) -> Result<(), Error> {
        let first = self.steps;
        let played = Cell::new(0);
        let failed = |offset: u64, fault: Error| match actions.get(offset) {
            Some(action) => failed_at(first + offset, action, fault),
            None => fault.at_step(first + offset),
        };
        if self.scores.is_none() && !actions.runs().is_empty() {
            self.host
                .play(actions, &mut self.chance, &played)
                .map_err(|fault| failed(played.get(), fault))?;
            self.steps += played.get();
            let last = played.get().saturating_sub(1);
            self.scores =
                self.conditions.scores(&*self.host).map_err(|fault| failed(last, fault))?;
        }
        match (played.get() < actions.steps()).then(|| actions.get(played.get())).flatten() {
            Some(action) => {
                Err(self.refusal(action).unwrap_or_else(|fault| failed(played.get(), fault)))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn require_intact(&self) -> Result<(), Error> {
        self.failure
            .clone()
            .map_or(Ok(()), |failure| Err(failure.within("the rules failed earlier")))
    }

    /// Says why `action` cannot be played now.
    fn refusal(&self, action: &Json) -> Result<Error, Error> {
        let shown = action.brief();
        let refusal = if self.scores.is_some() {
            Reason::AfterEnd.because(format!("{shown} comes after the end of the game"))
        } else if let Some(cause) = self.host.misreading(action) {
            Reason::IllegalAction.because(format!("{shown} is not legal: {cause}"))
        } else {
            let legal = list_briefly(self.host.actions()?.iter().map(Json::brief));
            Reason::IllegalAction.because(format!("{shown} is not legal; legal actions: {legal}"))
        };
        Ok(refusal.at_step(self.steps))
    }

    /// Validity never depends on checkpoints, so a state with no digest just gets none.
    fn checkpoint(&self) -> Option<Checkpoint> {
        self.digest().ok().map(|digest| Checkpoint { steps: self.steps, digest })
    }

    fn add_checkpoint(&mut self) {
        let checkpoint = self.checkpoint();
        self.record.checkpoints.extend(checkpoint);
    }
}

fn set_up(
    host: &mut (impl Host + ?Sized),
    record: &Replay,
    events: &mut Events,
) -> Result<(Conditions, Chance, Option<Vec<i64>>), Error> {
    let conditions = host.conditions(&record.options)?;
    conditions.validate()?;
    let mut chance =
        Chance::new(&record.seed, record.generator.as_ref().unwrap_or(&conditions.generator))?;
    host.foresee(&[Question::Scores]);
    host.setup(&record.options, &mut chance, events)?;
    let scores = conditions.scores(host)?;
    Ok((conditions, chance, scores))
}

fn failed_at(step: u64, action: &Json, fault: Error) -> Error {
    fault.within(format_args!("the rules failed on {}", action.brief())).at_step(step)
}

pub(crate) fn require_same_game(info: &GameInfo, replay: &Replay) -> Result<(), Error> {
    let GameInfo { id, version, .. } = info;
    if replay.game != *id {
        let game = Json::text(&replay.game).brief();
        return Err(Reason::UnknownGame.because(format!("there is no game {game}; games: {id}")));
    }
    if replay.version != *version {
        let message =
            format!("there is no version {} of {id}; versions: {version}", replay.version);
        return Err(Reason::WrongVersion.because(message));
    }
    Ok(())
}
