//! The report on one point.

use machine::Machine;
use monitor::{ALARM, Evidence, Folder, Follower, History, Record, Result, State, WARNING};

use super::{status, work};
use crate::explorer::Chunk;
use crate::explorer::history::PointData;
use crate::{Cell, Figure, LinePlot, Page, Scatter, Series, Table, Tone};

const MOST_SKIPPED_LISTED: usize = 20;
const MOST_PATH_POINTS: usize = 300;

/// One point's state, trends and readings.
pub fn point(name: &str, folder: &Folder) -> Result<Page> {
    let (history, machine) = (folder.follower().whole_history()?, folder.machine());
    let mut data = PointData::new(&history, machine);
    data.draw_from(folder, &history)?;
    Ok(page(name, folder.follower(), &history, &data))
}

/// A stream's state and trends. Its windows are not kept.
pub fn stream(name: &str, follower: &Follower, machine: &Machine) -> Result<Page> {
    let history = follower.whole_history()?;
    Ok(page(name, follower, &history, &PointData::new(&history, machine)))
}

fn page(name: &str, follower: &Follower, history: &History, data: &PointData) -> Page {
    let mut page = Page::new("Monitoring");
    add_point(page.subtitle(name), follower, history, Some(Chunk::new(data)));
    page
}

fn tone(state: State) -> Tone {
    match state {
        State::Alarm => Tone::Bad,
        State::Warning => Tone::Warning,
        State::Normal => Tone::Good,
        State::Baseline | State::Skipped => Tone::Neutral,
    }
}

pub(super) fn add_point(
    page: &mut Page,
    follower: &Follower,
    history: &History,
    explorer: Option<Chunk>,
) {
    let tone = history.last_judged.as_ref().map_or(Tone::Neutral, |record| tone(record.state));
    let (headline, details) = status::summary(follower);
    page.verdict(tone, &format!("State: {headline}"), &details);
    if history.last_judged.is_some() {
        explorer.map(|chunk| page.explorer("point", chunk));
        page.still(|page| _ = page.figure(trend(history)));
    }
    if let Some(path) = path(history) {
        page.subsection("Its path").figure(path);
    }
    if let Some(Record { name, evidence: Some(evidence), .. }) = &history.first_warning {
        add_evidence(page.subsection(&format!("At the first warning: {name}")), evidence);
    }
    let skipped = history.records().into_iter().rev().filter(|r| r.state == State::Skipped);
    let row = |r: &Record| [(&r.name).into(), r.reason.as_deref().unwrap_or_default().into()];
    let rows: Vec<_> = skipped.take(MOST_SKIPPED_LISTED).map(row).collect();
    if !rows.is_empty() {
        page.table(Table::of("Skipped, the latest first.", ["Recording", "Why"], rows));
    }
}

fn trend(history: &History) -> Figure {
    let records = history.records();
    let is_dated = records.iter().all(|record| record.time.is_some());
    let start = records[0].time.filter(|_| is_dated);
    let at = |record: &Record| match start.zip(record.time) {
        Some((start, time)) => time.day() - start.day(),
        None => record.sequence as f64,
    };
    let across = start.map_or("Recording".into(), |_| format!("Days since {}", work::date(start)));
    let place = |record: &Option<Record>| record.as_ref().map(at);
    let plot = |title: &str, value: fn(&Record) -> Option<f64>| {
        let points = records.iter().filter_map(|r| Some((at(r), value(r)?)));
        LinePlot::new(&across, title)
            .series(Series::new("", points))
            .x_range(0.0..place(&history.last).unwrap_or(1.0))
            .band(0.0..place(&history.last_learnt).unwrap_or(0.0), "baseline")
            .vertical(place(&history.first_warning), "first warning")
            .wide()
    };
    let index = plot("Health index", |record| record.health_index);
    let index =
        index.threshold(WARNING, "warning", Tone::Warning).threshold(ALARM, "alarm", Tone::Bad);
    let caption = "The health index is 0 at the baseline, 1 at the limit of what is normal, and 1 more for \
        each doubling beyond.";
    let unit = history.last_judged.as_ref().and_then(Record::unit);
    let title = unit.map_or("RMS".into(), |unit| format!("RMS ({unit})"));
    let level = plot(&title, Record::rms).log_y();
    Figure::grid(caption, [("Health index", index.svg()), ("Overall level", level.svg())])
}

/// Too few recordings, or identical ones, have no embedding.
fn path(history: &History) -> Option<Figure> {
    let all = history.path().ok()?;
    let shown: Vec<_> = all.iter().step_by(all.len().div_ceil(MOST_PATH_POINTS).max(1)).collect();
    let mut plot = Scatter::new("Axis 1", "Axis 2").path("in order", shown.iter().map(|p| p.1));
    for state in [State::Baseline, State::Normal, State::Warning, State::Alarm] {
        let points: Vec<_> = shown.iter().filter(|p| p.0.state == state).map(|p| p.1).collect();
        if !points.is_empty() {
            plot = plot.toned(&state.to_string(), tone(state), points);
        }
    }
    let caption = "The machine's path through an LGPE embedding of its features. It is fitted to \
        the whole history, so it illustrates the verdicts and decides none.";
    Some(Figure::single(caption, plot.highlight("latest", all.last().map(|p| p.1)).svg()))
}

fn add_evidence(page: &mut Page, evidence: &Evidence) {
    let rows = evidence.rises.iter().map(|rise| {
        let [rise_db, limit] = [rise.rise, rise.limit].map(|decibels| Cell::number(decibels, 1));
        [(&rise.indicator).into(), rise_db, limit, Cell::number(rise.index, 2)]
    });
    let table = Table::of(
        "What had risen most over the baseline.",
        ["Indicator", "Rise (dB)", "Limit (dB)", "Index"],
        rows,
    );
    let series = |points: &[[f64; 2]]| Series::new("", points.iter().map(|&[x, y]| (x, y)));
    let envelope = LinePlot::new("Frequency (Hz)", "Height over the floor (dB)");
    let envelope = evidence
        .fault_frequencies
        .iter()
        .fold(envelope.series(series(&evidence.envelope)).wide(), |plot, &(element, hz)| {
            plot.vertical([hz], element.name())
        });
    let floor = LinePlot::new("Frequency (Hz)", "Rise (dB)")
        .series(series(&evidence.floor_rises).with_markers())
        .horizontal(0.0, "baseline");
    let [low, high] = evidence.envelope_band;
    let caption = format!(
        "The envelope spectrum of the {low:.0}-{high:.0} Hz band, whose lines rose most. Regular \
         impacts show as a line at their rate, and at its multiples."
    );
    page.table(table)
        .figure(Figure::single(&caption, envelope.svg()))
        .figure(Figure::single("The rise of the noise floor in each band.", floor.svg()));
}
