//! What a Rust game implements: its rules, and its bots.

use std::any::Any;

use serde::{Serialize, de::DeserializeOwned};

use crate::failure::fail;
use crate::{Board, Events, GameOption, GeneratorSpec, Json, Luck, Options, Ranking, Snapshots};

/// The rules of a game, implemented on its state.
///
/// Rules are a pure function: all that they remember is in `self`, and all their chance comes
/// from [`Luck`]. A panic in them is reported as [`Reason::RulesFailed`](crate::Reason).
pub trait Game: Serialize + DeserializeOwned + 'static {
    /// The game's name in replays and routes.
    const ID: &str;
    /// Raise it whenever a replay could end differently.
    const VERSION: u32;
    /// The options that [`setup`](Self::setup) can read.
    const OPTIONS: &[&dyn GameOption] = &[];
    /// Whether the seed would give away secrets.
    const HIDDEN: bool = false;
    /// Which score wins.
    const RANKING: Ranking = Ranking::Highest;
    /// Orders equal scores on a board, as in `Some(|game| game.ticks)`. Lower wins.
    const TIEBREAK: Option<fn(&Self) -> i64> = None;
    /// Each seat's score so far, as in `Some(|game| vec![game.won])`. At the end it equals the scores.
    const POINTS: Option<fn(&Self) -> Vec<i64>> = None;
    /// What exact odds merge states by, as in `Some(|game| format!("{:?}", game.hand))`. States with equal
    /// keys must offer the same actions, and the same future apart from the [points](Self::POINTS) won.
    const MERGE_KEY: Option<fn(&Self) -> String> = None;
    /// For a state that JSON cannot hold, such as an ECS world in a skipped field: what checkpoints and
    /// checks compare, as in `Some(Json::portrait)`. Saves then come back by replay.
    const FINGERPRINT: Option<Fingerprint<Self>> = None;
    /// How undo and rollback keep the state. By default that is `clone`, or replay if there is none. For
    /// a state that is not `Clone`, such as an ECS world, name your own function: `Snapshots::by(copy)`.
    const SNAPSHOTS: Snapshots<Self> = Snapshots::AUTOMATIC;
    /// The bot whose moves every seat but the first must make in a ranked run.
    const OPPONENTS: Option<&str> = None;
    /// Whether one player makes every seat's moves in a ranked run, on purpose. A server refuses a game of
    /// several seats that has neither this nor [opponents](Self::OPPONENTS), unless it is hidden.
    const PLAYS_ALL_SEATS: bool = false;
    /// Whether a server gives out the code of this game although it is [hidden](Self::HIDDEN).
    const PUBLIC_RULES: bool = false;
    /// The game's real pace, by which a server times the runs on its tickets.
    const TICKS_PER_SECOND: Option<f64> = None;

    /// A move, or one tick's buttons in a real-time game.
    type Action: Serialize + DeserializeOwned + PartialEq;

    /// The first state.
    fn setup(luck: &mut Luck, options: &Options, events: &mut Events) -> Self;

    /// Lists the legal actions, or a sample for bots if you override [`allows`](Self::allows).
    fn actions(&self, legal: &mut Actions<Self::Action>);

    /// Plays a legal action.
    fn step(&mut self, action: &Self::Action, luck: &mut Luck, events: &mut Events);

    /// `None` while the game runs, then a score for each seat, within ±(2⁵³ − 1).
    fn scores(&self) -> Option<Vec<i64>>;

    /// Whether `action` is legal. Override it where listing is too slow. It must not panic,
    /// since anyone can send any value of the type.
    #[inline]
    fn allows(&self, action: &Self::Action) -> bool {
        let mut search = Actions(Purpose::Search { wanted: action, found: false });
        self.actions(&mut search);
        matches!(search.0, Purpose::Search { found: true, .. })
    }

    /// How many play.
    fn seats(_options: &Options) -> usize {
        1
    }

    /// Whose action is next, from 0.
    fn turn(&self) -> usize {
        0
    }

    /// What `seat` may see.
    fn view(&self, _seat: usize) -> impl Serialize {
        self
    }

    /// Draws again all that `seat` has not seen. The leak check compares views before and after.
    fn redeal(&mut self, _seat: usize, luck: &mut Luck) {
        luck.note_no_redeal();
    }

    /// Players for tests and demos. `random` is always there.
    fn bots() -> Vec<Bot<Self>> {
        Vec::new()
    }

    /// The generator behind [`Luck`].
    fn generator(_options: &Options) -> GeneratorSpec {
        GeneratorSpec::sfc32()
    }

    /// The credits bet, if the game is a bet.
    fn stake(_options: &Options) -> Option<u64> {
        None
    }

    /// The options of the daily challenge on `date`, such as `2026-10-23`.
    fn daily(_date: &str) -> Options {
        Options::default()
    }

    /// The game's leaderboards by name. There is always one called `daily`.
    fn boards() -> Vec<(&'static str, Board)> {
        Vec::new()
    }
}

/// The type of [`Game::FINGERPRINT`].
pub type Fingerprint<G> = fn(&G) -> Result<Json, serde_json::Error>;

/// Where [`Game::actions`] lists the legal actions. Testing one action stores nothing.
pub struct Actions<'a, A>(Purpose<'a, A>);

enum Purpose<'a, A> {
    List(&'a mut Vec<A>),
    Search { wanted: &'a A, found: bool },
}

impl<A: PartialEq> Actions<'_, A> {
    /// Lists one action.
    #[inline]
    pub fn push(&mut self, action: A) {
        match &mut self.0 {
            Purpose::List(list) => list.push(action),
            Purpose::Search { wanted, found } => *found |= action == **wanted,
        }
    }

    /// Lists several actions.
    #[inline]
    pub fn extend(&mut self, actions: impl IntoIterator<Item = A>) {
        match &mut self.0 {
            Purpose::List(list) => list.extend(actions),
            Purpose::Search { wanted, found } => {
                *found = *found || actions.into_iter().any(|action| action == **wanted)
            }
        }
    }
}

pub(crate) fn legal_actions<G: Game>(state: &G) -> Vec<G::Action> {
    let mut list = Vec::new();
    list_actions_into(state, &mut list);
    list
}

/// Uses the memory of `list` again.
#[inline]
pub(crate) fn list_actions_into<G: Game>(state: &G, list: &mut Vec<G::Action>) {
    list.clear();
    state.actions(&mut Actions(Purpose::List(list)));
}

pub(crate) type Memory = Option<Box<dyn Any + Send + Sync>>;

type Choose<G> =
    dyn Fn(&G, &[<G as Game>::Action], &mut Luck, &mut Memory) -> <G as Game>::Action + Send + Sync;

/// A player for tests and demos.
pub struct Bot<G: Game> {
    pub(crate) name: &'static str,
    pub(crate) choose: Box<Choose<G>>,
}

impl<G: Game> Bot<G> {
    /// A bot that calls `choose(view, actions, luck, memory)` on its turn.
    ///
    /// `View` is any type that the JSON of [`Game::view`] reads into; in a game that is not
    /// [hidden](Game::HIDDEN) it may be the state itself, which costs nothing. The luck is the
    /// bot's own. `Mind` is kept for one game; use `()` if there is nothing to remember.
    pub fn new<View, Mind, F>(name: &'static str, choose: F) -> Self
    where
        F: Fn(&View, &[G::Action], &mut Luck, &mut Mind) -> G::Action + Send + Sync + 'static,
        View: DeserializeOwned + 'static,
        Mind: Default + Send + Sync + 'static,
    {
        let choose =
            move |state: &G, actions: &[G::Action], luck: &mut Luck, memory: &mut Memory| {
                let mind = memory.get_or_insert_with(|| Box::new(Mind::default()));
                let mind = mind.downcast_mut().expect("each bot has its own memory");
                match (state as &dyn Any).downcast_ref() {
                    Some(whole_state) if !G::HIDDEN => choose(whole_state, actions, luck, mind),
                    _ => choose(&read_view(state), actions, luck, mind),
                }
            };
        Self { name, choose: Box::new(choose) }
    }
}

fn read_view<G: Game, View: DeserializeOwned>(state: &G) -> View {
    crate::json::write(&state.view(state.turn()))
        .and_then(|json| crate::json::read(&json))
        .unwrap_or_else(|error| fail(format!("the view does not fit the bot's type: {error}")))
}
