//! Tells clients apart, and limits the rate of their requests.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use ipnet::IpNet;

use crate::Error;
use crate::http::problem::Problem;

const MINUTE: Duration = Duration::from_mins(1);
/// Bounds the table's memory, whatever number of addresses a client has.
const MAX_CLIENTS: usize = 100_000;

pub(crate) struct Clients {
    requests_a_minute: u32,
    proxies: Vec<IpNet>,
    /// How long a connection may be silent between requests.
    pub idle_time: Duration,
    /// When each client's allowance will be whole again.
    refilled_at: Mutex<HashMap<IpAddr, Instant>>,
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
        Ok(Self { requests_a_minute, proxies, idle_time, refilled_at: Mutex::default() })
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
) -> Result<Response, Problem> {
    let peer = request.extensions().get::<ConnectInfo<SocketAddr>>();
    let client = peer.map(|peer| clients.of_request(peer.ip(), request.headers()));
    request.extensions_mut().insert(Client(client));
    if let Some(client) = client {
        clients.admit(client, Instant::now()).map_err(|wait| {
            let detail = format!("the limit is {} requests a minute", clients.requests_a_minute);
            let seconds = wait.as_secs_f64().ceil() as u64;
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail).retry_after(seconds)
        })?;
    }
    Ok(next.run(request).await)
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
