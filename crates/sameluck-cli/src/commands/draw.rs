use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sameluck_rng::{AnyGenerator, Generator, Kind, Recipe, Seeding};

use crate::status::Status;

/// Print a seed's first draws, one JSON value a line
#[derive(clap::Args)]
pub struct Draw {
    /// u32, next, int:LO:HI, shuffle:N (of 0 to N - 1), or bytes for raw little-endian words
    #[arg(value_parser = read_draw)]
    draw: Output,
    /// The generator
    #[arg(long, default_value = "sfc32", value_parser = by_name(Kind::ALL, Kind::name))]
    generator: Kind,
    /// The seed
    #[arg(long, allow_hyphen_values = true)]
    seed: String,
    /// How many draws [default: 1, or for bytes no end]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Another way to turn the seed into a state
    #[arg(long, value_parser = by_name(Seeding::ALL, Seeding::name))]
    seeding: Option<Seeding>,
    /// XORed into the seed of mulberry32 or arduino; decimal, or hexadecimal after 0x
    #[arg(long, value_parser = read_salt)]
    salt: Option<u32>,
    /// Draw from the seed's stream of this name
    #[arg(long, value_name = "NAME", conflicts_with_all = ["seeding", "salt"])]
    stream: Option<String>,
}

#[derive(Clone)]
enum Output {
    Bytes,
    Values(sameluck_search::unstable::Draw),
}

fn read_draw(text: &str) -> Result<Output, sameluck_search::Error> {
    if text == "bytes" { Ok(Output::Bytes) } else { text.parse().map(Output::Values) }
}

fn read_salt(text: &str) -> Result<u32, std::num::ParseIntError> {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16))
}

/// Reads one of `all` by its name, and lists the names in the help.
pub(super) fn by_name<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |text| {
        all.iter().copied().find(|&choice| name(choice) == text).ok_or("unknown name")
    })
}

impl Draw {
    pub fn run(self) -> Result<Status> {
        let recipe = Recipe { kind: self.generator, seeding: self.seeding, salt: self.salt };
        let mut generator = match &self.stream {
            Some(name) => AnyGenerator::stream(self.generator, &self.seed, name),
            None => recipe.start(&self.seed)?,
        };
        let mut out = BufWriter::new(io::stdout().lock());
        match self.draw {
            Output::Values(draw) => {
                for _ in 0..self.count.unwrap_or(1) {
                    writeln!(out, "{}", draw.make(&mut generator)?)?;
                }
            }
            Output::Bytes => {
                ensure!(
                    self.generator != Kind::Arduino,
                    "arduino has no raw bytes: its words have 31 bits"
                );
                ensure!(
                    !io::stdout().is_terminal(),
                    "raw bytes would garble a terminal; pipe them to a program"
                );
                write_words(&mut generator, self.count.unwrap_or(u64::MAX), &mut out)?;
            }
        }
        out.flush()?;
        Ok(Status::Fine)
    }
}

fn write_words(generator: &mut AnyGenerator, count: u64, out: &mut impl Write) -> io::Result<()> {
    const BATCH: usize = 1 << 14;
    let mut words = [0; BATCH];
    for done in (0..count).step_by(BATCH) {
        let length = (count - done).min(BATCH as u64) as usize;
        generator.fill_words(&mut words[..length]);
        out.write_all(words.map(u32::to_le_bytes)[..length].as_flattened())?;
    }
    Ok(())
}
