// A point's history: its trends, each reading, and a waterfall of their spectra.

import { axis, draw, INK, plain, ruled } from "./chart.js";
import { extremes } from "./curve.js";
import { button, choice, element, figure, labelled, row } from "./dom.js";
import { showReading } from "./viewer.js";

/** @import { Rule } from "./chart.js" */
/** @import { Viewer } from "./viewer.js" */

/** Each state has a shape as well as a colour. @type {Record<string, string[]>} */
const STATE_LOOKS = {
  baseline: ["circle-open", "#0b5c94"],
  normal: ["circle", "#0b5c94"],
  warning: ["triangle-up", "#b87900"],
  alarm: ["x", "#c24a00"],
};
const WATERFALL_STRETCHES = 500;
/** The tallest peak of a waterfall spans this share of its rows. */
const WATERFALL_RISE = 0.3;
const MOST_DATES_SHOWN = 15;

/** @param {Visit} visit */
function dateOf(visit) {
  return visit.time ?? visit.name;
}

/**
 * @param {HTMLElement} place @param {PointData} point @param {"index" | "velocity" | "rms"} key
 * @param {string} title @param {Rule[]} limits @param {Visit | undefined} chosen
 */
function drawTrend(place, point, key, title, limits, chosen) {
  const isDated = point.visits.every((visit) => visit.time || visit.state === "skipped");
  const x = (/** @type {Visit} */ visit) => (isDated ? String(visit.time) : visit.sequence);
  const visits = point.visits.filter((visit) => visit[key] !== null && visit.state in STATE_LOOKS);
  place.hidden = !visits.length;
  if (place.hidden) return null;
  const top = Math.max(0, ...visits.map((visit) => Number(visit[key])));
  const next = limits.find((limit) => Number(limit.at) > top);
  const ceiling = 1.2 * Math.max(top, Number(next?.at ?? 0));
  const repairs = isDated ? point.repairs.map((at) => ({ at, color: INK.marker, label: "repair" })) : [];
  const trace = {
    x: visits.map(x),
    y: visits.map((visit) => visit[key]),
    customdata: visits.map((visit) => visit.sequence),
    text: visits.map((visit) => plain(`${dateOf(visit)}: ${figure(Number(visit[key]))}, ${visit.state}`)),
    hoverinfo: /** @type {const} */ ("text"),
    mode: /** @type {const} */ ("lines+markers"),
    line: { color: "#9fb4c4", width: 1.2 },
    marker: {
      size: visits.length > 100 ? 5 : 9,
      symbol: visits.map((visit) => STATE_LOOKS[visit.state][0]),
      color: visits.map((visit) => STATE_LOOKS[visit.state][1]),
    },
  };
  const cursor = chosen ? [{ at: x(chosen), color: INK.cursor, isSolid: true }] : [];
  return draw(place, [trace], {
    ...ruled([...limits.filter((limit) => Number(limit.at) < ceiling), ...repairs, ...cursor]),
    xaxis: axis(isDated ? "Date" : "Reading (number)", { type: isDated ? "date" : "linear", fixedrange: true }),
    yaxis: axis(title, { range: [0, ceiling], fixedrange: true }),
    hovermode: "x",
  });
}

/** It follows the viewer's channel, view and zoom. @param {HTMLElement} place @param {Viewer} viewer @param {Visit[]} visits @param {Visit} chosen */
async function drawWaterfall(place, viewer, visits, chosen) {
  const curves = await Promise.all(visits.map((visit) => viewer.curveIn(visit.reading)));
  const { name, unit } = curves[visits.indexOf(chosen)] ?? { name: "", unit: "" };
  const rows = visits.flatMap((visit, at) => {
    const curve = curves[at];
    return curve?.unit === unit ? [{ visit, ...extremes(curve, viewer.range, WATERFALL_STRETCHES) }] : [];
  });
  const top = Math.max(...rows.map(({ y }) => Math.max(...y)));
  const [rise, { across }] = [Math.max(1, WATERFALL_RISE * rows.length), viewer];
  const traces = rows.map(({ visit, x, y }, at) => ({
    x: x.map((one) => one * across.scale),
    y: y.map((one) => at + (rise * one) / top),
    meta: visit.sequence,
    mode: /** @type {const} */ ("lines"),
    hovertemplate: `${plain(dateOf(visit)).replaceAll("%", "&#37;")}<extra></extra>`,
    line: { color: visit === chosen ? INK.cursor : INK.now, width: 1, simplify: false },
  }));
  const ticks = [...rows.keys()].filter(
    (at) => (rows.length - 1 - at) % Math.ceil(rows.length / MOST_DATES_SHOWN) === 0,
  );
  return draw(place, traces, {
    xaxis: axis(`${across.title} (${across.unit})`, {
      range: viewer.range.map((x) => x * across.scale),
      fixedrange: true,
    }),
    yaxis: axis(`${name} (${unit})`, {
      tickvals: ticks,
      ticktext: ticks.map((at) => plain(dateOf(rows[at].visit))),
      fixedrange: true,
    }),
    title: { text: plain(`The tallest peak is ${figure(top)} ${unit}`), font: { size: 13 } },
    hovermode: "closest",
  });
}

/** @param {HTMLElement} place @param {PointData} point */
export async function showPoint(place, point) {
  if (!point.visits.length) return place.append(element("p", {}, "It has no readings to draw."));
  const kept = point.visits.filter((visit) => visit.reading);
  const others = kept.map((visit) => [String(visit.sequence), dateOf(visit)]);
  const isKept = kept.some((visit) => visit.sequence === point.reference);
  const beneath = choice([
    ...(isKept ? [[String(point.reference), "The baseline"]] : []),
    ["before", "The reading before"],
    ...others,
  ]);
  const charts = [0, 1].map(() => element("div", { class: "chart", role: "img", "aria-label": "Trend" }));
  const legend = element(
    "p",
    { class: "note" },
    "○ baseline  ● normal  ▲ warning  ✖ alarm. Choose a date to see its spectra.",
  );
  const dates = choice(kept.map((visit) => [String(visit.sequence), `${dateOf(visit)}: ${visit.urgency}`]));
  const [summary, reading] = [element("p", {}), element("div", {})];
  const waterfall = element("div", { class: "chart tall", role: "img", "aria-label": "Waterfall" });
  const lower = element("div", {}, element("h3", {}, "Waterfall"), waterfall);
  place.append(element("h3", {}, "Trends"), element("div", { class: "pair" }, ...charts), legend);

  const level = (/** @type {number} */ at, /** @type {string} */ label) => ({
    at,
    label,
    color: INK.finding,
    isLevel: true,
  });
  const thresholds = point.thresholds.map((at, i) => level(at, ["warning", "alarm"][i]));
  const zones = point.limits.map((at, i) => level(at, `zone ${"BCD"[i]}`));
  const drawTrends = (/** @type {Visit | undefined} */ chosen) =>
    Promise.all([
      drawTrend(charts[0], point, "index", "Health index (limit 1)", thresholds, chosen),
      point.visits.some((visit) => visit.velocity !== null)
        ? drawTrend(charts[1], point, "velocity", "Velocity (mm/s RMS)", zones, chosen)
        : drawTrend(charts[1], point, "rms", `RMS (${point.rmsUnit ?? "file's units"})`, [], chosen),
    ]);

  const latest = kept.findLast((visit) => visit.state !== "skipped") ?? kept.at(-1);
  const trends = await drawTrends(latest);
  if (!latest) {
    legend.textContent = "○ baseline  ● normal  ▲ warning  ✖ alarm. No spectra were kept of these readings.";
    return;
  }
  let chosen = latest;
  /** @param {Visit} visit @returns {Comparison} */
  const introduce = (visit) => {
    chosen = visit;
    dates.value = String(visit.sequence);
    summary.textContent = visit.summary;
    const reference =
      beneath.value === "before"
        ? kept[kept.indexOf(visit) - 1]
        : kept.find((one) => String(one.sequence) === beneath.value);
    const good = visit === reference ? null : reference?.reading;
    return { reading: /** @type {Reading} */ (visit.reading), reference: good ?? null };
  };
  /** The nearest whose spectra were kept. @param {number} sequence */
  const open = (sequence) => {
    const gap = (/** @type {Visit} */ visit) => Math.abs(visit.sequence - sequence);
    viewer.show(introduce(kept.reduce((best, visit) => (gap(visit) < gap(best) ? visit : best))));
    drawTrends(chosen);
  };
  const shift = (/** @type {number} */ by) => () => open((kept[kept.indexOf(chosen) + by] ?? chosen).sequence);
  const picker = row(
    labelled("Date", dates),
    button("Earlier", shift(-1)),
    button("Later", shift(1)),
    labelled("Compare with", beneath),
  );
  place.append(element("h3", {}, "Reading"), picker, summary, reading, lower);

  const viewer = await showReading(reading, introduce(latest));
  const fall = await drawWaterfall(waterfall, viewer, kept, chosen);
  viewer.onDrawn = async () => {
    lower.hidden = viewer.view === "waveform";
    if (!lower.hidden) await drawWaterfall(waterfall, viewer, kept, chosen);
  };
  picker.addEventListener("change", () => open(Number(dates.value)));
  for (const trend of trends) trend?.on("plotly_click", ({ points }) => open(Number(points[0].customdata)));
  fall.on("plotly_click", ({ points }) => open(Number(Reflect.get(points[0].data, "meta"))));
}
