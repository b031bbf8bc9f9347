// One reading's waveform and spectra.

import { axis, draw, INK, plain, ruled } from "./chart.js";
import { Cursor } from "./cursor.js";
import { capitalised, curveOf, extremes, lengthOf, nextPeak, snap, viewsOf } from "./curve.js";
import { button, checkbox, choice, element, figure, labelled, numberField, row, tabs } from "./dom.js";

/** @import { Curve, View } from "./curve.js" */
/** @import { Rule } from "./chart.js" */

/** More than a chart has pixels. */
const STRETCHES = 1200;
/** The share of the visible range within which a click finds a peak: about a fingertip. */
const REACH = 0.012;
/** A velocity spectrum opens on the band of the zones, in Hz. */
const VELOCITY_TOP = 1000;
const DECIBELS_SHOWN = 90;
const MARKER_HARMONICS = 5;
const FEWEST_VALUES = 8;

export class Viewer {
  /** @type {View} */
  view = "velocity";
  /** In seconds or Hz. @type {number[]} */
  range = [];
  channel = choice([]);
  /** Called after each drawing. */
  onDrawn = async () => {};
  /** @type {Comparison} */
  #shown;
  /** @type {Curve | null} */
  #curve = null;
  /** @type {FindingData | null} */
  #finding = null;
  /** The names of those that are switched on. @type {Set<string>} */
  #marked = new Set();
  #queue = Promise.resolve();
  #isDue = false;
  #isListening = false;
  #across = choice([
    ["Hz", "Hz"],
    ["CPM", "CPM"],
    ["orders", "Orders"],
  ]);
  #scale = choice([
    ["linear", "Linear"],
    ["dB", "dB"],
  ]);
  #units = choice([
    ["metric", "Metric"],
    ["inch", "Inch"],
  ]);
  #rpm = numberField();
  #overlay = checkbox(true);
  #overlayLabel = labelled("Reference", this.#overlay);
  #multiples = checkbox(false);
  #findings = row();
  #markers = row();
  #tabs = element("div", {});
  #caption = element("p", { class: "note" });
  #chart = element("div", {
    class: "chart tall",
    tabindex: "0",
    role: "application",
    "aria-label": "Chart. Arrows move the cursor, plus and minus zoom, Shift and arrows pan, and 0 resets.",
  });
  #cursor = new Cursor(button("Take as 1×", () => this.#takeAsSpeed()));

  /** @param {HTMLElement} place @param {Comparison} shown */
  constructor(place, shown) {
    this.#shown = shown;
    const moves = row(
      button("◀ Peak", () => this.#step(-1), "Previous peak"),
      button("Peak ▶", () => this.#step(1), "Next peak"),
      button("+", () => this.#zoom(0.5), "Zoom in"),
      button("−", () => this.#zoom(2), "Zoom out"),
      button("←", () => this.#pan(-0.4), "Pan left"),
      button("→", () => this.#pan(0.4), "Pan right"),
      button("Reset", () => this.#setRange([])),
    );
    const settings = [
      labelled("Channel", this.channel),
      labelled("Axis", this.#across),
      labelled("Scale", this.#scale),
      labelled("Units", this.#units),
      labelled("Speed (rpm)", this.#rpm),
      this.#overlayLabel,
    ];
    const top = element("div", { class: "controls apart" }, this.#tabs, moves);
    place.append(
      this.#findings,
      top,
      this.#chart,
      ...this.#cursor.parts.slice(0, 2),
      row(...settings),
      this.#markers,
      ...this.#cursor.parts.slice(2),
      this.#caption,
    );
    place.addEventListener("change", ({ target }) => {
      const { at } = this.#cursor;
      if (target === at) this.#point(at.valueAsNumber / this.across.scale, true);
      else this.#redraw();
    });
    this.#chart.addEventListener("keydown", (event) => this.#press(event));
  }

  /** Shows a reading, with the view and the zoom as they are. @param {Comparison} shown */
  show(shown) {
    this.#shown = shown;
    const { channels, findings, markers, rpm } = shown.reading;
    const name = this.channel.selectedOptions[0]?.text;
    this.channel.replaceChildren(
      ...channels.map((one, at) => element("option", { value: String(at) }, one.name || "Signal")),
    );
    this.channel.selectedIndex = Math.max(
      0,
      channels.findIndex((one) => one.name === name),
    );
    this.#rpm.value = rpm ? figure(rpm, 5) : "";
    this.#cursor.spacing.value ||= rpm ? figure(rpm / 60, 5) : "";
    this.#overlayLabel.hidden = !shown.reference;
    this.#finding = null;
    const buttons = findings.map((finding) => button(finding.title, () => this.choose(finding)));
    this.#findings.replaceChildren(...(buttons.length ? ["Show the lines of"] : []), ...buttons);
    const boxes = markers.map(({ name }) => {
      const box = checkbox(this.#marked.has(name));
      box.addEventListener("change", () => this.#marked[box.checked ? "add" : "delete"](name));
      return labelled(name, box);
    });
    this.#markers.replaceChildren(
      ...(boxes.length ? ["Markers", ...boxes, labelled("with multiples", this.#multiples)] : []),
    );
    return this.#redraw();
  }

  /** Goes to the lines that support a finding. @param {FindingData} finding */
  choose(finding) {
    const { channels } = this.#shown.reading;
    this.channel.selectedIndex = Math.max(
      0,
      channels.findIndex((one) => one.name === finding.channel),
    );
    const lines = finding.linesHz;
    this.view = finding.inEnvelope ? "envelope" : Math.min(...lines) < VELOCITY_TOP ? "velocity" : "acceleration";
    const [low, high] = [Math.min(...lines), Math.max(...lines)];
    // Sidebands crowd round their carrier, and harmonics count from zero.
    const isCrowded = low < high && high < 1.4 * low;
    this.range = !lines.length
      ? []
      : isCrowded
        ? [2 * low - high, 2 * high - low]
        : [0, Math.max(1.3 * high, 4.5 * low)];
    this.#finding = finding;
    this.#cursor.peak = null;
    return this.#redraw();
  }

  get shaftHz() {
    return this.#rpm.valueAsNumber > 0 ? this.#rpm.valueAsNumber / 60 : null;
  }

  /** The horizontal axis: its unit, and how many of that are a second or a Hz. */
  get across() {
    const [{ hasRate }, unit] = [this.#shown.reading, this.#across.value];
    if (this.view === "waveform") return { title: "Time", unit: hasRate ? "s" : "samples", scale: 1 };
    if (hasRate && unit === "orders" && this.shaftHz) return { title: "Frequency", unit, scale: 1 / this.shaftHz };
    if (hasRate && unit === "CPM") return { title: "Frequency", unit, scale: 60 };
    return { title: "Frequency", unit: hasRate ? "Hz" : "cycles a sample", scale: 1 };
  }

  /** The same channel and view of any reading of the point. @param {Reading | null} reading */
  curveIn(reading) {
    const at = this.channel.selectedIndex;
    const { name } = this.#shown.reading.channels[at];
    const isNamed = (/** @type {ChannelData | undefined} */ one) => one?.name === name;
    const channel = [reading?.channels[at], ...(reading?.channels ?? [])].find(isNamed) ?? reading?.channels[at];
    return curveOf(channel, this.view, this.#units.value === "inch");
  }

  /** Drawings take turns, and one serves all the wishes that were made while it waited. */
  #redraw() {
    if (this.#isDue) return this.#queue;
    this.#isDue = true;
    this.#queue = this.#queue.then(() => {
      this.#isDue = false;
      return this.#draw();
    });
    return this.#queue;
  }

  async #draw() {
    const { reading, reference } = this.#shown;
    const channel = reading.channels[this.channel.selectedIndex];
    const views = viewsOf(channel);
    if (!views.includes(this.view)) {
      if (this.view === "waveform" || this.view === "envelope") [this.range, this.#cursor.peak] = [[], null];
      this.view = views[0];
    }
    this.#showTabs(views);
    const curve = await this.curveIn(reading);
    this.#curve = curve;
    if (!curve) return;
    const good = this.#overlay.checked && curve.perBin ? await this.curveIn(reference) : null;
    const before = good?.unit === curve.unit ? good : null;
    const whole = this.view === "velocity" ? Math.min(VELOCITY_TOP, lengthOf(curve)) : lengthOf(curve);
    if (!this.range.length) this.range = [0, whole];
    this.#across.options[2].disabled = !this.shaftHz;

    const [across, isDb] = [this.across, this.#scale.value === "dB" && curve.perBin > 0];
    const height = (/** @type {number} */ y) => (isDb ? 20 * Math.log10(Math.max(y, 1e-30)) : y);
    const unit = isDb ? `dB re 1 ${curve.unit}` : curve.unit;
    const level = (/** @type {number} */ y) => `${isDb ? height(y).toFixed(1) : figure(y)} ${unit}`;
    const trace = (/** @type {Curve} */ one, /** @type {string} */ name, /** @type {string} */ color) => {
      const { x, y } = extremes(one, this.range, STRETCHES);
      const look = {
        mode: /** @type {const} */ ("lines"),
        hoverinfo: /** @type {const} */ ("none"),
        line: { color, width: 1.2, simplify: false },
      };
      return { x: x.map((at) => at * across.scale), y: y.map(height), name: plain(name), ...look };
    };
    const traces = [trace(curve, "This reading", INK.now)];
    if (before) traces.push(trace(before, `Reference: ${reference?.name}`, INK.reference));

    const cursor = this.#cursor;
    const lines = (this.#finding?.linesHz ?? []).flatMap((hz) => snap(curve, hz, 2 * curve.perBin * curve.step) ?? []);
    cursor.peak ??= lines.toSorted((a, b) => b.y - a.y)[0] ?? null;
    cursor.peak &&= snap(curve, cursor.peak.x, curve.perBin * curve.step);
    const rules = [...cursor.show(curve, before, this.shaftHz, across, level), ...(curve.perBin ? this.#rules() : [])];
    const visible = rules.filter(({ at }) => Number(at) >= this.range[0] && Number(at) <= this.range[1]);
    const heights = traces.flatMap((one) => one.y);
    const [low, top] = [Math.min(...heights), Math.max(...heights)];
    const heightRange = isDb
      ? [Math.max(low, top - DECIBELS_SHOWN), top + 10]
      : curve.perBin
        ? [0, 1.25 * top]
        : undefined;
    const chart = await draw(this.#chart, traces, {
      ...ruled(visible.map((rule) => ({ ...rule, at: Number(rule.at) * across.scale }))),
      xaxis: axis(`${across.title} (${across.unit})`, { range: this.range.map((x) => x * across.scale) }),
      yaxis: axis(`${curve.name} (${unit})`, { fixedrange: true, range: heightRange }),
      hovermode: "x",
      showlegend: Boolean(before),
      legend: { orientation: "h", x: 0, y: -0.2, yanchor: "top" },
    });
    const band =
      this.view === "envelope" &&
      `The envelope of the ${channel.band.map((hz) => (reading.hasRate ? Math.round(hz) : figure(hz))).join("-")} Hz band.`;
    const resolution =
      curve.perBin && reading.hasRate && `Hann window, with lines ${figure(curve.step * curve.perBin)} Hz apart.`;
    this.#caption.textContent = [band, resolution, channel.note].filter(Boolean).join(" ");
    this.#listen(chart);
    await this.onDrawn();
  }

  /** @param {View[]} views */
  #showTabs(views) {
    const hadFocus = this.#tabs.contains(document.activeElement);
    const { group, mark } = tabs("View", views.map(capitalised), (at) => {
      [this.view, this.range, this.#cursor.peak, this.#finding] = [views[at], [], null, null];
      this.#redraw();
    });
    mark(views.indexOf(this.view));
    this.#tabs.replaceChildren(group);
    if (hadFocus) group.querySelectorAll("button")[views.indexOf(this.view)].focus();
  }

  /** The chosen finding's lines and the markers, in Hz. @returns {Rule[]} */
  #rules() {
    const { shaftHz } = this;
    const markers = this.#shown.reading.markers.filter(({ name }) => this.#marked.has(name));
    const marks = markers.flatMap(({ name, order, hz }, at) => {
      const first = order && shaftHz ? order * shaftHz : hz;
      const length = first ? (this.#multiples.checked ? MARKER_HARMONICS : 1) : 0;
      return Array.from({ length }, (_, i) => ({
        at: (i + 1) * Number(first),
        color: INK.marker,
        label: i ? `${i + 1}·${name}` : name,
        tier: 2 + (at % 4),
      }));
    });
    return [...(this.#finding?.linesHz ?? []).map((at) => ({ at, color: INK.finding, label: "▼" })), ...marks];
  }

  /** @param {import("plotly.js").PlotlyHTMLElement} chart */
  #listen(chart) {
    if (this.#isListening) return;
    this.#isListening = true;
    chart.on("plotly_click", ({ points }) => this.#point(Number(points[0].x) / this.across.scale, false));
    chart.on("plotly_relayout", (change) => {
      const ends = [change["xaxis.range[0]"], change["xaxis.range[1]"]];
      if (ends[0] !== undefined) this.#setRange(ends.map((end) => Number(end) / this.across.scale));
    });
  }

  get #span() {
    return this.range[1] - this.range[0];
  }

  /** A place that is typed means the peak right there, and a click the tallest near it. @param {number} x @param {boolean} isTyped */
  #point(x, isTyped) {
    const curve = this.#curve;
    this.#moveTo(curve && x >= 0 ? snap(curve, x, isTyped ? 2 * curve.step : REACH * this.#span) : null);
  }

  /** @param {1 | -1} side */
  #step(side) {
    const from = this.#cursor.peak?.x ?? this.range[side > 0 ? 0 : 1];
    this.#moveTo((this.#curve && nextPeak(this.#curve, from, side, REACH * this.#span)) ?? this.#cursor.peak);
  }

  /** @param {import("./curve.js").Peak | null} peak */
  #moveTo(peak) {
    this.#cursor.peak = peak;
    const isOutside = peak && (peak.x < this.range[0] || peak.x > this.range[1]);
    this.#setRange(isOutside ? [peak.x - this.#span / 2, peak.x + this.#span / 2] : this.range);
  }

  /** @param {number} factor */
  #zoom(factor) {
    const x = this.#cursor.peak?.x ?? Number.NaN;
    const centre = x >= this.range[0] && x <= this.range[1] ? x : this.range[0] + this.#span / 2;
    this.#setRange([-0.5, 0.5].map((side) => centre + side * factor * this.#span));
  }

  /** @param {number} share */
  #pan(share) {
    this.#setRange(this.range.map((end) => end + share * this.#span));
  }

  /** Kept within the curve. An empty one is the view's own. @param {number[]} range */
  #setRange(range) {
    const curve = this.#curve;
    if (curve && range.length) {
      const span = Math.min(lengthOf(curve), Math.max(range[1] - range[0], FEWEST_VALUES * curve.step));
      const start = Math.max(0, Math.min((range[0] + range[1] - span) / 2, lengthOf(curve) - span));
      this.range = [start, start + span];
    } else {
      this.range = [];
    }
    this.#redraw();
  }

  #takeAsSpeed() {
    const { peak, spacing } = this.#cursor;
    if (!peak) return;
    [this.#rpm.value, spacing.value] = [figure(60 * peak.x, 5), figure(peak.x, 5)];
    this.#redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => (event.shiftKey ? this.#pan(-0.4) : this.#step(-1)),
      ArrowRight: () => (event.shiftKey ? this.#pan(0.4) : this.#step(1)),
      "+": () => this.#zoom(0.5),
      "=": () => this.#zoom(0.5),
      "-": () => this.#zoom(2),
      0: () => this.#setRange([]),
    };
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  }
}

/** Opens on the worst finding's lines. @param {HTMLElement} place @param {Comparison} shown */
export async function showReading(place, shown) {
  const viewer = new Viewer(place, shown);
  const [drawn, [worst]] = [viewer.show(shown), shown.reading.findings];
  await (worst ? viewer.choose(worst) : drawn);
  return viewer;
}
