//! `vibdx bearings`: defect frequencies, and every forcing frequency of a machine.

use anyhow::Result;
use machine::{Catalogue, Listed, Machine};
use recordings::Intake;
use report::results::machines;

use crate::console;
use crate::flags::{Description, Global, positive};
use crate::usage::wrong_usage;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A name, orders, or a geometry: elements=9,diameter=7.94,pitch=39.04,angle=0
    bearing: Option<String>,
    /// Give frequencies in Hz at this shaft speed
    #[arg(long, value_parser = positive, allow_negative_numbers = true)]
    rpm: Option<f64>,
    #[command(flatten)]
    description: Description,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let intake = Intake::new(self.description.options())?;
        match (&self.bearing, &self.description.machine) {
            (None, Some(_)) => self.list_machine(&*intake.stated_machine()?, global),
            _ => self.list_bearings(&*intake.catalogue()?, global),
        }
    }

    fn list_machine(&self, machine: &Machine, global: &Global) -> Result<()> {
        for rpm in machine.speeds_to_list(self.rpm) {
            match global.json {
                true => machine.forcing_frequencies(rpm).iter().try_for_each(console::json),
                false => console::say_lines(machines::forcing_frequencies(machine, rpm)),
            }?;
        }
        Ok(())
    }

    fn list_bearings(&self, catalogue: &Catalogue, global: &Global) -> Result<()> {
        let rows: Vec<Listed> = match &self.bearing {
            Some(text) => vec![catalogue.row(text).map_err(wrong_usage)?],
            None => catalogue.rows().cloned().collect(),
        };
        if !global.json {
            return console::say_lines(machines::bearings(&rows, self.rpm));
        }
        let object = |row| machines::bearing_object(row, self.bearing.as_deref(), self.rpm);
        rows.iter().try_for_each(|row| console::json(&object(row)))
    }
}
