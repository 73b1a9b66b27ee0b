use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sameluck::host::{GameInfo, Rules};
use sameluck::{Catalog, Options, Replay};

use crate::checks::platform::Platform;
use crate::examine::Examiner;
use crate::fault::Meta;
use crate::plan::{Plan, Player};
use crate::survey::Survey;
use crate::{Check, CheckError, Node, Recorded, Report, golden};

const GOLDEN_GAMES: usize = 8;
const GOLDEN_STEPS: usize = 2000;
const REPLAY_VARIABLE: &str = "SAMELUCK_REPLAY";
const RECORD_VARIABLE: &str = "SAMELUCK_RECORD_GOLDEN";

/// A check of one game, and its settings.
///
/// ```
/// # use sameluck_games::guess::Guess;
/// let report = sameluck_check::Checker::new(sameluck::rules::<Guess>()).games(3).run()?;
/// assert!(report.findings.is_empty(), "{report}");
/// # Ok::<(), sameluck_check::CheckError>(())
/// ```
pub struct Checker {
    rules: Arc<dyn Rules>,
    games: usize,
    max_steps: usize,
    seed: String,
    options: Option<Options>,
    threads: usize,
    platform: Result<Platform, String>,
    golden: Option<PathBuf>,
    progress: Box<dyn Fn(u64) + Send + Sync>,
}

impl Checker {
    /// The default of [`games`](Self::games).
    pub const GAMES: usize = 500;
    /// The default of [`max_steps`](Self::max_steps).
    pub const MAX_STEPS: usize = 5000;

    /// A check of `rules` with the default settings.
    pub fn new(rules: Arc<dyn Rules>) -> Self {
        Self {
            rules,
            games: Self::GAMES,
            max_steps: Self::MAX_STEPS,
            seed: String::new(),
            options: None,
            threads: 0,
            platform: Err("no WebAssembly module was given to compare with".to_owned()),
            golden: None,
            progress: Box::new(|_| ()),
        }
    }

    /// How many games the bots play, at least 1.
    pub fn games(self, games: usize) -> Self {
        Self { games: games.max(1), ..self }
    }

    /// The cap on one game's steps, at least 1.
    pub fn max_steps(self, max_steps: usize) -> Self {
        Self { max_steps: max_steps.max(1), ..self }
    }

    /// Another seed gives other games. Each game's own seed comes from this and its number.
    pub fn seed(self, seed: &str) -> Self {
        Self { seed: seed.to_owned(), ..self }
    }

    /// Plays every game with these options. By default one game in four has random ones.
    pub fn options(self, options: Options) -> Self {
        Self { options: Some(options), ..self }
    }

    /// How many games run at once. The default, 0, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Compares native rules with their WebAssembly module, which `sameluck-sandbox` loads.
    pub fn module(self, module: Arc<dyn Rules>) -> Self {
        Self { platform: Ok(Platform::Module(module)), ..self }
    }

    /// Compares JavaScript rules in the sandbox with the same rules in Node.
    #[doc(hidden)]
    pub fn node(self, node: Node) -> Self {
        Self { platform: Ok(Platform::Node(node)), ..self }
    }

    /// Leaves out the platform check, and has the report say why.
    #[doc(hidden)]
    pub fn one_platform(self, why: &str) -> Self {
        Self { platform: Err(why.to_owned()), ..self }
    }

    /// The folder of the golden replays. It need not exist.
    pub fn golden(self, folder: impl Into<PathBuf>) -> Self {
        Self { golden: Some(folder.into()), ..self }
    }

    /// Calls `report` with the number of games that are done.
    pub fn progress(self, report: impl Fn(u64) + Send + Sync + 'static) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Has the bots play, and runs every check.
    pub fn run(&self) -> Result<Report, CheckError> {
        let mut report = self.play()?;
        if !report.findings.iter().any(|finding| finding.check.is_desync()) {
            let (finding, coverage) = golden::check(&*self.rules, self.golden.as_deref())?;
            report.findings.extend(finding);
            report.coverage.push(coverage);
        }
        Ok(report)
    }

    /// Runs the checks on one replay, such as a finding's or a player's.
    pub fn replay(&self, replay: &Replay) -> Result<Report, CheckError> {
        Catalog::from_iter([self.rules.clone()]).find(&replay.game, replay.version)?;
        let (info, steps) = (self.info()?, replay.actions.steps());
        let player = match replay.meta.as_ref().and_then(|meta| meta.to::<Meta>().ok()?.bot) {
            Some(name) => {
                info.require_bot(&name)?;
                Player::Bot { name, max_steps: steps as usize + 1 }
            }
            None => Player::Script(replay.actions.expanded().cloned().collect()),
        };
        let mut survey = Survey::of_one(self.examiner(), Plan::of_replay(&info, replay, player)?)?;
        survey.capped.clear();
        let mut report = self.report(survey);
        if report.findings.is_empty() && report.steps < steps {
            report.notes.push(format!(
                "Step {} of the replay is not legal, so the check ends before it.",
                report.steps
            ));
        }
        Ok(report)
    }

    /// Runs every check but `golden`. If they find nothing, replaces the golden replays.
    pub fn record_golden(&self) -> Result<(Report, Option<Recorded>), CheckError> {
        let folder = self.golden.as_deref();
        let folder = folder
            .ok_or(CheckError("there is no folder to record golden replays in".to_owned()))?;
        let report = self.play()?;
        if !report.findings.is_empty() {
            return Ok((report, None));
        }
        let plan = self.planner(self.max_steps.min(GOLDEN_STEPS))?;
        let games = GOLDEN_GAMES.max(self.rules.info().bots.len());
        Ok((report, Some(golden::record(&*self.rules, folder, (0..games).map(plan))?)))
    }

    /// Runs the check in a test, and prints the report.
    ///
    /// Golden replays are in the crate's `golden/` unless another folder is set, and findings'
    /// replays are saved in its `.sameluck/`. With `SAMELUCK_RECORD_GOLDEN=1` in the environment
    /// it records the golden replays, and with `SAMELUCK_REPLAY=FILE` it checks only that replay.
    ///
    /// # Panics
    /// With the report, if there is a finding or the check cannot do its work.
    #[track_caller]
    pub fn assert_sound(mut self) {
        let home = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        self.golden.get_or_insert_with(|| home.join("golden"));
        match self.run_as_test(&home) {
            Ok(report) if report.findings.is_empty() => print!("{report}"),
            Ok(report) => panic!("\n{report}"),
            Err(error) => panic!("{error}"),
        }
    }

    fn run_as_test(&self, home: &Path) -> Result<Report, CheckError> {
        if let Some(file) = env::var_os(REPLAY_VARIABLE) {
            // The variable reaches the tests of every game in the crate.
            let replays = golden::read(file.as_ref())?;
            if let Some((_, replay)) =
                replays.iter().find(|(_, replay)| replay.game == self.rules.info().id)
            {
                return self.replay(replay);
            }
        }
        let records =
            env::var_os(RECORD_VARIABLE).is_some_and(|value| !value.is_empty() && value != "0");
        let mut report = if records { self.record_golden()?.0 } else { self.run()? };
        if let Err(error) = report.save_replays(&home.join(".sameluck")) {
            report.notes.push(error.0);
        }
        for finding in &mut report.findings {
            let file = finding.file.as_ref().filter(|_| finding.replay_suffices);
            let file = file.map(|file| file.display().to_string().replace('\'', r"'\''"));
            let setting =
                file.map(|file| format!("{REPLAY_VARIABLE}='{file}' ")).unwrap_or_default();
            finding.command = Some(format!("{setting}cargo test"));
        }
        if report.coverage.iter().any(|part| part.check == Check::Golden && !part.tested) {
            report.notes.push(format!("`{RECORD_VARIABLE}=1 cargo test` records golden replays."));
        }
        Ok(report)
    }

    fn play(&self) -> Result<Report, CheckError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| CheckError(format!("cannot start threads: {error}")))?;
        let (plan, size) = (self.planner(self.max_steps)?, (self.games, self.max_steps));
        Ok(self.report(
            pool.install(|| Survey::of_games(self.examiner(), &plan, size, &self.progress))?,
        ))
    }

    fn planner(&self, max_steps: usize) -> Result<impl Fn(usize) -> Plan + Sync, CheckError> {
        let info = self.info()?;
        let options = self.options.clone().unwrap_or_default().resolve(&info.options)?;
        Ok(move |index| {
            Plan::of_game(&info, &self.seed, index, (&options, self.options.is_none()), max_steps)
        })
    }

    fn info(&self) -> Result<Arc<GameInfo>, CheckError> {
        let info = self.rules.info();
        info.validate()?;
        info.require_bot("random")?;
        Ok(Arc::new(info.clone()))
    }

    fn examiner(&self) -> Examiner<'_> {
        Examiner { rules: &*self.rules, platform: self.platform.as_ref().ok() }
    }

    fn report(&self, survey: Survey) -> Report {
        Report::of(
            self.rules.info(),
            survey,
            self.platform.as_ref().map_err(String::as_str),
            self.max_steps,
        )
    }
}
