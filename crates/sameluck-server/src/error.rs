/// Why the server cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a game cannot be used. The text says why, and what to do.
    #[error("{0}")]
    Refused(String),
    /// The database failed.
    #[error("the database failed: {0}")]
    Database(Box<dyn std::error::Error + Send + Sync>),
    /// The network failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// For rules that have changed without a new version. `what` is the harm that it would do.
    pub(crate) fn needs_new_version(game: &str, version: u32, what: &str) -> Self {
        Self::Refused(format!(
            "the rules of {game} have changed, and its version is still {version}: {what}.\n\
             Raise the game's version to {}, so that stored runs keep the rules that they were played by, \
             or undo the change.",
            u64::from(version) + 1
        ))
    }
}
