use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

/// The path as users know it: relative to the current folder if it lies inside.
pub(crate) fn display_path(path: &Path) -> PathBuf {
    let here = std::env::current_dir().and_then(dunce::canonicalize);
    here.ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).to_owned()
}

/// What [`lint`](crate::lint) found.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The faults, by file and line.
    pub findings: Vec<Finding>,
    /// What may be a fault, and does not fail the lint.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Finding>,
    /// Why some code could not be linted. A report with errors is no pass.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// How many files were linted.
    pub files: usize,
}

/// One fault. It prints as its location, its message and its source line.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The path, relative to the current folder if it lies inside.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The kind of fault.
    pub rule: Rule,
    /// The reason, and what to use instead.
    pub message: String,
    /// The source line, without its indentation and shortened if it is long.
    pub source: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, rule, message, source } = self;
        write!(f, "{file}:{line}:{column}: {}: {message}\n    {source}", rule.name())
    }
}

/// A kind of fault, with the same name in every language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Rule {
    /// Chance that does not come from `luck`.
    Random,
    /// Clocks and dates.
    Time,
    /// Timers, animation frames and sleeping.
    Timer,
    /// Threads and workers.
    Thread,
    /// Requests and sockets.
    Network,
    /// Files, browser storage and the standard streams.
    Storage,
    /// The page, and the size of the screen.
    Screen,
    /// Whatever else differs between machines or processes.
    Environment,
    /// Text functions that follow the user's language or time zone.
    Locale,
    /// State that outlives a game.
    ModuleState,
    /// Sorting by a comparator that draws.
    RandomSort,
    /// Maths that engines and platforms round differently.
    InexactMath,
    /// Hash maps in a random order.
    HashOrder,
    /// Code whose effect the lint cannot see.
    Untraceable,
    /// A waiver without a reason.
    Waiver,
    /// Sorting by a comparator that cannot say "before", "equal" and "after".
    SortOrder,
    /// An exported object that the rules read and a page could change. It is a warning.
    SharedObject,
}

impl Rule {
    /// The name in the output, such as `module-state`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Time => "time",
            Self::Timer => "timer",
            Self::Thread => "thread",
            Self::Network => "network",
            Self::Storage => "storage",
            Self::Screen => "screen",
            Self::Environment => "environment",
            Self::Locale => "locale",
            Self::ModuleState => "module-state",
            Self::RandomSort => "random-sort",
            Self::InexactMath => "inexact-math",
            Self::HashOrder => "hash-order",
            Self::Untraceable => "untraceable",
            Self::Waiver => "waiver",
            Self::SortOrder => "sort-order",
            Self::SharedObject => "shared-object",
        }
    }

    fn reason(self) -> &'static str {
        match self {
            Self::Random => "is chance that the seed does not decide",
            Self::Time => "depends on the clock or the time zone",
            Self::Timer => "depends on real time, which a replay does not have",
            Self::Thread => "runs code in an order that changes from run to run",
            Self::Network => "reaches the network, which may answer a replay differently",
            Self::Storage => "reads or writes data that a replay does not carry",
            Self::Screen => "depends on the player's page or screen",
            Self::Environment => "depends on where the game runs",
            Self::Locale => "depends on the player's language or time zone",
            Self::ModuleState => {
                "is changed outside the state, so it outlives a game and no save holds it"
            }
            Self::RandomSort => {
                "has a random comparator, which is biased and draws differently in each engine"
            }
            Self::InexactMath => "may round differently in another engine or on another platform",
            Self::HashOrder => "has an order that changes between runs or platforms",
            Self::Untraceable => "hides from the lint what is used",
            Self::Waiver => "gives no reason, so it waives nothing",
            Self::SortOrder => "orders differently in each engine",
            Self::SharedObject => {
                "is exported and read by the rules, so a page that changes it gets its honest runs rejected"
            }
        }
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::Random => "draw from the `luck` argument",
            Self::Time => "count ticks in the state, or pass the date in as an option",
            Self::Timer => "count ticks in the state, and leave waiting to the game's loop",
            Self::Thread => "do the work in order, inside the step",
            Self::Network | Self::Storage | Self::Environment => {
                "pass what the rules need as an option or an action, and emit an event for the rest"
            }
            Self::Screen => "give the rules a fixed size or an option, and scale when drawing",
            Self::Locale => "compare with `<`, and format text when drawing",
            Self::ModuleState => "keep it in the state or a bot's memory, or change a copy",
            Self::RandomSort => "use `luck.shuffle`",
            Self::InexactMath => "use the same function from the `libm` crate",
            Self::HashOrder => "use `BTreeMap`, `BTreeSet` or a `Vec`",
            Self::Untraceable => "name what you need directly, as in `Math.floor`",
            Self::Waiver => "say after the colon why the line is safe",
            Self::SortOrder => {
                "return a negative number, 0 for a tie, or a positive one, as `a - b` does"
            }
            Self::SharedObject => "freeze it, or make it an option",
        }
    }

    /// The message for a use of `subject`.
    pub(crate) fn explain(self, subject: &str) -> String {
        self.explain_with(subject, self.remedy())
    }

    pub(crate) fn explain_with(self, subject: &str, remedy: &str) -> String {
        format!("`{subject}` {}; {remedy}", self.reason())
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
