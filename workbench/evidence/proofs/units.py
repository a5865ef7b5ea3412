"""The third link: each unit in the exported Verilog performs each operation that it is given."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from curvescope.hdl.base.design import Command, Field
from curvescope.hdl.base.pins import Netlist
from curvescope.hdl.base.wired import Loop
from curvescope.hdl.microcode import Machine, Unit
from curvescope.hdl.microcode.backend.bounds import Bound, Bounds
from curvescope.hdl.microcode.language.graph import Term
from curvescope.hdl.units.barrett import BarrettMultiplier
from curvescope.hdl.units.modular import SerialMultiplier
from curvescope.workbench.runtime.core import Core

from .gates.barrett import BarrettOutline
from .gates.bench import Bench, Outline, Ports, Start
from .gates.reading import read_component
from .gates.serial import SerialOutline
from .gates.specification import Specification
from .report import Finding, NotProved, attempt, failure
from .rom_run import Rom
from .symbols import Symbols
from .timing import Occupancy

#: What is asked of an operation, and with which digit, if it takes one.
Demand = tuple[Specification, int | None]


class _CallBounds(Bounds):
    """The host of a machine that follows no bounds of its own must send field elements."""

    def _request(self, command: Command) -> dict[str, int]:
        request = super()._request(command)
        return (
            request
            if self._machine.bounded
            else dict.fromkeys(request, self._datapath.field.size - 1)
        )

    def _answer(self, state: Mapping[str, int] | None) -> None:
        """How far a response is reduced is no matter for the units."""

    @property
    def calls(self) -> Iterable[Mapping[Term, int]]:
        """Each term's bound in each call, since what follows relies on that call's own."""
        return self._known.values()


def unit_findings(core: Core) -> Iterator[Finding]:
    design = core.design
    for path, machine in design.machines.items():
        try:
            asked = unit_demands(machine)
        except NotProved as error:
            yield failure("units", f"the units of {path or 'the machine'} are right", error)
            continue
        for name, unit in zip(machine.datapath.names, machine.datapath.units, strict=True):
            where = f"{path}.{name}".lstrip(".")
            yield from findings_of(unit, core.netlist, where, machine.datapath.words, asked[name])
    for loop in design.loops.values():
        yield from multiplier_findings(loop, core.netlist)


def unit_demands(machine: Machine) -> dict[str, dict[str, list[Demand]]]:
    """For each unit, the operations that the ROM gives it, and what is asked of them."""
    demands, rom, asked = _demands(machine), Rom(machine), {}
    for name, unit in zip(machine.datapath.names, machine.datapath.units, strict=True):
        codes = {row[f"{name}_operation"] for row in rom.rows if row[f"{name}_start"]}
        used = [op for code, op in enumerate(unit.operations) if code in codes]
        # An operation that has no demands lies where no request can get.
        asked[name] = {operation: demands[operation] for operation in used if operation in demands}
    return asked


def multiplier_findings(loop: Loop, netlist: Netlist) -> Iterator[Finding]:
    products = (each for step in loop.steps for each in step.holds.values() if each.unit)
    for held in dict.fromkeys(products):
        where, field = loop.signal(held.unit), Field(loop.modulus, loop.binary)
        port = held.signal.removeprefix(f"{held.unit}.")
        prove = partial(_wired_multiplier, netlist, where, port, held.after, field)
        yield attempt("units", f"{where} multiplies, unless it is cleared meanwhile", prove)


def bench_of(
    netlist: Netlist, path: str, starts: Mapping[str, Start], words: int = 1, result: str = "result"
) -> Bench:
    names = netlist.component(path)[1]
    if result not in names:
        raise NotProved(f"the Verilog has no component {path!r} with the port {result}")
    hardware = read_component(netlist, path)

    def port(name: str) -> list[int]:
        return hardware.wire(names[name]) if name in names else []

    reset = hardware.wire("rst") if "rst" in hardware.ports else []
    ports = Ports(
        a=port("a"),
        b=port("b"),
        result=port(result),
        start=port("start"),
        operation=port("operation"),
        digit=port("digit"),
        clear=port("clear"),
        held=[(reset, 0)],
        reset=[(reset, 1)],
        words=words,
    )
    return Bench(hardware, ports, starts)


def findings_of(
    unit: Unit,
    netlist: Netlist,
    where: str,
    words: int,
    demands: Mapping[str, list[Demand]],
) -> Iterator[Finding]:
    if not demands:
        return
    starts = {
        name: Start(
            unit.latency_of(name), Occupancy.of(unit, name, words), unit.operations.index(name)
        )
        for name in demands
    }
    try:
        bench = bench_of(netlist, where, starts, words)
    except NotProved as error:
        yield failure("units", f"{where} performs {', '.join(demands)}", error)
        return
    outline = _outline(unit)

    def prove(operation: str) -> str:
        methods = (bench.prove(operation, *demand, outline) for demand in demands[operation])
        states = len(bench.control.states)
        return f"by {' and '.join(dict.fromkeys(methods))}; states of its control: {states:,}"

    for operation, asked in demands.items():
        limit = Bound(asked[0][0].field, 1, max(max(each.operands) for each, _ in asked)).size
        statement = f"{where} performs {operation}, on operands {limit}"
        yield attempt("units", statement, partial(prove, operation))


def _outline(unit: Unit) -> Outline | None:
    if isinstance(unit, BarrettMultiplier):
        return BarrettOutline(unit)
    return SerialOutline(unit) if isinstance(unit, SerialMultiplier) else None


def _wired_multiplier(netlist: Netlist, path: str, result: str, cycles: int, field: Field) -> str:
    start, largest = Start(cycles, Occupancy(2**cycles - 1)), field.size - 1
    starts = {"mul": start, "clear": Start(1, Occupancy(1), clears=True)}
    bench = bench_of(netlist, path, starts, result=result)
    product = Specification(field, (largest, largest), largest, (((1, 1), 1),))
    return f"by {bench.prove('mul', product)}"


def _demands(machine: Machine) -> dict[str, list[Demand]]:
    """For each operation, all that the program relies on: its meaning, and its result's bound."""
    datapath = machine.datapath
    if datapath.signed:
        raise NotProved("units on signed words are not covered")
    try:
        calls = _CallBounds(machine).calls
    except ValueError as error:
        raise NotProved(f"the operands were not shown to be in range: {error}") from None
    kinds = {
        (term.operator, term.meaning, largest[term], tuple(largest[t] for t in term.operands)): term
        for largest in calls
        for term in largest
        if not term.is_leaf
    }
    symbols, found = Symbols(machine), defaultdict[str, dict[Demand, None]](dict)
    digits: Sequence[int | None] = range(2**machine.recoder.digit_bits if machine.recoder else 1)
    for (operation, _, result, operands), term in kinds.items():
        for digit in digits if len(operands) < len(term.arguments) else [None]:
            polynomial = _polynomial(symbols, term, digit or 0)
            found[operation][Specification(datapath.field, operands, result, polynomial), digit] = (
                None
            )
    return {operation: _hardest(list(each)) for operation, each in found.items()}


def _hardest(demands: list[Demand]) -> list[Demand]:
    """Without those that another implies."""

    def implies(one: Demand, other: Demand) -> bool:
        (strong, digit), (weak, same) = one, other
        alike = (strong.polynomial, digit) == (weak.polynomial, same) and one != other
        wider = all(x >= y for x, y in zip(strong.operands, weak.operands, strict=True))
        return alike and wider and strong.largest <= weak.largest

    return [each for each in demands if not any(implies(other, each) for other in demands)]


def _polynomial(
    symbols: Symbols, term: Term, digit: int
) -> tuple[tuple[tuple[int, ...], int], ...]:
    """The term's meaning on stored words, each of which stands for itself over the factor."""
    datapath, names = symbols.machine.datapath, "ab"[: len(term.operands)]
    field, terms = datapath.field, []
    meaning = symbols.operation(term, [symbols.variable(name) for name in names], digit)
    for monomial, element in meaning.expanded().items():
        exponents = tuple(dict(monomial).get(name, 0) for name in names)
        if sum(exponents) != sum(each for _, each in monomial):
            raise NotProved(f"{term.operator!r} is no polynomial in its operands")
        coefficient = int(element.to_integer() if field.binary else element)
        if not field.binary:
            coefficient *= pow(datapath.factor, 1 - sum(exponents), field.modulus)
            coefficient = min(coefficient % field.modulus, coefficient % -field.modulus, key=abs)
        terms.append((exponents, coefficient))
    return tuple(sorted(terms))
