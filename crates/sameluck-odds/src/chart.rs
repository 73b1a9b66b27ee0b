//! A balance as a picture.

use crate::Balance;
use crate::balance::Estimate;
use crate::formats::options_text;
use crate::page::escaped;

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
        let width = left + PLOT + 110.0;
        let height = ROW * (figures.len() + 2);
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
            let y = ROW * (index + 2);
            let number =
                if has_wins { format!("{:.1}%", 100.0 * mean) } else { format!("{mean:.2}") };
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
