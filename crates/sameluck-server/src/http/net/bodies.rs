//! Reads and sends bodies within limits on their size, their time and their memory in all.

use std::collections::HashMap;
use std::io::Read;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode, header};
use flate2::bufread::MultiGzDecoder;
use http_body_util::BodyExt;
use hyper::body::Body as _;
use sameluck::Limits;
use tokio::time::{Instant, timeout_at};

use super::clients::Client;
use crate::boards::{RETURNABLE_BYTES, SentBody};
use crate::http::problem::Problem;
use crate::judging::LARGE_BYTES;

/// So much of each body needs no reservation, so that ordinary games get through a flood of large ones.
const FREE_BYTES: usize = 16 << 10;
const ORDINARY_POOL_BYTES: usize = 16 << 20;
/// A body may fall this far behind `BYTES_A_SECOND`. Being ahead earns it no more than that.
const BODY_TIME: Duration = Duration::from_secs(10);
const BYTES_A_SECOND: f64 = 8192.0;

/// Memory of which a client may hold half of what the others leave, so that some is always left.
struct Pool {
    bytes: usize,
    held: Mutex<HashMap<Option<IpAddr>, usize>>,
}

impl Pool {
    fn new(bytes: usize) -> Arc<Self> {
        Arc::new(Self { bytes, held: Mutex::default() })
    }

    /// Changes one of the client's reservations. False if it would pass the client's share.
    fn resize(&self, client: Option<IpAddr>, from: usize, to: usize) -> bool {
        if from == to {
            return true;
        }
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let before = held.get(&client).copied().unwrap_or(0);
        let of_others = held.values().sum::<usize>() - before;
        let after = before - from + to;
        if to > from && 2 * after + of_others > self.bytes {
            return false;
        }
        if after == 0 {
            held.remove(&client);
        } else {
            held.insert(client, after);
        }
        true
    }
}

/// The memory for all replays that are on their way in, or out. Large ones have their own, so that
/// they cannot keep ordinary ones out.
pub(crate) struct MemoryPools {
    ordinary: Arc<Pool>,
    large: Arc<Pool>,
}

impl MemoryPools {
    pub fn new(limits: &Limits) -> Self {
        let largest_bytes = limits.bytes.clamp(Limits::default().bytes, usize::MAX / 8);
        Self { ordinary: Pool::new(ORDINARY_POOL_BYTES), large: Pool::new(2 * largest_bytes) }
    }
}

/// A client's part of that memory, given back when it is dropped.
pub(crate) struct Reservation {
    client: Option<IpAddr>,
    pool: Arc<Pool>,
    bytes: usize,
}

impl Reservation {
    pub fn new(pools: &MemoryPools, Client(client): Client) -> Self {
        Self { client, pool: pools.ordinary.clone(), bytes: 0 }
    }

    pub fn resize(&mut self, bytes: usize, pools: &MemoryPools) -> Result<(), Problem> {
        let pool = if bytes > LARGE_BYTES { &pools.large } else { &pools.ordinary };
        if !Arc::ptr_eq(pool, &self.pool) {
            *self = Self { client: self.client, pool: pool.clone(), bytes: 0 };
        }
        // One that was stored under a higher limit takes a whole share, so it can still be sent.
        let wanted = bytes.saturating_sub(FREE_BYTES).min(pool.bytes / 2);
        if !pool.resize(self.client, self.bytes, wanted) {
            return Err(Problem::unavailable("too many large replays are under way; try again"));
        }
        self.bytes = wanted;
        Ok(())
    }

    /// The memory stays reserved until the last copy of the result is dropped.
    pub fn hold(self, bytes: Vec<u8>) -> Bytes {
        struct Held(Vec<u8>, #[expect(dead_code, reason = "it is only dropped")] Reservation);

        impl AsRef<[u8]> for Held {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }

        Bytes::from_owner(Held(bytes, self))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.resize(self.client, self.bytes, 0);
    }
}

/// Reads a replay.
pub(crate) async fn upload(
    request: Request,
    pools: &MemoryPools,
    limits: &Limits,
) -> Result<SentBody, Problem> {
    let body = read_body(request, pools, limits.bytes).await?;
    body.ok_or_else(|| Problem::rejection(StatusCode::PAYLOAD_TOO_LARGE, limits.too_large()))
}

/// `None` if the body has more than `limit` bytes, once it is unpacked. Only one that unpacks to
/// more than [`LARGE_BYTES`] is left as gzip, for a verifier to unpack in its client's time.
pub(crate) async fn read_body(
    request: Request,
    pools: &MemoryPools,
    limit: usize,
) -> Result<Option<SentBody>, Problem> {
    let is_gzip = is_gzip(request.headers())?;
    let client = request.extensions().get().copied().unwrap_or(Client(None));
    let mut reservation = Reservation::new(pools, client);
    let Some(bytes) = receive(request.into_body(), &mut reservation, pools, limit).await? else {
        return Ok(None);
    };
    let mut body = SentBody { bytes: bytes.into(), is_gzip };
    if is_gzip {
        let mut text = Vec::new();
        let enough = limit.min(LARGE_BYTES) + 1;
        let unpacking =
            MultiGzDecoder::new(&body.bytes[..]).take(enough as u64).read_to_end(&mut text);
        unpacking.map_err(|_| damaged())?;
        if text.len() < enough || text.len() > limit {
            reservation.resize(text.len(), pools)?;
            body = SentBody { bytes: text.into(), is_gzip: false };
        }
    }
    if body.text_bytes() > limit {
        return Ok(None);
    }
    Ok(Some(SentBody { bytes: reservation.hold(body.bytes.into()), ..body }))
}

fn is_gzip(headers: &HeaderMap) -> Result<bool, Problem> {
    let encoding = headers.get(header::CONTENT_ENCODING).and_then(|value| value.to_str().ok());
    match encoding.map(str::to_ascii_lowercase).as_deref() {
        Some("gzip" | "x-gzip") => Ok(true),
        Some(encoding @ ("br" | "compress" | "deflate" | "zstd")) => Err(Problem::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            format!("send the body plain or as gzip, not as {encoding}"),
        )),
        _ => Ok(false),
    }
}

/// `None` if more than `limit` bytes come.
async fn receive(
    mut body: Body,
    reservation: &mut Reservation,
    pools: &MemoryPools,
    limit: usize,
) -> Result<Option<Vec<u8>>, Problem> {
    if body.size_hint().lower() > limit as u64 {
        return Ok(None);
    }
    let too_slow = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly");
    let mut deadline = Instant::now() + BODY_TIME;
    let mut bytes = Vec::new();
    while let Some(frame) = timeout_at(deadline, body.frame()).await.map_err(too_slow)? {
        let frame = frame.map_err(|_| damaged())?;
        let Some(data) = frame.data_ref() else { continue };
        let size = bytes.len() + data.len();
        if size > limit {
            return Ok(None);
        }
        // Memory is reserved as the bytes come, since a stated length costs a client nothing.
        reservation.resize(size, pools)?;
        if size > LARGE_BYTES {
            bytes.reserve(RETURNABLE_BYTES.saturating_sub(bytes.len()));
        }
        bytes.extend_from_slice(data);
        let earned = Duration::from_secs_f64(data.len() as f64 / BYTES_A_SECOND);
        deadline = (deadline + earned).min(Instant::now() + BODY_TIME);
    }
    Ok(Some(bytes))
}

fn damaged() -> Problem {
    Problem::bad_request("the body is cut short or damaged")
}
