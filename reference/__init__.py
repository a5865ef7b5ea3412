"""The mathematics, in Sage: each family's derivation and its oracle. Never imports the gateware."""

from .threads import collect_in_main_thread_only

collect_in_main_thread_only()
