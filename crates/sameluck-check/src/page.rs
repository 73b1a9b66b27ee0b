//! Adds the results of a page game's own checks, which run in Node, to a report.

use sameluck::Replay;
use serde::Deserialize;

use crate::{Check, Coverage, Finding, Report};

/// What `js/src/sealing/build/page/check.js` gives.
#[derive(Deserialize)]
struct PageResults {
    findings: Vec<PageFinding>,
    tested: Vec<String>,
    untested: Vec<String>,
    notes: Vec<String>,
}

#[derive(Deserialize)]
struct PageFinding {
    kind: Kind,
    message: String,
    step: u64,
    replay: serde_json::Value,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Reading,
    Missing,
    Browser,
}

impl Kind {
    fn advice(self) -> &'static str {
        match self {
            Self::Reading => {
                "Only the player's browser has the real answer, so the server would reject honest runs. \
                 Use a fixed size or the game's own numbers there, such as a fixed hit area for a text."
            }
            Self::Missing => {
                "The server's side lacks this part of the web platform, or the game has a slip here. \
                 Do without it, or call it only where it exists."
            }
            Self::Browser => {
                "The server would reject such a run. Look for what the game reads of the page in that tick."
            }
        }
    }
}

impl Report {
    /// Adds what the checks of a page game have found. They take the place of a second engine.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn add_page_results(&mut self, results: serde_json::Value) -> Result<(), String> {
        let results: PageResults =
            serde_json::from_value(results).map_err(|error| error.to_string())?;
        for PageFinding { kind, message, step, replay } in results.findings {
            self.findings.push(Finding {
                check: Check::Platform,
                message,
                step: Some(step),
                path: None,
                sides: Vec::new(),
                advice: kind.advice(),
                replay: Replay::parse(&replay.to_string()).map_err(|error| error.to_string())?,
                replay_suffices: true,
                file: None,
                command: None,
            });
        }
        self.coverage.retain(|part| part.check != Check::Platform);
        let tested = results.tested.into_iter().map(|it| Coverage::tested(Check::Platform, it));
        let untested =
            results.untested.into_iter().map(|it| Coverage::untested(Check::Platform, it));
        self.coverage.extend(tested.chain(untested));
        self.coverage.sort_by_key(|part| part.check);
        self.notes.extend(results.notes);
        Ok(())
    }
}
