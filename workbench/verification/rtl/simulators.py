"""Compiling a user's HDL with Verilator, Icarus or GHDL, into a command that serves its pins."""

from __future__ import annotations

import json
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from curvescope.workbench.simulation.compiling import compile_model, toolchain_key
from curvescope.workbench.support import tools
from curvescope.workbench.support.cache import cached, digest
from curvescope.workbench.support.errors import BuildError, CoreFailure

from .ports import Port, Running
from .sources import Setting, Sources

Command = list[str | Path]
_LITERAL = re.compile(r"\d*'s?[bodh][0-9a-f_]+", re.IGNORECASE)
_NO_PARAMETER = re.compile(
    r"were not found in the design: (.*)|parameter `(\w+)` not found in|"
    r"override localparam `(\w+)|no generic ['\"]?(\w+)|cannot find in top entity generic '(\w+)"
)
_TIMESCALE = "1ns/1ps"


def _server(adapter: str) -> str:
    return "".join(Path(__file__).with_name(n).read_text() for n in ("pin_server.h", adapter))


def _cocotb_library(simulator: str) -> Path:
    from cocotb_tools import config

    return Path(config.lib_name_path("vpi", simulator))


def _verilog(value: Setting) -> str:
    if isinstance(value, str):
        return value if _LITERAL.fullmatch(value) else f'"{value}"'
    # A number with no size has 32 bits.
    return str(int(value)) if value < 2**31 else f"{value.bit_length()}'h{value:x}"


class Simulator:
    """A design, compiled in a scratch folder that lasts until `close`."""

    name: str

    def __init__(self, sources: Sources, within: Path | None = None) -> None:
        self.sources = sources
        self._scratch = tempfile.TemporaryDirectory(prefix="curvescope-", dir=within)
        self.folder = Path(self._scratch.name)
        self.files = [path.absolute() for path in sources.files]

    @cached_property
    def top(self) -> str:
        return self.sources.top or self._find_top()

    @cached_property
    def ports(self) -> dict[str, Port]:
        running = self.start()
        running.process.close()
        return running.ports

    def start(self, waveform: Path | None = None) -> Running:
        return Running(self.sources.name, self.command(waveform))

    def command(self, waveform: Path | None) -> Command:
        raise NotImplementedError

    def under_cocotb(self, waveform: Path | None) -> Command:
        """The command that runs the design with cocotb in place of the pin server."""
        raise NotImplementedError

    def _find_top(self) -> str:
        raise NotImplementedError

    def close(self) -> None:
        self._scratch.cleanup()

    def _compile(self, tool: str, arguments: Sequence[str | Path]) -> str:
        """Run a compiler, and blame what it refuses on the design or on the user's choices."""
        tools.find(tool)
        printed: list[str] = []
        with tools.Watch(f"running {tool}") as clock:

            def watch(lines: str) -> None:
                printed.extend(lines.splitlines())
                clock(lines)

            try:
                tools.run(tool, arguments, watch=watch)
            except BuildError as error:
                raise self._refusal(printed) or error from None
        return "\n".join(printed)

    def _refusal(self, printed: list[str]) -> Exception | None:
        text = "\n".join(printed)
        if re.search("MULTITOP|no top entity", text):
            return self._several_tops()
        if re.search("top-module .* not found|find the root module|cannot find entity", text):
            return ValueError(f"{self.sources.files[0]}: there is no module {self.sources.top}")
        if unknown := _NO_PARAMETER.search(text):
            return self._no_parameter(unknown[unknown.lastindex or 0])
        blamed = (line for line in printed if re.search(r"%Error|:\d+:|No top level", line))
        if cause := next((line for line in blamed if "warning" not in line.lower()), None):
            cause = cause.replace(f"{Path.cwd()}/", "").strip()[:300]
            return CoreFailure(f"{self.sources.name} does not compile: {cause}")
        return None

    def _several_tops(self) -> ValueError:
        return ValueError(f"{self.sources.files[0]} has several top modules: give --top")

    def _no_parameter(self, name: str) -> ValueError:
        return ValueError(f"{self.sources.name} has no parameter {name} that can be set")

    def _plugin(self, flags: Sequence[str]) -> Path:
        source = _server("vpi_plugin.cpp")
        # The simulator may have been built with another C++ library than our compiler's.
        linking = "-undefined dynamic_lookup" if sys.platform == "darwin" else "-static-libstdc++"

        def build(folder: Path) -> None:
            (folder / "pins.cpp").write_text(source)
            options = f"-std=c++17 -O1 -w -fPIC -shared {linking} -o pins.vpi pins.cpp"
            tools.run("c++", [*options.split(), *flags], folder)

        return cached("vpi", digest(tools.version("c++"), source, *flags), build) / "pins.vpi"


class Built(NamedTuple):
    """A design that a simulator has compiled in its `folder`. Only cocotb needs its `top`."""

    sources: Sources
    simulator: str
    folder: Path
    command: Command
    top: str = ""

    @classmethod
    def of(cls, simulator: Simulator, command: Command) -> Built:
        return cls(simulator.sources, simulator.name, simulator.folder, command)


class Borrowed(Simulator):
    """It runs what another process has built, and so cannot write a waveform."""

    def __init__(self, built: Built) -> None:
        super().__init__(built.sources, built.folder)
        self.name, self.top, self._command = built.simulator, built.top, built.command

    def command(self, waveform: Path | None) -> Command:
        return self._command

    under_cocotb = command


class _Verilog(Simulator):
    @property
    def preprocessing(self) -> list[str]:
        sources = self.sources
        options = [f"-I{folder}" for folder in sources.searched]
        options += [f"-D{name}={value}" for name, value in sources.defines.items()]
        return options + [word for at in sources.libraries for word in ("-y", str(at.absolute()))]


class Verilator(_Verilog):
    name = "verilator"
    _MODEL = f"-O3 --no-timing --x-assign 0 --x-initial 0 --timescale {_TIMESCALE}"
    _QUIET = "-Wno-fatal -Wno-lint -Wno-style -Werror-MULTITOP"
    _TRACE = "--trace-vcd --trace-max-width 65536 --trace-max-array 256"
    _PORT = re.compile(r"VL_(INOUT|IN|OUT)\w*\(&(\w+),(-?\d+),(-?\d+)")

    @property
    def options(self) -> list[str]:
        sources = self.sources
        options = [*self._MODEL.split(), *self._QUIET.split(), *self.preprocessing]
        options += [f"-G{name}={_verilog(value)}" for name, value in sources.parameters.items()]
        return options + (["--top-module", sources.top] if sources.top else []) + sources.options

    def _translate(self, folder: str, options: str) -> Path:
        made = self.folder / folder
        if not made.exists():
            options += " --prefix Vtop --Mdir"
            self._compile("verilator", [*self.options, *options.split(), made, *self.files])
        return made

    @cached_property
    def _members(self) -> dict[str, Port]:
        """The ports, by their names in C++."""
        header = (self._translate("plain", "--cc") / "Vtop.h").read_text()
        if odd := re.search(r"VL_IN\w*\(\(&(\w+)|VlUnpacked<.*> &(\w+);", header):
            raise ValueError(
                f"{self.sources.name}: the port {odd[1] or odd[2]} is an array: "
                "wrap the module in one whose ports are plain vectors"
            )
        ways = {"IN": "input", "OUT": "output", "INOUT": "inout"}
        return {
            member: Port(_unescaped(member), ways[way], abs(int(high) - int(low)) + 1)
            for way, member, high, low in self._PORT.findall(header)
        }

    @cached_property
    def ports(self) -> dict[str, Port]:
        return {port.name: port for port in self._members.values()}

    def _find_top(self) -> str:
        tree = json.loads((self._translate("tree", "--json-only") / "Vtop.tree.json").read_text())
        return str(tree["modulesp"][0]["name"])

    def command(self, waveform: Path | None) -> Command:
        ports = ", ".join(
            f'{{{json.dumps(port.name)}, "{port.direction}", {port.width}, &top.{member}}}'
            for member, port in self._members.items()
        )
        driver = f"#define PORTS {ports}\n" + "#define TRACE\n" * bool(waveform)
        driver += _server("verilated_main.cpp")
        if waveform:
            model = self._translate("traced", f"--cc {self._TRACE}")
            return [_program(model, driver, ["verilated_vcd_c"]), waveform]
        return [_program(self._translate("plain", "--cc"), driver)]

    def under_cocotb(self, waveform: Path | None) -> Command:
        from cocotb_tools import config

        options = "--cc --vpi --public-flat-rw " + self._TRACE * bool(waveform)
        model = self._translate("cocotb-traced" if waveform else "cocotb", options)
        runtime = ["verilated_vpi", "verilated_dpi", *["verilated_vcd_c"] * bool(waveform)]
        driver = (config.share_dir / "lib" / "verilator" / "verilator.cpp").read_text()
        flags = [f"-Wl,-rpath,{config.libs_dir}", f"-L{config.libs_dir}", "-lcocotbvpi_verilator"]
        driver = "#define VM_TRACE 1\n#define VM_TRACE_VCD 1\n" * bool(waveform) + driver
        # cocotb's main program keeps the time itself, and not in Verilator's context.
        program = _program(model, driver, runtime, flags, ["-UVL_TIME_CONTEXT"])
        return [program, "--trace", "--trace-file", waveform] if waveform else [program]


def _program(
    model: Path,
    driver: str,
    runtime: Sequence[str] = (),
    flags: Sequence[str] = (),
    macros: Sequence[str] = (),
) -> Path:
    def build(folder: Path) -> None:
        shutil.copytree(model, folder / "obj")
        compile_model(folder, driver, [*flags, "-o", "core"], runtime, macros)

    # The key is what Verilator made, since the files may include others.
    made = (path for path in sorted(model.iterdir()) if path.suffix in (".h", ".cpp"))
    texts = (path.read_text(errors="replace") for path in made)
    return (
        cached("user-cores", digest(toolchain_key(), driver, *flags, *macros, *texts), build)
        / "core"
    )


def _unescaped(member: str) -> str:
    name = member.removeprefix("__SYM__")
    return re.sub("__0([0-9A-Fa-f]{2})", lambda code: chr(int(code[1], 16)), name)


class Icarus(_Verilog):
    name = "icarus"
    _ROOT = re.compile(r'^\S+ \.scope module, "[^"]*" "([^"]*)" \d+ \d+;', re.MULTILINE)
    _DUMPER = "curvescope_waveform"

    @property
    def _reading(self) -> list[str]:
        (settings := self.folder / "settings").write_text(f"+timescale+{_TIMESCALE}\n")
        # Verilog-2005 may use SystemVerilog's keywords as names, but -g2005 can be asked for.
        return ["-g2012", "-Y.sv", f"-f{settings}", *self.preprocessing, *self.sources.options]

    def _find_top(self) -> str:
        self._compile("iverilog", [*self._reading, "-o", self.folder / "all.vvp", *self.files])
        roots = self._ROOT.findall((self.folder / "all.vvp").read_text(errors="replace"))
        if len(roots) != 1:
            raise self._several_tops()
        return str(roots[0])

    def program(self, waveform: Path | None) -> Path:
        program = self.folder / ("traced.vvp" if waveform else "plain.vvp")
        arguments: Command = [*self._reading, "-s", self.top, "-o", program, *self.files]
        for name, value in self.sources.parameters.items():
            arguments.insert(0, f"-P{self.top}.{name}={_verilog(value)}")
        if waveform:
            (dumper := self.folder / "dumper.v").write_text(
                f"module {self._DUMPER}; initial begin $dumpfile({json.dumps(str(waveform))}); "
                f"$dumpvars(0, {self.top}); end endmodule\n"
            )
            arguments = ["-s", self._DUMPER, *arguments, dumper]
        printed = self._compile("iverilog", arguments)
        if unknown := _NO_PARAMETER.search(printed):  # Icarus 12 only warns of it
            raise self._no_parameter(unknown[unknown.lastindex or 0])
        if "error:" in printed:  # it goes on with the default after a value that it cannot read
            raise ValueError(f"{self.sources.name}: {printed.splitlines()[0][:300]}")
        return program

    def command(self, waveform: Path | None) -> Command:
        program = self.program(waveform)
        headers = Path(tools.find("iverilog")).resolve().parents[1] / "include" / "iverilog"
        plugin = self._plugin([f"-I{headers}", "-DPORT_KIND=vpiPort"])
        return ["vvp", "-n", "-m", plugin, program, "-vcd" if waveform else "-none"]

    def under_cocotb(self, waveform: Path | None) -> Command:
        plugin, program = _cocotb_library("icarus"), self.program(waveform)
        return ["vvp", "-n", "-m", plugin, program, "-vcd" if waveform else "-none"]


class Ghdl(Simulator):
    name = "ghdl"

    @property
    def _library(self) -> list[str]:
        dialect = ["--std=08", "-fsynopsys", "-frelaxed"]
        return [*dialect, f"--workdir={self.folder}", *self.sources.options]

    @cached_property
    def _imported(self) -> list[str]:
        self._compile("ghdl", ["-i", *self._library, *self.files])
        return self._library

    def _find_top(self) -> str:
        printed = self._compile("ghdl", ["--find-top", *self._imported])
        if "no top entity" in printed:  # it says so of several too, and does not fail
            raise self._several_tops()
        return printed.split()[-1]

    @cached_property
    def _made(self) -> Command:
        if re.search("mcode|JIT", tools.run("ghdl", ["--version"])):
            self._compile("ghdl", ["-m", *self._imported, self.top])
            return ["ghdl", "-r", *self._library, self.top]
        # GHDL's other back ends write a program, which must not land in the user's folder.
        self._compile("ghdl", ["-m", *self._imported, "-o", self.folder / "design", self.top])
        return [self.folder / "design"]

    def simulation(self, waveform: Path | None) -> Command:
        """The command that runs the design, still without a plug-in."""
        generics = [f"-g{name}={_vhdl(value)}" for name, value in self.sources.parameters.items()]
        options = ["--assert-level=error", "--ieee-asserts=disable", "--max-stack-alloc=0"]
        return [*self._made, *generics, *options, *([f"--vcd={waveform}"] if waveform else [])]

    def command(self, waveform: Path | None) -> Command:
        command = self.simulation(waveform)
        flags = [tools.run("ghdl", [f"--vpi-{kind}"]) for kind in ("cflags", "ldflags")]
        plugin = self._plugin([*shlex.split(" ".join(flags)), "-DPORT_KIND=vpiNet"])
        return [*command, f"--vpi={plugin}"]

    def under_cocotb(self, waveform: Path | None) -> Command:
        return [*self.simulation(waveform), f"--vpi={_cocotb_library('ghdl')}"]

    def start(self, waveform: Path | None = None) -> Running:
        try:
            return super().start(waveform)
        except CoreFailure as error:
            if unknown := _NO_PARAMETER.search(str(error)):
                raise self._no_parameter(unknown[unknown.lastindex or 0]) from None
            if sized := re.search(r"unhandled type for generic override of '(\w+)", str(error)):
                raise ValueError(
                    f"{self.sources.name}: this GHDL cannot set the generic {sized[1]}: declare "
                    "it with no range, or set it in an entity around this one"
                ) from None
            raise


def _vhdl(value: Setting) -> str:
    """A number that is too large for an integer can only be meant for a vector."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:b}" if isinstance(value, int) and value >= 2**31 else str(value)


SIMULATORS = {kind.name: kind for kind in (Verilator, Icarus, Ghdl)}


def simulator_for(sources: Sources, name: str | None) -> Simulator:
    name = name or ("ghdl" if sources.is_vhdl else "verilator")
    if name not in SIMULATORS:
        raise ValueError(f"the simulator must be one of {', '.join(SIMULATORS)}, not {name!r}")
    if (name == "ghdl") != sources.is_vhdl:
        language = "VHDL" if sources.is_vhdl else "Verilog"
        raise ValueError(f"{sources.files[0]} is {language}, which {name} does not read")
    return SIMULATORS[name](sources)
