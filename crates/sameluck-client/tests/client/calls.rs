use std::time::Duration;

use sameluck_client::{BoardPeriod, Client, Error, Rows, Run};

use crate::site::{Network, PATIENCE, Site};
use crate::walk::{SLOW, Walk, play, with_false_score};

#[test]
fn a_player_is_renamed_and_erased() {
    let Site { client, token, .. } = &Site::start();
    assert_eq!(client.me(&format!("{token}\r\n")).unwrap().name, "Ada");
    assert_eq!(client.rename(token, "Zoë \"Z\"").unwrap().name, "Zoë \"Z\"");
    assert_eq!(client.rename(token, "").unwrap_err().status(), Some(422));
    client.delete_player(token).unwrap();
    assert_eq!(client.me(token).unwrap_err().status(), Some(401));
}

#[test]
fn runs_are_ranked_and_read_back_in_pages() {
    let site = Site::start();
    let client = &site.client;
    let entry = site.enter("daily");
    assert_eq!(client.standing(&site.token, &entry.board_period).unwrap_err().status(), Some(404));
    let tokens = [1, 2, 3].map(|stride| {
        let token = client.create_player(&format!("P{stride}")).unwrap();
        let accepted = client.submit(&token, &play(&entry, &[stride]), PATIENCE).unwrap();
        assert_eq!((accepted.score, accepted.rank), (3 * stride, 1));
        token
    });
    let page = |rows, limit| client.board(&entry.board_period, rows, limit).unwrap();
    let scores = |rows, limit| Vec::from_iter(page(rows, limit).scores.iter().map(|it| it.score));
    let next = page(Rows::Top, 2).next.unwrap();
    let second = [client.me(&tokens[1]).unwrap().id];
    assert_eq!(scores(Rows::Top, 2), [9, 6]);
    assert_eq!(scores(Rows::After(&next), 2), [3]);
    assert_eq!(scores(Rows::Around(&tokens[0]), 1), [3]);
    assert_eq!(scores(Rows::Of(&second), 1), [6]);
    let standing = client.standing(&tokens[0], &entry.board_period).unwrap();
    assert_eq!((standing.rank, standing.best), (3, 3));
    assert_eq!(client.replay(&entry.board_period, standing.run).unwrap_err().status(), Some(403));
    assert_eq!(client.period(&entry.board_period).unwrap().shows_replays, Some(false));
}

#[test]
fn each_kind_of_board_is_entered() {
    let site = Site::start();
    let submit = |run: &Run| site.client.submit(&site.token, run, PATIENCE);
    let boards = site.client.in_background(|client| client.boards("walk"));
    let boards = boards.recv_timeout(PATIENCE).unwrap().unwrap();
    let long = boards.iter().find(|board| board.name == "long").unwrap();
    assert_eq!(serde_json::to_string(&long.board.options).unwrap(), r#"{"steps":10000}"#);

    // So long a run travels gzipped.
    let run = play(&site.enter("long"), &[1, 2]);
    assert_eq!(submit(&run).unwrap().score, 15_000);
    let id = site.client.standing(&site.token, &run.board_period).unwrap().run;
    assert_eq!(site.client.replay(&run.board_period, id).unwrap().actions, run.replay.actions);

    let run = play(&site.enter("issued"), &[2]);
    assert!(matches!(submit(&Run { ticket: None, ..run.clone() }), Err(Error::Rejected { .. })));
    assert_eq!(submit(&run).unwrap().score, 6);

    assert_eq!(submit(&play(&site.enter("local"), &[4])).unwrap().score, 12);
    let newer = site.client.enter::<Walk<2>>(&site.token, "daily");
    assert_eq!(newer.unwrap_err(), Error::WrongVersion { board: 1, own: 2 });
}

#[test]
fn a_queued_run_gets_its_verdict_by_its_receipt() {
    let site = Site::start();
    let submit = |run: &Run, patience| site.client.submit(&site.token, run, patience);
    let run = play(&site.enter("daily"), &[SLOW]);
    assert_eq!(submit(&run, Duration::ZERO), Err(Error::NoVerdictYet));
    assert_eq!(submit(&run, PATIENCE).unwrap().score, 27);
    let forged = submit(&with_false_score(play(&site.enter("local"), &[SLOW])), PATIENCE);
    assert!(
        matches!(&forged, Err(Error::Rejected { message, .. }) if message.contains("1000")),
        "{forged:?}"
    );
}

#[test]
fn text_stays_text_and_each_failure_has_its_cause() {
    for address in ["", "scores.example.com", "ftp://host", "http://a b", "http://host/?key=1"] {
        assert!(matches!(Client::new(address), Err(Error::Invalid(_))), "{address}");
    }
    let site = Site::start();
    let odd = "../players/me?x=1#é %41";
    let unknown = site.client.period(&BoardPeriod::new(odd, "daily", "2026-10-23")).unwrap_err();
    assert!(unknown.status() == Some(404) && unknown.to_string().contains(odd), "{unknown}");
    assert!(matches!(site.client.me("a\r\nx-admin: 1"), Err(Error::Invalid(_))));

    site.set(Network::Page(301, ("location", "/moved")));
    let moved = site.client.me(&site.token).unwrap_err().to_string();
    assert!(moved.contains("redirects to /moved"), "{moved}");
    site.set(Network::Page(200, ("content-type", "text/html")));
    assert!(matches!(site.client.delete_player(&site.token), Err(Error::Unexpected { .. })));
    site.set(Network::Silent);
    let hasty = site.client.clone().timeout(Duration::from_millis(100));
    assert!(matches!(hasty.me(&site.token), Err(Error::Unreachable(_))));
}
