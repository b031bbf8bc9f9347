"""What `cargo xtask bench` measures: `run.py XTASK BINARY FOLDER [STAGE...]`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from processes import Bench, Cost

Row = list[str]


@dataclass(frozen=True)
class Group:
    """Stages that take one kind of input, each with its peers."""

    kind: str
    sizes: list[int]
    peers: dict[str, list[str]]
    # A peer that is far behind is left out above this size.
    largest: dict[str, int] = field(default_factory=dict)


SAMPLES, ROWS, FILES = [256, 1024, 10_240], [100, 1000, 10_000], [10_000, 1_000_000, 10_000_000]
RECORDINGS = [4096, 48_000, 480_000]
SIFTERS = ["modewise", "pyemd-rs"]
TABLES = {
    "decompositions": [
        Group(
            "signal.npy",
            [256, 1024, 16_384, 131_072],
            {"eemd": ["modewise", "PyEMD"]},
            {"PyEMD": 1024},
        ),
        Group("signal.npy", SAMPLES, {"emd": [*SIFTERS, "PyEMD"]}),
        Group("signal.npy", SAMPLES, {"ceemdan": SIFTERS, "iceemdan": SIFTERS}),
        Group("signal.npy", [1024, 16_384, 131_072], {"vmd": ["fast-vmdpy", "vmdrs-py"]}),
    ],
    "analysis": [
        Group(
            "signal.npy",
            RECORDINGS,
            {
                "wavelet-packets": ["PyWavelets"],
                "envelope-spectrum": ["SciPy"],
                "kurtogram": ["openconmo"],
            }
            | {stage: ["NumPy"] for stage in ["coherence", "med", "order-tracking"]},
        ),
        Group("signal.npy", RECORDINGS[:2], {"momeda": ["NumPy"]}),
    ],
    "entropies": [
        Group("signal.npy", SAMPLES, {"envelope": ["SciPy"]}),
        Group(
            "signal.npy",
            SAMPLES,
            {s: ["antropy"] for s in ["permutation", "spectral", "sample", "approximate"]},
        ),
        Group("signal.npy", SAMPLES, {s: ["EntropyHub"] for s in ["dispersion", "fuzzy"]}),
        Group("signal.npy", SAMPLES[:2], {"refined-composite": ["EntropyHub"]}),
    ],
    "learning": [
        Group("clusters.npy", ROWS, {s: ["scikit-learn"] for s in ["pca", "kpca", "lgpe"]}),
        Group("clusters.npy", ROWS, {s: ["tapkee"] for s in ["lpp", "lltsa"]}),
        Group(
            "clusters.npy", ROWS, {s: ["scikit-learn"] for s in ["svm", "knn", "bpnn", "logistic"]}
        ),
    ],
    "files": [
        Group("table.csv", FILES, {"csv": ["Polars", "pyarrow", "pandas"]}),
        Group("table.parquet", FILES, {"parquet": ["Polars", "pyarrow"]}),
        Group("logged.tdms", FILES, {"tdms": ["npTDMS"]}),
        Group("plain.h5", FILES, {"hdf5": ["h5py"]}),
        Group("plain.mat", FILES, {"mat": ["SciPy"]}),
        Group("zipped.mat", FILES, {"zipped-mat": ["SciPy"]}),
        Group("sound.wav", FILES, {"wav": ["SciPy"]}),
        Group("signal.npy", FILES, {"resample": ["SciPy"]}),
    ],
}
NOT_IN_PYTHON = {"pca", "kpca", "svm", "knn", "bpnn", "logistic", "order-tracking"}
RACE_HEADER = "Stage,Size,Fastest peer,Library,Python,Command line,Peak MB: ours / peer,Other peers"


def command_line(bench: Bench, table: str, stage: str, path: Path) -> Cost | None:
    # The command line takes VMD's default tolerance, and so fewer steps.
    if table == "decompositions" and stage != "vmd":
        out = bench.folder / "modes.npy"
        return bench.command("decompose", path, "--method", stage, "--imfs", 9, "--out", out)
    if table == "files" and stage != "resample":
        return bench.command("inspect", path, "--channel", 1 if stage == "wav" else "b")
    return None


def times(ratio: float) -> str:
    return f"{ratio:.{1 if ratio < 100 else 0}f}×"


def race(bench: Bench, table: str, group: Group, stage: str, size: int) -> Row:
    path = bench.input(group.kind, size)
    entered = [peer for peer in group.peers[stage] if size <= group.largest.get(peer, size)]
    peers = [(peer, bench.package(peer, stage, path)) for peer in entered]
    (fastest, peer), *others = sorted(peers, key=lambda entry: entry[1].seconds)
    library = bench.library(stage, path)
    python = None if stage in NOT_IN_PYTHON else bench.package("vibdx", stage, path)
    ours = [library, python, command_line(bench, table, stage, path)]
    return [
        stage,
        f"{size:,}",
        f"{fastest}, {float(f'{1000 * peer.seconds:.3g}'):g} ms",
        *(times(peer.seconds / cost.seconds) if cost else "–" for cost in ours),
        f"{library.megabytes:.0f} / {peer.megabytes:.0f}",
        ", ".join(f"{name} {times(cost.seconds / library.seconds)}" for name, cost in others),
    ]


def pair(job: str, sizes: dict[str, Cost]) -> Row:
    first, second = sizes.values()
    cells = [f"{size}: {c.seconds:.3g} s, {c.megabytes:.0f} MB" for size, c in sizes.items()]
    return [job, *cells, f"{second.seconds / first.seconds:.2f}"]


def scaling(bench: Bench) -> Iterator[Row]:
    def grown(job: str, kind: str, unit: str, size: int, cost: Callable[[Path], Cost]) -> Row:
        return pair(job, {f"{n:,} {unit}": cost(bench.input(kind, n)) for n in [size, 10 * size]})

    def learn(verb: str, preset: str, path: Path, threads: int) -> Cost:
        out = bench.folder / ("model.vibdx" if verb == "train" else "features.npy")
        flags = ["--pipeline", preset, "--rate", 48_000, "--out", out]
        return bench.command(verb, path, *flags, threads=threads)

    def diagnose(path: Path) -> Cost:
        return bench.command("diagnose", path, "--rate", 48_000, *machine)

    def tracked(path: Path) -> Cost:
        flags = ["--channel", 1, "--tach", 2, "--bearing", 6205]
        return bench.command("diagnose", path, "--rate", 48_000, *flags)

    def monitor(path: Path) -> Cost:
        flags = ["--baseline", 60, "--rate", 25_600, "--json"]
        return bench.command("monitor", "-", *flags, *machine, stdin=path)

    machine = ["--rpm", 1800, "--bearing", 6205]
    batch = bench.input("segments", 2000)
    costs = {f"{n} thread{'s' * (n - 1)}": learn("features", "eemd-lgpe", batch, n) for n in [2, 1]}
    yield pair("`features`, `eemd-lgpe`, 2,000 segments", costs)
    yield grown("EEMD", "signal.npy", "samples", 100_000, lambda p: bench.library("eemd", p))
    yield grown("`diagnose`, 48 kHz", "signal.npy", "samples", 480_000, diagnose)
    yield grown("`diagnose`, three axes at 48 kHz", "axes.npy", "samples", 480_000, diagnose)
    yield grown("`diagnose --tach`, 48 kHz", "pulsed.npy", "samples", 2_500_000, tracked)
    yield grown("`monitor -`, 25.6 kHz", "stream.txt", "s of signal", 360, monitor)
    for preset in ["robust", "eemd-lgpe", "emd-lpp-bpnn-svm"]:
        costs = {
            f"{n:,} segments": learn("train", preset, bench.input("segments", n), 2)
            for n in [2000, 20_000]
        }
        yield pair(f"`train`, `{preset}`, 2 threads", costs)


def write(path: Path, header: str, rows: Iterable[Row]) -> None:
    """Prints a Markdown table as it is measured, and saves it."""
    columns, lines = header.split(","), list[str]()
    for row in rows:
        new = [row] if lines else [columns, ["---"] * len(columns), row]
        lines += ["| " + " | ".join(cells) + " |" for cells in new]
        print(*lines[-len(new) :], sep="\n", flush=True)
    if lines:
        path.write_text("\n".join(lines) + "\n")
        print()


def main() -> None:
    bench, chosen = Bench(*map(Path, sys.argv[1:4])), set(sys.argv[4:])
    stages = [(t, g, stage) for t, groups in TABLES.items() for g in groups for stage in g.peers]
    names = [*TABLES, "scaling", *(stage for _, _, stage in stages)]
    if unknown := chosen.difference(names):
        sys.exit(f"error: no stage is named {min(unknown)}; they are {', '.join(names)}")
    wanted = [entry for entry in stages if not chosen or chosen & {entry[0], entry[2]}]
    for table in TABLES:
        own = [entry for entry in wanted if entry[0] == table]
        rows = (race(bench, *entry, size) for entry in own for size in entry[1].sizes)
        write(bench.folder / f"{table}.md", RACE_HEADER, rows)
    if not chosen or "scaling" in chosen:
        write(bench.folder / "scaling.md", "Job,First,Second,Ratio of times", scaling(bench))


if __name__ == "__main__":
    main()
