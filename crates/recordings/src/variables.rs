//! The variables of a MAT or NumPy file, seen as channels with their axes, rates and units.

use std::collections::{BTreeMap, HashSet};

use crate::arrays::{
    Content, Matrix, Variable, ensure_few, ensure_fits, finite, not_finite, variable,
};
use crate::axis::{self, Axis, settle_rate};
use crate::clock::Clock;
use crate::facts::{Fact, agreed, is_among, squeezed};
use crate::select::{Column, Source};
use crate::text::{Mark, number};
use crate::{Channel, Error, Result};

/// A vector named as a rate has a rate for each channel, if it is no longer than this.
const MOST_RATES: usize = 64;

/// A fact, and the variables that it is about.
struct Statement {
    fact: Fact,
    /// The starts of their names, each with how closely it binds.
    about: Vec<(usize, String)>,
}

struct Lane {
    name: String,
    matrix: usize,
    lane: usize,
    axis: Option<Axis>,
}

/// The variables of one file.
#[derive(Default)]
pub(crate) struct Variables<'a> {
    matrices: Vec<(String, Matrix<'a>)>,
    lanes: Vec<Lane>,
    axes: Vec<usize>,
    statements: Vec<Statement>,
    units: Vec<(String, String)>,
    others: Vec<Column>,
}

/// Splits a full name into its struct, with the dot, and the field.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').map_or(0, |dot| dot + 1))
}

impl Statement {
    /// A scalar speaks for its own struct. If that holds no signals, as a header does, it also
    /// speaks for the struct around it.
    fn new(name: &str, value: f64, with_signals: &HashSet<&str>) -> Option<Self> {
        let (scope, field) = split(name);
        let bound = |start: String| (start.len() + 1, start);
        let Some(fact) = Fact::new(field, value, "") else {
            // `fs_mic` and `mic_fs` are about `mic` alone.
            let swapped = field.rsplit_once('_').map(|(owner, key)| (key, owner));
            return field.split_once('_').into_iter().chain(swapped).find_map(|(key, owner)| {
                let about = vec![bound(format!("{scope}{owner}"))];
                Some(Self { fact: Fact::new(key, value, "").filter(|_| !owner.is_empty())?, about })
            });
        };
        // `run2RPM` belongs to `run2_x` more than `run1RPM` does.
        let stem = field.to_ascii_lowercase().rfind("rpm").map_or("", |end| &field[..end]);
        let mut about = vec![bound(format!("{scope}{stem}")), bound(scope.into())];
        if !with_signals.contains(scope) {
            about.push((0, split(scope.trim_end_matches('.')).0.into()));
        }
        Some(Self { fact, about })
    }
}

impl<'a> Variables<'a> {
    pub fn new(variables: Vec<Variable<'a>>) -> Result<Self> {
        let (mut all, mut scalars) = (Self::default(), Vec::new());
        for Variable { name, content } in variables {
            let field = split(&name).1;
            let other = match content {
                Content::Matrix(matrix)
                    if matrix.lanes == 1
                        && matrix.length <= MOST_RATES
                        && Fact::new(field, 1.0, "").and_then(Fact::rate).is_some() =>
                {
                    let rates =
                        matrix.read(&[0], matrix.length).map_err(|e| e.at(variable(&name)))?;
                    scalars.extend(rates[0].iter().map(|&rate| (name.clone(), rate)));
                    "a list of rates"
                }
                Content::Matrix(matrix) => {
                    all.add(&name, matrix).map_err(|e| e.at(variable(&name)))?;
                    continue;
                }
                Content::Scalar(value) => {
                    scalars.push((name.clone(), value));
                    "a scalar"
                }
                Content::Text(text) => {
                    scalars.extend(number(text.as_bytes(), Mark::Point).map(|v| (name.clone(), v)));
                    if is_among(&squeezed(field), "unit units yunit yunits") && !text.is_empty() {
                        all.units.push((name.clone(), text));
                    }
                    "text"
                }
                Content::Other(what) => what,
            };
            all.others.push(Column::new(&name, Some(other)));
        }
        let names = all.matrices.iter().map(|(name, _)| name.as_str());
        let with_signals: HashSet<_> =
            names.flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..=dot])).collect();
        let statement = |(name, value): &(String, f64)| Statement::new(name, *value, &with_signals);
        all.statements = scalars.iter().filter_map(statement).collect();
        Ok(all)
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

    /// The time or frequency axis of a lane: in its own matrix, or a vector of its length in its
    /// struct or one around it. Of several, `t2` goes with `x2`; with no such hint, none does.
    fn axis_of(&self, lane: &Lane) -> Option<usize> {
        let (name, matrix) = &self.matrices[lane.matrix];
        let closeness = |&index: &usize| {
            let axis = &self.lanes[index];
            let (axis_name, of) = &self.matrices[axis.matrix];
            let scope = split(axis_name).0;
            let is_own = axis.matrix == lane.matrix;
            let is_near = of.lanes == 1 && of.length == matrix.length && name.starts_with(scope);
            ((is_own || is_near) && axis.axis != Some(Axis::Index)).then(|| {
                let (ours, theirs) = (name.bytes(), axis_name.bytes());
                let start = ours.clone().zip(theirs.clone()).take_while(|(a, b)| a == b).count();
                let end = ours.rev().zip(theirs.rev()).take_while(|(a, b)| a == b).count();
                let is_time = axis.axis != Some(Axis::Frequency);
                ((is_own, scope.len(), is_time, start + end), index)
            })
        };
        match nearest(self.axes.iter().filter_map(closeness))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The values of the statements of one kind that bind most closely to the variable `name`.
    fn stated(&self, name: &str, kind: fn(Fact) -> Option<f64>) -> Vec<f64> {
        nearest(self.statements.iter().filter_map(|Statement { fact, about }| {
            let value = kind(*fact)?;
            about.iter().find(|(_, start)| name.starts_with(start)).map(|about| (about.0, value))
        }))
    }

    fn clock(&self, axis: usize) -> Result<Option<Clock>> {
        let Lane { matrix, axis: Some(Axis::Time(unit)), .. } = self.lanes[axis] else {
            return Ok(None);
        };
        let (name, matrix) = &self.matrices[matrix];
        let (mut clock, mut sample, mut outcome) = (Clock::new(unit, "sample"), 0, Ok(()));
        let read = matrix.visit(&[0], matrix.length, |_, stamps| {
            for &stamp in stamps {
                sample += 1;
                if outcome.is_ok() {
                    outcome = match stamp.is_finite() {
                        true => clock.push(stamp, sample),
                        false => Err(not_finite(stamp, sample)),
                    };
                }
            }
        });
        read.and(outcome).and_then(|()| clock.finish()).map_err(|e| e.at(variable(name)))?;
        Ok(Some(clock))
    }
}

/// The items that share the greatest closeness.
fn nearest<C: Ord + Copy, T>(items: impl Iterator<Item = (C, T)>) -> Vec<T> {
    let items: Vec<_> = items.collect();
    let best = items.iter().map(|item| item.0).max();
    items.into_iter().filter(|item| Some(item.0) == best).map(|item| item.1).collect()
}

impl Source for Variables<'_> {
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
