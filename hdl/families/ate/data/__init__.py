"""What `curvescope generate bn` and `curvescope generate bls12` write."""

from pathlib import Path

from curvescope.hdl.base.generated import Store

STORES = {family: Store(Path(__file__).with_name(family)) for family in ("bn", "bls12")}
