//! A report as text, JSON and CSV.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use sameluck::{Json, Options};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use crate::report::CONFIDENCE;
use crate::{Distribution, Fraction, Method, Promise, Report, Unlisted};

pub(crate) const PERCENTAGES: [u8; 9] = [1, 5, 10, 25, 50, 75, 90, 95, 99];
/// With fewer scores, their list says all that percentiles would.
const SCORES_FOR_PERCENTILES: usize = 6;
/// A longer fraction is left to JSON and CSV.
const MAX_SHOWN_FRACTION: usize = 48;

impl Report {
    /// The first line of a CSV file. [`csv_rows`](Self::csv_rows) of any reports may follow.
    pub const CSV_HEADER: &str = "game,options,policy,method,seat,figure,score,fraction,decimal\n";

    /// The options as `bet=red wheel=european`.
    pub fn options_text(&self) -> String {
        options_text(&self.options)
    }

    /// A row for each figure and for each score's probability. An estimate has no fractions.
    pub fn csv_rows(&self) -> String {
        let texts = [self.game.clone(), self.options_text(), self.policy.to_string()];
        let method = match self.method {
            Method::Exact { .. } => "exact",
            Method::Float { .. } => "float",
            Method::Simulated { .. } => "estimate",
        };
        let question = texts.map(|text| csv_cell(&text)).join(",");
        let mut rows = String::new();
        for (seat, scores) in self.seats.iter().enumerate() {
            let mut row = |figure: &str, score: &str, exact: Option<&Fraction>, decimal: f64| {
                let exact = exact.filter(|_| self.is_exact()).map(Fraction::to_string);
                let exact = exact.unwrap_or_default();
                let _ =
                    writeln!(rows, "{question},{method},{seat},{figure},{score},{exact},{decimal}");
            };
            for (name, figure) in figures(scores) {
                row(name, "", Some(&figure), figure.to_f64());
            }
            for promise in &self.rests_on {
                row(promise.csv_name(), "", None, 1.0);
            }
            if let Some(error) = self.error {
                row(
                    if self.has_error_bound() { "error_bound" } else { "error_estimate" },
                    "",
                    None,
                    error,
                );
            }
            if let Some([low, high]) = scores.interval() {
                row("confidence", "", None, CONFIDENCE);
                row("mean_low", "", None, low);
                row("mean_high", "", None, high);
                row("reliable", "", None, f64::from(u8::from(self.reliable)));
            }
            for (score, probability) in scores.iter() {
                row("probability", &score.to_string(), Some(probability), probability.to_f64());
            }
            for (score, share) in scores.cumulative() {
                row("cumulative", &score.to_string(), Some(&share), share.to_f64());
            }
            for (percentage, score) in PERCENTAGES.iter().zip(scores.percentiles(&PERCENTAGES)) {
                row(&format!("percentile_{percentage}"), "", None, score as f64);
            }
        }
        rows
    }

    /// The [strategy](Self::strategy) as a CSV file, with its header.
    pub fn strategy_csv(&self) -> String {
        let has_history = self.strategy.iter().any(|decision| !decision.history.is_empty());
        let last_cell =
            |text: &str| if has_history { format!(",{}", csv_cell(text)) } else { String::new() };
        let rows = self.strategy.iter().map(|decision| {
            let [view, action] = [&decision.view, &decision.action].map(|j| csv_cell(j.as_str()));
            format!(
                "{},{view},{action}{}\n",
                decision.seat,
                last_cell(&json!(decision.history).to_string())
            )
        });
        rows.fold(format!("seat,view,action{}\n", last_cell("history")), |file, row| file + &row)
    }

    /// Sentences that a reader of the figures must not miss.
    pub(crate) fn caveats(&self) -> impl Iterator<Item = &'static str> {
        let all = [
            (
                self.has_rounded_chance,
                "A chance in the rules is no plain fraction, so the figures cannot be exact fractions.",
            ),
            (self.sees_whole_state, "The player sees the whole state, since the game has no view."),
            (
                !self.reliable,
                "The interval cannot be trusted: large results are too rare for this many games.",
            ),
            (
                self.unlisted == Some(Unlisted::Infinite),
                "The distribution is infinite, so only its mean and variance are given.",
            ),
            (
                self.unlisted == Some(Unlisted::TooLarge),
                "The distribution is too large to list, so only its mean and variance are given.",
            ),
        ];
        let others = all.into_iter().filter_map(|(holds, caveat)| holds.then_some(caveat));
        self.rests_on.iter().map(Promise::caveat).chain(others)
    }

    /// The figure as a fraction, if it is exact and short enough to read.
    pub(crate) fn shown_fraction(&self, figure: &Fraction) -> Option<String> {
        let text = self.is_exact().then(|| figure.to_string())?;
        (text.len() <= MAX_SHOWN_FRACTION).then_some(text)
    }

    fn has_long_fractions(&self) -> bool {
        let is_long = |figure: &Fraction| self.shown_fraction(figure).is_none();
        self.is_exact()
            && self.seats.iter().any(|scores| {
                figures(scores).any(|it| is_long(&it.1)) || scores.iter().any(|it| is_long(it.1))
            })
    }

    pub(crate) fn is_exact(&self) -> bool {
        matches!(self.method, Method::Exact { .. })
    }

    pub(crate) fn has_probabilities(&self) -> bool {
        !matches!(self.method, Method::Simulated { .. })
    }

    /// What follows the word "exact".
    pub(crate) fn condition(&self) -> &'static str {
        if self.rests_on.is_empty() { "" } else { " if the rules keep their promises" }
    }

    fn has_error_bound(&self) -> bool {
        matches!(self.method, Method::Float { is_complete: true, .. })
    }

    /// A sentence without its full stop.
    pub(crate) fn error_text(&self) -> String {
        let error = self.error.unwrap_or(0.0);
        if self.has_error_bound() {
            return format!("The error of the mean is at most {error:.1e}");
        }
        format!(
            "The most unlikely states are left out, and an estimate of the mean's error is {error:.1e}"
        )
    }

    fn write_seat(&self, f: &mut fmt::Formatter<'_>, scores: &Distribution) -> fmt::Result {
        let exactly = |figure: &Fraction| {
            self.shown_fraction(figure).map_or(String::new(), |text| format!("  {text}"))
        };
        let range = |show: &dyn Fn(f64) -> String, [low, high]: [f64; 2]| {
            format!(
                "  {}% confidence interval: {} to {}",
                CONFIDENCE * 100.0,
                show(low),
                show(high)
            )
        };
        let decimal = |x: f64| format!("{x:.6}");
        let percent = |x: f64| format!("{:.6}%", x * 100.0);
        let stake = self.stake.unwrap_or(1) as f64;
        for (name, figure) in figures(scores) {
            let interval = scores.interval().map(|[low, high]| match name {
                "mean" => range(&decimal, [low, high]),
                "return_to_player" => range(&percent, [1.0 + low / stake, 1.0 + high / stake]),
                "house_edge" => range(&percent, [-high / stake, -low / stake]),
                _ => String::new(),
            });
            let is_share = matches!(name, "return_to_player" | "house_edge");
            let number = if is_share { figure.percent() } else { decimal(figure.to_f64()) };
            let name = name.replace('_', " ");
            let detail = interval.unwrap_or(exactly(&figure));
            writeln!(f, "{name:<17}{number:>12}{detail}")?;
        }
        if self.unlisted.is_some() {
            return Ok(());
        }
        if let Some(percentiles) = shown_percentiles(scores) {
            let width = percentiles.iter().map(|it| it.to_string().len()).fold(3, usize::max) + 2;
            let headings = PERCENTAGES.map(|it| format!("{:>width$}", format!("{it}%")));
            let cells = percentiles.iter().map(|score| format!("{score:>width$}"));
            writeln!(f, "\n{:<15}{}", "percentile", headings.concat())?;
            writeln!(f, "{:<15}{}", "score", String::from_iter(cells))?;
        }
        let heading = if self.has_probabilities() { "probability" } else { "share" };
        writeln!(f, "\n{:>15}  {heading:>12}  {:>12}", "score", "cumulative")?;
        scores.iter().zip(scores.cumulative()).try_for_each(|((score, probability), (_, sum))| {
            let shown = small_percent(probability);
            writeln!(f, "{score:>15}  {shown:>12}  {:>12}{}", sum.percent(), exactly(probability))
        })
    }
}

impl Promise {
    fn caveat(&self) -> &'static str {
        match self {
            Self::MergeKey => {
                "The figures rest on the game's mergeKey, which was tested on a sample of states and not proved."
            }
            Self::TakeKey => {
                "The figures rest on the key by which the game deals, which was tested on a sample of games and not proved."
            }
            Self::TakeOrder => {
                "The figures rest on the rules ignoring the order of undealt items, which was tested on a sample of games and not proved."
            }
        }
    }

    fn csv_name(&self) -> &'static str {
        match self {
            Self::MergeKey => "rests_on_merge_key",
            Self::TakeKey => "rests_on_take_key",
            Self::TakeOrder => "rests_on_take_order",
        }
    }
}

/// The scores at [`PERCENTAGES`], if they are worth a reader's time.
pub(crate) fn shown_percentiles(scores: &Distribution) -> Option<Vec<i64>> {
    (scores.iter().count() >= SCORES_FOR_PERCENTILES).then(|| scores.percentiles(&PERCENTAGES))
}

/// A percentage that does not show something possible as 0.
pub(crate) fn small_percent(probability: &Fraction) -> String {
    let percent = probability.to_f64() * 100.0;
    if percent < 0.000_01 { format!("{percent:.2e}%") } else { probability.percent() }
}

pub(crate) fn options_text(options: &Options) -> String {
    let plain = |value: &Json| value.to::<String>().unwrap_or_else(|_| value.to_string());
    Vec::from_iter(options.iter().map(|(name, value)| format!("{name}={}", plain(value)))).join(" ")
}

pub(crate) fn figures(scores: &Distribution) -> impl Iterator<Item = (&'static str, Fraction)> {
    let all = [
        ("mean", Some(scores.mean())),
        ("variance", Some(scores.variance())),
        ("return_to_player", scores.return_to_player()),
        ("house_edge", scores.house_edge()),
    ];
    all.into_iter().filter_map(|(name, figure)| Some((name, figure?)))
}

/// Quotes a game's own text, and keeps a spreadsheet from taking it for a formula.
pub(crate) fn csv_cell(text: &str) -> String {
    let is_formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    let text = if is_formula { format!("'{text}") } else { text.to_owned() };
    if text.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let question = format!("{} {}", self.game, self.options_text());
        write!(f, "{}, policy {}", question.trim_end(), self.policy)?;
        if let Some(stake) = self.stake {
            write!(f, ", stake {stake}")?;
        }
        match &self.method {
            Method::Exact { states } => {
                let states =
                    if *states == 1 { "1 state".to_owned() } else { format!("{states} states") };
                writeln!(f, "\nExact{}, from {states}.", self.condition())?;
            }
            Method::Float { states, .. } => {
                writeln!(f, "\nIn floating point, from {states} state(s). {}.", self.error_text())?;
            }
            Method::Simulated { games, seed } => writeln!(
                f,
                "\nAn estimate, from {games} games with the seed {}.",
                Json::text(seed)
            )?,
        }
        self.caveats().try_for_each(|caveat| writeln!(f, "{caveat}"))?;
        for (seat, scores) in self.seats.iter().enumerate() {
            writeln!(f)?;
            if self.seats.len() > 1 {
                writeln!(f, "Seat {seat}")?;
            }
            self.write_seat(f, scores)?;
        }
        if self.has_long_fractions() {
            writeln!(f, "\nLong fractions are left out here. JSON and CSV have them.")?;
        }
        if !self.strategy.is_empty() {
            writeln!(f, "\nThe best action for each view:")?;
        }
        for decision in &self.strategy {
            if self.seats.len() > 1 {
                write!(f, "seat {}  ", decision.seat)?;
            }
            write!(f, "{}  {}", decision.view, decision.action)?;
            if !decision.history.is_empty() {
                write!(f, "  with the history {}", json!(decision.history))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// Each figure is a list by seat: of fractions as text, or for an estimate of numbers. An
/// estimate has `mean` in place of `expected`, so that no script takes it for exact.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = |figure: &Fraction| {
            if self.is_exact() { json!(figure) } else { json!(figure.to_f64()) }
        };
        let by_seat = |figure: &dyn Fn(&Distribution) -> Option<Fraction>| -> Vec<Value> {
            self.seats.iter().filter_map(figure).map(|figure| number(&figure)).collect()
        };
        let means = by_seat(&|scores| Some(scores.mean()));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("game", &self.game)?;
        map.serialize_entry("version", &self.version)?;
        map.serialize_entry("options", &self.options)?;
        map.serialize_entry("policy", &self.policy.to_string())?;
        map.serialize_entry("exact", &self.is_exact())?;
        match &self.method {
            Method::Exact { states } => {
                map.serialize_entry("states", states)?;
                map.serialize_entry("expected", &means)?;
            }
            Method::Float { states, .. } => {
                map.serialize_entry("method", "float")?;
                map.serialize_entry("states", states)?;
                map.serialize_entry("mean", &means)?;
                map.serialize_entry("error", &self.error)?;
                map.serialize_entry(
                    "error_is",
                    if self.has_error_bound() { "bound" } else { "estimate" },
                )?;
            }
            Method::Simulated { games, seed } => {
                let intervals: Vec<_> = self.seats.iter().map(Distribution::interval).collect();
                map.serialize_entry("games", games)?;
                map.serialize_entry("seed", seed)?;
                map.serialize_entry("mean", &means)?;
                map.serialize_entry("confidence", &CONFIDENCE)?;
                map.serialize_entry("interval", &intervals)?;
                map.serialize_entry("reliable", &self.reliable)?;
            }
        }
        if !self.rests_on.is_empty() {
            map.serialize_entry("rests_on", &self.rests_on)?;
        }
        if self.sees_whole_state {
            map.serialize_entry("sees_whole_state", &true)?;
        }
        map.serialize_entry("variance", &by_seat(&|scores| Some(scores.variance())))?;
        if let Some(stake) = self.stake {
            map.serialize_entry("stake", &stake)?;
            map.serialize_entry("return_to_player", &by_seat(&Distribution::return_to_player))?;
            map.serialize_entry("house_edge", &by_seat(&Distribution::house_edge))?;
        }
        let entry = |(score, share)| json!({ "score": score, "probability": number(share) });
        let distributions: Vec<Vec<Value>> =
            self.seats.iter().map(|scores| scores.iter().map(entry).collect()).collect();
        map.serialize_entry("distribution", &self.unlisted.is_none().then_some(distributions))?;
        if let Some(cause) = self.unlisted {
            map.serialize_entry("distribution_is", &cause)?;
        } else {
            let cumulative = |scores: &Distribution| {
                Vec::from_iter(scores.cumulative().map(|(_, share)| share.to_f64()))
            };
            let percentiles = |scores: &Distribution| {
                BTreeMap::from_iter(PERCENTAGES.into_iter().zip(scores.percentiles(&PERCENTAGES)))
            };
            map.serialize_entry("cumulative", &Vec::from_iter(self.seats.iter().map(cumulative)))?;
            map.serialize_entry(
                "percentiles",
                &Vec::from_iter(self.seats.iter().map(percentiles)),
            )?;
        }
        if !self.strategy.is_empty() {
            map.serialize_entry("strategy", &self.strategy)?;
        }
        map.end()
    }
}
