//! Runs that take long share the verifiers, and can be stopped.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use sameluck::{Actions, Events, Game, Luck, Options, rules};
use sameluck_server::Config;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::queue::{eventually, scores_of};
use crate::support::{Site, TODAY, post_from};

/// The labels of the runs that a verifier has begun and not let go.
static UNDER_WAY: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// Each step takes a millisecond. An action is the run's label, or 0 to end it.
#[derive(Serialize, Deserialize)]
struct Drag {
    label: u32,
    has_ended: bool,
}

impl Game for Drag {
    const ID: &str = "drag";
    const VERSION: u32 = 1;
    type Action = u32;

    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self { label: 0, has_ended: false }
    }
    fn actions(&self, legal: &mut Actions<u32>) {
        legal.push(0);
    }
    fn allows(&self, _: &u32) -> bool {
        true
    }
    fn step(&mut self, &label: &u32, _: &mut Luck, _: &mut Events) {
        std::thread::sleep(Duration::from_millis(1));
        self.has_ended = label == 0;
        if !self.has_ended {
            self.label = label;
            UNDER_WAY.lock().unwrap().insert(label);
        }
    }
    fn scores(&self) -> Option<Vec<i64>> {
        self.has_ended.then(|| vec![1])
    }
}

impl Drop for Drag {
    fn drop(&mut self) {
        UNDER_WAY.lock().unwrap().remove(&self.label);
    }
}

const ENDLESS: u32 = 4_000_000;

fn drag(verifiers: usize) -> impl FnOnce(Config) -> Config {
    move |config| config.game(rules::<Drag>()).verifiers(verifiers)
}

/// Sends a run as a new player, and gives the location of its verdict. The run must take over a
/// second, or the answer could be the verdict itself.
async fn queue(site: &Site, client: u8, label: u32, steps: u32) -> String {
    let run = json!({"sameluck": 1, "game": "drag", "version": 1, "seed": TODAY, "actions": [label, 0], "repeats": [steps, 1]});
    let request = post_from(client, &scores_of("drag"), &site.player("a").await);
    let request = request.header("prefer", "respond-async").body(run.to_string().into());
    let (status, headers, _) = site.exchange(request.unwrap()).await;
    assert_eq!(status, 202);
    headers["location"].to_str().unwrap().to_owned()
}

async fn until_under_way(label: u32, wanted: bool) {
    eventually(async || (UNDER_WAY.lock().unwrap().contains(&label) == wanted).then_some(())).await;
}

#[tokio::test]
async fn honest_runs_are_ranked_while_endless_ones_are_being_judged() {
    let front = Site::open(drag(0)).await;
    let _judging = front.restart(drag(2)).await.unwrap();
    for label in 1..=3 {
        queue(&front, 1, label, ENDLESS).await;
    }
    until_under_way(1, true).await;
    until_under_way(2, true).await;
    // One comes from another address, and one from the same address as the endless ones.
    for location in [queue(&front, 2, 4, 2500).await, queue(&front, 1, 5, 1200).await] {
        assert_eq!(front.ending(&location).await["status"], "ranked");
    }
}

#[tokio::test]
async fn a_ban_or_a_drop_stops_a_run_that_is_being_judged() {
    let site = Site::open(drag(2)).await;
    let admin = site.admin().await;
    let locations = [queue(&site, 1, 11, ENDLESS).await, queue(&site, 2, 12, ENDLESS).await];
    until_under_way(11, true).await;
    until_under_way(12, true).await;
    admin.ban_player(1).await.unwrap();
    until_under_way(11, false).await;
    assert!(UNDER_WAY.lock().unwrap().contains(&12));
    assert_eq!(admin.drop_set_aside(Some(2)).await.unwrap(), 1);
    until_under_way(12, false).await;
    for location in locations {
        assert_eq!(site.ending(&location).await["status"], "rejected");
    }
}
