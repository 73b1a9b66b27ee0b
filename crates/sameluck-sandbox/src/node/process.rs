//! A `node` process whose every wait has a deadline.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use sameluck_source::node_command::{command, kill};

const DEADLINE_PRECISION: Duration = Duration::from_millis(50);
const KEPT_ERROR_BYTES: u64 = 4096;

struct Watched {
    child: Child,
    deadline: Option<Instant>,
    was_late: bool,
}

pub(super) struct Process {
    watched: Arc<Mutex<Watched>>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    errors: mpsc::Receiver<String>,
}

impl Process {
    pub fn start(arguments: &[&str]) -> io::Result<Self> {
        let mut command = command();
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), mut error_pipe) = pipes.expect("all three are piped");
        let watched = Arc::new(Mutex::new(Watched { child, deadline: None, was_late: false }));
        let (sender, errors) = mpsc::channel();
        let weak = Arc::downgrade(&watched);
        let process = Self { watched, input, output: BufReader::new(output), errors };
        thread::Builder::new().name("node errors".into()).spawn(move || {
            let mut first = Vec::new();
            let _ = error_pipe.by_ref().take(KEPT_ERROR_BYTES).read_to_end(&mut first);
            let _ = sender.send(String::from_utf8_lossy(&first).into_owned());
            let _ = io::copy(&mut error_pipe, &mut io::sink());
        })?;
        // Pipes have no timeout, so a read or a write that waits is ended by killing.
        thread::Builder::new().name("node deadline".into()).spawn(move || {
            while let Some(watched) = weak.upgrade() {
                let mut locked = lock(&watched);
                if locked.deadline.take_if(|deadline| *deadline <= Instant::now()).is_some() {
                    locked.was_late = true;
                    kill(&mut locked.child);
                }
                drop(locked);
                drop(watched);
                thread::sleep(DEADLINE_PRECISION);
            }
        })?;
        Ok(process)
    }

    /// Kills the process after `time`, unless this is called again first.
    pub fn allow(&self, time: Option<Duration>) {
        lock(&self.watched).deadline = time.and_then(|time| Instant::now().checked_add(time));
    }

    pub fn missed_its_deadline(&self) -> bool {
        lock(&self.watched).was_late
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.input.write_all(bytes)
    }

    /// `None` if the process has ended. A longer line than `most_bytes` is cut.
    pub fn read_line(&mut self, most_bytes: usize) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        let length =
            self.output.by_ref().take(most_bytes as u64).read_until(b'\n', &mut line).ok()?;
        (length == most_bytes || line.ends_with(b"\n")).then_some(line)
    }

    /// Ends the process, and gives the start of what it wrote to standard error.
    pub fn last_words(&self) -> String {
        kill(&mut lock(&self.watched).child);
        self.errors.recv_timeout(Duration::from_secs(1)).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let mut watched = lock(&self.watched);
        watched.deadline = None;
        kill(&mut watched.child);
        let _ = watched.child.wait();
    }
}

fn lock(watched: &Mutex<Watched>) -> MutexGuard<'_, Watched> {
    watched.lock().unwrap_or_else(PoisonError::into_inner)
}
