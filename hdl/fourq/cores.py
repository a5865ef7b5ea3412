"""The FourQ cores."""

from .. import generated
from ..design import Command, Design, Label, Parameters
from ..microcode import Datapath, Machine, Recoder
from ..units.mersenne import MersenneAdder, MersenneMultiplier
from .parameters import FIELD_BITS, SCALAR_BITS, FourQParameters, P
from .program import COFACTOR_COMMAND, scalar_multiplication
from .scalar_unit import ScalarUnit

POINT = dict.fromkeys(["x0", "x1", "y0", "y1"], FIELD_BITS)
REQUEST = {"k": SCALAR_BITS} | POINT
PLACES = {"x0": "X.re", "x1": "X.im", "y0": "Y.re", "y1": "Y.im"}
COMMANDS = (
    Command("fourq", REQUEST, POINT),
    Command("fourq-cofactor", REQUEST, POINT, code=COFACTOR_COMMAND, validates=True),
)


def field_unit(*, interval: int = 4, depth: int = 5, shared_ports: bool = False) -> Datapath:
    """The paper's timing is interval 7, depth 7 and shared ports."""
    units = [
        MersenneMultiplier(FIELD_BITS, interval=interval, depth=depth),
        MersenneAdder(FIELD_BITS),
    ]
    return Datapath(P, units, shared_ports=shared_ports, write_ports=2 if shared_ports else 1)


def machine(parameters: FourQParameters, datapath: Datapath, recoder: Recoder) -> Machine:
    twice_d = tuple(2 * half % P for half in parameters.coefficients["d"])
    return Machine(
        datapath,
        scalar_multiplication(),
        COMMANDS,
        constants={**parameters.coefficients, "d2": twice_d},
        recoder=recoder,
        places=PLACES,
        solved=generated.schedules("fourq"),
    )


def single_core(
    parameters: Parameters | None = None,
    *,
    interval: int = 4,
    depth: int = 5,
    shared_ports: bool = False,
) -> Design:
    constants = FourQParameters.load(parameters)
    datapath = field_unit(interval=interval, depth=depth, shared_ports=shared_ports)
    labels = {name: Label(f"recoder.decomposer.{name}") for name in ("a1", "a2", "a3", "a4", "t")}
    return machine(constants, datapath, ScalarUnit(constants)).design("fourq", labels)
