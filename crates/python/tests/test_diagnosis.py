import pickle

import numpy as np
import pytest
import vibdx
from conftest import LABELS, ORDERS, RATE, RPM, bearing
from numpy.testing import assert_array_equal

X = bearing("outer", 99)


@pytest.fixture(scope="module")
def model(dataset):
    return vibdx.train(dataset, rate=RATE)


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "pump.csv"
    columns = np.column_stack([np.arange(RATE) / RATE, X, bearing("normal", 0)])
    np.savetxt(path, columns, delimiter=",", header="Time (s),Drive (g),Fan (g)", comments="")
    return path


def test_reading(table):
    channel = vibdx.read(table, "drive")
    assert_array_equal(channel.samples, X)
    assert (channel.rate, channel.unit, channel.column) == (pytest.approx(RATE), "g", 2)
    assert vibdx.read(str(table), 3).name == vibdx.read_all(table)[1].name
    with pytest.raises(ValueError, match=r"Drive.*Fan"):
        vibdx.read(table)
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        vibdx.read(table.with_name("absent.csv"))


@pytest.mark.parametrize("label", LABELS)
def test_verdicts_without_training(label):
    answer = vibdx.diagnose(bearing(label, 5), rate=RATE, rpm=RPM, bearing=6205)
    assert answer["verdict"] == label.replace("normal", "no-fault-found")


def test_a_file_a_channel_and_an_array_are_alike(table):
    machine = {"rpm": RPM, "orders": ORDERS}
    answers = [
        vibdx.diagnose(table, channel="drive", **machine),
        vibdx.diagnose(vibdx.read(table, "drive"), **machine),
        vibdx.diagnose(X, rate=vibdx.read(table, 2).rate, unit="g", **machine),
    ]
    for key in ["channel", "velocity_channel"]:
        assert [answer.pop(key) for answer in answers] == ["Drive (g)", "Drive (g)", ""]
    channels = [answer["findings"][0].pop("channel") for answer in answers]
    assert channels == ["Drive (g)", "Drive (g)", ""]
    assert [answer.pop("file") for answer in answers] == [str(table), *["the signal"] * 2]
    assert answers[0] == answers[1] == answers[2]


def test_a_tachometer_gives_the_speed():
    pulses = np.sin(2 * np.pi * 2 * RPM / 60 * np.arange(RATE) / RATE) > 0
    answer = vibdx.diagnose(X, rate=RATE, tach=pulses, pulses_per_turn=2, orders=ORDERS)
    assert (answer["verdict"], answer["rpm"]) == ("outer", pytest.approx(RPM, rel=1e-3))


def test_a_range_of_speeds_is_searched():
    turns = RPM / 60 * np.arange(RATE) / RATE
    shaft = sum(np.sin(2 * np.pi * k * turns) / k for k in range(1, 5))
    answer = vibdx.diagnose(X + shaft, rate=RATE, rpm=(0.7 * RPM, 1.6 * RPM), orders=ORDERS)
    assert (answer["verdict"], answer["rpm"]) == ("outer", pytest.approx(RPM, rel=2e-3))
    with pytest.raises(ValueError, match="lower first"):
        vibdx.diagnose(X, rate=RATE, rpm=(3300, 1500))


def test_gears_are_examined():
    mesh = np.sin(2 * np.pi * 23 * RPM / 60 * np.arange(RATE) / RATE) + bearing("normal", 0)
    answer = vibdx.diagnose(mesh, rate=RATE, rpm=RPM, gears=(23, 41))
    assert [gear["teeth"] for gear in answer["gears"]] == [23, 41]


def test_overriding_a_files_rate_warns(table):
    with pytest.warns(UserWarning, match="using the given 6000 Hz"):
        vibdx.features(table, channel=2, rate=6000)


def test_a_model_survives_its_file_and_a_pickle(model, tmp_path):
    answer = vibdx.diagnose(X, model, rate=RATE)
    assert (answer["verdict"], model.labels, model.rate) == ("outer", LABELS, RATE)
    model.save(tmp_path / "model")
    for copy in [tmp_path / "model", pickle.loads(pickle.dumps(model))]:
        assert vibdx.diagnose(X, copy, rate=RATE) == answer

    (tmp_path / "model").write_bytes((tmp_path / "model").read_bytes()[:-1])
    with pytest.raises(ValueError, match="damaged"):
        vibdx.Model.load(tmp_path / "model")
    with pytest.raises(FileNotFoundError):
        vibdx.Model.load(tmp_path / "absent")


def test_arrays_and_a_dictionary_train_the_same_model(model, files):
    arrays, labels = map(np.load, files), [path.parent.name for path in files]
    again = vibdx.train(arrays, labels, pipeline=model.pipeline, rate=RATE)
    assert pickle.dumps(again) == pickle.dumps(model)


def test_a_common_rate_gives_the_features_of_a_mixed_data_set():
    recordings = [(X, RATE), (bearing("normal", 0, RATE, 2 * RATE), 2 * RATE)]
    channels = [vibdx.Channel(x, rate, "", 1, None, None, None) for x, rate in recordings]
    together = vibdx.feature_table(channels, "ab", pipeline="emd-lpp-bpnn-svm")
    alone = [vibdx.features(each, "emd-lpp-bpnn-svm", common_rate=RATE) for each in channels]
    assert_array_equal(np.vstack([each.values for each in alone]), together.values)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda _: vibdx.diagnose(X, rpm=RPM, bearing="6205"), ValueError, "`rate`"),
        (lambda files: vibdx.features(files[0]), ValueError, "`rate`"),
        (lambda _: vibdx.diagnose(X, rate=RATE, bearing="6205"), ValueError, "`rpm`"),
        (lambda _: vibdx.diagnose(X, rate=RATE, rpm=RPM, bearing="x"), ValueError, "catalogue"),
        (lambda _: vibdx.features(X, fs=RATE), TypeError, "fs"),
        (lambda _: vibdx.features(X, rate=np.nan), ValueError, "`rate`"),
        (lambda _: vibdx.features(X, rate=RATE, channel=1), ValueError, "only a file"),
        (lambda _: vibdx.features(X[:99], rate=RATE), ValueError, "too short"),
        (lambda _: vibdx.features(X, "fast", rate=RATE), ValueError, "robust"),
        (lambda _: vibdx.features(X, {"segmnt": 9}, rate=RATE), ValueError, "segmnt"),
        (lambda _: vibdx.features(X, rate=RATE, common_rate=2 * RATE), ValueError, "lowest"),
        (lambda _: vibdx.train([X, X], rate=RATE), ValueError, "`labels`"),
        (lambda _: vibdx.train([X, X], ["a"], rate=RATE), ValueError, "one entry"),
        (lambda _: vibdx.train([X, X], ["a", "a"], rate=RATE), ValueError, "single class"),
        (lambda _: vibdx.train([], [], rate=RATE), ValueError, "no recordings"),
    ],
)
def test_mistakes_name_the_remedy(call, error, words, files):
    with pytest.raises(error, match=words):
        call(files)


def test_a_machine_file_serves_files_and_arrays(tmp_path):
    machine = tmp_path / "pump.toml"
    machine.write_text(
        "rpm = 1500\nrate = 5000\ngroup = 2\nsupport = 'rigid'\n[[shaft]]\nblades = 6\n"
        "[[sensor]]\nsensitivity = '100 mV/g'"
    )
    volts = 0.02 * np.sin(2 * np.pi * 25 * np.arange(10_000) / 5000)
    np.save(tmp_path / "a.npy", volts)
    exact = 0.2 * 9806.65 / (2 * np.pi * 25) / np.sqrt(2)
    for recording in [volts, tmp_path / "a.npy", vibdx.read(tmp_path / "a.npy")]:
        answer = vibdx.diagnose(recording, machine=machine)
        assert (answer["velocity_mm_s"], answer["zone"]) == (pytest.approx(exact, rel=1e-3), "D")
    assert [one["hz"] for one in vibdx.forcing_frequencies(machine=machine)] == [25, 150]

    machine.write_text("\nrmp = 1500")
    with pytest.raises(ValueError, match=r"line 2.*did you mean `rpm`"):
        vibdx.diagnose(volts, machine=machine)


def test_a_model_names_what_was_wrong_with_a_recording() -> None:
    rng = np.random.default_rng(0)
    quiet, loud, spoilt = (level * rng.standard_normal(8192) for level in (1, 10, 1))
    model = vibdx.train([quiet, loud], ["quiet", "loud"], rate=12_000)
    spoilt[100] = -9999
    answer = vibdx.diagnose(spoilt, model, rate=12_000)
    assert (answer["verdict"], answer["problems"][0]["problem"]) == ("quiet", "outliers")
    assert answer["confidence"] == pytest.approx(answer["probabilities"]["quiet"] / 2)
    assert vibdx.diagnose(quiet.clip(-1, 1), model, rate=12_000)["verdict"] == "unknown"


def test_a_reference_may_be_an_array_a_file_or_a_list(tmp_path):
    seconds = np.arange(24_000) / 12_000

    def shaking(size, seed):
        noise = np.random.default_rng(seed).normal(0, 0.05, seconds.size)
        return noise + size * np.sin(2 * np.pi * 29.7 * seconds)

    np.save(tmp_path / "good.npy", shaking(0.1, 1))
    for reference in [shaking(0.1, 1), tmp_path / "good.npy", [tmp_path, shaking(0.05, 2)]]:
        answer = vibdx.diagnose(shaking(0.5, 3), reference=reference, rate=12_000, rpm=1780)
        assert (answer["verdict"], answer["urgency"]) == ("rotor", "plan")
    assert "unit" in vibdx.diagnose(shaking(0.5, 3), rate=12_000, rpm=1780)["not_checked"]["rotor"]


def test_a_report_is_written_with_its_reference(tmp_path):
    good, now = np.random.default_rng(1).normal(size=(2, 24_000))
    np.save(tmp_path / "good.npy", good)
    given = {"reference": tmp_path / "good.npy", "rate": 12_000, "rpm": 1780, "unit": "g"}
    answer = vibdx.diagnose(now, report=tmp_path / "now.html", **given)
    assert answer == vibdx.diagnose(now, **given)
    page = (tmp_path / "now.html").read_text(encoding="utf-8")
    assert answer["action"] in page
    assert 'class="explorer"' in page and "good.npy" in page
    with pytest.raises(ValueError, match=r"good\.npy.*\.html"):
        vibdx.diagnose(now, report=tmp_path / "good.npy", **given)
