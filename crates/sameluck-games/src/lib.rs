//! The rules and bots of the games that come with sameluck. They use only its public API.
//!
//! ```
//! use sameluck::Session;
//! use sameluck_games::guess::Guess;
//!
//! let mut session = Session::<Guess>::new("4711")?;
//! session.act(37)?;
//! assert_eq!(session.scores(), Some(&[1][..]));
//! # Ok::<(), sameluck::Error>(())
//! ```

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
    [
        rules::<snake::Snake>(),
        rules::<guess::Guess>(),
        rules::<memory::Memory>(),
        rules::<roulette::Roulette>(),
        rules::<craps::Craps>(),
        rules::<blackjack::Blackjack>(),
        rules::<slots::Slots>(),
        rules::<crazy_eights::CrazyEights>(),
    ]
    .into_iter()
    .collect()
}

/// The same rules as a WebAssembly module, for browsers.
///
/// The modules are committed, so that Cargo alone can build and install the project.
pub fn module(id: &str) -> Option<&'static [u8]> {
    Some(match id {
        "blackjack" => include_bytes!("../modules/blackjack.wasm"),
        "craps" => include_bytes!("../modules/craps.wasm"),
        "crazy-eights" => include_bytes!("../modules/crazy-eights.wasm"),
        "guess" => include_bytes!("../modules/guess.wasm"),
        "memory" => include_bytes!("../modules/memory.wasm"),
        "roulette" => include_bytes!("../modules/roulette.wasm"),
        "slots" => include_bytes!("../modules/slots.wasm"),
        "snake" => include_bytes!("../modules/snake.wasm"),
        _ => return None,
    })
}
