import subprocess
import sys

import pytest

IMPORT_ALL = """
import importlib, pkgutil, sys
package = importlib.import_module("curvescope.{package}")
for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
    importlib.import_module(module.name)
print(*sys.modules)
"""


@pytest.mark.parametrize(
    ("package", "strangers"),
    [
        ("hdl", {"sage", "curvescope.reference", "curvescope.workbench"}),
        ("reference", {"amaranth", "curvescope.hdl", "curvescope.workbench"}),
    ],
)
def test_the_oracle_and_the_hardware_know_nothing_of_each_other(package, strangers):
    script = IMPORT_ALL.format(package=package)
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not strangers & set(imported)
