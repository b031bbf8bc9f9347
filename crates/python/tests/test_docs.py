import doctest
import re
import shutil
import subprocess
import sys

import numpy as np
import vibdx
from conftest import RATE, REPOSITORY, bearing


def test_the_manuals_examples_run(dataset, tmp_path):
    shutil.copytree(dataset, tmp_path / "recordings")
    columns = np.column_stack([np.arange(RATE) / RATE, bearing("outer", 7), bearing("normal", 7)])
    np.savetxt(tmp_path / "pump.csv", columns, delimiter=",", header="time,DE,FE", comments="")
    page = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert examples
    (tmp_path / "examples.py").write_text("".join(examples), encoding="utf-8")
    subprocess.run(
        [sys.executable, "-W", "error::UserWarning:__main__", "examples.py"],
        cwd=tmp_path,
        check=True,
        timeout=120,
    )


def test_everything_public_is_documented():
    assert doctest.testmod(vibdx) == (0, 4)
    page = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
    for name in vibdx.__all__:
        assert getattr(vibdx, name).__doc__, name
        assert name[0].isupper() or name in page, name
