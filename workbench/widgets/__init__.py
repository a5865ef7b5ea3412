"""Widgets for lessons. Each leaves a readable figure where there is no kernel."""

from .live import Live
from .numbers import BigInteger
from .whatif import WhatIf

__all__ = ["BigInteger", "Live", "WhatIf"]
