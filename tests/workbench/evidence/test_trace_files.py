"""Saved power traces, as NumPy and SCALib read them."""

from random import Random

import numpy as np
import pytest
from scalib.metrics import SNR, Ttest

from curvescope.hdl.base.design import Command
from curvescope.hdl.microcode import Datapath, Machine, Phase, Routine
from curvescope.hdl.units.modular import ModularAdder
from curvescope.workbench import core
from curvescope.workbench.evidence import power, trace_files
from curvescope.workbench.evidence.trace_files import save_traces
from support import toys

P = 2**89 - 1
#: The usual threshold of a leakage test.
LEAKS = 4.5


def double(x):
    return x + x


def mix(x, k):
    return x + k


@pytest.fixture(scope="module")
def adder():
    """It doubles a public x, and then adds the secret k."""
    program = [Phase("public", Routine(double, "x")), Phase("secret", Routine(mix, "x"))]
    command = Command("blend", {"k": 89, "x": 89}, {"x": 89})
    return core(Machine(Datapath(P, [ModularAdder(P)]), program, [command]).design("blender"))


def runs(subject, requests):
    return (subject.simulate(request, engine="amaranth") for request in requests)


def numbers(rows):
    return [int.from_bytes(row.tobytes(), "little") for row in rows]


def test_a_file_holds_the_traces_with_their_inputs_and_no_pickle(adder, tmp_path):
    requests = [{"k": P - 1, "x": 2**70}, {"k": 0, "x": 5}]
    saved = dict(
        np.load(save_traces(runs(adder, requests), tmp_path / "a.npz"), allow_pickle=False)
    )
    assert saved["traces"].tolist() == [list(power.switching(sim)) for sim in runs(adder, requests)]
    assert saved["input_k"].shape == (2, 12) and saved["input_k"].dtype == np.uint8
    assert numbers(saved["input_k"]) == [P - 1, 0] and numbers(saved["input_x"]) == [2**70, 5]
    assert numbers(saved["output_x"]) == [2**71 - 1, 10]
    assert str(saved["model"]).startswith("Simulated, not measured")
    assert (saved["format"], saved["core"]) == ("curvescope-traces/1", "blender")


def test_a_window_has_the_cycles_of_its_trigger_and_short_rows_are_padded(tmp_path):
    probed = core(toys.machine().design("toy")).with_trigger("swap")
    sims = list(runs(probed, [{"k": 3, "x": 7}, {"k": 1, "x": 7}, {"k": 3, "x": 0}]))
    saved = np.load(save_traces(sims, tmp_path / "a.npz", window=True))
    for sim, trace, cycles in zip(sims, saved["traces"], saved["cycles"], strict=True):
        calls = [call for call in sim.calls() if call.name == "swap"]
        expected = [cycle + 1 for call in calls for cycle in range(call.start, call.stop)]
        padding = len(trace) - len(expected)
        assert cycles.tolist() == expected + [-1] * padding
        assert trace.tolist() == power.switching(sim)[expected].tolist() + [0] * padding
    assert saved["status"].tolist() == [0, 0, 1] and saved["window"] == "swap"
    with pytest.raises(ValueError, match="'swap' is never high"):
        save_traces(sims[2:], tmp_path / "b.npz", window=True)


@pytest.fixture(scope="module")
def campaign(adder, tmp_path_factory):
    """For each phase, noisy traces of a fixed key and of random ones in turn."""
    random, found = Random(1), {}
    requests = [{"k": i % 2 * random.randrange(P), "x": random.randrange(P)} for i in range(60)]
    for phase in ("public", "secret"):
        path = tmp_path_factory.mktemp("traces") / f"{phase}.npz"
        saved = np.load(save_traces(runs(adder.with_trigger(phase), requests), path, window=True))
        noise = np.random.default_rng(1).integers(-3, 4, saved["traces"].shape, np.int16)
        found[phase] = saved["traces"] + noise, saved["input_k"].any(axis=1).astype(np.uint16)
    return found


def largest_t(traces, groups):
    test = Ttest(d=1)
    test.fit_u(traces, groups)
    return np.abs(test.get_ttest()).max()


def test_scalib_finds_the_key_where_it_is_used(campaign):
    traces, has_random_key = campaign["secret"]
    assert largest_t(traces, has_random_key) > 2 * LEAKS
    snr = SNR(nc=2)
    snr.fit_u(traces, has_random_key[:, None])
    assert snr.get_snr().max() > 1


def test_scalib_finds_nothing_before_that_nor_between_two_like_groups(campaign):
    assert largest_t(*campaign["public"]) < LEAKS
    traces, _ = campaign["secret"]
    assert largest_t(traces, (np.arange(len(traces)) // 2 % 2).astype(np.uint16)) < LEAKS


def test_bad_runs_are_named_and_leave_the_old_file(adder, tmp_path, monkeypatch):
    (path := tmp_path / "old.npz").write_text("old")
    request = {"k": 1, "x": 2}
    one, probed = (next(runs(each, [request])) for each in (adder, adder.with_trigger("public")))
    for given, options, message in [
        ([], {}, "no runs"),
        ([one], {"window": True}, "needs a trigger"),
        ([one, probed], {}, "run 2 is of another core"),
        ([adder.simulate(request, request, engine="amaranth")], {}, "this run has 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            save_traces(given, path, **options)
    with pytest.raises(ValueError, match=r"ends in \.npz"):
        save_traces([one], tmp_path / "a.npy")
    monkeypatch.setattr(trace_files, "_MOST_SAMPLES", one.length)
    with pytest.raises(ValueError, match="pass the limit"):
        save_traces([one, one], path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
