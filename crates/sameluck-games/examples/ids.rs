//! Prints the id of each bundled game, for scripts that visit them all.

fn main() {
    sameluck_games::catalog().iter().for_each(|rules| println!("{}", rules.info().id));
}
