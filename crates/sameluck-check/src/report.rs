use std::fmt;
use std::fs;
use std::path::Path;

use sameluck::host::Unsaved;
use serde::Serialize;

use crate::campaign::Campaign;
use crate::checks::platform::Platform;
use crate::finding::count;
use crate::plan::Subject;
use crate::{Check, CheckError, Finding};

/// In fewer games, only the plainest of such leaks would become certain.
const ENOUGH_GAMES: usize = 64;
const PUBLIC_FIELDS_PRINTED: usize = 40;

/// What a check found, and what it tested. It displays as text, and serialises as JSON.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The game's id.
    pub game: String,
    /// The version of its rules.
    pub version: u32,
    /// How many games were played.
    pub games: u64,
    /// How many steps they had in all.
    pub steps: u64,
    /// The faults. The game passes if there are none.
    pub findings: Vec<Finding>,
    /// What each check tested, and what it could not.
    pub coverage: Vec<Coverage>,
    /// The fields of views and events that depend on draws, and that a seat is shown.
    pub treated_as_public: Vec<String>,
    /// What the author should know, and is no fault.
    pub notes: Vec<String>,
}

/// Something that a check tested, or could not.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The check.
    pub check: Check,
    /// Whether this part of it ran.
    pub tested: bool,
    /// What ran, or why it did not.
    pub detail: String,
}

impl Coverage {
    pub(crate) fn tested(check: Check, detail: impl Into<String>) -> Self {
        Self { check, tested: true, detail: detail.into() }
    }

    pub(crate) fn untested(check: Check, detail: impl Into<String>) -> Self {
        Self { check, tested: false, detail: detail.into() }
    }
}

impl Report {
    pub(crate) fn of(
        info: &Subject,
        campaign: Campaign,
        platform: Result<&Platform, &str>,
        max_steps: usize,
    ) -> Self {
        Self {
            game: info.id.clone(),
            version: info.version,
            games: campaign.games,
            steps: campaign.steps,
            coverage: if campaign.was_stopped {
                Vec::new()
            } else {
                coverage(info, &campaign, platform)
            },
            notes: notes(&campaign, max_steps),
            treated_as_public: campaign.public.into_iter().collect(),
            findings: campaign.findings,
        }
    }

    /// Writes each finding's replay into `folder`, and notes the file in the finding.
    pub fn save_replays(&mut self, folder: &Path) -> Result<(), CheckError> {
        let checks: Vec<_> = self.findings.iter().map(|finding| finding.check).collect();
        for (index, finding) in self.findings.iter_mut().enumerate() {
            let earlier = checks[..index].iter().filter(|&&check| check == finding.check).count();
            let number = if earlier > 0 { format!("-{}", earlier + 1) } else { String::new() };
            let file = folder.join(format!(
                "{}-{}{number}.json",
                file_name(&self.game),
                finding.check.name()
            ));
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(&file, format!("{}\n", finding.replay)))
                .map_err(|error| CheckError::cannot("write", &file, error))?;
            finding.file = Some(file);
        }
        Ok(())
    }
}

/// A game's id is any text, and must not lead out of a folder.
pub(crate) fn file_name(id: &str) -> String {
    id.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_")
}

fn coverage(
    info: &Subject,
    campaign: &Campaign,
    platform: Result<&Platform, &str>,
) -> Vec<Coverage> {
    let ended = format!("{} of {} ended", campaign.finished, count(campaign.games, "game"));
    let mut coverage = vec![
        Coverage::tested(Check::Setup, "each seed set up twice"),
        Coverage::tested(
            Check::Replay,
            match (info.loads_state(), info.abilities.has_fingerprint) {
                (true, _) => "each game played again, also after another game",
                (false, false) if info.compares_variables => {
                    "each game played again, comparing all that the state reaches and what steps write to the modules' variables"
                }
                (false, false) => "each game played again, comparing all that the state reaches",
                (false, true) => "each game played again, comparing its `fingerprint`",
            },
        ),
        if info.loads_state() {
            Coverage::tested(Check::Resume, "each game saved and resumed at every step")
        } else {
            Coverage::untested(
                Check::Resume,
                "a sealed game is saved as its replay, so no state is loaded",
            )
        },
        Coverage::tested(
            Check::Purity,
            "view, actions, allows, scores and turn called at every step",
        ),
        Coverage::tested(Check::Leak, "views and events searched for the seed and the generators"),
        match campaign.secrecy.redeals {
            0 if campaign.secrecy.lacks_redeal => Coverage::untested(
                Check::Leak,
                "the game has no `redeal`, so secrets in its views and actions would go unnoticed",
            ),
            0 if !info.has_views() => Coverage::untested(
                Check::Leak,
                "the game has no `view`, so it hides nothing from any seat",
            ),
            0 => Coverage::untested(Check::Leak, "no game ran long enough for a redeal"),
            redeals => Coverage::tested(
                Check::Leak,
                format!("views, actions and refusals compared over {}", count(redeals, "redeal")),
            ),
        },
        Coverage::tested(Check::Rules, format!("listed actions tried; {ended}")),
        match platform.map(|platform| platform.names) {
            Ok([first, second])
                if !info.loads_state() && campaign.compared_steps < campaign.steps =>
            {
                let steps = count(campaign.compared_steps, "step");
                Coverage::tested(
                    Check::Platform,
                    format!("{steps} of the games played {first} and {second}"),
                )
            }
            Ok([first, second]) => {
                Coverage::tested(Check::Platform, format!("each game played {first} and {second}"))
            }
            Err(why) => Coverage::untested(Check::Platform, why),
        },
    ];
    match campaign.inference.games {
        _ if campaign.secrecy.redeals == 0 => {}
        games @ ENOUGH_GAMES.. => coverage.push(Coverage::tested(
            Check::Leak,
            format!("events and views held against the secrets of {games} games"),
        )),
        _ => coverage.push(Coverage::untested(
            Check::Leak,
            format!("a secret in an event or an id shows only over {ENOUGH_GAMES} games or more"),
        )),
    }
    if info.copies_state {
        coverage
            .push(Coverage::tested(Check::Resume, "each game rewound to a snapshot at every step"));
    }
    if info.is_sealed() && !info.compares_variables {
        let why = if info.abilities.has_fingerprint {
            "the modules' variables, unless the `fingerprint` shows them"
        } else {
            "the modules' variables, until the file is built again"
        };
        coverage.push(Coverage::untested(Check::Replay, why));
    }
    if !info.loads_state() && !info.abilities.has_fingerprint {
        let closed = "private fields, closures, classes' static fields, packages' own objects and WebAssembly's memory, unless a `fingerprint` shows them";
        coverage.push(Coverage::untested(Check::Replay, closed));
    }
    coverage.sort_by_key(|part| part.check);
    coverage
}

fn notes(campaign: &Campaign, max_steps: usize) -> Vec<String> {
    let mut notes = Vec::new();
    if campaign.was_stopped {
        notes.push(
            "The check stopped here, since this fault would mislead the other checks.".to_owned(),
        );
    } else if let Some(first) = campaign.capped.first() {
        notes.push(format!(
            "{} reached the cap of {} and did not end, first with the bot {}, the seed {} and the options {}. Later steps are untested.",
            count(campaign.capped.len() as u64, "game"),
            count(max_steps as u64, "step"),
            first.bot().unwrap_or_default(),
            first.seed,
            serde_json::to_string(&first.options).unwrap_or_default(),
        ));
    }
    if campaign.timed_out > 0 && !campaign.was_stopped {
        let games = count(campaign.timed_out, "game");
        let steps = count(campaign.longest, "step");
        notes.push(format!("To fit the time, {games} did not go to the end; the longest game had {steps}. With a number of games or a cap on steps, the check takes the time that it needs."));
    }
    if let Some(Unsaved::Unloadable { path, number }) = &campaign.unloadable {
        notes.push(format!("{path} is sometimes {number}. Such a state is saved as its replay, and so comes back more slowly and was not loaded here."));
    }
    notes.extend(campaign.paying_loop.clone());
    if campaign.too_large > 0 {
        let games = count(campaign.too_large, "game");
        notes.push(format!("{games} reached the cap on JSON and did not end. Options that you set yourself get a higher cap."));
    }
    if let Some([first, second]) = campaign.sharing.as_ref().filter(|_| !campaign.was_stopped) {
        notes.push(format!("{first} and {second} are one object, and a save makes two of it. That did no harm, and will if a step changes it."));
    }
    notes
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |f: &mut fmt::Formatter<'_>, text: String| {
            writeln!(f, "{}", text.replace(char::is_control, " "))
        };
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        for (heading, tested) in [("Tested:", true), ("Not tested:", false)] {
            let mut parts = self.coverage.iter().filter(|part| part.tested == tested).peekable();
            if parts.peek().is_some() {
                writeln!(f, "{heading}")?;
            }
            parts.try_for_each(|part| {
                line(f, format!("  {:<9}{}", part.check.name(), part.detail))
            })?;
        }
        if !self.treated_as_public.is_empty() {
            writeln!(
                f,
                "Treated as public (it depends on draws and a seat sees it, so it must be no secret):"
            )?;
            let fields = &self.treated_as_public;
            let printed = PUBLIC_FIELDS_PRINTED;
            fields.iter().take(printed).try_for_each(|field| line(f, format!("  {field}")))?;
            if fields.len() > printed {
                writeln!(f, "  and {} more", fields.len() - printed)?;
            }
        }
        self.notes.iter().try_for_each(|note| line(f, format!("Note: {note}")))?;
        let verdict = match self.findings.len() {
            0 => "no findings".to_owned(),
            findings => count(findings as u64, "finding"),
        };
        let games = count(self.games, "game");
        let steps = count(self.steps, "step");
        line(f, format!("{} version {}: {verdict} in {games} and {steps}", self.game, self.version))
    }
}
