//! Fills the page's template. The bundled games' text needs no escaping, and a `Table` escapes its own.

use sameluck_odds::{Distribution, Report, Table};

use super::strategy;

const TEMPLATE: &str = include_str!("page.html");

pub(super) fn render(reports: &[Report], own: &Table) -> String {
    let of_game = |game| reports.iter().filter(move |report| report.game == game);
    let cards = |game, wheel: Option<&str>| -> String {
        of_game(game)
            .filter(|report| option(report, "wheel").as_deref() == wheel)
            .map(card)
            .collect()
    };
    let chart: String =
        of_game("blackjack").map(|report| strategy::rows(&report.strategy)).collect();
    TEMPLATE
        .replace("<!-- blackjack -->", &cards("blackjack", None))
        .replace("<!-- strategy -->", &chart)
        .replace("<!-- craps -->", &cards("craps", None))
        .replace("<!-- slots -->", &cards("slots", None))
        .replace("<!-- european -->", &cards("roulette", Some("european")))
        .replace("<!-- american -->", &cards("roulette", Some("american")))
        .replace("<!-- own -->", &own_section(own))
}

fn own_section(own: &Table) -> String {
    if *own == Table::default() {
        return String::new();
    }
    format!(
        r#"<section id="own"><h2>This server’s own games</h2><div class="panel own">{}</div></section>"#,
        own.summary_html()
    )
}

fn option(report: &Report, name: &str) -> Option<String> {
    report.options.iter().find(|&(known, _)| known == name)?.1.to().ok()
}

fn title(report: &Report) -> String {
    match (&*report.game, option(report, "bet").as_deref(), option(report, "wheel").as_deref()) {
        ("blackjack", ..) => "Best play".to_owned(),
        (_, None, _) => "One spin".to_owned(),
        (_, Some("dont-pass"), _) => "Don’t pass".to_owned(),
        (_, Some("top-line"), Some("american")) => "Top line (five numbers)".to_owned(),
        (_, Some("top-line"), _) => "Top line (first four)".to_owned(),
        (_, Some(bet), _) => bet[..1].to_uppercase() + &bet[1..].replace('-', " "),
    }
}

fn card(report: &Report) -> String {
    let title = title(report);
    let scores = &report.seats[0];
    let figures = [("Return", scores.return_to_player()), ("House edge", scores.house_edge())];
    let figures: String = (figures.into_iter())
        .filter_map(|(name, figure)| {
            let exact = figure?;
            let percent = exact.percent();
            Some(format!(
                r#"<dt>{name}</dt><dd><b>{percent}</b> <span class="exact">{exact}</span></dd>"#
            ))
        })
        .collect();
    format!(
        r#"<article class="panel bet"><h3>{title}</h3><dl>{figures}</dl>
<table class="chart"><thead><tr><th scope="col" class="number">Net</th><th scope="col" colspan="2" class="number">Probability</th></tr></thead>
<tbody>{}</tbody></table></article>
"#,
        bars(scores)
    )
}

/// A bar as wide as its cell is a certainty, so all charts share one scale.
fn bars(scores: &Distribution) -> String {
    let row = |(net, probability): (i64, &sameluck_odds::Fraction)| {
        let (class, sign) = match net {
            ..0 => ("loss", "−"),
            0 => ("push", ""),
            _ => ("win", "+"),
        };
        let credits = net.unsigned_abs();
        let percent = probability.to_f64() * 100.0;
        format!(
            r#"<tr class="{class}"><th scope="row" class="number">{sign}{credits}</th><td class="bar"><svg aria-hidden="true"><rect width="{percent:.4}%" height="100%"/></svg></td><td class="number" title="{probability}">{percent:.4}%</td></tr>"#
        )
    };
    scores.iter().map(row).collect()
}
