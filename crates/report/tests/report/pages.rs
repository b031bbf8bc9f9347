use report::{Cell, Figure, LinePlot, Page, Table, Tone};

use crate::AWKWARD;

fn awkward_table() -> Table {
    let mut table = Table::new("50% of <all>", ["Label", "Value"]);
    for label in AWKWARD {
        table.row([label.into(), Cell::number(-1.5, 1)]);
    }
    table.row(["[1], \"x\"".into(), Cell::mean_sd(-0.001, 0.25, 2).strong(true)]);
    table
}

#[test]
fn csv_keeps_text_as_text_and_numbers_as_numbers() {
    let csv = awkward_table().csv();
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(lines[..3], ["Label,Value", "<b>x</b>,-1.5", "'=1+1,-1.5"]);
    assert_eq!(lines[6], r#""[1], ""x""",0.00 ± 0.25"#);
}

#[test]
fn latex_is_escaped() {
    let latex = awkward_table().latex();
    for expected in [
        r"\caption{50\% of \textless{}all\textgreater{}}",
        r"\begin{tabular}{lr}",
        r"a\_b \& c & -1.5 \\",
        r"bell?? & -1.5",
        r#"{[}1], "x" & \textbf{0.00 $\pm$ 0.25} \\"#,
    ] {
        assert!(latex.contains(expected), "{expected} is not in {latex}");
    }
}

#[test]
fn ragged_rows_are_padded() {
    let mut table = Table::new("", ["a", "b"]);
    table.row(["1".into()]).row(["1".into(), "2".into(), Cell::missing()]);
    assert_eq!(table.csv(), "a,b,\n1,,\n1,2,–\n");
}

#[test]
fn text_stays_text_everywhere_on_a_page() {
    let text = "<b>x</b>\u{7}";
    let mut page = Page::new(text);
    page.subtitle(text).verdict(Tone::Bad, text, text).section(text).paragraph(text).list([text]);
    page.table(awkward_table())
        .figure(Figure::grid(text, [(text, LinePlot::new(text, text).svg())]));
    let html = page.html();
    assert!(!html.contains("<b>x") && !html.contains(['\u{7}', '\0']));
    assert_eq!(html.matches("&#60;b&#62;x").count(), 11);
    assert!(html.contains("Table 1.") && html.contains("Figure 1."));
}

#[test]
fn only_a_long_page_has_contents_and_they_lead_to_its_headings() {
    let mut page = Page::new("Title");
    assert!(!page.section("First").html().contains("<nav"));
    for _ in 0..5 {
        page.paragraph("Text").subsection("More");
    }
    let html = page.html();
    let targets: Vec<&str> =
        html.split("href=\"#").skip(1).map(|s| s.split('"').next().unwrap()).collect();
    assert_eq!(targets.len(), 6);
    assert!(targets.iter().all(|target| html.contains(&format!("id=\"{target}\""))));
}
