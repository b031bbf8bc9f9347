//! Bearings, and a machine's forcing frequencies.

use machine::{Element, Listed, Machine};
use serde_json::{Map, Value, json};

use crate::{Cell, Table};

/// Bearings with their defect frequencies: as orders, or in Hz at a speed.
pub fn bearings(rows: &[Listed], rpm: Option<f64>) -> Vec<String> {
    let scale = rpm.map_or(1.0, |rpm| rpm / 60.0);
    let row = |row: &Listed| {
        let inside = row.bearing.geometry;
        let mut cells = vec![
            row.to_string().into(),
            Cell::number(inside.map_or(f64::NAN, |inside| inside.elements.into()), 0),
            Cell::measure(inside.map(|inside| inside.diameter)),
            Cell::measure(inside.map(|inside| inside.pitch)),
            Cell::number(inside.map_or(f64::NAN, |inside| inside.angle), 1),
        ];
        let frequency = |element| row.bearing.orders.of(element).map(|order| order * scale);
        cells.extend(Element::ALL.map(frequency).map(Cell::measure));
        cells.push(row.source.as_deref().unwrap_or("yours").into());
        cells
    };
    let header = ["Bearing", "Elements", "Diameter", "Pitch", "Angle"].into_iter();
    let header = header.chain(Element::ALL.map(Element::frequency_name)).chain(["Source"]);
    let unit = rpm.map_or("over the shaft rate".into(), |rpm| format!("in Hz at {rpm} rpm"));
    let mut lines = vec![format!("Defect frequencies {unit}.")];
    lines.extend(Table::of("", header, rows.iter().map(row)).lines());
    lines.push("A name fixes only a bearing's outside, so prefer its maker's own figures.".into());
    lines
}

/// Every forcing frequency of a machine, with its first shaft at a speed if one is known.
pub fn forcing_frequencies(machine: &Machine, rpm: Option<f64>) -> Vec<String> {
    let rows = machine.forcing_frequencies(rpm).into_iter().map(|forcing| {
        [
            forcing.shaft.unwrap_or_default().into(),
            forcing.part.unwrap_or_default().into(),
            forcing.name.into(),
            Cell::measure(forcing.order),
            Cell::measure(forcing.hz),
            Cell::measure(forcing.hz.map(|hz| 60.0 * hz)),
        ]
    });
    let name = machine.name.as_deref().unwrap_or("The machine");
    let speed = rpm.map_or(String::new(), |rpm| format!(" at {rpm} rpm"));
    let mut lines = vec![format!("{name}{speed}. Orders are multiples of its first shaft's rate.")];
    lines.extend(Table::of("", ["Shaft", "Part", "Frequency", "Order", "Hz", "CPM"], rows).lines());
    lines
}

/// A bearing for programs to read, under the name that it was asked for by.
pub fn bearing_object(row: &Listed, name: Option<&str>, rpm: Option<f64>) -> Value {
    let (geometry, orders) = (row.bearing.geometry, row.bearing.orders);
    let hz = rpm.map(|rpm| {
        Map::from_iter(orders.known().map(|(e, order)| (e.to_string(), json!(order * rpm / 60.0))))
    });
    let name = name.map_or_else(|| row.to_string(), String::from);
    json!({ "name": name, "geometry": geometry, "orders": orders, "hz": hz, "source": row.source })
}
