use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::error::list_briefly;
use crate::name_map::NameMap;
use crate::{Error, Json, Reason};

/// The values of a game's options, by name.
///
/// ```
/// use sameluck::{Options, Range};
///
/// const GOAL: Range = Range::new("goal", 100, 10..=1000);
/// assert_eq!(Options::default().get(&GOAL), 100);
/// assert_eq!(Options::default().with("goal", 50).get(&GOAL), 50);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options(pub(crate) NameMap<Json>);

impl Options {
    /// The value of `option`, or its default.
    pub fn get<O: TypedOption>(&self, option: &O) -> O::Value {
        option.read(self.0.get(option.name()))
    }

    /// These options, with `name` set. A session validates them when it starts.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.insert(name, json_of(&value));
        self
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.0.iter()
    }

    /// Validates the options against `specs`, and fills in the defaults.
    pub fn resolve(&self, specs: &BTreeMap<String, OptionSpec>) -> Result<Self, Error> {
        for (name, value) in self.iter() {
            let quoted = Json::text(name).brief();
            let Some(spec) = specs.get(name) else {
                let known = list_briefly(specs.keys());
                return Err(Reason::BadOptions
                    .because(format!("there is no option {quoted}; options: {known}")));
            };
            spec.admit(value)
                .map_err(|fault| Reason::BadOptions.because(format!("option {quoted} {fault}")))?;
        }
        let mut resolved = Self::default();
        for (name, spec) in specs {
            resolved.0.insert(name, self.0.get(name).unwrap_or(&spec.default).clone());
        }
        Ok(resolved)
    }
}

/// What an option may be: one of `choices`, a number from `min` to `max`, or text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OptionSpec {
    /// The value when none is given.
    pub default: Json,
    /// The values offered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choices: Option<Vec<Json>>,
    /// The lowest number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<Json>,
    /// The highest number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<Json>,
    /// The most characters that a text may have.
    #[serde(rename = "maxLength", skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u32>,
}

impl OptionSpec {
    fn of(default: &impl Serialize) -> Self {
        Self { default: json_of(default), choices: None, min: None, max: None, max_length: None }
    }

    /// Says what is wrong with `value`. A range takes fractions only if it is written with one.
    pub(crate) fn admit(&self, value: &Json) -> Result<(), String> {
        let number = |json: &Json| json.to::<f64>().unwrap_or(f64::NAN);
        let (fits, expected) = match (&self.choices, &self.min, &self.max) {
            (Some(choices), None, None) => (
                choices.contains(value),
                format!("one of {}", list_briefly(choices.iter().map(Json::brief))),
            ),
            (None, Some(min), Some(max)) => {
                let whole = [&self.default, min, max].iter().all(|json| json.whole().is_some());
                let within = (number(min)..=number(max)).contains(&number(value));
                let kind = if whole { "a whole number" } else { "a number" };
                (
                    within && (!whole || value.whole().is_some()),
                    format!("{kind} from {min} to {max}"),
                )
            }
            (None, None, None) if let Some(most) = self.max_length => (
                value.to::<String>().is_ok_and(|text| text.chars().count() <= most as usize),
                format!("text of at most {most} characters"),
            ),
            _ => return Err("needs either choices, or min and max, or maxLength".to_owned()),
        };
        if fits { Ok(()) } else { Err(format!("must be {expected}, not {}", value.brief())) }
    }
}

/// An entry of [`Game::OPTIONS`](crate::Game::OPTIONS): a [`Range`], a [`Choice`] or a [`Text`].
pub trait GameOption {
    /// The name in replays and on the command line.
    fn name(&self) -> &'static str;
    /// The values that it may have.
    fn spec(&self) -> OptionSpec;
}

/// An option that [`Options::get`] reads as a Rust value.
pub trait TypedOption: GameOption {
    /// The option's Rust type.
    type Value;
    /// The value for `json`, or the default.
    fn read(&self, json: Option<&Json>) -> Self::Value;
}

/// What is not JSON becomes `null`, which validation then reports.
fn json_of(value: &impl Serialize) -> Json {
    Json::of(value).unwrap_or_else(|_| Json::null())
}

/// An option that is a whole number within bounds.
pub struct Range {
    name: &'static str,
    default: i64,
    bounds: RangeInclusive<i64>,
}

impl Range {
    /// The option `name`, which is `default` unless it is set.
    pub const fn new(name: &'static str, default: i64, bounds: RangeInclusive<i64>) -> Self {
        Self { name, default, bounds }
    }
}

impl GameOption for Range {
    fn name(&self) -> &'static str {
        self.name
    }

    fn spec(&self) -> OptionSpec {
        let min = json_of(self.bounds.start());
        let max = json_of(self.bounds.end());
        OptionSpec { min: Some(min), max: Some(max), ..OptionSpec::of(&self.default) }
    }
}

impl TypedOption for Range {
    type Value = i64;

    fn read(&self, json: Option<&Json>) -> i64 {
        json.and_then(Json::whole).unwrap_or(self.default)
    }
}

/// An option that is one of a few values, such as an enum's.
pub struct Choice<T: 'static> {
    name: &'static str,
    default: T,
    choices: &'static [T],
}

impl<T> Choice<T> {
    /// The option `name`, which is `default` unless it is set.
    pub const fn new(name: &'static str, default: T, choices: &'static [T]) -> Self {
        Self { name, default, choices }
    }
}

impl<T: Serialize> GameOption for Choice<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn spec(&self) -> OptionSpec {
        let choices = self.choices.iter().map(json_of).collect();
        OptionSpec { choices: Some(choices), ..OptionSpec::of(&self.default) }
    }
}

impl<T: Serialize + Clone> TypedOption for Choice<T> {
    type Value = T;

    fn read(&self, json: Option<&Json>) -> T {
        self.choices
            .iter()
            .find(|choice| Some(&json_of(choice)) == json)
            .unwrap_or(&self.default)
            .clone()
    }
}

/// An option that is text, such as a level's layout.
pub struct Text {
    name: &'static str,
    default: &'static str,
    max_length: u32,
}

impl Text {
    /// The option `name`, of up to `max_length` characters, which is `default` unless it is set.
    pub const fn new(name: &'static str, default: &'static str, max_length: u32) -> Self {
        Self { name, default, max_length }
    }
}

impl GameOption for Text {
    fn name(&self) -> &'static str {
        self.name
    }

    fn spec(&self) -> OptionSpec {
        OptionSpec { max_length: Some(self.max_length), ..OptionSpec::of(&self.default) }
    }
}

impl TypedOption for Text {
    type Value = String;

    fn read(&self, json: Option<&Json>) -> String {
        json.and_then(|json| json.to().ok()).unwrap_or_else(|| self.default.to_owned())
    }
}
