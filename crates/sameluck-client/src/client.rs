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
/// How often a queued run's receipt is read, unless the server asks for longer.
const RECEIPT_PAUSE: Duration = Duration::from_millis(500);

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
    /// `pause` is how long to wait before reading the receipt.
    Queued {
        receipt: String,
        pause: Duration,
    },
}

impl Progress {
    fn queued(receipt: &str, retry_after: Option<Duration>) -> Self {
        let pause = retry_after.unwrap_or_default().max(RECEIPT_PAUSE);
        Self::Queued { receipt: receipt.to_owned(), pause }
    }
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

    /// Trusts the root certificates in this PEM text in place of Mozilla's, for a server whose
    /// certificate comes from an authority of your own.
    pub fn trust_only(mut self, pem: impl AsRef<[u8]>) -> Result<Self, Error> {
        self.0.trust_only(pem.as_ref())?;
        Ok(self)
    }

    /// Makes `calls` on a thread of their own. Look for the result with `try_recv` in each frame.
    pub fn in_background<T: Send + 'static>(
        &self,
        calls: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Receiver<T> {
        let client = self.clone();
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || _ = sender.send(calls(&client)));
        receiver
    }

    /// Makes a player, and gives their token. Keep it, since it cannot be recovered.
    pub fn create_player(&self, name: &str) -> Result<String, Error> {
        let request = self.post(&["players"]).json(naming(name));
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
        self.challenge_for(None, game, board)
    }

    /// With a token, a banned player is refused, and a deal of the player's own has its commitment.
    pub(crate) fn challenge_for(
        &self,
        token: Option<&str>,
        game: &str,
        board: &str,
    ) -> Result<(BoardPeriod, Challenge), Error> {
        let request = || {
            let request = self.get(&["games", game, "boards", board]);
            match token {
                Some(token) => request.token(token),
                None => request,
            }
        };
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
        self.post(&board_period.route(&["tickets"])).token(token).ask()
    }

    /// All that a run of `G` on a board needs: the open challenge, if it is for these rules, and a
    /// ticket if the board issues them.
    pub fn enter<G: Game>(&self, token: &str, board: &str) -> Result<Entry, Error> {
        let (board_period, challenge) = self.challenge_for(Some(token), G::ID, board)?;
        require_version::<G>(&challenge)?;
        let (seed, ticket) = match challenge.seed {
            Some(seed) => (seed, None),
            None if challenge.deal.is_some() => {
                let cause = "is dealt by the server; use Profile::start_dealt";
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
        let (receipt, mut pause) = match self.offer(token, run)? {
            Progress::Ranked(accepted) => return Ok(accepted),
            Progress::Queued { receipt, pause } => (receipt, pause),
        };
        let mut last = Error::NoVerdictYet;
        loop {
            if began.elapsed() + pause > patience {
                return Err(last);
            }
            thread::sleep(pause);
            last = match self.progress(&receipt) {
                Ok(Progress::Ranked(accepted)) => return Ok(accepted),
                Ok(Progress::Queued { pause: asked, .. }) => {
                    pause = asked;
                    Error::NoVerdictYet
                }
                Err(error @ Error::Rejected { .. }) => return Err(error),
                Err(error) if error.status() == Some(404) => return Err(error),
                Err(passing) => {
                    pause = passing.retry_after().max(RECEIPT_PAUSE);
                    passing
                }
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
        let mut request = self.post(&run.board_period.route(&["scores"])).token(token);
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
            Some(receipt) => Ok(Progress::queued(receipt, None)),
            None => Err(answer.unexpected("it has no receipt")),
        }
    }

    pub(crate) fn progress(&self, receipt: &str) -> Result<Progress, Error> {
        let answer = self.get(&["submissions", receipt]).send()?;
        match answer.read()? {
            Receipt::Pending => Ok(Progress::queued(receipt, answer.retry_after)),
            Receipt::Ranked { accepted } => Ok(Progress::Ranked(accepted)),
            Receipt::Rejected { reason, step, message, .. } => {
                Err(Error::Rejected { reason, step, message })
            }
        }
    }

    pub(crate) fn server(&self) -> &str {
        &self.0.server
    }

    pub(crate) fn post(&self, segments: &[&str]) -> Request<'_> {
        self.0.request(Method::POST, segments)
    }

    fn get(&self, segments: &[&str]) -> Request<'_> {
        self.0.request(Method::GET, segments)
    }
}

pub(crate) fn require_version<G: Game>(challenge: &Challenge) -> Result<(), Error> {
    if challenge.version == G::VERSION {
        return Ok(());
    }
    Err(Error::WrongVersion { board: challenge.version, own: G::VERSION })
}

fn naming(name: &str) -> String {
    serde_json::json!(NewPlayer { name: name.to_owned() }).to_string()
}
