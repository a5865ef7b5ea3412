"""The units' proof on other people's Verilog, through a pins file."""

import re
from collections.abc import Mapping
from pathlib import Path

from curvescope.hdl.base.integers import integer
from curvescope.workbench.runtime.moduli import field_from
from curvescope.workbench.support.errors import BuildError
from curvescope.workbench.verification.rtl.pins import PinsFile
from curvescope.workbench.verification.rtl.ports import Pin, Port
from curvescope.workbench.verification.rtl.sources import Paths, Sources, identifier, setting
from curvescope.workbench.verification.rtl.wiring import Wiring

from .gates.bench import Bench, Ports, Start
from .gates.circuit import Bits
from .gates.reading import Hardware, read
from .gates.specification import Specification
from .report import Chain, NotProved, attempt
from .timing import Occupancy

_POLYNOMIALS = {
    "field.add": (((1, 0), 1), ((0, 1), 1)),
    "field.sub": (((1, 0), 1), ((0, 1), -1)),
    "field.mul": (((1, 1), 1),),
}
MOST_LATENCY = 10_000
_ASSUMED = (
    "The operands are below the modulus, and hold for the interval.",
    "It starts from its power-up values and one cycle of reset, and is not reset again.",
    "Whoever uses it waits for the latency: a done pin may be on in other cycles too.",
    "Yosys reads the Verilog as your own tools do. It defines the macro SYNTHESIS, and skips "
    "delays, assertions and all that follows translate_off.",
)


def prove_rtl(
    operation: str,
    verilog: Paths | Sources,
    pins: str | Path | Mapping[str, object],
    *,
    modulus: object,
    montgomery: int = 0,
) -> Chain:
    """Prove your own Verilog for all operands, if it is plain logic or has a fixed latency.

    Args:
        operation: "field.add", "field.sub" or "field.mul".
        verilog: Its file, or several.
        pins: A pins file, or a dict with the same keys. It must give a `latency`.
        modulus: A prime, an expression, a standard curve's name or a binary polynomial.
        montgomery: With n, the product is a b / 2^n.

    Returns:
        A table as that of `prove`, with the one link "units".

    Raises:
        ValueError: If the operation, the modulus or the pins make no sense.
        BuildError: If Yosys cannot read the Verilog.

    Examples:
        >>> from pathlib import Path
        >>> from curvescope.workbench.evidence.proofs import prove_rtl
        >>> _ = Path("add.v").write_text(
        ...     "module add(input [4:0] a, b, output [4:0] r);"
        ...     "wire [5:0] s = a + b; assign r = s > 23 ? s - 23 : s; endmodule"
        ... )
        >>> pins = {"latency": 0, "in": {"a": "a", "b": "b"}, "out": {"result": "r"}}
        >>> prove_rtl("field.add", "add.v", pins, modulus=23).findings[0].detail
        'for a = 0x1, b = 0x16 it gives 0x17, and not 0x0'
    """
    if operation not in _POLYNOMIALS:
        raise ValueError(f"the operation must be {', '.join(_POLYNOMIALS)}, not {operation[:60]!r}")
    field, wiring = field_from(modulus), PinsFile.read(pins)
    wiring.check_handshake()
    if wiring.inputs.keys() != {"a", "b"} or wiring.outputs.keys() != {"result"}:
        raise ValueError(f"{wiring.name}: [in] must name a and b, and [out] result")
    sources = verilog if isinstance(verilog, Sources) else Sources.of(verilog)
    polynomial: tuple[tuple[tuple[int, ...], int], ...] = _POLYNOMIALS[operation]
    shift = integer("montgomery", montgomery, 0, 2**16)
    if field.binary:
        if shift:
            raise ValueError("a binary field has no Montgomery form here")
        polynomial = tuple((exponents, 1) for exponents, _ in polynomial)
    elif operation == "field.mul":
        polynomial = (((1, 1), pow(2, -shift, field.modulus)),)
    largest = field.size - 1

    def decide() -> str:
        if wiring.latency is None or max(wiring.latency, wiring.interval) > MOST_LATENCY:
            raise NotProved(f"only a fixed latency of up to {MOST_LATENCY:,} cycles is covered")
        if wiring.controls.keys() & {"refused", "infinity"}:
            raise NotProved("the pins refused and infinity are not covered")
        hardware, start = (
            _read(sources, wiring),
            Start(wiring.latency, Occupancy(2**wiring.interval - 1)),
        )
        bench = Bench(hardware, _ports(hardware, wiring, sources.name), {operation: start})
        specification = Specification(field, (largest, largest), largest, polynomial)
        return f"by {bench.prove(operation, specification)}"

    statement = f"it performs {operation} {field.in_words}" + f", with R = 2^{shift}" * bool(shift)
    return Chain(sources.name, ("units",), (attempt("units", statement, decide),), _ASSUMED)


def _read(sources: Sources, wiring: PinsFile) -> Hardware:
    """Files go by plain names of ours, so that no path is read as part of Yosys's script."""
    if sources.is_vhdl or sources.libraries or sources.options:
        raise NotProved("VHDL, library folders and compiler options are not covered")
    plain = (re.sub(r"[^\w.]", "_", path.name, flags=re.ASCII) for path in sources.files)
    names = [f"source{index}/{name}" for index, name in enumerate(plain)]
    folders = {f"include{index}": folder for index, folder in enumerate(sources.searched)}
    defines = "".join(f"`define {name} {text}\n" for name, text in sources.defines.items())
    files: dict[str, str | Path] = {"defines.v": defines, **folders}
    files |= zip(names, sources.files, strict=True)
    top, changes = sources.top or wiring.top, []
    for name, given in (wiring.parameters | sources.parameters).items():
        if isinstance(value := setting(name, given), str) or value < 0 or not top:
            raise NotProved("a parameter must be a natural number, and the top module be named")
        text = f"{value:d}" if value < 2**31 else f"{value.bit_length()}'h{value:x}"
        changes.append(f"-chparam {identifier('a parameter', name)} {text}")
    root = f"-top {identifier('a top module', top)}" if top else "-auto-top"
    reader = ["read_verilog -sv -noblackbox", *(f"-I{each}" for each in folders)]
    commands = [
        " ".join([*reader, "defines.v", *names]),
        # Left to itself, Yosys would pick one of several modules that nothing instantiates.
        "" if top else "setattr -mod -unset top; select -assert-mod-count 1 * t:* %M %d",
        " ".join(["hierarchy -check", root, *changes]),
    ]
    try:
        return read(commands, files, wiring.controls.get("clock"))
    except BuildError as error:
        if not (found := re.search(r"selection contains (\d+) modules", str(error))):
            raise
        cause = "no top module" if found[1] == "0" else "several top modules: give --top"
        raise ValueError(f"{sources.name} has {cause}") from None


def _ports(hardware: Hardware, pins: PinsFile, design: str) -> Ports:
    ports = {n: Port(n, way, len(hardware.wire(n))) for n, way in hardware.ports.items()}
    wiring = Wiring(pins, design, ports, vhdl=False, whole=False)

    def bits(*parts: Pin) -> list[int]:
        return [b ^ p.inverted for p in parts for b in hardware.wire(p.port)[p.low :][: p.width]]

    def control(key: str) -> Bits:
        return bits(wiring.controls[key]) if key in wiring.controls else []

    held = [(bits(pin), value) for pin, value in wiring.constants.items()]
    return Ports(
        a=bits(*wiring.inputs["a"]),
        b=bits(*wiring.inputs["b"]),
        result=bits(*wiring.outputs["result"]),
        start=control("start"),
        done=control("done"),
        held=[(control("reset"), 0), *held],
        reset=[(control("reset"), 1)],
        holding=pins.interval,
    )
