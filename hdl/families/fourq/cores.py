"""The FourQ cores."""

from curvescope.hdl.base.design import WORD_BITS, Command, Design, Label, Parameters
from curvescope.hdl.base.integers import integer
from curvescope.hdl.base.wired import Link, Stage
from curvescope.hdl.microcode import Datapath, Machine, Recoder, ScalarBits, Unit
from curvescope.hdl.microcode.language.program import Block
from curvescope.hdl.units.mersenne import MersenneAdder, MersenneMultiplier
from curvescope.hdl.units.tiled_multiplier import TiledMultiplier
from curvescope.hdl.units.wide_adder import WideAdder

from .data import STORE
from .fast import fast_field_unit
from .ladder import montgomery_ladder
from .multicore import MultiCore, ScalarClient
from .parameters import FourQParameters, P
from .program import COFACTOR_COMMAND, scalar_multiplication
from .scalar_products import ByColumns
from .scalar_unit import ScalarUnit

PLACES = {"x0": "X.re", "x1": "X.im", "y0": "Y.re", "y1": "Y.im"}


def _commands(parameters: FourQParameters) -> tuple[Command, Command]:
    point = dict.fromkeys(PLACES, parameters.field_bits)
    request = {"k": parameters.scalar_bits} | point
    return (
        Command("fourq", request, point),
        Command("fourq-cofactor", request, point, code=COFACTOR_COMMAND, validates=True),
    )


def field_unit(*, interval: int = 4, depth: int = 5, shared_ports: bool = False) -> Datapath:
    """Make FourQ's datapath: a multiplier and an adder modulo 2^127 - 1, around one RAM.

    The paper's timing is interval 7, depth 7 and shared ports.

    Args:
        interval: The cycles from the start of one product to the start of the next.
        depth: The pipeline stages of the integer multiplier inside the field multiplier.
        shared_ports: Whether the writes go through the read ports, as in a true dual-port RAM.

    Returns:
        The datapath, on which any formula over this field can be scheduled.

    Raises:
        ValueError: The multiplier has no gateware with that interval or depth.

    Examples:
        >>> from curvescope.hdl.families.fourq.cores import field_unit
        >>> field_unit(interval=7, depth=7).units[0]
        multiplier (mul): latency 16, interval 7
    """
    return _datapath(P, interval, depth, shared_ports)


def _datapath(p: int, interval: int = 4, depth: int = 5, shared_ports: bool = False) -> Datapath:
    bits = p.bit_length()
    units: list[Unit]
    if p == 2**bits - 1:
        units = [MersenneMultiplier(bits, interval=interval, depth=depth), MersenneAdder(bits)]
    elif (interval, depth) == (4, 5):
        units = [TiledMultiplier(p), WideAdder(p)]
    else:
        raise ValueError("interval and depth time the Mersenne multiplier, but p is not 2^n - 1")
    return Datapath(p, units, shared_ports=shared_ports, write_ports=2 if shared_ports else 1)


def _machine(
    parameters: FourQParameters,
    datapath: Datapath,
    recoder: Recoder,
    program: Block | None = None,
    commands: tuple[Command, ...] = (),
) -> Machine:
    """By default, the one that splits the scalar four ways."""
    return Machine(
        datapath,
        program or scalar_multiplication(*parameters.shape),
        commands or _commands(parameters),
        constants=parameters.coefficients,
        recoder=recoder,
        places=PLACES,
        solved=STORE.schedules(),
    )


def _subscalars(decomposer: str) -> dict[str, Label]:
    """Recoding shifts the sub-scalars out of their registers, so the labels keep them."""
    live = f"{decomposer}.multiplying"
    return {name: Label(f"{decomposer}.{name}", live=live) for name in ("a1", "a2", "a3", "a4")}


def single_core(
    parameters: Parameters | None = None,
    *,
    interval: int = 4,
    depth: int = 5,
    shared_ports: bool = False,
) -> Design:
    constants = FourQParameters.load(parameters)
    datapath = _datapath(constants.p, interval, depth, shared_ports)
    machine = _machine(constants, datapath, ScalarUnit(constants))
    return machine.design("fourq", _subscalars("recoder.decomposer"))


def fast_core(parameters: Parameters | None = None) -> Design:
    constants = FourQParameters.load(parameters)
    datapath, program = fast_field_unit(constants)
    machine = _machine(constants, datapath, ScalarUnit(constants, ByColumns), program)
    return machine.design("fourq-fast", _subscalars("recoder.decomposer"))


def ladder_core(
    parameters: Parameters | None = None,
    *,
    interval: int = 4,
    depth: int = 5,
    shared_ports: bool = False,
) -> Design:
    constants = FourQParameters.load(parameters)
    request = _commands(constants)[0].inputs
    machine = _machine(
        constants,
        _datapath(constants.p, interval, depth, shared_ports),
        ScalarBits(constants.scalar_bits, changes=True),
        montgomery_ladder(constants.p, constants.scalar_bits),
        (Command("fourq", request, dict.fromkeys(["y0", "y1"], constants.field_bits)),),
    )
    return machine.design("fourq-ladder")


def multi_core(
    parameters: Parameters | None = None, *, count: int = 11, scalar_interval: int | None = None
) -> Design:
    """`scalar_interval` slows the shared scalar unit down; the paper's takes 1984 cycles."""
    constants = FourQParameters.load(parameters)
    units = integer("count", count, 1, 128)
    shortest = MultiCore.shortest_interval(constants)
    pace = integer(
        "scalar_interval", shortest if scalar_interval is None else scalar_interval, shortest, 2**20
    )
    machine = _machine(constants, _datapath(constants.p), ScalarClient(constants))
    return Design(
        "fourq-x11",
        _commands(constants),
        lambda: MultiCore(machine, constants, units, pace),
        {f"cores.core{index}": machine for index in range(units)},
        _subscalars("decomposer"),
        stages=(
            Stage(
                "dispatcher",
                "picks a free core",
                {"request": Link("request", WORD_BITS, "request")},
            ),
            Stage("decomposer", "shared by all", busy="decomposer.busy"),
            Stage(
                "cores",
                f"{units} machines",
                {
                    "dispatcher": Link("request", WORD_BITS),
                    "decomposer": Link("digits", ScalarUnit.digit_bits),
                },
            ),
        ),
    )
