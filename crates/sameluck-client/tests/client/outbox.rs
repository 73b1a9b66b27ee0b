use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sameluck_client::{BoardPeriod, Error, Outbox, Run, Status};

use crate::site::{Network, PATIENCE, Site};
use crate::walk::{SLOW, play, with_false_score};

impl Site {
    fn outbox_folder(&self) -> PathBuf {
        self.folder.path().join("outbox")
    }

    fn outbox(&self, token: Option<&str>) -> Outbox {
        Outbox::open(self.client.clone(), self.outbox_folder(), token).unwrap()
    }

    fn files(&self, ending: &str) -> Vec<PathBuf> {
        let all = fs::read_dir(self.outbox_folder()).unwrap().map(|it| it.unwrap().path());
        all.filter(|file| file.extension() == Some(ending.as_ref())).collect()
    }
}

/// Passes over the updates that `pick` does not take.
fn until<T>(outbox: &Outbox, pick: impl Fn(Status) -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        let update = outbox.wait(PATIENCE.saturating_sub(began.elapsed()));
        if let Some(picked) = pick(update.expect("the update never came").status) {
            return picked;
        }
    }
}

pub fn verdict(outbox: &Outbox) -> Result<i64, Error> {
    until(outbox, |status| match status {
        Status::Ranked(accepted) => Some(Ok(accepted.score)),
        Status::Rejected(error) => Some(Err(error)),
        _ => None,
    })
}

fn failure(outbox: &Outbox) -> Error {
    until(outbox, |status| match status {
        Status::Retrying(error) => Some(error),
        Status::Ranked(_) | Status::Rejected(_) => panic!("{status:?}"),
        _ => None,
    })
}

#[test]
fn runs_reach_the_disk_while_the_server_is_silent_and_the_next_outbox_sends_them() {
    let site = Site::start();
    let runs = [1, 2, 3].map(|stride| play(&site.enter("issued"), &[stride]));
    site.set(Network::Silent);
    // With a good token, a request that is still on its way could succeed once the network works.
    let outbox = site.outbox(Some("stale"));
    runs.into_iter().for_each(|run| _ = outbox.add(run));
    drop(outbox);
    assert_eq!(site.files("run").len(), 3);

    site.set(Network::Working);
    let outbox = site.outbox(Some(&site.token));
    assert_eq!([(); 3].map(|()| verdict(&outbox).unwrap()), [3, 6, 9]);
    assert_eq!(fs::read_dir(site.outbox_folder()).unwrap().count(), 0);
}

#[test]
fn no_page_of_a_proxy_and_no_lost_answer_ends_a_run() {
    let site = Site::start();
    let run = play(&site.enter("issued"), &[2]);
    let outbox = site.outbox(None);
    outbox.add(run);
    let pages = [200, 202, 403, 413, 422].map(|it| (it, Network::Page(it, ("server", "proxy"))));
    for (expected, network) in pages.into_iter().chain([(502, Network::LosesAnswers)]) {
        site.set(network);
        outbox.set_token(&site.token);
        while !matches!(failure(&outbox), Error::Unexpected { status, .. } if status == expected) {}
    }
    site.set(Network::Working);
    outbox.flush();
    assert_eq!(verdict(&outbox), Ok(6));
}

#[test]
fn retry_after_holds_even_against_a_flush() {
    let site = Site::start();
    let run = play(&site.enter("daily"), &[2]);
    site.set(Network::Page(429, ("retry-after", "2")));
    let began = Instant::now();
    let outbox = site.outbox(Some(&site.token));
    outbox.add(run);
    failure(&outbox);
    site.set(Network::Working);
    outbox.flush();
    assert_eq!(verdict(&outbox), Ok(6));
    assert!(began.elapsed() >= Duration::from_secs(2));
}

#[test]
fn a_run_outlasts_a_full_quota_and_a_verdict_that_is_put_off() {
    let site = Site::start();
    let run = play(&site.enter("daily"), &[SLOW]);
    site.set(Network::Answer(429, r#"{"title":"Too Many Requests","status":429,"detail":"full"}"#));
    let outbox = site.outbox(Some(&site.token));
    outbox.add(run);
    assert_eq!(failure(&outbox).status(), Some(429));
    site.set(Network::Working);
    until(&outbox, |status| (status == Status::Queued).then_some(()));
    site.set(Network::Answer(200, r#"{"status":"pending"}"#));
    assert!(outbox.wait(Duration::from_secs(1)).is_none());
    assert_eq!(site.files("run").len(), 1);
    site.set(Network::Working);
    assert_eq!(verdict(&outbox), Ok(27));
}

#[test]
fn a_run_waits_for_a_token_that_the_server_takes() {
    let site = Site::start();
    let outbox = site.outbox(Some("stale"));
    let id = outbox.add(play(&site.enter("daily"), &[SLOW]));
    let first = outbox.wait(PATIENCE).unwrap();
    assert_eq!((first.id, first.status), (id, Status::Stored));
    assert_eq!(failure(&outbox).status(), Some(401));
    outbox.set_token(&site.token);
    until(&outbox, |status| (status == Status::Queued).then_some(()));
    assert_eq!(verdict(&outbox), Ok(27));
    assert!(outbox.poll().is_none());
}

#[test]
fn a_rejected_run_and_a_damaged_file_stay_and_hold_up_no_other() {
    let site = Site::start();
    let run = play(&site.enter("daily"), &[2]);
    fs::create_dir(site.outbox_folder()).unwrap();
    fs::write(site.outbox_folder().join("cut.run"), r#"{"game": "wa"#).unwrap();
    let outbox = site.outbox(Some(&site.token));
    let status = outbox.wait(PATIENCE).unwrap().status;
    assert!(
        matches!(&status, Status::Unreadable(cause) if cause.contains("cut.run")),
        "{status:?}"
    );

    outbox.add(Run {
        board_period: BoardPeriod { board: "coming".to_owned(), ..run.board_period.clone() },
        ..run.clone()
    });
    assert_eq!(failure(&outbox).status(), Some(404));
    outbox.add(with_false_score(run.clone()));
    assert!(matches!(verdict(&outbox), Err(Error::Rejected { .. })));
    outbox.add(run);
    assert_eq!(verdict(&outbox), Ok(6));
    assert_eq!((site.files("run").len(), site.files("rejected").len()), (2, 1));
}

#[test]
fn a_run_that_cannot_be_written_is_still_sent() {
    let site = Site::start();
    let outbox = site.outbox(Some(&site.token));
    fs::remove_dir(site.outbox_folder()).unwrap();
    fs::write(site.outbox_folder(), "a file in the folder's place").unwrap();
    outbox.add(play(&site.enter("daily"), &[2]));
    assert!(matches!(outbox.wait(PATIENCE).unwrap().status, Status::NotStored(_)));
    assert_eq!(verdict(&outbox), Ok(6));
    let refusal = Outbox::open(site.client.clone(), site.outbox_folder(), None).unwrap_err();
    assert!(refusal.to_string().contains("cannot open the outbox"), "{refusal}");
}

#[test]
fn a_run_that_a_release_left_on_disk_is_ranked() {
    let releases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/releases"));
    let folders =
        releases.unwrap().filter_map(|it| it.unwrap().path().join("outbox").read_dir().ok());
    let files = Vec::from_iter(folders.flatten().map(Result::unwrap));
    assert!(!files.is_empty());
    for file in files {
        let site = Site::start();
        fs::create_dir(site.outbox_folder()).unwrap();
        fs::copy(file.path(), site.outbox_folder().join(file.file_name())).unwrap();
        let stored: serde_json::Value =
            serde_json::from_slice(&fs::read(file.path()).unwrap()).unwrap();
        let score = verdict(&site.outbox(Some(&site.token))).unwrap();
        assert_eq!(score, stored["replay"]["result"]["scores"][0]);
    }
}
