"""A paper's figures for one core. Each family lists its own in `PUBLISHED`, by core."""

from dataclasses import dataclass

from ..hdl import catalog
from .operation import family_module


@dataclass(frozen=True)
class Published:
    """What the paper gives, on its own `device`. `interval` is for overlapping requests."""

    device: str
    cycles: int
    interval: int | None = None
    mhz: float | None = None
    lut: int | None = None
    dsp: int | None = None


def published(core: str) -> Published | None:
    module = family_module(catalog.family_of(catalog.first_operation(core)))
    figures: Published | None = getattr(module, "PUBLISHED", {}).get(core)
    return figures
