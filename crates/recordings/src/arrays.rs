//! Named arrays, as MAT, NumPy, HDF5, TDMS and Parquet files hold them.

use measurement::Time;

use crate::binary::Sink;
use crate::error::{printable, quoted};
use crate::{Channel, Error, ErrorKind, Result, dates, limits};

/// The most characters of a text that are read: only units, names and times are of use.
pub(crate) const LONGEST_TEXT: u64 = 4096;
/// The most elements of a cell or struct array that are looked into.
pub(crate) const MOST_ELEMENTS: u64 = 4096;

pub(crate) const TOO_MANY: &str = "part of a cell or struct array with too many elements";
pub(crate) const COMPLEX: &str = "complex";
pub(crate) const SPARSE: &str = "a sparse matrix";
pub(crate) const LOGICAL: &str = "logical";
pub(crate) const OBJECT: &str = "an object, such as a table, that only MATLAB can unpack";

/// Sends an array's values to a sink in the order they are stored.
pub(crate) type Values<'a> = Box<dyn Fn(Sink) -> Result<()> + 'a>;

pub(crate) struct Variable<'a> {
    /// The full name, such as `run.x` or `run/x`.
    pub name: String,
    /// The length of the start of the name that is its struct or group.
    pub scope: usize,
    pub content: Content<'a>,
    /// What the file says about this variable alone.
    pub attributes: Vec<(String, Value)>,
}

pub(crate) enum Content<'a> {
    Value(Value),
    /// Numbers, which are time stamps if they have ticks.
    Matrix(Matrix<'a>, Option<Ticks>),
    /// Something that is no signal, such as "a sparse matrix".
    Other(&'static str),
}

/// Something small, which may describe a signal.
#[derive(PartialEq)]
pub(crate) enum Value {
    Numbers(Vec<f64>),
    Texts(Vec<String>),
    Time(Time),
}

/// The unit of time stamps. Those that are dates count from 1970.
#[derive(Clone, Copy)]
pub(crate) struct Ticks {
    pub seconds: f64,
    pub is_utc: bool,
}

/// Signals of equal length. Each is a lane.
pub(crate) struct Matrix<'a> {
    pub lanes: usize,
    pub length: usize,
    /// Whether the lanes take turns, or else follow one another.
    pub interleaved: bool,
    pub values: Values<'a>,
}

impl<'a> Variable<'a> {
    /// A variable whose name has a dot before each struct field.
    pub fn new(name: &str, content: Content<'a>) -> Self {
        let (scope, field) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
        Self::within(scope, field, content)
    }

    pub fn within(scope: &str, field: &str, content: Content<'a>) -> Self {
        Self { name: [scope, field].concat(), scope: scope.len(), content, attributes: Vec::new() }
    }
}

impl Value {
    pub fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let clean = |text: &str| {
            printable(text).take(LONGEST_TEXT as usize).collect::<String>().trim().to_owned()
        };
        Self::Texts(texts.into_iter().map(|text| clean(text.as_ref())).collect())
    }
}

impl<'a> Content<'a> {
    pub fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::Value(Value::texts(texts))
    }

    /// MATLAB's character array, which has a text in each row and is stored by columns.
    pub fn characters(codes: &[f64], shape: &[u64]) -> Self {
        let rows = shape.first().map_or(1, |&rows| rows.max(1) as usize);
        let row = |row| text_of(codes.iter().skip(row).step_by(rows).map(|&code| code as u32));
        Self::texts((0..rows).map(row))
    }

    /// The same numbers as time stamps, if they have ticks.
    pub fn timed(self, ticks: Option<Ticks>) -> Self {
        match (self, ticks) {
            (Self::Matrix(matrix, _), _) => Self::Matrix(matrix, ticks),
            (Self::Value(Value::Numbers(count)), Some(Ticks { seconds, is_utc })) => {
                let time = dates::after_1970(count[0] * seconds, is_utc);
                Self::Value(time.map_or(Value::Numbers(vec![count[0] * seconds]), Value::Time))
            }
            (content, _) => content,
        }
    }

    /// A real array. Time runs along its longer side, or down the columns of a square.
    pub fn array(
        shape: &[u64],
        column_major: bool,
        values: impl Fn(Sink) -> Result<()> + 'a,
    ) -> Result<Self> {
        let sides: Vec<_> = shape.iter().map(|&n| n as usize).filter(|&n| n != 1).collect();
        let (lanes, length, interleaved) = match sides[..] {
            _ if sides.contains(&0) => return Ok(Self::Other("empty")),
            [] => {
                let mut scalar = f64::NAN;
                values(&mut |values| {
                    scalar = values.first().copied().unwrap_or(scalar);
                    false
                })?;
                return Ok(Self::Value(Value::Numbers(vec![scalar])));
            }
            [length] => (1, length, false),
            [rows, columns] if rows >= columns => (columns, rows, !column_major),
            [rows, columns] => (rows, columns, column_major),
            _ => return Ok(Self::Other("an array of more than two dimensions")),
        };
        Ok(Self::Matrix(Matrix { lanes, length, interleaved, values: Box::new(values) }, None))
    }
}

impl Matrix<'_> {
    /// Hands `each` the first `length` samples of each of `lanes` in runs, with the lane's position.
    pub fn visit(
        &self,
        lanes: &[usize],
        length: usize,
        mut each: impl FnMut(usize, &[f64]),
    ) -> Result<()> {
        let (lane_stride, stride) =
            if self.interleaved { (1, self.lanes) } else { (self.length, 1) };
        let mut next = vec![0; lanes.len()];
        let (mut start, mut gathered) = (0, Vec::new());
        (self.values)(&mut |values| {
            for (slot, (lane, next)) in lanes.iter().zip(&mut next).enumerate() {
                let offset = (lane * lane_stride + *next * stride).saturating_sub(start);
                let rest = values.get(offset..).unwrap_or_default();
                let wanted = (length - *next).saturating_mul(stride);
                let rest = &rest[..rest.len().min(wanted)];
                let run = if stride == 1 {
                    rest
                } else {
                    gathered.clear();
                    gathered.extend(rest.iter().step_by(stride));
                    &gathered
                };
                each(slot, run);
                *next += run.len();
            }
            start += values.len();
            // A full read goes on to the end, where a checksum may be.
            length == self.length || next.iter().any(|&next| next < length)
        })?;
        if next.iter().all(|&next| next == length) { Ok(()) } else { Err(Error::cut_short()) }
    }

    /// Up to `length` of the first samples of the first lane.
    pub fn head(&self, length: usize) -> Result<Vec<f64>> {
        ensure_fits(self.length)?;
        Ok(self.read(&[0], length.min(self.length))?.swap_remove(0))
    }

    /// The first `length` samples of each of `lanes`.
    pub fn read(&self, lanes: &[usize], length: usize) -> Result<Vec<Vec<f64>>> {
        ensure_fits(lanes.len().saturating_mul(length))?;
        let mut samples = vec![Vec::new(); lanes.len()];
        self.visit(lanes, length, |slot, run| {
            // A length that lies must cost no memory, so room grows with what has arrived.
            let lane: &mut Vec<f64> = &mut samples[slot];
            if lane.capacity() - lane.len() < run.len() {
                lane.reserve_exact((length - lane.len()).min(32 * (lane.len() + run.len())));
            }
            lane.extend_from_slice(run);
        })?;
        Ok(samples)
    }
}

pub(crate) fn element_count(shape: &[u64]) -> u64 {
    shape.iter().fold(1, |count, &side| count.saturating_mul(side))
}

pub(crate) fn ensure_fits(samples: usize) -> Result<()> {
    if samples > limits::SAMPLES {
        Err(Error::too_large(limits::SAMPLES, "samples"))
    } else {
        Ok(())
    }
}

pub(crate) fn ensure_few(columns: usize) -> Result<()> {
    if columns > limits::COLUMNS {
        return Err(Error::too_large(limits::COLUMNS, "columns or variables"));
    }
    Ok(())
}

pub(crate) fn ensure_small(unpacked: u64) -> Result<()> {
    if unpacked > limits::UNPACKED_BYTES {
        return Err(Error::too_large(limits::UNPACKED_BYTES >> 30, "GiB unpacked"));
    }
    Ok(())
}

pub(crate) fn ensure_shallow(depth: usize) -> Result<()> {
    if depth > limits::NESTING {
        return Err(Error::too_large(limits::NESTING, "levels of nesting"));
    }
    Ok(())
}

/// A channel of these samples, if all are finite.
pub(crate) fn finite(samples: Vec<f64>) -> Result<Channel> {
    match dsp::check_finite(&samples, 0) {
        Err(dsp::Error::NotFinite { index }) => Err(not_finite(samples[index], index + 1)),
        _ => Ok(Channel { samples, ..Channel::default() }),
    }
}

pub(crate) fn not_finite(value: f64, sample: usize) -> Error {
    let remedy = "cut the recording there or fill the value in";
    Error::new(ErrorKind::Damaged, format_args!("a value is missing ({value})"), remedy)
        .at(format_args!("sample {sample}"))
}

pub(crate) fn variable(name: &str) -> String {
    format!("variable {}", quoted(name))
}

/// The name of a field of element `index` in a struct array of `count`.
pub(crate) fn field_name(parent: &str, index: u64, count: u64, field: &str) -> String {
    if count == 1 {
        format!("{parent}.{field}")
    } else {
        format!("{parent}({}).{field}", index + 1)
    }
}

pub(crate) fn cell_name(parent: &str, index: u64) -> String {
    format!("{parent}{{{}}}", index + 1)
}

/// The text of some character codes.
pub(crate) fn text_of(codes: impl Iterator<Item = u32>) -> String {
    codes.filter_map(char::from_u32).collect()
}
