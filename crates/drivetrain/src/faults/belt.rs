//! Worn or slack belts, from the harmonics of a belt's lap.

use machine::Transmission;

use super::sources::Source;
use super::tonal::{self, Tones};
use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::survey::Survey;
use crate::verdict::Verdict;

pub(super) fn examine(survey: &Survey) -> Result<Vec<Conclusion>, Error> {
    let shafts = survey.machine.shafts.iter().enumerate();
    let each = shafts.filter_map(|(at, shaft)| {
        let Transmission::Belt(belt) = shaft.drive?.transmission else { return None };
        let conclusion = match belt.length {
            None => Conclusion::not_checked("the belt's rate is not known, so give its length"),
            Some(_) => tonal::shortfall(survey).unwrap_or_else(|| {
                let tones = Tones::of(survey, |source| source == Source::Belt(at));
                tones.judge(Verdict::Belt, "the vibration at the harmonics of the belt's lap")
            }),
        };
        Some(Conclusion { shaft: shaft.name.clone(), part: Some("belt".into()), ..conclusion })
    });
    Ok(Conclusion::or_undescribed(each))
}
