//! A bundled game as a WebAssembly module. `scripts/build-modules` builds it once for each game.
#![allow(unexpected_cfgs, reason = "the script passes --cfg game=…")]

#[cfg(game = "blackjack")]
sameluck::export_game!(sameluck_games::blackjack::Blackjack);
#[cfg(game = "craps")]
sameluck::export_game!(sameluck_games::craps::Craps);
#[cfg(game = "crazy-eights")]
sameluck::export_game!(sameluck_games::crazy_eights::CrazyEights);
#[cfg(game = "guess")]
sameluck::export_game!(sameluck_games::guess::Guess);
#[cfg(game = "memory")]
sameluck::export_game!(sameluck_games::memory::Memory);
#[cfg(game = "roulette")]
sameluck::export_game!(sameluck_games::roulette::Roulette);
#[cfg(game = "slots")]
sameluck::export_game!(sameluck_games::slots::Slots);
#[cfg(game = "snake")]
sameluck::export_game!(sameluck_games::snake::Snake);

/// Smaller than Rust's default allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
