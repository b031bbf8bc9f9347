// A folder, the binary that writes reports into it, and a browser that opens them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const VIBDX = process.env.VIBDX ?? join(import.meta.dirname, "../../../../target/debug/vibdx");
const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
});
const folder = mkdtempSync(join(tmpdir(), "vibdx-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const place = (name) => join(folder, name);
export const vibdx = (...words) => execFileSync(VIBDX, [...words, "--quiet"], { cwd: folder, encoding: "utf8" });

export function write(name, text) {
  mkdirSync(dirname(place(name)), { recursive: true });
  writeFileSync(place(name), text);
}

/** Each channel is a list of tones, as Hz and a peak in g, over a little noise. */
export function record(name, channels, { rate = 8000, seconds = 2, seed = 1 } = {}) {
  let state = seed;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647 - 0.5;
  };
  const noise = () => 0.01 * (uniform() + uniform() + uniform());
  const value = (tones, i) =>
    tones.reduce((sum, [hz, peak]) => sum + peak * Math.sin((2 * Math.PI * hz * i) / rate), noise());
  const rows = Array.from({ length: rate * seconds }, (_, i) =>
    Object.values(channels).map((tones) => value(tones, i).toFixed(5)),
  );
  const names = Object.keys(channels).map((channel) => `${channel} (g)`);
  write(name, [`Sample rate: ${rate} Hz`, names, ...rows].join("\n"));
}

/** The test fails if the page logs an error, or asks for anything outside the folder. */
export async function open(test, name, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 1400 }, ...options });
  const complaints = [];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", (dialog) => complaints.push(dialog.message()));
  page.on(
    "request",
    (request) => request.url().startsWith(pathToFileURL(folder).href) || complaints.push(request.url()),
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(pathToFileURL(place(name)).href);
  if (options.javaScriptEnabled !== false)
    await page.waitForSelector(".explorer[aria-busy=false]", { state: "attached" });
  return page;
}

/** Drawing follows an action a moment later. */
export async function eventually(check) {
  for (let left = 200; ; left--) {
    try {
      return await check();
    } catch (error) {
      if (!left) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

export function assertNear(actual, expected, share) {
  assert.ok(Math.abs(actual / expected - 1) <= share, `${actual} is not within ${share} of ${expected}`);
}

/** The number before a unit in the cursor's readout. */
export function reads(page, unit, expected, share) {
  return eventually(async () => {
    const text = await page.getByLabel("Readout").textContent();
    assertNear(Number(text.match(new RegExp(`(-?[\\d.]+) ${unit}`))?.[1]), expected, share);
  });
}

/** What a chart has drawn: its range, axis titles, curves and labels. */
export function drawn(chart) {
  return chart.evaluate(({ layout, data }) => ({
    range: layout.xaxis.range,
    titles: [layout.xaxis.title.text, layout.yaxis.title.text],
    curves: data.map(({ x, y, name }) => ({ x, y, name })),
    labels: Object.fromEntries(
      (layout.annotations ?? []).map((label) => [label.text, label.xref === "paper" ? label.y : label.x]),
    ),
  }));
}

/** The pixel of a value on a chart's horizontal axis, at half its height. */
export async function pixel(chart, x) {
  await chart.scrollIntoViewIfNeeded();
  const [box, { range }] = [await chart.locator(".nsewdrag").boundingBox(), await drawn(chart)];
  const [from, to, at] = [...range, x].map((value) => (typeof value === "string" ? Date.parse(value) : value));
  return [box.x + (box.width * (at - from)) / (to - from), box.y + box.height / 2];
}
