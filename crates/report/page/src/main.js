// Brings each of the page's explorers to life.

import { loadCharts } from "./load.js";
import { showPlant } from "./plant.js";
import { showPoint } from "./point.js";
import { showReading } from "./viewer.js";

/** @param {HTMLElement} place */
async function explore(place) {
  const data = vibdx[place.dataset.chunk ?? ""];
  if (place.dataset.kind === "plant") return showPlant(place, /** @type {PlantData} */ (data));
  await loadCharts();
  if (place.dataset.kind === "point") await showPoint(place, /** @type {PointData} */ (data));
  else await showReading(place, /** @type {Comparison} */ (data));
  place.ariaBusy = "false";
}

document.documentElement.classList.add("live");
// A page of many readings draws each as it comes near.
const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearing.unobserve(target);
      explore(/** @type {HTMLElement} */ (target));
    }
  },
  { rootMargin: "100% 0px" },
);
const [firstPlace, ...laterPlaces] = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".explorer"));
explore(firstPlace);
for (const place of laterPlaces) nearing.observe(place);
