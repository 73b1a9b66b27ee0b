//! Who a token stands for, and what players can do about themselves.

use sameluck::Reason;

use super::Service;
use super::accounts::Account;
use crate::boards::{
    Fault, NAMELESS, Refusal, clean_name, fold_name, holds_address, shortened_name, shown_name,
};
use crate::storage::{Identity, Removal};

impl Service {
    /// Gives the new player's token.
    pub async fn add_guest(&self, name: &str) -> Result<String, Fault> {
        self.require_guests_admitted()?;
        let name = self.fit_name(name).await?;
        let token = sameluck_rng::fresh_seed().map_err(Fault::internal)?;
        self.store.add_player(name, Identity::Token(&token.to_string()), self.judge.now()).await?;
        Ok(token.to_string())
    }

    /// An account becomes a player when it is first seen.
    pub async fn player_with(&self, token: &str) -> Result<i64, Fault> {
        let account = self.authenticator.account_of(token).await?;
        if account.as_ref().is_some_and(|account| account.is_anonymous) {
            self.require_guests_admitted()?;
        }
        let identity = account
            .as_ref()
            .map_or(Identity::Token(token), |account| Identity::Account(&account.subject));
        let mut player = self.store.player_with(identity).await?;
        if let (None, Some(Account { name, .. })) = (player, &account) {
            let name = match name.as_deref().and_then(shortened_name) {
                Some(name) if !self.is_refused(&name).await? => name,
                _ => NAMELESS.to_owned(),
            };
            self.store.add_player(&name, identity, self.judge.now()).await?;
            player = self.store.player_with(identity).await?;
        }
        match player {
            Some(player) => Ok(player),
            None if self.store.is_banned(identity).await? => {
                Err(Refusal::Banned.because("this player is banned"))
            }
            None => Err(gone()),
        }
    }

    pub async fn name_of(&self, player: i64) -> Result<String, Fault> {
        self.store.name_of(player).await?.map(shown_name).ok_or_else(gone)
    }

    pub async fn rename(&self, player: i64, name: &str) -> Result<(), Fault> {
        let name = self.fit_name(name).await?;
        self.store.rename_player(player, name).await?.then_some(()).ok_or_else(gone)
    }

    pub async fn erase(&self, player: i64) -> Result<(), Fault> {
        let outcome = Reason::WrongChallenge.because("its player has been removed").into();
        self.store
            .remove_player(player, &outcome, Removal::Erasure)
            .await?
            .then_some(())
            .ok_or_else(gone)
    }

    async fn fit_name<'a>(&self, name: &'a str) -> Result<&'a str, Fault> {
        let name = clean_name(name)?;
        if holds_address(name) {
            let why = "a name is public, so it cannot be an email address or a phone number";
            return Err(Refusal::UnfitName.because(why));
        }
        if self.is_refused(name).await? {
            return Err(Refusal::UnfitName.because("this name is not allowed here"));
        }
        Ok(name)
    }

    fn require_guests_admitted(&self) -> Result<(), Fault> {
        if self.authenticator.admits_guests() {
            return Ok(());
        }
        Err(Refusal::Forbidden.because("this server takes only the game's own accounts"))
    }

    async fn is_refused(&self, name: &str) -> Result<bool, Fault> {
        let name = fold_name(name);
        Ok(self.store.refused_names().await?.iter().any(|part| name.contains(part)))
    }
}

fn gone() -> Fault {
    Refusal::Unauthorized.because("no player has this token")
}
