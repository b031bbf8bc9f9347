// A channel's values as one view shows them, and the peaks in them.

import { unpack } from "./load.js";

/** @typedef {"velocity" | "acceleration" | "spectrum" | "envelope" | "waveform"} View */
/** @typedef {{ values: Float32Array, step: number, perBin: number, name: string, unit: string }} Curve */
/** @typedef {{ x: number, y: number }} Peak */

/** Each unit in SI, and its metric and its inch symbol with the factor between them. */
const UNITS = {
  acceleration: { derivative: 2, si: 9.80665, metric: "g", inch: "g", toInch: 1 },
  velocity: { derivative: 1, si: 1e-3, metric: "mm/s", inch: "in/s", toInch: 1 / 25.4 },
  displacement: { derivative: 0, si: 1e-6, metric: "µm", inch: "mil", toInch: 1 / 25.4 },
};
/** Below this many Hz, integrating makes a slope out of a sensor's drift. */
const LOWEST_INTEGRATED = 2;

/** @param {ChannelData} channel @returns {View[]} */
export function viewsOf({ quantity, spectrum, envelope, waveform }) {
  /** @type {[View, unknown][]} */
  const views = [
    ["velocity", spectrum && quantity],
    ["acceleration", spectrum && quantity],
    ["spectrum", spectrum && !quantity],
    ["envelope", envelope],
    ["waveform", waveform],
  ];
  return views.filter(([, has]) => has).map(([view]) => view);
}

/** @param {string} word */
export function capitalised(word) {
  return word[0].toUpperCase() + word.slice(1);
}

/**
 * Spectra are RMS, as the zones are.
 * @param {ChannelData | undefined} channel @param {View} view @param {boolean} isInch
 * @returns {Promise<Curve | null>}
 */
export async function curveOf(channel, view, isInch) {
  const packed = channel?.[view === "waveform" || view === "envelope" ? view : "spectrum"];
  if (!channel || !packed || !viewsOf(channel).includes(view)) return null;
  const [values, { step, perBin }] = [await unpack(packed), packed];
  if (view === "envelope") return { values, step, perBin, name: "Envelope", unit: "modulation depth" };
  const [gain, kind] = view === "waveform" ? [1, ""] : [Math.SQRT1_2, " RMS"];
  if (!channel.quantity) {
    const unit = `${channel.unit ?? "file's units"}${kind}`;
    return { values: values.map((value) => value * gain), step, perBin, name: "Amplitude", unit };
  }
  const quantity = view === "velocity" || view === "acceleration" ? view : channel.quantity;
  const [from, to] = [UNITS[channel.quantity], UNITS[quantity]];
  const [factor, times] = [(gain * (isInch ? to.toInch : 1) * from.si) / to.si, to.derivative - from.derivative];
  const converted = values.map((value, i) =>
    times < 0 && (i < 2 || i * step < LOWEST_INTEGRATED) ? 0 : value * factor * (2 * Math.PI * i * step) ** times,
  );
  return {
    values: converted,
    step,
    perBin,
    name: capitalised(quantity),
    unit: `${isInch ? to.inch : to.metric}${kind}`,
  };
}

/** @param {Curve} curve */
export function lengthOf({ values, step }) {
  return (values.length - 1) * step;
}

/** The first and the last place that a range touches. @param {Curve} curve @param {number[]} range */
function placesIn({ values, step }, [from, to]) {
  return [Math.max(0, Math.floor(from / step)), Math.min(values.length - 1, Math.ceil(to / step))];
}

/**
 * The lowest and the highest value of each of some stretches of a range, so that no peak is lost.
 * @param {Curve} curve @param {number[]} range @param {number} stretches
 */
export function extremes(curve, range, stretches) {
  const [{ values, step }, [first, last]] = [curve, placesIn(curve, range)];
  const width = Math.max(1, Math.ceil((last - first) / stretches));
  const places = [];
  for (let start = first; start <= last; start += width) {
    let [low, high] = [start, start];
    for (let i = start; i < Math.min(start + width, last + 1); i++) {
      if (values[i] < values[low]) low = i;
      if (values[i] > values[high]) high = i;
    }
    places.push(...new Set([Math.min(low, high), Math.max(low, high)]));
  }
  return { x: places.map((i) => i * step), y: places.map((i) => values[i]) };
}

/** @param {Float32Array} values @param {number} i */
function isPeak(values, i) {
  const size = Math.abs(values[i]);
  return size > Math.abs(values[i - 1]) && size >= Math.abs(values[i + 1]);
}

/**
 * A tone between two bins, from the ratio that a Hann window gives them (Grandke 1983).
 * @param {Curve} curve @param {number} i @returns {Peak}
 */
function refined({ values, step, perBin }, i) {
  const [before, after] = [values[i - perBin] ?? 0, values[i + perBin] ?? 0];
  const ratio = Math.max(before, after) / values[i];
  const offset = perBin && isPeak(values, i) ? Math.min(0.5, Math.max(0, (2 * ratio - 1) / (ratio + 1))) : 0;
  const loss = offset ? Math.sin(Math.PI * offset) / (Math.PI * offset * (1 - offset * offset)) : 1;
  return { x: (i + Math.sign(after - before) * offset * perBin) * step, y: values[i] / loss };
}

/**
 * The tallest peak within reach of a place, or else the value there. None beyond the curve's end.
 * @param {Curve} curve @param {number} x @param {number} reach
 */
export function snap(curve, x, reach) {
  if (x < 0 || x > lengthOf(curve)) return null;
  const [{ values }, [first, last]] = [curve, placesIn(curve, [x - reach, x + reach])];
  let best = -1;
  for (let i = first; i <= last; i++) {
    if (isPeak(values, i) && (best < 0 || Math.abs(values[i]) > Math.abs(values[best]))) best = i;
  }
  return refined(curve, best < 0 ? Math.round(x / curve.step) : best);
}

/**
 * The next peak to one side that is the tallest within reach of itself.
 * @param {Curve} curve @param {number} x @param {1 | -1} side @param {number} reach
 */
export function nextPeak(curve, x, side, reach) {
  const { values, step } = curve;
  for (let i = Math.round(x / step) + 2 * side; i > 0 && i < values.length - 1; i += side) {
    const peak = isPeak(values, i) ? snap(curve, i * step, reach) : null;
    if (peak && Math.abs(peak.x - i * step) <= step) return peak;
  }
  return null;
}
