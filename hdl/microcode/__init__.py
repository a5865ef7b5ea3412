"""From formulas to a microcoded core.

    formula -> `Routine` -> graph -> `Schedule` -> ROM;  ROM + `Datapath` = `Machine`

docs/architecture.md explains each step.
"""

from .backend.machine import Machine
from .backend.recoder import Recoder, ScalarBits
from .language.powers import power
from .language.program import (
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
from .language.reduction import reduce
from .language.selection import Select, select
from .language.subroutines import Subroutine
from .language.towers import Extension
from .language.trace import DIGIT, Lookup, primitive
from .scheduling.checker import ScheduleError, conflicts
from .scheduling.datapath import Datapath
from .scheduling.schedule import Schedule
from .scheduling.unit import Contract, Timing, Unit

__all__ = [
    "DIGIT",
    "AwaitDigit",
    "CommandIs",
    "Contract",
    "Datapath",
    "DigitIn",
    "Extension",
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
    "Select",
    "Stop",
    "Subroutine",
    "Timing",
    "Unit",
    "conflicts",
    "power",
    "primitive",
    "reduce",
    "select",
]
