// The work list, and the way from it to a machine's points.

import { button, choice, element, labelled, row } from "./dom.js";
import { loadCharts, loadChunk } from "./load.js";
import { showPoint } from "./point.js";

const MACHINE_COLUMN = 1;
/** @type {Record<string, (machine: MachineEntry) => boolean>} */
const FILTERS = {
  All: () => true,
  "Watch or worse": ({ rank }) => rank >= 1,
  "Plan or now": ({ rank }) => rank >= 2,
  Now: ({ rank }) => rank >= 3,
  Overdue: ({ overdue }) => overdue,
  "Can't tell": ({ rank }) => rank < 0,
};

/** @param {HTMLTableElement} table @param {MachineEntry[]} machines */
function sortable(table, machines) {
  const [body, heads] = [table.tBodies[0], [...table.rows[0].cells]];
  const rows = [...body.rows];
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const text = (/** @type {number} */ at, /** @type {number} */ column) => rows[at].cells[column].textContent ?? "";
  for (const [column, head] of heads.entries()) {
    const sort = () => {
      const sign = head.ariaSort === "ascending" ? -1 : 1;
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = sign > 0 ? "ascending" : "descending";
      /** @param {number} a @param {number} b */
      const order = (a, b) =>
        column === 0
          ? sign * (machines[b].rank - machines[a].rank)
          : Number(!text(a, column)) - Number(!text(b, column)) || sign * compare(text(a, column), text(b, column));
      body.append(...[...rows.keys()].sort(order).map((at) => rows[at]));
    };
    head.replaceChildren(button(head.textContent ?? "", sort));
  }
}

/** @param {HTMLTableRowElement[]} rows @param {MachineEntry[]} machines */
function filters(rows, machines) {
  const [search, kind] = [
    element("input", { type: "search" }),
    choice(Object.keys(FILTERS).map((name) => [name, name])),
  ];
  const count = element("output", { "aria-label": "Shown" });
  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const [at, one] of rows.entries()) {
      const text = [...one.cells]
        .map((cell) => cell.textContent)
        .join(" ")
        .toLowerCase();
      one.hidden = !FILTERS[kind.value](machines[at]) || !words.every((word) => text.includes(word));
    }
    count.value = `${rows.filter((one) => !one.hidden).length} of ${rows.length}`;
  };
  const controls = row(labelled("Find", search), labelled("Show", kind), count);
  controls.addEventListener("input", apply);
  apply();
  return controls;
}

/** @param {HTMLElement} place @param {PlantData} plant @param {number} at @param {number} pointAt */
async function showMachine(place, plant, at, pointAt) {
  const { name, points } = plant.machines[at];
  const heading = element("h2", { tabindex: "-1" }, name);
  const cards = points.map((point, i) => {
    const link = element("a", { href: `#machine-${at}-${i}`, "aria-current": String(i === pointAt) }, point.name);
    return element("tr", {}, ...[link, point.urgency, point.summary].map((cell) => element("td", {}, cell)));
  });
  const head = element(
    "thead",
    {},
    element("tr", {}, ...["Point", "Urgency", "Latest reading"].map((text) => element("th", {}, text))),
  );
  const table = element("table", { "aria-label": "Points" }, head, element("tbody", {}, ...cards));
  const history = element("section", {}, element("h2", {}, `Point ${points[pointAt].name}`));
  place.replaceChildren(
    element("p", {}, element("a", { href: "#" }, "← Work list")),
    heading,
    element("div", { class: "table" }, table),
    history,
  );
  heading.focus();
  try {
    const [point] = await Promise.all([loadChunk(points[pointAt].chunk, plant.folder), loadCharts()]);
    if (history.isConnected) await showPoint(history, /** @type {PointData} */ (point));
  } catch (error) {
    history.append(element("p", { role: "alert" }, error instanceof Error ? error.message : String(error)));
  }
}

/** The work list is the table before `place`. The address has the machine, so Back works. @param {HTMLElement} place @param {PlantData} plant */
export function showPlant(place, plant) {
  const list = /** @type {HTMLElement} */ (place.previousElementSibling);
  const table = /** @type {HTMLTableElement} */ (list.firstElementChild);
  const rows = [...table.tBodies[0].rows];
  for (const [at, { cells }] of rows.entries()) {
    const cell = cells[MACHINE_COLUMN];
    cell.replaceChildren(element("a", { href: `#machine-${at}-0` }, cell.textContent ?? ""));
    rows[at].dataset.rank = String(plant.machines[at].rank);
  }
  sortable(table, plant.machines);
  list.classList.add("work");
  list.prepend(filters(rows, plant.machines));
  const route = async () => {
    const [at, pointAt] = /^#machine-(\d+)-(\d+)$/.exec(location.hash)?.slice(1).map(Number) ?? [];
    list.hidden = Boolean(plant.machines[at]?.points[pointAt]);
    for (const chart of place.querySelectorAll("div.js-plotly-plot")) Plotly.purge(/** @type {HTMLElement} */ (chart));
    place.replaceChildren();
    place.ariaBusy = "true";
    if (list.hidden) await showMachine(place, plant, at, pointAt);
    place.ariaBusy = "false";
  };
  addEventListener("hashchange", route);
  return route();
}
