"""Two repairs to Yosys's Verilog that other people's tools need. Neither changes the circuit."""

import re

_EMPTY_WIRE = re.compile(r"^ *wire \[-1:0\] (\S+?) ?;\n", re.MULTILINE)
_TRIGGER = re.compile(r"reg (\\\$auto\$verilog_backend\S+) += 0;")


def portable(verilog: str) -> str:
    modules = re.split(r"(?<=^endmodule\n)", verilog, flags=re.MULTILINE)
    # Yosys starts each `always @*` at time 0 by initialising a register that they all read. In
    # SystemVerilog a declaration's initial value is no event, so outputs would stay undefined.
    return _TRIGGER.sub(r"reg \1 ; initial \1 = 0;", "".join(map(_without_empty_wires, modules)))


def _without_empty_wires(module: str) -> str:
    """A signal of no bits is declared [-1:0], which is two bits to Verilog and a lint warning."""

    def unless_used(declaration: re.Match[str]) -> str:
        uses = re.findall(rf"(?<![\w$.]){re.escape(declaration[1])}(?![\w$])", module)
        return declaration[0] if len(uses) > 1 else ""

    return _EMPTY_WIRE.sub(unless_used, module)
