//! Times the engine on the bundled games: `cargo bench -p sameluck-odds`.

use std::time::Instant;

use sameluck::rules;
use sameluck_games::{
    blackjack::Blackjack, craps::Craps, crazy_eights::CrazyEights, roulette::Roulette, slots::Slots,
};
use sameluck_odds::{Method, Question};

/// The most memory that this process has held so far. Only Linux tells.
fn peak_mebibytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? / 1024)
}

fn main() {
    let roulette =
        |bet| Question::new(rules::<Roulette>()).option("wheel", "american").option("bet", bet);
    let blackjack = |hands| Question::new(rules::<Blackjack>()).option("hands", hands);
    // From small to large, so that the peak so far is each one's own.
    let cases = [
        ("craps", Question::new(rules::<Craps>()), 1.0),
        ("slots", Question::new(rules::<Slots>()), 1.0),
        ("roulette, straight", roulette("straight"), 1.0),
        ("roulette, split", roulette("split"), 1.0),
        ("crazy-eights", Question::new(rules::<CrazyEights>()), 1.0),
        ("blackjack, 2 hands", blackjack(2), 10.0),
        ("blackjack, 4 hands", blackjack(4), 300.0),
    ];
    println!("game                  states  house edge   seconds  target  of target  peak MiB");
    for (name, question, target) in cases {
        let start = Instant::now();
        let answer = question.solve();
        let seconds = start.elapsed().as_secs_f64();
        let (states, edge) =
            match answer.map(|report| (report.method, report.seats[0].house_edge())) {
                Ok((Method::Exact { states }, Some(edge))) => (states.to_string(), edge.percent()),
                _ => (String::new(), "refused".to_owned()),
            };
        let peak = peak_mebibytes().map_or("?".to_owned(), |peak| peak.to_string());
        let share = 100.0 * seconds / target;
        println!(
            "{name:<20}{states:>8}{edge:>12}{seconds:>10.3}{target:>8}{share:>10.1}%{peak:>10}"
        );
    }
}
