//! What must come out the same on every engine.

mod batches;
mod isolation;
mod library_generators;
mod modules;
mod sandboxed_globals;
mod script;
mod script_limits;
mod sealed;
mod typescript;
mod wasm;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sameluck::host::Rules;
use sameluck::{Error, HostedSession, Json, Outcome, Reason, Replay, Setup};
use sameluck_sandbox::{Budget, Engine, Shortage, Source};
use tempfile::TempDir;

use super::ENGINE;

const PATIENT: Budget =
    Budget::new().with_time(Duration::from_secs(600)).with_memory_bytes(64 << 20);
const HASTY: Budget = PATIENT.with_time(Duration::from_millis(500));

trait OnEngine {
    fn on_engine(&self, budget: &Budget) -> Result<Arc<dyn Rules>, Error>;
}

impl OnEngine for Source {
    fn on_engine(&self, budget: &Budget) -> Result<Arc<dyn Rules>, Error> {
        self.load_on(ENGINE, budget)
    }
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The first file is the game.
fn read(files: &[(&str, &str)]) -> Result<Source, Error> {
    Source::read(project(files).path().join(files[0].0))
}

/// TypeScript rules with `top` on line 1, and on line 7 `body`, which the action "go" runs.
/// `state.result` is the view.
fn rules_text(top: &str, body: &str) -> String {
    format!(
        r#"{top}
interface State {{ result: unknown }}
export default {{
  id: "test", version: 1, setup: (): State => ({{ result: null }}),
  step(state: State, action: string, luck: any, emit: any) {{
    if (action !== "go") return;
    {body}
  }},
  actions: () => ["go", "rest"], scores: () => null, view: (state: State) => state.result,
}};"#
    )
}

fn game(top: &str, body: &str, budget: &Budget) -> Arc<dyn Rules> {
    read(&[("rules.ts", &rules_text(top, body))]).unwrap().on_engine(budget).unwrap()
}

fn start(rules: &dyn Rules, seed: &str) -> HostedSession {
    HostedSession::start_on(rules.open().unwrap(), Setup::new(seed).listen()).unwrap()
}

/// The view after one "go".
fn result_of(rules: &dyn Rules) -> String {
    let mut session = start(rules, "1");
    session.act_json(&Json::text("go")).unwrap();
    session.view(0).unwrap().to_string()
}

fn replay_of(rules: &dyn Rules, actions: &[&str]) -> Replay {
    let mut replay = Replay::new(&rules.info().id, rules.info().version, "1");
    actions.iter().for_each(|action| replay.actions.push(&Json::text(action), 1));
    replay
}

fn verify(rules: &dyn Rules, actions: &[&str]) -> Result<Outcome, Error> {
    sameluck::verify(rules, &replay_of(rules, actions))
}

/// Plays `action` as step 2 of 4, in a batch and step by step, and expects the same fault of both.
#[track_caller]
fn assert_stopped(rules: &dyn Rules, action: &str, reason: Reason, words: &[&str]) {
    let in_batch = verify(rules, &["rest", "rest", action, "rest"]).map(drop);
    let mut session = start(rules, "1");
    let stepwise =
        ["rest", "rest", action].iter().try_for_each(|it| session.act_json(&Json::text(it)));
    for result in [in_batch, stepwise] {
        let error = result.expect_err(&format!("expected {reason:?} with {words:?}"));
        assert_eq!(error.reason, reason, "{error}");
        // A worker that is killed at a limit cannot say which step it had reached.
        if ENGINE != Engine::Node || reason == Reason::RulesFailed {
            assert_eq!(error.step, Some(2), "{error}");
        }
        assert_says(&error, words);
    }
    assert_eq!(verify(rules, &["rest"]).unwrap().steps, 1);
}

#[track_caller]
fn assert_says(error: &Error, words: &[&str]) {
    for word in words {
        assert!(error.message.contains(word), "{word:?} is not in {:?}", error.message);
    }
}
