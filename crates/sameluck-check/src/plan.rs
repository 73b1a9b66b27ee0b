//! What one game of a check is to be: its seed, its options and who plays.

use std::sync::Arc;
use std::time::Duration;

use sameluck::host::{Abilities, Chance, GameInfo, KeptState, Rules};
use sameluck::rng::cyrb128;
use sameluck::{Events, GeneratorSpec, Json, OptionSpec, Options, Replay};

use crate::isolate::on_fresh_host;
use crate::{CheckError, realm};

/// One game in this many has other options than the defaults.
const VARIED_EVERY: usize = 4;
/// The JSON that one game may produce before it is cut short, which bounds the memory.
const MAX_BYTES: usize = 128 << 20;
/// An option's extreme can make a game a thousand times slower, and must not take all the time.
const MAX_BYTES_IF_VARIED: usize = 1 << 20;

#[derive(Clone)]
pub enum Player {
    Bot {
        name: String,
        max_steps: usize,
    },
    /// It is followed as far as it is legal.
    Script(Vec<Json>),
}

/// What is known of the game before it is played.
pub struct Subject {
    info: GameInfo,
    pub abilities: Abilities,
    pub lacks_allows: bool,
    /// Whether the check compares the variables of its modules. A `fingerprint` replaces that.
    pub compares_variables: bool,
    /// Whether its snapshots are copies that the game makes itself.
    pub copies_state: bool,
}

impl Subject {
    pub fn of(rules: &dyn Rules) -> Result<Arc<Self>, CheckError> {
        let info = rules.info().clone();
        info.validate()?;
        info.require_bot("random")?;
        let host = &mut *rules.open()?;
        let abilities = host.abilities()?;
        Ok(Arc::new(Self {
            lacks_allows: realm::lacks_allows(host)?,
            compares_variables: !abilities.has_fingerprint && realm::shows_variables(host)?,
            copies_state: host.may_hide_state() && makes_copies(rules)?,
            info,
            abilities,
        }))
    }

    /// A sealed game's state is no JSON, so without a `view` there is none to ask for.
    pub fn has_views(&self) -> bool {
        self.loads_state() || !self.abilities.lacks_view
    }
}

/// If the set-up fails, the first game will say so.
fn makes_copies(rules: &dyn Rules) -> Result<bool, CheckError> {
    on_fresh_host(rules, |host| {
        let options = Options::default().resolve(&rules.info().options)?;
        let mut snapshot = || {
            let mut chance = Chance::new("copies", &host.conditions(&options)?.generator)?;
            host.setup(&options, &mut chance, &mut Events::default())?;
            host.snapshot()
        };
        Ok(matches!(snapshot(), Ok(Some(KeptState::Copy(_)))))
    })
}

impl std::ops::Deref for Subject {
    type Target = GameInfo;

    fn deref(&self) -> &GameInfo {
        &self.info
    }
}

#[derive(Clone)]
pub struct Plan {
    pub info: Arc<Subject>,
    pub seed: String,
    /// Resolved.
    pub options: Options,
    pub generator: Option<GeneratorSpec>,
    pub player: Player,
    pub max_bytes: usize,
    /// The first play is cut short after this long.
    pub max_time: Duration,
    /// Shifts which steps are sampled, so that games cover different ones.
    pub index: usize,
}

impl Plan {
    /// Game `index` of a run. It depends on nothing else, so any core may play it.
    pub fn of_game(
        info: &Arc<Subject>,
        run_seed: &str,
        index: usize,
        (options, may_vary): (&Options, bool),
        max_steps: usize,
    ) -> Self {
        let seed = seed_of(&format!("{run_seed}\0{index}"));
        let varies = may_vary && !info.options.is_empty();
        let is_varied = varies && index % VARIED_EVERY == VARIED_EVERY - 1;
        // The bots take turns in the varied games, and apart from that in the others.
        let varied_before = if varies { index / VARIED_EVERY } else { 0 };
        let turn = if is_varied { varied_before } else { index - varied_before };
        let name = info.bots[turn % info.bots.len()].clone();
        Self {
            info: info.clone(),
            options: if is_varied { vary(info, &seed) } else { options.clone() },
            seed,
            generator: None,
            player: Player::Bot { name, max_steps },
            max_bytes: if is_varied { MAX_BYTES_IF_VARIED } else { MAX_BYTES },
            max_time: Duration::MAX,
            index,
        }
    }

    pub fn of_replay(
        info: &Arc<Subject>,
        replay: &Replay,
        player: Player,
    ) -> Result<Self, sameluck::Error> {
        Ok(Self {
            info: info.clone(),
            seed: replay.seed.clone(),
            options: replay.options.resolve(&info.options)?,
            generator: replay.generator.clone(),
            player,
            max_bytes: usize::MAX,
            max_time: Duration::MAX,
            index: 0,
        })
    }

    pub fn scripted(&self, actions: &[Json]) -> Self {
        let player = Player::Script(actions.to_vec());
        Self { player, max_bytes: usize::MAX, max_time: Duration::MAX, ..self.clone() }
    }

    /// The same game, in which a bot stops after `steps` at the latest.
    pub fn capped(mut self, steps: usize) -> Self {
        if let Player::Bot { max_steps, .. } = &mut self.player {
            *max_steps = steps.min(*max_steps);
        }
        self
    }

    /// The frame of the fault, in a plan that ends at one.
    pub fn last_frame(&self) -> usize {
        match &self.player {
            Player::Bot { max_steps, .. } => max_steps.saturating_sub(1),
            Player::Script(actions) => actions.len(),
        }
    }

    /// The same options and player, with other luck.
    pub fn reseeded(&self, attempt: usize) -> Self {
        Self { seed: seed_of(&format!("{}\0other\0{attempt}", self.seed)), ..self.clone() }
    }

    /// An unrelated game with the default options. It leaves behind whatever the rules keep outside their state.
    pub fn unrelated(&self) -> Self {
        let defaults = self.info.options.iter();
        let options =
            defaults.fold(Options::default(), |all, (name, spec)| all.with(name, &spec.default));
        Self { options, ..self.reseeded(0) }
    }

    pub fn bot(&self) -> Option<&str> {
        match &self.player {
            Player::Bot { name, .. } => Some(name),
            Player::Script(_) => None,
        }
    }

    pub fn replay(&self, actions: &[Json]) -> Replay {
        let mut replay = Replay::new(&self.info.id, self.info.version, &self.seed);
        replay.options = self.options.clone();
        replay.generator = self.generator.clone();
        replay.actions = actions.iter().collect();
        replay
    }
}

/// 128 bits, so that a view never holds it by accident.
fn seed_of(text: &str) -> String {
    cyrb128(text).map(|word| format!("{word:08x}")).concat()
}

fn vary(info: &GameInfo, seed: &str) -> Options {
    let mut chance = Chance::for_bot(seed, u64::MAX);
    let mut below = |n: usize| chance.draws().below("below", n as i64).unwrap_or(0) as usize;
    info.options.iter().fold(Options::default(), |options, (name, spec)| {
        let values = values_to_try(spec, below(1000) as f64 / 1000.0);
        options.with(name, &values[below(values.len())])
    })
}

/// Every choice; or a range's ends, its default and a value at `fraction` of it. Only the game knows
/// which texts make sense, such as dates, so a text keeps its default.
fn values_to_try(spec: &OptionSpec, fraction: f64) -> Vec<Json> {
    let mut values = spec.choices.clone().unwrap_or_else(|| vec![spec.default.clone()]);
    if let (Some(min), Some(max)) = (&spec.min, &spec.max) {
        values.extend([min.clone(), max.clone()]);
        if let (Ok(low), Ok(high)) = (min.to::<f64>(), max.to::<f64>()) {
            values.extend(Json::of(&(low + ((high - low) * fraction).floor())));
        }
    }
    values
}
