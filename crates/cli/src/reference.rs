//! Commands that print what the program knows: bearings, presets and its own manual.

use anyhow::Result;
use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use drivetrain::{CATALOGUE, Element, Geometry};
use pipelines::{PRESETS, Pipeline};
use serde_json::json;

use crate::flags::{Global, positive, wrong_usage};
use crate::listing::{Entry, Listing};
use crate::{Cli, console};

#[derive(Debug, clap::Args)]
pub struct BearingsArgs {
    /// A name, or a geometry: elements=9,diameter=7.94,pitch=39.04,angle=0
    bearing: Option<String>,
    /// Give frequencies in Hz at this shaft speed
    #[arg(long, value_parser = positive, allow_negative_numbers = true)]
    rpm: Option<f64>,
}

impl BearingsArgs {
    pub fn run(self, global: &Global) -> Result<()> {
        let bearings: Vec<(&str, Geometry)> = match &self.bearing {
            Some(text) => vec![(text, text.parse().map_err(wrong_usage)?)],
            None => CATALOGUE.to_vec(),
        };
        let scale = self.rpm.map_or(1.0, |rpm| rpm / 60.0);
        let mut rows = Vec::new();
        for (name, geometry) in bearings {
            let orders = geometry.orders()?;
            if global.json {
                let hz =
                    orders.known().map(|(part, order)| (part.to_string(), json!(order * scale)));
                let hz = self.rpm.map(|_| hz.collect::<serde_json::Map<_, _>>());
                console::json(
                    &json!({ "name": name, "geometry": geometry, "orders": orders, "hz": hz }),
                )?;
            }
            let mut row = vec![name.into(), Entry::count(geometry.elements as usize)];
            row.extend([geometry.diameter, geometry.pitch].map(Entry::measure));
            row.push(Entry::Number(geometry.angle, 1));
            row.extend(Element::ALL.map(|part| Entry::measure(orders.of(part).map(|o| o * scale))));
            rows.push(row);
        }
        if global.json {
            return Ok(());
        }
        let unit =
            self.rpm.map_or("over the shaft rate".into(), |rpm| format!("in Hz at {rpm} rpm"));
        console::say(format!("Fault frequencies {unit}; ball is twice the spin frequency."))?;
        let header = "Bearing,Elements,Diameter,Pitch,Angle,Outer,Inner,Ball,Cage";
        Listing::new(header.split(','), rows).print()?;
        console::say("A name fixes only a bearing's outside, so prefer its maker's own figures.")
    }
}

#[derive(Debug, clap::Args)]
pub struct PresetsArgs {
    /// The preset to print
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(PRESETS.map(|p| p.0)))]
    name: Option<String>,
}

impl PresetsArgs {
    pub fn run(self, global: &Global) -> Result<()> {
        let is_chosen =
            |name: &str| self.name.as_ref().is_none_or(|n| n.eq_ignore_ascii_case(name));
        for (name, text) in PRESETS.into_iter().filter(|(name, _)| is_chosen(name)) {
            if global.json {
                console::json(&json!({ "name": name, "pipeline": text.parse::<Pipeline>()? }))?;
            } else if self.name.is_some() {
                console::say_lines(text.lines())?;
            } else {
                console::say(if name == PRESETS[0].0 {
                    format!("{name} (default)")
                } else {
                    name.into()
                })?;
                let about = text.lines().map_while(|line| line.strip_prefix('#'));
                console::say_lines(about.map(|line| format!(" {line}")))?;
            }
        }
        Ok(())
    }
}

/// Prints a shell's completion script.
pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "vibdx", &mut script);
    console::write(&script)
}

/// Prints one manual page that covers every command.
pub fn manual() -> Result<()> {
    let (program, mut page) = (Cli::command(), Vec::new());
    let man = clap_mangen::Man::new(program.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    for command in program.get_subcommands().filter(|command| !command.is_hide_set()) {
        let name = format!("vibdx {}", command.get_name());
        let mut sections = Vec::new();
        let man = clap_mangen::Man::new(command.clone().bin_name(&name));
        man.render_synopsis_section(&mut sections)?;
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        page.extend(format!(".SH \"{}\"\n", name.to_uppercase()).bytes());
        page.extend(String::from_utf8(sections)?.replace("\n.SH ", "\n.SS ").bytes());
    }
    man.render_extra_section(&mut page)?;
    console::write(&page)
}
