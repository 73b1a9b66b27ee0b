//! Sessions, saves and replays, through the public interface.

mod any_state;
mod going_back;
mod replay_files;
mod session;
