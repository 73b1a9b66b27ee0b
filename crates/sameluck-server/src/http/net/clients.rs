//! Tells clients apart, and limits the rate of their requests.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use ipnet::IpNet;

use crate::Error;
use crate::http::problem::Problem;

const MINUTE: Duration = Duration::from_mins(1);
/// Bounds the table's memory, whatever number of addresses a client has.
const MAX_CLIENTS: usize = 100_000;
const FORWARDING_HEADERS: [&str; 3] = ["x-forwarded-for", "forwarded", "x-real-ip"];

pub(crate) struct Clients {
    requests_a_minute: u32,
    proxies: Vec<IpNet>,
    /// How long a connection may be silent between requests.
    pub idle_time: Duration,
    /// When each client's allowance will be whole again.
    refilled_at: Mutex<HashMap<IpAddr, Instant>>,
    /// When a refusal was last logged.
    logged_at: Mutex<Option<Instant>>,
    unnamed_proxy_warning: Once,
}

impl Clients {
    pub fn new(
        requests_a_minute: u32,
        proxies: &[String],
        idle_time: Duration,
    ) -> Result<Self, Error> {
        let network = |text: &String| {
            parse_network(text.trim()).ok_or_else(|| {
                let forms = "an IP address such as 10.0.0.5, or a range such as 10.0.0.0/8";
                Error::Refused(format!("the proxy {text:?} must be {forms}"))
            })
        };
        let proxies = proxies.iter().map(network).collect::<Result<_, _>>()?;
        Ok(Self {
            requests_a_minute,
            proxies,
            idle_time,
            refilled_at: Mutex::default(),
            logged_at: Mutex::default(),
            unnamed_proxy_warning: Once::new(),
        })
    }

    /// Whom a connection counts against: nobody if it is a proxy's, or clients are not limited.
    pub fn of_connection(&self, peer: IpAddr) -> Option<IpAddr> {
        (self.requests_a_minute > 0 && !self.is_proxy(peer)).then(|| client_key(peer))
    }

    fn is_proxy(&self, address: IpAddr) -> bool {
        // A socket that listens on IPv6 gives IPv4 addresses in that form too.
        let forms = match address.to_canonical() {
            IpAddr::V4(address) => [address.into(), address.to_ipv6_mapped().into()],
            address => [address; 2],
        };
        self.proxies.iter().any(|network| forms.iter().any(|form: &IpAddr| network.contains(form)))
    }

    /// Each proxy appends the address that it saw; all before that is the client's own claim.
    fn of_request(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut forwarded = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut client = peer;
        while self.is_proxy(client)
            && let Some(next) = forwarded.next().and_then(parse_address)
        {
            client = next;
        }
        client_key(client)
    }

    /// Warns once of a neighbour that forwards requests and has not been named as a proxy.
    fn note_unnamed_proxy(&self, peer: IpAddr, headers: &HeaderMap) {
        let is_forwarded = FORWARDING_HEADERS.iter().any(|&name| headers.contains_key(name));
        if is_forwarded && is_nearby(peer) && !self.is_proxy(peer) {
            self.unnamed_proxy_warning.call_once(|| {
                tracing::warn!(
                    "requests come through a proxy that has not been named, so all players share \
                     one client's limits; pass --trusted-proxy {}",
                    peer.to_canonical()
                );
            });
        }
    }

    /// Logs that a client has been given 429, at most once a minute.
    pub(super) fn note_refusal(&self) {
        let mut logged_at = self.logged_at.lock().unwrap_or_else(PoisonError::into_inner);
        if logged_at.is_none_or(|then| then.elapsed() >= MINUTE) {
            *logged_at = Some(Instant::now());
            tracing::warn!(
                "a client has reached a limit, and gets 429. Behind a proxy, all players are one \
                 client unless --trusted-proxy names it and it sets X-Forwarded-For"
            );
        }
    }

    /// A minute's requests may come at once, and the allowance then refills evenly. The error is
    /// how long to wait.
    fn admit(&self, client: IpAddr, now: Instant) -> Result<(), Duration> {
        let Some(cost) = MINUTE.checked_div(self.requests_a_minute) else { return Ok(()) };
        let mut clients = self.refilled_at.lock().unwrap_or_else(PoisonError::into_inner);
        if clients.len() >= MAX_CLIENTS {
            clients.retain(|_, refilled_at| *refilled_at > now);
            // Forgiving everyone is better than refusing every new player.
            if clients.len() > MAX_CLIENTS / 2 {
                clients.clear();
            }
        }
        let refilled_at = clients.entry(client).or_insert(now);
        let after = now.max(*refilled_at) + cost;
        if after > now + MINUTE {
            return Err(after - (now + MINUTE));
        }
        *refilled_at = after;
        Ok(())
    }
}

/// Who has sent a request to the API. An application that embeds the routes may not tell.
#[derive(Clone, Copy)]
pub(crate) struct Client(pub Option<IpAddr>);

pub(crate) async fn limit_rate(
    State(clients): State<Arc<Clients>>,
    mut request: Request,
    next: Next,
) -> Response {
    let peer = request.extensions().get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip());
    if let Some(peer) = peer {
        clients.note_unnamed_proxy(peer, request.headers());
    }
    let client = peer.map(|peer| clients.of_request(peer, request.headers()));
    request.extensions_mut().insert(Client(client));
    let response = match client.map(|client| clients.admit(client, Instant::now())) {
        Some(Err(wait)) => {
            let detail = format!("the limit is {} requests a minute", clients.requests_a_minute);
            let seconds = wait.as_secs_f64().ceil() as u64;
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail).retry_after(seconds).into_response()
        }
        _ => next.run(request).await,
    };
    if response.status() == StatusCode::TOO_MANY_REQUESTS {
        clients.note_refusal();
    }
    response
}

/// Whether an address is on this machine or its own network, and so is no player's from outside.
pub(super) fn is_nearby(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => address.is_loopback() || address.is_private(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unique_local(),
    }
}

/// Some proxies add the port, and some put brackets around an IPv6 address even with none.
fn parse_address(bytes: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(bytes).ok()?.trim();
    let bare = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    bare.parse().ok().or_else(|| text.parse().ok().map(|socket: SocketAddr| socket.ip()))
}

/// The address that limits count against. For IPv6 it is the /64, since one subscriber has all of it.
fn client_key(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// A range of addresses, or one alone.
fn parse_network(text: &str) -> Option<IpNet> {
    text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).ok()
}
