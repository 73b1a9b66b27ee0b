//! A player without an account, whose name and token are kept in a file.

use std::fs::File;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Client, Error, disk};

#[derive(Serialize, Deserialize)]
struct Pass {
    name: String,
    /// `None` while the server has not been reached.
    token: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Guest {
    client: Client,
    file: PathBuf,
}

impl Guest {
    /// Refuses a damaged file, since a new player would overwrite a token that may be mended.
    pub fn open(client: Client, file: PathBuf) -> Result<Self, Error> {
        let guest = Self { client, file };
        guest.pass()?;
        Ok(guest)
    }

    pub fn name(&self) -> Option<String> {
        self.pass().ok()?.map(|pass| pass.name)
    }

    /// Makes the player, or renames them. A first name is kept even if the server is out of reach.
    pub fn sign_in(&self, name: &str) -> Result<(), Error> {
        let _turn = self.take_turn()?;
        let token = match self.pass()? {
            Some(Pass { name: old, token: Some(_) }) if old == name => return Ok(()),
            Some(Pass { token: Some(token), .. }) => match self.client.rename(&token, name) {
                Err(error) if error.status() == Some(401) => self.client.create_player(name)?,
                renamed => renamed.map(|_| token)?,
            },
            _ => match self.client.create_player(name) {
                Err(error) if error.is_passing() => return self.keep(name, None),
                created => created?,
            },
        };
        self.keep(name, Some(&token))
    }

    /// The token, if the server has given one.
    pub fn known_token(&self) -> Option<String> {
        self.pass().ok()??.token
    }

    /// Makes a call with the player's token. The player is made first if the server does not know
    /// them, because they signed in offline or because it has a new database.
    pub fn with_token<T>(&self, call: impl Fn(&str) -> Result<T, Error>) -> Result<T, Error> {
        let known = self.known_token();
        if let Some(token) = &known {
            match call(token) {
                Err(error) if error.status() == Some(401) => {}
                answer => return answer,
            }
        }
        call(&self.token_other_than(known)?)
    }

    fn token_other_than(&self, refused: Option<String>) -> Result<String, Error> {
        let _turn = self.take_turn()?;
        let Pass { name, token } = self.pass()?.ok_or(Error::NotSignedIn)?;
        // Another thread or another copy of the game may have made the player meanwhile.
        if let Some(newer) = token.filter(|token| Some(token) != refused.as_ref()) {
            return Ok(newer);
        }
        // A refused name must not pass for the server's answer to the call, such as a verdict on a run.
        let token = self.client.create_player(&name).map_err(|error| {
            if error.is_passing() {
                return error;
            }
            Error::Invalid(format!("the server makes no player {name:?}: {error}"))
        })?;
        self.keep(&name, Some(&token))?;
        Ok(token)
    }

    /// Erases the player on the server, and forgets them here.
    pub fn delete(&self) -> Result<(), Error> {
        let _turn = self.take_turn()?;
        let Some(pass) = self.pass()? else { return Ok(()) };
        match pass.token.map(|token| self.client.delete_player(&token)) {
            Some(Err(error)) if error.status() != Some(401) => Err(error),
            _ => std::fs::remove_file(&self.file)
                .map_err(|cause| disk::failure("remove", &self.file, cause)),
        }
    }

    fn pass(&self) -> Result<Option<Pass>, Error> {
        disk::read_json(&self.file)
    }

    fn keep(&self, name: &str, token: Option<&str>) -> Result<(), Error> {
        let pass = Pass { name: name.to_owned(), token: token.map(str::to_owned) };
        disk::write_json(&self.file, &pass)
    }

    /// Keeps two threads or two copies of the game from each making a player. A turn lasts for at
    /// most two requests.
    fn take_turn(&self) -> Result<File, Error> {
        let path = self.file.with_extension("lock");
        let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
        locked.map_err(|cause| disk::failure("lock", &path, cause))
    }
}
