//! An uneven magnetic pull in a motor, from the line at twice the frequency of its supply.

use super::sources::Source;
use super::tonal::{self, Tones};
use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::survey::Survey;
use crate::verdict::Verdict;

pub(super) fn examine(survey: &Survey) -> Result<Vec<Conclusion>, Error> {
    if let Some(why) = tonal::shortfall(survey) {
        return Ok(vec![why]);
    }
    let tones = Tones::of(survey, |source| matches!(source, Source::Mains | Source::Drive));
    if tones.lines.is_empty() {
        return Ok(vec![Conclusion::not_checked(
            "twice the supply's frequency cannot be told from the shaft's lines, so record for \
             longer at a steady speed",
        )]);
    }
    let mut conclusion =
        tones.judge(Verdict::Electrical, "the vibration at twice the supply's frequency");
    if let Some(hz) = conclusion.lines_hz.first() {
        conclusion.reason +=
            &format!(", at {hz:.1} Hz; it will vanish the moment the power is cut");
    }
    let motor = survey.machine.motor;
    let shaft = motor.and_then(|motor| survey.machine.shafts[motor.shaft].name.clone());
    Ok(vec![Conclusion { shaft, part: motor.map(|_| "motor".into()), ..conclusion }])
}
