//! The server's routes, a method each.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use jiff::ZonedDateTime;
use sameluck::{Game, Replay, Setup};
use sameluck_wire::{
    Accepted, BoardPage, Boards, Challenge, Issued, Me, NamedBoard, NewPlayer, Player, Receipt,
    Standing,
};
use ureq::http::Method;

use crate::transport::{Request, Transport};
use crate::{BoardPeriod, Entry, Error, Run};

const TIMEOUT: Duration = Duration::from_secs(15);
/// How often a queued run's receipt is read.
pub(crate) const RECEIPT_PAUSE: Duration = Duration::from_millis(500);

/// One server. Each call blocks for at most its [`timeout`](Self::timeout). Clones share their connections.
#[derive(Debug, Clone)]
pub struct Client(Transport);

/// Which rows of a board to fetch.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Rows<'a> {
    /// The best.
    Top,
    /// Those after a page, by its `next`.
    After(&'a str),
    /// Those around the player of this token.
    Around(&'a str),
    /// Those of the players with these ids, whatever the limit.
    Of(&'a [i64]),
}

/// How far the server is with a run.
pub(crate) enum Progress {
    Ranked(Accepted),
    Queued { receipt: String },
}

impl Client {
    /// A client of the server at this address, such as `https://scores.example.com`. Nothing is sent yet.
    pub fn new(server: &str) -> Result<Self, Error> {
        Transport::new(server, TIMEOUT).map(Self)
    }

    /// How long a request may take: 15 seconds by default, and at most an hour. One that carries a
    /// replay gets longer.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.0.timeout = timeout;
        self
    }

    /// Makes `calls` on a thread of their own. Look for the result with `try_recv` in each frame.
    pub fn in_background<T: Send + 'static>(
        &self,
        calls: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Receiver<T> {
        let (client, (sender, receiver)) = (self.clone(), mpsc::channel());
        thread::spawn(move || _ = sender.send(calls(&client)));
        receiver
    }

    /// Makes a player, and gives their token. Keep it, since it cannot be recovered.
    pub fn create_player(&self, name: &str) -> Result<String, Error> {
        let request = self.0.request(Method::POST, &["players"]).json(naming(name));
        request.ask().map(|Player { token, .. }| token)
    }

    /// The token's player.
    pub fn me(&self, token: &str) -> Result<Me, Error> {
        self.get(&["players", "me"]).token(token).ask()
    }

    /// Gives the player another name.
    pub fn rename(&self, token: &str, name: &str) -> Result<Me, Error> {
        self.0.request(Method::PATCH, &["players", "me"]).token(token).json(naming(name)).ask()
    }

    /// Erases the player and all their runs.
    pub fn delete_player(&self, token: &str) -> Result<(), Error> {
        let answer = self.0.request(Method::DELETE, &["players", "me"]).token(token).send()?;
        if answer.status == 204 { Ok(()) } else { Err(answer.unexpected("it confirms nothing")) }
    }

    /// A game's boards.
    pub fn boards(&self, game: &str) -> Result<Vec<NamedBoard>, Error> {
        self.get(&["games", game, "boards"]).ask().map(|Boards { boards, .. }| boards)
    }

    /// A board's open challenge, and which period that is. On a `local` board it is that of this device's date.
    pub fn challenge(&self, game: &str, board: &str) -> Result<(BoardPeriod, Challenge), Error> {
        let request = || self.get(&["games", game, "boards", board]);
        let mut answer = request().send()?;
        if answer.read::<Challenge>()?.local == Some(true) {
            answer = request().query("period", &ZonedDateTime::now().date().to_string()).send()?;
        }
        let challenge: Challenge = answer.read()?;
        let period =
            challenge.period.as_ref().ok_or_else(|| answer.unexpected("it has no period"))?;
        Ok((BoardPeriod::new(game, board, period), challenge))
    }

    /// The challenge of an open or a past period. The status is 404 if it never opened.
    pub fn period(&self, board_period: &BoardPeriod) -> Result<Challenge, Error> {
        self.get(&board_period.route(&[])).ask()
    }

    /// A fresh seed for one run, on a board that issues them. Ask just before the run starts.
    pub fn ticket(&self, token: &str, board_period: &BoardPeriod) -> Result<Issued, Error> {
        self.0.request(Method::POST, &board_period.route(&["tickets"])).token(token).ask()
    }

    /// All that a run of `G` on a board needs: the open challenge, if it is for these rules, and a
    /// ticket if the board issues them.
    pub fn enter<G: Game>(&self, token: &str, board: &str) -> Result<Entry, Error> {
        let (board_period, challenge) = self.challenge(G::ID, board)?;
        if challenge.version != G::VERSION {
            return Err(Error::WrongVersion { board: challenge.version, own: G::VERSION });
        }
        let (seed, ticket) = match challenge.seed {
            Some(seed) => (seed, None),
            None if challenge.deal.is_some() => {
                let cause = "is dealt by the server, and this client plays only games with a seed";
                return Err(Error::Invalid(format!("{} {cause}", G::ID)));
            }
            None => self.ticket(token, &board_period).map(|it| (it.seed, Some(it.ticket)))?,
        };
        Ok(Entry { board_period, setup: Setup::new(&seed).options(challenge.options), ticket })
    }

    /// Puts a run on its board. If the server queues it, this waits up to `patience` for the verdict.
    /// Sending a run again does no harm, and an [`Outbox`](crate::Outbox) does that for you.
    pub fn submit(&self, token: &str, run: &Run, patience: Duration) -> Result<Accepted, Error> {
        let began = Instant::now();
        let receipt = match self.offer(token, run)? {
            Progress::Ranked(accepted) => return Ok(accepted),
            Progress::Queued { receipt } => receipt,
        };
        let mut last = Error::NoVerdictYet;
        loop {
            let pause = last.retry_after().max(RECEIPT_PAUSE);
            if began.elapsed() + pause > patience {
                return Err(last);
            }
            thread::sleep(pause);
            last = match self.progress(&receipt) {
                Ok(Progress::Ranked(accepted)) => return Ok(accepted),
                Ok(Progress::Queued { .. }) => Error::NoVerdictYet,
                Err(error @ Error::Rejected { .. }) => return Err(error),
                Err(error) if error.status() == Some(404) => return Err(error),
                Err(passing) => passing,
            };
        }
    }

    /// Up to `limit` rows of a board, which may be 1 to 200.
    pub fn board(
        &self,
        board_period: &BoardPeriod,
        rows: Rows,
        limit: u32,
    ) -> Result<BoardPage, Error> {
        let request = self.get(&board_period.route(&["scores"])).query("limit", &limit.to_string());
        match rows {
            Rows::Top => request,
            Rows::After(next) => request.query("after", next),
            Rows::Around(token) => request.query("around", "me").token(token),
            Rows::Of(ids) => {
                request.query("players", &Vec::from_iter(ids.iter().map(i64::to_string)).join(","))
            }
        }
        .ask()
    }

    /// The player's rank and best score. The status is 404 if they are not on the board.
    pub fn standing(&self, token: &str, board_period: &BoardPeriod) -> Result<Standing, Error> {
        self.get(&board_period.route(&["standing"])).token(token).ask()
    }

    /// The replay of a row's `run`. The status is 403 while the board keeps it private.
    pub fn replay(&self, board_period: &BoardPeriod, run: i64) -> Result<Replay, Error> {
        let answer =
            self.get(&board_period.route(&["runs", &run.to_string()])).timeout_times(4).send()?;
        let text = str::from_utf8(&answer.body).map_err(|error| answer.unexpected(error))?;
        Replay::parse(text).map_err(|error| answer.unexpected(error))
    }

    pub(crate) fn offer(&self, token: &str, run: &Run) -> Result<Progress, Error> {
        let mut request =
            self.0.request(Method::POST, &run.board_period.route(&["scores"])).token(token);
        if let Some(ticket) = &run.ticket {
            request = request.header("sameluck-ticket", ticket);
        }
        let request = request.header("prefer", "respond-async").json(run.replay.to_string());
        let answer = request.packed_if_long().send()?;
        if answer.status != 202 {
            return answer.read().map(Progress::Ranked);
        }
        // A proxy may serve the routes under a path that the server does not know of.
        match answer.location.as_deref().and_then(|location| location.rsplit('/').next()) {
            Some(receipt) => Ok(Progress::Queued { receipt: receipt.to_owned() }),
            None => Err(answer.unexpected("it has no receipt")),
        }
    }

    pub(crate) fn progress(&self, receipt: &str) -> Result<Progress, Error> {
        match self.get(&["submissions", receipt]).ask()? {
            Receipt::Pending => Ok(Progress::Queued { receipt: receipt.to_owned() }),
            Receipt::Ranked { accepted } => Ok(Progress::Ranked(accepted)),
            Receipt::Rejected { reason, step, message, .. } => {
                Err(Error::Rejected { reason, step, message })
            }
        }
    }

    fn get(&self, segments: &[&str]) -> Request<'_> {
        self.0.request(Method::GET, segments)
    }
}

fn naming(name: &str) -> String {
    serde_json::json!(NewPlayer { name: name.to_owned() }).to_string()
}
