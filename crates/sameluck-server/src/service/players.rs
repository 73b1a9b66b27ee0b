//! Who a token stands for, and what players can do about themselves.

use std::time::Duration;

use sameluck::Reason;

use super::Service;
use super::accounts::Account;
use crate::boards::{
    Fault, NAMELESS, Refusal, clean_name, fold_name, holds_address, shortened_name, shown_name,
};
use crate::storage::{Identity, KnownPlayer, Removal};

/// A guest who has no run and no attempt is deleted after staying away for this long.
const IDLE_TIME: Duration = Duration::from_hours(30 * 24);
/// A visit is written down only if the last one that was is this old.
const VISIT_PRECISION: Duration = Duration::from_hours(24);

impl Service {
    /// Gives the new player's token.
    pub async fn add_guest(&self, name: &str) -> Result<String, Fault> {
        self.require_guests_admitted()?;
        let name = self.fit_name(name).await?;
        let token = sameluck_rng::fresh_seed().map_err(Fault::internal)?.to_string();
        let now = self.judge.now();
        self.store.add_player(name, Identity::Token(&token), now, Some(now + IDLE_TIME)).await?;
        Ok(token)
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
        if let (None, Some(Account { name, is_anonymous, .. })) = (&player, &account) {
            let name = match name.as_deref().and_then(shortened_name) {
                Some(name) if !self.is_refused(&name).await? => name,
                _ => NAMELESS.to_owned(),
            };
            let now = self.judge.now();
            let expires_at = is_anonymous.then(|| now + IDLE_TIME);
            self.store.add_player(&name, identity, now, expires_at).await?;
            player = self.store.player_with(identity).await?;
        }
        match player {
            Some(player) => {
                self.note_visit(&player).await;
                Ok(player.id)
            }
            None if self.store.is_banned(identity).await? => {
                Err(Refusal::Banned.because("this player is banned"))
            }
            None => Err(gone()),
        }
    }

    /// A guest who comes back must not expire in the middle of their first run.
    async fn note_visit(&self, player: &KnownPlayer) {
        let renewed = self.judge.now() + IDLE_TIME;
        if player.expires_at.is_some_and(|expiry| expiry + VISIT_PRECISION < renewed)
            && let Err(error) = self.store.postpone_expiry(player.id, renewed).await
        {
            tracing::warn!(%error, "cannot note a guest's visit");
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
        let outcome = removed_meanwhile().into();
        let store = self.store.clone();
        // As a task of its own, a long erasure goes on even if the client hangs up.
        let erasing =
            tokio::spawn(
                async move { store.remove_player(player, &outcome, Removal::Erasure).await },
            );
        erasing.await.map_err(Fault::internal)??.then_some(()).ok_or_else(gone)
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

/// The verdict on a run whose player is removed before it is ranked.
pub(super) fn removed_meanwhile() -> sameluck::Error {
    Reason::WrongChallenge.because("its player has been removed")
}

fn gone() -> Fault {
    Refusal::Unauthorized.because("no player has this token")
}
