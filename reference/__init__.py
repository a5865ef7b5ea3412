"""The mathematics, in Sage: each family's derivation and its oracle. Never imports the gateware."""
