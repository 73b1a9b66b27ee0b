//! An HTTP client that takes little of the cores which it shares with the server.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::task::JoinSet;

/// Posts each line of `file`, which is a token, a tab and a body. A connection sends its next
/// request when the last is answered, and each answer must be 201.
pub fn send_all(address: &str, path: &str, file: &str, connections: usize) -> Result<Value> {
    let request = |line: &str| {
        let (token, body) = line.split_once('\t').context("a line has no tab")?;
        Ok(format!(
            "POST {path} HTTP/1.1\r\nhost: {address}\r\nauthorization: Bearer {token}\r\n\
             content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        ))
    };
    let requests: Arc<[String]> =
        std::fs::read_to_string(file)?.lines().map(request).collect::<Result<_>>()?;
    tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
        let start = Instant::now();
        let next = Arc::default();
        let mut senders = JoinSet::new();
        for _ in 0..connections {
            let stream = TcpStream::connect(address).await?;
            senders.spawn(keep_sending(stream, requests.clone(), Arc::clone(&next)));
        }
        let waits: Result<Vec<_>> = senders.join_all().await.into_iter().collect();
        let seconds = start.elapsed().as_secs_f64();
        let mut waits = waits?.concat();
        waits.sort_by(f64::total_cmp);
        Ok(json!({"seconds": seconds, "p99": waits[waits.len() * 99 / 100]}))
    })
}

const PATIENCE: Duration = Duration::from_mins(2);

/// Gives the seconds that each of its requests took.
async fn keep_sending(
    stream: TcpStream,
    requests: Arc<[String]>,
    next: Arc<AtomicUsize>,
) -> Result<Vec<f64>> {
    stream.set_nodelay(true)?;
    let mut stream = BufReader::new(stream);
    let mut waits = Vec::new();
    while let Some(request) = requests.get(next.fetch_add(1, Ordering::Relaxed)) {
        let start = Instant::now();
        // A run that has waited too long in the queue gets 503, and its verdict when it is sent again.
        let mut answer = exchange(&mut stream, request).await?;
        while answer.starts_with("http/1.1 503") {
            ensure!(start.elapsed() < PATIENCE, "{answer}");
            answer = exchange(&mut stream, request).await?;
        }
        ensure!(answer.starts_with("http/1.1 20"), "{answer}");
        waits.push(start.elapsed().as_secs_f64());
    }
    Ok(waits)
}

/// Gives the answer's head in lower case, and its body.
async fn exchange(stream: &mut BufReader<TcpStream>, request: &str) -> Result<String> {
    let mut head = String::new();
    stream.write_all(request.as_bytes()).await?;
    while !head.ends_with("\r\n\r\n") {
        ensure!(stream.read_line(&mut head).await? > 0, "the server hung up");
    }
    head.make_ascii_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.context("an answer has no length")?.parse()?];
    stream.read_exact(&mut body).await?;
    Ok(head + &String::from_utf8_lossy(&body))
}
