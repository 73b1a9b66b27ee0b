//! Decides which job gets a verifier next, so that slow games and busy clients starve nobody.
//!
//! Each game, client and player has an account of the time that its jobs have used, which halves
//! every minute. The job whose game has used least goes first; within a game, the one whose client
//! has, and then the one whose player has. Whoever is served falls behind those who wait, so over
//! time all get equal shares.
//!
//! A job starts out *short*, and runs without a break. So that a quick one need not wait even for
//! those, a few jobs whose owners have none running may start when all slots are taken.
//!
//! After two seconds a job becomes *long*, and frees its slot. From then on it is reviewed between
//! slices of its work, and pauses unless it is among those who have used least. A paused job keeps its
//! memory, so long jobs need one of a limited number of *seats*, of which no client can take all.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

const HALF_LIFE: Duration = Duration::from_mins(1);
/// Accounts that have faded below this are dropped once there are many.
const FORGOTTEN_SECONDS: f64 = 0.01;
const LEAST_ACCOUNTS_TO_TIDY: usize = 4096;

pub(super) const LONG_AFTER: Duration = Duration::from_secs(2);
/// A job that has found no seat by then gives way, and starts again once there is one.
const SEATLESS_TIME: Duration = Duration::from_secs(4);
/// How many jobs may start beyond the slots, for clients and for players who have none running.
const EXTRA_FOR_CLIENTS: usize = 4;
const EXTRA_FOR_PLAYERS: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Priority {
    /// A player's request waits for it.
    Live,
    Queued,
    /// Verifiers have died while it ran. Such jobs start one at a time, to show which is to blame.
    Suspect,
    /// It gets the slots that no other job wants.
    Spare,
}

/// Whom a job's time counts against, and how urgent the job is.
#[derive(Debug, Clone, Copy)]
pub(crate) struct JobOwner {
    pub priority: Priority,
    /// Whether the job has given way before, and so needs a seat from its start.
    pub is_long: bool,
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
            is_long: false,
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

/// What a job is to do after a slice of its work.
#[derive(Debug, PartialEq)]
pub(super) enum Review {
    GoOn,
    /// Like `GoOn`, and another job may now start.
    FreedItsSlot,
    Pause,
    GiveWay,
}

struct Begun {
    number: u64,
    owner: JobOwner,
    began: Instant,
    /// Since when its time has not been charged. `None` while it is paused.
    running_since: Option<Instant>,
}

impl Begun {
    fn is_spare(&self) -> bool {
        self.owner.priority == Priority::Spare
    }
}

pub(super) struct Shares<Job> {
    slots: usize,
    /// In the order of arrival.
    pub waiting: Vec<(JobOwner, Job)>,
    begun: Vec<Begun>,
    /// Seconds used, as of a moment.
    used: HashMap<u64, (f64, Instant)>,
    tidy_at: usize,
    started: u64,
}

impl<Job> Shares<Job> {
    pub fn new(slots: usize) -> Self {
        Self {
            slots,
            waiting: Vec::new(),
            begun: Vec::new(),
            used: HashMap::new(),
            tidy_at: LEAST_ACCOUNTS_TO_TIDY,
            started: 0,
        }
    }

    /// Starts the job whose turn it is, if any may start. Give its number to `review` and `finish`.
    pub fn start_next(&mut self, now: Instant) -> Option<(u64, Job)> {
        let order = |owner: &JobOwner| (owner.priority == Priority::Spare, self.usage(owner, now));
        let ready = self.waiting.iter().enumerate().filter(|(_, (owner, _))| self.may_start(owner));
        let (index, _) = ready.min_by_key(|(_, (owner, _))| order(owner))?;
        let (owner, job) = self.waiting.remove(index);
        self.started += 1;
        let number = self.started;
        self.begun.push(Begun { number, owner, began: now, running_since: Some(now) });
        Some((number, job))
    }

    pub fn review(&mut self, number: u64, now: Instant) -> Review {
        let Some(index) = self.index_of(number) else { return Review::GoOn };
        let job = &self.begun[index];
        if !job.owner.is_long {
            let age = now - job.began;
            if age >= LONG_AFTER && (job.is_spare() || self.has_seat_for(&job.owner)) {
                self.begun[index].owner.is_long = true;
                return Review::FreedItsSlot;
            }
            return if age < SEATLESS_TIME { Review::GoOn } else { Review::GiveWay };
        }
        self.charge(index, now);
        let order = |job: &Begun| (self.usage(&job.owner, now), job.number);
        let own = order(&self.begun[index]);
        if self.begun.iter().filter(|other| order(other) < own).count() >= self.slots {
            return Review::Pause;
        }
        self.begun[index].running_since = Some(now);
        Review::GoOn
    }

    pub fn finish(&mut self, number: u64, now: Instant) {
        let Some(index) = self.index_of(number) else { return };
        self.charge(index, now);
        self.begun.swap_remove(index);
        if self.used.len() > self.tidy_at {
            self.used.retain(|_, used| faded(*used, now) > FORGOTTEN_SECONDS);
            self.tidy_at = LEAST_ACCOUNTS_TO_TIDY.max(2 * self.used.len());
        }
    }

    fn index_of(&self, number: u64) -> Option<usize> {
        self.begun.iter().position(|job| job.number == number)
    }

    /// Adds a job's time to its accounts, and leaves it paused.
    fn charge(&mut self, index: usize, now: Instant) {
        let job = &mut self.begun[index];
        let Some(since) = job.running_since.take() else { return };
        for account in job.owner.accounts() {
            let used = self.used.entry(account).or_insert((0.0, now));
            *used = (faded(*used, now) + (now - since).as_secs_f64(), now);
        }
    }

    fn may_start(&self, new: &JobOwner) -> bool {
        if new.is_long {
            return self.has_seat_for(new);
        }
        // A suspect that has become long holds up no other, since it may never end.
        let is_suspect = |owner: &JobOwner| owner.priority == Priority::Suspect && !owner.is_long;
        if is_suspect(new) && self.begun.iter().any(|job| is_suspect(&job.owner)) {
            return false;
        }
        if new.priority == Priority::Spare {
            let in_slots = self.begun.iter().filter(|job| job.is_spare() || !job.owner.is_long);
            return in_slots.count() < self.slots;
        }
        let short = || self.runs().filter(|owner| !owner.is_long);
        let of_game = || short().filter(|owner| owner.game == new.game);
        let extra_slots = match new.priority {
            _ if of_game().next().is_none() => return true,
            Priority::Live if of_game().all(|owner| owner.client != new.client) => {
                EXTRA_FOR_CLIENTS
            }
            Priority::Live if of_game().all(|owner| owner.player != new.player) => {
                EXTRA_FOR_PLAYERS
            }
            _ => 0,
        };
        short().count() < self.slots + extra_slots
    }

    /// A client may take up to half of the seats that others have left, and a player a second one
    /// only while cores would be idle.
    fn has_seat_for(&self, new: &JobOwner) -> bool {
        let seats = 2 * self.slots + 6;
        let seated = || self.runs().filter(|owner| owner.is_long);
        let taken = seated().count();
        let of_client = seated().filter(|owner| owner.client == new.client).count();
        of_client + taken < seats
            && (taken < self.slots || seated().all(|owner| owner.player != new.player))
    }

    /// The owners of the jobs that have begun and are not spare.
    fn runs(&self) -> impl Iterator<Item = &JobOwner> {
        self.begun.iter().filter(|job| !job.is_spare()).map(|job| &job.owner)
    }

    /// The time used by the game, the client and the player, in a form that can be compared.
    fn usage(&self, owner: &JobOwner, now: Instant) -> [u64; 3] {
        owner.accounts().map(|account| self.seconds(account, now).to_bits())
    }

    /// Jobs that are still running count too.
    fn seconds(&self, account: u64, now: Instant) -> f64 {
        let own = self.begun.iter().filter(|job| job.owner.accounts().contains(&account));
        let past = self.used.get(&account).map_or(0.0, |&used| faded(used, now));
        own.filter_map(|job| job.running_since)
            .fold(past, |sum, since| sum + (now - since).as_secs_f64().max(f64::MIN_POSITIVE))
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
        let mut shares = Shares::new(1);
        let start = Instant::now();
        shares.waiting.extend(jobs.iter().map(|job| job.0).zip(0..));
        let mut now = start;
        let mut times = vec![0.0; jobs.len()];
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
    fn endless_jobs_share_the_time_while_they_run() {
        let mut shares = Shares::new(1);
        let mut now = Instant::now();
        for (client, player) in [("a", 1), ("a", 2), ("b", 3)] {
            shares.waiting.push((queued("slow", client, player), ()));
            let (number, ()) = shares.start_next(now).unwrap();
            now += LONG_AFTER;
            assert_eq!(shares.review(number, now), Review::FreedItsSlot);
        }
        let mut slices = [0_i32; 3];
        for _ in 0..4000 {
            now += Duration::from_millis(100);
            for (number, count) in (1..).zip(&mut slices) {
                *count += i32::from(shares.review(number, now) == Review::GoOn);
            }
        }
        for (count, fair) in slices.iter().zip([1000, 1000, 2000]) {
            assert!((count - fair).abs() < 100, "{slices:?}");
        }
    }

    #[test]
    fn each_client_leaves_seats_for_the_next() {
        let mut shares = Shares::new(2);
        let mut now = Instant::now();
        let mut players = 0..;
        for (client, expected) in [("a", 5), ("b", 3), ("c", 1), ("d", 1), ("e", 0)] {
            let mut seats = 0;
            for player in players.by_ref().take(8) {
                shares.waiting.push((queued("slow", client, player), ()));
                let (number, ()) = shares.start_next(now).unwrap();
                now += SEATLESS_TIME;
                match shares.review(number, now) {
                    Review::GiveWay => shares.finish(number, now),
                    _ => seats += 1,
                }
            }
            assert_eq!(seats, expected, "{client}");
        }
        let long = JobOwner { is_long: true, ..queued("slow", "e", 99) };
        shares.waiting.push((long, ()));
        assert!(shares.start_next(now).is_none());
        shares.finish(1, now);
        assert!(shares.start_next(now).is_some());
    }

    #[test]
    fn full_slots_let_in_only_those_who_hold_none() {
        let mut shares = Shares::new(2);
        let now = Instant::now();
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
            (live("slow", "c", 5), true),
            (live("slow", "d", 6), true),
            (live("slow", "e", 7), false),
            (live("quick", "a", 1), true),
            (suspect("third"), true),
            (suspect("fourth"), false),
        ] {
            shares.waiting = vec![(owner, ())];
            assert_eq!(shares.start_next(now).is_some(), starts, "{owner:?}");
        }
    }
}
