//! The fairness page and its downloads. Only this file makes the engine run, and only once.

use axum::body::{Body, to_bytes};
use axum::http::Request;
use serde_json::{Value, json};
use tower::ServiceExt;

async fn text(path: &str) -> String {
    text_from(sameluck_arcade::router(), path).await
}

async fn text_from(router: axum::Router, path: &str) -> String {
    let request = Request::get(path).body(Body::empty()).unwrap();
    let response = router.oneshot(request).await.unwrap();
    assert_eq!(response.status(), 200, "{path}");
    String::from_utf8(to_bytes(response.into_body(), usize::MAX).await.unwrap().into()).unwrap()
}

#[tokio::test]
async fn the_page_and_both_downloads_give_every_bets_exact_return() {
    let (page, csv) = tokio::join!(text("/fairness"), text("/fairness.csv"));
    let reports: Value = serde_json::from_str(&text("/fairness.json").await).unwrap();
    let reports = reports.as_array().unwrap();

    // Blackjack, two bets of craps, slots, and 14 bets on each of two wheels.
    assert_eq!([reports.len(), page.matches(r#"<table class="chart">"#).count()], [32; 2]);
    for report in reports {
        let exact = report["return_to_player"][0].as_str().unwrap();
        assert!(page.contains(&format!(">{exact}<")), "{exact}");
        assert!(csv.contains(&format!(",return_to_player,,{exact},")), "{exact}");
    }
    let bars = reports.iter().map(|report| report["distribution"][0].as_array().unwrap().len());
    assert_eq!(page.matches("<rect").count(), bars.sum::<usize>());

    let five_number = json!({"bet": "top-line", "wheel": "american"});
    let five_number = reports.iter().find(|report| report["options"] == five_number).unwrap();
    assert_eq!(five_number["house_edge"], json!(["3/38"]));
    assert!(csv.contains("\ncraps,bet=pass,best,exact,0,house_edge,,7/495,"));
    assert!(page.contains("0.570388%"));
}

#[tokio::test]
async fn the_chart_is_basic_strategy() {
    let page = text("/fairness").await;
    let row = |name: &str| {
        let line = page.lines().find(|line| line.contains(&format!(">{name}</th>"))).unwrap();
        let texts = line.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
        texts.filter(|text| !text.is_empty()).skip(1).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(row("Hard 11"), "D D D D D D D D D H");
    assert_eq!(row("Hard 12"), "H H S S S H H H H H");
    assert_eq!(row("Soft 18"), "S Ds Ds Ds Ds S S H H H");
    assert_eq!(row("9, 9"), "P P P P P S P P S S");
    assert!(!page.contains(r#"<td class="">"#), "a cell is empty");
}

#[tokio::test]
async fn the_site_links_the_page_and_serves_its_style() {
    assert!(text("/").await.contains(r#"href="fairness""#));
    assert!(text("/fairness.css").await.contains(".chart"));
}

#[tokio::test]
async fn the_operators_own_bets_are_shown_with_and_without_the_arcade() {
    let games = || {
        let catalog = sameluck_games::catalog();
        ["craps", "snake"].map(|id| catalog.latest(id).unwrap().clone()).to_vec()
    };
    let alone = sameluck_arcade::fairness(games(), false);
    let page = text_from(alone.clone(), "/fairness").await;
    assert!(page.contains("<td>craps bet=dont-pass</td>") && page.contains("1.363636%"), "{page}");
    assert!(!page.contains("snake") && !page.contains("blackjack") && !page.contains(".css"));
    let reports: Value = serde_json::from_str(&text_from(alone, "/fairness.json").await).unwrap();
    assert_eq!(reports[0]["house_edge"], json!(["7/495"]));

    let both = sameluck_arcade::router().merge(sameluck_arcade::fairness(games(), true));
    let page = text_from(both, "/fairness").await;
    assert!(page.contains("<td>craps bet=dont-pass</td>") && page.contains("Basic strategy"));
    assert!(!text("/fairness").await.contains("own games"));
}
