"""A core under Icarus Verilog: as it is exported, or as the cells that synthesis made of it."""

from __future__ import annotations

import contextlib
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from curvescope.hdl.base.design import WORD_BITS
from curvescope.hdl.base.integers import integer
from curvescope.workbench.runtime.core import Core
from curvescope.workbench.simulation.bench import PATIENCE, Response
from curvescope.workbench.support import tools
from curvescope.workbench.support.cache import cached, digest
from curvescope.workbench.support.errors import BuildError, CoreFailure

from . import ecp5_cells, gowin
from .synthesis import cells_in, run_yosys
from .targets import ANY_RAM, STATISTICS, TARGETS

#: For each target, a script that leaves netlist.json, and Yosys's models of its cells.
_GATES = {
    "ecp5": (TARGETS["ecp5"].script, "lattice/common_sim.vh lattice/ccu2c_sim.vh"),
    "ice40": (TARGETS["ice40"].script, "ice40/cells_sim.v"),
    # Yosys has no model of these two families' block RAMs, so the memories become LUT RAM.
    "gowin": (
        f"{ANY_RAM}; " + TARGETS["gowin"].script.replace("-noiopads", "-noiopads -nobram"),
        "gowin/cells_sim.v",
    ),
    "xc7": (
        f"{ANY_RAM}; synth_xilinx -family xc7 -flatten -abc9 -noiopad -nobram; "
        f"delete t:$scopeinfo; write_json netlist.json; {STATISTICS}",
        "xilinx/cells_sim.v",
    ),
}
# Icarus is much faster on single wires than on buses that are driven bit by bit.
_WRITE = (
    "read_json netlist.json; delete t:$scopeinfo; opt_clean -purge; splitnets; "
    "setundef -undriven -zero; write_verilog -noattr top.v"
)

# It reads a word count and the words, and prints each word of the response with its cycle.
_BENCH = """
`timescale 1ns / 1ps
module bench;
  reg clk = 0, rst = 1, valid = 0, last = 0, ended;
  reg [31:0] data = 0, request [0:65535];
  wire ready, out_valid, out_last;
  wire [31:0] out;
  integer count, sent, cycle, start, ignored;
  \\{module} core(.clk(clk), .rst(rst), .s_axis_tdata(data), .s_axis_tvalid(valid),
    .s_axis_tready(ready), .s_axis_tlast(last), .m_axis_tdata(out), .m_axis_tvalid(out_valid),
    .m_axis_tready(1'b1), .m_axis_tlast(out_last));
  task tick; begin clk = 1; #2 clk = 0; #2; end endtask
  initial begin
    #200 tick; rst = 0;
    while ($fscanf(32'h8000_0000, "%d", count) == 1) begin
      for (sent = 0; sent < count; sent = sent + 1)
        ignored = $fscanf(32'h8000_0000, "%h", request[sent]);
      sent = 0; ended = 0; start = 0;
      for (cycle = 0; !ended || sent < count; cycle = cycle + 1) begin
        valid = sent < count; last = sent == count - 1; data = valid ? request[sent] : 0;
        #2;
        if (^{{ready, out_valid, out_valid & out_last}} === 1'bx) $fatal(1, "undefined handshake");
        if (cycle == {patience}) $fatal(1, "no answer in {patience} cycles");
        if (valid && ready) begin
          if (sent == 0) start = cycle;
          sent = sent + 1;
        end
        if (out_valid) begin $display("word %h %0d", out, cycle - start); ended = out_last; end
        tick;
      end
      $display("end"); $fflush;
    end
    $finish;
  end
endmodule
"""


class IcarusBench:
    """A core under Icarus Verilog, as a `link` for `verify`. Close it, or use `with`.

    Icarus has four-valued logic, so it finds undefined bits that Verilator takes for zeros.

    Args:
        core: The core.
        target: "ecp5", "ice40", "gowin" or "xc7", to simulate the synthesized netlist, whose
            `cells` it then lists. By default it simulates the exported Verilog.
        patience: After how many cycles without an answer the core counts as hung.

    Raises:
        ValueError: There is no such target.
        BuildError: Icarus or Yosys is missing or fails.

    Examples:
        >>> from curvescope.workbench.fpga.icarus import IcarusBench
        >>> from curvescope.workbench import core, vectors, verification
        >>> cases = vectors.make("weierstrass", 1, constructed=False)
        >>> with IcarusBench(core("lecture")) as link:
        ...     verification.verify("lecture", cases, link=link)
        1 of 1 cases pass on Icarus...
    """

    #: It holds `core` itself, so `verify` undoes a file's layout for it.
    runs_the_core = True

    def __init__(self, core: Core, target: str | None = None, *, patience: int = PATIENCE) -> None:
        if target not in (None, *_GATES):
            raise ValueError(f"netlists can be simulated for {', '.join(_GATES)}, not {target!r}")
        tools.find("iverilog")
        netlist = core.netlist
        bench = _BENCH.format(
            module=netlist.module, patience=integer("patience", patience, 1, 2**31 - 1)
        )
        self.name = f"Icarus, on the {target} netlist" if target else "Icarus"
        self.cells: dict[str, int] = {}
        if target:
            synthesized = run_yosys(netlist, _GATES[target][0])
            self.cells = cells_in(synthesized)
            program = _compile(_gates(synthesized, target), bench, _GATES[target][1].split())
        else:
            program = _compile(netlist.verilog, bench, [])
        self._stack = contextlib.ExitStack()
        self._process = self._stack.enter_context(
            tools.started("vvp", ["-n", program], stdin=subprocess.PIPE)
        )

    def transact(self, request: Sequence[int]) -> Response:
        """Send one request, and wait for its response. Any failure closes the bench."""
        count = integer("the number of words in a request", len(request), 1, 4096)
        words = (integer("a request word", word, 0, 2**WORD_BITS - 1) for word in request)
        line = f"{count} {' '.join(f'{word:x}' for word in words)}\n"
        if self._process.returncode is not None:
            raise ValueError("this bench is closed")
        try:
            return self._exchange(line)
        except BaseException:
            self.close()
            raise

    def _exchange(self, line: str) -> Response:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):  # its output says why
            self._process.stdin.write(line.encode())
        printed = ""
        while not printed.endswith("end\n"):
            if not (more := self._process.stdout.readline().decode(errors="replace")):
                if fatal := re.search(r"FATAL: \S+ (.*)", printed):
                    raise CoreFailure(f"{self.name}: {fatal[1]}")
                cause = re.search(r"Error: (.*)", printed)
                raise BuildError(f"{self.name}: {cause[1] if cause else 'the simulator stopped'}")
            printed += more
        words, cycles = zip(*re.findall(r"^word (\w+) (\d+)$", printed, re.MULTILINE), strict=True)
        if undefined := [word for word in words if re.search("[xzXZ]", word)]:
            raise CoreFailure(f"{self.name}: the response has undefined bits, as in {undefined[0]}")
        return Response(tuple(int(word, 16) for word in words), 0, int(cycles[-1]))

    def close(self) -> None:
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _gates(synthesized: Path, target: str) -> str:
    def build(folder: Path) -> None:
        mapped = Path(shutil.copy(synthesized / "netlist.json", folder))
        tools.run("yosys", ["-q", "-p", _WRITE], folder)
        mapped.unlink()

    folder = cached("gates", digest(synthesized.name, _WRITE), build)
    gates = (folder / "top.v").read_text()
    if target == "gowin":
        return gowin.for_icarus(gates) + gowin.MULTIPLIER_MODEL
    return gates + (ecp5_cells.MODELS if target == "ecp5" else "")


def _compile(verilog: str, bench: str, libraries: Sequence[str]) -> Path:
    def build(folder: Path) -> None:
        (folder / "top.v").write_text(bench + verilog)
        options = ["-g2012" if libraries else "-g2005", "-s", "bench", "-o", "bench.vvp", "top.v"]
        if libraries:
            copies = (f"write_file -a cells.v +/{library}" for library in libraries)
            tools.run("yosys", ["-q", "-p", "; ".join(copies)], folder)
            options += ["-DNO_INCLUDES", "-DNO_ICE40_DEFAULT_ASSIGNMENTS", "cells.v"]
        tools.run("iverilog", options, folder)

    # The program names its plug-ins by their full paths, so it runs in one environment only.
    compiler = tools.find("iverilog"), tools.run("iverilog", ["-V"])
    key = digest(*compiler, bench, verilog, *libraries)
    return cached("icarus", key, build) / "bench.vvp"
