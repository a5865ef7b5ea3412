"""Proving that a loop which is wired by hand computes the formulas of its description."""
