use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sameluck::{Game, rules};
use sameluck_client::{Client, Error, LiveRun, Profile, Rows};
use sameluck_games::guess::Guess;
use sameluck_server::Dealing;
use serde::Deserialize;

use crate::outbox::verdict;
use crate::site::{Network, PATIENCE, Site};
use crate::walk::{Walk, play};

const NO_NETWORK: Network = Network::Page(502, ("server", "proxy"));

impl Site {
    /// As each start of the game's program opens it.
    fn profile(&self) -> Profile {
        Profile::open(self.client.clone(), self.folder.path().join("profile")).unwrap()
    }

    fn signed_in(&self) -> Profile {
        let profile = self.profile();
        profile.sign_in("Grace").unwrap();
        profile
    }

    fn journals(&self) -> Vec<PathBuf> {
        fn search(path: &Path) -> Vec<PathBuf> {
            match fs::read_dir(path) {
                Ok(entries) => entries.flat_map(|entry| search(&entry.unwrap().path())).collect(),
                Err(_) => vec![path.to_owned()],
            }
        }
        let mut files = search(self.folder.path());
        files.retain(|file| file.extension() == Some("journal".as_ref()));
        files
    }
}

pub fn finish<G: Game<Action = i64>>(mut run: LiveRun<G>, stride: i64) {
    while run.session().scores().is_none() {
        run.act(stride).unwrap();
    }
    run.finish().unwrap();
}

fn causes(profile: &Profile) -> Vec<Error> {
    profile.take_unresumed().into_iter().map(|unresumed| unresumed.cause).collect()
}

#[test]
fn a_run_is_resumed_with_its_ticket_after_a_crash_in_mid_write() {
    let site = Site::start();
    let mut run = site.signed_in().start_run::<Walk>("issued").unwrap();
    run.act(5).unwrap();
    assert!(run.act(77).is_err());
    // This is what the disk holds if the program is killed now.
    let journal = site.journals().remove(0);
    let left = fs::read(&journal).unwrap();
    drop(run);
    fs::File::create(&journal).unwrap().write_all(&[&left[..], b"3"].concat()).unwrap();

    let profile = site.profile();
    let run = profile.start_run::<Walk>("issued").unwrap();
    assert_eq!(run.session().steps(), 1);
    assert!(run.finish().is_err());
    finish(profile.start_run::<Walk>("issued").unwrap(), 1);
    assert_eq!(verdict(profile.outbox()), Ok(7));
    assert_eq!(site.journals(), [""; 0].map(PathBuf::from));
    assert_eq!(causes(&profile), []);
}

#[test]
fn the_save_follows_an_undo_and_two_copies_of_the_game_keep_their_own_runs() {
    let site = Site::start();
    let mut first = site.profile().start_run::<Walk>("daily").unwrap();
    let start = first.session_mut().snapshot().unwrap();
    first.act(8).unwrap();
    first.session_mut().rewind(&start).unwrap();
    first.act(2).unwrap();
    first.act(3).unwrap();

    let second = site.profile().start_run::<Walk>("daily").unwrap();
    assert_eq!(second.session().steps(), 0);
    second.abandon();
    drop(first);
    let profile = site.signed_in();
    finish(profile.start_run::<Walk>("daily").unwrap(), 1);
    assert_eq!(verdict(profile.outbox()), Ok(6));
}

#[test]
fn a_new_player_signs_in_and_plays_offline_and_is_ranked_later() {
    let site = Site::start();
    let (board_period, challenge) = site.client.challenge("walk", "local").unwrap();
    site.profile().start_run::<Walk>("daily").unwrap().abandon();

    site.set(NO_NETWORK);
    let profile = site.signed_in();
    assert!(profile.start_run::<Walk>("local").unwrap_err().is_passing());
    finish(profile.start_run::<Walk>("daily").unwrap(), 1);
    finish(profile.start_offline::<Walk>("local", challenge).unwrap(), 2);
    drop(profile);

    site.set(Network::Working);
    let profile = site.profile();
    assert_eq!(verdict(profile.outbox()).unwrap() + verdict(profile.outbox()).unwrap(), 3 + 6);
    assert_eq!(site.client.board(&board_period, Rows::Top, 9).unwrap().scores[0].name, "Grace");
}

#[test]
fn a_guest_is_renamed_made_anew_if_forgotten_and_known_to_one_server_only() {
    let site = Site::start();
    let profile = site.profile();
    assert_eq!(profile.start_run::<Walk>("issued").unwrap_err(), Error::NotSignedIn);
    assert_eq!(profile.sign_in("").unwrap_err().status(), Some(422));
    profile.sign_in("Grace").unwrap();
    let first_token = profile.token().unwrap();
    profile.sign_in("Hopper").unwrap();
    assert_eq!(site.client.me(&first_token).unwrap().name, "Hopper");

    site.client.delete_player(&first_token).unwrap();
    finish(profile.start_run::<Walk>("daily").unwrap(), 1);
    assert_eq!(verdict(profile.outbox()), Ok(3));
    assert_eq!(site.client.me(&profile.token().unwrap()).unwrap().name, "Hopper");

    let other_server = Client::new(&format!("http://{}/other", site.address)).unwrap();
    let elsewhere = Profile::open(other_server, site.folder.path().join("profile")).unwrap();
    assert_eq!(elsewhere.token(), None);
    profile.delete_guest().unwrap();
    assert_eq!(profile.name(), None);
}

#[test]
fn a_banned_player_is_told_before_play() {
    let site = Site::start();
    let profile = site.signed_in();
    let player = site.client.me(&profile.token().unwrap()).unwrap().id;
    let admin = site.runtime.block_on(site.config().admin()).unwrap();
    site.runtime.block_on(admin.ban_player(player)).unwrap();
    assert_eq!(profile.start_run::<Walk>("daily").unwrap_err().status(), Some(403));
}

#[test]
fn on_patch_day_a_new_build_is_told_and_the_old_run_is_ranked() {
    for has_scores in [true, false] {
        let mut site = Site::start();
        if has_scores {
            site.client.submit(&site.token, &play(&site.enter("daily"), &[1]), PATIENCE).unwrap();
        }
        site.signed_in().start_run::<Walk>("daily").unwrap().act(5).unwrap();
        site.restart(|config| config.game(rules::<Walk>()).game(rules::<Walk<2>>()));

        let profile = site.profile();
        let still_old = Error::WrongVersion { board: 1, own: 2 };
        let started = profile.start_run::<Walk<2>>("daily").map(LiveRun::abandon);
        assert_eq!(started, if has_scores { Err(still_old.clone()) } else { Ok(()) });
        assert_eq!(causes(&profile), [still_old]);

        finish(profile.resume_run::<Walk>("daily").unwrap().unwrap(), 2);
        assert_eq!(verdict(profile.outbox()), Ok(9));
    }
}

#[test]
fn a_run_whose_board_has_closed_or_whose_file_is_damaged_is_reported_once() {
    let mut site = Site::start();
    let last_week = || SystemTime::now() - Duration::from_hours(7 * 24);
    site.restart(|config| config.game(rules::<Walk>()).clock(last_week));
    site.profile().start_run::<Walk>("daily").unwrap().act(5).unwrap();
    site.restart(|config| config.game(rules::<Walk>()));

    let profile = site.profile();
    assert_eq!(profile.start_run::<Walk>("daily").unwrap().session().steps(), 0);
    assert_eq!(causes(&profile), [Error::Closed]);
    fs::write(&site.journals()[0], "{\n").unwrap();
    profile.start_run::<Walk>("daily").unwrap();
    assert!(matches!(causes(&profile)[..], [Error::Storage(_)]));
    profile.start_run::<Walk>("daily").unwrap();
    assert_eq!(causes(&profile), []);
}

#[test]
fn a_dealt_game_is_played_resumed_and_checked_against_its_commitment() {
    #[derive(Deserialize)]
    struct Known {
        low: i64,
        high: i64,
    }

    let mut site = Site::start();
    site.restart(|config| config.game(rules::<Guess>()).dealing(Dealing::PerPlayer));
    assert!(
        site.signed_in().start_run::<Guess>("daily").unwrap_err().to_string().contains("dealt")
    );
    let mut run = site.profile().start_dealt::<Guess>("daily").unwrap();
    assert_eq!((run.actions().unwrap().len(), run.replay()), (100, Ok(None)));
    assert!(matches!(run.act(101), Err(Error::Rejected { .. })));
    site.set(Network::LosesAnswers);
    assert!(run.act(1).unwrap_err().is_passing());
    site.set(Network::Working);
    run.act(1).unwrap();

    let mut run = site.profile().start_dealt::<Guess>("daily").unwrap();
    assert_eq!(run.steps(), 1);
    while run.scores().is_none() {
        let Known { low, high } = run.view().unwrap();
        run.act(low.midpoint(high)).unwrap();
    }
    assert_eq!((run.scores(), run.rank()), (Some(&[run.steps() as i64][..]), Some(1)));
    let published = run.challenge().deal.as_ref().unwrap().commitment.as_ref();
    assert_eq!(Some(&run.replay().unwrap().unwrap().deal.unwrap().commitment), published);
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

#[test]
fn a_profile_that_a_release_left_on_disk_goes_on_with_its_player_and_its_run() {
    let releases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/releases"));
    let profiles = releases.unwrap().map(|release| release.unwrap().path().join("profile"));
    let profiles: Vec<_> = profiles.filter(|profile| profile.is_dir()).collect();
    assert!(!profiles.is_empty());
    for stored in profiles {
        let site = Site::start();
        // A profile's folder is named for its server, and opening one makes that folder.
        drop(site.profile());
        let own = site.folder.path().join("profile").read_dir().unwrap().next().unwrap();
        copy_folder(&stored, &own.unwrap().path());

        let profile = site.profile();
        assert_eq!(profile.name().as_deref(), Some("Ada"));
        let mut run = profile.start_run::<sameluck_games::snake::Snake>("all-time").unwrap();
        assert_eq!(run.session().steps(), 5);
        while run.session().scores().is_none() {
            let action = run.bot_action("greedy").unwrap();
            run.act(action).unwrap();
        }
        let score = run.session().scores().unwrap()[0];
        run.finish().unwrap();
        assert_eq!(verdict(profile.outbox()), Ok(score));
    }
}
