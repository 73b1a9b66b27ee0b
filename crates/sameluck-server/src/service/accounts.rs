//! Players of the game's own sign-in, who show a JSON Web Token.

use std::sync::Arc;

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::Value;

use super::key_set::KeySet;
use crate::Error;
use crate::boards::{Fault, Refusal};

/// For the difference between the sign-in's clock and this one.
const LEEWAY_SECONDS: u64 = 5;
/// RFC 7518 asks for as many bytes as the hash has.
const ADVISED_SECRET_BYTES: usize = 32;

/// How to check the JSON Web Tokens of the game's own sign-in.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Accounts {
    /// The secret of tokens that are signed with HS256, HS384 or HS512.
    pub secret: Option<String>,
    /// The URL or the file of a JSON Web Key Set. It is read again when keys change.
    pub key_set: Option<String>,
    /// The `iss` that a token must have.
    pub issuer: Option<String>,
    /// What a token's `aud` must be or hold.
    pub audience: Option<String>,
    /// Whether `POST /api/players` is refused, so that only accounts become players.
    pub refuses_guests: bool,
}

pub(super) struct Account {
    pub subject: String,
    pub name: Option<String>,
}

#[derive(Deserialize)]
struct Claims {
    #[serde(default)]
    sub: Value,
    #[serde(default)]
    name: Value,
}

pub(crate) struct Authenticator {
    accounts: Accounts,
    secret: Option<DecodingKey>,
    key_set: Option<Arc<KeySet>>,
}

impl Authenticator {
    pub async fn new(accounts: Accounts) -> Result<Self, Error> {
        let Accounts { secret, key_set, issuer, audience, refuses_guests } = &accounts;
        if secret.is_none()
            && key_set.is_none()
            && (issuer.is_some() || audience.is_some() || *refuses_guests)
        {
            return Err(Error::Refused(
                "accounts need a secret or a key set (--jwt-secret or --jwks)".to_owned(),
            ));
        }
        let unusable = |why: &str| {
            Error::Refused(format!("the secret of JSON Web Tokens cannot be used: {why}"))
        };
        match secret.as_deref() {
            Some("") => return Err(unusable("it is empty")),
            Some(secret) if secret.starts_with("-----BEGIN") => {
                return Err(unusable("it is a key, and those come in a key set"));
            }
            Some(secret) if secret.len() < ADVISED_SECRET_BYTES => tracing::warn!(
                "the secret of JSON Web Tokens has under {ADVISED_SECRET_BYTES} bytes, and could be guessed from one token"
            ),
            _ => {}
        }
        // An application that has built the library with two providers would get no default.
        let _ = jsonwebtoken::crypto::rust_crypto::DEFAULT_PROVIDER.install_default();
        let secret =
            secret.as_ref().map(|secret| DecodingKey::from_secret(secret.as_bytes())).transpose();
        let secret = secret.map_err(|error| unusable(&error.to_string()))?;
        let key_set = match key_set {
            Some(location) => Some(KeySet::open(location).await?),
            None => None,
        };
        Ok(Self { accounts, secret, key_set })
    }

    pub(super) fn admits_guests(&self) -> bool {
        !self.accounts.refuses_guests
    }

    /// `None` if `token` is not meant as a JSON Web Token.
    pub(super) async fn account_of(&self, token: &str) -> Result<Option<Account>, Fault> {
        if !token.contains('.') || (self.secret.is_none() && self.key_set.is_none()) {
            return Ok(None);
        }
        let refused = |why: &str| {
            Refusal::Unauthorized.because(format!("the JSON Web Token is refused: {why}"))
        };
        let header = jsonwebtoken::decode_header(token)
            .map_err(|_| refused("it is damaged, or its algorithm is not supported"))?;
        // The token names its algorithm, so a key serves only the algorithms of its own kind.
        let keys = match (header.alg.family(), &self.key_set) {
            (AlgorithmFamily::Hmac, _) | (_, None) => Vec::from_iter(
                self.secret.clone().filter(|key| key.family() == header.alg.family()),
            ),
            (_, Some(key_set)) => key_set.keys_for(&header).await?,
        };
        let (validation, mut why) = (self.validation(header.alg), "no key of this server fits it");
        for key in keys {
            why = match jsonwebtoken::decode(token, &key, &validation)
                .map_err(|error| error.into_kind())
            {
                Ok(decoded) => {
                    return account_in(decoded.claims)
                        .map(Some)
                        .ok_or_else(|| refused("it has no `sub`"));
                }
                Err(ErrorKind::ExpiredSignature) => return Err(refused("it has expired")),
                Err(ErrorKind::ImmatureSignature) => return Err(refused("it is not valid yet")),
                Err(
                    ErrorKind::InvalidIssuer
                    | ErrorKind::InvalidAudience
                    | ErrorKind::MissingRequiredClaim(_),
                ) => {
                    return Err(refused("it is from another issuer, or for another audience"));
                }
                Err(ErrorKind::InvalidSignature) => "its signature is wrong",
                Err(_) => "it is damaged",
            };
        }
        Err(refused(why))
    }

    fn validation(&self, algorithm: jsonwebtoken::Algorithm) -> Validation {
        let (Accounts { issuer, audience, .. }, mut validation) =
            (&self.accounts, Validation::new(algorithm));
        (validation.leeway, validation.validate_nbf, validation.validate_aud) =
            (LEEWAY_SECONDS, true, audience.is_some());
        validation.iss = issuer.clone().map(|issuer| [issuer].into());
        validation.aud = audience.clone().map(|audience| [audience].into());
        let named =
            [("iss", issuer), ("aud", audience)].into_iter().filter(|(_, wanted)| wanted.is_some());
        validation.required_spec_claims = named.map(|(claim, _)| claim.to_owned()).collect();
        validation
    }
}

/// Some sign-ins give a database's id as a number.
fn account_in(Claims { sub, name }: Claims) -> Option<Account> {
    let subject = sub.as_str().map(str::to_owned).or(sub.as_i64().map(|id| id.to_string()));
    Some(Account {
        subject: subject.filter(|subject| !subject.is_empty())?,
        name: name.as_str().map(str::to_owned),
    })
}
