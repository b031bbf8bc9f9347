import os
import signal

import numpy as np
import pytest
import vibdx
from conftest import RATE
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal
from scipy.io import wavfile


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_features_are_those_of_the_data_set(client, dataset, files):
    options = {"pipeline": "emd-lpp-bpnn-svm", "rate": RATE}
    results = vibdx.map_files(client, vibdx.features, files, **options)
    table = vibdx.feature_table(dataset, **options)
    assert_array_equal(np.vstack([result.values for result in results]), table.values)


def test_a_bad_file_does_not_stop_the_others(client, dataset, files):
    options = {"model": vibdx.train(dataset, rate=RATE), "rate": RATE}
    with pytest.warns(UserWarning, match=r"1 of 7 files failed.*absent\.npy"):
        failure, *rest = vibdx.map_files(
            client, vibdx.diagnose, [dataset / "absent.npy", *files], **options
        )
    assert isinstance(failure, FileNotFoundError)
    assert rest == [vibdx.diagnose(path, **options) for path in files]
    assert vibdx.map_files(client, vibdx.diagnose, []) == []


def test_features_at_mixed_rates_are_not_passed_off_as_alike(client, tmp_path):
    paths = [tmp_path / "slow.wav", tmp_path / "fast.wav"]
    for path, rate in zip(paths, [8000, 16_000], strict=True):
        wavfile.write(path, rate, np.random.default_rng(0).normal(size=4096))
    with pytest.warns(UserWarning, match="common_rate=8000"):
        vibdx.map_files(client, vibdx.features, paths)
    results = vibdx.map_files(client, vibdx.features, paths, common_rate=8000)
    assert [len(result.values) for result in results] == [4, 2]


@pytest.mark.skipif(os.name != "posix", reason="sends SIGKILL")
def test_a_worker_killed_midway_loses_nothing(client, files, tmp_path):
    victim, fatal, rate = tmp_path / "victim", files[3], RATE

    def features_or_die_once(path):
        result = vibdx.features(path, "emd-lpp-bpnn-svm", rate=rate)
        if path == fatal and not victim.exists():
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    workers = set(client.run(os.getpid).values())
    results = vibdx.map_files(client, features_or_die_once, files)
    assert len(workers) == 2
    assert int(victim.read_text()) in workers
    for path, result in zip(files, results, strict=True):
        assert_array_equal(
            result.values, vibdx.features(path, "emd-lpp-bpnn-svm", rate=RATE).values
        )
