//! The report's page, with a standalone file for each table and drawing on it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use report::{Figure, Page, Svg, Table};

const TABLE_START: &str = "<!-- table ";
const TABLE_END: &str = "<!-- end -->";

pub struct Document {
    pub page: Page,
    files: Vec<(String, String)>,
}

impl Document {
    pub fn new(title: &str) -> Self {
        Self { page: Page::new(title), files: Vec::new() }
    }

    pub fn file(&mut self, path: &str, content: String) {
        self.files.push((path.to_owned(), content));
    }

    pub fn table_files(&mut self, name: &str, table: &Table) {
        self.file(&format!("tables/{name}.csv"), table.csv());
        self.file(&format!("tables/{name}.tex"), table.latex());
        self.file(&format!("tables/{name}.md"), table.markdown());
    }

    pub fn table(&mut self, name: &str, table: Table) {
        self.table_files(name, &table);
        self.page.table(table);
    }

    /// Adds a figure, unless it has no panels.
    pub fn figure(
        &mut self,
        name: &str,
        caption: &str,
        panels: impl IntoIterator<Item = (String, Svg)>,
    ) {
        let panels: Vec<(String, Svg)> = panels.into_iter().collect();
        for (title, svg) in &panels {
            let title = title.to_lowercase();
            let words =
                title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            let stem: Vec<&str> = [name].into_iter().chain(words).collect();
            self.file(&format!("figures/{}.svg", stem.join("-")), svg.as_str().to_owned());
        }
        if !panels.is_empty() {
            self.page.figure(Figure::grid(caption, panels));
        }
    }

    pub fn save(&self, out: &Path) -> Result<()> {
        for (path, content) in self.files.iter().chain([&("report.html".into(), self.page.html())])
        {
            let path = out.join(path);
            let folder = path.parent().unwrap_or(out);
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
            crate::write(&path, content.as_bytes())?;
        }
        Ok(())
    }

    /// Rewrites what a Markdown page holds between each `<!-- table NAME -->` and `<!-- end -->`.
    pub fn refresh(&self, page: &Path) -> Result<()> {
        let text =
            fs::read_to_string(page).map_err(Into::into).and_then(|old| self.refreshed(&old));
        let text = text.with_context(|| format!("cannot refresh {}", page.display()))?;
        crate::write(page, text.as_bytes())
    }

    fn refreshed(&self, old: &str) -> Result<String> {
        let mut pieces = old.split(TABLE_START);
        let mut new = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let name = piece.split_whitespace().next().unwrap_or_default();
            let (_, rest) = piece
                .split_once(TABLE_END)
                .with_context(|| format!("`{name}` has no {TABLE_END}"))?;
            let table = self.files.iter().find(|(path, _)| *path == format!("tables/{name}.md"));
            let (_, table) = table
                .with_context(|| format!("this run made no table `{name}`; is its data here?"))?;
            new += &format!("{TABLE_START}{name} -->\n{table}{TABLE_END}{rest}");
        }
        Ok(new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refreshing_replaces_marked_tables_and_nothing_else() {
        let mut document = Document::new("");
        let mut table = Table::new("Scores.", ["a|b"]);
        table.row([report::Cell::number(1.0, 1)]);
        document.table("scores", table);
        let page = |body| format!("Before\n<!-- table scores -->\n{body}<!-- end -->\nAfter\n");
        let new = page("Scores.\n\n| a\\|b |\n|--:|\n| 1.0 |\n");
        assert_eq!(document.refreshed(&page("stale\n")).unwrap(), new);
        assert!(document.refreshed("<!-- table other -->\n<!-- end -->").is_err());
        assert!(document.refreshed("<!-- table scores -->\nProse").is_err());
    }
}
