"""The example in which PicoRV32 runs the C driver. It needs riscv64-unknown-elf-gcc."""

import os
import shutil
import subprocess

import pytest

from curvescope.workbench import core
from curvescope.workbench.support import tools
from support.public import ROOT
from support.systems import BUSES

#: From RFC 7748, sections 5.2 and 6.1.
ANSWERS = [
    "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
    "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
    "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
]


@pytest.mark.slow
@pytest.mark.parametrize("bus", BUSES)
def test_the_processor_gets_the_rfcs_answers_and_notices_a_faulty_driver(bus, tmp_path):
    folder = shutil.copytree(
        ROOT / "examples/risc-v", tmp_path / "example", ignore=shutil.ignore_patterns("build")
    )

    def make():
        environment = os.environ | {"PATH": tools.search_path()}
        command = ["make", f"BUS={bus}"]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    done = make()
    assert done.returncode == 0 and "PASS" in done.stdout, done.stdout + done.stderr
    simulation = core("x25519").simulate(k=1, u=9)
    simulation.finish()
    for answer in ANSWERS:
        assert f"{answer} is right, after {simulation.latency} cycles" in done.stdout

    source = folder / "build/x25519_driver.c"
    source.write_text(source.read_text().replace("= field->words[i];", "= field->words[i] ^ 8;"))
    (folder / "build/firmware.hex").unlink()
    done = make()
    assert done.returncode != 0 and done.stdout.count("is WRONG") == len(ANSWERS)
