"""Tcl for Vivado and Quartus. Both tools finish happily on a missed clock, so these check it."""

from collections.abc import Sequence

from .report import Report

UNTRIED = "# Untried: curvescope is not tested with the vendor's tools."

#: A Zynq-7020, the largest Artix-7, and a Virtex-7, which needs a paid licence.
_XILINX_PARTS = {
    "xc7z020clg484-1": {"lut": 53_200, "ff": 106_400, "dsp": 220, "bram": 140},
    "xc7a200tsbg484-1": {"lut": 134_600, "ff": 269_200, "dsp": 740, "bram": 365},
    "xc7vx690tffg1761-2": {"lut": 433_200, "ff": 866_400, "dsp": 3_600, "bram": 1_470},
}
#: The DE1-SoC's chip, and the largest Cyclone V.
_INTEL_PARTS = ["5CSEMA5F31C6", "5CGTFD9E5F35C7"]

_START = """\
{untried}
# Places and routes {module} alone, on the first of the parts below that holds it, or on PART:
#     {command}
cd [file dirname [file normalize [info script]]]
set parts {arguments}
if {{![llength $parts]}} {{ set parts {{{parts}}} }}
"""

#: After routing.
VIVADO_SLACK = """\
foreach check {setup hold} {
    set slack [get_property SLACK [get_timing_paths -$check]]
    if {$slack eq ""} { error "no $check path was timed" }
    if {$slack < 0} { error "the design misses its clock: the $check slack is $slack ns" }
}
"""

_VIVADO = """\
read_verilog {name}.v
read_xdc -mode out_of_context {name}.xdc
foreach part $parts {{
    synth_design -top {module} -part $part -mode out_of_context
    opt_design
    if {{![set failed [catch place_design cause]]}} break
    close_design
}}
if {{$failed}} {{ error "{module} could not be placed on any of $parts: $cause" }}
puts "{module} is placed on $part"
route_design
report_utilization -hierarchical -file {name}.utilization.rpt
report_timing_summary -file {name}.timing.rpt
write_checkpoint -force {name}.dcp
"""

_QUARTUS = """\
load_package flow
project_new {module} -overwrite
set_global_assignment -name FAMILY "Cyclone V"
set_global_assignment -name TOP_LEVEL_ENTITY {module}
set_global_assignment -name VERILOG_FILE {name}.v
set_global_assignment -name SDC_FILE {name}.sdc
foreach port {{{pins}}} {{
    set_instance_assignment -name VIRTUAL_PIN ON -to $port
}}
file delete {module}.sta.summary
foreach part $parts {{
    set_global_assignment -name DEVICE $part
    if {{![set failed [catch {{execute_flow -compile}} cause]]}} break
}}
project_close
if {{$failed}} {{ error "{module} could not be placed on any of $parts: $cause" }}
puts "{module} is placed on $part"
set summary [open {module}.sta.summary]
set slacks [regexp -all -inline -line {{^Slack *: *(\\S+)}} [read $summary]]
close $summary
if {{![llength $slacks]}} {{ error "no path was timed" }}
foreach {{line slack}} $slacks {{
    if {{$slack < 0}} {{ error "the design misses its clock: a slack is $slack ns" }}
}}
"""


def vivado(name: str, module: str, area: Report | None) -> str:
    """It passes over the parts that are too small for `area`, if that is known."""
    *smaller, largest = _XILINX_PARTS
    parts = [part for part in smaller if area is None or _holds(part, area)]
    command = f"vivado -mode batch -source {name}.vivado.tcl [-tclargs PART]"
    start = _start(module, command, "$argv", [*parts, largest])
    return start + _VIVADO.format(name=name, module=module) + VIVADO_SLACK


def quartus(name: str, module: str, pins: Sequence[str]) -> str:
    """`pins` are all but the clock. They become virtual, and so need no place on the package."""
    command = f"quartus_sh -t {name}.quartus.tcl [PART]"
    start = _start(module, command, "$quartus(args)", _INTEL_PARTS)
    return start + _QUARTUS.format(name=name, module=module, pins=" ".join(pins))


def _holds(part: str, area: Report) -> bool:
    return all(getattr(area, resource) <= most for resource, most in _XILINX_PARTS[part].items())


def _start(module: str, command: str, arguments: str, parts: list[str]) -> str:
    return _START.format(
        untried=UNTRIED, module=module, command=command, arguments=arguments, parts=" ".join(parts)
    )
