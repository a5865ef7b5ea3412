"""From formulas to a microcoded core.

    formula -> `Routine` -> graph -> `Schedule` -> ROM;  ROM + `Datapath` = `Machine`

docs/architecture.md explains each step.
"""

from .checker import ScheduleError, conflicts
from .datapath import Datapath
from .machine import Machine
from .powers import power
from .program import (
    AwaitDigit,
    CommandIs,
    DigitIn,
    If,
    NextDigit,
    Nonzero,
    Phase,
    Repeat,
    Routine,
    Stop,
)
from .recoder import Recoder, ScalarBits
from .schedule import Schedule
from .trace import DIGIT, Lookup, primitive
from .unit import Unit

__all__ = [
    "DIGIT",
    "AwaitDigit",
    "CommandIs",
    "Datapath",
    "DigitIn",
    "If",
    "Lookup",
    "Machine",
    "NextDigit",
    "Nonzero",
    "Phase",
    "Recoder",
    "Repeat",
    "Routine",
    "ScalarBits",
    "Schedule",
    "ScheduleError",
    "Stop",
    "Unit",
    "conflicts",
    "power",
    "primitive",
]
