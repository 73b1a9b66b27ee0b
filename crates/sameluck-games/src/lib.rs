//! The rules and bots of the games that come with sameluck. They use only its public API.

pub mod blackjack;
pub mod craps;
pub mod crazy_eights;
pub mod guess;
pub mod memory;
pub mod roulette;
pub mod slots;
pub mod snake;

use sameluck::{Catalog, rules};

/// Every bundled game, compiled natively.
pub fn catalog() -> Catalog {
    [rules::<snake::Snake>(), rules::<guess::Guess>(), rules::<memory::Memory>()]
        .into_iter()
        .collect()
}

/// The same rules as a WebAssembly module, for browsers.
///
/// The modules are committed, so that Cargo alone can build and install the project.
pub fn module(id: &str) -> Option<&'static [u8]> {
    Some(match id {
        "guess" => include_bytes!("../modules/guess.wasm"),
        "memory" => include_bytes!("../modules/memory.wasm"),
        "snake" => include_bytes!("../modules/snake.wasm"),
        _ => return None,
    })
}
