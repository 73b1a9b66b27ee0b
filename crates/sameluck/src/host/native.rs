use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::action_json::{decode_exactly, encode_exactly, misreading};
use super::info::require_bot;
use super::portrait::loss_in;
use super::{
    Abilities, Chance, Conditions, GameInfo, Hooks, Host, KeptState, RandomBot, Rules, Unsaved,
};
use crate::copying::Method;
use crate::failure::guard;
use crate::game::{Memory, legal_actions, list_actions_into};
use crate::{ActionLog, Bot, Error, Events, Game, Json, Luck, Options, Reason};

/// The game `G`, compiled into this program, for a verifier, a check or the server.
pub fn rules<G: Game>() -> Arc<dyn Rules> {
    Arc::new(NativeRules::<G>(Arc::new(Definition::new())))
}

struct NativeRules<G: Game>(Arc<Definition<G>>);

impl<G: Game> Rules for NativeRules<G> {
    fn info(&self) -> &GameInfo {
        self.0.info()
    }

    fn open(&self) -> Result<Box<dyn Host>, Error> {
        Ok(Box::new(Native::of(self.0.clone())))
    }
}

struct Definition<G: Game> {
    /// Made on demand, so that a WebAssembly module need not hold the code for it.
    info: OnceLock<GameInfo>,
    bot_names: Vec<String>,
    bots: Vec<Bot<G>>,
}

impl<G: Game> Definition<G> {
    fn new() -> Self {
        let bots = G::bots();
        let own_names = bots.iter().map(|bot| bot.name).filter(|&name| name != "random");
        let bot_names = own_names.chain(["random"]).map(str::to_owned).collect();
        Self { info: OnceLock::new(), bot_names, bots }
    }

    fn info(&self) -> &GameInfo {
        self.info.get_or_init(|| GameInfo {
            id: G::ID.to_owned(),
            version: G::VERSION,
            options: G::OPTIONS
                .iter()
                .map(|option| (option.name().to_owned(), option.spec()))
                .collect(),
            hidden: G::HIDDEN,
            ranking: G::RANKING,
            bots: self.bot_names.clone(),
            state_form: G::FINGERPRINT.is_some().into(),
            tiebreak: G::TIEBREAK.is_some(),
            points: G::POINTS.is_some(),
            merge_key: G::MERGE_KEY.is_some(),
            opponents: G::OPPONENTS.map(str::to_owned),
            plays_all_seats: G::PLAYS_ALL_SEATS,
            public_rules: G::PUBLIC_RULES,
            ticks_per_second: G::TICKS_PER_SECOND,
            boards: G::boards().into_iter().map(|(name, board)| (name.to_owned(), board)).collect(),
        })
    }
}

/// The [`Host`] of a game that is compiled into this program. It cannot stop an endless loop.
pub struct Native<G: Game> {
    definition: Arc<Definition<G>>,
    state: Option<G>,
    /// By bot and seat.
    memories: Vec<((usize, usize), Memory)>,
}

impl<G: Game> Default for Native<G> {
    fn default() -> Self {
        Self::of(Arc::new(Definition::new()))
    }
}

/// The bots' memories are not cloned.
impl<G: Game + Clone> Clone for Native<G> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), ..Self::of(self.definition.clone()) }
    }
}

impl<G: Game> Native<G> {
    fn of(definition: Arc<Definition<G>>) -> Self {
        Self { definition, state: None, memories: Vec::new() }
    }

    pub(crate) fn bot_names(&self) -> &[String] {
        &self.definition.bot_names
    }

    pub(crate) fn game(&self) -> Result<&G, Error> {
        self.state.as_ref().ok_or_else(no_game)
    }

    pub(crate) fn game_mut(&mut self) -> Result<&mut G, Error> {
        self.state.as_mut().ok_or_else(no_game)
    }

    fn start(
        &mut self,
        options: &Options,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        self.state = Some(guard(|| G::setup(&mut Luck::new(chance, G::HIDDEN), options, events))?);
        Ok(())
    }

    pub(crate) fn snapshot_by(&self, method: Method<G>) -> Result<Option<KeptState>, Error> {
        match method {
            Method::Automatic | Method::Replay => Ok(None),
            Method::Json => Ok(self.whole_state()?.map(KeptState::Json)),
            Method::Copy { copy, keep } => self.ask(|game| Some(KeptState::Copy(keep(game, copy)))),
        }
    }

    fn ask<T>(&self, question: impl FnOnce(&G) -> T) -> Result<T, Error> {
        let game = self.game()?;
        guard(|| question(game))
    }
}

impl<G: Game> Host for Native<G> {
    fn info(&self) -> &GameInfo {
        self.definition.info()
    }

    fn conditions(&self, options: &Options) -> Result<Conditions, Error> {
        guard(|| Conditions {
            seats: G::seats(options),
            generator: G::generator(options),
            stake: G::stake(options),
        })
    }

    fn daily(&self, date: &str) -> Result<Options, Error> {
        guard(|| G::daily(date))
    }

    fn setup(
        &mut self,
        options: &Options,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        self.memories.clear();
        self.start(options, chance, events)
    }

    fn set_up_again(&mut self, options: &Options, chance: &mut Chance) -> Result<(), Error> {
        self.start(options, chance, &mut Events::default())
    }

    fn state(&self) -> Result<String, Error> {
        self.ask(|game| match G::FINGERPRINT {
            Some(fingerprint) => fingerprint(game)
                .map(Json::into_string)
                .map_err(|error| not_json("the fingerprint", error)),
            None => crate::json::write(game).map_err(|error| not_json_at("state", game, error)),
        })?
    }

    fn load(&mut self, state: &str) -> Result<(), Error> {
        if G::FINGERPRINT.is_some() {
            return Err(
                Reason::RulesFailed.because("a game with a fingerprint is reached only by playing")
            );
        }
        let unfit = |error| {
            Reason::RulesFailed.because(format!("the state does not fit the rules: {error}"))
        };
        self.state = Some(guard(|| crate::json::read(state))?.map_err(unfit)?);
        Ok(())
    }

    fn may_hide_state(&self) -> bool {
        !matches!(G::SNAPSHOTS.0, Method::Json)
    }

    fn snapshot(&self) -> Result<Option<KeptState>, Error> {
        self.snapshot_by(G::SNAPSHOTS.0)
    }

    fn restore(&mut self, kept: &KeptState) -> Result<(), Error> {
        let copy = match kept {
            KeptState::Json(state) => return self.load(state),
            KeptState::Copy(copy) => guard(|| copy())?.downcast(),
        };
        let copy = copy.map_err(|_| Reason::Malformed.because("the snapshot is of other rules"))?;
        self.state = Some(*copy);
        Ok(())
    }

    fn view(&self, seat: usize) -> Result<Json, Error> {
        self.ask(|game| match (game.view(seat), G::FINGERPRINT) {
            (view, Some(_)) => Json::portrait(&view).map_err(|error| not_json("the view", error)),
            (view, None) => Json::of(&view).map_err(|error| not_json_at("view", &view, error)),
        })?
    }

    fn turn(&self) -> Result<usize, Error> {
        self.ask(G::turn)
    }

    fn scores(&self) -> Result<Option<Vec<i64>>, Error> {
        self.ask(G::scores)
    }

    fn tiebreak(&self) -> Result<i64, Error> {
        self.ask(G::TIEBREAK.ok_or_else(|| lacks("tiebreak"))?)
    }

    fn actions(&self) -> Result<Vec<Json>, Error> {
        self.ask(|game| {
            legal_actions(game).iter().map(|action| encode("an action", action)).collect()
        })?
    }

    fn allows(&self, action: &Json) -> Result<bool, Error> {
        self.ask(|game| decode_exactly::<G>(action).is_some_and(|action| game.allows(&action)))
    }

    fn misreading(&self, action: &Json) -> Option<String> {
        guard(|| misreading::<G>(action)).ok()?
    }

    fn step(
        &mut self,
        action: &Json,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error> {
        let unfit = |error| {
            Reason::RulesFailed.because(format!("{} is no action: {error}", action.brief()))
        };
        let game = self.game_mut()?;
        guard(|| {
            action.to().map(|action| game.step(&action, &mut Luck::new(chance, G::HIDDEN), events))
        })?
        .map_err(unfit)
    }

    fn play(
        &mut self,
        actions: &ActionLog,
        chance: &mut Chance,
        steps: &Cell<u64>,
    ) -> Result<(), Error> {
        let game = self.game_mut()?;
        guard(|| {
            let decoded: Vec<_> = actions.table().iter().map(decode_exactly::<G>).collect();
            let mut luck = Luck::new(chance, G::HIDDEN);
            let mut events = Events::default();
            for run in actions.runs() {
                let Some(Some(action)) = decoded.get(run.action as usize) else { return };
                for _ in 0..run.count {
                    if !game.allows(action) {
                        return;
                    }
                    game.step(action, &mut luck, &mut events);
                    let has_ended = game.scores().is_some();
                    steps.set(steps.get() + 1);
                    if has_ended {
                        return;
                    }
                }
            }
        })
    }

    fn bot(&mut self, name: &str, chance: &mut Chance) -> Result<Json, Error> {
        require_bot(G::ID, self.bot_names(), name)?;
        let game = self.state.as_ref().ok_or_else(no_game)?;
        guard(|| {
            let actions = legal_actions(game);
            let mut luck = Luck::new(chance, G::HIDDEN);
            match self.definition.bots.iter().enumerate().find(|(_, bot)| bot.name == name) {
                Some((index, bot)) => {
                    let owner = (index, game.turn());
                    let memory = match self.memories.iter().position(|(known, _)| *known == owner) {
                        Some(place) => &mut self.memories[place].1,
                        None => &mut self.memories.push_mut((owner, None)).1,
                    };
                    encode_exactly::<G>(
                        &(bot.choose)(game, &actions, &mut luck, memory),
                        Reason::RulesFailed,
                    )
                }
                None if actions.is_empty() => {
                    Err(Reason::RulesFailed.because("the game runs, and lists no action"))
                }
                None => encode_exactly::<G>(luck.pick(&actions), Reason::RulesFailed),
            }
        })?
    }

    fn abilities(&self) -> Result<Abilities, Error> {
        // The default view is a reference to the state.
        let is_own =
            |game: &G| std::any::type_name_of_val(&game.view(0)) != std::any::type_name::<&G>();
        Ok(Abilities {
            has_view: self.ask(is_own).unwrap_or(false),
            has_fingerprint: G::FINGERPRINT.is_some(),
            ..Abilities::default()
        })
    }
}

impl<G: Game> Hooks for Native<G> {
    fn unsaved(&self) -> Result<Vec<Unsaved>, Error> {
        self.ask(|game| Vec::from_iter(loss_in("state", game)))
    }

    fn points(&self) -> Result<Vec<i64>, Error> {
        self.ask(G::POINTS.ok_or_else(|| lacks("points"))?)
    }

    fn merge_key(&self) -> Result<String, Error> {
        self.ask(G::MERGE_KEY.ok_or_else(|| lacks("merge key"))?)
    }

    fn play_randomly(
        &mut self,
        seed: &str,
        chance: &mut Chance,
        steps: &Cell<u64>,
        limit: u64,
    ) -> Result<(), Error> {
        if self.definition.bots.iter().any(|own| own.name == "random") {
            return Ok(());
        }
        let game = self.game_mut()?;
        guard(|| {
            let mut luck = Luck::new(chance, G::HIDDEN);
            let mut events = Events::default();
            let mut bot = RandomBot::new(seed);
            let mut listed = Vec::new();
            for step in steps.get()..limit {
                if game.scores().is_some() {
                    return;
                }
                list_actions_into(game, &mut listed);
                let picked = bot.pick(step, listed.len()).map(|index| &listed[index]);
                let Some(action) = picked.filter(|action| game.allows(action)) else { return };
                game.step(action, &mut luck, &mut events);
                steps.set(step + 1);
            }
        })
    }

    fn redeal(&mut self, seat: usize, chance: &mut Chance) -> Result<bool, Error> {
        let game = self.game_mut()?;
        guard(|| game.redeal(seat, &mut Luck::new(chance, G::HIDDEN)))?;
        Ok(!std::mem::take(&mut chance.no_redeal))
    }

    fn bots_remember(&self) -> Result<bool, Error> {
        Ok(self.memories.iter().flat_map(|(_, memory)| memory).any(|mind| size_of_val(&**mind) > 0))
    }
}

/// Names the field at fault, and the remedy.
fn not_json_at(root: &str, value: &impl Serialize, error: serde_json::Error) -> Error {
    match loss_in(root, value) {
        Some(loss) => Reason::RulesFailed.because(format!(
            "the {root} is not JSON: {loss}. Give the game `const FINGERPRINT: Option<Fingerprint<Self>> = Some(Json::portrait)`"
        )),
        None => not_json(&format!("the {root}"), error),
    }
}

fn encode(what: &str, value: &impl Serialize) -> Result<Json, Error> {
    Json::of(value).map_err(|error| not_json(what, error))
}

fn not_json(what: &str, error: serde_json::Error) -> Error {
    Reason::RulesFailed.because(format!("{what} is not JSON: {error}"))
}

fn lacks(part: &str) -> Error {
    Reason::RulesFailed.because(format!("the game has no {part}"))
}

fn no_game() -> Error {
    Reason::RulesFailed.because("no game has been set up")
}
