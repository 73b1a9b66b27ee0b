//! `balance`, `seeds`, the bot `search`, and the page that `odds` writes.

use std::process::Command;

use sameluck::{Actions, Bot, Events, Game, Luck, Options, Session};
use sameluck_games::crazy_eights::CrazyEights;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Standard output, or else the error.
fn sameluck(arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sameluck"));
    let output = command
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/odds"))
        .args(arguments.split(' '))
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn json(arguments: &str) -> Value {
    serde_json::from_str(&sameluck(arguments).unwrap()).unwrap()
}

#[derive(Clone, Serialize, Deserialize)]
struct Noughts([u16; 2]);

impl Game for Noughts {
    const ID: &str = "noughts";
    const VERSION: u32 = 1;
    type Action = u16;

    fn seats(_: &Options) -> usize {
        2
    }
    fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self([0; 2])
    }
    fn turn(&self) -> usize {
        (self.0[0] | self.0[1]).count_ones() as usize % 2
    }
    fn actions(&self, legal: &mut Actions<u16>) {
        legal.extend((0..9).filter(|cell| (self.0[0] | self.0[1]) >> cell & 1 == 0));
    }
    fn step(&mut self, cell: &u16, _: &mut Luck, _: &mut Events) {
        self.0[self.turn()] |= 1 << cell;
    }
    fn scores(&self) -> Option<Vec<i64>> {
        let lines = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
        let wins = self.0.map(|marks| i64::from(lines.iter().any(|line| line & !marks == 0)));
        (wins != [0, 0] || self.0[0] | self.0[1] == 0o777).then(|| wins.to_vec())
    }
}

/// Follows every move of the other seat.
fn require_unbeaten(session: &mut Session<Noughts>, seat: usize) {
    if let Some(scores) = session.scores() {
        return assert_eq!(scores[1 - seat], 0, "{}", session.replay());
    }
    let moves = if session.turn().unwrap() == seat {
        vec![session.bot_action("search").unwrap()]
    } else {
        session.actions().unwrap()
    };
    let here = session.snapshot().unwrap();
    for cell in moves {
        session.act(cell).unwrap();
        require_unbeaten(session, seat);
        session.rewind(&here).unwrap();
    }
}

#[test]
fn search_never_loses_noughts_and_crosses() {
    for seat in 0..2 {
        require_unbeaten(&mut Session::new("1").unwrap(), seat);
    }
}

/// Whoever names the die wins.
#[derive(Serialize, Deserialize)]
struct Call<const HAS_OWN: bool = false>(i64, Option<i64>);

impl<const HAS_OWN: bool> Game for Call<HAS_OWN> {
    const ID: &str = "call";
    const VERSION: u32 = 1;
    const HIDDEN: bool = true;
    type Action = i64;

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        Self(luck.int(1, 6), None)
    }
    fn actions(&self, legal: &mut Actions<i64>) {
        legal.extend(1..=6);
    }
    fn step(&mut self, &call: &i64, _: &mut Luck, _: &mut Events) {
        self.1 = Some(i64::from(call == self.0));
    }
    fn scores(&self) -> Option<Vec<i64>> {
        self.1.map(|score| vec![score])
    }
    fn view(&self, _: usize) -> impl Serialize {}
    fn redeal(&mut self, _: usize, luck: &mut Luck) {
        self.0 = luck.int(1, 6);
    }
    fn bots() -> Vec<Bot<Self>> {
        Vec::from_iter(
            HAS_OWN.then(|| Bot::new("search", |(): &(), _: &[i64], _: &mut Luck, (): &mut ()| 99)),
        )
    }
}

#[test]
fn search_sees_no_secret_and_yields_to_a_games_own_bot() {
    let hits = (0..120).filter(|seed| {
        let mut session = Session::<Call>::new(&seed.to_string()).unwrap();
        let before = session.digest().unwrap();
        let call = session.bot_action("search:50").unwrap();
        assert_eq!(
            (session.digest().unwrap(), session.bot_action("search:50").unwrap()),
            (before, call)
        );
        call == session.state().0
    });
    // One in six is 20, give or take 4.
    assert!((8..=34).contains(&hits.count()));
    assert_eq!(Session::<Call<true>>::new("1").unwrap().bot_action("search").unwrap(), 99);
    assert!(!sameluck::rules::<CrazyEights>().info().bots.contains(&"search".to_owned()));

    let file = tempfile::Builder::new().suffix(".js").tempfile().unwrap();
    let rules = "export default { id: 'c', version: 1, hidden: true, setup: () => ({}), actions: () => [1, 2], step() {}, scores: () => null };";
    std::fs::write(&file, rules).unwrap();
    assert!(
        sameluck(&format!("run {} --bot search", file.path().display()))
            .unwrap_err()
            .contains("needs `redeal`")
    );
}

#[test]
fn search_beats_random_at_crazy_eights() {
    let balance =
        json("balance crazy-eights --bots search:40,random --option seats=2 --games 240 --json");
    let overall = &balance["rows"][2];
    assert!(
        overall["seat"].is_null() && overall["win_rate"]["low"].as_f64().unwrap() > 0.5,
        "{overall}"
    );
}

#[test]
fn intervals_hold_the_exact_odds_of_each_option_and_seat() {
    let balance = json("balance pig.js --bots random --option goal=2,9 --games 300 --json");
    for (rows, goal) in balance["rows"].as_array().unwrap().chunks(3).zip([2, 9]) {
        let exact = json(&format!("odds pig.js --option goal={goal} --policy random --json"));
        for seat in 0..2 {
            let (times, out_of) =
                exact["expected"][seat].as_str().unwrap().split_once('/').unwrap();
            let odds = times.parse::<f64>().unwrap() / out_of.parse::<f64>().unwrap();
            let wins = &rows[seat]["win_rate"];
            assert!(
                rows[seat]["options"]["goal"] == goal
                    && wins["low"].as_f64() < Some(odds)
                    && Some(odds) < wins["high"].as_f64(),
                "{odds} {wins}"
            );
        }
    }
    let rows =
        json("balance pig.js --bots hold20,random --option goal=30 --games 30 --json")["rows"]
            .take();
    let wins = |row: usize| rows[row]["win_rate"]["mean"].as_f64().unwrap();
    assert!(
        rows[0]["bot"] == "hold20" && wins(2) > 0.5 && (wins(0) + wins(4) - 1.0).abs() < 1e-9,
        "{rows}"
    );
    for (flags, part) in [
        ("--games 5", "at least 30"),
        ("--bots nobody", "no bot"),
        ("--bots search:0", "playouts"),
        ("--max-steps 2", "--max-steps"),
        ("--option goal=1", "goal"),
    ] {
        assert!(
            sameluck(&format!("balance pig.js {flags}")).unwrap_err().contains(part),
            "{flags}"
        );
    }
}

#[test]
fn the_seeds_that_are_listed_are_those_that_the_bot_wins() {
    let listed =
        sameluck("seeds klondike.js --bot greedy --score 52 --from 2026-12-20 --games 14").unwrap();
    let won = |date: &String| {
        json(&format!("run klondike.js --bot greedy --seed {date}"))["result"]["scores"][0] == 52
    };
    let dates = (20..=31)
        .map(|day| format!("2026-12-{day}"))
        .chain(["2027-01-01", "2027-01-02"].map(str::to_owned));
    let expected = Vec::from_iter(dates.filter(won));
    assert!(!expected.is_empty() && expected.len() < 14);
    assert_eq!(Vec::from_iter(listed.lines().skip(1).map(|line| &line[..10])), expected);
    assert!(sameluck("seeds klondike.js --bot greedy").unwrap_err().contains("--score"));
}

#[test]
fn seeds_follows_a_number_of_seats_that_changes_by_the_day() {
    // Two seats, then three, then one. Each scores what it says.
    let rules = "export default { id: 'say', version: 1, options: { seats: { default: 2, min: 1, max: 3 } },
        daily: (date) => ({ seats: { '01': 2, '02': 3, '03': 1 }[date.slice(8)] }), seats: (options) => options.seats,
        setup: (luck, { seats }) => ({ seats, said: [] }), turn: ({ said }) => said.length, actions: () => [0, 1],
        step({ said }, action) { said.push(action); }, scores: ({ seats, said }) => said.length === seats ? said : null,
        bots: { one: () => 1, nought: () => 0 } };";
    let file = tempfile::Builder::new().suffix(".js").tempfile().unwrap();
    std::fs::write(&file, rules).unwrap();
    let seeds = |games| {
        let path = file.path().display();
        sameluck(&format!("seeds {path} --bot one,nought --from 2027-01-01 --games {games}"))
    };
    assert_eq!(seeds(2).unwrap(), "seed\tscore\tsteps\n2027-01-01\t1\t2\n2027-01-02\t1\t3\n");
    assert!(seeds(3).unwrap_err().contains("one seat on seed 2027-01-03"));
}

#[test]
fn a_page_and_a_chart_keep_a_games_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "export default { id: '<b>{content}', version: 1, options: { name: { default: '=<i>', maxLength: 9 } }, setup: (luck) => ({ n: luck.int(1, 6) }),
                 actions: () => [], step() {}, scores: (state) => [state.n] };";
    std::fs::write(folder.path().join("die.js"), rules).unwrap();
    let path = folder.path().display();
    sameluck(&format!("odds {path}/die.js --page {path}/site")).unwrap();
    let csv = sameluck(&format!(
        "balance {path}/die.js --games 30 --win 5 --csv --chart {path}/site/chart.svg"
    ))
    .unwrap();
    assert!(csv.lines().all(|line| line.split(',').count() == 14), "{csv}");
    for (file, part) in [
        ("odds.html", "7/2"),
        ("chart.svg", "win rate"),
        ("odds.csv", ",mean,,7/2,3.5"),
        ("odds.json", r#""expected":["7/2"]"#),
    ] {
        let text = std::fs::read_to_string(folder.path().join("site").join(file)).unwrap();
        assert!(
            text.contains(part)
                && (file.ends_with("csv")
                    || file.ends_with("json")
                    || !(text.contains("<b>") || text.contains("<i>"))),
            "{text}"
        );
    }
}
