//! Reads and sends bodies within limits on their size, their time and their memory in all.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use http_body_util::BodyExt;
use hyper::body::Body as _;
use sameluck::Limits;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

use crate::http::problem::Problem;
use crate::judging::LARGE_BYTES;

/// So much of each body needs no reservation, so that ordinary games get through a flood of large ones.
const FREE_BYTES: usize = 16 << 10;
const ORDINARY_POOL_BYTES: usize = 8 << 20;
/// glibc gives a block of over 32 MiB straight back when it is freed, and keeps smaller ones for
/// the thread. Only the pages that are written take memory.
const RETURNABLE_BYTES: usize = 33 << 20;
/// A body may take this long, plus a second for each `BYTES_A_SECOND` that have come. It is also
/// the longest pause.
const BODY_TIME: Duration = Duration::from_secs(10);
const BYTES_A_SECOND: f64 = 65_536.0;

/// The memory for all replays that are on their way in, or out. Large ones have their own, so that
/// they cannot keep ordinary ones out.
pub(crate) struct MemoryPools {
    ordinary_kibibytes: Arc<Semaphore>,
    large_kibibytes: Arc<Semaphore>,
    largest_bytes: usize,
}

impl MemoryPools {
    pub fn new(limits: &Limits) -> Self {
        let largest_bytes = limits.bytes.clamp(Limits::default().bytes, u32::MAX as usize);
        let pool = |bytes: usize| Arc::new(Semaphore::new(bytes.div_ceil(1024)));
        Self {
            ordinary_kibibytes: pool(ORDINARY_POOL_BYTES),
            large_kibibytes: pool(largest_bytes),
            largest_bytes,
        }
    }
}

/// A share of that memory, given back when it is dropped.
#[derive(Default)]
pub(crate) struct Reservation(Option<OwnedSemaphorePermit>);

impl Reservation {
    fn grow_to(&mut self, bytes: usize, pools: &MemoryPools) -> Result<(), Problem> {
        let from =
            if bytes > LARGE_BYTES { &pools.large_kibibytes } else { &pools.ordinary_kibibytes };
        let held = self.0.take().filter(|held| Arc::ptr_eq(held.semaphore(), from));
        // One that was stored under a higher limit takes the whole pool, so it can still be sent.
        let wanted = bytes.min(pools.largest_bytes).saturating_sub(FREE_BYTES).div_ceil(1024);
        let more = wanted - held.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let mut all = from
            .clone()
            .try_acquire_many_owned(more as u32)
            .map_err(|_| Problem::unavailable("too many large replays are under way; try again"))?;
        held.into_iter().for_each(|held| all.merge(held));
        self.0 = Some(all);
        Ok(())
    }
}

/// A body as it was sent.
pub(crate) struct Upload {
    pub bytes: Vec<u8>,
    _reservation: Reservation,
}

impl AsRef<[u8]> for Upload {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// A replay, which holds its reservation until the last copy of the result is dropped.
pub(crate) async fn upload(
    request: Request,
    pools: &MemoryPools,
    limits: &Limits,
) -> Result<Bytes, Problem> {
    let upload = read_body(request, pools, limits.bytes).await?;
    upload
        .map(Bytes::from_owner)
        .ok_or_else(|| Problem::rejection(StatusCode::PAYLOAD_TOO_LARGE, limits.too_large()))
}

/// `None` if the body has more than `limit` bytes, once it is unpacked.
pub(crate) async fn read_body(
    request: Request,
    pools: &MemoryPools,
    limit: usize,
) -> Result<Option<Upload>, Problem> {
    let encoding =
        request.headers().get(header::CONTENT_ENCODING).and_then(|value| value.to_str().ok());
    if let Some(encoding @ ("br" | "compress" | "deflate" | "zstd")) = encoding {
        return Err(Problem::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            format!("send the body plain or as gzip, not as {encoding}"),
        ));
    }
    let (mut body, started) = (request.into_body(), Instant::now());
    if body.size_hint().lower() > limit as u64 {
        return Ok(None);
    }
    // Memory is reserved as the bytes come, since a stated length costs a client nothing.
    let (mut bytes, mut reservation) = (Vec::new(), Reservation::default());
    loop {
        let earned = Duration::from_secs_f64(bytes.len() as f64 / BYTES_A_SECOND);
        let frame =
            timeout_at(Instant::now().min(started + earned) + BODY_TIME, body.frame()).await;
        let frame = frame
            .map_err(|_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly"))?;
        let Some(frame) = frame else {
            return Ok(Some(Upload { bytes, _reservation: reservation }));
        };
        let frame = frame.map_err(|_| Problem::bad_request("the body is cut short or damaged"))?;
        let Some(data) = frame.data_ref() else { continue };
        if bytes.len() + data.len() > limit {
            return Ok(None);
        }
        reservation.grow_to(bytes.len() + data.len(), pools)?;
        if bytes.len() + data.len() > LARGE_BYTES {
            bytes.reserve(RETURNABLE_BYTES.saturating_sub(bytes.len()));
        }
        bytes.extend_from_slice(data);
        // Unpacking never has to wait, and would keep this thread from other requests.
        tokio::task::coop::consume_budget().await;
    }
}

/// A stored replay, which holds its reservation until the client has taken it.
pub(crate) struct Download {
    text: String,
    _reservation: Reservation,
}

impl Download {
    pub fn reserve(pools: &MemoryPools, bytes: usize) -> Result<Self, Problem> {
        let mut reservation = Reservation::default();
        reservation.grow_to(bytes, pools)?;
        Ok(Self { text: String::new(), _reservation: reservation })
    }

    pub fn of(self, text: String) -> Bytes {
        Bytes::from_owner(Self { text, ..self })
    }
}

impl AsRef<[u8]> for Download {
    fn as_ref(&self) -> &[u8] {
        self.text.as_bytes()
    }
}
