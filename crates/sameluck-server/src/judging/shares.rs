//! Decides which job gets a verifier next, so that slow games and busy clients starve nobody.
//!
//! Each game, client and player has an account of the time that its jobs have used, which halves
//! every minute. The job whose game has used least goes first; within a game, the one whose client
//! has, and then the one whose player has. Whoever is served falls behind those who wait, so over
//! time all get equal shares.
//!
//! A job cannot be interrupted, so ordering alone would leave a quick job behind slow ones that have
//! begun. A few jobs whose owners have nothing running may therefore start when all slots are taken,
//! and the system shares the cores among them.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

const HALF_LIFE: Duration = Duration::from_mins(1);
/// Accounts that have faded below this are dropped once there are many.
const FORGOTTEN_SECONDS: f64 = 0.01;
const LEAST_ACCOUNTS_TO_TIDY: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Priority {
    /// A player's request waits for it.
    Live,
    Queued,
    /// Verifiers have died while it ran. Such jobs run one at a time, to show which is to blame.
    Suspect,
    /// It gets the slots that no other job wants.
    Spare,
}

/// Whom a job's time counts against, and how urgent the job is.
#[derive(Debug, Clone, Copy)]
pub(crate) struct JobOwner {
    pub priority: Priority,
    game: u64,
    client: u64,
    player: u64,
}

impl JobOwner {
    pub fn new(priority: Priority, game: &str, client: &str, player: i64) -> Self {
        fn account(name: impl Hash) -> u64 {
            static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
            HASHER.hash_one(name)
        }
        Self {
            priority,
            game: account((0, game)),
            client: account((1, client)),
            player: account((2, player)),
        }
    }

    pub fn spare(client: &str) -> Self {
        Self::new(Priority::Spare, "", client, 0)
    }

    fn accounts(&self) -> [u64; 3] {
        [self.game, self.client, self.player]
    }
}

pub(super) struct Shares<Job> {
    slots: usize,
    /// In the order of arrival.
    pub waiting: Vec<(JobOwner, Job)>,
    running: Vec<(u64, JobOwner, Instant)>,
    /// Seconds used, as of a moment.
    used: HashMap<u64, (f64, Instant)>,
    tidy_at: usize,
    started: u64,
}

impl<Job> Shares<Job> {
    pub fn new(slots: usize) -> Self {
        let (waiting, running, used) = Default::default();
        Self { slots, waiting, running, used, tidy_at: LEAST_ACCOUNTS_TO_TIDY, started: 0 }
    }

    /// Starts the job whose turn it is, if any may start. Give its number to `finish`.
    pub fn start_next(&mut self, now: Instant) -> Option<(u64, Job)> {
        let order = |owner: &JobOwner| {
            (
                owner.priority == Priority::Spare,
                owner.accounts().map(|account| self.seconds(account, now).to_bits()),
            )
        };
        let ready = self.waiting.iter().enumerate().filter(|(_, (owner, _))| self.may_start(owner));
        let (index, _) = ready.min_by_key(|(_, (owner, _))| order(owner))?;
        let (owner, job) = self.waiting.remove(index);
        self.started += 1;
        self.running.push((self.started, owner, now));
        Some((self.started, job))
    }

    pub fn finish(&mut self, number: u64, now: Instant) {
        let Some(index) = self.running.iter().position(|job| job.0 == number) else { return };
        let (_, owner, began) = self.running.swap_remove(index);
        for account in owner.accounts() {
            let used = self.used.entry(account).or_insert((0.0, now));
            *used = (faded(*used, now) + (now - began).as_secs_f64(), now);
        }
        if self.used.len() > self.tidy_at {
            self.used.retain(|_, used| faded(*used, now) > FORGOTTEN_SECONDS);
            self.tidy_at = LEAST_ACCOUNTS_TO_TIDY.max(2 * self.used.len());
        }
    }

    fn may_start(&self, new: &JobOwner) -> bool {
        let runs = || {
            self.running.iter().map(|job| &job.1).filter(|owner| owner.priority != Priority::Spare)
        };
        let of_game = || runs().filter(|owner| owner.game == new.game);
        let extra_slots = match new.priority {
            Priority::Spare => return self.running.len() < self.slots,
            Priority::Suspect if runs().any(|owner| owner.priority == Priority::Suspect) => {
                return false;
            }
            _ if of_game().next().is_none() => return true,
            Priority::Live if of_game().all(|owner| owner.client != new.client) => 2,
            Priority::Live if of_game().all(|owner| owner.player != new.player) => 1,
            _ => 0,
        };
        runs().count() < self.slots + extra_slots
    }

    /// Jobs that are still running count too.
    fn seconds(&self, account: u64, now: Instant) -> f64 {
        let running = self.running.iter().filter(|job| job.1.accounts().contains(&account));
        let past = self.used.get(&account).map_or(0.0, |&used| faded(used, now));
        running.fold(past, |sum, job| sum + (now - job.2).as_secs_f64().max(f64::MIN_POSITIVE))
    }
}

fn faded((seconds, then): (f64, Instant), now: Instant) -> f64 {
    seconds * (-(now - then).div_duration_f64(HALF_LIFE)).exp2()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keeps a job of each owner waiting for ten minutes of pretended time on one slot. Each takes
    /// its number of milliseconds. Gives each one's part of all the time.
    fn parts_of_the_time(jobs: &[(JobOwner, u64)]) -> Vec<f64> {
        let (mut shares, start) = (Shares::new(1), Instant::now());
        shares.waiting.extend(jobs.iter().map(|job| job.0).zip(0..));
        let (mut now, mut times) = (start, vec![0.0; jobs.len()]);
        while now - start < Duration::from_mins(10) {
            let (number, index): (u64, usize) = shares.start_next(now).unwrap();
            now += Duration::from_millis(jobs[index].1);
            times[index] += jobs[index].1 as f64 / 600_000.0;
            shares.finish(number, now);
            shares.waiting.push((jobs[index].0, index));
        }
        times
    }

    fn queued(game: &str, client: &str, player: i64) -> JobOwner {
        JobOwner::new(Priority::Queued, game, client, player)
    }

    #[test]
    fn time_is_halved_between_games_and_again_between_clients_and_players() {
        let parts = parts_of_the_time(&[
            (queued("quick", "a", 1), 10),
            (queued("slow", "b", 2), 2000),
            (queued("slow", "c", 3), 100),
            (queued("slow", "c", 4), 1000),
            (JobOwner::spare("d"), 10),
        ]);
        for (part, fair) in parts.iter().zip([0.5, 0.25, 0.125, 0.125, 0.0]) {
            assert!((part - fair).abs() < 0.02, "{parts:?}");
        }
    }

    #[test]
    fn full_slots_let_in_only_those_who_hold_none() {
        let (mut shares, now) = (Shares::new(2), Instant::now());
        let live = |game, client, player| JobOwner::new(Priority::Live, game, client, player);
        let suspect = |game| JobOwner::new(Priority::Suspect, game, "z", 9);
        for (owner, starts) in [
            (JobOwner::spare("a"), true),
            (JobOwner::spare("a"), true),
            (JobOwner::spare("b"), false),
            (live("slow", "a", 1), true),
            (live("slow", "a", 1), true),
            (live("slow", "a", 1), false),
            (queued("slow", "b", 2), false),
            (live("slow", "a", 2), true),
            (live("slow", "a", 3), false),
            (live("slow", "b", 4), true),
            (live("slow", "c", 5), false),
            (live("quick", "a", 1), true),
            (suspect("third"), true),
            (suspect("fourth"), false),
        ] {
            shares.waiting = vec![(owner, ())];
            assert_eq!(shares.start_next(now).is_some(), starts, "{owner:?}");
        }
    }
}
