use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use sameluck_lint::Report;

use crate::status::Status;

/// Find chance, time and the outside world in rules and bots
///
/// Imports are followed. A comment `// sameluck-allow: REASON` waives its own line or, if it
/// stands alone, the next one.
#[derive(clap::Args)]
pub struct Lint {
    /// JavaScript, TypeScript or Rust files, folders of them, or crates
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
}

impl Lint {
    pub fn run(self) -> Result<Status> {
        let report = sameluck_lint::lint(&self.paths);
        match self.print(&report) {
            // A reader that stops early, such as `head`, must not turn findings into a pass.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            printed => printed?,
        }
        if !report.errors.is_empty() {
            bail!("{}", report.errors.join("\nerror: "));
        }
        Ok(if report.findings.is_empty() { Status::Fine } else { Status::FoundFault })
    }

    fn print(&self, report: &Report) -> io::Result<()> {
        let mut output = BufWriter::new(io::stdout().lock());
        if self.json {
            serde_json::to_writer(&mut output, report)?;
            writeln!(output)?;
        } else {
            for finding in &report.findings {
                writeln!(output, "{finding}\n")?;
            }
            for warning in &report.warnings {
                writeln!(output, "warning: {warning}\n")?;
            }
            if report.errors.is_empty() {
                let mut findings = counted(report.findings.len(), "finding");
                if !report.warnings.is_empty() {
                    findings += &format!(" and {}", counted(report.warnings.len(), "warning"));
                }
                writeln!(output, "{findings} in {}", counted(report.files, "file"))?;
            }
        }
        output.flush()
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
