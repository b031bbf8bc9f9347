// What all charts have in common.

export const INK = { now: "#0b5c94", reference: "#9aa0a8c0", cursor: "#b3261e", marker: "#00795a", finding: "#9a5b00" };

/** The chart library reads tags in its texts. @param {string} text */
export function plain(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** @param {string} title @param {Partial<import("plotly.js").LayoutAxis>} more */
export function axis(title, more = {}) {
  const look = { gridcolor: "#e9ecef", linecolor: "#565d66", zeroline: false, showline: true, automargin: true };
  return { title: { text: plain(title), standoff: 8 }, exponentformat: /** @type {const} */ ("e"), ...look, ...more };
}

/** @typedef {{ at: number | string, color: string, label?: string, tier?: number, isSolid?: boolean, isLevel?: boolean }} Rule */

/** Lines across a chart, upright unless level. Labels of other tiers keep out of each other's way. @param {Rule[]} rules */
export function ruled(rules) {
  const shapes = rules.map(({ at, color, isSolid, isLevel }) => ({
    type: "line",
    layer: isLevel ? "above" : "below",
    line: { color, width: 1, dash: isSolid ? "solid" : "dot" },
    ...(isLevel ? { xref: "paper", x0: 0, x1: 1, y0: at, y1: at } : { yref: "paper", y0: 0, y1: 1, x0: at, x1: at }),
  }));
  const annotations = rules
    .filter((rule) => rule.label)
    .map(({ at, color, label = "", tier = 0, isLevel }) => ({
      text: plain(label),
      showarrow: false,
      font: { color, size: 12 },
      bgcolor: "#ffffffd0",
      ...(isLevel
        ? { xref: "paper", x: 0, xanchor: "left", y: at, yanchor: "bottom" }
        : { yref: "paper", y: 1, yanchor: "bottom", yshift: -16 * tier, x: at }),
    }));
  return /** @type {Partial<import("plotly.js").Layout>} */ ({ shapes, annotations });
}

/**
 * @param {HTMLElement} place @param {Partial<import("plotly.js").PlotData>[]} traces
 * @param {Partial<import("plotly.js").Layout>} layout
 */
export function draw(place, traces, layout) {
  const look = {
    font: { family: 'system-ui, "Segoe UI", Helvetica, Arial, sans-serif', size: 13, color: "#1c1f23" },
    margin: { l: 64, r: 24, t: 24, b: 48 },
    showlegend: false,
  };
  return Plotly.react(
    place,
    traces,
    { ...look, ...layout },
    { displayModeBar: false, responsive: true, doubleClick: false, showTips: false },
  );
}
