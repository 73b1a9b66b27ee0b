//! How a command ends, which decides the exit status.

use std::io::{self, Write};

use sameluck::{Error, Verdict};

/// How a command that did its work ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Fine,
    FoundFault,
}

/// Reports a rejection for a command whose result is something other than a verdict.
pub fn reject(error: Error) -> anyhow::Result<Status> {
    writeln!(io::stderr(), "{}", Verdict::new(Err(error))?)?;
    Ok(Status::FoundFault)
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
