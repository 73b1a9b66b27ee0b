//! The client and its outbox, against the real server.

mod calls;
mod outbox;
mod site;
mod walk;
