//! What is wrong with a machine and how urgent it is, from one measurement and without training.

use std::borrow::Cow;
use std::collections::BTreeMap;

use machine::Machine;
use measurement::{Channel, Measurement, Problem, Speed};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::evidence::{BearingEvidence, MeshEvidence};
use crate::examination::Examination;
use crate::faults::{FAMILIES, vibration};
use crate::finding::Finding;
use crate::profile::Profile;
use crate::settings::Settings;
use crate::severity::Severity;
use crate::urgency::Urgency;
use crate::verdict::Verdict;

/// The findings with the evidence for them. It serialises without its spectra and waveforms.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Diagnosis {
    /// The first finding's fault, or why there is none.
    pub verdict: Verdict,
    /// About the share of such verdicts that are right: 0.5 at a threshold, and 0 for `unknown`.
    pub confidence: f64,
    /// That of the worst finding. `None` if the recording cannot tell.
    pub urgency: Option<Urgency>,
    /// The next step, as a sentence.
    pub action: String,
    /// The faults, worst first.
    pub findings: Vec<Finding>,
    /// The faults of the further findings.
    pub also: Vec<Verdict>,
    /// One plain sentence on why.
    pub reason: String,
    /// The part of it that is about no finding: doubts, and problems of the recording.
    #[serde(skip)]
    pub remarks: Option<String>,
    /// The families of faults that could be examined.
    pub checked: Vec<&'static str>,
    /// The others, each with why not and what would let it. `reference` is there if none was usable.
    pub not_checked: BTreeMap<&'static str, String>,
    /// The channel that the verdict comes from.
    pub channel: String,
    /// The faulty part's shaft, by its name in the machine's description.
    pub shaft: Option<String>,
    /// The faulty part, likewise.
    pub part: Option<String>,
    /// The mean speed of the first shaft, corrected from the signal where `rpm_measured` is set.
    pub rpm: Option<f64>,
    /// Whether a speed channel or the shaft's own lines bear the speed out.
    pub rpm_measured: bool,
    /// A speed of the first shaft that fits the signal better than the stated one.
    pub better_rpm: Option<f64>,
    /// Revolutions of the first shaft that were analysed.
    pub revolutions: f64,
    /// How hard the machine shakes.
    #[serde(flatten)]
    pub severity: Severity,
    /// What was wrong with the recording itself.
    pub problems: Vec<ChannelProblem>,
    /// The evidence on the most suspect bearing, if one was analysed.
    #[serde(flatten, serialize_with = "bearing_keys")]
    pub bearing: Option<BearingEvidence>,
    /// The evidence on the most suspect pair of gears, if one was analysed.
    #[serde(flatten, serialize_with = "gear_keys")]
    pub gears: Option<MeshEvidence>,
    /// What lets this measurement serve as the reference of another.
    #[serde(skip)]
    pub profile: Profile,
}

/// A problem, and the channel that has it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChannelProblem {
    /// The channel's name.
    pub channel: String,
    /// What is wrong with it.
    #[serde(flatten)]
    pub problem: Problem,
}

fn bearing_keys<S: Serializer>(found: &Option<BearingEvidence>, to: S) -> Result<S::Ok, S::Error> {
    use serde::ser::SerializeMap;
    let mut map = to.serialize_map(None)?;
    map.serialize_entry("band", &found.as_ref().map(|bearing| bearing.spectrum.band))?;
    map.serialize_entry("elements", found.as_ref().map_or(&[][..], |bearing| &bearing.elements))?;
    map.end()
}

fn gear_keys<S: Serializer>(found: &Option<MeshEvidence>, to: S) -> Result<S::Ok, S::Error> {
    use serde::ser::SerializeMap;
    let mut map = to.serialize_map(None)?;
    map.serialize_entry("mesh_harmonics", found.as_ref().map_or(&[][..], |mesh| &mesh.harmonics))?;
    map.serialize_entry("gears", found.as_ref().map_or(&[][..], |mesh| &mesh.gears))?;
    map.end()
}

/// Tells from every channel what is wrong with a machine, and how urgent it is.
///
/// A measurement that cannot answer the question gives [`Verdict::Unknown`]; only malformed or
/// missing input is an error.
pub fn diagnose(
    measurement: &Measurement,
    machine: &Machine,
    settings: &Settings,
) -> Result<Diagnosis, Error> {
    diagnose_against(measurement, &[], machine, settings)
}

/// The [`profile`](Diagnosis::profile) alone, which is quicker; and whether the shaft's lines showed.
pub fn profile(
    measurement: &Measurement,
    machine: &Machine,
    settings: &Settings,
) -> Result<(Profile, bool), Error> {
    let (channels, stated) = (checked(measurement, machine, settings)?, measurement.speed.as_ref());
    let said = Examination::new(&channels, stated, &[], machine, settings, &[])?;
    Ok((said.profile, said.measured_rpm.is_some()))
}

fn checked<'a>(
    measurement: &'a Measurement,
    machine: &Machine,
    settings: &Settings,
) -> Result<Vec<Cow<'a, Channel>>, Error> {
    machine.validate()?;
    settings.validate()?;
    measurement.channels.iter().try_for_each(|channel| dsp::check_finite(&channel.samples, 0))?;
    Ok(measurement.channels.par_iter().map(Channel::checked).collect())
}

/// A diagnosis against the [`profile`](Diagnosis::profile)s of recordings of the same point in good
/// condition. Those at another speed are passed over, and of the rest the highest level counts.
pub fn diagnose_against(
    measurement: &Measurement,
    references: &[Profile],
    machine: &Machine,
    settings: &Settings,
) -> Result<Diagnosis, Error> {
    let channels = checked(measurement, machine, settings)?;
    let first = measurement.channels.first().ok_or(Error::Missing("a channel"))?;
    let stated = measurement.speed.as_ref();
    let mut said = Examination::new(&channels, stated, references, machine, settings, &FAMILIES)?;
    let severity = Severity::of(&channels, said.nominal_rpm, machine)?;
    let needs_speed = machine.has_bearings_or_gears() || severity.velocity_mm_s.is_none();
    if needs_speed && stated.is_none() && machine.rpm.is_none() {
        return Err(Error::NoSpeed);
    }
    if severity.zone.is_some() {
        said.has_zone();
    }

    let told = in_order(&said, &severity);
    let lead = &told[0];
    let channel_of = |one: &Conclusion| one.channel.clone().unwrap_or_else(|| first.name.clone());
    let finding = |fault: &Conclusion| Finding {
        shaft: fault.shaft.clone(),
        part: fault.part.clone(),
        channel: channel_of(fault),
        lines_hz: fault.lines_hz.clone(),
        ..Finding::new(
            fault.verdict,
            fault.urgency,
            fault.confidence,
            sentence(fault.reason.clone()),
        )
    };
    let findings: Vec<Finding> =
        told.iter().filter(|one| one.verdict.is_fault()).map(finding).collect();
    let problems = channels.iter().flat_map(|channel| {
        let placed = |&problem| ChannelProblem { channel: channel.name.clone(), problem };
        channel.problems.iter().map(placed)
    });
    let problems: Vec<ChannelProblem> = problems.collect();
    let better_speed = told.iter().find_map(|one| one.better_speed);
    let better_rpm = better_speed.zip(said.nominal_rpm).map(|(better, rpm)| better * rpm);
    let is_tracked = matches!(stated, Some(Speed::Tracked(_)));
    let measured_rpm = said.measured_rpm.filter(|_| better_rpm.is_none() || is_tracked);
    if let Some(better) = better_speed {
        let shafts = said.profile.channels.iter_mut().flat_map(|channel| &mut channel.shafts_hz);
        shafts.for_each(|hz| *hz *= better);
    }
    let evidence = || told.iter().chain(&said.conclusions);
    Ok(Diagnosis {
        verdict: lead.verdict,
        confidence: lead.confidence,
        urgency: (lead.verdict != Verdict::Unknown).then_some(lead.urgency),
        action: findings.first().map_or_else(|| advice(lead, &said), |first| first.action.clone()),
        also: findings.iter().skip(1).map(|finding| finding.fault).collect(),
        reason: reason(&told, &problems, channels.len() > 1).unwrap_or_default(),
        remarks: reason(&told[findings.len()..], &problems, channels.len() > 1),
        channel: channel_of(lead),
        shaft: findings.first().and_then(|first| first.shaft.clone()),
        part: findings.first().and_then(|first| first.part.clone()),
        findings,
        rpm: measured_rpm.or(said.nominal_rpm),
        rpm_measured: measured_rpm.is_some() || is_tracked,
        better_rpm,
        revolutions: said.revolutions,
        severity,
        problems,
        bearing: evidence().find_map(|one| one.bearing.as_deref().cloned()),
        gears: evidence().find_map(|one| one.mesh.as_deref().cloned()),
        checked: said.checked,
        not_checked: said.not_checked,
        profile: said.profile,
    })
}

/// What is worth telling: the faults worst first, and then the doubts; or else why all is well.
fn in_order(said: &Examination, severity: &Severity) -> Vec<Conclusion> {
    let with = |is_so: fn(&Conclusion) -> bool| {
        Vec::from_iter(said.conclusions.iter().filter(|one| is_so(one)).cloned())
    };
    let mut told = with(|one| one.verdict.is_fault());
    vibration::settle(&mut told, severity);
    told.sort_by(|a, b| b.urgency.cmp(&a.urgency).then(b.confidence.total_cmp(&a.confidence)));
    let mut doubts = with(|one| one.verdict == Verdict::Unknown);
    doubts.sort_by_key(|doubt| doubt.better_speed.is_none());
    told.extend(doubts);
    if told.is_empty() {
        let is_described = |one: &Conclusion| !one.reason.is_empty();
        told = with(|one| one.verdict == Verdict::NoFaultFound && one.is_checked);
        told.sort_by(|a, b| a.confidence.total_cmp(&b.confidence));
        let calm = told.iter().find(|one| !is_described(one)).cloned();
        told.retain(is_described);
        told.extend(calm.map(|calm| Conclusion {
            reason: "the velocity is within its limits, or as in the reference".into(),
            ..calm
        }));
    }
    if told.is_empty() && said.unusable.is_empty() {
        let why = said.conclusions.iter().find(|one| !one.is_checked);
        told.push(Conclusion::unknown(why.map(Conclusion::clause).unwrap_or_default()));
    }
    told.extend(said.unusable.iter().cloned());
    told
}

/// The next step where nothing was found.
fn advice(lead: &Conclusion, said: &Examination) -> String {
    let unchecked = |family| said.not_checked.get(family);
    match (lead.verdict, unchecked(vibration::NAME), unchecked("bearing")) {
        (Verdict::Unknown, ..) => "Settle what is in doubt, and measure again.".into(),
        (_, Some(why), _) => format!("How hard it shakes was not judged: {why}."),
        (_, _, Some(why)) => format!("Its bearings were not judged: {why}."),
        _ => "Run on, and measure at the usual interval.".into(),
    }
}

fn reason(
    told: &[Conclusion],
    problems: &[ChannelProblem],
    names_channels: bool,
) -> Option<String> {
    let said = told.iter().map(|one| (one.channel.as_ref(), one.clause()));
    let mut clauses = Vec::new();
    for (channel, clause) in
        said.chain(problems.iter().map(|p| (Some(&p.channel), p.problem.to_string())))
    {
        let clause = match channel.filter(|_| names_channels) {
            Some(channel) => format!("in `{channel}`, {clause}"),
            None => clause,
        };
        if !clauses.contains(&clause) {
            clauses.push(clause);
        }
    }
    (!clauses.is_empty()).then(|| sentence(clauses.join("; also, ")))
}

fn sentence(mut clause: String) -> String {
    if let Some(initial) = clause.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    clause + "."
}
