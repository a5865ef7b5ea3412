"""Plant faults in every limb of the example multipliers, and count what the vectors catch.

Each fault meets the constructed cases, and as many random ones. A fault that the constructed
cases miss must be shown harmless, or the exit status is 1. `--survivors` lists those with the
reason, and `--others` builds the same designs for other fields and limbs.
"""

import sys
import tempfile
import tomllib
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Container, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from fault_sites import OTHERS, SHIPPED, Multiplier

from curvescope.workbench import vectors
from curvescope.workbench.simulation.compiling import compile_model, toolchain_key
from curvescope.workbench.support import tools
from curvescope.workbench.support.cache import cached, digest
from curvescope.workbench.support.tables import Table

EXAMPLES = Path(__file__).parents[1] / "examples" / "multipliers"
BENCH = Path(__file__).with_suffix(".sv")
DRIVER = """
int main(int count, char** arguments) {
    Verilated::commandArgs(count, arguments);
    for (Vtop top; !Verilated::gotFinish(); top.clock = !top.clock) top.eval();
}
"""


def instance(design: Multiplier) -> str:
    """The multiplier, wired to the bench as its pins file says."""
    pins = tomllib.loads((EXAMPLES / f"{design.module}.toml").read_text())
    roles = {"clock": "clock", "reset": "reset", "start": "start", "in_valid": "start"}
    roles |= {"done": "done", "out_valid": "done", "out_ready": "1'b1"}
    wires = {pins[role]: wire for role, wire in roles.items() if role in pins}
    wires |= {port: name for name, port in (pins["in"] | pins["out"]).items()}
    ports = (f".{port.lstrip('!')}({'!' * port.count('!')}{wire})" for port, wire in wires.items())
    choices = {**design.parameters, "LIMB": design.limb_bits}
    values = (f".{name}({value})" for name, value in choices.items())
    timer = f" assign done = waited == {pins['latency']};" if "latency" in pins else ""
    return f"{design.module} #({', '.join(values)}) multiplier ({', '.join(ports)});{timer}"


def compiled(design: Multiplier, bits: int) -> Path:
    macros = {"LIMB": design.limb_bits, "BITS": bits, "MULTIPLIER": instance(design)}
    source = "".join(f"`define {name} {text}\n" for name, text in macros.items())
    source += BENCH.read_text() + (EXAMPLES / f"{design.module}.v").read_text()

    def build(folder: Path) -> None:
        (folder / "all.sv").write_text(source)
        options = "--cc -O3 --prefix Vtop --Mdir obj --top-module bench -Wno-fatal -Wno-lint"
        tools.run("verilator", [*options.split(), "all.sv"], folder)
        compile_model(folder, DRIVER, ["-o", "bench"])

    return cached("planted-faults", digest(toolchain_key(), source, DRIVER), build) / "bench"


class Fault(NamedTuple):
    name: str
    by_constructed: bool
    by_random: bool
    why_harmless: str | None


def planted(
    design: Multiplier, only: str | None = None, kinds: Container[int] = range(6)
) -> tuple[int, list[Fault]]:
    """How many cases each side has, and what became of each fault, or of some in one adder."""
    layout = vectors.Layout(montgomery=design.montgomery)
    constructed = vectors.make("field.mul", 0, modulus=design.modulus, layout=layout)
    count = len(constructed.cases)
    random = vectors.make(
        "field.mul", count, modulus=design.modulus, layout=layout, constructed=False
    )
    program = compiled(design, constructed.notation.field.bits)
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, name) for name in ("constructed", "random")]
        for path, made in zip(files, (constructed, random), strict=True):
            path.write_text("\n".join(_words(made)))

        def run(path: Path, *choices: str) -> str:
            return tools.run(str(program), [f"+cases={path}", f"+count={count}", *choices])

        if not all("passed" in run(path) for path in files):
            raise AssertionError(f"{design.title} fails with no fault planted")
        faults = []
        for name, limb, kind in _sites(design):
            if only not in (None, name) or kind not in kinds:
                continue
            adder = design.adders[name]
            logs = [run(path, f"+adder={name}", f"+limb={limb}", f"+kind={kind}") for path in files]
            by_constructed, by_random = ("caught" in log for log in logs)
            title = f"limb {limb} of `{name}` {adder.kinds[kind]}"
            reason = adder.why_harmless(design.limb_bits, limb, kind)
            if not all(f"planted in {adder.bits} bits" in log for log in logs):
                raise AssertionError(f"{design.title} has no such adder: {title}")
            if reason and (by_constructed or by_random):
                raise AssertionError(f"{design.title}: {title}, which is not harmless")
            faults.append(Fault(title, by_constructed, by_random, reason))
    return count, faults


def _sites(design: Multiplier) -> Iterator[tuple[str, int, int]]:
    for name, adder in design.adders.items():
        limbs = range(-(-adder.bits // design.limb_bits))
        yield from product([name], limbs, range(len(adder.kinds)))


def _words(made: vectors.Vectors) -> Iterator[str]:
    for case in made.cases:
        for name, value in (case.inputs | (case.outputs or {})).items():
            yield f"{made.notation.stored(name, value):x}"


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--survivors", action="store_true")
    parser.add_argument("--others", action="store_true")
    options = parser.parse_args()
    rows, missed, reasons = [], 0, Counter[str]()
    for design in OTHERS if options.others else SHIPPED:
        count, faults = planted(design)
        harmful = [fault for fault in faults if not fault.why_harmless]
        reasons.update(fault.why_harmless for fault in faults if fault.why_harmless)
        caught = sum(f.by_constructed for f in harmful), sum(f.by_random for f in harmful)
        rows.append((design.title, design.limb_bits, count, len(faults), len(harmful), *caught))
        missed += len(harmful) - caught[0]
        for fault in faults:
            if not fault.by_constructed and (options.survivors or not fault.why_harmless):
                print(f"{design.title}: {fault.name}: {fault.why_harmless or 'MISSED'}", flush=True)
    headings = ["multiplier", "limb", "cases", "planted", "not harmless", "constructed", "random"]
    print(Table(headings, rows).markdown())
    print(Table(["harmless, since", "faults"], reasons.most_common()).markdown())
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
