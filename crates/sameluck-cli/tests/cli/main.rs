//! The commands. `docs.rs` is a program of its own, since it changes the current folder.

mod balance;
mod check;
mod completions;
mod draw_and_search;
mod game_files;
mod lint;
mod odds;
mod replays;
