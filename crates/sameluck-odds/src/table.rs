//! Several reports side by side, such as those of a game's bets.

use std::fmt;

use sameluck::{GameInfo, Options};
use serde::{Serialize, Serializer};

use crate::formats::options_text;
use crate::graph::IndexSet;
use crate::page::{escaped, page};
use crate::{Distribution, Method, Report};

/// `base` with each choice of the option `name`, if that has choices.
pub fn every_choice(game: &GameInfo, base: &Options, name: &str) -> Option<Vec<Options>> {
    let choices = game.options.get(name)?.choices.as_ref()?;
    Some(choices.iter().map(|choice| base.clone().with(name, choice)).collect())
}

/// A row for each report and seat. It displays as text, and serialises as a list of the reports.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// In the order of the rows.
    pub reports: Vec<Report>,
    /// The names of any bets that have no figures.
    unsolved: Vec<String>,
}

impl FromIterator<Report> for Table {
    fn from_iter<I: IntoIterator<Item = Report>>(reports: I) -> Self {
        Self { reports: reports.into_iter().collect(), unsolved: Vec::new() }
    }
}

const HEADINGS: [&str; 7] =
    ["bet", "policy", "stake", "mean", "return to player", "house edge", "method"];

impl Table {
    /// Notes that a bet has no figures.
    pub fn add_unsolved(&mut self, game: &str, options: &Options) {
        self.unsolved.push(format!("{game} {}", options_text(options)).trim_end().to_owned());
    }

    /// One file for all the reports, with its header.
    pub fn to_csv(&self) -> String {
        Report::CSV_HEADER.to_owned()
            + &String::from_iter(self.reports.iter().map(Report::csv_rows))
    }

    /// A page that needs no other file, with the table and then each report. It links to the CSV and the
    /// JSON beside it, whose names begin with `stem`.
    pub fn to_html(&self, title: &str, stem: &str) -> String {
        let details = self.reports.iter().map(|report| {
            let name = escaped(&name_of(report));
            format!("<details><summary>{name}</summary>\n{}</details>\n", report.html_content())
        });
        page(title, &(self.summary_html() + &String::from_iter(details)), stem)
    }

    /// The table and its notes, as a part of a page.
    pub fn summary_html(&self) -> String {
        let cells = |row: &Vec<String>, tag: &str| {
            String::from_iter(row.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))))
        };
        let mut html = String::new();
        if let [headings, rows @ ..] = &self.rows()[..]
            && !rows.is_empty()
        {
            html +=
                &format!("<div class=\"scrolls\"><table>\n<tr>{}</tr>\n", cells(headings, "th"));
            html.extend(rows.iter().map(|row| format!("<tr>{}</tr>\n", cells(row, "td"))));
            html += "</table></div>\n";
        } else if self.unsolved.is_empty() {
            html += "<p>No game here is a bet.</p>\n";
        }
        html.extend(
            self.notes().iter().map(|note| format!("<p><strong>{}</strong></p>\n", escaped(note))),
        );
        html
    }

    /// The headings come first. Columns that would be empty are left out.
    fn rows(&self) -> Vec<Vec<String>> {
        let mut rows = vec![HEADINGS.map(str::to_owned)];
        for report in &self.reports {
            rows.extend(report.seats.iter().enumerate().map(|(seat, it)| row(report, seat, it)));
        }
        let is_used = |&column: &usize| rows[1..].iter().any(|row| !row[column].is_empty());
        let columns = Vec::from_iter((0..HEADINGS.len()).filter(is_used));
        rows.iter().map(|row| columns.iter().map(|&column| row[column].clone()).collect()).collect()
    }

    /// Each caveat once, with the rows that it is about unless those are all.
    fn notes(&self) -> Vec<String> {
        let caveats = IndexSet::from_iter(self.reports.iter().flat_map(Report::caveats));
        let note = |caveat: &str| {
            let reports =
                self.reports.iter().filter(|report| report.caveats().any(|it| it == caveat));
            match Vec::from_iter(reports.map(name_of)) {
                names if names.len() == self.reports.len() => caveat.to_owned(),
                names => format!("{}: {caveat}", names.join(", ")),
            }
        };
        let unsolved = |name| format!("{name}: The odds could not be worked out.");
        caveats.into_iter().map(note).chain(self.unsolved.iter().map(unsolved)).collect()
    }
}

fn name_of(report: &Report) -> String {
    format!("{} {}", report.game, report.options_text()).trim_end().to_owned()
}

fn row(report: &Report, seat: usize, scores: &Distribution) -> [String; 7] {
    let mut name = name_of(report);
    name.extend((report.seats.len() > 1).then(|| format!(", seat {seat}")));
    let method = match (&report.method, scores.interval()) {
        (_, Some([low, high])) => format!("estimate: mean {low:.6} to {high:.6} at 99%"),
        (Method::Float { .. }, _) => "in floats".to_owned(),
        _ => format!("exact{}", report.condition()),
    };
    [
        name,
        report.policy.to_string(),
        report.stake.map_or(String::new(), |stake| stake.to_string()),
        format!("{:.6}", scores.mean().to_f64()),
        scores.return_to_player().map_or(String::new(), |share| share.percent()),
        scores.house_edge().map_or(String::new(), |share| share.percent()),
        method,
    ]
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.rows();
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths = Vec::from_iter((0..rows[0].len()).filter_map(width));
        for row in &rows {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                let is_text = column < 2 || column + 1 == row.len();
                if is_text { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
            });
            writeln!(f, "{}", Vec::from_iter(cells).join("  ").trim_end())?;
        }
        let notes = self.notes();
        if notes.is_empty() { Ok(()) } else { writeln!(f, "\n{}", notes.join("\n")) }
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.reports.serialize(serializer)
    }
}
