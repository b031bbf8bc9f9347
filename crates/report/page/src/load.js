// The page's data, and the chart library.

import { element } from "./dom.js";

/** @param {string} base64 */
function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @type {Promise<void> | undefined} */
let library;

/** It is unpacked when the first chart needs it, so that a work list does not wait for it. */
export function loadCharts() {
  library ??= inflate(document.getElementById("charts")?.textContent ?? "")
    .text()
    .then((script) => document.head.append(element("script", {}, script)));
  return library;
}

/** A page on a disk may load a script beside it, but not fetch it. @param {string} name @param {string | null} folder */
export async function loadChunk(name, folder) {
  if (!(name in vibdx)) {
    const script = element("script", { src: `${encodeURIComponent(folder ?? "")}/${name}.js` });
    await new Promise((resolve, reject) => {
      script.onload = resolve;
      script.onerror = () => reject(new Error(`Its data is missing: keep the folder ${folder} beside this page.`));
      document.head.append(script);
    });
  }
  return vibdx[name];
}

/** @type {WeakMap<Packed, Promise<Float32Array>>} */
const unpacked = new WeakMap();

/** @param {Packed} packed */
export function unpack(packed) {
  const decode = async () => {
    const bytes = new Uint8Array(await inflate(packed.data).arrayBuffer());
    const values = new Float32Array(bytes.length / 2);
    for (let i = 0; i < values.length; i++) {
      const value = (((bytes[i] << 24) >> 16) | bytes[values.length + i]) * packed.scale;
      values[i] = packed.perBin ? 10 ** (value / 20) : value;
    }
    return values;
  };
  const values = unpacked.get(packed) ?? decode();
  unpacked.set(packed, values);
  return values;
}
