//! Players of the game's own sign-in, who show a JSON Web Token.

use std::sync::Arc;

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Header, Validation};
use serde_json::Value;

use super::key_set::KeySet;
use crate::Error;
use crate::boards::{Fault, Refusal};

/// This allows for the difference between the sign-in's clock and ours.
const LEEWAY_SECONDS: u64 = 5;
/// RFC 7518 asks for as many bytes as the hash has. A shorter secret can be guessed from one token.
const LEAST_SECRET_BYTES: usize = 32;

/// How to check the JSON Web Tokens of the game's own sign-in.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Accounts {
    /// The secret of tokens that are signed with HS256, HS384 or HS512. It needs 32 bytes.
    pub secret: Option<String>,
    /// The URL or the file of a JSON Web Key Set, which is read again when keys change. It needs an
    /// `issuer` or an audience.
    pub key_set: Option<String>,
    /// The `iss` that a token must have.
    pub issuer: Option<String>,
    /// A token's `aud`, or else its `client_id`, must be or hold one of these. If there are none,
    /// a token must name no audience.
    pub audiences: Vec<String>,
    /// The claim that gives a new player's name, in place of `name`. Dots lead into objects.
    pub name_claim: Option<String>,
    /// Whether guests and anonymous sign-ins are refused, so that only accounts become players.
    pub refuses_guests: bool,
}

impl Accounts {
    fn has_keys(&self) -> bool {
        self.secret.is_some() || self.key_set.is_some()
    }

    fn require_sound(&self) -> Result<(), Error> {
        let names_the_game = self.issuer.is_some() || !self.audiences.is_empty();
        let has_settings = names_the_game || self.name_claim.is_some() || self.refuses_guests;
        let mut names = self.issuer.iter().chain(&self.audiences).chain(&self.name_claim);
        let fault = if has_settings && !self.has_keys() {
            "accounts need a secret or a key set (--jwt-secret or --jwks)"
        } else if self.key_set.is_some() && !names_the_game {
            "a key set needs --jwt-issuer or --jwt-audience, since a sign-in may sign the tokens \
             of other apps with the same keys"
        } else if names.any(|name| name.trim().is_empty()) {
            "the issuer, the audience and the name claim of JSON Web Tokens cannot be empty"
        } else {
            return Ok(());
        };
        Err(Error::Refused(fault.to_owned()))
    }
}

pub(super) struct Account {
    pub subject: String,
    pub name: Option<String>,
    /// Whether the sign-in gave it out without asking who the player is.
    pub is_anonymous: bool,
}

pub(crate) struct Authenticator {
    accounts: Accounts,
    secret: Option<DecodingKey>,
    key_set: Option<Arc<KeySet>>,
}

impl Authenticator {
    pub async fn new(accounts: Accounts) -> Result<Self, Error> {
        accounts.require_sound()?;
        // An application that has built the library with two providers would get no default.
        let _ = jsonwebtoken::crypto::rust_crypto::DEFAULT_PROVIDER.install_default();
        let secret = accounts.secret.as_deref().map(secret_key).transpose()?;
        let key_set = match &accounts.key_set {
            Some(location) => Some(KeySet::open(location).await?),
            None => None,
        };
        Ok(Self { accounts, secret, key_set })
    }

    pub(super) fn admits_guests(&self) -> bool {
        !self.accounts.refuses_guests
    }

    /// Gives `None` if `token` is not meant as a JSON Web Token.
    pub(super) async fn account_of(&self, token: &str) -> Result<Option<Account>, Fault> {
        if !token.contains('.') || !self.accounts.has_keys() {
            return Ok(None);
        }
        let claims = self.verified_claims(token).await?;
        self.require_named_audience(&claims)?;
        let name = claim_at(&claims, self.accounts.name_claim.as_deref().unwrap_or("name"));
        Ok(Some(Account {
            subject: subject_of(&claims).ok_or_else(|| refused("it has no `sub`"))?,
            name: name.as_str().map(str::to_owned),
            is_anonymous: is_anonymous(&claims),
        }))
    }

    /// Checks the signature, the times and the issuer.
    async fn verified_claims(&self, token: &str) -> Result<Value, Fault> {
        let header = jsonwebtoken::decode_header(token)
            .map_err(|_| refused("it is damaged, or its algorithm is not supported"))?;
        let validation = self.validation(header.alg);
        let mut why = "no key of this server fits it";
        for key in self.keys_for(&header).await? {
            let error = match jsonwebtoken::decode(token, &key, &validation) {
                Ok(decoded) => return Ok(decoded.claims),
                Err(error) => error.into_kind(),
            };
            why = match error {
                ErrorKind::ExpiredSignature => return Err(refused("it has expired")),
                ErrorKind::ImmatureSignature => return Err(refused("it is not valid yet")),
                ErrorKind::InvalidIssuer => return Err(refused("it is from another issuer")),
                ErrorKind::MissingRequiredClaim(claim) => {
                    return Err(refused(&format!("it has no `{claim}`")));
                }
                ErrorKind::InvalidSignature => "its signature is wrong",
                _ => "it is damaged",
            };
        }
        Err(refused(why))
    }

    /// The token names its algorithm, so a key serves only the algorithms of its own kind.
    async fn keys_for(&self, header: &Header) -> Result<Vec<DecodingKey>, Fault> {
        match (header.alg.family(), &self.key_set) {
            (AlgorithmFamily::Hmac, _) => Ok(Vec::from_iter(self.secret.clone())),
            (_, Some(key_set)) => key_set.keys_for(header).await,
            (_, None) => Ok(Vec::new()),
        }
    }

    fn validation(&self, algorithm: Algorithm) -> Validation {
        let mut validation = Validation::new(algorithm);
        validation.leeway = LEEWAY_SECONDS;
        validation.validate_nbf = true;
        // The library does not know `client_id`, so the audience is checked afterwards.
        validation.validate_aud = false;
        validation.set_required_spec_claims(&["exp"]);
        if let Some(issuer) = &self.accounts.issuer {
            validation.set_issuer(&[issuer]);
            validation.required_spec_claims.insert("iss".to_owned());
        }
        validation
    }

    fn require_named_audience(&self, claims: &Value) -> Result<(), Fault> {
        let named = &self.accounts.audiences;
        // Cognito's access tokens have no `aud`, and name their app in `client_id`.
        let audience = if claims["aud"].is_null() { &claims["client_id"] } else { &claims["aud"] };
        let audiences = match audience {
            Value::Null => &[],
            Value::Array(several) => several.as_slice(),
            one => std::slice::from_ref(one),
        };
        if audiences.is_empty() {
            return if named.is_empty() { Ok(()) } else { Err(refused("it has no `aud`")) };
        }
        if audiences.iter().any(|audience| named.iter().any(|name| audience == name)) {
            return Ok(());
        }
        Err(refused(&format!("its audience is {audience}, which --jwt-audience does not name")))
    }
}

fn secret_key(secret: &str) -> Result<DecodingKey, Error> {
    let unusable =
        |why: &str| Error::Refused(format!("the secret of JSON Web Tokens cannot be used: {why}"));
    if secret.starts_with("-----BEGIN") {
        return Err(unusable("it is a key, and those come in a key set"));
    }
    if secret.len() < LEAST_SECRET_BYTES {
        return Err(unusable(&format!(
            "it has under {LEAST_SECRET_BYTES} bytes, and could be guessed from one token; \
             give the sign-in and --jwt-secret a longer one"
        )));
    }
    DecodingKey::from_secret(secret.as_bytes()).map_err(|error| unusable(&error.to_string()))
}

fn refused(why: &str) -> Fault {
    Refusal::Unauthorized.because(format!("the JSON Web Token is refused: {why}"))
}

/// Some sign-ins give a database's id as a number.
fn subject_of(claims: &Value) -> Option<String> {
    match &claims["sub"] {
        Value::String(subject) if !subject.is_empty() => Some(subject.clone()),
        other => other.as_i64().map(|id| id.to_string()),
    }
}

/// Auth0's custom claims are named by URLs, so a name with dots is first taken as a whole.
fn claim_at<'a>(claims: &'a Value, path: &str) -> &'a Value {
    claims.get(path).unwrap_or_else(|| path.split('.').fold(claims, |object, key| &object[key]))
}

/// These are the marks of Firebase, of Supabase, and of Cognito's identity pools.
fn is_anonymous(claims: &Value) -> bool {
    let mut methods = claims["amr"].as_array().into_iter().flatten();
    claims["firebase"]["sign_in_provider"] == "anonymous"
        || claims["is_anonymous"] == true
        || methods.any(|method| method == "unauthenticated")
}
