//! `vibdx monitor`: follows machines from reading to reading, and lists those that need attention.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use monitor::{
    BASELINE_SIZES, Follower, Keep, Point, Receipt, Record, Schedule, Site, Stream, Verdict,
    work_list,
};
use recordings::Intake;
use report::results::{counted, monitoring, plant, status, work};

use crate::console;
use crate::flags::{Global, Machine, Source, count, positive};
use crate::outputs::{Outputs, write_report};
use crate::usage::wrong_usage;

const STREAM: &str = "standard input";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A plant, a machine or a point: a folder or a manifest. Or - for a stream of samples
    #[arg(value_name = "DIR")]
    from: PathBuf,
    /// Learn what is healthy from the first N sound recordings [default: judge from the first, and
    /// learn from those that are normal]
    #[arg(long, value_name = "N", value_parser = baseline_size, allow_negative_numbers = true)]
    baseline: Option<usize>,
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
    /// For a fleet, print every recording and not only the work list
    #[arg(long)]
    each: bool,
    /// How long a file must be unchanged before it is read, when state is kept
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = duration)]
    settle: Duration,
    /// The length of a stream's recordings [default: 1, or 10 revolutions if that is longer]
    #[arg(long, value_name = "SECONDS", value_parser = positive, allow_negative_numbers = true)]
    window: Option<f64>,
    /// Write the work list
    #[arg(short, long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Write a page with the work list, each point's trends and each reading's spectra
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
    /// Whether a report gets the verdicts too, so that the run goes on when nobody reads its lines.
    for_report: bool,
    unreadable: usize,
}

impl Printer {
    /// Fails if nobody got the verdict, so that the state does not count it as delivered.
    fn deliver(&mut self, point: Option<&Point>, record: &Record) -> Result<()> {
        if record.unreadable {
            self.unreadable += 1;
            tracing::error!("{}", record.reason.as_deref().unwrap_or(&record.name));
        }
        self.print(point, record)
    }

    fn print(&self, point: Option<&Point>, record: &Record) -> Result<()> {
        let verdict = || {
            point.map_or_else(
                || Verdict::new(Path::new(""), record),
                |at| Verdict::at(at, record, self.names_machine),
            )
        };
        match (self.each, self.json) {
            (false, _) => {}
            (_, true) => console::json(&verdict())?,
            (_, false) => console::say(status::line(&verdict()))?,
        }
        let is_lost = console::is_closed() && !self.for_report;
        if is_lost { Err(monitor::Error::Cancelled.into()) } else { Ok(()) }
    }

    fn sum_up(&self, name: &str, follower: &Follower) -> Result<()> {
        let (headline, details) = status::summary(follower);
        let lines = [String::new(), format!("{name}: {headline}"), format!("  {details}")];
        console::say_lines(lines.iter().filter(|_| !self.json))
    }

    fn rank(&self, fleet: &Site) -> Result<()> {
        let machines = work_list(fleet.points());
        match (self.json, self.each) {
            (false, _) => console::say_lines(work::lines(&machines)),
            (true, true) => Ok(()),
            _ => machines.iter().try_for_each(console::json),
        }
    }

    fn finish(self) -> Result<()> {
        let skipped = counted(self.unreadable, "recording");
        ensure!(self.unreadable == 0, "{skipped} could not be read; the rest are done");
        Ok(())
    }
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let intake = self.machine.intake(&self.source, None, &self.from)?;
        let texts = Vec::from_iter(self.out.as_deref().map(|out| (out, &["csv"][..])));
        let state = self.state.as_deref();
        Outputs { state, texts, ..Outputs::report(&self.report) }.check(
            self.state.iter().chain([&self.from]).map(Path::new).chain(self.machine.files()),
        )?;
        let (json, for_report) = (global.json, self.report.is_some());
        let printer = Printer { json, each: true, names_machine: false, for_report, unreadable: 0 };
        let outcome = match (self.from == Path::new("-"), self.window) {
            (true, _) if self.out.is_some() => {
                Err(wrong_usage("a stream has no work list; drop --out"))
            }
            (true, _) => self.follow_stream(&intake, printer),
            (false, None) => self.follow_site(&intake, printer),
            (false, _) => Err(wrong_usage("--window cuts a stream; give - for DIR, or drop it")),
        };
        match outcome {
            Err(error) if matches!(error.downcast_ref(), Some(monitor::Error::Cancelled)) => Ok(()),
            outcome => outcome,
        }
    }

    fn follow_stream(&self, intake: &Intake, mut printer: Printer) -> Result<()> {
        let mut stream = Stream::new(std::io::stdin(), self.baseline, intake, self.window)?;
        if let Some(state) = &self.state {
            stream = stream.with_state(state)?;
        }
        if self.replay {
            stream.follower().replay(|record| printer.print(None, record))?;
        }
        let machine = intake.stated_machine()?;
        stream.run(
            |record| printer.deliver(None, record),
            |follower| {
                write_report(&self.report, || Ok(monitoring::stream(STREAM, follower, &machine)?))
            },
        )?;
        stream.follower().ensure_baseline(STREAM)?;
        printer.sum_up(STREAM, stream.follower())?;
        printer.finish()
    }

    fn follow_site(&self, intake: &Intake, mut printer: Printer) -> Result<()> {
        let keep = Keep::new(self.state.clone(), self.watch)?;
        let mut site = Site::open(&self.from, self.baseline, intake, keep)?;
        printer.each = !site.is_fleet() || self.watch || self.each || self.replay;
        printer.names_machine = site.is_fleet() || self.watch;
        self.resume(&mut site, &printer)?;
        let name = self.from.display().to_string();
        let report = |site: &Site| {
            plant::write_site(site, &name, self.out.as_deref(), self.report.as_deref())
        };
        // The outputs may lie on the share that has dropped.
        let refresh = |site: &Site| {
            report(site).unwrap_or_else(|error| console::complain(&error.into()));
            Ok(())
        };
        let receipt = if printer.each { Receipt::Each } else { Receipt::Batch };
        let schedule = Schedule { watch: self.watch, settle: self.settle, receipt };
        let waiting =
            site.run(schedule, |point, record| printer.deliver(Some(point), record), refresh)?;
        if waiting > 0 {
            tracing::warn!(
                "{} left for the next run: still being written",
                counted(waiting, "file")
            );
        }
        report(&site)?;
        if site.is_fleet() {
            printer.rank(&site)?;
        }
        site.ensure_followed()?;
        site.single().map(|one| printer.sum_up(&name, one)).transpose()?;
        printer.finish()
    }

    /// Tells of the earlier runs, whose verdicts are not printed again unless that is asked for.
    fn resume(&self, site: &mut Site, printer: &Printer) -> Result<()> {
        if self.replay {
            return site.replay(|point, record| printer.print(Some(point), record));
        }
        let earlier =
            site.single().and_then(|one| Some((one.state_file()?, one.monitor().count())));
        if let Some((state, count)) = earlier.filter(|&(_, count)| count > 0) {
            let (state, done) = (state.display(), counted(count as usize, "recording"));
            tracing::warn!("{state}: going on after {done}; --replay prints their verdicts");
        }
        Ok(())
    }
}
