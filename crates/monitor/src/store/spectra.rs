//! A reading's spectra to rows, and back.

use measurement::Unit;
use recordings::Original;
use rusqlite::{Connection, params};

use super::columns::{Result, each_row, json, numbers, parsed};
use crate::spectra::{ChannelSpectrum, Spectra};

pub(super) fn insert(database: &Connection, reading: i64, spectra: &Spectra) -> Result<()> {
    let Spectra { channels, rpm, seconds, bearing } = spectra;
    database.prepare_cached("INSERT INTO conditions VALUES (?, ?, ?, ?)")?.execute(params![
        reading,
        json(rpm),
        seconds,
        bearing
    ])?;
    let mut insert = database.prepare_cached(
        "INSERT INTO spectra VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (position, channel) in (1i64..).zip(channels) {
        let ChannelSpectrum {
            name,
            unit,
            rate,
            start,
            samples,
            clipped,
            bins,
            scale,
            original: file,
        } = channel;
        let (unit, samples, column) = (unit.map(Unit::symbol), *samples as i64, file.column as i64);
        insert.execute(params![
            reading, position, name, unit, rate, start, samples, clipped, column, file.unit,
            file.rate, file.rpm, file.gain, scale, bins
        ])?;
    }
    Ok(())
}

/// `None` for a reading that had no usable channel, or that comes from a state of version 1.
pub(super) fn read(database: &Connection, reading: i64) -> Result<Option<Spectra>> {
    let channels = || {
        each_row(
            database,
            "SELECT * FROM spectra WHERE reading = ? ORDER BY position",
            reading,
            |row| {
                Ok(ChannelSpectrum {
                    name: row.get("name")?,
                    unit: parsed(row, "unit")?,
                    rate: row.get("rate")?,
                    start: row.get("start")?,
                    samples: row.get::<_, u32>("samples")? as usize,
                    clipped: row.get("clipped")?,
                    bins: row.get("bins")?,
                    scale: row.get("scale")?,
                    original: Original {
                        column: row.get::<_, u32>("file_column")? as usize,
                        unit: row.get("file_unit")?,
                        rate: row.get("file_rate")?,
                        rpm: row.get("file_rpm")?,
                        gain: row.get("file_gain")?,
                    },
                })
            },
        )
    };
    let mut spectra =
        each_row(database, "SELECT * FROM conditions WHERE reading = ?", reading, |row| {
            Ok(Spectra {
                channels: channels()?,
                rpm: numbers(row, "rpm")?,
                seconds: row.get("seconds")?,
                bearing: row.get("bearing")?,
            })
        })?;
    Ok(spectra.pop())
}
