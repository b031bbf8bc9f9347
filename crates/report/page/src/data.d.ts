// What `crates/report/src/explorer` writes into a page.

/** Evenly spaced values. */
interface Packed {
  /** Seconds or Hz from one to the next. */
  step: number;
  /** What a whole number is multiplied by. Of a spectrum, that gives decibels. */
  scale: number;
  /** Values in a bin of a spectrum; 0 for a waveform. */
  perBin: number;
  /** Base64 of gzip of 16-bit numbers: all the high bytes, then all the low ones. */
  data: string;
}

type Quantity = "acceleration" | "velocity" | "displacement";

interface ChannelData {
  name: string;
  /** With one, the values are in g, mm/s or µm. */
  quantity: Quantity | null;
  unit: string | null;
  waveform: Packed | null;
  /** Peak amplitudes. */
  spectrum: Packed | null;
  envelope: Packed | null;
  /** In Hz, that the envelope is of. */
  band: [number, number];
  /** What was left out to keep the page small. */
  note: string | null;
}

interface Marker {
  name: string;
  hz: number | null;
  /** Of the first shaft, unless it does not follow that. */
  order: number | null;
}

interface FindingData {
  title: string;
  channel: string;
  linesHz: number[];
  inEnvelope: boolean;
}

interface Reading {
  name: string;
  rpm: number | null;
  /** Without a rate, a second stands for a sample. */
  hasRate: boolean;
  channels: ChannelData[];
  markers: Marker[];
  findings: FindingData[];
}

interface Visit {
  name: string;
  sequence: number;
  time: string | null;
  state: string;
  urgency: string;
  summary: string;
  index: number | null;
  velocity: number | null;
  rms: number | null;
  reading: Reading | null;
}

interface PointData {
  visits: Visit[];
  /** The sequence number of the visit that the others are laid over. */
  reference: number | null;
  /** From zone A to B, B to C and C to D, in mm/s. */
  limits: number[];
  thresholds: [number, number];
  repairs: string[];
  rmsUnit: string | null;
}

interface Comparison {
  reading: Reading;
  reference: Reading | null;
}

interface PointEntry {
  name: string;
  urgency: string;
  summary: string;
  chunk: string;
}

interface MachineEntry {
  name: string;
  /** From 0 for `none` to 3 for `now`; -1 if it cannot be told. */
  rank: number;
  overdue: boolean;
  points: PointEntry[];
}

interface PlantData {
  /** In the order of the work list's rows. */
  machines: MachineEntry[];
  /** The folder beside the page that has the chunks, unless the page has them. */
  folder: string | null;
}

declare var vibdx: Record<string, unknown>;
declare var Plotly: typeof import("plotly.js");
