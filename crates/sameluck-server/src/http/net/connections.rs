//! Accepts connections, drops those that are slow, and stops gracefully.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::{HeaderValue, header};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::Clients;
use crate::metrics::Metrics;

/// Leaves the database some of the usual 1,024 file descriptors. More wait to be accepted.
const MAX_CONNECTIONS: usize = 900;
const MAX_CONNECTIONS_A_CLIENT: usize = 256;
/// It bounds a request's headers, and what each connection buffers.
const BUFFER_BYTES: usize = 16 << 10;
/// From so many connections on, silent ones must make room.
const CROWD: usize = MAX_CONNECTIONS * 3 / 4;
/// For the headers of a connection's first request, and for any silence in a crowd.
const SHORT_SILENCE: Duration = Duration::from_secs(10);
/// A client that has not read its answer by then is dropped.
const SENDING_TIME: Duration = Duration::from_mins(2);
/// The first answer after this time is a connection's last, and says so. Closing without a word
/// could cross a request that a proxy has just sent.
const CONNECTION_TIME: Duration = Duration::from_mins(1);
/// Closing on unread data resets the connection, and the client would lose our refusal.
const LINGER_TIME: Duration = Duration::from_secs(10);
const LINGER_PAUSE: Duration = Duration::from_secs(2);
/// How long requests that are under way get to finish once the server is told to stop.
const SHUTDOWN_TIME: Duration = Duration::from_secs(10);

pub(crate) async fn serve(
    clients: &Clients,
    metrics: &Metrics,
    router: Router,
    listener: TcpListener,
    stop: impl Future<Output = ()>,
) {
    let stopping = watch::Sender::new(());
    let mut stop = pin!(stop);
    let mut connections = JoinSet::new();
    let is_crowded = Arc::new(AtomicBool::new(false));
    let mut owners: HashMap<tokio::task::Id, IpAddr> = HashMap::new();
    loop {
        metrics.connections.set(connections.len() as i64);
        is_crowded.store(connections.len() >= CROWD, Ordering::Relaxed);
        let accepted = tokio::select! {
            () = &mut stop => break,
            Some(ended) = connections.join_next_with_id() => {
                owners.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
                continue;
            }
            accepted = listener.accept(), if connections.len() < MAX_CONNECTIONS => accepted,
        };
        let Ok((stream, peer)) = accepted else {
            // Out of file descriptors, most likely, until some connection ends.
            sleep(Duration::from_millis(20)).await;
            continue;
        };
        let client = clients.of_connection(peer.ip());
        if owners.values().filter(|&&owner| Some(owner) == client).count()
            >= MAX_CONNECTIONS_A_CLIENT
        {
            clients.note_refusal();
            refuse(stream);
            continue;
        }
        let idle_limits =
            IdleLimits { idle_time: clients.idle_time, is_crowded: is_crowded.clone() };
        let task = connections.spawn(handle_connection(
            stream,
            peer,
            router.clone(),
            idle_limits,
            stopping.subscribe(),
        ));
        owners.extend(client.map(|client| (task.id(), client)));
    }
    drop(listener);
    tracing::info!(connections = connections.len(), "stopping");
    stopping.send_replace(());
    let _ =
        timeout(SHUTDOWN_TIME, async { while connections.join_next().await.is_some() {} }).await;
    connections.shutdown().await;
}

/// Says why if that takes no waiting, since waiting would hold one more connection.
fn refuse(stream: TcpStream) {
    use std::io::{Read, Write};

    let body = r#"{"title":"Too Many Requests","status":429,"detail":"too many connections"}"#;
    let response = format!(
        "HTTP/1.1 429 Too Many Requests\r\nretry-after: 1\r\nconnection: close\r\n\
         content-type: application/problem+json\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    if let Ok(mut stream) = stream.into_std() {
        let _ = stream.read(&mut [0; BUFFER_BYTES]);
        let _ = stream.write(response.as_bytes());
    }
}

struct IdleLimits {
    idle_time: Duration,
    is_crowded: Arc<AtomicBool>,
}

#[derive(Clone, Copy)]
enum Stage {
    New,
    /// A long run takes minutes to verify, and the rules' budget is the limit on that.
    Answering,
    Answered(Instant),
}

impl IdleLimits {
    fn are_exceeded(&self, stage: Stage, opened: Instant) -> bool {
        match stage {
            Stage::New => opened.elapsed() >= SHORT_SILENCE,
            Stage::Answering => false,
            Stage::Answered(then) if self.is_crowded.load(Ordering::Relaxed) => {
                then.elapsed() > SHORT_SILENCE
            }
            Stage::Answered(then) => then.elapsed() > SENDING_TIME.max(self.idle_time),
        }
    }
}

async fn handle_connection(
    mut stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    idle_limits: IdleLimits,
    mut stopping: watch::Receiver<()>,
) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let opened = Instant::now();
    let stage = Mutex::new(Stage::New);
    let stage = &|| stage.lock().unwrap_or_else(PoisonError::into_inner);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        let answering = router.call(request);
        *stage() = Stage::Answering;
        async move {
            let mut response = answering.await?;
            *stage() = Stage::Answered(Instant::now());
            if opened.elapsed() > CONNECTION_TIME {
                response
                    .headers_mut()
                    .insert(header::CONNECTION, HeaderValue::from_static("close"));
            }
            Ok::<_, std::convert::Infallible>(response)
        }
    });
    {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(idle_limits.idle_time)
                .max_buf_size(BUFFER_BYTES)
                .serve_connection(TokioIo::new(&mut stream), service)
        );
        while !idle_limits.are_exceeded(*stage(), opened) {
            tokio::select! {
                _ = connection.as_mut() => break,
                Ok(()) = stopping.changed() => connection.as_mut().graceful_shutdown(),
                () = sleep(Duration::from_secs(1)) => {}
            }
        }
    }
    let _ = stream.shutdown().await;
    let mut unwanted = vec![0; BUFFER_BYTES];
    let discarding = async {
        while let Ok(Ok(1..)) = timeout(LINGER_PAUSE, stream.read(&mut unwanted)).await {}
    };
    let _ = timeout(LINGER_TIME, discarding).await;
}
