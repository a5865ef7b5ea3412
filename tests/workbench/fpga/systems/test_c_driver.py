"""The exported C, compiled strictly, and run against the simulated Verilog."""

import ctypes
from ctypes import CFUNCTYPE, byref, c_uint32, c_void_p

import pytest

from curvescope.hdl.base.design import Command
from curvescope.hdl.buses.register_map import MAGIC, Register, State, identity
from curvescope.workbench import core, vectors
from curvescope.workbench.fpga.systems import SimulatedBus, c_driver
from curvescope.workbench.support import tools
from support.systems import P, X, Y, echo, pair

STRICT = "-std=c99 -O2 -Wall -Wextra -Werror -pedantic -Wconversion -Wshadow"
READER, WRITER = CFUNCTYPE(c_uint32, c_void_p, c_uint32), CFUNCTYPE(None, c_void_p, *[c_uint32] * 2)
NOT_FOUND, OTHER_CORE, TOO_WIDE, TIMEOUT, GARBLED = range(-1, -6, -1)
UNTOUCHED = 0xDEAD


class Device(ctypes.Structure):
    _fields_ = (("read", READER), ("write", WRITER), ("bus", c_void_p), ("patience", c_uint32))


class Driver:
    """`driver.name(...)` calls that function. It links with no library at all."""

    def __init__(self, subject, folder):
        files = c_driver.files(subject.design)
        for name, text in files.items():
            (folder / name).write_text(text)
        header, source = files
        tools.run(
            "cc", [*STRICT.split(), "-fPIC", "-ffreestanding", "-c", source, "-o", "d.o"], folder
        )
        assert (
            tools.run("nm", ["-u", "d.o"], folder)
            .replace("_GLOBAL_OFFSET_TABLE_", "")
            .strip(" U\n")
            == ""
        )
        tools.run("cc", ["-shared", "d.o", "-o", "driver.so"], folder)
        tools.run("c++", ["-fsyntax-only", "-Wall", "-Werror", "-x", "c++", header], folder)
        self.library, self.prefix = (
            ctypes.CDLL(folder / "driver.so"),
            header.removesuffix("driver.h"),
        )
        self.device = Device()

    def __getattr__(self, name):
        return lambda *given: self.library[self.prefix + name](byref(self.device), *given)

    def attach(self, bus):
        self.hooks = READER(lambda _, at: bus.read(at)), WRITER(lambda _, *both: bus.write(*both))
        status = self.open_with(*self.hooks, None)
        self.device.patience = 40
        return status


def array(value, words=2):
    return (c_uint32 * words).from_buffer_copy(value.to_bytes(4 * words, "little"))


def value(words):
    return int.from_bytes(words, "little")


def simulated(subject):
    return SimulatedBus(subject, "axi-lite", engine="amaranth")


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    return Driver(pair(), tmp_path_factory.mktemp("c"))


def test_the_lecture_cores_vectors_on_verilator(tmp_path):
    lecture = core("lecture")
    driver, seen = Driver(lecture, tmp_path), set()
    assert driver.attach(SimulatedBus(lecture, "wishbone")) == 0
    for case in (case for case in vectors.make("weierstrass", 3).cases if case.outputs):
        x, y = array(UNTOUCHED, 1), array(UNTOUCHED, 1)
        status = driver.run_weierstrass(*(array(each, 1) for each in case.inputs.values()), x, y)
        wanted = (0, *case.outputs.values()) if "x" in case.outputs else (2, UNTOUCHED, UNTOUCHED)
        assert (status, value(x), value(y)) == wanted
        simulation = lecture.simulate(case.inputs)
        simulation.finish()
        assert driver.cycles() == simulation.latency
        seen.add(status)
    assert seen == {0, 2}


def test_each_command_alone_and_overlapped(compiled):
    bus = simulated(pair())
    assert compiled.attach(bus) == 0
    z, s = array(0), array(0)
    assert compiled.start_scaled(array(1)) == 0  # it is left behind
    assert compiled.run_product(array(X), array(Y), z, s) == 0
    assert (value(z), value(s)) == (X * Y % P, (X + Y) % P)
    compiled.enable_interrupt(4)
    assert compiled.start_scaled(array(Y)) == compiled.start_product(array(0), array(1)) == 0
    bus.wait_for_interrupt(1000)
    assert compiled.state() & State.DONE
    assert (compiled.finish_scaled(z), compiled.finish_product(z, s)) == (0, 1)
    assert value(z) == 7 * Y % P


def test_each_failure_has_its_code_and_leaves_the_core_ready(compiled):
    assert compiled.attach(simulated(pair(c=8))) == OTHER_CORE
    bus = simulated(pair())
    assert compiled.attach(bus) == 0
    z, s = array(UNTOUCHED), array(UNTOUCHED)
    assert compiled.run_product(array(1), array(2**40), z, s) == TOO_WIDE
    assert compiled.state() == State.READY
    compiled.start_scaled(array(1))
    assert compiled.finish_product(z, s) == GARBLED
    assert compiled.state() == State.READY
    bus.read(Register.RESPONSE)
    assert compiled.start_scaled(array(1)) == GARBLED
    compiled.device.patience = 2
    assert compiled.run_scaled(array(1), z) == TIMEOUT
    assert compiled.state() == State.READY and value(z) == value(s) == UNTOUCHED


def test_open_works_on_plain_memory_and_writes_to_no_stranger(compiled):
    memory = (c_uint32 * 16)()
    assert compiled.open(memory) == NOT_FOUND and not any(memory)
    memory[:2] = MAGIC, identity(pair().design)
    assert compiled.open(memory) == 0 and memory[Register.RESET // 4] == 1


@pytest.mark.parametrize("name", ["25519", "int", "in", "_", "*/ é\n#error ??/"])
def test_any_names_compile(name, tmp_path):
    fields = dict.fromkeys(["int", "device", "a-b", "a_b", "*/", "start_x", "NULL", ""], 33)
    commands = [Command("x", fields, fields), Command("a b", {}, {}, 1), Command("a-b", {}, {}, 2)]
    odd = echo(name, *commands)
    driver = Driver(odd, tmp_path)
    if name == "in":
        inputs, outputs = ([array(2**32 * start + i) for i in range(8)] for start in (1, 0))
        assert driver.attach(simulated(odd)) == driver.run_x(*inputs, *outputs) == 0
        assert list(map(value, outputs)) == list(map(value, inputs))
        assert (driver.run_a_b(), driver.run_a_b_()) == (1, 2)
