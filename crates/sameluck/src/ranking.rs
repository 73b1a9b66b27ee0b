use serde::{Deserialize, Serialize};

/// Which score wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    /// Points.
    Highest,
    /// Moves, guesses or time.
    Lowest,
}

impl Ranking {
    /// Each seat's share of the win: those with the best score share it equally.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn wins(self, scores: &[i64]) -> Vec<f64> {
        let best = match self {
            Self::Highest => scores.iter().max(),
            Self::Lowest => scores.iter().min(),
        };
        let winners = scores.iter().filter(|&score| Some(score) == best).count() as f64;
        scores.iter().map(|score| if Some(score) == best { 1.0 / winners } else { 0.0 }).collect()
    }
}
