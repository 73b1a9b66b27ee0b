use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use sameluck::host::Rules;
use sameluck::{Catalog, Options, Replay};

use crate::campaign::Campaign;
use crate::checks::platform::Platform;
use crate::examine::Examiner;
use crate::exploits::Search;
use crate::fault::Meta;
use crate::isolate::on_fresh_thread;
use crate::plan::{Plan, Player, Subject};
use crate::{
    Check, CheckError, Finding, Recorded, Report, diagnosis, golden, own_module, promises, seeds,
};

const GOLDEN_GAMES: usize = 8;
const GOLDEN_STEPS: usize = 2000;
/// With a time, the first game may be this many times as long as the others, to reach its end.
const FIRST_GAME_LENGTH: usize = 10;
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
    builds_module: bool,
    golden: Option<PathBuf>,
    protects_golden: bool,
    time: Option<Duration>,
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
            builds_module: false,
            golden: None,
            protects_golden: false,
            time: None,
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
        Self {
            platform: Ok(Platform { rules: module, names: ["natively", "in WebAssembly"] }),
            ..self
        }
    }

    /// In a crate's test, builds its WebAssembly module and requires that this accepts the native
    /// games. It needs the target `wasm32-unknown-unknown`, and the `sameluck` command on `PATH` or
    /// in `SAMELUCK_COMMAND`.
    pub fn own_module(self) -> Self {
        Self { builds_module: true, ..self }
    }

    /// Compares the rules with the same ones in a second engine. `names` has both, as in "in Node".
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn second_engine(self, rules: Arc<dyn Rules>, names: [&'static str; 2]) -> Self {
        Self { platform: Ok(Platform { rules, names }), ..self }
    }

    /// Fits the check of a sealed game to about this time, by playing fewer and shorter games.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time).filter(|_| !self.rules.info().loads_state()), ..self }
    }

    /// Has [`record_golden`](Self::record_golden) refuse to replace replays of this version that no
    /// longer end as recorded, and report one of them.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn protect_golden(self) -> Self {
        Self { protects_golden: true, ..self }
    }

    /// Compares the rules with no second platform. The report gives `why` as the reason.
    ///
    /// It replaces an earlier [`module`](Self::module) or [`second_engine`](Self::second_engine).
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

    /// Runs the checks on one replay, such as a finding's. For a player's that does not verify, it
    /// also says where it diverged.
    pub fn replay(&self, replay: &Replay) -> Result<Report, CheckError> {
        Catalog::from_iter([self.rules.clone()]).find(&replay.game, replay.version)?;
        let info = Subject::of(&*self.rules)?;
        let steps = replay.actions.steps();
        let meta = replay.meta.as_ref().and_then(|meta| meta.to::<Meta>().ok());
        let is_from_finding = meta.is_some();
        if meta.as_ref().is_some_and(|meta| meta.check == Check::Exploit.name())
            && let Some(finding) = self.exploit_in(&info, replay)?
        {
            let mut campaign = Campaign::default();
            campaign.findings = vec![finding];
            campaign.games = 1;
            campaign.steps = steps;
            return Ok(Report { coverage: Vec::new(), ..self.report(&info, campaign) });
        }
        let player = match meta.and_then(|meta| meta.bot) {
            Some(name) => {
                info.require_bot(&name)?;
                Player::Bot { name, max_steps: steps as usize + 1 }
            }
            None => Player::Script(replay.actions.expanded().cloned().collect()),
        };
        let mut campaign =
            Campaign::of_one(self.examiner(), Plan::of_replay(&info, replay, player)?)?;
        campaign.capped.clear();
        let mut report = self.report(&info, campaign);
        // A step at which the rules fail is a finding already.
        if !is_from_finding && report.findings.iter().all(|finding| finding.check != Check::Rules) {
            report.findings.extend(diagnosis::of(
                &*self.rules,
                self.platform.as_ref().ok(),
                replay,
            )?);
        }
        if self.builds_module && report.findings.is_empty() && report.steps == steps {
            own_module::check(
                &*self.rules,
                &crate_folder(),
                std::slice::from_ref(replay),
                &mut report,
            )?;
        }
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
        let mut report = self.play()?;
        if report.findings.is_empty() && self.protects_golden {
            report.findings.extend(golden::first_broken(&*self.rules, folder)?);
        }
        if !report.findings.is_empty() {
            return Ok((report, None));
        }
        let plan = self.planner(Subject::of(&*self.rules)?, self.max_steps.min(GOLDEN_STEPS))?;
        let games = GOLDEN_GAMES.max(self.rules.info().bots.len());
        Ok((report, Some(golden::record(&*self.rules, folder, (0..games).map(plan))?)))
    }

    /// Runs the check in a test, and prints the report.
    ///
    /// Golden replays are in the crate's `golden/` unless another folder is set, and findings'
    /// replays are saved in its `.sameluck/`. With `SAMELUCK_RECORD_GOLDEN=1` in the environment
    /// it records the golden replays, with `force` in place of `1` even over broken ones of this
    /// version, and with `SAMELUCK_REPLAY=FILE` it checks only that replay.
    ///
    /// # Panics
    /// With the report, if there is a finding or the check cannot do its work.
    #[track_caller]
    pub fn assert_sound(mut self) {
        let home = crate_folder();
        self.golden.get_or_insert_with(|| home.join("golden"));
        self.protects_golden = env::var_os(RECORD_VARIABLE).is_none_or(|value| value != "force");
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
        if records && report.findings.iter().any(|finding| finding.check == Check::Golden) {
            report.notes.push(format!(
                "If this version was never released, {RECORD_VARIABLE}=force records over it."
            ));
        }
        if report.coverage.iter().any(|part| part.check == Check::Golden && !part.tested) {
            report.notes.push(format!("`{RECORD_VARIABLE}=1 cargo test` records golden replays."));
        }
        Ok(report)
    }

    fn play(&self) -> Result<Report, CheckError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| CheckError(format!("cannot start threads: {error}")))?;
        let info = Subject::of(&*self.rules)?;
        let usual = self.planner(info.clone(), self.max_steps)?;
        let plan = |index| self.time.into_iter().fold(usual(index), fit);
        let size = (self.games, self.max_steps);
        let campaign =
            pool.install(|| Campaign::of_games(self.examiner(), &plan, size, &self.progress))?;
        let mut report = self.report(&info, campaign);
        if report.findings.iter().all(|it| it.check != Check::Rules && !it.check.is_desync()) {
            promises::check(&self.rules, &usual(0), &mut report);
            seeds::check(&*self.rules, &usual, self.examiner().time / 8, &mut report)?;
            self.search(&usual).run(&mut report)?;
            report.coverage.sort_by_key(|part| part.check);
            if self.builds_module {
                let play =
                    |index| on_fresh_thread(|| golden::play(self.rules.open()?, &plan(index)));
                let games = (0..self.games).into_par_iter().map(|index| Ok(play(index)??));
                let games = pool.install(|| games.collect::<Result<Vec<_>, CheckError>>())?;
                own_module::check(&*self.rules, &crate_folder(), &games, &mut report)?;
            }
        }
        Ok(report)
    }

    fn exploit_in(
        &self,
        info: &Arc<Subject>,
        replay: &Replay,
    ) -> Result<Option<Finding>, CheckError> {
        let actions = Vec::from_iter(replay.actions.expanded().cloned());
        let plan = Plan::of_replay(info, replay, Player::Script(Vec::new()))?;
        self.search(&self.planner(info.clone(), self.max_steps)?).judge(&plan, &actions)
    }

    fn search<'a>(&'a self, plan: &'a (dyn Fn(usize) -> Plan + Sync)) -> Search<'a> {
        Search { rules: &*self.rules, plan, games: self.games, time: self.examiner().time }
    }

    fn planner(
        &self,
        info: Arc<Subject>,
        max_steps: usize,
    ) -> Result<impl Fn(usize) -> Plan + Sync, CheckError> {
        let options = self.options.clone().unwrap_or_default().resolve(&info.options)?;
        Ok(move |index| {
            Plan::of_game(&info, &self.seed, index, (&options, self.options.is_none()), max_steps)
        })
    }

    fn examiner(&self) -> Examiner<'_> {
        let time = self.time.unwrap_or(Duration::MAX);
        Examiner { rules: &*self.rules, platform: self.platform.as_ref().ok(), time }
    }

    fn report(&self, info: &Subject, campaign: Campaign) -> Report {
        Report::of(info, campaign, self.platform.as_ref().map_err(String::as_str), self.max_steps)
    }
}

fn crate_folder() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR")
        .map_or_else(|| env::current_dir().unwrap_or_default(), PathBuf::from)
}

/// Gives a game its share of the check's time. Its checks take about as long again as its first play.
fn fit(mut plan: Plan, time: Duration) -> Plan {
    plan.max_time = time / if plan.index == 0 { 3 } else { 20 };
    if let Player::Bot { max_steps, .. } = &mut plan.player
        && plan.index == 0
    {
        *max_steps *= FIRST_GAME_LENGTH;
    }
    plan
}
