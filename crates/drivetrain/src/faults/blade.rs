//! Disturbed flow or damaged blades, from the rate at which a rotor's blades pass.

use super::sources::Source;
use super::tonal::{self, Tones};
use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::survey::Survey;
use crate::verdict::Verdict;

pub(super) fn examine(survey: &Survey) -> Result<Vec<Conclusion>, Error> {
    let shafts = survey.machine.shafts.iter().enumerate();
    let each = shafts.filter_map(|(at, shaft)| {
        let what = format!("the vibration at blade pass ({}×)", shaft.blades?);
        let conclusion = tonal::shortfall(survey).unwrap_or_else(|| {
            Tones::of(survey, |source| source == Source::Blades(at)).judge(Verdict::Blade, &what)
        });
        Some(Conclusion { shaft: shaft.name.clone(), ..conclusion })
    });
    Ok(Conclusion::or_undescribed(each))
}
