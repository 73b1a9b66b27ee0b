use std::fmt;
use std::path::PathBuf;

use sameluck::host::Draw;
use sameluck::{Json, Replay};
use serde::{Deserialize, Serialize, Serializer};

const DRAWS_PRINTED: usize = 8;

/// One of the things that are tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Check {
    /// Setting up twice from one seed gives the same state.
    Setup,
    /// The same seed and actions give the same states, whatever was played before.
    Replay,
    /// Saving and resuming at any step changes nothing.
    Resume,
    /// Asking the rules a question changes nothing.
    Purity,
    /// No seat is shown what it should not know.
    Leak,
    /// Listed actions are accepted, nothing throws, and games end.
    Rules,
    /// No action that is allowed but never listed breaks the rules or tops a board.
    Exploit,
    /// Another seed gives another game.
    Seed,
    /// A second platform plays the same game.
    Platform,
    /// Recorded replays still end as they did.
    Golden,
}

impl Check {
    /// The name in reports, such as `resume`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Replay => "replay",
            Self::Resume => "resume",
            Self::Purity => "purity",
            Self::Leak => "leak",
            Self::Rules => "rules",
            Self::Exploit => "exploit",
            Self::Seed => "seed",
            Self::Platform => "platform",
            Self::Golden => "golden",
        }
    }

    /// After such a fault a state no longer says what happens next, which every other check assumes.
    pub(crate) fn is_desync(self) -> bool {
        matches!(self, Self::Setup | Self::Replay | Self::Resume | Self::Purity)
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A fault in a game.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The check that found it.
    pub check: Check,
    /// Where it is and what is wrong, in full.
    pub message: String,
    /// The first step that goes wrong, counted from 0. `None` is the set-up, or the game as a whole.
    pub step: Option<u64>,
    /// The field at fault, such as `state.deck[3]`.
    pub path: Option<String>,
    /// The two runs that were compared, or the one that failed.
    pub sides: Vec<Side>,
    /// The usual cause, and its cure.
    pub advice: &'static str,
    /// The shortest replay found that shows it.
    pub replay: Replay,
    /// Whether [`Checker::replay`](crate::Checker::replay) finds it again. Otherwise it takes the
    /// whole run, as when no game ends.
    #[serde(skip)]
    pub replay_suffices: bool,
    /// Where the replay is [saved](crate::Report::save_replays).
    pub file: Option<PathBuf>,
    /// The command that shows it again.
    pub command: Option<String>,
}

/// What one run did in the step at fault.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Side {
    /// Such as `after resuming`.
    pub name: String,
    /// The field's value in this run, cut short if it is long.
    pub value: Option<String>,
    /// The draws that the step made.
    pub draws: Vec<Drawn>,
}

/// One draw. A shuffle makes one for each swap.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drawn {
    /// The stream's name, or `None` for the main generator.
    pub stream: Option<String>,
    /// The method that the rules called, such as `int`.
    pub kind: String,
    /// A number, an index, or 0 and 1 for false and true.
    pub result: f64,
}

impl Drawn {
    pub(crate) fn of(draw: Draw) -> Self {
        Self { stream: draw.stream, kind: draw.kind.into_owned(), result: draw.result }
    }
}

impl fmt::Display for Drawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stream = self.stream.as_deref().map_or("main".into(), |name| Json::text(name).brief());
        write!(f, "{stream} {} = {}", self.kind, self.result)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rules write part of the message, and must not steer the terminal.
        writeln!(f, "{}: {}", self.check.name(), self.message.replace(char::is_control, " "))?;
        for Side { name, draws, .. } in &self.sides {
            let shown: Vec<_> = draws.iter().take(DRAWS_PRINTED).map(Drawn::to_string).collect();
            match draws.len() {
                0 => writeln!(f, "  draws {name}: none")?,
                1..=DRAWS_PRINTED => writeln!(f, "  draws {name}: {}", shown.join(", "))?,
                all => writeln!(f, "  draws {name}: {}, … ({all} in all)", shown.join(", "))?,
            }
        }
        writeln!(f, "  {}", self.advice)?;
        match &self.file {
            Some(file) => writeln!(
                f,
                "  replay: {} ({})",
                file.display(),
                count(self.replay.actions.steps(), "step")
            )?,
            None => writeln!(f, "  replay: {}", self.replay)?,
        }
        self.command.iter().try_for_each(|command| writeln!(f, "  reproduce: {command}"))
    }
}

/// `1 game`, `2 games`.
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
