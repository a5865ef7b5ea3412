"""Gateware: arithmetic units, the microcode compiler and the cores. Never imports Sage."""
