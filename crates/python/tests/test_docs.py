import doctest
import re
import shutil
import subprocess
import sys

import numpy as np
import vibdx
from conftest import RATE, REPOSITORY, bearing
from matplotlib.image import imread


def run_examples(name, folder):
    page = (REPOSITORY / "docs" / name).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert examples
    (folder / "examples.py").write_text("".join(examples), encoding="utf-8")
    command = [sys.executable, "-W", "error::UserWarning:__main__", "examples.py"]
    subprocess.run(command, cwd=folder, check=True, timeout=120)


def test_the_manuals_examples_run(dataset, tmp_path):
    shutil.copytree(dataset, tmp_path / "recordings")
    columns = np.column_stack([np.arange(RATE) / RATE, bearing("outer", 7), bearing("normal", 7)])
    np.savetxt(tmp_path / "pump.csv", columns, delimiter=",", header="time,DE,FE", comments="")
    run_examples("python.md", tmp_path)


def test_the_worked_example_gives_a_table_and_a_figure(tmp_path):
    run_examples("researchers.md", tmp_path)
    table = (tmp_path / "table.tex").read_text(encoding="utf-8")
    rows = [line.split(" & ") for line in table.splitlines() if line.count(" & ") == 7]
    assert [row[0] for row in rows] == ["Method", "VMD + permutation", *vibdx.presets()]
    assert imread(tmp_path / "figure.png").std() > 0.1


def test_everything_public_is_documented():
    assert doctest.testmod(vibdx) == (0, 4)
    page = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
    for name in vibdx.__all__:
        assert getattr(vibdx, name).__doc__, name
        assert name[0].isupper() or name in page, name


def test_the_wheels_licences_are_the_projects():
    for name in ("LICENSE-APACHE", "LICENSE-MIT"):
        assert (REPOSITORY / "crates/python" / name).read_bytes() == (
            REPOSITORY / name
        ).read_bytes()


def test_the_package_carries_the_command_line(tmp_path):
    def run(*words):
        line = [sys.executable, "-m", "vibdx", *words]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert "6205" in run("bearings").stdout
    assert run("bearings", "--no-such-flag").returncode == 2
    np.save(tmp_path / "bare.npy", bearing("outer", 7))
    failed = run("-v", "diagnose", "bare.npy")
    assert failed.returncode == 1
    assert "--rate" in failed.stderr
