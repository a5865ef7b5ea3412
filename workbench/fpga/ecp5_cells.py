"""Verilog models of the two ECP5 cells that Yosys infers but does not model.

They cover the modes that Yosys uses for one clock, and stop the simulation in any other.
"""

_UNMODELLED = '$fatal(1, "this mode of DP16KD is not modelled")'


def _pins(name: str, count: int) -> str:
    return ", ".join(f"{name}{bit}" for bit in reversed(range(count)))


def _bus(name: str, count: int) -> str:
    return "{" + _pins(name, count) + "}"


_MULTIPLIER = f"""
module MULT18X18D(
  input {_pins("A", 18)}, {_pins("B", 18)}, {_pins("C", 18)}, SIGNEDA, SIGNEDB, SOURCEA, SOURCEB,
  output {_pins("P", 36)}
);
  wire signed [18:0] a = {{SIGNEDA & A17, {_bus("A", 18)}}};
  wire signed [18:0] b = {{SIGNEDB & B17, {_bus("B", 18)}}};
  assign {_bus("P", 36)} = a * b;
endmodule
"""


def _port_pins(p: str) -> str:
    return f"""
  input {_pins(f"DI{p}", 18)}, {_pins(f"AD{p}", 14)}, {_pins(f"CS{p}", 3)},
  input CE{p}, OCE{p}, CLK{p}, WE{p}, RST{p},
  output {_pins(f"DO{p}", 18)}"""


def _port_inputs(p: str) -> str:
    """A wide port takes its byte enables from the address pins, and the widest both data buses."""
    return f"""
  parameter DATA_WIDTH_{p} = 18, REGMODE_{p} = "NOREG", WRITEMODE_{p} = "NORMAL";
  parameter CSDECODE_{p} = "0b000", CLK{p}MUX = "CLK{p}";
  initial if (REGMODE_{p} != "NOREG" || CLK{p}MUX != "CLK{p}" || CSDECODE_{p} != "0b000")
    {_UNMODELLED};
  wire [13:0] address{p} = {_bus(f"AD{p}", 14)};
  wire [14:0] first{p} = first_bit(address{p}, DATA_WIDTH_{p});
  wire [3:0] bytes{p} = !(CE{p} && WE{p}) ? 0
    : DATA_WIDTH_{p} == 36 ? address{p}[3:0] : DATA_WIDTH_{p} == 18 ? address{p}[1:0] : 1;
  wire [35:0] in{p} =
    DATA_WIDTH_{p} == 36 ? {{{_bus("DIB", 18)}, {_bus("DIA", 18)}}} : {_bus(f"DI{p}", 18)};
"""


def _port_behaviour(p: str, other: str) -> str:
    """Reading what the other port writes in the same cycle gives an undefined value."""
    return f"""
  reg [35:0] out{p} = 0;
  integer bit{p};
  always @(posedge CLK{p}) if (CE{p}) begin
    if (bytes{p} !== 0)
      for (bit{p} = 0; bit{p} < DATA_WIDTH_{p}; bit{p} = bit{p} + 1)
        if (bytes{p}[bit{p} / 9]) bits[first{p} + bit{p}] <= in{p}[bit{p}];
    if (RST{p}) out{p} <= 0;
    else if (bytes{other} && first{p} < first{other} + DATA_WIDTH_{other}
      && first{other} < first{p} + DATA_WIDTH_{p}) out{p} <= 36'bx;
    else if (!WE{p} || WRITEMODE_{p} == "READBEFOREWRITE")
      out{p} <= bits[first{p} +: DATA_WIDTH_{p}];
    else if (WRITEMODE_{p} == "WRITETHROUGH") out{p} <= in{p};
  end
"""


_INITIAL = [f"INITVAL_{row:02X}" for row in reversed(range(64))]
# The memory is one row of bits. Widths from 9 up use all nine bits of a byte, the others eight.
_RAM = f"""
module DP16KD({_port_pins("A")}, {_port_pins("B")});
  parameter RESETMODE = "SYNC", ASYNC_RESET_RELEASE = "SYNC", GSR = "AUTO";
  parameter [319:0] {", ".join(f"{name} = 0" for name in _INITIAL)};
  reg [20479:0] padded;
  reg [18431:0] bits;
  integer word;
  initial begin
    padded = {{{", ".join(_INITIAL)}}};
    for (word = 0; word < 1024; word = word + 1) bits[18 * word +: 18] = padded[20 * word +: 18];
  end
  always @(posedge RSTA, posedge RSTB) if (RESETMODE != "SYNC") {_UNMODELLED};
  function [14:0] first_bit(input [13:0] address, input integer width);
    first_bit = width >= 9 ? address / (width / 9 * 8) * width
      : address / 8 * 9 + address % 8 / width * width;
  endfunction
  {_port_inputs("A")}{_port_inputs("B")}{_port_behaviour("A", "B")}{_port_behaviour("B", "A")}
  assign {{{_bus("DOB", 18)}, {_bus("DOA", 18)}}} =
    DATA_WIDTH_B == 36 ? outB : {{outB[17:0], outA[17:0]}};
endmodule
"""

MODELS = _MULTIPLIER + _RAM
