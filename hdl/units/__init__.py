"""Arithmetic units that more than one core can use."""
