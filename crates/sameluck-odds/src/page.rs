//! Reports as a web page and as a chart. A game's own text is escaped, since users write it.

use std::fmt::Write;

use crate::balance::Estimate;
use crate::formats::{figures, options_text};
use crate::{Balance, Distribution, Method, Report};

const TEMPLATE: &str = include_str!("page.html");

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(char::is_control, " ")
}

impl Report {
    /// A page that needs no other file. It links to `odds.csv` and `odds.json` beside it.
    pub fn to_html(&self) -> String {
        let title = format!("The odds of {}", escaped(&self.game));
        let method = match self.method {
            Method::Exact { .. } => "These figures are exact. They come from running the game’s own rules on every way in which its draws can fall".to_owned(),
            Method::Float { .. } => format!("These figures come from running the game’s own rules on the ways in which its draws can fall, and are rounded. {}", self.error_text()),
            Method::Simulated { games, .. } => format!("These figures are estimates, from {games} games by the game’s own rules"),
        };
        let mut content = format!(
            "<h1>{title}</h1>\n<p>{method}.</p>\n<p>Version {}, played by the policy {}",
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
            self.write_tables(&mut content, scores).expect("a string takes any text");
        }
        content += r#"<p>Download the figures: <a href="odds.csv">CSV</a> · <a href="odds.json">JSON</a></p>"#;
        let (head, rest) = TEMPLATE.split_once("{content}").expect("the template has this place");
        head.replace("{title}", &title) + &content + rest
    }

    fn write_tables(&self, page: &mut String, scores: &Distribution) -> std::fmt::Result {
        writeln!(page, "<table>")?;
        for (name, figure) in figures(scores) {
            let number = if matches!(name, "mean" | "variance") {
                format!("{:.6}", figure.to_f64())
            } else {
                figure.percent()
            };
            let detail = match scores.interval() {
                None if self.is_exact() => figure.to_string(),
                Some([low, high]) if name == "mean" => {
                    format!("99% confidence interval: {low:.6} to {high:.6}")
                }
                _ => String::new(),
            };
            writeln!(
                page,
                r#"<tr><th scope="row">{}</th><td>{number}</td><td class="text">{detail}</td></tr>"#,
                name.replace('_', " ")
            )?;
        }
        if self.unlisted.is_some() {
            return writeln!(page, "</table>");
        }
        let heading = if self.has_probabilities() { "Probability" } else { "Share of the games" };
        writeln!(
            page,
            r#"</table><table><tr><th scope="col">Score</th><th scope="col" colspan="2">{heading}</th></tr>"#
        )?;
        for (score, probability) in scores.iter() {
            let bar = format!(
                r#"<svg aria-hidden="true"><rect width="{0}" height="100%"/></svg>"#,
                probability.percent()
            );
            writeln!(
                page,
                r#"<tr><th scope="row">{score}</th><td class="bar">{bar}</td><td>{}</td></tr>"#,
                probability.percent()
            )?;
        }
        writeln!(page, "</table>")
    }
}

impl Balance {
    /// An SVG picture of each row's win rate, or else its score, with the interval.
    pub fn to_chart(&self) -> String {
        const ROW: usize = 26;
        const PLOT: f64 = 420.0;
        let has_wins = self.rows.iter().all(|row| row.win_rate.is_some());
        let figures = Vec::from_iter(
            self.rows.iter().map(|row| row.win_rate.filter(|_| has_wins).unwrap_or(row.score)),
        );
        let labels = Vec::from_iter(self.rows.iter().map(|row| {
            let seat = row.seat.map_or("all seats".to_owned(), |seat| format!("seat {seat}"));
            format!("{} {}, {seat}", options_text(&row.options), row.bot)
        }));
        let left =
            24.0 + 8.0 * labels.iter().map(|label| label.chars().count()).max().unwrap_or(0) as f64;
        let least = figures.iter().map(|it| it.low).fold(0.0, f64::min);
        let most = figures
            .iter()
            .map(|it| it.high)
            .fold(if has_wins { 1.0 } else { least + f64::EPSILON }, f64::max)
            .max(0.0);
        let x = |value: f64| left + PLOT * (value - least) / (most - least);
        let (width, height) = (left + PLOT + 110.0, ROW * (figures.len() + 2));
        let mut chart = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13" fill="#1c2721">
<rect width="100%" height="100%" fill="#fff"/><text x="12" y="22" font-weight="bold">{}: {} on {} seeds, with 99% intervals</text>
"##,
            escaped(&self.game),
            if has_wins { "win rate" } else { "mean score" },
            self.games
        );
        for (index, (label, &Estimate { mean, low, high })) in
            labels.iter().zip(&figures).enumerate()
        {
            let (y, number) = (
                ROW * (index + 2),
                if has_wins { format!("{:.1}%", 100.0 * mean) } else { format!("{mean:.2}") },
            );
            chart += &format!(
                r##"<g transform="translate(0 {y})"><text x="{:.1}" y="4" text-anchor="end">{}</text><path d="M{:.1} 0H{:.1}" stroke="#8fd3ae" stroke-width="16"/><path d="M{:.1} -5v10m0 -5H{:.1}m0 -5v10" stroke="#1c2721"/><text x="{:.1}" y="4">{number}</text></g>
"##,
                left - 10.0,
                escaped(label),
                x(0.0),
                x(mean),
                x(low),
                x(high),
                left + PLOT + 12.0
            );
        }
        chart + "</svg>\n"
    }
}
