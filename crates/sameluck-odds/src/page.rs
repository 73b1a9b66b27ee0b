//! A report as a web page. A game's own text is escaped, since users write it.

use std::fmt::{self, Write};

use crate::formats::{PERCENTAGES, figures, shown_percentiles, small_percent};
use crate::{Distribution, Method, Report};

const TEMPLATE: &str = include_str!("page.html");

pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(char::is_control, " ")
}

/// A page that needs no other file. It links to the CSV and the JSON beside it, which are named `stem`.
pub(crate) fn page(title: &str, content: &str, stem: &str) -> String {
    let title = escaped(title);
    let stem = escaped(stem);
    let (head, tail) = TEMPLATE.split_once("{content}").expect("the template has this place");
    format!(
        r#"{}<h1>{title}</h1>
{content}<p>Download the figures: <a href="{stem}.csv">CSV</a> · <a href="{stem}.json">JSON</a></p>{tail}"#,
        head.replace("{title}", &title)
    )
}

impl Report {
    /// A page that needs no other file. It links to `odds.csv` and `odds.json` beside it.
    pub fn to_html(&self) -> String {
        page(&format!("The odds of {}", self.game), &self.html_content(), "odds")
    }

    pub(crate) fn html_content(&self) -> String {
        let method = match self.method {
            Method::Exact { .. } => format!(
                "These figures are exact{}. They come from running the game’s own rules on every way in which its draws can fall",
                self.condition()
            ),
            Method::Float { .. } => format!(
                "These figures come from running the game’s own rules on the ways in which its draws can fall, and are rounded. {}",
                self.error_text()
            ),
            Method::Simulated { games, .. } => {
                format!("These figures are estimates, from {games} games by the game’s own rules")
            }
        };
        let mut content = format!(
            "<p>{method}.</p>\n<p>Version {}, played by the policy {}",
            self.version,
            escaped(&self.policy.to_string())
        );
        content.extend(
            self.options.iter().next().map(|_| format!(", with {}", escaped(&self.options_text()))),
        );
        content.extend(self.stake.map(|stake| format!(", at a stake of {stake}")));
        content += ".</p>\n";
        content.extend(self.caveats().map(|caveat| format!("<p><strong>{caveat}</strong></p>\n")));
        for (seat, scores) in self.seats.iter().enumerate() {
            content.extend((self.seats.len() > 1).then(|| format!("<h2>Seat {seat}</h2>\n")));
            self.write_figures(&mut content, scores).expect("a string takes any text");
            self.write_distribution(&mut content, scores).expect("a string takes any text");
        }
        content
    }

    fn write_figures(&self, page: &mut String, scores: &Distribution) -> fmt::Result {
        writeln!(page, "<table>")?;
        for (name, figure) in figures(scores) {
            let number = if matches!(name, "mean" | "variance") {
                format!("{:.6}", figure.to_f64())
            } else {
                figure.percent()
            };
            let detail = match scores.interval() {
                Some([low, high]) if name == "mean" => {
                    format!("99% confidence interval: {low:.6} to {high:.6}")
                }
                _ => self.shown_fraction(&figure).unwrap_or_default(),
            };
            writeln!(
                page,
                r#"<tr><th scope="row">{}</th><td>{number}</td><td class="text">{detail}</td></tr>"#,
                name.replace('_', " ")
            )?;
        }
        writeln!(page, "</table>")
    }

    fn write_distribution(&self, page: &mut String, scores: &Distribution) -> fmt::Result {
        if self.unlisted.is_some() {
            return Ok(());
        }
        if let Some(percentiles) = shown_percentiles(scores) {
            let headings = PERCENTAGES.map(|it| format!(r#"<th scope="col">{it}%</th>"#)).concat();
            let cells = String::from_iter(percentiles.iter().map(|it| format!("<td>{it}</td>")));
            writeln!(
                page,
                r#"<div class="scrolls"><table><tr><th scope="row">Percentile</th>{headings}</tr><tr><th scope="row">Score</th>{cells}</tr></table></div>"#
            )?;
        }
        let heading = if self.has_probabilities() { "Probability" } else { "Share of the games" };
        writeln!(
            page,
            r#"<table><tr><th scope="col">Score</th><th scope="col" colspan="2">{heading}</th><th scope="col">Cumulative</th></tr>"#
        )?;
        for ((score, probability), (_, sum)) in scores.iter().zip(scores.cumulative()) {
            writeln!(
                page,
                r#"<tr><th scope="row">{score}</th><td class="bar"><svg aria-hidden="true"><rect width="{}" height="100%"/></svg></td><td>{}</td><td>{}</td></tr>"#,
                probability.percent(),
                small_percent(probability),
                sum.percent()
            )?;
        }
        writeln!(page, "</table>")
    }
}
