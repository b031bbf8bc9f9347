import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { assertNear, drawn, eventually, open, pixel, place, reads, record, vibdx, write } from "./desk.js";

/** Half way between two lines, where a window loses most. */
const [HZ, PEAK] = [123.25, 0.5];
const VELOCITY = (PEAK * 9806.65) / (2 * Math.PI * HZ) / Math.SQRT2;
const tones = [
  [25, 0.02],
  [HZ, PEAK],
  [HZ + 25, 0.04],
  [2 * HZ, 0.1],
];
record("now.csv", {
  x: tones,
  y: [
    [25, 0.02],
    [3001, 0.2],
  ],
});
record(
  "good.csv",
  {
    x: [
      [25, 0.02],
      [HZ, PEAK / 5],
    ],
    y: [[25, 0.02]],
  },
  { seed: 2 },
);
const bearing = "elements=9,diameter=8,pitch=40,angle=0";
vibdx("diagnose", "now.csv", "--reference", "good.csv", "--rpm", "1500", "--bearing", bearing, "--report", "now.html");

const chartOf = (page) => page.getByRole("application").first();
const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
const choose = (page, label, option) => page.getByLabel(label, { exact: true }).selectOption({ label: option });

async function show(page, view) {
  await press(page, view);
  await eventually(async () => assert.match(await page.getByLabel("Readout").first().textContent(), /^Click near/));
}

test("a click near a tone reads it in every unit, beside its reference", async (t) => {
  const page = await open(t, "now.html");
  await choose(page, "Channel", "x (g)");
  await show(page, "Velocity");
  await page.mouse.click(...(await pixel(chartOf(page), HZ + 5)));
  await reads(page, "Hz", HZ, 1e-4);
  await reads(page, "mm/s RMS", VELOCITY, 0.01);
  assert.match(await page.getByLabel("Readout").textContent(), /order 4\.9[23]\d.*reference 0\.(89|90)\d mm\/s/);
  await choose(page, "Axis", "CPM");
  await reads(page, "CPM", 60 * HZ, 1e-4);
  await choose(page, "Units", "Inch");
  await reads(page, "in/s RMS", VELOCITY / 25.4, 0.01);
  await choose(page, "Axis", "Orders");
  await choose(page, "Scale", "dB");
  await reads(page, "dB re 1 in/s RMS", 20 * Math.log10(VELOCITY / 25.4), 0.01);
  await eventually(async () =>
    assert.deepEqual((await drawn(chartOf(page))).titles, ["Frequency (orders)", "Velocity (dB re 1 in/s RMS)"]),
  );
  await page.getByLabel("Reference", { exact: true }).uncheck();
  await eventually(async () => assert.equal((await drawn(chartOf(page))).curves.length, 1));
});

test("harmonics and sidebands read the lines that they stand on", async (t) => {
  const page = await open(t, "now.html");
  await choose(page, "Channel", "x (g)");
  await show(page, "Acceleration");
  await page.getByLabel("Cursor at").fill("123");
  await page.keyboard.press("Enter");
  await reads(page, "g peak", PEAK, 0.01);
  await page.getByLabel("Harmonics", { exact: true }).check();
  await page.getByLabel("Sidebands", { exact: true }).check();
  for (const [name, peak] of [
    [/^H2 /, 0.1],
    [/^\+1 /, 0.04],
  ]) {
    const amplitude = await page.getByRole("row", { name }).getByRole("cell").last().textContent();
    assertNear(Number.parseFloat(amplitude), peak / Math.SQRT2, 0.02);
  }
});

test("a marker stands where the kinematics put it, and follows the speed", async (t) => {
  const page = await open(t, "now.html");
  const chart = chartOf(page);
  await show(page, "Velocity");
  await page.getByLabel("BPFO").check();
  const bpfo = 25 * (9 / 2) * (1 - 8 / 40);
  await eventually(async () => assertNear((await drawn(chart)).labels.BPFO, bpfo, 1e-3));
  const label = await chart.locator(".annotation", { hasText: "BPFO" }).locator("text").boundingBox();
  assert.ok(Math.abs(label.x + label.width / 2 - (await pixel(chart, bpfo))[0]) < 3);
  await page.getByLabel("Speed (rpm)").fill("3000");
  await page.keyboard.press("Enter");
  await eventually(async () => assertNear((await drawn(chart)).labels.BPFO, 2 * bpfo, 1e-3));
  await page.getByLabel("BPFO").uncheck();
  await eventually(async () => assert.equal((await drawn(chart)).labels.BPFO, undefined));
});

test("a long recording fits in 8 MB, and its narrow peak survives every zoom", async (t) => {
  record("long.csv", { x: [[17003.7, 0.01]], y: [], z: [] }, { rate: 48_000, seconds: 10 });
  vibdx("diagnose", "long.csv", "--reference", "long.csv", "--rpm", "1500", "--report", "long.html");
  assert.ok(statSync(place("long.html")).size < 8e6);
  const page = await open(t, "long.html");
  const chart = chartOf(page);
  await show(page, "Acceleration");
  await page.mouse.click(...(await pixel(chart, 17_050)));
  await reads(page, "Hz", 17_003.7, 1e-4);
  await chart.focus();
  for (let width = 24_000; width > 1; width /= 2) {
    const { x, y } = await eventually(async () => {
      const { range, curves } = await drawn(chart);
      assertNear(range[1] - range[0], width, 1e-6);
      return curves[0];
    });
    assertNear(Math.max(...y), 0.01 / Math.SQRT2, 0.02);
    if (width < 2) assertNear(x[1] - x[0], 0.1, 1e-6);
    await page.keyboard.press("+");
  }
});

test("a drag zooms, and the keyboard alone pans and goes from peak to peak", async (t) => {
  const page = await open(t, "now.html");
  const chart = chartOf(page);
  await choose(page, "Channel", "x (g)");
  await show(page, "Velocity");
  await page.mouse.move(...(await pixel(chart, 118)));
  await page.mouse.down();
  await page.mouse.move(...(await pixel(chart, 318)), { steps: 4 });
  await page.mouse.up();
  await eventually(async () => assertNear((await drawn(chart)).range[1], 318, 0.01));
  await page.mouse.click(...(await pixel(chart, HZ)), { delay: 50 });
  await page.getByLabel("Cursor at").fill("121");
  await page.keyboard.press("Enter");
  await chart.focus();
  await page.keyboard.press("ArrowRight");
  await reads(page, "Hz", HZ, 1e-4);
  await page.keyboard.press("Shift+ArrowRight");
  await eventually(async () => assertNear((await drawn(chart)).range[1], 398, 0.01));
  await page.keyboard.press("0");
  await eventually(async () => assert.deepEqual((await drawn(chart)).range, [0, 1000]));
});

test("a tap reads a peak on a tablet, where nothing is wider than the screen", async (t) => {
  const page = await open(t, "now.html", { hasTouch: true, viewport: { width: 768, height: 1024 } });
  await choose(page, "Channel", "y (g)");
  await show(page, "Acceleration");
  await page.touchscreen.tap(...(await pixel(chartOf(page), 3020)));
  await reads(page, "Hz", 3001, 1e-4);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 768);
});

test("choosing a finding goes to its lines", async (t) => {
  vibdx("demo", "--out", "demo");
  const said = vibdx("diagnose", "demo/new/pump-2.csv", "--bearing", "6205", "--json", "--report", "pump.html");
  const [{ lines_hz: lines, fault }] = JSON.parse(said).findings;
  const page = await open(t, "pump.html");
  await show(page, "Waveform");
  await page.getByRole("button", { name: new RegExp(`^${fault}`, "i") }).click();
  await eventually(async () => {
    const { titles, range } = await drawn(chartOf(page));
    assert.ok(titles[1].startsWith("Envelope") && range[1] > Math.max(...lines));
    const at = Number(await page.getByLabel("Cursor at").inputValue());
    assert.ok(lines.some((hz) => Math.abs(hz - at) < 1));
  });
});

test("names stay text", async (t) => {
  const name = "</script><b>x<!--";
  record("odd/<b>now.csv", { [name]: tones });
  write("odd/machine.toml", `rpm = 1500\n[[shaft]]\nname = "${name}"\n[[shaft]]\nname = "b"\ngears = [20, 40]\n`);
  vibdx("diagnose", "odd/<b>now.csv", "--reference", "odd/<b>now.csv", "--report", "odd.html");
  const page = await open(t, "odd.html");
  await show(page, "Velocity");
  await page.getByLabel(`${name} 1×`).check();
  await chartOf(page).getByText(`${name} 1×`).waitFor();
  await chartOf(page).getByText("Reference: odd/<b>now.csv").waitFor();
  assert.equal(await page.getByLabel("Channel").textContent(), `${name} (g)`);
  assert.equal(await page.locator(".explorer b, h2 b").count(), 0);
});

test("an inspection needs no rate and no unit", async (t) => {
  write(
    "bare.csv",
    Array.from({ length: 4000 }, (_, i) => 3 * Math.sin(0.2 * Math.PI * i + 1) + Math.sin(i * i) / 99).join("\n"),
  );
  vibdx("inspect", "bare.csv", "--report", "bare.html");
  const page = await open(t, "bare.html");
  await page.mouse.click(...(await pixel(chartOf(page), 0.101)));
  await reads(page, "cycles a sample", 0.1, 1e-4);
  await reads(page, "file's units peak", 3, 0.01);
});

test("without scripts, and in print, the findings and figures show", async (t) => {
  const [still, printed] = [await open(t, "now.html", { javaScriptEnabled: false }), await open(t, "now.html")];
  assert.ok(!(await printed.getByText("The velocity spectrum").isVisible()));
  await printed.emulateMedia({ media: "print" });
  for (const page of [still, printed]) {
    assert.ok(await page.locator(".verdict").first().isVisible());
    assert.ok(await page.locator("figure", { hasText: "The velocity spectrum" }).locator("svg").isVisible());
    assert.ok(!(await page.locator(".explorer").isVisible()));
  }
});
