import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { test } from "node:test";
import { drawn, eventually, open, pixel, place, reads, record, vibdx, write } from "./desk.js";

const ODD = "<b>mill<img src=x>";

/** Monthly readings with a weak tone whose frequency tells the month. The 1× is `shaking` from June. */
function route(folder, months, shaking = 0.01) {
  for (let month = 1; month <= months; month++) {
    const tones = [
      [25, month < 6 ? 0.01 : shaking],
      [200 + month, 0.004],
    ];
    record(`${folder}/2026-0${month}-14.csv`, { x: tones }, { rate: 4000, seconds: 1, seed: month });
  }
}

const monitor = (plant) =>
  vibdx("monitor", plant, "--state", `${plant}-states`, "--settle", "0.001", "--report", `${plant}.html`);
const listed = (page) => page.locator(".work tbody tr:visible td:nth-child(2)").allTextContents();

write("plant/machine.toml", "rpm = 1500\ngroup = 2\nsupport = 'rigid'\nrepairs = [2026-02-01]\n");
route("plant/pump/DE", 7, 0.3);
route("plant/pump/NDE", 7);
route("plant/fan/DE", 3);
route(`plant/${ODD}/DE`, 7);
monitor("plant");
for (const month of [1, 2, 3, 4]) rmSync(place(`plant/pump/DE/2026-0${month}-14.csv`));
rmSync(place("plant.html"));
monitor("plant");

test("the work list sorts and filters, and its names stay text", async (t) => {
  const page = await open(t, "plant.html");
  assert.deepEqual(await listed(page), ["pump", "fan", ODD]);
  await page.getByRole("button", { name: "Machine" }).click();
  assert.deepEqual(await listed(page), [ODD, "fan", "pump"]);
  await page.getByRole("button", { name: "Urgency" }).press("Enter");
  assert.equal((await listed(page))[0], "pump");
  await page.getByLabel("Show", { exact: true }).selectOption("Overdue");
  assert.deepEqual(await listed(page), ["fan"]);
  await page.getByLabel("Show", { exact: true }).selectOption("All");
  await page.getByLabel("Find").fill("MILL");
  await page.getByRole("link", { name: ODD }).click();
  await page.getByRole("heading", { name: ODD }).waitFor();
  assert.equal(await page.locator("img, .explorer b, td b").count(), 0);
  await page.goBack();
  await eventually(async () => assert.deepEqual(await listed(page), [ODD]));
});

test("a point has dates, limits and repairs, and a date opens a reading whose file is gone", async (t) => {
  const page = await open(t, "plant.html");
  await page.getByRole("link", { name: "pump" }).click();
  await page.getByRole("img", { name: "Waterfall" }).waitFor();
  await page.waitForSelector(".explorer[aria-busy=false]");
  const trend = page.getByRole("img", { name: "Trend" }).last();
  const { curves, labels } = await drawn(trend);
  assert.deepEqual([curves[0].x[0], curves[0].x.length], ["2026-01-14", 7]);
  assert.deepEqual([labels.repair, labels["zone C"]], ["2026-02-01", 2.8]);
  assert.equal((await drawn(page.getByRole("img", { name: "Waterfall" }))).curves.length, 7);

  await page.mouse.click(...(await pixel(trend, "2026-03-14")));
  await eventually(async () => assert.equal(await page.getByLabel("Date").inputValue(), "3"));
  await page.getByRole("button", { name: "Acceleration" }).click();
  await eventually(async () => assert.match((await drawn(page.getByRole("application"))).titles[1], /^Acc/));
  await page.mouse.click(...(await pixel(page.getByRole("application"), 200)));
  await reads(page, "Hz", 203, 1e-3);
  await reads(page, "g peak", 0.004, 0.1);
  await page.getByRole("button", { name: "Later" }).click();
  await page.getByLabel("Compare with").selectOption("before");
  await page.getByText("Reference: 2026-03-14.csv").waitFor();

  await page.getByRole("link", { name: "NDE" }).click();
  await page.getByRole("heading", { name: "Point NDE" }).waitFor();
});

test("a large plant keeps its points beside the page, and removes only its own old data", async (t) => {
  write("large/machine.toml", "rpm = 1500\n");
  for (let machine = 0; machine < 40; machine++) route(`large/pump-${machine}/DE`, 7);
  write("large_files/notes.js", "mine");
  monitor("large");
  const before = readdirSync(place("large_files"));
  route("large/pump-0/DE", 8);
  monitor("large");
  const after = readdirSync(place("large_files"));
  assert.deepEqual([after.length, after.filter((name) => !before.includes(name)).length], [41, 1]);
  assert.ok(existsSync(place("large_files/notes.js")));

  const page = await open(t, "large.html");
  await page.getByRole("link", { name: "pump-0" }).click();
  await page.getByLabel("Readout").waitFor();
  assert.equal(await page.getByLabel("Date").getByRole("option").count(), 8);
});

test("a point that cannot be followed says why, and draws nothing", async (t) => {
  write("odd/machine.toml", "rpm = 1500\n");
  route("odd/pump/DE", 1);
  for (const name of ["01.02.2026", "01.03.2026"]) record(`odd/fan/DE/${name}.csv`, { x: [] });
  assert.throws(() => monitor("odd"), /ambiguous/);
  const page = await open(t, "odd.html");
  await page.getByRole("link", { name: "fan" }).click();
  await page.getByText("It has no readings to draw.").waitFor();
  assert.match(await page.getByLabel("Points").textContent(), /ambiguous/);
  await page.goBack();
  await page.getByRole("link", { name: "pump" }).click();
  await page.getByLabel("Readout").waitFor();
  assert.equal(await page.getByRole("img", { name: "Trend" }).count(), 1);
});

test("without scripts, the list and the trends show", async (t) => {
  const page = await open(t, "plant.html", { javaScriptEnabled: false });
  assert.ok(await page.getByRole("cell", { name: "NOW", exact: true }).isVisible());
  assert.ok(await page.getByText("Days since 2026-01-14").first().isVisible());
});
