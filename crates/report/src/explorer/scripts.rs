//! The scripts that a page with explorers carries.

use std::sync::LazyLock;

use super::packed::gzipped;

/// Each after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("../../page/src/dom.js"),
    include_str!("../../page/src/load.js"),
    include_str!("../../page/src/curve.js"),
    include_str!("../../page/src/chart.js"),
    include_str!("../../page/src/cursor.js"),
    include_str!("../../page/src/viewer.js"),
    include_str!("../../page/src/point.js"),
    include_str!("../../page/src/plant.js"),
    include_str!("../../page/src/main.js"),
];

/// The modules as one, since a page on a disk can import none.
pub(crate) fn own() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    Vec::from_iter(lines.filter(|line| !line.starts_with("import "))).join("\n")
}

/// plotly.js, packed to a third of its size. The crate gives it in a tag, with MathJax after it.
pub(crate) static CHARTS: LazyLock<String> = LazyLock::new(|| {
    let tags = plotly::Plot::offline_js_sources();
    let script = tags.split_once('>').and_then(|(_, rest)| rest.split_once("</script>"));
    gzipped(script.expect("the library is in the first tag").0.as_bytes())
});
