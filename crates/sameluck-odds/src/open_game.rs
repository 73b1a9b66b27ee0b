//! What solving and simulating both start from.

use sameluck::host::{Conditions, Host, Rules};
use sameluck::{HostedSession, Options, Setup};

use crate::{Policy, Refusal};

/// A host to ask, with the defaults of the options and the policy filled in.
pub(crate) struct OpenGame {
    pub host: Box<dyn Host>,
    pub options: Options,
    pub conditions: Conditions,
    pub policy: Policy,
}

impl OpenGame {
    pub fn new(
        rules: &dyn Rules,
        options: &Options,
        policy: Option<&Policy>,
    ) -> Result<Self, Refusal> {
        let info = rules.info();
        if let Some(Policy::Bot(name)) = policy {
            info.require_bot(name)?;
        }
        // A session validates what the game says about itself, such as its number of seats.
        HostedSession::start_on(rules.open()?, Setup::new("odds").options(options.clone()))?;
        let host = rules.open()?;
        let options = options.resolve(&info.options)?;
        let conditions = host.conditions(&options)?;
        let usual = if conditions.seats == 1 { Policy::Best } else { Policy::Random };
        Ok(Self { host, options, conditions, policy: policy.cloned().unwrap_or(usual) })
    }
}
