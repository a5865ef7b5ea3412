"""The proof of a loop that is wired by hand, and faults planted in its Verilog and its formulas."""

import re
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import chain
from random import Random

import pytest

from curvescope.hdl.base.integers import join, split
from curvescope.hdl.families.k163 import accumulator, formulas, ladder
from curvescope.reference import k163
from curvescope.workbench import core
from curvescope.workbench.evidence.proofs import prove
from curvescope.workbench.evidence.proofs.gates.logic import Evaluation, Lanes
from curvescope.workbench.evidence.proofs.gates.reading import modules_below, read_component
from curvescope.workbench.evidence.proofs.loops import counterexample
from curvescope.workbench.evidence.proofs.loops.proof import wiring_finding
from curvescope.workbench.evidence.proofs.report import weakest
from curvescope.workbench.evidence.proofs.units import multiplier_findings
from curvescope.workbench.families.k163.laws import laws

TOY = k163.derive(7, 0)


def prove_loop(loop, netlist, verilog=None):
    """The wiring and each multiplier, in the netlist's own text or in `verilog`, a changed copy."""
    if verilog is not None:
        netlist = copy(netlist)
        netlist.verilog = verilog
    return [wiring_finding(loop, netlist), *multiplier_findings(loop, netlist)]


@pytest.fixture(autouse=True)
def give_up_early(monkeypatch):
    monkeypatch.setattr(counterexample, "MOST_CYCLES", 300)


@cache
def toy():
    return core("k163", TOY.parameters(), main=3)


def text_of(subject):
    return modules_below(subject.netlist.verilog, subject.netlist.component("main.loop")[0])


def with_text(subject, text):
    netlist = copy(subject.netlist)
    netlist.verilog = text
    return netlist


def planted(old, new, subject=None):
    subject = subject or toy()
    text, count = re.subn(old, new, text_of(subject), count=1)
    assert count
    return wiring_finding(subject.design.loops["main"], with_text(subject, text))


def test_the_real_loop_is_proved_and_its_assumptions_are_stated():
    report = prove("k163", links=["rom"])
    assert [each.outcome for each in report.findings] == ["proved"] * 5
    assert sum("wired loop" in each for each in report.assumptions) == 2


@pytest.mark.parametrize(("m", "a", "size"), [(7, 0, 1), (7, 0, 7), (17, 1, 4)])
def test_other_curves_and_digit_sizes(m, a, size):
    subject = core("k163", k163.derive(m, a).parameters(), main=size)
    assert weakest(prove_loop(subject.design.loops["main"], subject.netlist)) == "proved"


def test_each_copy_is_proved_on_its_own_text():
    subject = core("k163-x5", TOY.parameters(), copies=2)
    assert prove(subject, links=["formulas"])
    text, module = subject.netlist.verilog, subject.netlist.component("core1.main.loop")[0]
    at = text.index("if (complete)", text.index(f"module \\{module} "))
    text = text[:at] + text[at:].replace("if (complete)", "if (start)", 1)
    found = [prove_loop(loop, subject.netlist, text) for loop in subject.design.loops.values()]
    assert list(map(weakest, found)) == ["proved", "refuted"]


FAULTS = {
    "a swapped operand": (r"second \? y :", "second ? x :", "m2 of 'second slot'"),
    "a load in the wrong cycle": (r"if \(complete\)", "if (start)", "Y holds"),
    "a squarer's bit": (r"\{ squared\[3\],", "{ squared[2],", "of 'first slot'"),
    "a multiplexer's select": (r"second \? y :", "seeding ? y :", "multiplier2.product holds"),
    "a value that is overwritten": (r" y <= ", " y <= left == 1 & ~second ? x : ", "holds 0x"),
    "an input's field": (r"= points__payload\[13:7\];", "= points__payload[6:0];", "y holds"),
    "an output's field": (r"sum__payload\[6:0\] = X", "sum__payload[6:0] = Y", "sum holds"),
    "a flag": (r"\[21\] = malformed", "[21] = last_round", "gives malformed = 1"),
    "a slot that is too short": (r" left <= ", " left <= start ? 1 : ", "product holds"),
    "a step that is left out": (r" complete <= ", " complete <= ~last_round & ", "out of turn"),
    "no seed": (r" seeding <= ", " seeding <= 0 & ", "out of turn"),
    "an item taken unseen": (r"take = points__ready", "take = 0", "passes without"),
    "a multiplier that is not cleared": (r"\.clear\(clear\)", ".clear(1'b0)", "holds 0x"),
    "a sum that does not wait": (r" X <= ", " X <= sum__valid ? ~X : ", "sum stalls in cycle"),
    "a product that does not wait": (r"if \(running\) begin", "if (1) begin", "holds 0x"),
    "an item that is not waited for": (r" start <= ", " start <= fsm_state == 2 | ", "in cycle"),
    "control by the data": (r" complete <= ", " complete <= x[0] & ", "out of turn"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_refuted(fault):
    old, new, cause = FAULTS[fault]
    found = planted(old, new)
    assert found.outcome == "refuted", found
    assert cause in found.detail
    assert re.search(r"from cycle \d+, x = 0x\w+, y = 0x\w+, end = ", found.detail)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (r" Y <= ", " Y <= &{x, y, x_before, y_before} ^ ", "Y was not shown to hold"),
        (r" Y <= ", " Y <= (round == 7 & left == 3 & &x & &y) ^ ", "Y was not shown to hold"),
        (r" complete <= ", " complete <= ~&{x, y, X, Y} & ", "control may depend on its data"),
        (r"sum__valid = \\\S+", "sum__valid = 0", "can hang in 'done'"),
        (r"\.rst\(rst\)", ".rst(clear)", "the loop's own reset"),
        (r"multiplier2  multiplier2", "multiplier3  multiplier2", "is not the module"),
    ],
)
def test_a_fault_that_no_run_shows_is_not_proved(old, new, cause):
    found = planted(old, new)
    assert (found.outcome, cause in found.detail) == ("not proved", True), found


def test_a_value_may_be_overwritten_after_its_last_use():
    assert planted(" x_before <= ", " x_before <= start ? x : ").outcome == "proved"


def test_a_fault_inside_a_multiplier_is_left_to_its_own_proof():
    subject = toy()
    text = text_of(subject).replace(" digit <= ", " digit <= 1 | ", 1)
    found = prove_loop(subject.design.loops["main"], subject.netlist, text)
    assert [each.outcome for each in found] == ["proved", "refuted", *["proved"] * 3]


def test_a_multiplier_that_a_clear_spoils_for_later_is_not_proved():
    subject, memory = toy(), "reg spoilt = 0; always @(posedge clk) spoilt <= spoilt | clear;"
    text, count = re.subn(
        r"always @\(posedge clk\)\s+digit <= ",
        f"{memory} always @(posedge clk) digit <= spoilt ^ ",
        text_of(subject),
        count=1,
    )
    assert count
    assert weakest(prove_loop(subject.design.loops["main"], subject.netlist, text)) != "proved"


@pytest.mark.slow
def test_one_wrong_bit_of_a_squarer_at_full_width_is_refuted():
    assert planted(r" squared\[80\],", " squared[79],", core("k163")).outcome == "refuted"


def test_gateware_and_description_that_are_wrong_alike_fail_their_laws(monkeypatch):
    def miswired(m1, m4, m5, m6, A, Z, y, x_before, y_before):
        return right(m1, m4, m5, m6, A, Z, y, x_before, y)

    right = formulas.second_slot
    for module in (formulas, accumulator):
        monkeypatch.setattr(module, "second_slot", miswired)
    report = prove(core("k163", TOY.parameters(), main=2), links=["formulas", "rom"])
    assert report.links == {"formulas": "refuted", "rom": "proved"}


def test_the_fast_ladder_has_laws_but_no_proof_of_its_wiring(monkeypatch):
    subject = core("k163-fast")
    links = prove(subject, links=["formulas", "rom"]).links
    assert links == {"formulas": "proved", "rom": "not proved"}
    monkeypatch.setattr(ladder, "_SLOTS", (*ladder._SLOTS[:-1], (lambda C: C * C + C, "Z2")))
    wrong = ladder.description(subject.design.machines["post"].datapath.field, "ladder", "")
    design = replace(subject.design, loops={"ladder": wrong})
    report = prove(design, laws=laws(design, None), links=["formulas"])
    assert [each.outcome for each in report.findings] == ["proved", "refuted", "refuted"]


def sums_right(netlist, random):
    """Run the loop's gates under stalls, and judge them by Sage's group law alone."""
    hardware, field = read_component(netlist, "main.loop"), TOY.field
    items, sums = [], []
    for count in (3, 0, 1, 2, 0, 4):
        points = [multiple * TOY.G for multiple in random.sample([1, 2, 4, 8, 16], count)]
        sums.append(sum(points, TOY.E(0)))
        offered = [-points[0], *points[1:]] if points else []
        items += [join([each.to_integer() for each in point.xy()], 7) for point in offered]
        items.append(1 << 14 | random.getrandbits(14))
    watched = [hardware.wire(name) for name in ("points__ready", "sum__valid", "sum__payload")]
    order, starts = hardware.circuit.cone([*chain(*watched), *hardware.next.values()])
    registers, valid = {node: bit & 1 for node, bit in hardware.initial.items()}, False
    for cycle in range(400):
        valid, ready = valid or bool(cycle and items and random.random() < 0.4), cycle % 3 == 0
        inputs = {"rst": cycle == 0, "points__valid": valid, "sum__ready": ready}
        inputs["points__payload"] = items[0] if valid else random.getrandbits(16)
        given = {node: random.getrandbits(1) for node in starts} | registers
        for name, value in inputs.items():
            given |= {bit >> 1: value >> at & 1 for at, bit in enumerate(hardware.wire(name))}
        values = Evaluation(hardware.circuit, Lanes(1), order, given)
        taken, done, total = (join(values.of(bits), 1) for bits in watched)
        registers = dict(zip(hardware.next, values.of(list(hardware.next.values())), strict=True))
        if valid and taken:
            items, valid = items[1:], False
        if done and ready:
            X, Y, Z = map(field.from_integer, split(total % 2**21, 7, 3))
            point = sums.pop(0)
            if total >> 21 or ((X / Z, Y / Z**2) if Z else None) != (point.xy() if point else None):
                return False
            if not sums:
                return True
    return False


CHANGES = [
    (r" \^ ", " | "),
    (r" & ", " | "),
    (r" \| ", " & "),
    (r"~ ", ""),
    (r"(?<=\[)[0-5](?=\])", "6"),
    (r"(?<=1'h)0", "1"),
    (r"(?<='h)[1-5]", "0"),
    (r"(?<=if \()", "!"),
    (r"\b(second|seeding|start|clear)(?= \?|\))", "complete"),
]


@pytest.mark.parametrize("count", [6, pytest.param(400, marks=pytest.mark.slow)])
def test_no_mutant_is_proved_that_gives_a_wrong_sum(count):
    subject, random, outcomes = toy(), Random(0), []
    text, loop = text_of(subject), subject.design.loops["main"]
    assert sums_right(subject.netlist, random)
    lines = [line.span() for line in re.finditer(r"^ *(assign|if|\\|\.).*", text, re.MULTILINE)]
    places = [
        (match, new)
        for old, new in CHANGES
        for span in lines
        for match in re.compile(old).finditer(text, *span)
    ]
    for match, new in random.sample(places, count):
        changed = text[: match.start()] + new + text[match.end() :]
        outcomes.append(weakest(prove_loop(loop, subject.netlist, changed)))
        assert outcomes[-1] != "proved" or sums_right(with_text(subject, changed), random), match
    assert outcomes.count("refuted") >= count // 3
