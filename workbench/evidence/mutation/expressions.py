"""Numbers for expressions, so that two ROMs which compute the same have the same numbers."""

from collections.abc import Hashable, Iterable

from ..proofs.program_run import ProgramRun
from ..proofs.rom_run import Rom
from .requests import REDUCING


class Expressions(dict[Hashable, int]):
    """It takes the place of a program's numbers, and has one for whatever is asked.

    A loop's first round often works on 0 and 1, so it knows the rules for those. They hold only for
    words in range, which those of the `doubtful` variables may not be.
    """

    def __init__(self, rom: Rom, doubtful: Iterable[str]) -> None:
        self.program, datapath = ProgramRun(rom.machine), rom.machine.datapath
        super().__init__(self.program.numbers)
        self.program.numbers, self._shapes = self, rom.shapes
        self._doubtful = {self.program.variables[name] for name in doubtful}
        self._zero, self._one = (
            self.program.number(("word", datapath.encode(value)), str(value)) for value in (0, 1)
        )
        self._is_redundant = datapath.is_redundant
        self._has_rules = not any(unit.declares_bounds for unit in datapath.units)

    def junk(self, label: str) -> int:
        """A value that equals no other."""
        self._doubtful.add(number := self.program.number(object(), label))
        return number

    def get(self, key: Hashable, default: object = None) -> int:
        assert isinstance(key, tuple)
        operation, digit, *operands = key
        takes_digit = operation not in self._shapes or self._shapes[operation][1]
        if None in operands or (takes_digit and digit is None):
            return self.junk("junk")
        is_sure = self._doubtful.isdisjoint(operands)
        if (
            is_sure
            and self._has_rules
            and (simpler := self._simpler(operation, operands)) is not None
        ):
            return simpler
        number = self.program.number(key, operation)
        if not is_sure and operation not in REDUCING:
            self._doubtful.add(number)
        return number

    def _simpler(self, operation: str, operands: list[int]) -> int | None:
        if self._is_redundant:  # the word may differ, but it stands for the same element
            is_copy = operation == "sub" and operands[1] == self._zero
            return self.get(("add", None, *operands)) if is_copy and "add" in self._shapes else None
        match operation, operands:
            case "mul", _ if self._zero in operands:
                return self._zero
            case ("mul", [x, self._one] | [self._one, x]):
                return int(x)
            case ("add", [x, self._zero] | [self._zero, x]) | ("sub", [x, self._zero]):
                return int(x)
        return None
