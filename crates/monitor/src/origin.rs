//! Where a state's recordings come from, and the settings that must not change while it is kept.

use machine::Machine;
use recordings::Options;

/// The source of a stream.
pub(crate) const STREAM: &str = "stdin";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Origin {
    /// The real path of a folder or a manifest, or [`STREAM`].
    pub source: String,
    /// Those that were given, each with its value. Default state names follow from their order.
    pub settings: Vec<(String, String)>,
}

impl Origin {
    /// `machine` has the bearing that the options name. The speed and the unit are left out: they
    /// belong to a recording, and may differ from run to run. So is all that a machine file says.
    pub fn new(
        source: String,
        baseline: Option<usize>,
        options: &Options,
        machine: &Machine,
        window: Option<f64>,
    ) -> Self {
        let orders = options.bearing.as_ref().and(machine.nearest_bearing(&Default::default()));
        let settings = [
            ("baseline", baseline.map(|size| size.to_string())),
            ("channel", options.channel.clone()),
            ("rate", options.rate.map(|rate| rate.to_string())),
            ("orders", orders.map(|orders| orders.to_string())),
            ("tach", options.tach.clone()),
            ("pulses-per-turn", options.pulses_per_revolution.map(|count| count.to_string())),
            ("window", window.map(|seconds| seconds.to_string())),
            ("sensitivity", options.sensitivity.map(|sensitivity| sensitivity.to_string())),
        ];
        let given = settings.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        Self { source, settings: given.collect() }
    }

    /// How these settings differ from later ones, as in "with baseline 5, not baseline 6".
    pub fn difference(&self, later: &Self) -> Option<String> {
        let only_in = |these: &Self, those: &Self| {
            let own = these.settings.iter().filter(|setting| !those.settings.contains(setting));
            own.map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(" and ")
        };
        match (only_in(self, later), only_in(later, self)) {
            (then, now) if then.is_empty() && now.is_empty() => None,
            (then, now) if then.is_empty() => Some(format!("without {now}")),
            (then, now) if now.is_empty() => Some(format!("with {then}")),
            (then, now) => Some(format!("with {then}, not {now}")),
        }
    }
}
