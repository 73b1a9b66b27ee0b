use std::fmt;
use std::path::Path;

/// Why the check could not do its work. A fault in the game is a [`Finding`](crate::Finding).
#[derive(Debug, Clone)]
pub struct CheckError(pub(crate) String);

impl CheckError {
    pub(crate) fn cannot(verb: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self(format!("cannot {verb} {}: {cause}", path.display()))
    }
}

impl From<sameluck::Error> for CheckError {
    fn from(error: sameluck::Error) -> Self {
        Self(error.message)
    }
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CheckError {}
