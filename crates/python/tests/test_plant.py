"""Folders of recordings: diagnosed, inspected and monitored, here and on a cluster."""

import os
import sys

import numpy as np
import pytest
import vibdx
from conftest import RATE, bearing
from distributed import Client, LocalCluster, WorkerPlugin


@pytest.fixture
def plant(tmp_path):
    folder = tmp_path / "plant"
    for place, point in enumerate(["pump/DE", "pump/NDE", "fan"]):
        (folder / point).mkdir(parents=True)
        for month in range(1, 9):
            label = "outer" if point == "pump/NDE" and month > 5 else "normal"
            np.save(folder / point / f"2026-{month:02}-15.npy", bearing(label, 10 * place + month))
    for machine in ("pump", "fan"):
        description = f"rate = {RATE}\nrpm = 1800\n[[shaft]]\nbearings.drive-end = '6205'"
        (folder / machine / "machine.toml").write_text(description)
    return folder


def test_the_results_are_those_of_the_command_line(plant, cli, tmp_path):
    outputs = {"out": tmp_path / "work.csv", "report": tmp_path / "work.html"}
    found = vibdx.monitor(plant, **outputs)
    assert found.machines == cli("monitor", plant, "--json", "--out", tmp_path / "theirs.csv")
    assert found.readings == cli("monitor", plant, "--json", "--each")
    assert (found.machines[0]["point"], found.machines[0]["suspect"]) == ("NDE", "outer")
    assert outputs["out"].read_bytes() == (tmp_path / "theirs.csv").read_bytes()
    assert "pump" in outputs["report"].read_text(encoding="utf-8") and found.plot().lines
    file = plant / "fan/2026-01-15.npy"
    assert [vibdx.inspect(file, report=outputs["report"])] == cli("inspect", file, "--json")
    answers = cli("diagnose", plant / "pump/NDE", "--json")
    (plant / "pump/NDE/cut.npy").write_bytes(file.read_bytes()[:200])
    with pytest.warns(UserWarning, match="1 of 9 files failed"):
        *ours, failure = vibdx.diagnose_all(plant / "pump/NDE", report=outputs["report"])
    assert ours == answers and "cut.npy" in str(failure)


def test_a_state_goes_on_and_gives_the_whole_history(plant, tmp_path):
    late = plant / "pump/NDE/2026-08-15.npy"
    late.rename(tmp_path / "late.npy")
    assert len(vibdx.monitor(plant, state=tmp_path / "state", settle=0).readings) == 23
    (tmp_path / "late.npy").rename(late)
    again = vibdx.monitor(plant, state=tmp_path / "state", settle=0)
    assert len(again.readings) == 24
    assert again.machines[0]["file"] == str(late)


class LittleMemory(WorkerPlugin):
    def setup(self, worker):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@pytest.mark.skipif(sys.platform != "linux", reason="limits the memory as Linux does")
def test_on_a_cluster_only_the_file_that_kills_workers_is_blamed(plant, tmp_path):
    expected = vibdx.monitor(plant)
    # A file without blocks on the disk, whose samples take more memory than a worker has.
    fatal = plant / "fan/2026-04-20.npy"
    np.lib.format.open_memmap(fatal, "w+", np.int16, (150_000_000,))
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    # Dask then blames whatever runs beside it.
    strict = {"scheduler_kwargs": {"allowed_failures": 0}, "silence_logs": 100}
    with LocalCluster(n_workers=1, **options, **strict) as cluster, Client(cluster) as client:
        LittleMemory.__module__ = "__main__"
        client.register_plugin(LittleMemory())
        files = [fatal, *sorted(plant.glob("pump/DE/*"))]
        with pytest.warns(UserWarning, match=rf"1 of 9 files failed.*{fatal.name}: it killed"):
            vibdx.map_files(client, vibdx.diagnose, files)
        with pytest.warns(UserWarning, match=rf"1 of 25 files were skipped.*{fatal.name}.*killed"):
            found = vibdx.monitor(os.path.relpath(plant), client=client, report=tmp_path / "a.html")
    keys = ["machine", "point", "time", "state", "urgency", "findings"]
    judged = [[one[key] for key in keys] for one in found.readings if one["state"] != "skipped"]
    assert sorted(judged, key=str) == sorted(
        ([one[k] for k in keys] for one in expected.readings), key=str
    )
    assert found.machines[0]["point"] == "NDE"
