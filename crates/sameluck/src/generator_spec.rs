use sameluck_rng::{AnyGenerator, Kind, Recipe, RecipeError, Seeding};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Json;
use crate::error::list_briefly;
use crate::name_map::NameMap;

/// Which generator a game draws from, and how the seed starts it.
///
/// As JSON it is a name, or `{name, seeding, salt, streams}`.
///
/// ```
/// # use sameluck::GeneratorSpec;
/// GeneratorSpec::mulberry32().salt(0x1234_ABCD).stream_salt("music", 0x9E37_79B9);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GeneratorSpec {
    pub(crate) recipe: Recipe,
    pub(crate) stream_salts: NameMap<u32>,
}

impl GeneratorSpec {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            recipe: Recipe { kind, seeding: None, salt: None },
            stream_salts: NameMap::default(),
        }
    }

    /// The default.
    pub fn sfc32() -> Self {
        Self::new(Kind::Sfc32)
    }

    /// What many JavaScript games already run.
    pub fn mulberry32() -> Self {
        Self::new(Kind::Mulberry32)
    }

    /// Arduino's `random`.
    pub fn arduino() -> Self {
        Self::new(Kind::Arduino)
    }

    /// For draws that a player must not be able to predict.
    pub fn chacha20() -> Self {
        Self::new(Kind::ChaCha20)
    }

    /// The numbers of the npm package `seedrandom`.
    #[cfg(feature = "seedrandom")]
    pub fn seedrandom() -> Self {
        Self::new(Kind::Seedrandom)
    }

    /// The numbers of Alea, from the npm packages `alea` and `seedrandom`.
    #[cfg(feature = "alea")]
    pub fn alea() -> Self {
        Self::new(Kind::Alea)
    }

    /// The numbers of Python's `random.Random`.
    #[cfg(feature = "python")]
    pub fn python() -> Self {
        Self::new(Kind::Python)
    }

    /// The numbers of `java.util.Random`.
    #[cfg(feature = "java")]
    pub fn java() -> Self {
        Self::new(Kind::Java)
    }

    /// Starts the generator from the seed in another way than its usual one.
    pub fn seeding(mut self, seeding: Seeding) -> Self {
        self.recipe.seeding = Some(seeding);
        self
    }

    /// Starts mulberry32 or arduino from `seed ^ salt`.
    pub fn salt(mut self, salt: u32) -> Self {
        self.recipe.salt = Some(salt);
        self
    }

    /// Starts the stream `name` from `seed ^ salt`, as an existing game does.
    pub fn stream_salt(mut self, name: &str, salt: u32) -> Self {
        self.stream_salts.insert(name, salt);
        self
    }

    pub(crate) fn kind(&self) -> Kind {
        self.recipe.kind
    }

    pub(crate) fn start(&self, seed: &str) -> Result<AnyGenerator, RecipeError> {
        if let Some((name, _)) = self.stream_salts.iter().next() {
            self.start_stream(seed, name)?;
        }
        self.recipe.start(seed)
    }

    pub(crate) fn start_stream(&self, seed: &str, name: &str) -> Result<AnyGenerator, RecipeError> {
        match self.stream_salts.get(name) {
            Some(&salt) => Recipe { salt: Some(salt), ..self.recipe }.start(seed),
            None => Ok(AnyGenerator::stream(self.recipe.kind, seed, name)),
        }
    }

    pub(crate) fn from_json(json: &Json) -> Result<Self, String> {
        let fields = match json.to() {
            Ok(name) => Fields { name, seeding: None, salt: None, streams: NameMap::default() },
            Err(_) => {
                json.to().ok().filter(|_| json.as_str().starts_with('{')).ok_or_else(|| {
                    let shape =
                        "a name or {name, seeding, salt, streams}, with salts from 0 to 4294967295";
                    format!("a generator must be {shape}, not {}", json.brief())
                })?
            }
        };
        let unknown = |what: &str, name: &str, known: String| {
            format!("there is no {what} {}; {what}s: {known}", Json::text(name).brief())
        };
        let kind = Kind::from_name(&fields.name).ok_or_else(|| {
            unknown(
                "generator",
                &fields.name,
                list_briefly(Kind::ALL.iter().map(|kind| kind.name())),
            )
        })?;
        let seeding = fields.seeding.map(|name| {
            Seeding::from_name(&name).ok_or_else(|| {
                unknown("seeding", &name, list_briefly(Seeding::ALL.iter().map(|way| way.name())))
            })
        });
        let recipe = Recipe { kind, seeding: seeding.transpose()?, salt: fields.salt };
        let spec = Self { recipe, stream_salts: fields.streams };
        spec.start("").map_err(|error| error.to_string())?;
        Ok(spec)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    seeding: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    salt: Option<u32>,
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    streams: NameMap<u32>,
}

impl Serialize for GeneratorSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Recipe { kind, seeding, salt } = self.recipe;
        if *self == Self::new(kind) {
            return serializer.serialize_str(kind.name());
        }
        let seeding = seeding.map(|seeding| seeding.name().to_owned());
        Fields { name: kind.name().to_owned(), seeding, salt, streams: self.stream_salts.clone() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for GeneratorSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Json::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
