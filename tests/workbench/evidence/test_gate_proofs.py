"""The units' proof, on our units and on other people's Verilog, and on faults planted in both."""

import operator
import re
from itertools import product
from random import Random

import pytest
from amaranth import Array, Cat, Instance, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator

from curvescope.hdl.base.design import Field
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.base.pipeline import delay, follow
from curvescope.hdl.microcode.scheduling.unit import UnitPorts, Wrapped
from curvescope.hdl.units import hybrid_adder, mersenne
from curvescope.hdl.units.barrett import BarrettMultiplier
from curvescope.hdl.units.binary_units import BinaryMultiplier
from curvescope.hdl.units.htmm import Htmm
from curvescope.hdl.units.hybrid_adder import HybridAdder
from curvescope.hdl.units.interleaved import InterleavedMultiplier
from curvescope.hdl.units.mersenne import MersenneMultiplier
from curvescope.hdl.units.modular import SerialMultiplier
from curvescope.hdl.units.tiled_multiplier import TiledMultiplier
from curvescope.workbench.evidence.proofs import prove_rtl
from curvescope.workbench.evidence.proofs.gates import arithmetic, lemmas, rewriting
from curvescope.workbench.evidence.proofs.gates.logic import Evaluation, Lanes, transposed
from curvescope.workbench.evidence.proofs.gates.reading import read
from curvescope.workbench.evidence.proofs.gates.specification import Specification
from curvescope.workbench.evidence.proofs.units import findings_of
from support.commands import cli


@pytest.fixture(autouse=True)
def give_up_early(monkeypatch):
    monkeypatch.setattr(lemmas, "MOST_STEPS", 400_000)
    monkeypatch.setattr(rewriting, "MOST_TERMS", 30_000)
    monkeypatch.setattr(rewriting, "MOST_STEPS", 200_000)


def netlist_of(unit):
    contract = unit.contract
    return Netlist(
        "unit", lambda: UnitPorts(unit, contract.bits[0] if contract.bits else contract.field.bits)
    )


def finding(unit, netlist=None, operation="mul"):
    field = unit.contract.field
    largest = field.size * (1 + unit.contract.takes_unreduced) - 1
    polynomial = (((1, 1), 1 if field.binary else pow(unit.factor, -1, field.modulus)),)
    if operation == "add":
        polynomial = (((1, 0), 1), ((0, 1), 1))
    demand = Specification(field, (largest, largest), largest, polynomial), None
    (found,) = findings_of(unit, netlist or netlist_of(unit), "", 1, {operation: [demand]})
    return found


class Operators(wiring.Component):
    def __init__(self):
        self.x, self.y = Signal(4), Signal(3)
        x, y, values = self.x, self.y, []
        names = ["add", "sub", "mul", "and_", "or_", "xor", "eq", "ne", "lt", "le", "gt", "ge"]
        for left, right in product((x, x.as_signed()), (y, y.as_signed())):
            values += [getattr(operator, name)(left, right) for name in names]
        for left in (x, x.as_signed()):
            values += [left << y, left >> y, -left, ~left, abs(left), left.bit_select(y, 2)]
        values += [x.any(), x.all(), x.xor(), x == 0, Mux(y, x, 9), Array([x, 3, y, ~x, 7])[y]]
        self.value = Cat(*values, x.word_select(y, 3), Cat(y[0], x) + Cat(y[0], y))
        super().__init__({"a": In(4), "b": In(3), "result": Out(len(self.value))})

    def elaborate(self, platform):
        m = Module()
        m.d.comb += [self.x.eq(self.a), self.y.eq(self.b), self.result.eq(self.value)]
        return m


def test_cells_mean_what_amaranths_simulator_says():
    cases, simulated, component = list(product(range(16), range(8))), [], Operators()

    async def bench(context):
        for a, b in cases:
            context.set(component.a, a)
            context.set(component.b, b)
            simulated.append(context.get(component.result))

    simulator = Simulator(component)
    simulator.add_testbench(bench)
    simulator.run()
    verilog = Netlist("top", Operators).verilog
    hardware = read(["read_verilog top.v", "hierarchy -auto-top"], {"top.v": verilog}, None)
    given, lanes, result = {}, Lanes(len(cases)), hardware.wire("result")
    for name, values in zip("ab", zip(*cases, strict=True), strict=True):
        bits = hardware.wire(name)
        given |= zip((bit >> 1 for bit in bits), transposed(values, len(bits)), strict=True)
    order, starts = hardware.circuit.cone(result)
    values = Evaluation(hardware.circuit, lanes, order, dict.fromkeys(starts, 0) | given)
    assert lanes.numbers(values.of(result)) == simulated


TOYS = {
    "mersenne": lambda: MersenneMultiplier(7),
    "interleaved": lambda: InterleavedMultiplier(2**24 - 3, radix=4),
    "tiled": lambda: TiledMultiplier(2**64 - 2**32 + 1, dsps=4),
    "barrett": lambda: BarrettMultiplier(2**40 - 87, count=1),
    "htmm": lambda: Htmm(61, limb_bits=5, limbs=2, threads=1),
    "binary": lambda: BinaryMultiplier(Field(0b10000011, binary=True), 3),
    "serial": lambda: SerialMultiplier(101),
    "adder": lambda: HybridAdder(241),
}
CHANGES = [
    (r" \+ ", " ^ "),
    (r" \+ ", " - "),
    (r" \^ ", " | "),
    (" & ", " | "),
    (r"(?<=\[)\d(?=\])", "1"),
    (r"(?<='h)\w", "1"),
]


@pytest.mark.parametrize("count", [3, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", TOYS)
def test_no_mutant_is_proved_that_some_input_refutes(name, count, monkeypatch):
    def both_ways(question, outline=None):
        bounds = question.specification.operands
        method = (outline or question._prove)()
        cases = list(question._trials())
        if question.specification.cases <= 2**16:
            cases = list(product(*(range(each + 1) for each in bounds)))
        try:
            question._try(cases)
        except Exception as error:
            raise AssertionError(f"proved by {method}, but {error}") from None
        return method

    monkeypatch.setattr(arithmetic.Question, "decide", both_ways)
    unit, random, outcomes = TOYS[name](), Random(0), []
    netlist, operation = netlist_of(unit), unit.operations[0]
    assert finding(unit, netlist, operation).outcome == "proved"
    text = netlist.verilog
    lines = [line.span(1) for line in re.finditer(r"^ *assign \S+ +=(.*)", text, re.MULTILINE)]
    places = [
        (m, new)
        for old, new in CHANGES
        for span in lines
        for m in re.compile(old).finditer(text, *span)
    ]
    for match, new in random.choices(places, k=count):
        netlist.verilog = text[: match.start()] + new + text[match.end() :]
        outcomes.append(finding(unit, netlist, operation).outcome)
    assert "not proved" in outcomes


def test_a_last_correction_that_random_operands_never_need_is_needed(monkeypatch):
    assert finding(MersenneMultiplier(127)).outcome == "proved"
    monkeypatch.setattr(mersenne, "fully_reduced", lambda low, carry: (low + carry)[: len(low)])
    assert finding(MersenneMultiplier(61)).outcome != "proved"


def test_a_carry_that_does_not_cross_two_whole_words_is_found(monkeypatch):
    p = 2**160 - 47
    assert finding(HybridAdder(p), operation="add").outcome == "proved"
    monkeypatch.setattr(hybrid_adder, "prefix_levels", lambda words: [1, 2])
    found = finding(HybridAdder(p), operation="add")
    a, b, given, right = (int(each, 16) for each in re.findall(r"0x\w+", found.detail))
    assert (found.outcome, right) == ("refuted", (a + b) % p)
    assert given != right


@pytest.mark.parametrize("fault", ["carries", "rounding", "corrections"])
def test_rare_faults_in_barretts_reducer_are_not_proved(fault, monkeypatch):
    unit = BarrettMultiplier(2**107 - 2**54 + 2**9 - 1, count=2)
    if fault == "carries":
        assert finding(unit).outcome == "proved"
        monkeypatch.setattr(hybrid_adder, "prefix_levels", lambda words: [1])
    elif fault == "rounding":
        unit.barrett.rounding += 3
    else:
        unit.barrett.rounding -= 2 << unit.barrett.guard
    assert finding(unit).outcome != "proved"


class Moody(Wrapped):
    """It spoils a result in a situation that an operation alone never meets."""

    def __init__(self, fault):
        inner = MersenneMultiplier(13)
        super().__init__(inner, latency=inner.latency, interval=inner.interval)
        self.fault = fault

    def build(self, m, io):
        m.submodules.inner = inner = UnitPorts(self.inner, len(io.a))
        age, count = follow(m, io.start, self.latency, "age"), Signal(7)
        m.d.sync += count.eq(count + io.start)
        spoilt = {
            "none": 0,
            "one before": delay(m, io.start & age[5], self.latency, "late"),
            "one behind": age[3],
            "the hundredth": count == 100,
            "one operand": delay(m, (io.a == 0x1234) & (io.b == 0x0FED), self.latency, "late"),
        }[self.fault]
        m.d.comb += [inner.start.eq(io.start), inner.a.eq(io.a), inner.b.eq(io.b)]
        m.d.comb += io.result.eq(inner.result ^ spoilt)


@pytest.mark.parametrize(
    "fault", ["none", "one before", "one behind", "the hundredth", "one operand"]
)
def test_other_operations_and_single_operands_count(fault):
    assert (finding(Moody(fault)).outcome == "proved") == (fault == "none")


def test_a_unit_that_claims_a_quicker_timing_is_not_proved():
    for timing in ("latency", "interval"):
        unit = MersenneMultiplier(13)
        netlist = netlist_of(unit)
        vars(unit)[timing] -= 1
        assert finding(unit, netlist).outcome != "proved"


MODULUS = 2**64 - 59
MONTGOMERY = f"""
module mont #(parameter W = 1) (input clk, rst_n, go, input [63:0] x, y,
  output [63:0] r, output ready);
  localparam [63:0] P = 64'd{MODULUS}, N = 64'd{-pow(MODULUS, -1, 2**64) % 2**64};
  reg [127:0] t, kept; reg [63:0] q; reg [W:0] u; reg [2:0] valid;
  always @(posedge clk) begin t <= x * y; q <= t[63:0] * N; kept <= t; u <= kept + q * P; end
  always @(posedge clk or negedge rst_n) if (!rst_n) valid <= 0; else valid <= {{valid, go}};
  wire [64:0] high = u[W:64];
  assign r = high >= P ? high - P : high;
  assign ready = valid[2];
endmodule
"""
FIELDS = {"in": {"a": "x", "b": "y"}, "out": {"result": "r"}}
PINS = {"clock": "clk", "reset": "!rst_n", "start": "go", "done": "ready", "latency": 3} | FIELDS


@pytest.mark.parametrize(
    ("old", "new", "pins", "outcome"),
    [
        ("", "", {}, "proved"),
        ("", "", {"parameters": {"W": 127}}, "refuted"),
        ("high >= P ? high - P : high", "high[64] ? high - P : high", {}, "wrong"),
        ("kept <= t", "kept <= t ^ (&t[90:30]) << 70", {}, "wrong"),
        ("valid[2]", "valid[1]", {}, "not proved"),
        ("", "", {"latency": 2}, "not proved"),
        ("(posedge clk) begin", "(negedge clk) begin", {}, "not proved"),
        ("high >= P ? high - P : high", "high % P", {}, "not proved"),
        ("high - P : high", "high - P : &x ? 'x : high", {}, "not proved"),
    ],
)
def test_other_peoples_pipelines(old, new, pins, outcome, tmp_path):
    (file := tmp_path / "my mont; x.v").write_text(MONTGOMERY.replace(old, new))
    pins = PINS | {"top": "mont", "parameters": {"W": 128}} | pins
    found = prove_rtl("field.mul", file, pins, modulus=MODULUS, montgomery=64).links["units"]
    assert found != "proved" if outcome == "wrong" else found == outcome


@pytest.mark.parametrize(
    ("kind", "last", "outcome"),
    [("", "3: r = 0;", "proved"), ("", "", "not proved"), ("unique", "3: r = 0;", "not proved")],
)
def test_a_case_must_list_every_value_and_promise_nothing(kind, last, outcome, tmp_path):
    cases = f"{kind} case (s[1:0]) 0: r = s[2]; 1: r = 1 + s[2]; 2: r = 2; {last} endcase"
    (file := tmp_path / "add.v").write_text(
        f"module add(input [1:0] x, y, output reg [1:0] r); wire [2:0] s = x + y;"
        f"always @* begin r = 'x; {cases} end endmodule"
    )
    chain = prove_rtl("field.add", file, {"latency": 0} | FIELDS, modulus=3)
    assert chain.links["units"] == outcome


def test_plain_logic_over_a_binary_field_from_the_command_line(tmp_path):
    source = """module mul(input [31:0] x, y, output reg [31:0] r); integer i;
        always @* begin r = 0; for (i = 31; i >= 0; i = i - 1)
            r = (r << 1) ^ (r[31] ? 32'h8d : 0) ^ (y[i] ? x : 0) ^ `FAULT; end endmodule"""
    (file := tmp_path / "mul.v").write_text(source)
    (pins := tmp_path / "pins.toml").write_text(
        'latency = 0\n[in]\na="x"\nb="y"\n[out]\nresult="r"'
    )
    options = ["--verilog", file, "--pins", pins, "--modulus", "x^32+x^7+x^3+x^2+1"]
    assert cli("prove", "field.mul", *options, "-D", "FAULT=0")[0] == 0
    status, text, _ = cli(
        "prove", "field.mul", *options, "-D", "FAULT=(i == 0 && &x[29:0] && y[3])"
    )
    assert (status, "(for a = 0x" in text) == (1, True)


def adder(body, ports="input [4:0] x, y", name="top"):
    return f"module {name}({ports}, output [4:0] r); {body} endmodule\n"


def prove_adder(folder, source, **pins):
    (file := folder / "add.v").write_text(source)
    return prove_rtl("field.add", file, {"latency": 0} | FIELDS | pins, modulus=23).findings[0]


REDUCED = "assign r = s >= 23 ? s - 23 : s;"
SUM = f"wire [5:0] s = x + y; {REDUCED}"
CLOCKED = adder(
    f"reg [5:0] s; always @(posedge c) s <= x + y; {REDUCED}", "input c, input [4:0] x, y"
)


@pytest.mark.parametrize(
    ("attribute", "body", "outcome"),
    [
        ("(* keep_hierarchy *)", "assign Y = A + B;", "proved"),
        ("(* keep_hierarchy *)", "assign Y = A - B;", "refuted"),
        ("(* blackbox *)", "assign Y = A + B;", "not proved"),
        ("", "", "not proved"),
    ],
)
def test_a_module_is_not_taken_for_the_cell_of_its_name(attribute, body, outcome, tmp_path):
    source = f"{attribute} module add(input [5:0] A, B, output [5:0] Y); {body} endmodule\n"
    source += adder(f"wire [5:0] s; add inner({{1'b0, x}}, {{1'b0, y}}, s); {REDUCED}")
    assert prove_adder(tmp_path, source).outcome == outcome


def test_the_top_module_is_never_guessed(tmp_path):
    both = adder("assign r = x;") + adder(SUM, name="unused")
    with pytest.raises(ValueError, match="several top modules"):
        prove_adder(tmp_path, both)
    assert prove_adder(tmp_path, both, top="top").outcome == "refuted"
    with pytest.raises(ValueError, match="no top module"):
        prove_adder(tmp_path, "// nothing")
    assert prove_adder(tmp_path, adder("")).outcome == "not proved"


@pytest.mark.parametrize(("words", "outcome"), [(64, "refuted"), (32, "not proved")])
def test_an_address_does_not_wrap_around_a_memory(words, outcome, tmp_path):
    body = f"""reg [4:0] m[0:{words - 1}]; integer i;
        initial for (i = 0; i < {words}; i = i + 1) m[i] = i % 23;
        wire [5:0] s = x + y; assign r = s[5] ? m[s] + 9 : m[s];"""
    assert prove_adder(tmp_path, adder(body)).outcome == outcome


def test_two_undefined_bits_do_not_cancel(tmp_path):
    body = "wire [5:0] s = x + y; wire [1:0] t = y[{1'b1, x[1:0], 1'b0} +: 2];"
    body += "assign r = (s >= 23 ? s - 23 : s) ^ ^t;"
    assert prove_adder(tmp_path, adder(body)).outcome == "not proved"


@pytest.mark.parametrize(
    ("pins", "cause"),
    [
        ({"constants": {"c": 0}}, "both drive c"),
        ({"reset": "c"}, "both drive c"),
        ({"done": "x[0]"}, "done needs an output"),
        ({"constants": {"r": 0}}, "needs an input"),
    ],
)
def test_pins_that_verify_refuses_are_refused(pins, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        prove_adder(tmp_path, CLOCKED, clock="c", latency=1, **pins)


def test_slices_messages_and_assertions_are_no_obstacle(tmp_path):
    body = f"wire [4:0] x = d[4:0], y = ~d[9:5]; {SUM}"
    body += 'always @(posedge c) begin $display("%d", r); assert (r !== 23); end'
    pins = {"clock": "c", "in": {"a": "d[4:0]", "b": "~d[9:5]"}}
    assert prove_adder(tmp_path, adder(body, "input c, input [9:0] d"), **pins).outcome == "proved"


def test_a_unit_with_a_vendors_primitive_is_not_proved():
    class Buffered(Wrapped):
        def build(self, m, io):
            m.submodules.buffer = Instance("BUFFER", i_I=io.a ^ io.b, o_O=io.result)

    found = finding(Buffered(MersenneMultiplier(7), latency=1, interval=1))
    assert (found.outcome, "BUFFER" in found.detail) == ("not proved", True)
