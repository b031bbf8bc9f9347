//! What a verdict rests on. Orders are multiples of the rate of the part's own shaft.

use machine::Element;
use measurement::Unit;
use serde::Serialize;

/// The evidence on a bearing.
#[derive(Debug, Clone, PartialEq)]
pub struct BearingEvidence {
    /// The speed of its shaft.
    pub rpm: f64,
    /// The envelope spectrum that best shows the conclusion.
    pub spectrum: EnvelopeSpectrum,
    /// The evidence on each element whose order is known.
    pub elements: Vec<ElementEvidence>,
}

/// The spectrum of one band's squared envelope, as a share of its mean.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct EnvelopeSpectrum {
    /// The band's edges in Hz, at the mean speed.
    pub band: [f64; 2],
    /// Orders from one value to the next; the first is at order 0.
    pub step: f64,
    /// Modulation depth at each order.
    pub depth: Vec<f64>,
    /// The level of the noise at each order.
    pub floor: Vec<f64>,
}

/// What the lines at an element's order amount to, from the least to the most serious.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signature {
    /// Nothing that noise could not give.
    Absent,
    /// Lines that belong to the shaft, the gears or another fault.
    Explained,
    /// Lines as shallow as a healthy bearing's.
    Shallow,
    /// A smooth modulation, without the harmonics or sidebands of impacts.
    Smooth,
    /// Lines that would be a fault, but that something else would give too.
    Ambiguous,
    /// The signature of a defect, but no deeper than in some healthy bearings.
    Faint,
    /// The signature of a defect.
    Fault,
}

/// The best case that can be made for a defect on one element.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ElementEvidence {
    /// The element.
    pub element: Element,
    /// What the lines amount to.
    #[serde(rename = "finding")]
    pub signature: Signature,
    /// Its order under pure rolling.
    pub expected_order: f64,
    /// The order that fits the lines best.
    pub order: f64,
    /// How far the first line is spread on either side of `order`; 0 if it is sharp.
    pub spread: f64,
    /// Noise gives such lines with a probability below `exp(-score)`.
    pub score: f64,
    /// The score that the false-alarm rate demands, given how many combs and bands were tried.
    pub threshold: f64,
    /// The root sum of squares of the harmonics' depths.
    pub depth: f64,
    /// The edges in Hz of the band that shows the lines best.
    pub band: [f64; 2],
    /// The lines that stand out in that band.
    pub lines: Vec<Line>,
}

/// A line in an envelope spectrum.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Line {
    /// Which multiple of the fault order, from 1.
    pub harmonic: u32,
    /// 0 for the harmonic itself, ±1 for its sidebands.
    pub sideband: i32,
    /// Where it is.
    pub order: f64,
    /// Its modulation depth.
    pub depth: f64,
    /// Its height above the local floor.
    pub prominence_db: f64,
}

/// The evidence on a pair of gears, or on a planetary stage.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MeshEvidence {
    /// The gear mesh frequency in Hz.
    pub hz: f64,
    /// Amplitudes of up to four mesh harmonics, in the signal's unit. Wear raises the higher ones.
    pub harmonics: Vec<f64>,
    /// The median amplitude of the orders around each of them.
    pub floors: Vec<f64>,
    /// The mean envelope of the band around the mesh, in the signal's unit.
    pub level: f64,
    /// The depth to which all causes together modulate that envelope.
    pub fluctuation: f64,
    /// The signal's unit.
    #[serde(skip)]
    pub unit: Option<Unit>,
    /// The driving gear and its mate, or the sun, a planet and the ring.
    pub gears: Vec<GearEvidence>,
}

/// The evidence on one gear, from the average of the signal over its revolutions.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GearEvidence {
    /// `gear`, `sun`, `planet` or `ring`.
    pub kind: &'static str,
    /// Its tooth count.
    pub teeth: u32,
    /// Its shaft, by its name in the machine's description.
    pub shaft: Option<String>,
    /// The depth to which it modulates the mesh once a revolution, as a share of the mesh's level.
    pub modulation: f64,
    /// The amplitude of its first three pairs of sidebands over that of the mesh harmonics.
    pub sideband_ratio: f64,
    /// The synchronous average over one revolution, in the signal's unit.
    #[serde(skip)]
    pub average: Vec<f64>,
    /// The average without the mesh, its nearest sidebands, the low shaft harmonics, lone tones and
    /// the orders that other gears share.
    #[serde(skip)]
    pub residual: Vec<f64>,
    /// The kurtosis of the residual (FM4): about 3 for a healthy gear.
    pub kurtosis: f64,
    /// The largest peak that recurs in the residual, in the signal's unit.
    pub peak: f64,
    /// That peak in standard deviations of its background.
    pub impact: f64,
    /// The `impact` above which a tooth is suspect.
    pub threshold: f64,
}
