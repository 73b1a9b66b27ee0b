//! What keeps one client from using up the server: limits on connections, bodies and requests.

mod bodies;
mod clients;
mod connections;
mod cors;

pub(crate) use bodies::{MemoryPools, Reservation, read_body, upload};
pub(crate) use clients::{Client, Clients, limit_rate};
pub(crate) use connections::serve;
pub(crate) use cors::cors;
