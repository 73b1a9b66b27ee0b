use std::io::{self, BufWriter, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::ControlFlow;
use std::thread::available_parallelism;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use sameluck_rng::Kind;
use sameluck_search::Wanted;

use super::draw::by_name;
use crate::status::Status;

/// Print the numeric seeds whose first draws are the given ones
#[derive(clap::Args)]
pub struct Search {
    /// The first draws in order, such as int:1:100=37, u32=5, next=0.25 or shuffle:3=2,0,1
    #[arg(required = true, value_name = "DRAW=VALUE")]
    wanted: Vec<Wanted>,
    /// The generator; the others have too many seeds
    #[arg(long, default_value = "mulberry32",
        value_parser = by_name(&[Kind::Mulberry32, Kind::Arduino], Kind::name))]
    generator: Kind,
    /// Stop after this many seeds [default: print them all]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Use at most this many cores [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Search {
    pub fn run(self) -> Result<Status> {
        let search = sameluck_search::Search::new(self.generator, &self.wanted)?;
        let cores = available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let threads = self.threads.map_or(cores, |threads| threads.min(cores));
        let limit = self.limit.map_or(u64::MAX, NonZeroU64::get);
        let bar = ProgressBar::new(1 << 32).with_style(ProgressStyle::with_template(
            "{wide_bar} {percent}% of seeds, {eta} left",
        )?);

        let mut out = BufWriter::new(io::stdout().lock());
        let mut printed = 0;
        let end = search.sweep(0..=u32::MAX, threads, |progress| {
            let seeds =
                &progress.found[..(limit - printed).min(progress.found.len() as u64) as usize];
            printed += seeds.len() as u64;
            bar.set_position(progress.last_tried.into());
            let print = || {
                seeds.iter().try_for_each(|seed| writeln!(out, "{seed}"))?;
                out.flush()
            };
            match if seeds.is_empty() { Ok(()) } else { bar.suspend(print) } {
                Ok(()) if printed < limit => ControlFlow::Continue(()),
                written => ControlFlow::Break(written),
            }
        });
        bar.finish_and_clear();
        end.break_value().transpose()?;
        if printed == 0 {
            writeln!(io::stderr(), "no seed of {} gives these draws", self.generator.name())?;
        }
        Ok(Status::Fine)
    }
}
