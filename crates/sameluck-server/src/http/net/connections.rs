//! Accepts connections, drops those that are slow, and stops gracefully.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::http::App;

/// Leaves the database some of the usual 1,024 file descriptors. More wait to be accepted.
const MAX_CONNECTIONS: usize = 900;
const MAX_CONNECTIONS_A_CLIENT: usize = 256;
/// It bounds a request's headers, and what each connection buffers.
const BUFFER_BYTES: usize = 16 << 10;
/// For a request's headers, and for the silence between requests.
const HEADER_TIME: Duration = Duration::from_secs(10);
/// After this a connection takes no new request, and after twice as much more it is cut, which
/// ends a client that never reads its answer.
const CONNECTION_TIME: Duration = Duration::from_mins(1);
/// Closing on unread data resets the connection, and the client would lose our refusal.
const LINGER_TIME: Duration = Duration::from_secs(10);
const LINGER_PAUSE: Duration = Duration::from_secs(2);
/// How long requests that are under way get to finish once the server is told to stop.
const SHUTDOWN_TIME: Duration = Duration::from_secs(10);

pub(crate) async fn serve(
    app: &Arc<App>,
    router: Router,
    listener: TcpListener,
    stop: impl Future<Output = ()>,
) {
    let (stopping, mut stop) = (watch::Sender::new(()), pin!(stop));
    let mut connections = JoinSet::new();
    let mut owners: HashMap<tokio::task::Id, IpAddr> = HashMap::new();
    loop {
        app.service.metrics.connections.set(connections.len() as i64);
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
        let client = app.clients.of_connection(peer.ip());
        if owners.values().filter(|&&owner| Some(owner) == client).count()
            >= MAX_CONNECTIONS_A_CLIENT
        {
            refuse(stream);
            continue;
        }
        let task = connections.spawn(converse(stream, peer, router.clone(), stopping.subscribe()));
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

async fn converse(
    mut stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    mut stopping: watch::Receiver<()>,
) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let is_answering = &AtomicBool::new(false);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        let answering = router.call(request);
        is_answering.store(true, Ordering::Relaxed);
        async move {
            let response = answering.await;
            is_answering.store(false, Ordering::Relaxed);
            response
        }
    });
    {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIME)
                .max_buf_size(BUFFER_BYTES)
                .serve_connection(TokioIo::new(&mut stream), service)
        );
        let has_ended = tokio::select! {
            _ = connection.as_mut() => true,
            _ = timeout(CONNECTION_TIME, stopping.changed()) => false,
        };
        if !has_ended {
            connection.as_mut().graceful_shutdown();
            // A long run takes minutes to verify, and the rules' budget is the limit on that.
            while timeout(2 * CONNECTION_TIME, connection.as_mut()).await.is_err()
                && is_answering.load(Ordering::Relaxed)
            {}
        }
    }
    let _ = stream.shutdown().await;
    let mut unwanted = vec![0; BUFFER_BYTES];
    let discarding = async {
        while let Ok(Ok(1..)) = timeout(LINGER_PAUSE, stream.read(&mut unwanted)).await {}
    };
    let _ = timeout(LINGER_TIME, discarding).await;
}
