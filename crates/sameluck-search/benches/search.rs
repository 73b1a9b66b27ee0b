//! `cargo bench -p sameluck-search`: sweeps of all 2³² seeds, beside a loop in Node.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::process::Command;
use std::time::Instant;

use sameluck_rng::{Generator, Kind, Mulberry32};
use sameluck_search::Search;

/// The best of three sweeps, in seconds.
fn sweep(kind: Kind, wanted: &str, threads: usize) -> f64 {
    let wanted = Vec::from_iter(wanted.split(' ').map(|wanted| wanted.parse().unwrap()));
    let search = Search::new(kind, &wanted).unwrap();
    let round = |_| {
        let (start, mut count) = (Instant::now(), 0);
        _ = search.sweep(0..=u32::MAX, NonZeroUsize::new(threads).unwrap(), |progress| {
            count += progress.found.len();
            ControlFlow::<()>::Continue(())
        });
        assert!(count > 0);
        start.elapsed().as_secs_f64()
    };
    (0..3).map(round).fold(f64::INFINITY, f64::min)
}

fn node_sweeps(word: u32, rolls: &[u32]) -> Vec<f64> {
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/search.js"));
    node.arg(word.to_string()).args(rolls.iter().map(u32::to_string));
    let output = node.output().expect("this benchmark needs Node");
    String::from_utf8_lossy(&output.stdout).lines().map(|line| line.parse().unwrap()).collect()
}

fn main() {
    let mut rng = Mulberry32::new(4711);
    let word = rng.clone().word();
    let rolls = [(); 10].map(|()| rng.int(1, 6).unwrap());
    let node = node_sweeps(word, &rolls);
    let word = format!("u32={word}");
    let dice = rolls.map(|roll| format!("int:1:6={roll}")).join(" ");

    println!("Seconds for 2^32 seeds ({})", sameluck_rng::vector_instructions());
    for (kind, what, wanted, node) in [
        (Kind::Mulberry32, "one word", &word, Some(node[0])),
        (Kind::Mulberry32, "ten dice", &dice, Some(node[1])),
        (Kind::Arduino, "one word", &word, None),
    ] {
        let [one, two] = [1, 2].map(|threads| sweep(kind, wanted, threads));
        print!("{}, {what}: one core {one:.2}, two {two:.2} ({:.2}x)", kind.name(), one / two);
        match node {
            Some(node) => println!(", Node {node:.2} (one core is {:.1}x Node)", node / one),
            None => println!(),
        }
    }
}
