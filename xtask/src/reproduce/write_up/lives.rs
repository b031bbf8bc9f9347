//! The chapter on monitoring.

use monitor::{ALARM, State, WARNING};
use report::{Cell, LinePlot, Series, Svg, Table, Tone};

use super::document::Document;
use crate::reproduce::monitoring::{Life, NAME, Warnings};
use crate::reproduce::outcome::Summary;

const PROTOCOL: &str = "Each bearing is followed with the defaults of vibdx monitor, and its speed, geometry, \
    unit and times. monitor-fifth is the same with the first fifth of the recordings as the baseline. \
    Beside them are two common rules with that baseline: the RMS above its mean plus three standard \
    deviations (rms-3sd), and above twice its mean (rms-doubled), each in three recordings in a row. A \
    forecast is a days_to_limit, and holds if its limit is first reached within it. The real lives were in \
    view while the health index, the baseline and the forecast were designed.";

pub fn write(document: &mut Document, lives: &[Life]) {
    if lives.is_empty() {
        return;
    }
    document.page.section(&format!("Warning from a healthy baseline ({NAME})")).paragraph(PROTOCOL);
    let row = |life: &Life| {
        let (warnings, forecasts) = (life.warnings(), life.forecasts());
        let first = |one: &Warnings| {
            one.first.map_or("never".into(), |_| Cell::number(100.0 * life.share(one), 1))
        };
        let last = life.records.iter().rfind(|record| record.state != State::Skipped);
        let held = forecasts.iter().filter(|forecast| forecast.holds).count();
        let rest = [
            Cell::number((1.0 - life.share(&warnings[0])) * life.length(), 2),
            last.map_or("–", |record| record.state.name()).into(),
            last.and_then(|record| record.suspect).map_or("–", |element| element.name()).into(),
            format!("{held} of {}", forecasts.len()).into(),
        ];
        Vec::from_iter(
            [life.run.name().into()].into_iter().chain(warnings.iter().map(first)).chain(rest),
        )
    };
    let header = "Life,monitor,monitor-fifth,rms-3sd,rms-doubled,Lead time (h),Last state,Suspect,Forecasts that hold";
    let caption = "The share of each life, in percent, at each rule's first warning; and the rest for monitor.";
    document.table(NAME, Table::of(caption, header.split(','), lives.iter().map(row)));
    let caption = "The health index over each life, with each rule's first warning.";
    document.figure(NAME, caption, lives.iter().map(|life| (life.run.name(), trend(life))));
}

fn trend(life: &Life) -> Svg {
    let indices = life.hours.iter().zip(&life.records);
    let series = Series::new("", indices.filter_map(|(&at, r)| Some((at, r.health_index?))));
    let plot = LinePlot::new("Hours", "Health index")
        .series(series)
        .x_range(0.0..life.length())
        .threshold(WARNING, "warning", Tone::Warning)
        .threshold(ALARM, "alarm", Tone::Bad);
    let mark =
        |plot: LinePlot, w: Warnings| plot.vertical(w.first.map(|at| life.hours[at]), w.rule);
    life.warnings().into_iter().fold(plot, mark).svg()
}

/// The summary's sentence, on the real lives.
pub fn finding(lives: &[Life]) -> Option<String> {
    let real = Vec::from_iter(lives.iter().filter(|life| life.run.data_set().is_some()));
    let count = |is_so: &dyn Fn(&Life) -> bool| real.iter().filter(|life| is_so(life)).count();
    let lead = |life: &Life| {
        let [own, _, rule, _] = life.warnings();
        life.share(&rule) - life.share(&own)
    };
    let forecasts = Vec::from_iter(real.iter().flat_map(|life| life.forecasts()));
    let widths = Vec::from_iter(forecasts.iter().map(|forecast| forecast.width));
    (!real.is_empty()).then(|| {
        format!(
            "Monitoring: of {} real lives, {} end in a warning or an alarm. {} warn 3% of the life or more \
             before the RMS + 3 SD rule, {} over 2% after it, and {} in the first quarter. {} get a \
             days_to_limit; {} of {} hold, and the latest date is a median of {:.1} times the soonest.",
            real.len(),
            count(&|life| life.warnings()[0].at_the_end),
            count(&|life| lead(life) >= 0.03),
            count(&|life| lead(life) < -0.02),
            count(&|life| life.warnings()[0].in_healthy_stretch > 0),
            count(&|life| !life.forecasts().is_empty()),
            forecasts.iter().filter(|forecast| forecast.holds).count(),
            forecasts.len(),
            dsp::stats::median(&widths),
        )
    })
}

/// Each rule's metrics, as shares. A rule that never warns has no lead time.
pub fn metrics(lives: &[Life]) -> Vec<(&'static str, String, Summary)> {
    let mut rows = Vec::new();
    for life in lives {
        for warnings in life.warnings() {
            let at = life.share(&warnings);
            let false_share = warnings.in_healthy_stretch as f64 / life.healthy_recordings() as f64;
            let at_the_end = f64::from(warnings.at_the_end);
            let shares = [
                ("first_warning", at),
                ("lead_time", 1.0 - at),
                ("false_warnings", false_share),
                ("warns_at_the_end", at_the_end),
            ];
            rows.extend(shares.map(|(metric, share)| {
                (warnings.rule, format!("{metric}_{}", life.run.name()), Summary::of(&[share]))
            }));
        }
    }
    let real = lives.iter().filter(|life| life.run.data_set().is_some());
    let held = Vec::from_iter(real.flat_map(Life::forecasts).map(|one| f64::from(one.holds)));
    rows.extend(
        (!held.is_empty()).then(|| ("monitor", "forecasts_held".into(), Summary::of(&held))),
    );
    rows
}
