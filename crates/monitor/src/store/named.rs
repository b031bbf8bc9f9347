//! Features by name. A stored value is used only where its name and its parameters are the same.

use machine::Element;
use rusqlite::{Connection, params};

use super::failure::Failure;
use crate::features::{
    BAND_EDGES, ENVELOPE_EDGES, FaultLines, Features, Sought, TONE_DRIFT, shares,
};

/// A row of the table `features`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Feature {
    name: String,
    /// As shares of half the sample rate.
    band: Option<[f64; 2]>,
    tolerance: Option<f64>,
    element: Option<String>,
    fault_order: Option<f64>,
    tracked: Option<bool>,
    nameplate_rpm: Option<f64>,
}

impl Feature {
    fn new(name: &str, band: Option<[f64; 2]>) -> Self {
        Self { name: name.into(), band, ..Self::default() }
    }
}

/// Each value of `features`, with what it means.
fn slots(features: &mut Features) -> Vec<(Feature, &mut f64)> {
    let Features { level, steady_level, bands, masks, floors, lines, impacts, faults, .. } =
        features;
    let mut slots = Vec::from(
        [("level", level), ("steady_level", steady_level)]
            .map(|(name, value)| (Feature::new(name, None), value)),
    );
    let drift = Some(TONE_DRIFT - 1.0);
    let banded: [(_, &[_], &mut [_], _); 5] = [
        ("band_level", &BAND_EDGES, bands, None),
        ("band_mask", &BAND_EDGES, masks, drift),
        ("band_floor", &BAND_EDGES, floors, None),
        ("envelope_line", &ENVELOPE_EDGES, lines, None),
        ("impulsiveness", &ENVELOPE_EDGES, impacts, None),
    ];
    for (name, edges, values, tolerance) in banded {
        let feature = |&band| Feature { tolerance, ..Feature::new(name, Some(shares(band))) };
        slots.extend(edges.iter().map(feature).zip(values));
    }
    for (element, lines) in Element::ALL.into_iter().zip(faults) {
        let Some(FaultLines { sought, heights }) = lines else { continue };
        let feature = |&band| Feature {
            element: Some(element.name().into()),
            fault_order: sought.order,
            tracked: Some(sought.tracked),
            nameplate_rpm: sought.nameplate,
            tolerance: Some(sought.reach),
            ..Feature::new("fault_lines", Some(shares(band)))
        };
        slots.extend(ENVELOPE_EDGES.iter().map(feature).zip(heights));
    }
    slots
}

pub(super) fn values_of(features: &Features) -> Vec<(Feature, f64)> {
    slots(&mut features.clone()).into_iter().map(|(feature, value)| (feature, *value)).collect()
}

/// Completes `features`, of which the rate, the length and the speed are known.
pub(super) fn fill(
    mut features: Features,
    values: &[(&Feature, f64)],
) -> Result<Features, Failure> {
    features.faults = Element::ALL.map(|element| {
        let is_its = |feature: &&Feature| feature.element.as_deref() == Some(element.name());
        let feature = values.iter().map(|pair| pair.0).find(is_its)?;
        let sought = Sought {
            order: feature.fault_order,
            reach: feature.tolerance?,
            tracked: feature.tracked?,
            nameplate: feature.nameplate_rpm,
        };
        Some(FaultLines { sought, heights: Default::default() })
    });
    for (wanted, slot) in slots(&mut features) {
        let found = values.iter().find(|(feature, value)| **feature == wanted && value.is_finite());
        let lack = || Failure::damaged(format_args!("a reading lacks its {}", wanted.name));
        *slot = found.ok_or_else(lack)?.1;
    }
    Ok(features)
}

/// The table `features`, in the order of its ids.
pub(super) struct Dictionary(Vec<(i64, Feature)>);

impl Dictionary {
    pub fn read(database: &Connection) -> Result<Self, Failure> {
        let mut query = database.prepare("SELECT * FROM features ORDER BY id")?;
        let rows = query.query_map([], |row| {
            let (low, high): (Option<_>, _) = (row.get("band_low")?, row.get("band_high")?);
            let feature = Feature {
                name: row.get("name")?,
                band: low.zip(high).map(<[f64; 2]>::from),
                element: row.get("element")?,
                fault_order: row.get("fault_order")?,
                tracked: row.get("tracked")?,
                nameplate_rpm: row.get("nameplate_rpm")?,
                tolerance: row.get("tolerance")?,
            };
            Ok((row.get("id")?, feature))
        })?;
        Ok(Self(rows.collect::<Result<_, _>>()?))
    }

    pub fn get(&self, id: i64) -> Option<&Feature> {
        self.0.binary_search_by_key(&id, |entry| entry.0).ok().map(|at| &self.0[at].1)
    }

    /// The id of a feature, which is entered if it is new.
    pub fn id(&mut self, database: &Connection, feature: Feature) -> Result<i64, Failure> {
        if let Some((id, _)) = self.0.iter().find(|entry| entry.1 == feature) {
            return Ok(*id);
        }
        let Feature { name, band, element, fault_order, tolerance, tracked, nameplate_rpm } =
            &feature;
        let (low, high) = band.map(<(f64, f64)>::from).unzip();
        database.execute(
            "INSERT INTO features
                 (name, band_low, band_high, tolerance, element, fault_order, tracked, nameplate_rpm)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![name, low, high, tolerance, element, fault_order, tracked, nameplate_rpm],
        )?;
        let id = database.last_insert_rowid();
        self.0.push((id, feature));
        Ok(id)
    }
}
