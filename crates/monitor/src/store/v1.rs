//! States of format version 1, which are only read. Their types are frozen: bincode stores by position.
//!
//! A container is the magic, a version of four bytes, the SHA-256 of the rest, and a value. An empty
//! one opens the file. Frames follow: a length of four bytes, the same with its bits flipped, and a
//! container. The first holds the header, each other an entry.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::failure::Failure;
use crate::origin::Origin;
use crate::{evidence, features, inbox, record, state};

/// The first bytes of each container, and the version that follows them.
const MAGIC: &[u8] = b"VIBDXMON";
const VERSION: u32 = 1;
/// The magic, the version and the checksum.
const PREAMBLE_BYTES: usize = 8 + 4 + 32;
/// The most that version 1 would store in a container.
const MOST_BYTES: usize = 1 << 30;
/// How far from a fault order it sought lines, as a share of it.
const SLIP: f64 = 0.025;
/// Its steady index was the median of this many.
const STEADY: usize = 3;
// The bands that it stored by position. Other ones need a conversion here.
const _: () = assert!(matches!(
    (features::BAND_EDGES, features::ENVELOPE_EDGES),
    (
        [
            [0, 1],
            [1, 2],
            [2, 4],
            [4, 6],
            [6, 8],
            [8, 12],
            [12, 16],
            [16, 20],
            [20, 24],
            [24, 28],
            [28, 32]
        ],
        [[2, 4], [4, 8], [8, 16], [12, 20], [16, 24], [24, 32]],
    )
));

#[derive(Deserialize)]
struct Header {
    source: String,
    options: Vec<(String, String)>,
}

#[derive(Deserialize)]
struct Entry {
    sequence: u64,
    name: String,
    state: State,
    health_index: Option<f64>,
    suspect: Option<Element>,
    reason: Option<String>,
    unreadable: bool,
    skipped: u64,
    evidence: Option<Evidence>,
    features: Option<Features>,
    trend: Trend,
    stamp: Option<Stamp>,
}

#[derive(Deserialize)]
enum State {
    Skipped,
    Baseline,
    Normal,
    Warning,
    Alarm,
}

#[derive(Clone, Copy, Deserialize)]
enum Element {
    Outer,
    Inner,
    Ball,
    Cage,
}

#[derive(Deserialize)]
struct Evidence {
    /// The indicator, its rise, its limit and its index.
    rises: Vec<(String, f64, f64, f64)>,
    floor_rises: Vec<[f64; 2]>,
    envelope_band: [f64; 2],
    envelope: Vec<[f64; 2]>,
    fault_frequencies: Vec<(Element, f64)>,
}

#[derive(Deserialize)]
struct Features {
    rate: f64,
    samples: usize,
    rpm: Option<f64>,
    level: f64,
    steady_level: f64,
    bands: [f64; 11],
    masks: [f64; 11],
    floors: [f64; 11],
    lines: [f64; 6],
    impacts: [f64; 6],
    /// Of the outer race, the inner race, a ball and the cage.
    orders: [Option<[f64; 6]>; 4],
}

#[derive(Deserialize)]
struct Trend {
    /// The latest first, like the votes.
    indices: Vec<f64>,
    votes: Vec<Option<Element>>,
    _suspect: Option<Element>,
    _warning: bool,
    _alarm: bool,
}

#[derive(Deserialize)]
struct Stamp {
    name: Vec<u8>,
    len: u64,
    modified: Duration,
    digest: Option<u64>,
}

/// Whether a file that begins so is a state of version 1, or what a kill left of a new one.
pub(super) fn begins(head: &[u8]) -> bool {
    head.starts_with(MAGIC) || MAGIC.starts_with(head)
}

/// The entries of a state, without a last one that a kill or a power cut has torn.
pub(super) struct Log<'a> {
    reader: BufReader<&'a File>,
    origin: Option<Origin>,
    /// The fault orders of every entry, where the header tells them.
    orders: [Option<f64>; 4],
}

impl<'a> Log<'a> {
    pub fn open(file: &'a File) -> Result<Self, Failure> {
        let mut log = Self { reader: BufReader::new(file), origin: None, orders: [None; 4] };
        let opening = log.take(PREAMBLE_BYTES)?;
        if ![MAGIC, &VERSION.to_le_bytes(), &Sha256::digest([])].concat().starts_with(&opening) {
            decode::<()>(&opening)?;
        }
        if let Some(header) = log.next_frame::<Header>()? {
            log.orders = header.orders();
            let settings = header.options.into_iter();
            let settings = settings.map(|(flag, value)| (flag.trim_matches('-').into(), value));
            log.origin = Some(Origin { source: header.source, settings: settings.collect() });
        }
        Ok(log)
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    pub fn next_entry(
        &mut self,
    ) -> Result<Option<(record::Record, Option<inbox::Stamp>)>, Failure> {
        Ok(self.next_frame::<Entry>()?.map(|entry| entry.converted(self.orders)))
    }

    /// The next bytes, or fewer at the end of the file.
    fn take(&mut self, count: usize) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        self.reader.by_ref().take(count as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn next_frame<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Failure> {
        let lengths = self.take(8)?;
        let &[len, flipped] = lengths.as_chunks().0 else { return Ok(None) };
        let len = u32::from_le_bytes(len);
        let value = if len == !u32::from_le_bytes(flipped) {
            let container = self.take(len as usize)?;
            if container.len() < len as usize {
                return Ok(None);
            }
            decode(&container)
        } else {
            Err(Failure::damaged("the length of an entry is wrong"))
        };
        match value {
            Err(_) if self.only_zeros_follow() => Ok(None),
            value => value.map(Some),
        }
    }

    /// A power cut can leave zeros in place of the last writes.
    fn only_zeros_follow(&mut self) -> bool {
        self.reader.fill_buf().is_ok_and(|rest| !rest.is_empty())
            && self.reader.by_ref().bytes().all(|byte| matches!(byte, Ok(0)))
    }
}

fn decode<T: DeserializeOwned>(container: &[u8]) -> Result<T, Failure> {
    let (preamble, body) = (container.split_first_chunk::<PREAMBLE_BYTES>())
        .ok_or_else(|| Failure::damaged("it is cut short"))?;
    let version = u32::from_le_bytes(std::array::from_fn(|at| preamble[MAGIC.len() + at]));
    if preamble.starts_with(MAGIC) && version > VERSION {
        return Err(Failure::Newer(version));
    }
    if preamble[..] != [MAGIC, &VERSION.to_le_bytes(), &Sha256::digest(body)].concat() {
        return Err(Failure::damaged("its checksum does not match"));
    }
    let config = bincode::config::standard().with_limit::<MOST_BYTES>();
    match bincode::serde::decode_from_slice(body, config) {
        Ok((value, used)) if used == body.len() => Ok(value),
        _ => Err(Failure::damaged("its content cannot be decoded")),
    }
}

impl Header {
    /// The orders that it was started with, unless a manifest may have given a file others.
    fn orders(&self) -> [Option<f64>; 4] {
        let source = Path::new(&self.source);
        let has_manifest = source.is_file() || source.join("manifest.csv").is_file();
        let given = self.options.iter().find(|(flag, _)| flag == "--orders" && !has_manifest);
        ["outer=", "inner=", "ball=", "cage="]
            .map(|key| given?.1.split(',').find_map(|pair| pair.strip_prefix(key))?.parse().ok())
    }
}

impl Entry {
    fn converted(self, orders: [Option<f64>; 4]) -> (record::Record, Option<inbox::Stamp>) {
        let Trend { indices, votes, .. } = self.trend;
        let latest = &indices[..indices.len().min(STEADY)];
        let record = record::Record {
            sequence: self.sequence,
            name: self.name,
            learnt: matches!(self.state, State::Baseline),
            pressure: self.health_index.unwrap_or(0.0),
            state: match self.state {
                State::Skipped => state::State::Skipped,
                State::Baseline => state::State::Baseline,
                State::Normal => state::State::Normal,
                State::Warning => state::State::Warning,
                State::Alarm => state::State::Alarm,
            },
            health_index: self.health_index,
            steady_index: (!latest.is_empty()).then(|| dsp::stats::median(latest)),
            named: self.health_index.and(votes.first().copied().flatten()).map(Element::converted),
            suspect: self.suspect.map(Element::converted),
            reason: self.reason,
            unreadable: self.unreadable,
            skipped: self.skipped,
            evidence: self.evidence.map(Evidence::converted),
            features: Vec::from_iter(self.features.map(|features| features.converted(orders))),
            ..Default::default()
        };
        let stamp = self.stamp.map(|Stamp { name, len, modified, digest }| inbox::Stamp {
            name,
            outside: inbox::Outside { len, modified },
            digest,
        });
        (record, stamp)
    }
}

impl Element {
    fn converted(self) -> machine::Element {
        match self {
            Self::Outer => machine::Element::Outer,
            Self::Inner => machine::Element::Inner,
            Self::Ball => machine::Element::Ball,
            Self::Cage => machine::Element::Cage,
        }
    }
}

impl Evidence {
    fn converted(self) -> evidence::Evidence {
        let Self { rises, floor_rises, envelope_band, envelope, fault_frequencies } = self;
        let rise =
            |(indicator, rise, limit, index)| evidence::Rise { indicator, rise, limit, index };
        let frequencies = fault_frequencies.into_iter();
        evidence::Evidence {
            rises: rises.into_iter().map(rise).collect(),
            floor_rises,
            envelope_band,
            envelope,
            fault_frequencies: frequencies.map(|(element, hz)| (element.converted(), hz)).collect(),
        }
    }
}

impl Features {
    fn converted(self, orders: [Option<f64>; 4]) -> features::Features {
        let lines = |at: usize| {
            let sought = features::Sought {
                order: orders[at],
                reach: SLIP,
                tracked: false,
                nameplate: None,
            };
            Some(features::FaultLines { sought, heights: self.orders[at]? })
        };
        features::Features {
            rate: self.rate,
            samples: self.samples,
            rpm: self.rpm,
            level: self.level,
            steady_level: self.steady_level,
            bands: self.bands,
            masks: self.masks,
            floors: self.floors,
            lines: self.lines,
            impacts: self.impacts,
            faults: std::array::from_fn(lines),
            ..Default::default()
        }
    }
}
