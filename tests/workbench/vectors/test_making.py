"""Making and writing vectors."""

import csv
import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from sage.all import ZZ

from curvescope.reference import fourq, kummer
from curvescope.workbench import core, vectors
from curvescope.workbench.runtime import parameter_files
from curvescope.workbench.vectors import Layout
from support.clusters import local_cluster
from support.commands import cli

P = 2**127 - 1
OWN_SET = Path(__file__).parents[3] / "vectors"
REGENERATE = "curvescope vectors all --count 1 -o vectors"


def test_the_projects_own_set_is_fresh(tmp_path):
    assert cli(*REGENERATE.split()[1:-1], tmp_path)[0] == 0
    fresh, kept = ({p.name: p.read_text() for p in f.glob("*.json")} for f in (tmp_path, OWN_SET))
    stale = sorted(name for name in fresh | kept if fresh.get(name) != kept.get(name))
    assert not stale, f"stale: {', '.join(stale)}; run `{REGENERATE}`"


@pytest.mark.parametrize("suffix", ["json", "csv", "rsp"])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("weierstrass", {"intermediates": True}),
        ("weierstrass", {"intermediates": True, "layout": Layout(limb_bits=8, montgomery=True)}),
        ("x25519-randomized", {}),
        ("k163", {"layout": Layout(limb_bits=17, word_order="big")}),
        ("fourq.mul", {"parameters": fourq.derive(), "layout": Layout(montgomery=130)}),
        ("kummer", {"parameters": kummer.toy()}),
    ],
)
def test_what_is_written_reads_back_whole(tmp_path, suffix, name, options):
    made = vectors.make(name, ZZ(2), ZZ(3), **options)
    read = vectors.read(*vectors.write(made, tmp_path / f"v.{suffix}"))
    assert replace(read, operation=made.operation) == made and read.operation.name == name


@pytest.mark.parametrize("layout", [Layout(), Layout(limb_bits=128)])
def test_a_value_of_ours_is_never_taken_for_a_rounded_one(tmp_path, layout):
    made = vectors.make("fourq", 1, constructed=False, layout=layout)
    (case,) = made.cases
    made = replace(made, cases=[replace(case, inputs=case.inputs | {"k": 0x158755232619200000})])
    assert vectors.read(*vectors.write(made, tmp_path / "v.rsp")).cases == made.cases


def test_limbs_order_and_montgomery_form(tmp_path):
    options = ["--count", 1, "--limb-bits", 34, "--word-order", "big", "--montgomery"]
    assert cli("vectors", "fourq", *options, "-o", tmp_path / "v.json")[0] == 0
    document, plain = json.loads((tmp_path / "v.json").read_text()), vectors.make("fourq", 1)
    assert document["layout"] == {"limb_bits": 34, "word_order": "big", "montgomery": 136}

    def whole(limbs):
        return int("".join(f"{int(limb, 16):034b}" for limb in limbs), 2)

    *_, beyond, last = document["cases"]
    assert (len(last["in"]["k"]), len(last["in"]["x0"])) == (8, 4)
    assert whole(last["in"]["k"]) == plain.cases[-1].inputs["k"]
    assert whole(last["out"]["y1"]) == plain.cases[-1].outputs["y1"] * 2**136 % P
    assert (whole(beyond["in"]["x0"]), beyond["reject"]) == (P, "out of range")
    assert cli("verify", tmp_path / "v.json")[0] == 0


def test_a_montgomery_multipliers_edges_lie_in_its_own_words():
    made = vectors.make("fourq.mul", 0, layout=Layout(montgomery=160))
    case = next(c for c in json.loads(made.to_json())["cases"] if c["id"] == "a=p-1 b=2")
    assert case["in"] == {"a": hex(P - 1), "b": "0x2"}
    assert case["out"] == {"result": hex(-2 * pow(2, -160, P) % P)}


def test_intermediate_values_are_those_in_the_hardware():
    (case,) = vectors.make("fourq", 1, constructed=False, intermediates=["entry 3", "affine"]).cases
    assert {name.partition("#")[0] for name in case.steps} == {"entry 3", "affine"}
    assert case.steps["affine#1.Y.im"] == case.outputs["y1"]
    simulation = core("fourq").simulate(**case.inputs)
    simulation.goto(simulation.call("entry 3").stop)
    for name, value in case.steps.items():
        if name.startswith("entry"):
            assert simulation[name.partition(".")[2]] == value


def test_the_same_bytes_anywhere_and_from_the_command_in_the_file(tmp_path):
    parameters = parameter_files.save(tmp_path / "toy.json", "kummer", kummer.toy())

    def made(*arguments):
        path = tmp_path / "v.csv"
        assert cli(*arguments, "--parameters", parameters, "-o", path)[0] == 0
        return path.read_bytes()

    command = ["vectors", "kummer", "--count", 9, "--seed", 4, "--intermediates", "finish"]
    here = made(*command)
    recorded = vectors.read(tmp_path / "v.csv").source.partition(" with the parameters")[0]
    assert made(*shlex.split(recorded)[1:], "--workers", 2) == here
    with local_cluster(1, threads=2) as cluster:
        assert made(*command, "--scheduler", cluster.scheduler_address) == here


def test_an_edited_file_is_replaced_only_by_force(tmp_path):
    path = tmp_path / "v.rsp"
    assert [cli("vectors", "weierstrass", "--seed", s, "-o", path)[0] for s in (1, 2)] == [0, 0]
    path.write_text(edited := path.read_text() + "# my note\n")
    status, _, err = cli("vectors", "weierstrass", "-o", path)
    assert status == 2 and "--force" in err and path.read_text() == edited
    assert cli("vectors", "weierstrass", "--force", "-o", path)[0] == 0
    assert "my note" not in path.read_text()


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    made = vectors.make("weierstrass", 0)
    names = ["=1+1", "#2", 'a,"b";c', "'x"]
    made = replace(made, cases=[replace(made.cases[1], id=name) for name in names])
    (path,) = vectors.write(made, tmp_path / "v.csv")
    assert vectors.read(path).cases == made.cases
    cells = [cell for row in csv.reader(path.read_text().splitlines()) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("k163 --montgomery", "binary"),
        ("x25519 --montgomery", "byte strings"),
        ("kummer.mul --montgomery", "stored words"),
        ("fourq --limb-bits 0", "limb_bits must be from 8"),
        ("fourq.div", "fourq.add, fourq.mul, fourq.sub"),
        ("weierstrass --intermediates triple", "no routine 'triple'; it has load"),
        ("weierstrass --intermediates --count 100000", "limit of 1,000,000"),
        ("weierstrass --core fourq", "does not perform"),
    ],
)
def test_bad_options_write_nothing(tmp_path, arguments, cause):
    status, _, err = cli("vectors", *arguments.split(), "-o", tmp_path / "v.json")
    assert status == 2 and cause in err and not list(tmp_path.iterdir())


def test_the_shortened_table_cannot_be_saved_as_if_it_were_the_cases(tmp_path):
    with pytest.raises(ValueError, match=r"vectors\.write"):
        vectors.make("weierstrass", 1).save(tmp_path / "cases.csv")
    assert not list(tmp_path.iterdir())
