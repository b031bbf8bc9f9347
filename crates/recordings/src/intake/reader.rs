//! Makes each measurement and its machine, once.

use std::path::Path;
use std::sync::Arc;

use machine::{Catalogue, Machine};
use measurement::{Measurement, SAME_RATE, Speed, Time, Unit, other_quantity};

use super::machines::{self, Machines};
use super::options::{Options, Wanted};
use super::original::Original;
use super::sensors::{self, Sensed};
use crate::dataset::Entry;
use crate::{Channel, Error, Result, select};

/// A tachometer that gives this many times the stated speed has a wrong count of pulses: the least
/// such mistake doubles it.
const IMPLAUSIBLE_RATIO: f64 = 1.7;

/// Turns recordings into measurements, each with its machine.
///
/// ```
/// use recordings::dataset::Entry;
/// use recordings::{Intake, Options, Wanted};
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("pump.csv");
/// std::fs::write(&path, "DE (mV),Oil (°C)\n20,61\n-10,61\n30,62\n")?;
/// let description = "rpm = 1480\nrate = 25600\n[[sensor]]\nsensitivity = '100 mV/g'";
/// std::fs::write(folder.path().join("machine.toml"), description)?;
///
/// let (measurement, _) = Intake::new(Options::default())?.read(&Entry::of(path), Wanted::All)?;
/// assert_eq!((measurement.channels.len(), measurement.rpm()), (1, Some(1480.0)));
/// assert!((measurement.channels[0].samples[0] - 0.2).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Intake {
    options: Options,
    machines: Arc<Machines>,
}

impl Default for Intake {
    fn default() -> Self {
        Self { options: Options::default(), machines: Machines::new(None).into() }
    }
}

impl Intake {
    /// Checks the machine file and the catalogue, if the options name them.
    pub fn new(options: Options) -> Result<Self> {
        let machines = Machines::new(options.catalogue.clone());
        machines.described(options.machine.as_deref())?;
        Ok(Self { options, machines: machines.into() })
    }

    /// What the user said.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The catalogue that the options name, directly or through their machine file.
    pub fn catalogue(&self) -> Result<Arc<Catalogue>> {
        Ok(self.machines.described(self.options.machine.as_deref())?.1)
    }

    /// The machine that the options alone describe, for samples that come from no file.
    pub fn stated_machine(&self) -> Result<Arc<Machine>> {
        self.overridden(self.options.machine.as_deref(), &self.options)
    }

    /// The machine that a recording, or a folder of them, was taken on.
    pub fn machine(&self, entry: &Entry) -> Result<Arc<Machine>> {
        let file = self.options.machine.clone().or_else(|| machines::nearest(&entry.path));
        let machine = self.overridden(file.as_deref(), &self.options.for_entry(entry));
        machine.map_err(|error| match error.setting {
            Some("bearing") if entry.bearing.is_some() => {
                Error { setting: None, ..error.at("its row of the manifest").in_file(&entry.path) }
            }
            _ => error,
        })
    }

    fn overridden(&self, file: Option<&Path>, options: &Options) -> Result<Arc<Machine>> {
        let (mut machine, catalogue) = self.machines.described(file)?;
        if let Some(text) = &options.bearing {
            let bearing =
                catalogue.bearing(text).map_err(|e| Error::from(e).mended_by("bearing"))?;
            machine = Arc::unwrap_or_clone(machine).with_bearing(bearing.orders).into();
        }
        if let Some(pair) = options.gears {
            machine = Arc::unwrap_or_clone(machine).with_gears(pair).into();
        }
        if let Some(range) = &options.rpm_range {
            Arc::make_mut(&mut machine).rpm = Some(range.clone());
        }
        Ok(machine)
    }

    /// Reads a recording. Its sample rate must be known: it is never guessed.
    pub fn read(&self, entry: &Entry, wanted: Wanted) -> Result<(Measurement, Arc<Machine>)> {
        self.read_with_originals(entry, wanted)
            .map(|(measurement, machine, _)| (measurement, machine))
    }

    /// The same, with what was said of each channel before the machine file had its say.
    pub fn read_with_originals(
        &self,
        entry: &Entry,
        wanted: Wanted,
    ) -> Result<(Measurement, Arc<Machine>, Vec<Original>)> {
        let (machine, options) = (self.machine(entry)?, self.options.for_entry(entry));
        let (channels, tach) = sensors::read(&entry.path, &options, &machine, wanted)?;
        let original = |Sensed { channel, .. }: &Sensed| Original {
            column: channel.column,
            unit: channel.unit.clone().or(options.unit.map(|unit| unit.symbol().into())),
            rate: options.rate.or(channel.rate),
            rpm: options.rpm.or(channel.rpm),
            gain: dsp::stats::peak(&channel.samples),
        };
        let mut originals: Vec<Original> = channels.iter().map(original).collect();
        let measurement =
            Recorded { entry, options, machine: &machine }.measurement(channels, tach)?;
        for (original, channel) in originals.iter_mut().zip(&measurement.channels) {
            original.gain = dsp::stats::ratio(original.gain, dsp::stats::peak(&channel.samples));
        }
        Ok((measurement, machine, originals))
    }

    /// The measurement of channels that were [put back](Original::channel) as their file had them. It
    /// has no tachometer.
    pub fn measure_again(
        &self,
        entry: &Entry,
        machine: &Machine,
        channels: Vec<Channel>,
    ) -> Result<Measurement> {
        let sensed =
            channels.into_iter().map(|channel| sensors::in_memory(channel, machine, &entry.path));
        let options = Options { pulses_per_revolution: None, ..self.options.for_entry(entry) };
        Recorded { entry, options, machine }.measurement(sensed.collect(), None)
    }

    /// When a file says that it was recorded. One that cannot be read says nothing.
    pub fn time(&self, entry: &Entry) -> Option<Time> {
        let (machine, options) = (self.machine(entry).ok()?, self.options.for_entry(entry));
        let machine = Machine { tachometer: None, ..Machine::clone(&machine) };
        let (channels, _) = sensors::read(&entry.path, &options, &machine, Wanted::All).ok()?;
        channels.iter().find_map(|sensed| sensed.channel.time)
    }

    /// Reads the chosen channel, or the only one, as its file has it but with the rate that applies.
    pub fn channel(&self, entry: &Entry) -> Result<Channel> {
        let Options { channel, rate, .. } = self.options.for_entry(entry);
        let pick = |columns: &[_]| select::chosen(columns, &[channel.as_deref()]);
        let mut channel = crate::read::load(&entry.path, rate, pick)?.swap_remove(0)?;
        self.settle_rates(entry, std::slice::from_mut(&mut channel))?;
        warn_if_uneven(entry, [&channel]);
        Ok(channel)
    }

    /// The same as [`read`](Self::read) for a channel that is in memory, such as an array or a window of a stream. The
    /// entry's path is only its name.
    pub fn measure(
        &self,
        entry: &Entry,
        machine: &Machine,
        channel: Channel,
        tach: Option<Channel>,
    ) -> Result<Measurement> {
        let sensed = sensors::in_memory(channel, machine, &entry.path);
        let options = self.options.for_entry(entry);
        Recorded { entry, options, machine }.measurement(vec![sensed], tach)
    }

    /// The sample rate of a recording's channel, if anything tells it. Logs a warning if that
    /// overrides the file's.
    pub fn rate(&self, entry: &Entry, machine: &Machine, channel: &Channel) -> Option<f64> {
        Recorded { entry, options: self.options.for_entry(entry), machine }.rate(channel)
    }

    /// Gives each of a recording's channels the rate that applies, if anything tells it.
    pub fn settle_rates(&self, entry: &Entry, channels: &mut [Channel]) -> Result<()> {
        let machine = &*self.machine(entry)?;
        Recorded { entry, options: self.options.for_entry(entry), machine }.settle_rates(channels);
        Ok(())
    }
}

fn warn_if_uneven<'a>(entry: &Entry, channels: impl IntoIterator<Item = &'a Channel>) {
    if let Some(step) = channels.into_iter().find_map(|channel| channel.uneven_step) {
        let (path, step) = (entry.path.display(), (1e3 * step) as f32);
        tracing::warn!(
            "{path}: the time stamps are uneven, with steps of up to {step} ms; taking the samples \
             as evenly spaced"
        );
    }
}

/// All that is said about one recording.
struct Recorded<'a> {
    entry: &'a Entry,
    options: Options,
    machine: &'a Machine,
}

impl Recorded<'_> {
    fn measurement(&self, mut sensed: Vec<Sensed>, tach: Option<Channel>) -> Result<Measurement> {
        self.settle_rates(sensed.iter_mut().map(|sensed| &mut sensed.channel));
        warn_if_uneven(self.entry, sensed.iter().map(|sensed| &sensed.channel));
        let make = || {
            let stated = self.options.rpm.or(sensed.iter().find_map(|sensed| sensed.channel.rpm));
            let time = self.entry.time.or(sensed.iter().find_map(|sensed| sensed.channel.time));
            let channels = sensed.into_iter().map(|sensed| self.channel(sensed));
            let channels = channels.collect::<Result<Vec<_>>>()?;
            let speed = match tach {
                Some(tach) => Some(self.tracked(&tach, &channels[0], stated)?),
                None if self.options.pulses_per_revolution.is_some() => {
                    let message = "pulses are given, but no tachometer; name its channel";
                    return Err(Error::description(message).mended_by("tach"));
                }
                None => stated.or(self.machine.fixed_rpm()).map(Speed::Stated),
            };
            let name = self.entry.path.display().to_string();
            Ok(Measurement { name, channels, speed, time })
        };
        make().map_err(|error: Error| error.in_file(&self.entry.path))
    }

    fn rate(&self, channel: &Channel) -> Option<f64> {
        let path = self.entry.path.display();
        match (self.options.rate, channel.rate, &channel.rate_doubt) {
            (Some(given), Some(stated), _) if (given / stated - 1.0).abs() > SAME_RATE => {
                tracing::warn!(
                    "{path}: the file's rate is {stated} Hz; using the given {given} Hz"
                );
            }
            (Some(given), _, Some(fault)) if channel.bad_clock => {
                tracing::warn!(
                    "{path}: {fault}; using the given {given} Hz as if no sample were lost"
                );
            }
            _ => {}
        }
        self.options.rate.or(channel.rate).or(self.machine.rate)
    }

    /// Channels that agree on their rate share one warning.
    fn settle_rates<'c>(&self, channels: impl IntoIterator<Item = &'c mut Channel>) {
        let mut last = None;
        for channel in channels {
            let own = (channel.rate, channel.bad_clock);
            let known = last.filter(|&(earlier, _)| earlier == own);
            channel.rate = last.insert(known.unwrap_or_else(|| (own, self.rate(channel)))).1;
        }
    }

    fn channel(
        &self,
        Sensed { channel, sensor, is_named }: Sensed,
    ) -> Result<measurement::Channel> {
        let Channel { name, samples, unit: written, rate, rate_doubt, .. } = channel;
        let rate = rate.ok_or_else(|| {
            let doubt = rate_doubt.as_deref().unwrap_or("the file states no sample rate");
            let remedy = "give the rate here, in the machine file or in a manifest";
            Error::description(format_args!("{doubt}; {remedy}")).mended_by("rate")
        })?;
        let own = written.as_ref().and_then(|unit| unit.parse::<Unit>().ok());
        let sensitivity = self.options.sensitivity.or(sensor.sensitivity);
        let given = self.options.unit.or(sensor.unit);
        if let Some((own, given)) = own.zip(self.options.unit).filter(|(own, given)| own != given) {
            let path = self.entry.path.display();
            tracing::warn!("{path}: `{name}` states its unit; using {own}, not the given {given}");
        }
        // Whoever names a channel and gives its unit knows better than its name and its looks.
        let is_vouched = is_named && (given.is_some() || sensitivity.is_some());
        let other_quantity = match is_vouched {
            true => other_quantity("", written.as_deref(), &[]),
            false => other_quantity(&name, written.as_deref(), &samples),
        };
        let unit = own.or(given).filter(|_| other_quantity.is_none());
        let position = sensor.position;
        let mut channel = measurement::Channel {
            name,
            samples,
            rate,
            unit,
            other_quantity,
            position,
            ..Default::default()
        };
        // A unit such as `counts` is no voltage.
        let may_be_volts = other_quantity.is_none() && (unit.is_some() || written.is_none());
        if let Some(sensitivity) = sensitivity.filter(|_| may_be_volts) {
            channel.calibrate(sensitivity);
        }
        Ok(channel)
    }

    /// The first shaft's speed from a tachometer. The stated speed is a check on it.
    fn tracked(
        &self,
        tach: &Channel,
        vibration: &measurement::Channel,
        stated: Option<f64>,
    ) -> Result<Speed> {
        let refusal = |message: String| Error::description(message).mended_by("tach");
        let (found, expected) = (tach.samples.len(), vibration.samples.len());
        let rate = tach.rate.filter(|_| found != expected).unwrap_or(vibration.rate);
        if (found as f64 / rate * vibration.rate / expected as f64 - 1.0).abs() > SAME_RATE {
            return Err(refusal(format!(
                "the tachometer has {found} samples and the vibration {expected}; record them together"
            )));
        }
        let described = self.machine.tachometer.clone().unwrap_or_default();
        let pulses = self.options.pulses_per_revolution.or(described.pulses_per_revolution);
        let speed = Speed::from_channel(&tach.samples, rate, tach.unit.as_deref(), pulses);
        let speed = speed.map_err(|error| refusal(format!("the tachometer: {error}")))?;
        let speed = speed.geared(self.machine.shafts[described.shaft].order.recip());
        match stated.or(self.machine.rpm.as_ref().map(|rpm| *rpm.end())) {
            Some(stated) if speed.rpm() / stated > IMPLAUSIBLE_RATIO => Err(refusal(format!(
                "the tachometer gives {:.0} rpm, not about {stated}; check its channel, and give \
                 its pulses in a revolution",
                speed.rpm()
            ))
            .mended_by("pulses-per-turn")),
            _ => Ok(speed),
        }
    }
}
