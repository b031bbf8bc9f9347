//! Named arrays, as MAT and NumPy files hold them, seen as channels.

use std::collections::BTreeMap;

use crate::axis::{self, Axis, settle_rate};
use crate::binary::Sink;
use crate::clock::Clock;
use crate::error::quoted;
use crate::facts::{Fact, agreed, is_among, squeezed};
use crate::select::{Column, Source};
use crate::{Channel, Error, ErrorKind, Result, limits};

/// Sends an array's values to a sink in the order they are stored.
pub(crate) type Values<'a> = Box<dyn Fn(Sink) -> Result<()> + 'a>;

pub(crate) struct Variable<'a> {
    /// The full name, with a dot before each struct field.
    pub name: String,
    pub content: Content<'a>,
}

pub(crate) enum Content<'a> {
    Scalar(f64),
    Text(String),
    Matrix(Matrix<'a>),
    /// Something that is no signal, such as "a sparse matrix".
    Other(&'static str),
}

/// Signals of equal length. Each is a lane.
pub(crate) struct Matrix<'a> {
    pub lanes: usize,
    pub length: usize,
    /// Whether the lanes take turns, or else follow one another.
    pub interleaved: bool,
    pub values: Values<'a>,
}

impl<'a> Content<'a> {
    /// A real array. Time runs along its longer side, or down the columns of a square.
    pub fn array(shape: &[u64], column_major: bool, values: Values<'a>) -> Result<Self> {
        let sides: Vec<_> = shape.iter().map(|&n| n as usize).filter(|&n| n != 1).collect();
        let (lanes, length, interleaved) = match sides[..] {
            _ if sides.contains(&0) => return Ok(Self::Other("empty")),
            [] => {
                let mut scalar = f64::NAN;
                values(&mut |values| {
                    scalar = values.first().copied().unwrap_or(scalar);
                    false
                })?;
                return Ok(Self::Scalar(scalar));
            }
            [length] => (1, length, false),
            [rows, columns] if rows >= columns => (columns, rows, !column_major),
            [rows, columns] => (rows, columns, column_major),
            _ => return Ok(Self::Other("an array of more than two dimensions")),
        };
        Ok(Self::Matrix(Matrix { lanes, length, interleaved, values }))
    }
}

impl Matrix<'_> {
    /// Calls `each` with the position in `lanes` and the value, for the first `length` samples.
    fn visit(
        &self,
        lanes: &[usize],
        length: usize,
        mut each: impl FnMut(usize, f64),
    ) -> Result<()> {
        let (lane_stride, stride) =
            if self.interleaved { (1, self.lanes) } else { (self.length, 1) };
        let mut next = vec![0; lanes.len()];
        let mut start = 0;
        (self.values)(&mut |values| {
            for (slot, (lane, next)) in lanes.iter().zip(&mut next).enumerate() {
                let offset = (lane * lane_stride + *next * stride).saturating_sub(start);
                let rest = values.get(offset..).unwrap_or_default();
                for &value in rest.iter().step_by(stride).take(length - *next) {
                    each(slot, value);
                    *next += 1;
                }
            }
            start += values.len();
            // A full read goes on to the end, where a checksum may be.
            length == self.length || next.iter().any(|&next| next < length)
        })?;
        if next.iter().all(|&next| next == length) { Ok(()) } else { Err(Error::cut_short()) }
    }

    /// The first `length` samples of each of `lanes`.
    pub fn read(&self, lanes: &[usize], length: usize) -> Result<Vec<Vec<f64>>> {
        ensure_fits(lanes.len().saturating_mul(length))?;
        let mut samples = vec![Vec::new(); lanes.len()];
        self.visit(lanes, length, |slot, value| samples[slot].push(value))?;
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

/// A channel of these samples, if all are finite.
pub(crate) fn finite(samples: Vec<f64>) -> Result<Channel> {
    match samples.iter().position(|value| !value.is_finite()) {
        Some(i) => Err(not_finite(samples[i], i + 1)),
        None => Ok(Channel { samples, ..Channel::default() }),
    }
}

fn not_finite(value: f64, sample: usize) -> Error {
    let remedy = "cut the recording there or fill the value in";
    Error::new(ErrorKind::Damaged, format_args!("a value is missing ({value})"), remedy)
        .at(format_args!("sample {sample}"))
}

struct Lane {
    name: String,
    matrix: usize,
    lane: usize,
    axis: Option<Axis>,
}

/// The variables of one file.
#[derive(Default)]
pub(crate) struct Arrays<'a> {
    matrices: Vec<(String, Matrix<'a>)>,
    lanes: Vec<Lane>,
    axes: Vec<usize>,
    facts: Vec<(String, Fact)>,
    units: Vec<(String, String)>,
    others: Vec<Column>,
}

/// Splits a full name into its struct, with the dot, and the field.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').map_or(0, |dot| dot + 1))
}

impl<'a> Arrays<'a> {
    pub fn new(variables: Vec<Variable<'a>>) -> Result<Self> {
        let mut arrays = Self::default();
        for Variable { name, content } in variables {
            let field = split(&name).1;
            let other = match content {
                Content::Matrix(matrix) => {
                    arrays.add(&name, matrix).map_err(|e| e.at(variable(&name)))?;
                    continue;
                }
                Content::Scalar(value) => {
                    arrays.facts.extend(Fact::new(field, value, "").map(|f| (name.clone(), f)));
                    "a scalar"
                }
                Content::Text(text) => {
                    if is_among(&squeezed(field), "unit units yunit yunits") && !text.is_empty() {
                        arrays.units.push((name.clone(), text));
                    }
                    "text"
                }
                Content::Other(what) => what,
            };
            arrays.others.push(Column::new(&name, Some(other)));
        }
        Ok(arrays)
    }

    fn add(&mut self, name: &str, matrix: Matrix<'a>) -> Result<()> {
        ensure_few(self.lanes.len().saturating_add(matrix.lanes))?;
        ensure_fits(matrix.length)?;
        let head = || {
            matrix.read(&[0], matrix.length.min(axis::HEAD)).map(|mut lanes| lanes.swap_remove(0))
        };
        let field = split(name).1;
        let axis = match matrix.lanes {
            1 if Axis::may_be_named(field) => Axis::of(field, None, &head()?, false),
            // A few rising numbers in a small matrix are no evidence of an axis.
            2.. if matrix.length >= 16 => Axis::of("", None, &head()?, true),
            _ => None,
        };
        self.axes.extend(axis.map(|_| self.lanes.len()));
        for lane in 0..matrix.lanes {
            let name =
                if matrix.lanes == 1 { name.into() } else { format!("{name}[{}]", lane + 1) };
            let axis = axis.filter(|_| lane == 0);
            self.lanes.push(Lane { name, matrix: self.matrices.len(), lane, axis });
        }
        self.matrices.push((name.into(), matrix));
        Ok(())
    }

    /// The time or frequency axis of a lane: in its own matrix, or the only vector of its length
    /// in its struct or one around it.
    fn axis_of(&self, lane: &Lane) -> Option<usize> {
        let (name, matrix) = &self.matrices[lane.matrix];
        let closeness = |&index: &usize| {
            let axis = &self.lanes[index];
            let (axis_name, of) = &self.matrices[axis.matrix];
            let scope = split(axis_name).0;
            let is_near = of.lanes == 1 && of.length == matrix.length && name.starts_with(scope);
            let closeness = if axis.matrix == lane.matrix { usize::MAX } else { scope.len() };
            ((is_near || axis.matrix == lane.matrix) && axis.axis != Some(Axis::Index))
                .then_some((closeness, index))
        };
        nearest(self.axes.iter().filter_map(closeness)).first().copied()
    }

    /// The statements that apply to the variable `name`: those of the innermost struct around it
    /// that has any, or else those of a struct that holds no signals, such as a header.
    fn stated(&self, name: &str, kind: fn(Fact) -> Option<f64>) -> Vec<f64> {
        nearest(self.facts.iter().filter_map(|(key, fact)| {
            let value = kind(*fact)?;
            let scope = split(key).0;
            // `run2RPM` belongs to `run2_x` more than `run1RPM` does.
            let stem = key.to_ascii_lowercase().rfind("rpm").map_or(scope, |end| &key[..end]);
            let owner = [stem, scope].into_iter().find(|owner| name.starts_with(owner));
            let is_header = || {
                let outer = split(scope.trim_end_matches('.')).0;
                name.starts_with(outer) && !self.matrices.iter().any(|(n, _)| n.starts_with(scope))
            };
            owner.map(|o| o.len() + 1).or_else(|| is_header().then_some(0)).map(|c| (c, value))
        }))
    }

    fn clock(&self, axis: usize) -> Result<Option<Clock>> {
        let Lane { matrix, axis: Some(Axis::Time(unit)), .. } = self.lanes[axis] else {
            return Ok(None);
        };
        let (name, matrix) = &self.matrices[matrix];
        let (mut clock, mut sample, mut outcome) = (Clock::new(unit, "sample"), 0, Ok(()));
        let read = matrix.visit(&[0], matrix.length, |_, stamp| {
            sample += 1;
            if outcome.is_ok() {
                outcome = match stamp.is_finite() {
                    true => clock.push(stamp, sample),
                    false => Err(not_finite(stamp, sample)),
                };
            }
        });
        read.and(outcome).and_then(|()| clock.finish()).map_err(|e| e.at(variable(name)))?;
        Ok(Some(clock))
    }
}

/// The items that share the greatest closeness.
fn nearest<T>(items: impl Iterator<Item = (usize, T)>) -> Vec<T> {
    let items: Vec<_> = items.collect();
    let best = items.iter().map(|item| item.0).max();
    items.into_iter().filter(|item| Some(item.0) == best).map(|item| item.1).collect()
}

pub(crate) fn variable(name: &str) -> String {
    format!("variable {}", quoted(name))
}

impl Source for Arrays<'_> {
    fn columns(&self) -> Vec<Column> {
        let column = |lane: &Lane| {
            let along = self.axis_of(lane).and_then(|axis| self.lanes[axis].axis);
            let spectrum = (along == Some(Axis::Frequency)).then_some("a spectrum");
            Column::new(&lane.name, lane.axis.map(Axis::description).or(spectrum))
        };
        self.lanes.iter().map(column).chain(self.others.iter().cloned()).collect()
    }

    fn load(&mut self, picked: &[usize]) -> Result<Vec<Result<Channel>>> {
        let mut slots_by_matrix = BTreeMap::<usize, Vec<usize>>::new();
        for (slot, &index) in picked.iter().enumerate() {
            slots_by_matrix.entry(self.lanes[index].matrix).or_default().push(slot);
        }
        ensure_fits(picked.iter().map(|&i| self.matrices[self.lanes[i].matrix].1.length).sum())?;

        let mut channels = vec![Ok(Channel::default()); picked.len()];
        let mut clocks = BTreeMap::new();
        for (matrix, slots) in slots_by_matrix {
            let (name, matrix) = &self.matrices[matrix];
            let lanes: Vec<_> = slots.iter().map(|&slot| self.lanes[picked[slot]].lane).collect();
            let samples = matrix.read(&lanes, matrix.length).map_err(|e| e.at(variable(name)))?;
            let clock = match self.axis_of(&self.lanes[picked[slots[0]]]) {
                Some(axis) => &*clocks.entry(axis).or_insert_with(|| self.clock(axis)),
                None => &Ok(None),
            };
            let rates = self.stated(name, Fact::rate);
            let rpm = agreed(self.stated(name, Fact::rpm)).unwrap_or_default();
            let unit = self.units.iter().find(|(key, _)| split(key).0 == split(name).0);
            for (slot, samples) in slots.into_iter().zip(samples) {
                let place = variable(&self.lanes[picked[slot]].name);
                channels[slot] =
                    finite(samples).map_err(|e| e.at(place)).and_then(|mut channel| {
                        settle_rate(
                            &mut channel,
                            &rates,
                            clock.as_ref().map_err(Error::clone)?.as_ref(),
                        );
                        Ok(Channel { rpm, unit: unit.map(|(_, unit)| unit.clone()), ..channel })
                    });
            }
        }
        Ok(channels)
    }
}
