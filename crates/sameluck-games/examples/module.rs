//! A bundled game as a WebAssembly module. `scripts/build-modules` builds it once for each game.
#![allow(unexpected_cfgs, reason = "the script passes --cfg game=…")]

#[cfg(game = "guess")]
sameluck::export_game!(sameluck_games::guess::Guess);
#[cfg(game = "memory")]
sameluck::export_game!(sameluck_games::memory::Memory);
#[cfg(game = "snake")]
sameluck::export_game!(sameluck_games::snake::Snake);
