//! What is measured of a recording, and kept so that a later one can be compared with it.

pub(crate) mod impacts;
pub(crate) mod levels;
pub(crate) mod meshes;

use crate::error::Error;
use crate::evidence::MeshEvidence;
use crate::subject::Subject;
use impacts::Impacts;
use levels::Levels;

/// Speeds within this share of each other are alike: a motor slips by less from no load to full load.
pub const SAME_SPEED: f64 = 0.05;

/// What a [`Diagnosis`](crate::Diagnosis) measured. That of a recording in good condition is a
/// reference for later ones of the same point, with the same description of the machine.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Profile {
    pub(crate) channels: Vec<ChannelProfile>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ChannelProfile {
    pub name: String,
    /// The true revolutions a second of each shaft.
    pub shafts_hz: Vec<f64>,
    pub levels: Levels,
    /// One for each of the machine's stages of gears, if it could be followed.
    pub meshes: Vec<Option<MeshEvidence>>,
    pub impacts: Impacts,
}

impl ChannelProfile {
    pub fn new(subject: &Subject) -> Result<Self, Error> {
        Ok(Self {
            name: subject.channel.name.clone(),
            shafts_hz: subject.shafts.iter().map(|view| view.hz()).collect(),
            levels: Levels::new(subject)?,
            meshes: meshes::measure(subject)?,
            impacts: Impacts::new(subject),
        })
    }
}

impl Profile {
    /// The channel that is the same as the one `at` this place in another profile, or why there is
    /// none to compare with. Channels go by name, and else by their order.
    pub(crate) fn counterpart(
        &self,
        others: &[ChannelProfile],
        at: usize,
    ) -> Result<&ChannelProfile, String> {
        let now = &others[at];
        let named =
            |name: &str| self.channels.iter().find(|own| own.name.eq_ignore_ascii_case(name));
        let goes_by_order =
            self.channels.len() == others.len() && others.iter().all(|o| named(&o.name).is_none());
        let is_unique = others.iter().filter(|other| other.name == now.name).count() == 1;
        let good = match goes_by_order || !is_unique {
            true => self.channels.get(at),
            false => named(&now.name),
        };
        let good = good.ok_or(format!("the reference has no usable channel `{}`", now.name))?;
        let [rpm, then] = [now, good].map(|profile| 60.0 * profile.shafts_hz[0]);
        if good.shafts_hz.len() != now.shafts_hz.len() || good.meshes.len() != now.meshes.len() {
            Err("the reference is of another machine".into())
        } else if (rpm / then).ln().abs() > SAME_SPEED {
            Err(format!(
                "the reference was taken at {then:.0} rpm, so give one at about {rpm:.0} rpm"
            ))
        } else if good.levels.scale != now.levels.scale {
            Err("the recording and its reference are not both in a known unit, so give the unit"
                .into())
        } else if now.levels.is_rescaled(&good.levels) {
            Err("the recording is louder than its reference by one factor at every frequency, as with \
                 another gain, so give the unit of each"
                .into())
        } else {
            Ok(good)
        }
    }
}
