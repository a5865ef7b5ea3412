"""Verilog models of the two ECP5 cells that Yosys infers but does not model.

They cover the modes that Yosys uses, and stop the simulation in any other.
"""


def _pins(name: str, count: int) -> str:
    return ", ".join(f"{name}{bit}" for bit in reversed(range(count)))


_MULTIPLIER = f"""
module MULT18X18D(
  input {_pins("A", 18)}, {_pins("B", 18)}, {_pins("C", 18)}, SIGNEDA, SIGNEDB, SOURCEA, SOURCEB,
  output {_pins("P", 36)}
);
  wire signed [18:0] a = {{SIGNEDA & A17, {_pins("A", 18)}}};
  wire signed [18:0] b = {{SIGNEDB & B17, {_pins("B", 18)}}};
  assign {{{_pins("P", 36)}}} = a * b;
endmodule
"""

_PORT_PINS = """
  input {DI}, {AD}, CE@, OCE@, CLK@, WE@, RST@, CS@2, CS@1, CS@0,
  output {DO}"""

# The memory is one row of bits. Widths of 9 and more use all nine bits of a byte, the rest eight.
_PORT = """
  parameter DATA_WIDTH_@ = 18, REGMODE_@ = "NOREG", WRITEMODE_@ = "NORMAL";
  parameter CSDECODE_@ = "0b000", CLK@MUX = "CLK@";
  initial if (REGMODE_@ != "NOREG" || CLK@MUX != "CLK@" || CSDECODE_@ != "0b000")
    $fatal(1, "this mode of DP16KD is not modelled");
  wire [13:0] address@ = {{{AD}}};
  wire [14:0] first@ = first_bit(address@, DATA_WIDTH_@);
  wire [3:0] bytes@ = !(CE@ && WE@) ? 0
    : DATA_WIDTH_@ == 36 ? address@[3:0] : DATA_WIDTH_@ == 18 ? address@[1:0] : 1;
  wire [35:0] in@ = DATA_WIDTH_@ == 36 ? {{{DIB}, {DIA}}} : {{{DI}}};
  reg [35:0] out@ = 0;
  integer bit@;
  always @@(posedge CLK@) if (CE@) begin
    if (bytes@ !== 0)
      for (bit@ = 0; bit@ < DATA_WIDTH_@; bit@ = bit@ + 1)
        if (bytes@[bit@ / 9]) bits[first@ + bit@] <= in@[bit@];
    if (RST@) out@ <= 0;
    // Reading what the other port writes in the same cycle gives an undefined value.
    else if (bytes# && first@ < first# + DATA_WIDTH_# && first# < first@ + DATA_WIDTH_@)
      out@ <= 36'bx;
    else if (!WE@ || WRITEMODE_@ == "READBEFOREWRITE") out@ <= bits[first@ +: DATA_WIDTH_@];
    else if (WRITEMODE_@ == "WRITETHROUGH") out@ <= in@;
  end
"""


def _port(template: str, port: str) -> str:
    sizes = {"DI": 18, "DO": 18, "AD": 14}
    pins = {name: _pins(name + port, size) for name, size in sizes.items()}
    text = template.format(**pins, DIA=_pins("DIA", 18), DIB=_pins("DIB", 18))
    other = "B" if port == "A" else "A"
    return "@".join(part.replace("@", port).replace("#", other) for part in text.split("@@"))


_INITIAL = [f"INITVAL_{row:02X}" for row in reversed(range(64))]
_DECLARATIONS, _BEHAVIOUR = zip(
    *(_port(_PORT, port).partition("  always")[::2] for port in "AB"), strict=True
)
_RAM = f"""
module DP16KD({_port(_PORT_PINS, "A")}, {_port(_PORT_PINS, "B")});
  parameter RESETMODE = "SYNC", ASYNC_RESET_RELEASE = "SYNC", GSR = "AUTO";
  parameter [319:0] {", ".join(f"{name} = 0" for name in _INITIAL)};
  reg [20479:0] contents = {{{", ".join(_INITIAL)}}};
  reg [18431:0] bits;
  integer word;
  initial begin
    if (RESETMODE != "SYNC") $fatal(1, "this mode of DP16KD is not modelled");
    #0 for (word = 0; word < 1024; word = word + 1)
      bits[18 * word +: 18] = contents[20 * word +: 18];
  end
  function [14:0] first_bit(input [13:0] address, input integer width);
    first_bit = width >= 9 ? address / (width / 9 * 8) * width
      : address / 8 * 9 + address % 8 / width * width;
  endfunction
{"".join(_DECLARATIONS)}
{"".join(f"  always{text}" for text in _BEHAVIOUR)}
  assign {{{_pins("DOB", 18)}, {_pins("DOA", 18)}}} =
    DATA_WIDTH_B == 36 ? outB : {{outB[17:0], outA[17:0]}};
endmodule
"""

MODELS = _MULTIPLIER + _RAM
