//! A page of headings, text, tables and figures, rendered as one HTML file.

use askama::Template;

use crate::explorer::{Chunk, scripts};
use crate::text::printable;
use crate::{Svg, Table, Tone};

/// A page with at least this many headings starts with a list of them.
const HEADINGS_FOR_CONTENTS: usize = 6;

/// Drawings under one caption. Panels flow two to a row, and a wide one takes a row to itself.
#[derive(Clone, Debug)]
pub struct Figure {
    caption: String,
    panels: Vec<(String, Svg)>,
}

impl Figure {
    /// One drawing.
    pub fn single(caption: &str, svg: Svg) -> Self {
        Self::grid(caption, [("", svg)])
    }

    /// Several drawings, each with a title.
    pub fn grid(caption: &str, panels: impl IntoIterator<Item = (impl AsRef<str>, Svg)>) -> Self {
        let panels = panels.into_iter().map(|(title, svg)| (printable(title.as_ref()), svg));
        Self { caption: printable(caption), panels: panels.collect() }
    }
}

#[derive(Clone, Debug)]
enum Block {
    Verdict(Tone, String, String),
    Heading(u8, String),
    Paragraph(String),
    List(Vec<String>),
    Table(usize, Table),
    Figure(usize, Figure),
    /// Its kind, and the name of its data.
    Explorer(&'static str, String),
    /// Starts or ends a part that is shown only in print and without scripts.
    Still(bool),
}

/// A report, built from top to bottom. Tables and figures are numbered as they are added.
#[derive(Clone, Debug, Default, Template)]
#[template(path = "page.html")]
pub struct Page {
    title: String,
    subtitle: String,
    blocks: Vec<Block>,
    chunks: Vec<Chunk>,
    tables: usize,
    figures: usize,
}

impl Page {
    /// An empty page.
    pub fn new(title: &str) -> Self {
        Self { title: printable(title), ..Self::default() }
    }

    /// Sets the line under the title.
    pub fn subtitle(&mut self, text: &str) -> &mut Self {
        self.subtitle = printable(text);
        self
    }

    /// Adds a banner with the finding and a sentence on why.
    pub fn verdict(&mut self, tone: Tone, headline: &str, reason: &str) -> &mut Self {
        self.push(Block::Verdict(tone, printable(headline), printable(reason)))
    }

    /// Starts a section.
    pub fn section(&mut self, title: &str) -> &mut Self {
        self.push(Block::Heading(2, printable(title)))
    }

    /// Starts a part of the current section.
    pub fn subsection(&mut self, title: &str) -> &mut Self {
        self.push(Block::Heading(3, printable(title)))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.push(Block::Paragraph(printable(text)))
    }

    /// Adds a bulleted list.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        self.push(Block::List(items.into_iter().map(|item| printable(item.as_ref())).collect()))
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.tables += 1;
        self.push(Block::Table(self.tables, table))
    }

    /// Adds a figure.
    pub fn figure(&mut self, figure: Figure) -> &mut Self {
        self.figures += 1;
        self.push(Block::Figure(self.figures, figure))
    }

    /// Adds a part that the page's scripts draw: a `reading`, a `point` or a `plant`.
    pub(crate) fn explorer(&mut self, kind: &'static str, chunk: Chunk) -> &mut Self {
        let name = chunk.name.clone();
        self.carry(chunk);
        self.push(Block::Explorer(kind, name))
    }

    /// Adds data that an explorer may ask for.
    pub(crate) fn carry(&mut self, chunk: Chunk) {
        self.chunks.push(chunk);
    }

    /// Adds what stands in for an explorer, in print and without scripts.
    pub(crate) fn still<T>(&mut self, add: impl FnOnce(&mut Self) -> T) -> T {
        let added = add(self.push(Block::Still(true)));
        self.push(Block::Still(false));
        added
    }

    /// The whole document. It requests nothing from a network.
    pub fn html(&self) -> String {
        self.to_string()
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    fn has_contents(&self) -> bool {
        let headings = self.blocks.iter().filter(|block| matches!(block, Block::Heading(..)));
        let is_plant = self.blocks.iter().any(|block| matches!(block, Block::Explorer("plant", _)));
        headings.count() >= HEADINGS_FOR_CONTENTS && !is_plant
    }
}
