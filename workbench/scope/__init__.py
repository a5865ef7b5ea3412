"""The scope: formulas, schedule, waveform and datapath under one cursor. See docs/scope.md.

Each `*_pane` module turns a `Run` into plain data. The browser (`browser/`) and matplotlib
(`plots.scope`) draw the same data, in which every value is text.
"""

from .widget import Scope

__all__ = ["Scope"]
