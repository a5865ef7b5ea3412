"""Figures, with matplotlib. Each function returns a `Figure`, which a notebook shows by itself."""

from .bars import compare
from .profile import draw_profile
from .schedule import draw_schedule
from .style import COLUMN, Figure
from .waveform import draw_waveform

__all__ = ["COLUMN", "Figure", "compare", "draw_profile", "draw_schedule", "draw_waveform"]
