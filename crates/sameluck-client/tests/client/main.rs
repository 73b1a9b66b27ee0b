//! The client and its outbox, against the real server.

mod calls;
mod https;
mod outbox;
mod profile;
mod site;
mod walk;
