// A cursor with its harmonics and sidebands.

import { INK } from "./chart.js";
import { snap } from "./curve.js";
import { checkbox, element, figure, labelled, numberField, row } from "./dom.js";

/** @import { Curve, Peak } from "./curve.js" */
/** @import { Rule } from "./chart.js" */

const HARMONICS = 10;
const SIDEBANDS = 3;

export class Cursor {
  /** @type {Peak | null} */
  peak = null;
  at = numberField();
  harmonics = checkbox(false);
  sidebands = checkbox(false);
  spacing = numberField();
  #readout = element("output", { "aria-label": "Readout" });
  #family = element("div", { class: "table" });
  /** @type {HTMLElement[]} */
  #ofSpectra = [
    labelled("Harmonics", this.harmonics),
    labelled("Sidebands", this.sidebands),
    labelled("Spacing (Hz)", this.spacing),
  ];
  #atLabel = labelled("Cursor at", this.at);
  /** @param {HTMLElement} more */
  constructor(more) {
    this.parts = [this.#readout, row(this.#atLabel, ...this.#ofSpectra, more), this.#family];
    this.#ofSpectra.push(more);
  }

  /** The places in Hz that go with the cursor's, by name. @returns {[string, number][]} */
  #members() {
    const [x, spacing] = [this.peak?.x ?? 0, this.spacing.valueAsNumber];
    const counts = (/** @type {number} */ length) => Array.from({ length }, (_, i) => i + 1);
    const harmonics = this.harmonics.checked ? counts(HARMONICS) : [];
    const sides = this.sidebands.checked && spacing > 0 ? counts(SIDEBANDS).flatMap((n) => [-n, n]) : [];
    return [
      ...harmonics.map((n) => /** @type {[string, number]} */ ([`H${n}`, n * x])),
      ...sides
        .sort((a, b) => a - b)
        .map((n) => /** @type {[string, number]} */ ([n > 0 ? `+${n}` : `−${-n}`, x + n * spacing])),
    ];
  }

  /**
   * Writes what it reads, and gives its lines.
   * @param {Curve} curve @param {Curve | null} reference @param {number | null} shaftHz
   * @param {{ unit: string, scale: number }} across @param {(y: number) => string} level
   * @returns {Rule[]}
   */
  show(curve, reference, shaftHz, across, level) {
    const { peak } = this;
    for (const control of this.#ofSpectra) control.hidden = !curve.perBin;
    this.#atLabel.firstChild?.replaceWith(`Cursor at (${across.unit})`);
    this.#family.replaceChildren();
    this.at.value = peak ? figure(peak.x * across.scale, 5) : "";
    if (!peak) {
      this.#readout.value = "Click near a peak to read it. Drag to zoom.";
      return [];
    }
    const place = (/** @type {number} */ x) => `${figure(x * across.scale, 5)} ${across.unit}`;
    const before = curve.perBin && reference ? snap(reference, peak.x, 2 * reference.step) : null;
    const words = [
      place(peak.x),
      curve.perBin && across.unit === "orders" && `${figure(peak.x, 5)} Hz`,
      curve.perBin && across.unit !== "orders" && shaftHz && `order ${figure(peak.x / shaftHz, 4)}`,
      level(peak.y),
      curve.unit.endsWith(" RMS") && `${figure(peak.y * Math.SQRT2)} ${curve.unit.replace("RMS", "peak")}`,
      before && `reference ${level(before.y)}`,
    ];
    this.#readout.value = words.filter(Boolean).join(" · ");
    const members = (curve.perBin ? this.#members() : []).flatMap(([name, x]) => {
      const found = snap(curve, x, curve.perBin * curve.step);
      return found ? [{ name, x, y: found.y }] : [];
    });
    if (members.length) {
      const cells = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ texts) =>
        element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
      const rows = members.map(({ name, x, y }) =>
        cells("td", [name, place(x), shaftHz ? figure(x / shaftHz, 4) : "", level(y)]),
      );
      const head = element("thead", {}, cells("th", ["Line", "Frequency", "Order", "Amplitude"]));
      this.#family.append(
        element("table", { "aria-label": "Harmonics and sidebands" }, head, element("tbody", {}, ...rows)),
      );
    }
    return [
      { at: peak.x, color: INK.cursor, isSolid: true },
      ...members.map(({ name, x }) => ({ at: x, color: INK.cursor, label: name, tier: 1 })),
    ];
  }
}
