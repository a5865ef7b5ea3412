"""The Gowin boards: their PLLs and pins, the rewritten netlist, and our own timing analysis."""

import json
import re
import shutil

import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring

from curvescope.hdl.base.design import CORE_PORTS, Command, Design
from curvescope.hdl.boards import protocol
from curvescope.hdl.boards.top import BOARDS, BoardTop
from curvescope.workbench import BuildError, core
from curvescope.workbench.fpga import bitstream, gowin, gowin_timing
from curvescope.workbench.fpga.gowin_timing import slowest_path
from curvescope.workbench.support import tools
from support.commands import cli

TANGS = ["tang-nano-9k", "tang-primer-20k"]


class Cuber(wiring.Component):
    """Two DSPs in a row between two registers."""

    def elaborate(self, platform):
        m = Module()
        value = Signal(16)
        m.d.sync += value.eq((value * value)[8:24] * value ^ self.request.payload.data)
        m.d.comb += [self.request.ready.eq(1), self.response.payload.data.eq(value)]
        m.d.comb += self.response.payload.last.eq(1)
        m.d.sync += self.response.valid.eq(self.request.valid)
        return m


CUBER = Design("cuber", (Command("cube", {}, {}),), lambda: Cuber(CORE_PORTS))


@pytest.mark.parametrize("name", TANGS)
def test_the_pll_makes_the_clocks_that_apyculas_own_calculator_finds(name):
    board = BOARDS[name]
    printed = tools.run("gowin_pll", ["-d", board.open().part, "-i", "27", "-o", "40.5"])
    before, feedback = (int(n) + 1 for n in re.findall(r"\.(?:I|FB)DIV_SEL\((\d+)", printed))
    assert board.pll.at_most(27e6, 40.5e6)[3:5] == (before, feedback)
    compared, _, oscillator = re.findall(r"range: ([\d.]+)-([\d.]+) MHz", printed)
    for setting in board.pll.settings(27e6):
        assert 27 / setting.before >= float(compared[0])
        made = 27 * setting.feedback * setting.after / setting.before
        assert float(oscillator[0]) < made < float(oscillator[1])
    assert board.pll.at_most(27e6, board.mhz * 1e6).hz == pytest.approx(board.mhz * 1e6)


@pytest.mark.parametrize(
    ("name", "pins", "led_level"),
    [
        ("tang-nano-9k", "52 18 17 10 11 13", "LVCMOS18"),
        ("tang-primer-20k", "H11 T13 M11 C13 A13 N16", "LVCMOS33"),
    ],
)
def test_the_clock_the_serial_line_and_the_leds_have_their_pins(name, pins, led_level):
    board = BOARDS[name]
    top = BoardTop(CUBER, board, board.pll.at_most(27e6, 27e6))
    constraints = board.open().prepare(top, "top").files["top.cst"]
    assert re.findall(r"IO_LOC \S+ (\w+)", constraints) == pins.split()
    assert re.findall(r'"led\w+" IO_TYPE=(\w+)', constraints) == [led_level] * 3


@pytest.mark.parametrize(
    ("name", "loader"), [("tang-nano-9k", "tangnano9k"), ("tang-primer-20k", "tangprimer20k")]
)
def test_programming_names_the_board(name, loader, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(tools, "run", lambda *call: calls.append(call))
    bitstream.Bitstream(tmp_path / "a.fs", name, 27, None).program()
    assert calls == [("openFPGALoader", ["-b", loader, tmp_path / "a.fs"])]


ADDER = """
module top(input [3:0] a, b, input c, output [4:0] y, output [1:0] z);
  assign y = a + b + c, z = {a[0] & ~b[1], a[2] ? b[0] : ~c};
endmodule
"""
EXHAUSTIVE = """
module bench;
  reg [3:0] a, b; reg c; wire [4:0] y; wire [1:0] z; integer n, right = 0;
  top top(.a(a), .b(b), .c(c), .y(y), .z(z));
  initial begin
    for (n = 0; n < 512; n = n + 1) begin
      {a, b, c} = n;
      #1 right = right + (y === 5'd0 + a + b + c && z === {a[0] & ~b[1], a[2] ? b[0] : ~c});
    end
    $display("%0d right", right);
  end
endmodule
"""


def test_the_rewritten_netlist_is_equal_and_spares_nextpnr_its_faulty_carry(tmp_path):
    def packed_cells():
        chip = ["--device", "GW1NR-LV9QN88PC6/I5", "--vopt", "family=GW1N-9C", "--vopt", "cst=pins"]
        files = ["--json", "top.json", "--write", "packed.json", "--pack-only"]
        tools.run(gowin.ROUTER, chip + files, tmp_path)
        return json.loads((tmp_path / "packed.json").read_text())["modules"]["top"]["cells"]

    (tmp_path / "top.v").write_text(ADDER)
    widths = {"a": 4, "b": 4, "y": 5, "z": 2}
    ports = ["c", *(f"{name}[{bit}]" for name, bits in widths.items() for bit in range(bits))]
    places = (f'IO_LOC "{port}" {pin};\n' for pin, port in enumerate(ports, 25))
    (tmp_path / "pins").write_text("".join(places))
    script = "read_verilog top.v; synth_gowin -nowidelut -json top.json"
    tools.run("yosys", ["-q", "-p", script], tmp_path)
    assert {"LUT2", "LUT3"} <= {cell["type"] for cell in packed_cells().values()}
    with pytest.raises(BuildError, match="carry chain from logic"):
        gowin.checked_clock_mhz(tmp_path / "packed.json")

    gowin.prepare_netlist(tmp_path / "top.json", "top")
    cells = packed_cells().values()
    assert not {"LUT1", "LUT2", "LUT3"} & {cell["type"] for cell in cells}
    assert "LOGIC" not in {cell["parameters"].get("CIN_NETTYPE") for cell in cells}
    script = "read_json top.json; write_verilog gates.v; write_file cells.v +/gowin/cells_sim.v"
    tools.run("yosys", ["-q", "-p", script], tmp_path)
    (tmp_path / "bench.v").write_text(EXHAUSTIVE)
    tools.run("iverilog", ["-g2012", "-s", "bench", "bench.v", "gates.v", "cells.v"], tmp_path)
    assert "512 right" in tools.run("vvp", ["a.out"], tmp_path)


def ps(time):
    return f"(1:2:{time}) (1:2:{time})"


def sdf(kind, wires, body=""):
    """Two flip-flops and a LUT4, with the cell `middle` as `wires` joins it."""
    register = f"(IOPATH CLK Q {ps(500)}) (SETUPHOLD (posedge D) (posedge CLK) (1:2:250) (0:0:9))"
    cells = {
        "pll": ("rPLL", ""),
        "first_DFF_Q": ("DFF", register),
        "last_DFF_Q": ("DFF", register),
        "lut": ("LUT4", f"(IOPATH I0 F {ps(750)})"),
        "middle": (kind, body),
    }
    lines = [f"(INTERCONNECT pll/CLKOUT {end}_DFF_Q/CLK {ps(300)})" for end in ("first", "last")]
    for wire in wires:
        wire = wire.replace("first", "first_DFF_Q/Q").replace("last", "last_DFF_Q/D")
        lines.append(f"(INTERCONNECT {wire} {ps(300 if 'pll' in wire else 1000)})")
    texts = [
        f'(CELLTYPE "{its_kind}")\n (INSTANCE {name})\n {text})'
        for name, (its_kind, text) in cells.items()
    ]
    return "(CELL\n".join(["(DELAYFILE", "\n".join(lines), *texts])


CLOCKED = "pll/CLKOUT middle/CLK"


@pytest.mark.parametrize(
    ("kind", "wires", "body", "ns"),
    [
        ("LUT4", ["first middle/I1", "middle/F last"], f"(IOPATH I1 F {ps(400)})", 3.15),
        ("LUT4", ["first middle/I3", "middle/F last"], "", 3.5),
        ("LUT2", ["first middle/I0", "middle/F lut/I0", "lut/F last"], "", 5.25),
        ("MULT18X18", ["first middle/A3", "middle/DOUT7 last"], "", 12.75),
        ("DP", [CLOCKED + "B", "first middle/ADB4"], "", 2),
        ("DP", [CLOCKED + "B", "middle/DOB0 last"], "", 4.75),
        ("RAM16SDP4", [CLOCKED, r"first middle/DI\[0\]"], "", 2),
    ],
)
def test_a_path_counts_even_where_nextpnr_gives_no_delay(kind, wires, body, ns):
    mhz, path = slowest_path(sdf(kind, wires, body))
    assert mhz == pytest.approx(1000 / (1.2 * ns), abs=0.01)
    assert sum(step.logic_ns + step.routing_ns for step in path) == pytest.approx(1.2 * ns)


def test_a_late_clock_at_the_first_register_counts():
    text = sdf("LUT4", ["first last"]).replace(
        f"first_DFF_Q/CLK {ps(300)}", f"first_DFF_Q/CLK {ps(550)}"
    )
    mhz, path = slowest_path(text)
    assert mhz == pytest.approx(1000 / (1.2 * 2), abs=0.01)
    assert (path[0].name, path[-1].name) == ("first", "last")


@pytest.mark.parametrize(
    ("kind", "wires", "message"),
    [
        ("ALU54D", ["first middle/A0", "middle/DOUT0 last"], "A0 of ALU54D middle is not timed"),
        ("MULT18X18", [CLOCKED, "first last"], "CLK of MULT18X18 middle is not timed"),
        ("DFF", ["first middle/CLK"], "CLK of DFF middle is not timed"),
        ("DFFN", [CLOCKED], "CLK of DFFN middle is not timed"),
        ("LUT1", ["middle/F lut/I0", "lut/F middle/I0"], "is in a loop"),
        ("LUT4", [], "no path from register to register"),
    ],
)
def test_what_cannot_be_timed_gets_no_clock(kind, wires, message):
    with pytest.raises(BuildError, match=message):
        slowest_path(sdf(kind, wires))


@pytest.mark.slow
@pytest.mark.parametrize("name", TANGS)
def test_the_assumed_delays_of_memories_cover_apyculas(name):
    from apycula import __path__ as folders
    from apycula.chipdb import load_chipdb

    platform = BOARDS[name].open()
    chip = load_chipdb(f"{folders[0]}/{platform.family.replace('NR', 'N')}.msgpack.xz")
    known = chip.timing[platform.speed]["bram"] | chip.timing[platform.speed]["sram"]
    slowest = {
        part: max(max(ns) for arc, ns in known.items() if part in arc) for part in ("_do", "_set")
    }
    assert slowest["_do"] <= gowin_timing.MEMORY_OUTPUT_NS
    assert slowest["_set"] <= gowin_timing.MEMORY_SETUP_NS


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "identity"), [("tang-nano-9k", 0x1100481B), ("tang-primer-20k", 0x0000081B)]
)
def test_a_real_bitstream(name, identity, tmp_path):
    flags = ["--target", name, "-o", tmp_path, "--trigger", "doublings", "--json"]
    status, out, _ = cli("synth", "lecture", *flags)
    assert status == 0
    report = json.loads(out)
    assert report["routed_mhz"] >= report["clock_mhz"] == BOARDS[name].mhz
    header = (tmp_path / f"lecture-{name}.fs").read_text().splitlines()[:8]
    assert f"{0x06 << 56 | identity:064b}" in header


@pytest.mark.slow
def test_a_clock_that_nextpnr_passes_is_missed_through_dsps(tmp_path):
    with pytest.raises(BuildError, match=r"misses 45 MHz: it reaches [123]\d\."):
        core(CUBER).bitstream("tang-nano-9k", tmp_path, clock_mhz=45)


#: It sends `levels`, one for each bit's time, and prints the tx pin and the trigger in each cycle.
AT_THE_PINS = """
module stand_in(input CLKIN, CLKFB, RESET, RESET_P, input [5:0] FBDSEL, IDSEL, ODSEL,
  input [3:0] PSDA, DUTYDA, FDLY, output CLKOUT, output reg LOCK = 0);
  parameter DEVICE = 0, FCLKIN = 0, IDIV_SEL = 0, FBDIV_SEL = 0, ODIV_SEL = 0;
  assign CLKOUT = CLKIN;
  initial #50 LOCK = 1;
endmodule
module bench;
  reg clk = 0, rx = 1; wire tx, trigger; integer n;
  reg [0:{count} - 1] levels = {count}'b{levels};
  top top(.clk27_0__io(clk), .uart_0__rx__io(rx), .uart_0__tx__io(tx), .trigger_0__io(trigger));
  initial for (n = 0; n < {count} * {bit}; n = n + 1) begin
    rx = levels[n / {bit}];
    #2 clk = 1; #2 clk = 0;
    $display("%b%b", tx, trigger);
  end
endmodule
"""


@pytest.mark.slow
def test_the_netlist_that_nextpnr_gets_answers_at_the_boards_pins(tmp_path, monkeypatch):
    """Yosys's models of the cells, and the slowest clock, so that a bit takes few cycles."""

    def keep_netlist(router, arguments, folder):
        shutil.copy(folder / "top.syn.json", tmp_path)
        return "no routing"

    subject = core("lecture").with_trigger("doublings")
    monkeypatch.setattr(bitstream, "_overused", keep_netlist)
    with pytest.raises(BuildError, match="no routing"):
        subject.bitstream("tang-nano-9k", tmp_path, clock_mhz=3.375)
    script = (
        "read_json top.syn.json; delete t:$scopeinfo; chtype -map rPLL stand_in; splitnets; "
        "opt_clean -purge; write_verilog -noattr gates.v; write_file cells.v +/gowin/cells_sim.v"
    )
    tools.run("yosys", ["-q", "-p", script], tmp_path)
    (tmp_path / "gates.v").write_text(gowin.for_icarus((tmp_path / "gates.v").read_text()))

    inputs, bit = {"k": 5, "x": 2, "y": 13}, round(3.375e6 / protocol.BAUD)
    frame = protocol.encode([77, *subject.command().request(inputs)])
    levels = "11" + "".join(f"1{byte:08b}0"[::-1] for byte in frame) + "1" * 350
    (tmp_path / "bench.v").write_text(AT_THE_PINS.format(count=len(levels), levels=levels, bit=bit))
    tools.run("iverilog", ["-g2012", "-s", "bench", "bench.v", "gates.v", "cells.v"], tmp_path)
    tx, trigger = map("".join, zip(*tools.run("vvp", ["a.out"], tmp_path).split(), strict=True))

    characters = re.findall(f"0.{{{9 * bit + bit // 2}}}", tx)
    answer = bytes(int(each[bit + bit // 2 :: bit][:8][::-1], 2) for each in characters)
    sim = subject.simulate(inputs, engine="amaranth")
    assert protocol.decode(answer[1:-1]) == [77, *sim.responses()[0].words, sim.latency]
    assert trigger.strip("0") == "".join(map(str, sim.trace(["trigger"])["trigger"])).strip("0")
