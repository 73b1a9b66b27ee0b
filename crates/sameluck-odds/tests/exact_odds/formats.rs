use sameluck::Bot;
use sameluck_odds::{Question, Report};
use serde_json::json;

use crate::toy;

/// Two credits win three, one time in four.
fn bet() -> Question {
    toy!(
        |_| Toy::default(),
        1,
        |game, _, luck| game.score = Some(if luck.ratio(1, 4) { 3 } else { -2 }),
        fn stake(_: &Options) -> Option<u64> {
            Some(2)
        },
        fn bots() -> Vec<Bot<Self>> {
            vec![Bot::new("=1,\"a\"", |_: &i64, _, _, _: &mut ()| 0)]
        }
    )
}

#[test]
fn exact_figures_read_the_same_in_each_format() {
    let report = bet().solve().unwrap();
    assert_eq!(
        report.to_string(),
        "toy, policy best, stake 2
Exact, from 1 state.

mean                -0.750000  -3/4
variance             4.687500  75/16
return to player   62.500000%  5/8
house edge         37.500000%  3/8

          score   probability    cumulative
             -2    75.000000%    75.000000%  3/4
              3    25.000000%   100.000000%  1/4
"
    );
    assert_eq!(
        Report::CSV_HEADER.to_owned() + &report.csv_rows(),
        "game,options,policy,method,seat,figure,score,fraction,decimal
toy,,best,exact,0,mean,,-3/4,-0.75
toy,,best,exact,0,variance,,75/16,4.6875
toy,,best,exact,0,return_to_player,,5/8,0.625
toy,,best,exact,0,house_edge,,3/8,0.375
toy,,best,exact,0,probability,-2,3/4,0.75
toy,,best,exact,0,probability,3,1/4,0.25
toy,,best,exact,0,cumulative,-2,3/4,0.75
toy,,best,exact,0,cumulative,3,1,1
toy,,best,exact,0,percentile_1,,,-2
toy,,best,exact,0,percentile_5,,,-2
toy,,best,exact,0,percentile_10,,,-2
toy,,best,exact,0,percentile_25,,,-2
toy,,best,exact,0,percentile_50,,,-2
toy,,best,exact,0,percentile_75,,,-2
toy,,best,exact,0,percentile_90,,,3
toy,,best,exact,0,percentile_95,,,3
toy,,best,exact,0,percentile_99,,,3
"
    );
    let expected = json!({
        "game": "toy", "version": 1, "options": {}, "policy": "best", "exact": true, "states": 1,
        "expected": ["-3/4"], "variance": ["75/16"],
        "stake": 2, "return_to_player": ["5/8"], "house_edge": ["3/8"],
        "distribution": [[{"score": -2, "probability": "3/4"}, {"score": 3, "probability": "1/4"}]],
        "cumulative": [[0.75, 1.0]],
        "percentiles": [{"1": -2, "5": -2, "10": -2, "25": -2, "50": -2, "75": -2, "90": 3, "95": 3, "99": 3}],
    });
    assert_eq!(json!(report), expected);
}

#[test]
fn a_reader_gets_percentiles_and_no_long_fraction() {
    let tries = toy!(1, |game, _, luck| {
        game.at += 1;
        game.score = (game.at == 200 || luck.ratio(1, 10)).then_some(game.at);
    });
    let report = tries.solve().unwrap();
    // The least n with 1 − 0.9ⁿ ≥ p.
    assert_eq!(report.seats[0].percentiles(&[10, 50, 99]), [1, 7, 44]);
    let text = report.to_string();
    assert!(text.lines().all(|line| line.len() < 100), "{text}");
    assert!(text.contains("percentile") && text.contains("Long fractions are left out"));
    assert!(report.csv_rows().contains(&format!("/1{},", "0".repeat(199))));
}

#[test]
fn an_estimate_says_so_and_shows_no_fraction() {
    let report = bet().simulate(100, "1").unwrap();
    let text = report.to_string();
    let csv = report.csv_rows();
    let json = json!(report);
    assert!(
        text.contains("An estimate, from 100 games") && text.contains("99% confidence interval")
    );
    assert!(csv.lines().all(|row| row.contains(",estimate,")) && csv.contains("mean_low"));
    assert_eq!((&json["exact"], json.get("expected")), (&json!(false), None));
    assert_eq!(json["interval"], json!([report.seats[0].interval()]));
    assert!(![text, csv, json.to_string()].concat().contains('/'));
}

#[test]
fn a_games_own_text_stays_text_in_csv() {
    let rows = bet().policy("=1,\"a\"").solve().unwrap().csv_rows();
    assert!(rows.starts_with(r#"toy,,"'=1,""a""",exact,"#), "{rows}");
}
