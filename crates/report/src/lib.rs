//! Figures, tables and self-contained HTML pages, and in [`results`] those of each of vibdx's results.
//!
//! Every string passed in is plain text, and stays text in HTML, SVG, CSV and LaTeX. Figures leave
//! out values that are not finite, and draw empty axes when there is nothing to show.
//!
//! ```
//! use report::{Cell, Figure, LinePlot, Page, Series, Table, Tone};
//!
//! let signal: Vec<f64> = (0..2000).map(|i| (f64::from(i) / 20.0).sin()).collect();
//! let waveform = LinePlot::new("Time (s)", "Acceleration (g)")
//!     .series(Series::sampled("", 1.0 / 1000.0, &signal))
//!     .horizontal(0.707, "RMS")
//!     .wide();
//! let mut levels = Table::new("Levels.", ["Channel", "RMS (g)"]);
//! levels.row(["drive end".into(), Cell::number(0.707, 2)]);
//!
//! let mut page = Page::new("Pump 3");
//! page.verdict(Tone::Good, "No fault found", "The signal is a single tone.")
//!     .section("Evidence")
//!     .figure(Figure::single("The recording.", waveform.svg()))
//!     .table(levels);
//! assert!(page.html().contains("<svg"));
//! ```

mod explorer;
mod figure;
mod page;
pub mod results;
mod table;
mod text;
mod tone;

pub use figure::{HeatMap, LinePlot, Scatter, Scatter3d, Series, Svg, Traces};
pub use page::{Figure, Page};
pub use table::{Cell, Table};
pub use tone::Tone;
