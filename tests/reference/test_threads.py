import subprocess
import sys

SCRIPT = """
import gc, threading, weakref
import curvescope.{package}
from sage.all import GF

class Cycle:
    def __init__(self, value):
        self.value, self.me = value, self

i = GF((2**127 - 1) ** 2, "i", modulus=[1, 0, 1]).gen()
gc.disable()
garbage = [weakref.ref(Cycle(i + n)) for n in range(100)]
helper = threading.Thread(target=gc.collect)
helper.start()
helper.join()
assert all(reference() for reference in garbage) and i**5 == i
gc.collect()
assert not any(reference() for reference in garbage)
"""


def test_a_collection_in_another_thread_does_not_crash_sage():
    for package in ("reference", "workbench"):
        subprocess.run([sys.executable, "-c", SCRIPT.format(package=package)], check=True)
