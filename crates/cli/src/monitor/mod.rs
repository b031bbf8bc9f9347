//! `vibdx monitor`: follows machines from their healthy baselines.

mod page;
mod status;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use pipelines::Hints;
use pipelines::monitor::{BASELINE_SIZES, Follower, Keep, Record, Site, Stream, Wait};

use crate::console;
use crate::flags::{Global, Machine, Source, count, positive, wrong_usage};
use crate::listing::counted;
use crate::outputs::{Outputs, write_report};

/// A folder is looked at this often, or less often if looking would take over a tenth of the time.
const LOOK_EVERY: Duration = Duration::from_millis(200);
const STREAM_REPORT_EVERY: Duration = Duration::from_secs(10);
/// Without --watch, files still being written are waited for this many times --settle.
const MOST_SETTLES: u32 = 5;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A folder of recordings, a folder of such folders, a manifest, or - for a stream of samples
    #[arg(value_name = "DIR")]
    from: PathBuf,
    /// Learn what is healthy from the first N recordings, in natural name order
    #[arg(long, value_name = "N", value_parser = baseline_size, allow_negative_numbers = true)]
    baseline: usize,
    /// Keep running, and take new files as they arrive
    #[arg(long)]
    watch: bool,
    /// Keep the state in this file (for a fleet, folder) and go on from it [default: with --watch,
    /// in the user's state folder]
    #[arg(long, value_name = "PATH")]
    state: Option<PathBuf>,
    /// First print the verdicts that the state holds
    #[arg(long)]
    replay: bool,
    /// For a fleet, print every recording and not only the table
    #[arg(long)]
    each: bool,
    /// How long a file must be unchanged before it is read, when state is kept
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = duration)]
    settle: Duration,
    /// The length of a stream's recordings [default: 1, or 10 turns if that is longer]
    #[arg(long, value_name = "SECONDS", value_parser = positive, allow_negative_numbers = true)]
    window: Option<f64>,
    /// Draw the trend, and the evidence at the first warning
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    machine: Machine,
}

fn baseline_size(text: &str) -> Result<usize, String> {
    let size = count(text).ok().filter(|size| BASELINE_SIZES.contains(size));
    let (least, most) = BASELINE_SIZES.into_inner();
    size.ok_or(format!("it must be a whole number from {least} to {most}; 20 or more is best"))
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = Some(positive(text)?).filter(|&seconds| seconds <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("it must be a day at most")
}

/// Prints verdicts, and counts the files that could not be read.
struct Printer {
    json: bool,
    each: bool,
    names_machine: bool,
    unreadable: usize,
}

impl Printer {
    /// Fails if nobody got the verdict, so that the state does not count it as delivered.
    fn deliver(&mut self, folder: &Path, record: &Record) -> Result<()> {
        if record.unreadable {
            self.unreadable += 1;
            tracing::error!("{}", record.reason.as_deref().unwrap_or(&record.name));
        }
        self.print(folder, record)
    }

    fn print(&self, folder: &Path, record: &Record) -> Result<()> {
        match (self.each, self.json) {
            (false, _) => {}
            (_, true) => console::json(&status::object(folder, record, self.names_machine))?,
            (_, false) => console::say(status::line(folder, record))?,
        }
        if console::is_closed() { Err(pipelines::Error::Cancelled.into()) } else { Ok(()) }
    }

    fn finish(self) -> Result<()> {
        let skipped = counted(self.unreadable, "recording");
        ensure!(self.unreadable == 0, "{skipped} could not be read; the rest are done");
        Ok(())
    }
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let hints = self.machine.hints(&self.source);
        Outputs::report(&self.report)
            .check(self.state.iter().chain([&self.from]).map(Path::new))?;
        let printer =
            Printer { json: global.json, each: true, names_machine: false, unreadable: 0 };
        let outcome = match (self.from == Path::new("-"), self.window) {
            (true, _) => self.follow_stream(&hints, printer),
            (false, None) => self.follow_site(&hints, printer),
            (false, _) => Err(wrong_usage("--window cuts a stream; give - for DIR, or drop it")),
        };
        match outcome {
            Err(error) if matches!(error.downcast_ref(), Some(pipelines::Error::Cancelled)) => {
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn follow_stream(&self, hints: &Hints, mut printer: Printer) -> Result<()> {
        let mut stream = Stream::new(std::io::stdin(), self.baseline, hints, self.window)?;
        if let Some(state) = &self.state {
            stream = stream.with_state(state)?;
        }
        let nowhere = Path::new("");
        if self.replay {
            stream.follower().replay(|record| printer.print(nowhere, record))?;
        }
        let report = |follower: &Follower| {
            write_report(&self.report, || Ok(page::machine("standard input", follower)))
        };
        let mut reported = Instant::now();
        let ended = loop {
            match stream.advance(|record| printer.deliver(nowhere, record)) {
                Ok(true) if reported.elapsed() < STREAM_REPORT_EVERY => {}
                Ok(true) => reported = report(stream.follower()).map(|()| Instant::now())?,
                ended => break ended,
            }
        };
        if stream.follower().monitor().count() > 0 {
            report(stream.follower())?;
        }
        ended?;
        self.conclude("standard input", stream.follower(), printer)
    }

    fn follow_site(&self, hints: &Hints, mut printer: Printer) -> Result<()> {
        let mut site = Site::open(&self.from, self.baseline, hints, self.keep()?)?;
        self.resume(&site, &mut printer)?;
        let wait = match (self.watch, &self.state) {
            (true, _) => Wait::Complete(self.settle),
            (_, Some(_)) => Wait::Rested(self.settle),
            _ => Wait::No,
        };
        let (started, mut is_reported) = (Instant::now(), false);
        let waiting = loop {
            let looked = Instant::now();
            let polled = site.poll(wait, |folder, record| printer.deliver(folder, record))?;
            if !self.watch && (polled.waiting == 0 || looked - started > self.settle * MOST_SETTLES)
            {
                break polled.waiting;
            }
            if polled.taken == 0 {
                std::thread::sleep(LOOK_EVERY.max(9 * looked.elapsed()));
            }
            if self.watch && (polled.taken > 0 || !is_reported) {
                is_reported = true;
                self.report_site(&site)?;
            }
        };
        if waiting > 0 {
            tracing::warn!(
                "{} left for the next run: still being written",
                counted(waiting, "file")
            );
        }
        self.report_site(&site)?;
        self.conclude_site(&site, printer)
    }

    fn keep(&self) -> Result<Keep> {
        Ok(match (&self.state, self.watch) {
            (Some(state), _) => Keep::At(state.clone()),
            (None, false) => Keep::Nothing,
            (None, true) => {
                let folder = dirs::state_dir().or_else(dirs::data_local_dir);
                let folder = folder.context("this user has no folder for state; give --state")?;
                Keep::Under(folder.join("vibdx"))
            }
        })
    }

    /// Tells of the earlier runs, whose verdicts are not printed again unless that is asked for.
    fn resume(&self, site: &Site, printer: &mut Printer) -> Result<()> {
        printer.each = !site.is_fleet() || self.watch || self.each || self.replay;
        printer.names_machine = site.is_fleet() || self.watch;
        for folder in site.ranking().into_iter().flat_map(|machine| &machine.folder) {
            let (follower, root) = (folder.follower(), folder.root());
            let (count, state) = (follower.monitor().count() as usize, follower.state_file());
            if self.replay {
                follower.replay(|record| printer.print(root, record))?;
            } else if let Some(state) = state.filter(|_| count > 0) {
                let (state, done) = (state.display(), counted(count, "recording"));
                tracing::warn!("{state}: going on after {done}; --replay prints their verdicts");
            }
        }
        Ok(())
    }

    fn report_site(&self, site: &Site) -> Result<()> {
        let (machines, name) = (site.ranking(), self.from.display().to_string());
        match machines.first().map(|machine| &machine.folder) {
            Some(_) if site.is_fleet() => {
                write_report(&self.report, || Ok(page::fleet(&name, &machines)))
            }
            Some(Ok(one)) => {
                write_report(&self.report, || Ok(page::machine(&name, one.follower())))
            }
            _ => Ok(()),
        }
    }

    fn conclude_site(&self, site: &Site, printer: Printer) -> Result<()> {
        let (machines, name) = (site.ranking(), self.from.display().to_string());
        match machines.first().map(|machine| &machine.folder) {
            None => {
                bail!("{name}: holds no recordings; check the path, or wait for them with --watch")
            }
            Some(Ok(one)) if !site.is_fleet() => {
                return self.conclude(&name, one.follower(), printer);
            }
            _ if !printer.json => status::fleet(&machines).print()?,
            _ if printer.each => {}
            _ => {
                machines.iter().try_for_each(|machine| console::json(&status::standing(machine)))?
            }
        }
        let failed = machines.iter().filter(|machine| machine.folder.is_err()).count();
        ensure!(failed == 0, "{failed} of {} machines could not be followed", machines.len());
        printer.finish()
    }

    fn conclude(&self, name: &str, follower: &Follower, printer: Printer) -> Result<()> {
        let missing = follower.monitor().still_to_learn();
        // With a state, a later run completes the baseline.
        if missing > 0 && follower.state_file().is_none() {
            let (found, wanted) =
                (counted(self.baseline - missing, "usable recording"), self.baseline);
            bail!("{name}: has {found}, too few for a baseline of {wanted}; lower --baseline");
        }
        if !printer.json {
            let (headline, details) = status::summary(follower);
            console::say_lines(["", &format!("{name}: {headline}"), &format!("  {details}")])?;
        }
        printer.finish()
    }
}
