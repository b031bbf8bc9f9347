import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import vibdx
from numpy.testing import assert_array_equal

# Each would take minutes. A second thread sends Ctrl-C, which it can do only if the GIL is free.
INTERRUPTED = """
import os, signal, threading
import numpy as np, vibdx

x = np.random.default_rng(0).normal(size=500_000)
vibdx.BpnnSvm
# A job started in the background would ignore it.
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(vibdx.eemd(x[:256], 2).real_imfs)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
@pytest.mark.parametrize(
    "call",
    [
        "vibdx.eemd(x[:50_000], trials=100_000)",
        "vibdx.fuzzy_entropy(x)",
        "vibdx.EntropyFeatures(trials=1000, sifts=1000).fit_transform(x.reshape(-1, 500))",
        "vibdx.BpnnSvm(epochs=1_000_000).fit(x.reshape(-1, 5), x[::-1][:100_000] > 0)",
    ],
)
def test_ctrl_c_ends_a_call_and_the_next_one_works(call):
    done = subprocess.run(
        [sys.executable, "-c", INTERRUPTED.format(call=call)],
        env=os.environ | {"RAYON_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert (done.stdout, done.stderr) == ("2\n", "")


SIGNALS = np.random.default_rng(0).normal(size=(4, 512))


def test_threads_share_the_package():
    with ThreadPoolExecutor(4) as threads:
        for modes, x in zip(threads.map(vibdx.eemd, SIGNALS), SIGNALS, strict=True):
            assert_array_equal(modes.imfs, vibdx.eemd(x).imfs)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_does_not_wait_for_its_parents_threads():
    expected = vibdx.eemd(SIGNALS[0])
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(vibdx.eemd, SIGNALS[:1]).get(60).imfs, expected.imfs)
