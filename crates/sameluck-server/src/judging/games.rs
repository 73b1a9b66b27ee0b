//! The games on offer, with every version that replays may name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sameluck::host::Rules;
use sameluck::{Catalog, GameInfo, Options, Reason};
use sameluck_sandbox::{Budget, Engine, Source};
use sha2::{Digest, Sha256};

use crate::Error;
use crate::boards::{boards_of, require_sound_boards};
use crate::judging::RulesWithFallbacks;

/// A game as the operator gives it.
pub(crate) enum OfferedGame {
    /// Native rules, and the same rules as a module where there is one.
    Linked(Arc<dyn Rules>, Option<Source>),
    Sandboxed(Source),
}

pub(crate) struct Games {
    /// The offered versions, and the stored ones of the same games.
    pub catalog: Catalog,
    pub engine: Engine,
    pub budget: Budget,
    /// The offered versions, by id and version.
    pub offered: BTreeMap<(String, u32), Arc<dyn Rules>>,
    pub sources: BTreeMap<(String, u32), Source>,
    /// A fingerprint differs whenever its code may have changed.
    pub fingerprints: BTreeMap<(String, u32), Vec<u8>>,
    /// The offered versions that go on with the file that an earlier release has built.
    pub kept_files: BTreeSet<(String, u32)>,
    /// What each game's files say today, even where an earlier build is played.
    pub declared: BTreeMap<String, GameInfo>,
    linked: Vec<Arc<dyn Rules>>,
}

impl Games {
    /// A later offer replaces an earlier one of the same id and version.
    pub fn load(offers: Vec<OfferedGame>, engine: Engine, budget: Budget) -> Result<Self, Error> {
        let mut games = Self {
            catalog: Catalog::default(),
            engine,
            budget,
            offered: BTreeMap::new(),
            sources: BTreeMap::new(),
            fingerprints: BTreeMap::new(),
            kept_files: BTreeSet::new(),
            declared: BTreeMap::new(),
            linked: Vec::new(),
        };
        for offer in offers {
            let (rules, source) = match offer {
                OfferedGame::Linked(rules, source) => {
                    (games.linked.push_mut(rules).clone(), source)
                }
                OfferedGame::Sandboxed(source) => (
                    source
                        .load_on(engine, &games.budget)
                        .map_err(|error| Error::Refused(error.to_string()))?,
                    Some(source),
                ),
            };
            let info = rules.info();
            info.validate().map_err(|error| Error::Refused(format!("{}: {error}", info.id)))?;
            require_sound_boards(info).map_err(Error::Refused)?;
            games.offered.insert((info.id.clone(), info.version), rules.clone());
            games.add(rules, source);
        }
        let infos = games.offered.iter().map(|((id, _), rules)| (id.clone(), rules.info().clone()));
        games.declared = infos.collect();
        Ok(games)
    }

    pub fn add(&mut self, rules: Arc<dyn Rules>, source: Option<Source>) {
        let key = (rules.info().id.clone(), rules.info().version);
        let of_code = |source: &Source| Sha256::digest(source.to_bytes()).to_vec();
        self.fingerprints
            .insert(key.clone(), source.as_ref().map_or_else(program_fingerprint, of_code));
        match source {
            Some(source) => self.sources.insert(key, source),
            None => self.sources.remove(&key),
        };
        self.catalog.add(rules);
    }

    /// Loads code that the database has kept.
    pub fn load_stored(
        &self,
        game: &str,
        version: u32,
        bytes: &[u8],
    ) -> Result<(Arc<dyn Rules>, Source), Error> {
        let unusable = |error: String| {
            Error::Refused(format!("cannot load the stored {game} version {version}: {error}"))
        };
        let source = Source::from_bytes(bytes).map_err(|error| unusable(error.to_string()))?;
        let rules = load_stored_source(&source, self.engine, &self.budget);
        Ok((rules.map_err(|error| unusable(error.to_string()))?, source))
    }

    pub fn is_linked(&self, rules: &Arc<dyn Rules>) -> bool {
        self.linked.iter().any(|linked| Arc::ptr_eq(linked, rules))
    }

    /// The rules to verify stored runs by, with QuickJS as a fallback if they are sandboxed.
    pub fn with_fallbacks(
        &self,
        rules: Arc<dyn Rules>,
        source: Option<&Source>,
    ) -> RulesWithFallbacks {
        let second = source.filter(|_| !self.is_linked(&rules) && self.engine != Engine::QuickJs);
        RulesWithFallbacks::new(rules, self.budget).or_else(
            "in QuickJS",
            second.cloned(),
            Engine::QuickJs,
        )
    }

    /// Whether this version's code is kept from players. What the game says today holds for its
    /// earlier versions too, which may have the same answers in them.
    pub fn is_secret(&self, version: &GameInfo) -> bool {
        let hides = |info: &GameInfo| info.hidden && !info.public_rules;
        let today = self.declared.get(&version.id).unwrap_or(version);
        hides(today) || (hides(version) && !today.public_rules)
    }

    /// Refuses a game with a board on which a player could choose their opponents' moves.
    pub fn require_fair_boards(&self) -> Result<(), Error> {
        for rules in self.current().into_values() {
            for (name, board) in boards_of(rules.info()) {
                let Ok(options) = board.options.resolve(&rules.info().options) else { continue };
                if let Ok(Some(fault)) = self.unfair_seats(&**rules, &name, &options) {
                    return Err(Error::Refused(fault));
                }
            }
        }
        Ok(())
    }

    /// Says why a board cannot be played with these options, if a player would move for others.
    pub fn unfair_seats(
        &self,
        rules: &dyn Rules,
        board: &str,
        options: &Options,
    ) -> Result<Option<String>, sameluck::Error> {
        let info = rules.info();
        let is_on_purpose =
            self.declared.get(&info.id).is_some_and(|declared| declared.plays_all_seats);
        if info.hidden || info.opponents.is_some() || is_on_purpose {
            return Ok(None);
        }
        let seats = rules.open()?.conditions(options)?.seats;
        Ok((seats > 1).then(|| {
            format!(
                "the board {board:?} of {} cannot be served: the game has {seats} seats, and a player \
                 could choose the others' moves. Set `opponents` to the bot that plays them and raise \
                 the version, or say `opponents: false` if one player is meant to make every move",
                info.id
            )
        }))
    }

    /// For each game, the version that new challenges get: the highest on offer.
    pub fn current(&self) -> BTreeMap<&str, &Arc<dyn Rules>> {
        self.offered.iter().map(|((id, _), rules)| (id.as_str(), rules)).collect()
    }
}

/// Stored code may have been accepted in QuickJS, with syntax that this Node lacks.
pub(super) fn load_stored_source(
    source: &Source,
    engine: Engine,
    budget: &Budget,
) -> Result<Arc<dyn Rules>, sameluck::Error> {
    source.load_on(engine, budget).or_else(|error| match error.reason {
        Reason::Malformed => source.load_on(Engine::QuickJs, budget).or(Err(error)),
        _ => Err(error),
    })
}

/// Linked rules cannot be told apart from their program, so any new build counts as a change.
fn program_fingerprint() -> Vec<u8> {
    let program = std::env::current_exe().and_then(|path| path.metadata());
    let stamp = program.and_then(|file| Ok((file.len(), file.modified()?)));
    format!("{:?}", stamp.unwrap_or_else(|_| (0, std::time::SystemTime::now()))).into_bytes()
}
