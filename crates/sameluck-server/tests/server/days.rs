//! The turn of the day. The expected moments are those of `zdump -v`.

use std::time::Duration;

use jiff::Timestamp;
use sameluck_server::Config;

use crate::storage::claim;
use crate::support::{NOON, Site, TODAY, TOMORROW_NOON};

#[tokio::test]
async fn the_day_turns_at_local_midnight_across_clock_changes() {
    for (zone, date, start, end) in [
        // Days of 23, 25 and 24.5 hours.
        ("Europe/Berlin", "2024-03-31", "2024-03-30T23:00:00Z", "2024-03-31T22:00:00Z"),
        ("America/New_York", "2024-11-03", "2024-11-03T04:00:00Z", "2024-11-04T05:00:00Z"),
        ("Australia/Lord_Howe", "2024-04-07", "2024-04-06T13:00:00Z", "2024-04-07T13:30:00Z"),
        // The next midnight is skipped, comes twice, or is put off by an hour.
        ("America/Santiago", "2024-09-07", "2024-09-07T04:00:00Z", "2024-09-08T04:00:00Z"),
        ("America/Havana", "2024-11-02", "2024-11-02T04:00:00Z", "2024-11-03T04:00:00Z"),
        ("America/Santiago", "2024-04-06", "2024-04-06T03:00:00Z", "2024-04-07T04:00:00Z"),
    ] {
        let site =
            Site::open(|config| claim(config).time_zone(zone).grace(Duration::from_secs(60))).await;
        let token = site.player("a").await;
        let [first, turn] = [start, end].map(|time| time.parse::<Timestamp>().unwrap().as_second());
        for (now, is_today, status) in [
            (first - 1, false, 422),
            (first, true, 201),
            (turn - 1, true, 201),
            (turn, false, 201),
            (turn + 59, false, 201),
            (turn + 60, false, 422),
        ] {
            site.set_time(now);
            let (_, daily) = site.get("/api/games/claim/daily").await;
            assert_eq!(
                (daily["seed"] == date, daily["closes_at"] == end),
                (is_today, is_today),
                "{zone} {now}"
            );
            assert_eq!(site.claim(&token, date, now).await.0, status, "{zone} {now}");
        }
    }
}

async fn today(site: &Site) -> String {
    site.get("/api/games/claim/daily").await.1["date"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_clock_that_is_set_back_does_not_reopen_a_revealed_day() {
    let site = Site::open(claim).await;
    let token = site.player("a").await;
    assert_eq!(site.claim(&token, TODAY, 1).await.0, 201);
    site.set_time(TOMORROW_NOON);
    assert_eq!(site.get(&format!("/api/games/claim/daily/{TODAY}/runs/1")).await.0, 200);
    site.set_time(NOON);
    for site in [&site, &site.restart(claim).await.unwrap()] {
        assert_eq!(site.claim(&token, TODAY, 2).await.1["reason"], "wrong-challenge");
        assert_eq!(today(site).await, "2026-10-24");
        assert_eq!(site.claim(&token, "2026-10-24", 2).await.1["score"], 2);
    }
}

#[tokio::test]
async fn moving_the_time_zone_west_keeps_the_open_board_and_offers_no_closed_one() {
    let site = Site::open(claim).await;
    let token = site.player("a").await;
    assert_eq!(site.claim(&token, TODAY, 1).await.0, 201);
    // At 02:00 in UTC it is still yesterday evening in Los Angeles.
    site.set_time(NOON + 14 * 3600);
    assert_eq!(today(&site).await, "2026-10-24");
    let site = site.restart(|config| claim(config).time_zone("America/Los_Angeles")).await.unwrap();
    for (hours, date) in [
        (14, "2026-10-24"),
        (35, "2026-10-24"),
        (37, "2026-10-25"),
        (66, "2026-10-25"),
        (67, "2026-10-26"),
    ] {
        site.set_time(NOON + hours * 3600);
        assert_eq!(today(&site).await, date, "{hours}");
        assert_eq!(site.claim(&token, date, hours).await.0, 201, "{hours}");
    }
}

#[tokio::test]
async fn a_bad_setting_is_named_before_a_database_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let config = || Config::new(&format!("sqlite:{}/scores.db", folder.path().display()));
    for (config, part) in [
        (config().time_zone("Mars/Olympus"), "Mars/Olympus"),
        (config().grace(Duration::from_hours(13)), "12 hours"),
        (config().lease(Duration::ZERO), "lease"),
        (config().cors_origin("example.com"), "no origin"),
        (config().cors_origin("https://example.com/game"), "no origin"),
        (config().trusted_proxy("10.0.0.0/33"), "10.0.0.0/33"),
        (Config::new("mysql://me:hunter2@127.0.0.1/db"), "sqlite:PATH"),
    ] {
        let error = config.open().await.err().unwrap().to_string();
        assert!(error.contains(part) && !error.contains("hunter2"), "{error}");
    }
    assert!(config().admin().await.err().unwrap().to_string().contains("no such file"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
